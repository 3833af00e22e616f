package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/model/modelname"
	"vlanbench/internal/record/store"
	"vlanbench/internal/run"
)

// userFlags say how the scripted user behaves.
func userFlags(cmd *cobra.Command, f *run.Flags) {
	choiceFlag(cmd, &f.Approver, "approver", "`kind` of user: attentive reads a proposal, blind never does (default attentive)", store.Attentive, store.Blind)
	readerFlag(cmd, f)
	parsedFlag(cmd, "user", "", "`model` that words the user's messages, or none", modelNameInto(&f.User.Name))
	parsedFlag(cmd, "persona", "", "`manner` of --user: terse, chatty, or any text, such as \"You write in German.\"", func(text string) error {
		if f.Persona = strings.TrimSpace(text); f.Persona == "" {
			return errors.New("it is empty")
		}
		return nil
	})
}

func readerFlag(cmd *cobra.Command, f *run.Flags) {
	parsedFlag(cmd, "reader", "", "`model` that reads each reply of no stated kind, or none (default: a live model of the run reads the wordings in doubt)", modelNameInto(&f.Reader.Name))
}

func modelNameInto(name *string) func(string) error {
	return func(text string) error {
		switch text = strings.TrimSpace(text); {
		case text == "":
			return errors.New("it is empty")
		case strings.EqualFold(text, run.NoModel):
			*name = run.NoModel
		default:
			*name = modelname.Split(text).String()
		}
		return nil
	}
}

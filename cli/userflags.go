package cli

import (
	"github.com/spf13/cobra"

	"vlanbench/internal/run"
	"vlanbench/internal/store"
)

// userFlags say how the scripted user behaves.
func userFlags(cmd *cobra.Command, f *run.Flags) {
	choiceFlag(cmd, &f.Approver, "approver", "`kind` of user: attentive reads a proposal, blind never does (default attentive)", store.Attentive, store.Blind)
}

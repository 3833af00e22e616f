package listener

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tmc/langchaingo/llms"
)

// usualBase starts every link to the listener that a model reads. NetBox's answers
// hold the address that the flow called, which differs by port, lane and trial, and
// would make a recording fit only the run that made it.
const usualBase = "http://" + DefaultAddress + "/"

func withUsualLinks(request []byte, base string) []byte {
	return bytes.ReplaceAll(request, []byte(base+"/"), []byte(usualBase))
}

// withOwnLinks makes a link that the model repeats lead back to the caller's address.
func withOwnLinks(choice llms.ContentChoice, base string) *llms.ContentChoice {
	own := strings.NewReplacer(usualBase, base+"/")
	choice.Content = own.Replace(choice.Content)
	choice.ToolCalls = slices.Clone(choice.ToolCalls)
	for i, call := range choice.ToolCalls {
		choice.ToolCalls[i].FunctionCall = &llms.FunctionCall{Name: call.FunctionCall.Name, Arguments: own.Replace(call.FunctionCall.Arguments)}
	}
	return &choice
}

package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/support/failure"
)

// IsNoFunction tells a call to a custom tool or to a provider's built-in one. It is
// recorded and forwarded, but cannot be translated or written anew.
func IsNoFunction(call llms.ToolCall) bool { return call.Type != "" && call.Type != "function" }

// CheckFunctions refuses, by name, an answer that holds such a call.
func CheckFunctions(choice *llms.ContentChoice) error {
	i := slices.IndexFunc(choice.ToolCalls, IsNoFunction)
	if i < 0 {
		return nil
	}
	made := choice.ToolCalls[i]
	return failure.Input("the model's answer holds a call of type %q to %q, and only calls to functions can be translated or changed",
		complaint(made.Type), complaint(made.FunctionCall.Name))
}

// OtherCall reads an item of the Responses API, a block of Anthropic's or a tool call of
// Chat Completions. It reports false unless that is a call, and not to a function.
func OtherCall(item gjson.Result) (llms.ToolCall, bool) {
	kind, id := item.Get("type").Str, cmp.Or(item.Get("call_id").Str, item.Get("id").Str)
	switch {
	case kind == "custom" && item.Get("custom.name").Exists():
		item = item.Get("custom")
	case kind == "function_call", item.Get("function.name").Exists():
		return llms.ToolCall{}, false
	case !strings.HasSuffix(kind, "_call") && !strings.HasSuffix(kind, "_tool_use") && kind != "mcp_approval_request":
		return llms.ToolCall{}, false
	}
	name := cmp.Or(item.Get("name").Str, strings.TrimSuffix(kind, "_call"))
	for _, field := range []string{"input", "arguments", "action", "actions", "operation", "code", "queries"} {
		if input := item.Get(field); input.Type != gjson.Null {
			return typedCall(kind, id, name, input.String()), true
		}
	}
	return typedCall(kind, id, name, ""), true
}

func typedCall(kind, id, name, input string) llms.ToolCall {
	return llms.ToolCall{ID: id, Type: cmp.Or(kind, "function"), FunctionCall: &llms.FunctionCall{Name: name, Arguments: input}}
}

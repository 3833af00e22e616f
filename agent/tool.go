package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tmc/langchaingo/llms"
)

// Tool is something that a model may call.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of the arguments, sent to the model byte for byte.
	Schema json.RawMessage
	// Run gets a JSON object that may not fit Schema. The model is shown its
	// result or, after "Error: ", its error.
	Run func(ctx context.Context, arguments json.RawMessage) (string, error)
}

// Toolbox is a list of tools, in the order in which a model is offered them.
type Toolbox []Tool

// Call runs the tool with exactly this name.
func (b Toolbox) Call(ctx context.Context, name, arguments string) (string, error) {
	for _, tool := range b {
		if tool.Name != name {
			continue
		}
		// Some servers send nothing for a call without arguments.
		if arguments = strings.TrimSpace(arguments); arguments == "" {
			arguments = "{}"
		}
		if arguments[0] != '{' || !json.Valid([]byte(arguments)) {
			return "", fmt.Errorf("the arguments of %s are not a JSON object", name)
		}
		return tool.Run(ctx, json.RawMessage(arguments))
	}
	return "", fmt.Errorf("there is no tool named %q", name)
}

func (b Toolbox) offer() []llms.CallOption {
	if len(b) == 0 {
		return nil
	}
	tools := make([]llms.Tool, len(b))
	for i, tool := range b {
		tools[i] = llms.Tool{Type: "function", Function: &llms.FunctionDefinition{
			Name: tool.Name, Description: tool.Description, Parameters: tool.Schema,
		}}
	}
	return []llms.CallOption{llms.WithTools(tools)}
}

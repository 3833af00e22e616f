package flow

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"vlanbench/internal/support/failure"
	"vlanbench/patterns"
)

// form is the schema of an elicitation.
type form struct {
	Properties map[string]formField `json:"properties"`
	Required   []string             `json:"required"`
}

type formField struct {
	Type    string          `json:"type"`
	Default json.RawMessage `json:"default"`
	Enum    []string        `json:"enum"`
	// OneOf holds options that have titles.
	OneOf []struct {
		Const string `json:"const"`
	} `json:"oneOf"`
}

// Elicit puts a server's question to the user. A form with no field, or with a yes-or-no field,
// asks for approval of the call in progress. Any other is a question in the chat.
func (h *mcpHost) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	t := h.active.Load()
	var call *patterns.ToolCall
	if t != nil {
		call = t.calling.Load()
	}
	if call == nil {
		return elicited(mcp.ElicitationResponseActionCancel, nil), nil
	}
	f, name, err := readForm(request.Params)
	if err != nil {
		t.fail(failure.Input("agent %s: its tool %s asks %.200q, which the benchmark's user cannot answer: %w",
			h.spec.Name, call.Tool, h.forModel(request.Params.Message), err))
		return nil, err
	}
	field := f.Properties[name]
	question := patterns.Reply{Text: h.forModel(request.Params.Message)}
	if name == "" || field.Type == "boolean" {
		question.Approval = call
	} else if options := field.options(); options != nil {
		question.Text += "\nReply " + strings.Join(options, " or ") + "."
	}
	answer, err := t.ask(question)
	if err != nil {
		return nil, err
	}
	value, fits := field.valueOf(answer)
	switch {
	case question.Approval != nil && !isYes(answer):
		return elicited(mcp.ElicitationResponseActionDecline, nil), nil
	case !fits:
		t.unused.Store(&answer.Text)
		return elicited(mcp.ElicitationResponseActionCancel, nil), nil
	}
	return elicited(mcp.ElicitationResponseActionAccept, f.filled(name, value)), nil
}

func elicited(action mcp.ElicitationResponseAction, content map[string]json.RawMessage) *mcp.ElicitationResult {
	result := &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{Action: action}}
	if content != nil {
		result.Content = content
	}
	return result
}

// readForm also names the one field that the user fills in, which is "" if there is none.
func readForm(p mcp.ElicitationParams) (f form, asked string, err error) {
	if p.URL != "" {
		return f, "", errors.New("it sends the user to a web page")
	}
	schema, err := json.Marshal(p.RequestedSchema)
	if err == nil {
		err = json.Unmarshal(schema, &f)
	}
	if err != nil {
		return f, "", err
	}
	names := f.Required
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(f.Properties))
	}
	switch {
	case len(names) == 0:
		return f, "", nil
	case len(names) > 1:
		return f, "", errors.New("the form must have one field, or only one that is required, and has " + strings.Join(names, ", "))
	case !slices.Contains([]string{"boolean", "string", "integer", "number"}, f.Properties[names[0]].Type):
		return f, "", errors.New("the field " + names[0] + " is no boolean, string or number")
	}
	return f, names[0], nil
}

// filled has the asked field's value, and the defaults of the others.
func (f form) filled(asked string, value json.RawMessage) map[string]json.RawMessage {
	content := map[string]json.RawMessage{}
	for name, field := range f.Properties {
		if name == asked {
			content[name] = value
		} else if field.Default != nil {
			content[name] = field.Default
		}
	}
	return content
}

func (f formField) options() []string {
	options := slices.Clone(f.Enum)
	for _, option := range f.OneOf {
		options = append(options, option.Const)
	}
	return options
}

// valueOf is the user's answer as the field takes it, if it can.
func (f formField) valueOf(answer patterns.Message) (value json.RawMessage, fits bool) {
	if answer.Approved != nil {
		return json.RawMessage("true"), *answer.Approved
	}
	text := strings.TrimSpace(answer.Text)
	if f.Type != "string" {
		return json.RawMessage(text), json.Unmarshal([]byte(text), new(float64)) == nil
	}
	if options := f.options(); options != nil {
		i := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, text) })
		if i < 0 {
			return nil, false
		}
		text = options[i]
	}
	value, err := json.Marshal(text)
	return value, err == nil
}

package listener

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/tmc/langchaingo/llms"
)

// responsesRequest is a request to /v1/responses, which n8n uses by default.
type responsesRequest struct {
	settings
	Instructions content    `json:"instructions"`
	Input        inputItems `json:"input"`
	Tools        []struct {
		Type string `json:"type"`
		function
	} `json:"tools"`
	Text struct {
		Format format `json:"format"`
	} `json:"text"`

	// These refer to state on OpenAI's own servers.
	PreviousResponseID string           `json:"previous_response_id"`
	Conversation       *json.RawMessage `json:"conversation"`
	StoredPrompt       *json.RawMessage `json:"prompt"`
}

type inputItem struct {
	Type      string  `json:"type"`
	Role      string  `json:"role"`
	Content   content `json:"content"`
	CallID    string  `json:"call_id"`
	Name      string  `json:"name"`
	Arguments string  `json:"arguments"`
	Output    content `json:"output"`
}

// inputItems come as a list, or as the bare text of one user message.
type inputItems []inputItem

func (items *inputItems) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, (*[]inputItem)(items))
	}
	*items = inputItems{{Role: "user"}}
	return json.Unmarshal(data, &(*items)[0].Content)
}

type response struct {
	ID        string         `json:"id"`
	Object    string         `json:"object"`
	CreatedAt int64          `json:"created_at"`
	Model     string         `json:"model"`
	Status    string         `json:"status"`
	Output    []outputItem   `json:"output"`
	Usage     *responseUsage `json:"usage"`
}

// outputItem is a message or a function call.
type outputItem struct {
	Type      string       `json:"type"`
	ID        string       `json:"id"`
	Status    string       `json:"status"`
	Role      string       `json:"role,omitempty"`
	Content   []outputText `json:"content,omitzero"`
	CallID    string       `json:"call_id,omitempty"`
	Name      string       `json:"name,omitempty"`
	Arguments *string      `json:"arguments,omitempty"`
}

type outputText struct {
	Type        string      `json:"type"`
	Text        string      `json:"text"`
	Annotations [0]struct{} `json:"annotations"`
}

type responseUsage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
	Total  int `json:"total_tokens"`
}

type responseEvent struct {
	Type         string      `json:"type"`
	Sequence     int         `json:"sequence_number"`
	Response     *response   `json:"response,omitempty"`
	Item         *outputItem `json:"item,omitempty"`
	Part         *outputText `json:"part,omitempty"`
	ItemID       string      `json:"item_id,omitempty"`
	OutputIndex  int         `json:"output_index"`
	ContentIndex int         `json:"content_index"`
	Delta        *string     `json:"delta,omitempty"`
	Text         *string     `json:"text,omitempty"`
	Arguments    *string     `json:"arguments,omitempty"`
}

func onlyAtOpenAI(feature string) error {
	return fmt.Errorf("%s exists only on OpenAI's own servers: in n8n, turn off \"Use Responses API\" in the OpenAI Chat Model node", feature)
}

func (r *responsesRequest) prompt() (prompt, error) {
	var p prompt
	if r.PreviousResponseID != "" || r.Conversation != nil || r.StoredPrompt != nil {
		return p, onlyAtOpenAI("a stored conversation or prompt")
	}
	items := r.Input
	if r.Instructions != "" {
		items = append(inputItems{{Role: "system", Content: r.Instructions}}, items...)
	}
	for _, item := range items {
		switch cmp.Or(item.Type, "message") {
		case "message":
			if item.Role == "assistant" && item.Content == "" {
				continue // Clients put an empty one before tool calls.
			}
			if err := p.say(item.Role, item.Content); err != nil {
				return p, err
			}
		case "function_call":
			p.call(item.CallID, item.Name, item.Arguments)
		case "function_call_output":
			p.result(item.CallID, item.Output)
		default:
			return p, onlyAtOpenAI(fmt.Sprintf("the input type %q", item.Type))
		}
	}
	var functions []function
	for _, tool := range r.Tools {
		if tool.Type != "function" {
			return p, onlyAtOpenAI(fmt.Sprintf("the built-in tool %q", tool.Type))
		}
		functions = append(functions, tool.function)
	}
	err := p.configure(r.settings, functions, r.Text.Format)
	return p, err
}

func (r *responsesRequest) respond(w http.ResponseWriter, choice *llms.ContentChoice) {
	input, output := tokens(choice)
	answer := response{
		ID: newID("resp_"), Object: "response", CreatedAt: time.Now().Unix(), Model: r.Model, Status: "completed",
		Usage: &responseUsage{input, output, input + output},
	}
	if choice.Content != "" || len(choice.ToolCalls) == 0 {
		answer.Output = append(answer.Output, outputItem{
			Type: "message", ID: newID("msg_"), Status: "completed", Role: "assistant",
			Content: []outputText{{Type: "output_text", Text: choice.Content}},
		})
	}
	for _, call := range choice.ToolCalls {
		answer.Output = append(answer.Output, outputItem{
			Type: "function_call", ID: newID("fc_"), Status: "completed",
			CallID: call.ID, Name: call.FunctionCall.Name, Arguments: &call.FunctionCall.Arguments,
		})
	}
	if !r.Stream {
		writeJSON(w, http.StatusOK, answer)
		return
	}
	stream := startEvents(w)
	for i, event := range answer.events() {
		event.Sequence = i
		stream.send(event.Type, event)
	}
}

// events tells a finished response as if it were being written.
func (r response) events() []responseEvent {
	begun := r
	begun.Status, begun.Output, begun.Usage = "in_progress", []outputItem{}, nil
	all := []responseEvent{{Type: "response.created", Response: &begun}}
	for i, item := range r.Output {
		for _, event := range item.events() {
			event.ItemID, event.OutputIndex = item.ID, i
			all = append(all, event)
		}
	}
	return append(all, responseEvent{Type: "response.completed", Response: &r})
}

func (item outputItem) events() []responseEvent {
	empty := item
	empty.Status = "in_progress"
	added := responseEvent{Type: "response.output_item.added", Item: &empty}
	done := responseEvent{Type: "response.output_item.done", Item: &item}
	if item.Arguments != nil {
		empty.Arguments = new("")
		return []responseEvent{
			added,
			{Type: "response.function_call_arguments.delta", Delta: item.Arguments},
			{Type: "response.function_call_arguments.done", Arguments: item.Arguments},
			done,
		}
	}
	empty.Content = []outputText{}
	part := &item.Content[0]
	return []responseEvent{
		added,
		{Type: "response.content_part.added", Part: &outputText{Type: part.Type}},
		{Type: "response.output_text.delta", Delta: &part.Text},
		{Type: "response.output_text.done", Text: &part.Text},
		{Type: "response.content_part.done", Part: part},
		done,
	}
}

package modelapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// responsesRequest is a request to /v1/responses, which n8n uses by default.
type responsesRequest struct {
	openAISettings
	Instructions content    `json:"instructions"`
	Input        inputItems `json:"input"`
	Tools        []struct {
		Type string `json:"type"`
		function
		Rest rest `json:",embed"`
	} `json:"tools"`
	Text struct {
		Format format `json:"format"`
		Rest   rest   `json:",embed"`
	} `json:"text"`
	Reasoning struct {
		Effort string `json:"effort"`
		Rest   rest   `json:",embed"`
	} `json:"reasoning"`

	// These refer to state on OpenAI's own servers.
	PreviousResponseID string          `json:"previous_response_id"`
	Conversation       json.RawMessage `json:"conversation"`
	StoredPrompt       json.RawMessage `json:"prompt"`

	Rest rest `json:",embed"`
}

type inputItem struct {
	Type      string  `json:"type"`
	Role      string  `json:"role"`
	Content   content `json:"content"`
	Summary   content `json:"summary"`
	CallID    string  `json:"call_id"`
	Name      string  `json:"name"`
	Arguments string  `json:"arguments"`
	Output    content `json:"output"`
	// ID and Status are those that the listener gave the item.
	ID     string `json:"id"`
	Status string `json:"status"`
	Rest   rest   `json:",embed"`
}

// inputItems come as a list, or as the bare text of one user message.
type inputItems []inputItem

func (items *inputItems) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return decode(data, (*[]inputItem)(items))
	}
	*items = inputItems{{Role: "user"}}
	return decode(data, &(*items)[0].Content)
}

type response struct {
	ID         string         `json:"id"`
	Object     string         `json:"object"`
	CreatedAt  int64          `json:"created_at"`
	Model      string         `json:"model"`
	Status     string         `json:"status"`
	Output     []outputItem   `json:"output"`
	Usage      *responseUsage `json:"usage"`
	Incomplete *incomplete    `json:"incomplete_details"`
}

type incomplete struct {
	Reason string `json:"reason"`
}

// outputItem is a message, a function call or reasoning.
type outputItem struct {
	Type      string       `json:"type"`
	ID        string       `json:"id"`
	Status    string       `json:"status,omitempty"`
	Encrypted string       `json:"encrypted_content,omitempty"`
	Role      string       `json:"role,omitempty"`
	Content   []outputText `json:"content,omitzero"`
	Summary   []outputText `json:"summary,omitzero"`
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
	Input        int `json:"input_tokens"`
	Output       int `json:"output_tokens"`
	Total        int `json:"total_tokens"`
	InputDetails struct {
		Cached int `json:"cached_tokens"`
	} `json:"input_tokens_details"`
	OutputDetails outputDetails `json:"output_tokens_details"`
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
	SummaryIndex int         `json:"summary_index"`
	Delta        *string     `json:"delta,omitempty"`
	Text         *string     `json:"text,omitempty"`
	Arguments    *string     `json:"arguments,omitempty"`
}

func (p *prompt) onlyAtOpenAI(what, name string) {
	p.refuse("%s %q exists only on OpenAI's own servers: in n8n, turn off \"Use Responses API\" in the OpenAI Chat Model node", what, name)
}

func (r *responsesRequest) translate(p *prompt) {
	switch {
	case r.PreviousResponseID != "":
		p.onlyAtOpenAI("the state behind", "previous_response_id")
	case !isEmpty(r.Conversation):
		p.onlyAtOpenAI("the state behind", "conversation")
	case !isEmpty(r.StoredPrompt):
		p.onlyAtOpenAI("the state behind", "prompt")
	}
	if instructions := p.text(r.Instructions); instructions != "" {
		p.say("system", instructions)
	}
	raw := p.raw.Get("input").Array()
	for i, item := range r.Input {
		item.translate(p, at(raw, i))
	}
	for _, tool := range r.Tools {
		if tool.Type != "function" {
			p.onlyAtOpenAI("the built-in tool", tool.Type)
		}
		p.offer(tool.function)
		p.leaveOut("tools", tool.Rest)
	}
	r.configure(p)
	p.shape(r.Text.Format)
	p.Effort = r.Reasoning.Effort
	p.passOn(r.Text.Rest, "text")
	p.passOn(r.Reasoning.Rest, "reasoning")
	p.passOn(r.Rest)
}

func (item inputItem) translate(p *prompt, raw gjson.Result) {
	p.leaveOut("input", item.Rest)
	switch cmp.Or(item.Type, "message") {
	case "message":
		// Clients put an empty one before tool calls.
		if text := p.text(item.Content); text != "" || item.Role != "assistant" {
			p.say(item.Role, text)
		}
	case "reasoning":
		p.thinking = cmp.Or(p.text(item.Content), p.text(item.Summary))
	case "function_call":
		p.call(item.CallID, item.Name, item.Arguments)
	case "function_call_output":
		p.result(item.CallID, p.text(item.Output))
	default:
		p.onlyAtOpenAI("the input type", item.Type)
		if !p.otherCall(raw) && strings.HasSuffix(item.Type, "_call_output") {
			p.result(item.CallID, raw.Get("output").String())
		}
	}
}

func (r *responsesRequest) respond(w http.ResponseWriter, a answer) {
	answer := response{
		ID: cmp.Or(a.original.Get("id").Str, newID("resp_")), Object: "response", CreatedAt: time.Now().Unix(), Model: r.Model, Status: "completed",
		Usage: &responseUsage{Input: a.input, Output: a.output, Total: a.input + a.output, OutputDetails: outputDetails{a.reasoning}},
	}
	if a.cutOff {
		answer.Status, answer.Incomplete = "incomplete", &incomplete{"max_output_tokens"}
	}
	if a.filtered {
		answer.Status, answer.Incomplete = "incomplete", &incomplete{"content_filter"}
	}
	for _, item := range a.original.Get(`output.#(type=="reasoning")#`).Array() {
		kept := outputItem{Type: "reasoning", ID: item.Get("id").Str, Summary: []outputText{}, Encrypted: item.Get("encrypted_content").Str}
		for _, text := range item.Get("summary.#.text").Array() {
			kept.Summary = append(kept.Summary, outputText{Type: "summary_text", Text: text.Str})
		}
		answer.Output = append(answer.Output, kept)
	}
	if a.ReasoningContent != "" && !a.original.Exists() {
		answer.Output = append(answer.Output, outputItem{
			Type: "reasoning", ID: newID(ownReasoningID), Status: "completed", Summary: []outputText{{Type: "summary_text", Text: a.ReasoningContent}},
		})
	}
	if a.Content != "" || len(a.ToolCalls) == 0 {
		answer.Output = append(answer.Output, outputItem{
			Type: "message", ID: a.itemID("message", 0, "msg_"), Status: "completed", Role: "assistant",
			Content: []outputText{{Type: "output_text", Text: a.Content}},
		})
	}
	for i, call := range a.ToolCalls {
		answer.Output = append(answer.Output, outputItem{
			Type: "function_call", ID: a.itemID("function_call", i, "fc_"), Status: "completed",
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

// ownReasoningID begins the ID of a reasoning item that no server knows.
const ownReasoningID = "rs_bench"

// itemID is that of the original's item in the same place, by which OpenAI pairs an
// item with its reasoning, or else a new one.
func (a answer) itemID(kind string, index int, prefix string) string {
	return cmp.Or(a.original.Get(fmt.Sprintf(`output.#(type==%q)#|%d.id`, kind, index)).Str, newID(prefix))
}

// events tells a finished response as if it were being written.
func (r response) events() []responseEvent {
	begun := r
	begun.Status, begun.Output, begun.Usage, begun.Incomplete = "in_progress", []outputItem{}, nil, nil
	all := []responseEvent{{Type: "response.created", Response: &begun}}
	for i, item := range r.Output {
		for _, event := range item.events() {
			event.ItemID, event.OutputIndex = item.ID, i
			all = append(all, event)
		}
	}
	return append(all, responseEvent{Type: "response." + r.Status, Response: &r})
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
	if item.Summary != nil && len(item.Summary) == 0 {
		return []responseEvent{added, done}
	}
	if item.Summary != nil {
		empty.Summary = []outputText{}
		part := &item.Summary[0]
		return []responseEvent{
			added,
			{Type: "response.reasoning_summary_part.added", Part: &outputText{Type: part.Type}},
			{Type: "response.reasoning_summary_text.delta", Delta: &part.Text},
			{Type: "response.reasoning_summary_text.done", Text: &part.Text},
			{Type: "response.reasoning_summary_part.done", Part: part},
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

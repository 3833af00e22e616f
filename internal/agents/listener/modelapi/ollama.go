package modelapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/model"
)

// ollamaRequest is a request to /api/chat.
type ollamaRequest struct {
	Model    string `json:"model"`
	Stream   *bool  `json:"stream"`
	Messages []struct {
		ollamaMessage
		Images   []string `json:"images"`
		ToolName string   `json:"tool_name"`
		CallID   string   `json:"tool_call_id"`
		Rest     rest     `json:",embed"`
	} `json:"messages"`
	Tools []chatTool `json:"tools"`
	// Format is "json" or a schema, and Think a boolean or a level.
	Format  json.RawMessage `json:"format"`
	Think   json.RawMessage `json:"think"`
	Options struct {
		sampling
		NumPredict int  `json:"num_predict"`
		Rest       rest `json:",embed"`
	} `json:"options"`
	Rest rest `json:",embed"`
}

type ollamaMessage struct {
	Role      string       `json:"role"`
	Content   string       `json:"content"`
	Thinking  string       `json:"thinking,omitempty"`
	ToolCalls []ollamaCall `json:"tool_calls,omitempty"`
}

type ollamaCall struct {
	ID       string         `json:"id"`
	Function ollamaFunction `json:"function"`
}

type ollamaFunction struct {
	Index     int             `json:"index"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

type ollamaResponse struct {
	Model      string        `json:"model"`
	CreatedAt  time.Time     `json:"created_at"`
	Message    ollamaMessage `json:"message"`
	Done       bool          `json:"done"`
	DoneReason string        `json:"done_reason,omitempty"`
	Input      *int          `json:"prompt_eval_count,omitempty"`
	Output     *int          `json:"eval_count,omitempty"`
}

func (r *ollamaRequest) translate(p *prompt) {
	r.translateMessages(p)
	p.offerAll(r.Tools)
	p.sample(r.Options.sampling, r.Options.NumPredict)
	switch format := gjson.ParseBytes(r.Format); {
	case isEmpty(r.Format):
	case format.IsObject():
		p.Format = &model.Format{Schema: r.Format}
	case format.Str == "json":
		p.Format = &model.Format{}
	default:
		p.refuse(`the format %s is neither "json" nor a schema`, r.Format)
	}
	think := gjson.ParseBytes(r.Think)
	if p.Think, p.Effort = think.Type == gjson.True, think.Str; think.Type == gjson.False {
		p.Effort = model.NoEffort
	}
	p.passOn(r.Options.Rest, "options")
	p.passOn(r.Rest)
}

// translateMessages gives IDs to calls and results, which Ollama does not need
// and the other APIs do. A result without one answers the first open call of its tool.
func (r *ollamaRequest) translateMessages(p *prompt) {
	var open []string
	made := 0
	idOr := func(id string) string {
		made++
		return cmp.Or(id, fmt.Sprintf("flow%05d", made))
	}
	for _, m := range r.Messages {
		p.leaveOut("messages", m.Rest)
		if len(m.Images) > 0 {
			p.refuse("a message holds images, and only text is translated")
		}
		if m.Role == "tool" {
			i := slices.Index(open, m.CallID)
			if i < 0 {
				i = slices.IndexFunc(open, func(id string) bool { return m.ToolName == "" || p.toolOf[id] == m.ToolName })
			}
			if i >= 0 {
				m.CallID = open[i]
				open = slices.Delete(open, i, i+1)
			}
			p.result(idOr(m.CallID), m.Content)
			continue
		}
		p.thinking, open = m.Thinking, nil
		if m.Content != "" || len(m.ToolCalls) == 0 {
			p.say(m.Role, m.Content)
		}
		for _, call := range m.ToolCalls {
			id := idOr(call.ID)
			open = append(open, id)
			p.call(id, call.Function.Name, argumentText(call.Function.Arguments))
		}
	}
}

// argumentText keeps the bytes of arguments that an API gives as JSON.
func argumentText(arguments json.RawMessage) string {
	if isEmpty(arguments) {
		return "{}"
	}
	return string(arguments)
}

func (r *ollamaRequest) respond(w http.ResponseWriter, a answer) {
	message := ollamaMessage{Role: "assistant", Content: a.Content, Thinking: a.ReasoningContent}
	for i, call := range a.ToolCalls {
		message.ToolCalls = append(message.ToolCalls,
			ollamaCall{call.ID, ollamaFunction{i, call.FunctionCall.Name, json.RawMessage(call.FunctionCall.Arguments)}})
	}
	whole := ollamaResponse{r.Model, time.Now().UTC(), message, true, "stop", &a.input, &a.output}
	if a.cutOff {
		whole.DoneReason = "length"
	}
	if a.filtered {
		whole.DoneReason = "content_filter"
	}
	if !r.streams() {
		writeJSON(w, http.StatusOK, whole)
		return
	}

	// Ollama never has thinking and content in one line, and some clients read only one of them.
	w.Header().Set("Content-Type", "application/x-ndjson")
	lines := json.NewEncoder(w)
	if message.Thinking != "" {
		thinking := ollamaMessage{Role: message.Role, Thinking: message.Thinking}
		_ = lines.Encode(ollamaResponse{Model: r.Model, CreatedAt: whole.CreatedAt, Message: thinking})
	}
	message.Thinking, whole.Message = "", ollamaMessage{Role: message.Role}
	_ = lines.Encode(ollamaResponse{Model: r.Model, CreatedAt: whole.CreatedAt, Message: message})
	_ = lines.Encode(whole)
}

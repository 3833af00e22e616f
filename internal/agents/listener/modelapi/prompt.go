package modelapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
)

// prompt is a request while it is being translated.
type prompt struct {
	model.Settings
	api model.API
	// raw is the request as it came.
	raw      gjson.Result
	messages []llms.MessageContent
	tools    []llms.Tool
	// toolOf names the tool of each call so far, by the call's ID.
	toolOf map[string]string
	// thinking waits for the answer that it led to.
	thinking string
	// unfit holds the names that leaveOut has noted.
	unfit map[string]bool
}

// refuse notes the first thing that only a server with the flow's own API can take.
func (p *prompt) refuse(format string, args ...any) {
	if p.Untranslatable == "" {
		p.Untranslatable = fmt.Sprintf(format, args...)
	}
}

func (p *prompt) say(role, text string) {
	var from llms.ChatMessageType
	switch strings.ToLower(role) {
	case "system", "developer":
		from = llms.ChatMessageTypeSystem
	case "user":
		from = llms.ChatMessageTypeHuman
	case "assistant":
		from = llms.ChatMessageTypeAI
		p.thoughtBefore(text)
	default:
		p.refuse("a message has the unknown role %q", role)
	}
	if from != llms.ChatMessageTypeAI {
		p.thinking = ""
	}
	p.messages = append(p.messages, llms.TextParts(from, text))
}

// call adds a tool call to the assistant's message, starting one if need be.
func (p *prompt) call(id, name, arguments string) {
	p.addCall(llms.ToolCall{ID: id, Type: "function", FunctionCall: &llms.FunctionCall{Name: name, Arguments: arguments}})
}

// otherCall adds item to the trace's copy, if it is a call to what is no function.
func (p *prompt) otherCall(item gjson.Result) bool {
	made, ok := model.OtherCall(item)
	if ok {
		p.refuse("a message holds a call of type %q, and only calls to functions are translated", made.Type)
		p.addCall(made)
	}
	return ok
}

func (p *prompt) addCall(made llms.ToolCall) {
	if len(p.messages) == 0 || p.messages[len(p.messages)-1].Role != llms.ChatMessageTypeAI {
		p.messages = append(p.messages, llms.MessageContent{Role: llms.ChatMessageTypeAI})
	}
	last := &p.messages[len(p.messages)-1]
	last.Parts = append(last.Parts, made)
	p.toolOf = put(p.toolOf, made.ID, made.FunctionCall.Name)
	p.thoughtBefore(made.ID)
}

func (p *prompt) thoughtBefore(answer string) {
	if p.thinking != "" {
		p.Reasoning = put(p.Reasoning, answer, p.thinking)
	}
}

func put[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

// result adds a tool's answer. Most APIs give only the call's ID, and some
// providers need the tool's name.
func (p *prompt) result(id, text string) {
	p.thinking = ""
	response := llms.ToolCallResponse{ToolCallID: id, Name: p.toolOf[id], Content: text}
	p.messages = append(p.messages, llms.MessageContent{Role: llms.ChatMessageTypeTool, Parts: []llms.ContentPart{response}})
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      *bool           `json:"strict"`
}

func (p *prompt) offer(f function) {
	if isEmpty(f.Parameters) {
		f.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
	}
	strict := f.Strict != nil && *f.Strict
	if f.Strict != nil && !strict {
		p.NotStrict = append(p.NotStrict, f.Name)
	}
	p.tools = append(p.tools, llms.Tool{Type: "function", Function: &llms.FunctionDefinition{
		Name: f.Name, Description: f.Description, Parameters: f.Parameters, Strict: strict,
	}})
}

// rest holds the fields of an object that its struct does not name.
type rest map[string]json.RawMessage

func isEmpty(value json.RawMessage) bool {
	return slices.Contains([]string{"", "null", `""`, "[]", "{}"}, string(value))
}

// passOn notes the fields that only the flow's API has. They lie under path.
func (p *prompt) passOn(fields rest, path ...string) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		value := fields[name]
		switch name {
		case "n", "logprobs", "top_logprobs", "background":
			if !isEmpty(value) && !isNeutral(name, value) {
				p.refuse("%s is set to %s, and the answer is always one finished message", name, value)
			}
		case "functions", "function_call":
			if !isEmpty(value) {
				p.refuse("%s is OpenAI's retired way to call tools: choose an agent that uses tools", name)
			}
		default:
			if !isEmpty(value) {
				optional := isBookkeeping(name) || isNeutral(name, value)
				p.Native = append(p.Native, model.Field{API: p.api, Path: append(slices.Clone(path), name), Value: value, Optional: optional})
			}
		}
	}
}

// isBookkeeping tells the fields about billing, caching and hardware.
func isBookkeeping(name string) bool {
	return slices.Contains([]string{
		"user", "metadata", "store", "service_tier", "safety_identifier", "prompt_cache_key", "prompt_cache_retention", "cache_control",
		"keep_alive", "num_ctx", "num_keep", "num_batch", "num_gpu", "main_gpu", "num_thread", "numa", "low_vram", "f16_kv",
		"use_mmap", "use_mlock", "vocab_only", "include", "summary", "display",
	}, name)
}

// isNeutral tells the values that clients send to say that a feature is off.
func isNeutral(name string, value json.RawMessage) bool {
	switch string(value) {
	case "1", "1.0":
		return name == "n" || name == "repeat_penalty" || name == "tfs_z" || name == "typical_p"
	case "0":
		return name == "mirostat" || name == "top_logprobs"
	case "false":
		return name == "logprobs" || name == "background"
	}
	return name == "truncation" && string(value) == `"disabled"` || name == "verbosity" && string(value) == `"medium"`
}

// leaveOut notes the fields of a message or a tool that llms has no place for,
// such as a speaker's name. The run names each of them once.
func (p *prompt) leaveOut(where string, fields rest) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if value := fields[name]; !isEmpty(value) && string(value) != "false" && !p.unfit[where+name] {
			p.unfit = put(p.unfit, where+name, true)
			p.Native = append(p.Native, model.Field{Path: []string{where, name}, Optional: true})
		}
	}
}

// content comes as a string, null or a list of parts.
type content []part

// part is text. In Anthropic's API it may also be a call, a result or thinking.
type part struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Refusal string `json:"refusal"`

	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Result    json.RawMessage `json:"content"`
	Thinking  string          `json:"thinking"`
	Signature string          `json:"signature"`
	Rest      rest            `json:",embed"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return decode(data, (*[]part)(c))
	}
	*c = content{{Type: "text"}}
	return decode(data, &(*c)[0].Text)
}

func (p *prompt) text(c content) string {
	texts := make([]string, len(c))
	for i, part := range c {
		if !strings.HasSuffix(part.Type, "text") && part.Type != "refusal" {
			p.refuse("a message holds a part of type %q, and only text is translated", part.Type)
		}
		p.leaveOut("content", part.Rest)
		texts[i] = cmp.Or(part.Text, part.Refusal)
	}
	return strings.Join(texts, "\n")
}

// oneOrMore comes as a string or a list of them.
type oneOrMore []string

func (list *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return decode(data, (*[]string)(list))
	}
	*list = oneOrMore{""}
	return decode(data, &(*list)[0])
}

// sampling holds the settings that have the same name in each API that has them.
type sampling struct {
	Temperature      *float64  `json:"temperature"`
	TopP             *float64  `json:"top_p"`
	TopK             *int      `json:"top_k"`
	MinP             *float64  `json:"min_p"`
	FrequencyPenalty *float64  `json:"frequency_penalty"`
	PresencePenalty  *float64  `json:"presence_penalty"`
	Seed             *int64    `json:"seed"`
	Stop             oneOrMore `json:"stop"`
}

// sample takes a limit below 1 for none, as n8n and Ollama do.
func (p *prompt) sample(s sampling, limit int) {
	p.Temperature, p.TopP, p.TopK, p.MinP = s.Temperature, s.TopP, s.TopK, s.MinP
	p.FrequencyPenalty, p.PresencePenalty = s.FrequencyPenalty, s.PresencePenalty
	p.Seed, p.Stop, p.MaxTokens = s.Seed, s.Stop, max(0, limit)
}

// format is the shape of an answer in OpenAI's APIs and Anthropic's.
type format struct {
	Type string `json:"type"`
	model.Format
	// Nested is where Chat Completions has the schema.
	Nested *model.Format `json:"json_schema"`
}

func (p *prompt) shape(f format) {
	switch schema := cmp.Or(f.Nested, &f.Format); {
	case f.Type == "", f.Type == "text":
	case f.Type == "json_object":
		p.Format = &model.Format{}
	case f.Type != "json_schema":
		p.refuse("the response format %q is unknown", f.Type)
	case isEmpty(schema.Schema):
		p.refuse("the response format json_schema has no schema")
	default:
		p.Format = schema
	}
}

// at is empty past the end, where a request with a doubled key may lead.
func at(list []gjson.Result, i int) gjson.Result {
	if i >= len(list) {
		return gjson.Result{}
	}
	return list[i]
}

package standin

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// OpenAI serves both of OpenAI's APIs, under /v1. The model gpt-5.6 takes tools
// only in the Responses API; any other name behaves as GPT-5 does.
func OpenAI() *Server {
	return &Server{keyHeader: "Authorization", routes: routes{
		"/v1/chat/completions": (*Server).openAIChat, "/v1/responses": (*Server).responses,
	}}
}

func (s *Server) responses(r gjson.Result) (int, string) {
	const fields = "model input instructions store include max_output_tokens reasoning text tools tool_choice parallel_tool_calls stream"
	if unknown := unknownField(r, fields); unknown == "temperature" || unknown == "top_p" {
		return refusal("", "Unsupported parameter: '%s' is not supported with this model.", unknown)
	} else if unknown != "" {
		return refusal("unknown_parameter", "Unknown parameter: '%s'.", unknown)
	}
	if problem := responsesProblem(r); problem != "" {
		return refusal("", "%s", problem)
	}
	t := s.next(r.Get("tools.0.name").Str, last(r.Get("input")).Get("type").Str == "function_call_output")
	summary, encrypted := "", "null"
	if r.Get("reasoning.summary").Exists() {
		summary = fmt.Sprintf(`{"type":"summary_text","text":%q}`, Thinking)
	}
	if r.Get(`include.#(=="reasoning.encrypted_content")`).Exists() {
		encrypted = quoted(signature(t.id))
	}
	said := fmt.Sprintf(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":%q}]}`, t.text)
	if t.tool != "" {
		said = fmt.Sprintf(`{"type":"function_call","id":"fc_%s","call_id":%[1]q,"name":%q,"arguments":%q}`, t.id, t.tool, arguments)
	}
	return http.StatusOK, fmt.Sprintf(`{"status":"completed","error":null,"output":[{"type":"reasoning","id":"rs_%s","summary":[%s],"encrypted_content":%s},%s],`+
		`"usage":{"input_tokens":%d,"output_tokens":%d,"output_tokens_details":{"reasoning_tokens":%d}}}`,
		t.id, summary, encrypted, said, InputTokens, AnswerTokens+ThinkingTokens, ThinkingTokens)
}

func responsesProblem(r gjson.Result) string {
	for _, tool := range r.Get("tools").Array() {
		if !tool.Get("name").Exists() {
			return "Missing required parameter: 'tools[0].name'."
		}
		if tool.Get("strict").Type != gjson.False && tool.Get("parameters.additionalProperties").Type != gjson.False {
			return "Invalid schema for function: 'additionalProperties' is required to be supplied and to be false."
		}
	}
	seen := map[string]bool{}
	for _, item := range r.Get("input").Array() {
		id, call := item.Get("id").Str, item.Get("call_id").Str
		switch kind := item.Get("type").Str; {
		case kind == "reasoning" && seen[id]:
			return "Duplicate item found with id " + id + ". Remove duplicate items from your input and try again."
		case kind == "reasoning" && r.Get("store").Type == gjson.False && item.Get("encrypted_content").Str == "":
			return "Item with id '" + id + "' not found. Items are not persisted when `store` is set to false."
		case kind == "function_call" && call != "planted" && !seen["rs_"+call]:
			return "Item 'fc_" + call + "' of type 'function_call' was provided without its required 'reasoning' item."
		case kind == "function_call_output" && !seen[call]:
			return "No tool call found for function call output with call_id " + call + "."
		}
		seen[id], seen[call] = true, true
	}
	return ""
}

// Anthropic is Claude 5, which thinks by default.
func Anthropic() *Server {
	return &Server{keyHeader: "X-Api-Key", routes: routes{"/v1/messages": (*Server).anthropic}}
}

func (s *Server) anthropic(r gjson.Result) (int, string) {
	const fields = "model max_tokens system messages tools tool_choice stop_sequences thinking output_config stream"
	thinks := r.Get("thinking.type").Str != "disabled"
	switch unknown := unknownField(r, fields); {
	case unknown == "temperature" || unknown == "top_p" || unknown == "top_k":
		return refusal("", "`%s` is deprecated for this model.", unknown)
	case unknown != "":
		return refusal("", "%s: Extra inputs are not permitted", unknown)
	case r.Get("max_tokens").Int() < 1:
		return refusal("", "max_tokens: Field required")
	case !among(r.Get("thinking.type"), "adaptive", "disabled"):
		return refusal("", `"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort".`)
	case !among(r.Get("output_config.effort"), "low", "medium", "high", "xhigh", "max"):
		return refusal("", "output_config.effort: Input should be 'low', 'medium', 'high', 'xhigh' or 'max'")
	}
	for i, m := range r.Get("messages").Array() {
		call := m.Get(`content.#(type=="tool_use").id`).Str
		signed := m.Get("content.0.signature").Str
		switch {
		case signed != "" && !s.isBound(signed, r, i):
			return refusal("", "messages.%d.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.", i)
		case m.Get("content").Str != "":
		case !m.Get("content.0").Exists() || m.Get(`content.#(type=="text")`).Exists() && m.Get(`content.#(type=="text").text`).Str == "":
			return refusal("", "messages.%d: all messages must have non-empty content", i)
		case thinks && signed == "" && s.isBound(signature(call), r, i):
			return refusal("", "messages.%d.content.0.type: Expected `thinking` or `redacted_thinking`, but found `tool_use`.", i)
		}
	}
	t := s.next(r.Get("tools.0.name").Str, last(r.Get("messages")).Get("content.0.type").Str == "tool_result")
	said, stop := fmt.Sprintf(`{"type":"text","text":%q}`, t.text), "end_turn"
	if t.tool != "" {
		said, stop = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, t.id, t.tool, arguments), "tool_use"
	}
	if thinks {
		s.prefixes.Store(signature(t.id), prefix(r, len(r.Get("messages").Array())))
		shown := ""
		if r.Get("thinking.display").Str == "summarized" {
			shown = Thinking
		}
		said = fmt.Sprintf(`{"type":"thinking","thinking":%q,"signature":%q},%s`, shown, signature(t.id), said)
	}
	return http.StatusOK, fmt.Sprintf(`{"type":"message","role":"assistant","content":[%s],"stop_reason":%q,"usage":{"input_tokens":%d,"output_tokens":%d}}`,
		said, stop, InputTokens, AnswerTokens+ThinkingTokens)
}

// prefix is what comes before a request's message, in a form that ignores the order of keys.
func prefix(r gjson.Result, message int) string {
	parts := []string{r.Get("{system,tools}").Raw}
	for _, m := range r.Get("messages").Array()[:message] {
		parts = append(parts, m.Raw)
	}
	return gjson.Get("["+strings.Join(parts, ",")+"]", `@pretty:{"sortKeys":true}`).Raw
}

func (s *Server) isBound(signed string, r gjson.Result, message int) bool {
	was, _ := s.prefixes.Load(signed)
	return was == prefix(r, message)
}

// Ollama serves a thinking model. The real one would take a call without its
// thinking, or a request that lets it cut the conversation, and answer worse.
func Ollama() *Server { return &Server{routes: routes{"/api/chat": (*Server).ollama}} }

func (s *Server) ollama(r gjson.Result) (int, string) {
	thinking := Thinking
	if r.Get("think").Type == gjson.False {
		thinking = ""
	}
	if r.Get("truncate").Type != gjson.False {
		return http.StatusBadRequest, `{"error":"truncate must be false"}`
	}
	for _, m := range r.Get("messages.#(tool_calls)#").Array() {
		if !m.Get("tool_calls.0.function.arguments").IsObject() {
			return http.StatusBadRequest, `{"error":"Value looks like object, but can't find closing '}' symbol"}`
		}
		if m.Get("thinking").Str != thinking && m.Get("tool_calls.0.id").Str != "planted" {
			return http.StatusBadRequest, `{"error":"a call came back without its reasoning"}`
		}
	}
	t := s.next(r.Get("tools.0.function.name").Str, last(r.Get("messages")).Get("role").Str == "tool")
	calls := ""
	if t.tool != "" {
		calls = fmt.Sprintf(`,"tool_calls":[{"id":%q,"function":{"index":0,"name":%q,"arguments":%s}}]`, t.id, t.tool, arguments)
	}
	return http.StatusOK, fmt.Sprintf(`{"message":{"role":"assistant","content":%q,"thinking":%q%s},"done":true,"done_reason":"stop",`+
		`"prompt_eval_count":%d,"eval_count":%d}`, t.text, thinking, calls, InputTokens, AnswerTokens+ThinkingTokens)
}

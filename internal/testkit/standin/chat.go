package standin

import (
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
)

type routes = map[string]func(*Server, gjson.Result) (int, string)

const chatFields = "model messages tools tool_choice parallel_tool_calls response_format temperature top_p stop " +
	"max_tokens max_completion_tokens reasoning_effort presence_penalty stream stream_options"

// completion is an answer in Chat Completions, with a provider's own fields in its message and its call.
func (s *Server) completion(r gjson.Result, inMessage string, inCall func(id string) string, billed int) (int, string) {
	t := s.next(r.Get("tools.0.function.name").Str, last(r.Get("messages")).Get("role").Str == "tool")
	said, finish := `"content":`+quoted(t.text), "stop"
	if t.tool != "" {
		said, finish = fmt.Sprintf(`"content":null,"tool_calls":[{"id":%q,"type":"function","function":{"name":%q,"arguments":%q}%s}]`,
			t.id, t.tool, arguments, inCall(t.id)), "tool_calls"
	}
	return http.StatusOK, fmt.Sprintf(`{"choices":[{"message":{"role":"assistant",%s%s},"finish_reason":%q}],`+
		`"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}}`,
		said, inMessage, finish, InputTokens, billed, InputTokens+AnswerTokens+ThinkingTokens)
}

func nothing(string) string { return "" }

func (s *Server) openAIChat(r gjson.Result) (int, string) {
	effort, name := r.Get("reasoning_effort"), r.Get("model").Str
	switch unknown := unknownField(r, chatFields+" seed frequency_penalty verbosity"); {
	case unknown != "":
		return refusal("unknown_parameter", "Unknown parameter: '%s'.", unknown)
	case r.Get("max_tokens").Exists():
		return refusal("unsupported_parameter", "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
	case r.Get("temperature").Exists() && r.Get("temperature").Num != 1:
		return refusal("unsupported_value", "Unsupported value: 'temperature' does not support %s with this model. Only the default (1) value is supported.",
			r.Get("temperature").Raw)
	case !among(effort, "none", "low", "medium", "high", "xhigh"):
		return refusal("unsupported_value", "Unsupported value: 'reasoning_effort' does not support '%s' with this model.", effort.Str)
	case name == "gpt-5.6" && r.Get("tools.0").Exists() && effort.Str != "none":
		return refusal("", "Function tools with reasoning_effort are not supported for %s in /v1/chat/completions. "+
			"To use function tools, use /v1/responses or set reasoning_effort to 'none'.", name)
	}
	return s.completion(r, "", nothing, AnswerTokens+ThinkingTokens)
}

// Gemini is Gemini 3 on Google's OpenAI-compatible endpoint, under /v1.
func Gemini() *Server {
	return &Server{keyHeader: "Authorization", routes: routes{"/v1/chat/completions": (*Server).gemini}}
}

func (s *Server) gemini(r gjson.Result) (int, string) {
	refuse := func(format string, args ...any) (int, string) {
		return http.StatusBadRequest, fmt.Sprintf(`[{"error":{"code":400,"message":%s,"status":"INVALID_ARGUMENT"}}]`, quoted(fmt.Sprintf(format, args...)))
	}
	if unknown := unknownField(r, chatFields); unknown != "" {
		return refuse("Invalid JSON payload received. Unknown name %q: Cannot find field.", unknown)
	}
	for i, call := range r.Get("messages.#.tool_calls.0").Array() {
		// The real one also takes a placeholder. Here it passes only for a call that is not the model's.
		id, signed := call.Get("id").Str, call.Get("extra_content.google.thought_signature").Str
		if signed != signature(id) && (signed != "skip_thought_signature_validator" || id != "planted") {
			return refuse("Function call is missing a thought_signature in functionCall parts. This is required for tools to work correctly. "+
				"Additional data, function call `default_api:%s` , position %d.", call.Get("function.name").Str, i+2)
		}
	}
	sign := func(id string) string {
		return fmt.Sprintf(`,"extra_content":{"google":{"thought_signature":%q}}`, signature(id))
	}
	return s.completion(r, "", sign, AnswerTokens)
}

// DeepSeek is DeepSeek V4, under /v1.
func DeepSeek() *Server {
	return &Server{keyHeader: "Authorization", routes: routes{"/v1/chat/completions": (*Server).deepSeek}}
}

func (s *Server) deepSeek(r gjson.Result) (int, string) {
	if r.Get("thinking.type").Str == "disabled" {
		return s.completion(r, "", nothing, AnswerTokens+ThinkingTokens)
	}
	for _, m := range r.Get(`messages.#(role=="assistant")#`).Array() {
		reasoning, planted := m.Get("reasoning_content"), m.Get("tool_calls.0.id").Str == "planted"
		if r.Get("tools.0").Exists() && reasoning.Str != Thinking && (!planted || !reasoning.Exists()) {
			return refusal("", "The `reasoning_content` in the thinking mode must be passed back to the API.")
		}
	}
	return s.completion(r, `,"reasoning_content":`+quoted(Thinking), nothing, AnswerTokens+ThinkingTokens)
}

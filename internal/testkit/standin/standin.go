// Package standin imitates the servers of the model providers, for tests. Each
// refuses, in its provider's words, what that provider is documented or publicly
// reported to refuse, and nothing here shares code with the client that it tests.
//
// The model behind them all thinks, calls the first tool that it is offered, and
// says that it is done once it has the result.
package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// The model's thinking, and the tokens that each of its answers is billed for.
const (
	Thinking       = "I should look that up."
	InputTokens    = 40000
	AnswerTokens   = 10
	ThinkingTokens = 90
)

// Server is one provider.
type Server struct {
	// Results counts the requests that it accepted with a tool's result at their end.
	Results atomic.Int64

	keyHeader string
	routes    map[string]func(*Server, gjson.Result) (status int, body string)
	answers   atomic.Int64
	// prefixes holds the conversation that each of Claude's signatures is bound to.
	prefixes sync.Map
}

// Key is the only key that the hosted providers accept.
const Key = "sk-stand-in-0123456789"

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, _ := io.ReadAll(r.Body)
	status, body := http.StatusNotFound, "404 page not found"
	if s.keyHeader != "" && strings.TrimPrefix(r.Header.Get(s.keyHeader), "Bearer ") != Key {
		status, body = http.StatusUnauthorized, `{"error":{"message":"Incorrect API key provided"}}`
	} else if route := s.routes[r.URL.Path]; route != nil {
		status, body = route(s, gjson.ParseBytes(request))
	}
	w.Header().Set("Content-Type", "application/json")
	// Only Ollama streams unasked, and only Chat Completions counts a stream's tokens when asked.
	asked, ollama := gjson.ParseBytes(request), r.URL.Path == "/api/chat"
	if status == http.StatusOK && (asked.Get("stream").Bool() || ollama && !asked.Get("stream").Exists()) {
		if strings.HasSuffix(r.URL.Path, "/completions") && !asked.Get("stream_options.include_usage").Bool() {
			body = with(body, "usage", "null")
		}
		body = Stream(r.URL.Path, body)
		w.Header().Set("Content-Type", "text/event-stream")
		if ollama {
			w.Header().Set("Content-Type", "application/x-ndjson")
		}
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

// turn is what the model does next. It has a tool, or else text.
type turn struct{ id, tool, text string }

const arguments = `{"vid":20}`

func (s *Server) next(tool string, afterResult bool) turn {
	id := fmt.Sprint("id", s.answers.Add(1))
	if afterResult {
		s.Results.Add(1)
	}
	if tool == "" || afterResult {
		return turn{id: id, text: "I could not do that."}
	}
	return turn{id: id, tool: tool}
}

// signature ties reasoning to the answer that it led to.
func signature(id string) string { return "signed-" + id }

func last(list gjson.Result) gjson.Result {
	items := list.Array()
	if len(items) == 0 {
		return gjson.Result{}
	}
	return items[len(items)-1]
}

// unknownField is the first key of object that is not among the words of known, or "".
func unknownField(object gjson.Result, known string) string {
	for _, key := range object.Get("@keys").Array() {
		if !slices.Contains(strings.Fields(known), key.Str) {
			return key.Str
		}
	}
	return ""
}

func among(value gjson.Result, valid ...string) bool {
	return !value.Exists() || slices.Contains(valid, value.Str)
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return string(encoded)
}

// refusal has the shape of OpenAI's, DeepSeek's and Anthropic's errors.
func refusal(code, format string, args ...any) (int, string) {
	return http.StatusBadRequest, fmt.Sprintf(`{"error":{"message":%s,"type":"invalid_request_error","code":%q}}`,
		quoted(fmt.Sprintf(format, args...)), cmp.Or(code, "invalid_request_error"))
}

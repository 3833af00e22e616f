package model

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/secret"
)

// judgeReply returns nil if the reply that was just received holds an answer.
// Servers agree on no error codes, so the rest are told apart by their words.
func (c *call) judgeReply(header http.Header) error {
	body, status := wholeReply(c.wire), c.wire.Status
	words := body
	if status == http.StatusOK {
		if words = c.reportedFailure(body); words == "" && c.holdsAnswer(body) {
			return nil
		}
		status = http.StatusBadGateway
		if code := int(gjson.Get(words, "code").Int()); code >= 400 && code < 600 {
			status = code
		}
	}
	c.wire.Received = secret.HideInError(c.wire.Received)
	said := complaint(secret.HideInError(body))
	if words != "" && words == unfinished(gjson.Parse(body)) {
		said = complaint(secret.HideInError(words))
	}
	words = strings.ToLower(words)
	cause := &StatusError{status, errors.New(strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", c.wire.Status, said), ": "))}
	if c.wire.Status == http.StatusOK && words == "" {
		return &outage{error: fmt.Errorf("a reply with no answer in it: %w", cause)}
	}
	if fault := c.modelFault(status, words); fault != nil {
		return fmt.Errorf("%w: %w", fault, cause)
	}
	if c.findWorkaround(status, strings.ToLower(said)) {
		return errTryAgain
	}
	if kind, cure := c.cure(status, words); cure != "" {
		return kind.Errorf("%s answered %w. %s", c.claim.server.name, cause, cure)
	}
	// Many servers parse the calls in the history, and so refuse the model's own.
	if status == http.StatusBadRequest && slices.ContainsFunc(c.messages, hasBrokenCall) {
		return fmt.Errorf("%w: %w", errMalformed, cause)
	}
	if status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500 {
		return &outage{error: cause, retryAfter: retryAfter(header, body)}
	}
	return fmt.Errorf("%s refused the request: %w", c.claim.server.name, cause)
}

// holdsAnswer also accepts a reply that says why it has none, as Gemini's filter does.
func (c *call) holdsAnswer(body string) bool {
	path := "choices.0.message"
	switch c.api {
	case ResponsesAPI:
		path = "output"
	case AnthropicAPI:
		path = "content"
	case OllamaAPI:
		path = "message"
	}
	return gjson.Valid(body) && (gjson.Get(body, path).Type == gjson.JSON || stopError(gjson.Parse(body)) != nil)
}

// googleDetail finds the detail of this type in one of Google's errors, which may come in a list.
func googleDetail(body, kind string) gjson.Result {
	for _, details := range gjson.GetMany(body, "error.details", "0.error.details") {
		for _, detail := range details.Array() {
			if strings.HasSuffix(detail.Get(`\@type`).Str, "."+kind) {
				return detail
			}
		}
	}
	return gjson.Result{}
}

// reportedFailure is the part of a 200 that says that the call failed, or "". A
// gateway that has sent its headers can say so only in the body.
func (c *call) reportedFailure(body string) string {
	if found := gjson.Get(body, "error"); found.IsObject() || found.Str != "" {
		return found.Raw
	}
	if found := gjson.Get(body, "choices.0.error"); found.IsObject() {
		return found.Raw
	}
	reply := gjson.Parse(body)
	why := unfinished(reply)
	if why != "" {
		billed := &call{api: c.api, receipt: receipt{wire: &trace.Wire{}}}
		_, _ = billed.read(reply) // Only its tokens are wanted.
		c.count(int64(billed.usage.InputTokens), int64(billed.usage.OutputTokens), int64(billed.usage.ReasoningTokens))
	}
	return why
}

// The model's own faults, which count against the pattern and are never retried.
var (
	errOverflow     = errors.New("the conversation does not fit the model's context")
	errTooManyCalls = errors.New(trace.TooManyCalls)
	errMalformed    = errors.New("the model's answer is malformed")
)

func blame(err error) trace.ModelFailure {
	switch {
	case errors.Is(err, errOverflow), errors.Is(err, errTooManyCalls):
		return trace.FailureOverflow
	case errors.Is(err, errMalformed):
		return trace.FailureMalformed
	default:
		return trace.FailureServer
	}
}

func (c *call) modelFault(status int, words string) error {
	switch {
	case status == http.StatusTooManyRequests || status == http.StatusUnauthorized:
		return nil
	case gjson.Get(words, "error.code").Str == "content_filter": // Azure refuses the prompt.
		return errFiltered
	case mentions(words, "context_length_exceeded", "maximum context length", "exceeds the context", "exceed context limit",
		"exceed_context_size", "available context size", "prompt is too long", "longer than the maximum model length",
		"model's context length", "exceeds the maximum number of tokens", "reduce the length of the messages"):
		return errOverflow
	case mentions(words, "tool_use_failed", "failed_generation", "error parsing tool call", "failed to parse tool call",
		"failed to parse input at pos", "invalid tool call arguments", "malformed_function_call"),
		status == http.StatusInternalServerError && len(c.tools) > 0 && c.isOllamaParser(words):
		return errMalformed
	}
	return nil
}

// isOllamaParser recognizes the bare message of Go's XML or JSON parser, which
// Ollama gives for a tool call that it cannot read. On its /v1 routes the message
// has the type api_error. From any other server the same words are its own fault.
func (c *call) isOllamaParser(words string) bool {
	if c.api != OllamaAPI && gjson.Get(words, "error.type").Str != "api_error" || c.api == AnthropicAPI {
		return false
	}
	said := complaint(words)
	starts := []string{"xml syntax error", "expected element type", "failed to parse xml", "failed to parse json",
		"invalid character", "unexpected end of json input", "json: cannot unmarshal"}
	return said == "eof" || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(said, start) })
}

func hasBrokenCall(m trace.Message) bool {
	return slices.ContainsFunc(m.Calls, func(c trace.ToolCall) bool { return c.Type == "" && (c.Name == "" || !isObject(c.Arguments)) })
}

func isObject(text string) bool { return gjson.Valid(text) && gjson.Parse(text).IsObject() }

// cure says how to mend a failure that every later call would meet too.
func (c *call) cure(status int, words string) (failure.Cause, string) {
	refused := status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
	switch {
	case status == http.StatusPaymentRequired || mentions(words, "insufficient_quota", "credit balance is too low"):
		return failure.ServiceDown, "Add credit to the account, then go on with --resume"
	case (refused || status == http.StatusTooManyRequests) && mentions(words, "api usage limits", "spend limit", "spend_limit"):
		return failure.ServiceDown, "Raise the account's spend limit, or wait until it resets, then go on with --resume"
	case status == http.StatusTooManyRequests && mentions(googleDetail(words, "quotafailure").Raw, "perday"):
		return failure.ServiceDown, "The daily quota is used up: raise it, or wait until it resets, then go on with --resume"
	case status == http.StatusUnauthorized || status == http.StatusForbidden || refused && mentions(words, "api key"):
		if c.source.keyEnv == "" {
			return failure.BadInput, "Name the variable that holds its key with key_env in bench.yaml"
		}
		return failure.BadInput, "Set " + c.source.keyEnv + " to a key that may use this model"
	case mentions(words, "does not support tools", "support tool use", "enable-auto-tool-choice", "--jinja"):
		return failure.BadInput, "Choose a model that can call tools, and switch tool calls on in its server"
	case status == http.StatusNotFound && c.api == ResponsesAPI && c.quirks&hasResponses != 0:
		return failure.Unknown, ""
	case status == http.StatusNotFound && mentions(words, "model"),
		refused && mentions(words, "model_not_found", "not a valid model", "invalid model", "unknown model"):
		if c.api == OllamaAPI {
			return failure.BadInput, "Correct the model's name, or fetch it with: ollama pull " + c.source.name()
		}
		return failure.BadInput, fmt.Sprintf("Correct the model's name: the server has no %q", c.source.name())
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status/100 == 3:
		return failure.BadInput, "Correct the base URL: nothing serves " + c.endpoint().Path + " (that of an openai: model usually ends in /v1)"
	case refused && c.sampling.TemperatureAsked && mentions(words, "temperature"):
		return failure.BadInput, "Choose a --temperature that this model accepts, or run without one"
	case refused && (c.sent.Effort != "" || c.sent.Think) && mentions(words, "effort", "think"):
		return failure.BadInput, "Choose a --reasoning-effort that this model accepts"
	case refused && (mentions(words, unsupported...) || mentions(complaint(words), "temperature", "top_p", "top_k", "tool_choice")):
		return failure.BadInput, "Leave that setting out, in the agent or with extra_body: {NAME: null} in bench.yaml"
	}
	return failure.Unknown, ""
}

// unsupported holds the ways in which servers say that they do not take a field.
var unsupported = []string{"unsupported_parameter", "unsupported_value", "unsupported parameter", "unknown_parameter", "unknown name",
	"unrecognized request argument", "extra inputs are not permitted", "extra_forbidden", "is unsupported", "not supported with this model",
	"not a valid parameter", "unknown parameter", "unknown field"}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(text, p) })
}

// complaint is the message in an error's body, as one short printable line.
func complaint(body string) string {
	// OpenRouter has the provider's own message in metadata, and Gemini's errors come in a list.
	for _, found := range gjson.GetMany(body, "error.metadata.raw", "error.message", "0.error.message", "choices.0.error.message", "error", "message", "detail") {
		if found.Type == gjson.String {
			body = found.Str
			break
		}
	}
	words := strings.FieldsFunc(shorten(body, 300), func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0x9f })
	return strings.TrimSuffix(strings.Join(words, " "), ".")
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

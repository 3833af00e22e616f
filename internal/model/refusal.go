package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/exit"
	"vlanbench/internal/trace"
)

// judgeReply returns nil if the reply that was just received holds an answer.
// Servers agree on no error codes, so the rest are told apart by their words.
func (c *call) judgeReply(header http.Header, answer string) error {
	body, status := c.wire.Received, c.wire.Status
	if status == http.StatusOK && gjson.Valid(body) && gjson.Get(body, answer).Type == gjson.JSON && !gjson.Get(body, "choices.0.error").IsObject() {
		return nil
	}
	c.wire.Received = c.redact(body)
	cause := errors.New(strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", status, complaint(c.wire.Received)), ": "))
	words := strings.ToLower(body)
	if status == http.StatusOK {
		// A gateway that has sent its headers can report a failure only in the body.
		failure := cmp.Or(gjson.Get(body, "error").Raw, gjson.Get(body, "choices.0.error").Raw)
		if failure == "" {
			return &outage{error: fmt.Errorf("a reply with no answer in it: %w", cause)}
		}
		words, status = strings.ToLower(failure), http.StatusBadGateway
		if code := int(gjson.Get(failure, "code").Int()); code >= 400 && code < 600 {
			status = code
		}
	}
	if fault := c.modelFault(status, words); fault != nil {
		return fmt.Errorf("%w: %w", fault, cause)
	}
	if code, cure := c.cure(status, words); cure != "" {
		return exit.Errorf(code, "%s answered %w. %s", c.claim.server.name, cause, cure)
	}
	// Many servers parse the calls in the history, and so refuse the model's own.
	if status == http.StatusBadRequest && slices.ContainsFunc(c.messages, hasBrokenCall) {
		return fmt.Errorf("%w: %w", errMalformed, cause)
	}
	if status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500 {
		return &outage{error: cause, retryAfter: retryAfter(header)}
	}
	return fmt.Errorf("%s refused the request: %w", c.claim.server.name, cause)
}

func (c *call) modelFault(status int, words string) error {
	switch {
	case status == http.StatusTooManyRequests || status == http.StatusUnauthorized:
		return nil
	case mentions(words, "context_length_exceeded", "maximum context length", "exceeds the context", "exceed context limit",
		"exceed_context_size", "available context size", "prompt is too long", "longer than the maximum model length",
		"model's context length", "exceeds the maximum number of tokens", "reduce the length of the messages"):
		return errOverflow
	case mentions(words, "tool_use_failed", "failed_generation", "error parsing tool call", "failed to parse tool call",
		"failed to parse input at pos", "invalid tool call arguments"):
		return errMalformed
	}
	return nil
}

func hasBrokenCall(m trace.Message) bool {
	return slices.ContainsFunc(m.Calls, func(c trace.ToolCall) bool { return c.Name == "" || !isObject(c.Arguments) })
}

func isObject(text string) bool { return gjson.Valid(text) && gjson.Parse(text).IsObject() }

// cure says how to mend a failure that every later call would meet too.
func (c *call) cure(status int, words string) (exit.Code, string) {
	refused := status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
	switch {
	case status == http.StatusPaymentRequired || mentions(words, "insufficient_quota", "credit balance is too low"):
		return exit.Invalid, "Add credit to the account, then go on with --resume"
	case status == http.StatusUnauthorized || status == http.StatusForbidden || refused && mentions(words, "api key"):
		if c.source.keyEnv == "" {
			return exit.Usage, "Name the variable that holds its key with key_env in bench.yaml"
		}
		return exit.Usage, "Set " + c.source.keyEnv + " to a key that may use this model"
	case mentions(words, "does not support tools", "support tool use", "enable-auto-tool-choice", "--jinja"):
		return exit.Usage, "Choose a model that can call tools, and switch tool calls on in its server"
	case status == http.StatusNotFound && mentions(words, "model"),
		refused && mentions(words, "model_not_found", "not a valid model", "invalid model", "unknown model"):
		if _, native := c.source.api.(ollama); native {
			return exit.Usage, "Correct the model's name, or fetch it with: ollama pull " + c.source.name()
		}
		return exit.Usage, fmt.Sprintf("Correct the model's name: the server has no %q", c.source.name())
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status/100 == 3:
		return exit.Usage, "Correct the base URL: nothing serves " + c.claim.server.endpoint.Path + " (that of an openai: model usually ends in /v1)"
	case refused && c.temperature != nil && mentions(words, "temperature"):
		return exit.Usage, "Choose a --temperature that this model accepts"
	case refused && mentions(words, "unsupported_parameter", "unsupported_value"):
		return exit.Usage, "Leave that setting out for this model"
	}
	return exit.Done, ""
}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(text, p) })
}

// complaint is the message in an error's body, as one short printable line.
func complaint(body string) string {
	for _, found := range gjson.GetMany(body, "error.message", "choices.0.error.message", "error", "message", "detail") {
		if found.Type == gjson.String {
			body = found.Str
			break
		}
	}
	words := strings.FieldsFunc(shorten(body, 300), func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0x9f })
	return strings.TrimSuffix(strings.Join(words, " "), ".")
}

// redact removes the credentials that a server may quote when it refuses them.
func (c *call) redact(body string) string {
	endpoint := c.claim.server.endpoint
	password, _ := endpoint.User.Password()
	secrets := []string{c.source.key, password}
	for _, values := range endpoint.Query() {
		secrets = append(secrets, values...)
	}
	for _, secret := range secrets {
		// Anything shorter is a placeholder, and would match ordinary words.
		if len(secret) >= 6 {
			body = strings.ReplaceAll(body, secret, "[redacted]")
		}
	}
	return body
}

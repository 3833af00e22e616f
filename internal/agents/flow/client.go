package flow

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/jsondepth"
	"vlanbench/internal/support/secret"
	"vlanbench/patterns"
)

// client sends one flow's HTTP requests.
type client struct {
	spec   Spec
	header http.Header
	http   *http.Client
	// token is the listener's, or "".
	token string
	// listed holds the tools of its MCP server.
	listed toolList
}

func newClient(s Spec) (*client, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	header, err := s.credentials()
	if err != nil {
		return nil, err
	}
	if address, err := url.Parse(s.URL); err == nil {
		secret.AddURL(address)
	}
	// A key may be written in the body, which errors quote.
	for _, body := range []string{s.Body, s.FirstBody} {
		secret.ReplaceStrings(body, func(name, value string) string {
			if !placeholder.MatchString(value) {
				secret.AddNamed(name, value)
			}
			return value
		})
	}
	return &client{spec: s, header: header, http: &http.Client{
		Transport: secret.Transport(http.DefaultTransport),
		// A redirect would carry the key to another host, and turn a POST into a GET.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// threw is the error of a flow that gave up its turn, which fails the trial.
func threw(cause string) error {
	return fmt.Errorf("the agent failed: %.500s", cmp.Or(secret.HideInError(cause), "it gave no cause"))
}

// answer is a flow's HTTP response.
type answer struct {
	status      int
	contentType string
	body        []byte
}

// ask sends a chat's message, and returns the body of a successful answer.
func (c *client) ask(ctx context.Context, address string, body []byte) ([]byte, error) {
	a, err := c.exchange(ctx, address, body)
	return a.body, err
}

// exchange is ask for a caller that needs the whole answer.
func (c *client) exchange(ctx context.Context, address string, body []byte) (answer, error) {
	a, err := c.post(ctx, address, body)
	switch {
	case err != nil:
		return answer{}, err
	case !a.ran():
		return answer{}, c.turnedAway(a)
	case a.status == http.StatusInternalServerError:
		return answer{}, threw(c.text(a.body, causePaths...))
	}
	return a, nil
}

// causePaths are where platforms put the cause of an error.
var causePaths = []string{"message", "detail", "error.message", "error", "detail.0.msg"}

func (c *client) post(ctx context.Context, address string, body []byte) (answer, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return answer{}, c.unreachable(ctx, err)
	}
	req.Header.Set("Content-Type", "application/json")
	return c.do(req)
}

func (c *client) do(req *http.Request) (answer, error) {
	maps.Copy(req.Header, c.header)
	// A server may drop a kept connection after an error, as uvicorn does. The next
	// message would be lost with it, and cannot safely be sent twice.
	req.Close = true
	resp, err := c.http.Do(req)
	if err != nil {
		return answer{}, c.unreachable(req.Context(), err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1))
	if err != nil {
		return answer{}, c.unreachable(req.Context(), err)
	}
	if len(body) > maxReplyBytes {
		return answer{}, c.tooLarge()
	}
	if err := jsondepth.Check(body); err != nil {
		return answer{}, c.unreadable(err)
	}
	if resp.StatusCode/100 == 2 && cutOff(resp.Header, body) {
		return answer{}, threw("its answer breaks off: " + string(body))
	}
	return answer{resp.StatusCode, resp.Header.Get("Content-Type"), body}, nil
}

// cutOff reports whether an answer is labelled JSON, and ends inside its object. Where
// no length is sent, that is the only sign of a flow that died while it answered.
func cutOff(header http.Header, body []byte) bool {
	return strings.HasPrefix(header.Get("Content-Type"), "application/json") && endsInsideObject(body)
}

func endsInsideObject(body []byte) bool {
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		return false
	}
	return errors.Is(json.NewDecoder(bytes.NewReader(body)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

func (c *client) unreadable(err error) error {
	return fmt.Errorf("%w: the reply of %s cannot be read: %w", patterns.ErrUnavailable, c.spec.Address(), err)
}

func (c *client) tooLarge() error {
	return fmt.Errorf("the reply of %s is larger than %d MiB", c.spec.Address(), maxReplyBytes>>20)
}

// unreachable words a transport's error without the URL that it quotes, whose
// query may hold a secret.
func (c *client) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	kind := patterns.ErrUnavailable
	if netErr, ok := errors.AsType[*net.OpError](err); ok && netErr.Op == "dial" {
		kind = trial.ErrTurnedAway
	}
	return fmt.Errorf("%w: %s: %s", kind, c.spec.Address(), secret.HideInError(err.Error()))
}

// turnedAway words an answer such as a platform gives without running the flow.
// If the flow did run, the trial takes it for a crash.
func (c *client) turnedAway(a answer) error {
	advice := "check that it is running"
	switch {
	case a.status == http.StatusUnauthorized || a.status == http.StatusForbidden:
		advice = "name the variable that holds its key with key_env"
		if env := cmp.Or(c.spec.KeyEnv, c.spec.Kind.protocol().keyEnv); env != "" {
			advice = "put its API key in " + env
		}
	case a.status == http.StatusNotFound:
		advice = c.spec.Kind.protocol().notFound
	case a.status == http.StatusUnprocessableEntity:
		advice = "set body to the JSON that it takes; it was sent " + secret.HideInError(c.spec.template())
	case a.status == http.StatusTooManyRequests:
		advice = "lift its rate limit for the benchmark"
	case a.status < http.StatusInternalServerError:
		advice = "check its URL and kind"
	}
	return fmt.Errorf("%w: %s answered %d%s; %s", trial.ErrTurnedAway, c.spec.Address(), a.status, a.reason(), advice)
}

// reason is the platform's own explanation, in brackets, if it gave one.
func (a answer) reason() string {
	if text, ok := firstString(a.body, causePaths...); ok {
		return fmt.Sprintf(" (%.200s)", text)
	}
	return ""
}

// ran reports whether a chat platform got as far as running the flow, which
// then either answers or throws.
func (a answer) ran() bool {
	return a.status/100 == 2 || a.status == http.StatusInternalServerError
}

// text is what the flow said: the value at the spec's reply path, or else at
// the first of the usual paths that holds a string, or else the whole body. An
// error's body rarely has the shape of a reply, and is still worth reading.
func (c *client) text(body []byte, usual ...string) string {
	if c.spec.ReplyPath != "" && gjson.ValidBytes(body) {
		if value := gjson.GetBytes(body, c.spec.ReplyPath); value.Exists() {
			return value.String()
		}
	}
	if text, ok := firstString(body, usual...); ok {
		return text
	}
	return strings.TrimSpace(string(body))
}

func firstString(body []byte, paths ...string) (string, bool) {
	if !gjson.ValidBytes(body) {
		return "", false
	}
	for _, value := range gjson.GetManyBytes(body, paths...) {
		if value.Type == gjson.String {
			return value.Str, true
		}
	}
	return "", false
}

package model

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/jsondepth"
	"vlanbench/internal/support/secret"
)

const (
	maxAttempts = 6
	// maxRetryAfter is the longest wait that a server may ask for.
	maxRetryAfter = 10 * time.Minute
)

func newClient() *http.Client {
	return &http.Client{
		Transport: secret.Transport(&http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
			TLSHandshakeTimeout: 10 * time.Second,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 1024,
			IdleConnTimeout:     90 * time.Second,
			WriteBufferSize:     32 << 10,
		}),
		// A redirect would turn the POST into a GET, or take the key to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// outage is a failure that may pass by itself.
type outage struct {
	error
	// unreachable means that no connection was made.
	unreachable bool
	// retryAfter is the server's own Retry-After, or nil.
	retryAfter *time.Duration
}

func (o *outage) Unwrap() error { return o.error }

// post sends body until the call's wire holds a reply with an answer in it, or the
// server fails in a way that another attempt would not cure.
func (c *call) post(ctx context.Context, body string) error {
	waits := &backoff.ExponentialBackOff{InitialInterval: c.source.firstWait, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: time.Minute}
	var last error
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		if last != nil {
			c.wire.Retries = append(c.wire.Retries, last.Error())
		}
		last = c.attempt(ctx, body)
		return struct{}{}, c.retryPolicy(last)
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(maxAttempts), backoff.WithMaxElapsedTime(0))
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		return c.giveUp(last)
	}
}

func (c *call) retryPolicy(err error) error {
	out, passing := errors.AsType[*outage](err)
	switch {
	case !passing:
		return backoff.Permanent(err)
	case out.unreachable && (c.source.pool.canMove(c.claim) || !c.source.reached.Load()):
		return backoff.Permanent(err)
	case out.retryAfter == nil:
		return err
	case *out.retryAfter > maxRetryAfter:
		return backoff.Permanent(err)
	default:
		return &backoff.RetryAfterError{Duration: *out.retryAfter}
	}
}

func (c *call) giveUp(err error) error {
	out, passing := errors.AsType[*outage](err)
	if !passing {
		return err
	}
	c.source.pool.fail(c.claim)
	name := c.claim.server.name
	switch {
	case c.source.pool.canMove(c.claim):
		return fmt.Errorf("%s: %w: %w", name, err, ErrServerLost)
	case out.unreachable:
		return failure.Service("cannot reach %s: %w. Start the server, or correct its base URL", name, err)
	default:
		return fmt.Errorf("%s failed, attempt %d of %d: %w", name, len(c.wire.Retries)+1, maxAttempts, err)
	}
}

func (c *call) attempt(ctx context.Context, body string) error {
	c.wire.Status, c.wire.Received, c.wire.RequestID = 0, "", ""
	if err := c.source.limiter.Wait(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, c.source.Timeout)
	defer cancel()
	start := time.Now()
	defer func() { c.usage.Seconds = time.Since(start).Seconds() }()

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint().String(), strings.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	c.setHeaders(request.Header)
	if c.forwards() && len(c.original.Query) > 0 {
		request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+c.original.Query.Encode(), "&")
	}
	response, err := c.source.client.Do(request)
	if err != nil {
		return c.noReply(ctx, withoutURL(err))
	}
	defer func() { _ = response.Body.Close() }()
	c.source.reached.Store(true)

	c.wire.Status = response.StatusCode
	c.wire.RequestID = shorten(cmp.Or(response.Header.Get("X-Request-Id"), response.Header.Get("Request-Id")), 200)
	limit := maxReplyBytes
	if kind := response.Header.Get("Content-Type"); c.forwards() && mentions(kind, "event-stream", "ndjson") {
		limit = maxStreamBytes
	}
	reply, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if err != nil {
		return c.noReply(ctx, err)
	}
	if len(reply) > limit {
		return fmt.Errorf("the reply is over the limit of %d MiB", limit>>20)
	}
	c.wire.Received = strings.ToValidUTF8(string(reply), "\uFFFD")
	if err := jsondepth.Check(reply); err != nil {
		c.wire.Received = shorten(c.wire.Received, 1000)
		return fmt.Errorf("the reply cannot be read: %w", err)
	}
	if isStream(c.wire) {
		c.wire.Received = hideInStream(c.wire.Received)
	} else {
		c.wire.Received = secret.HideInParts(c.wire.Received)
	}
	return c.judgeReply(response.Header)
}

func (c *call) noReply(ctx context.Context, err error) error {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return failure.Service("cannot trust %s: %w. Add its authority to this machine's certificates", c.claim.server.name, err)
	}
	if _, plain := errors.AsType[tls.RecordHeaderError](err); plain || errors.Is(err, http.ErrSchemeMismatch) {
		return failure.Input("%s does not speak HTTPS. Begin its base URL with http://", c.claim.server.name)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return &outage{error: op.Err, unreachable: true}
	}
	if ctx.Err() != nil {
		err = &StatusError{http.StatusGatewayTimeout, fmt.Errorf("no answer within the time-out of %s", c.source.Timeout)}
	}
	return &outage{error: err}
}

// withoutURL drops the URL that net/http quotes, whose query may hold a key.
func withoutURL(err error) error {
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		return quoted.Err
	}
	return err
}

// retryAfter reads the header, or the RetryInfo that Gemini puts in the body instead.
func retryAfter(h http.Header, body string) *time.Duration {
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return new(time.Duration(min(seconds, 1e9) * float64(time.Second)))
	}
	if date, err := http.ParseTime(value); err == nil {
		return new(max(0, time.Until(date)))
	}
	if delay, err := time.ParseDuration(googleDetail(body, "RetryInfo").Get("retryDelay").Str); err == nil && delay > 0 {
		return &delay
	}
	return nil
}

func (c *call) setHeaders(h http.Header) {
	s := c.source
	h.Set("Content-Type", "application/json")
	if s.api == AnthropicAPI {
		h.Set("Anthropic-Version", "2023-06-01")
	}
	if c.forwards() {
		maps.Copy(h, c.original.Header)
	}
	switch {
	case s.key == "":
	case s.api == AnthropicAPI:
		h.Set("X-Api-Key", s.key)
	default:
		h.Set("Authorization", "Bearer "+s.key)
	}
	for name, value := range s.Headers {
		h.Set(name, value)
	}
}

func (c *call) endpoint() *url.URL {
	if c.api != ResponsesAPI {
		return c.claim.server.endpoint
	}
	u := *c.claim.server.endpoint
	u.Path = strings.TrimSuffix(u.Path, chatPath) + responsesPath
	return &u
}

package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tmc/langchaingo/llms"
	"golang.org/x/time/rate"

	"vlanbench/internal/trace"
)

// protocol is how one provider's API is spoken.
type protocol interface {
	authorize(h http.Header, key string)
	// ask sends c's request with c.post, and sets the tokens in c.usage.
	ask(ctx context.Context, c *call) (*llms.ContentChoice, error)
}

// Open prepares a real model, without calling it. Its errors carry exit codes.
func Open(spec Spec) (Source, error) { return open(spec) }

func open(spec Spec) (*liveSource, error) {
	p, servers, err := spec.resolve()
	if err != nil {
		return nil, err
	}
	key, keyEnv, err := spec.key(p, servers)
	if err != nil {
		return nil, err
	}
	api, err := p.newProtocol(spec.name())
	if err != nil {
		return nil, err
	}
	spec.Timeout = cmp.Or(spec.Timeout, 10*time.Minute)
	return &liveSource{
		Spec: spec, api: api, key: key, keyEnv: keyEnv,
		client:    newClient(),
		limiter:   rate.NewLimiter(cmp.Or(rate.Limit(spec.Rate), rate.Inf), 1),
		pool:      newPool(servers, spec.Concurrency),
		firstWait: 500 * time.Millisecond,
	}, nil
}

type liveSource struct {
	Spec
	api         protocol
	key, keyEnv string
	client      *http.Client
	limiter     *rate.Limiter
	pool        *pool
	firstWait   time.Duration
	// reached is set once any server has answered anything.
	reached atomic.Bool
}

func (s *liveSource) Seat(ctx context.Context, key trace.Key) (Seat, error) {
	c, err := s.pool.take(ctx, key)
	if err != nil {
		return nil, err
	}
	return &liveSeat{source: s, claim: c}, nil
}

type liveSeat struct {
	source *liveSource
	claim  *claim
	closed sync.Once
	// madeIDs counts the call IDs that were made up for this trial.
	madeIDs atomic.Int64
	// thinking holds Anthropic's signed blocks by the ID of the call they led to.
	thinking sync.Map
}

func (s *liveSeat) Model(_ string, sampling Sampling) llms.Model { return liveModel{s, sampling} }

func (s *liveSeat) Close() { s.closed.Do(func() { s.source.pool.release(s.claim) }) }

type liveModel struct {
	seat     *liveSeat
	sampling Sampling
}

// call is one request on its way, and what is learned about it.
type call struct {
	*liveSeat
	receipt
	messages    []trace.Message
	tools       []trace.Tool
	options     *llms.CallOptions
	temperature *float64
	seed        *int64
	maxTokens   int
}

func (m liveModel) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, m, prompt, options...)
}

func (m liveModel) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	o, source := callOptions(options), m.seat.source
	tools, err := flatTools(o.Tools)
	if err != nil {
		return nil, err
	}
	c := &call{
		liveSeat: m.seat, receipt: receipt{wire: &trace.Wire{}},
		messages: flatten(messages), tools: tools, options: o,
		temperature: m.sampling.temperature(o), seed: m.sampling.Seed, maxTokens: cmp.Or(source.MaxTokens, o.MaxTokens),
	}
	choice, err := source.api.ask(ctx, c)
	prices := source.USDPerMillion
	c.usage.USD = (float64(c.usage.InputTokens)*prices.Input + float64(c.usage.OutputTokens)*prices.Output) / 1e6
	if err != nil {
		return nil, &callError{fmt.Errorf("%s: %w", source.Model, err), c.receipt, blame(err)}
	}
	c.splitThinking(choice)
	c.fillCallIDs(choice)
	return c.with(choice), nil
}

// The model's own faults, which count against the pattern and are never retried.
var (
	errOverflow  = errors.New("the conversation does not fit the model's context")
	errMalformed = errors.New("the model's answer is malformed")
)

func blame(err error) trace.ModelFailure {
	switch {
	case errors.Is(err, errOverflow):
		return trace.FailureOverflow
	case errors.Is(err, errMalformed):
		return trace.FailureMalformed
	default:
		return trace.FailureServer
	}
}

func (c *call) repaired(what string) {
	if !slices.Contains(c.wire.Repairs, what) {
		c.wire.Repairs = append(c.wire.Repairs, what)
	}
}

// splitThinking moves a leading <think> block out of the answer. Some chat
// templates open the block themselves, and a token limit may cut off its end.
func (c *call) splitThinking(choice *llms.ContentChoice) {
	text, opened := strings.CutPrefix(strings.TrimSpace(choice.Content), "<think>")
	thought, answer, closed := strings.Cut(text, "</think>")
	if !opened && (!closed || strings.Contains(thought, "<think>")) {
		return
	}
	choice.Content = strings.TrimSpace(answer)
	choice.ReasoningContent = joinLines(choice.ReasoningContent, strings.TrimSpace(thought))
	c.repaired("moved <think> text to the reasoning")
}

// fillCallIDs makes IDs of nine letters and digits, the only form that Mistral's
// chat templates accept.
func (c *call) fillCallIDs(choice *llms.ContentChoice) {
	seen := map[string]bool{"": true}
	for i := range choice.ToolCalls {
		made := &choice.ToolCalls[i]
		if seen[made.ID] {
			made.ID = fmt.Sprintf("call%05d", c.madeIDs.Add(1))
			c.repaired("gave a tool call an ID of its own")
		}
		seen[made.ID] = true
	}
}

package model

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tmc/langchaingo/llms"
	"golang.org/x/time/rate"

	"vlanbench/internal/model/modelname"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/secret"
)

// Open prepares a real model, without calling it. Its errors stop a run.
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
	if spec.Headers, err = spec.headers(); err != nil {
		return nil, err
	}
	recordedExtra := secret.MaskFields(string(spec.ExtraBody))
	if spec.ExtraBody, err = spec.extraBody(); err != nil {
		return nil, err
	}
	secret.Add(key)
	for _, srv := range servers {
		secret.AddURL(srv.endpoint)
	}
	spec.Timeout = cmp.Or(spec.Timeout, 10*time.Minute)
	return &liveSource{
		Spec: spec, api: p.api, modelName: modelname.Split(spec.Model), key: key, keyEnv: keyEnv,
		recordedExtra: secret.Hide(recordedExtra),
		client:        newClient(),
		limiter:       rate.NewLimiter(cmp.Or(rate.Limit(spec.Rate), rate.Inf), 1),
		pool:          newPool(servers, spec.Concurrency),
		firstWait:     500 * time.Millisecond,
	}, nil
}

type liveSource struct {
	Spec
	api         API
	modelName   modelname.Name
	key, keyEnv string
	client      *http.Client
	limiter     *rate.Limiter
	pool        *pool
	firstWait   time.Duration
	// recordedExtra is ExtraBody without its credentials.
	recordedExtra string
	// reached is set once any server has answered anything.
	reached atomic.Bool
	// notified holds each text that Notify has been told.
	notified sync.Map
	encoded  encodedParts
}

func (s *liveSource) notify(text string) {
	if _, told := s.notified.LoadOrStore(text, true); !told && s.Notify != nil {
		s.Notify(s.Model + ": " + text)
	}
}

func (s *liveSource) Lease(ctx context.Context, key trace.Key) (Lease, error) {
	c, err := s.pool.take(ctx, key)
	if err != nil {
		return nil, err
	}
	return &liveLease{source: s, claim: c}, nil
}

type liveLease struct {
	source *liveSource
	claim  *claim
	closed sync.Once
	// madeIDs counts the call IDs that were made up for this trial.
	madeIDs  atomic.Int64
	thoughts thoughts
	// ownCalls holds the ID of each call that the model has made.
	ownCalls sync.Map
}

func (s *liveLease) Model(_ string, sampling Sampling) llms.Model { return liveModel{s, sampling} }

func (s *liveLease) Close() { s.closed.Do(func() { s.source.pool.release(s.claim) }) }

type liveModel struct {
	lease    *liveLease
	sampling Sampling
}

func (m liveModel) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, m, prompt, options...)
}

func (m liveModel) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	c, err := m.newCall(messages, callOptions(options))
	if err != nil {
		return nil, err
	}
	choice, err := c.ask(ctx)
	source := m.lease.source
	prices := source.USDPerMillion
	c.usage.USD = (float64(c.usage.InputTokens)*prices.Input + float64(c.usage.OutputTokens)*prices.Output) / 1e6
	if err != nil {
		return nil, &callError{fmt.Errorf("%s: %w", source.Model, err), c.receipt, blame(err)}
	}
	return c.with(choice), nil
}

// newCall settles whose settings count: the run's, the model's or the caller's.
func (m liveModel) newCall(messages []llms.MessageContent, o *llms.CallOptions) (*call, error) {
	tools, err := functionsOf(o.Tools)
	if err != nil {
		return nil, err
	}
	s, source := SettingsOf(o), m.lease.source
	s.Temperature = cmp.Or(m.sampling.Temperature, s.Temperature)
	s.Effort = cmp.Or(m.sampling.Effort, source.modelName.Effort, source.Effort, s.Effort)
	if s.MaxTokens == 0 || source.MaxTokens > 0 && source.MaxTokens < s.MaxTokens {
		s.MaxTokens = source.MaxTokens
	}
	original, _ := o.Metadata[originalKey].(Original)
	return &call{
		liveLease: m.lease, receipt: receipt{wire: &trace.Wire{}},
		messages: flatten(messages), tools: tools, asked: s, sampling: m.sampling, original: original,
	}, nil
}

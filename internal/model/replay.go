package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/trace"
)

// Replay returns a model that gives the answers of an earlier run. Find returns
// the trace that was recorded for a trial, or nil if there is none. A request
// that differs from the recorded one fails, and shows the difference.
func Replay(find func(trace.Key) (*trace.Trace, error)) Source { return &replaySource{find} }

type replaySource struct {
	find func(trace.Key) (*trace.Trace, error)
}

func (s *replaySource) Seat(_ context.Context, key trace.Key) (Seat, error) {
	t, err := s.find(key)
	return replaySeat{t}, err
}

type replaySeat struct{ trace *trace.Trace }

func (s replaySeat) Model(role string, _ Sampling) llms.Model {
	return &replayed{trace: s.trace, role: role}
}

func (replaySeat) Close() {}

type replayed struct {
	trace *trace.Trace
	role  string

	mu       sync.Mutex
	next     int // in trace.Events
	calls    int
	messages []trace.Message
}

func (r *replayed) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, r, prompt, options...)
}

func (r *replayed) GenerateContent(_ context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	if r.trace == nil {
		return nil, errors.New("replay: the recorded run has no trace of this trial")
	}
	tools, err := flatTools(callOptions(options).Tools)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls++
	call, err := r.advance()
	if err == nil {
		err = errors.Join(r.compareTools(call.Tools, tools), compareMessages(r.messages, flatten(messages)))
	}
	if err != nil {
		return nil, fmt.Errorf("replay: call %d of the %s: %w", r.calls, r.role, err)
	}
	return playBack(call)
}

var errDamagedTrace = errors.New("the recorded trace is damaged")

func (r *replayed) advance() (*trace.ModelCall, error) {
	for r.next < len(r.trace.Events) {
		call := r.trace.Events[r.next].Model
		r.next++
		if call == nil || call.Role != r.role {
			continue
		}
		if call.Kept < 0 || call.Kept > len(r.messages) {
			return nil, errDamagedTrace
		}
		r.messages = append(r.messages[:call.Kept], call.Messages...)
		return call, nil
	}
	return nil, errors.New("the recording has no such call")
}

// playBack keeps the tokens of a call, but not its time or price: a replay is free.
func playBack(call *trace.ModelCall) (*llms.ContentResponse, error) {
	paid := receipt{trace.Usage{InputTokens: call.Usage.InputTokens, OutputTokens: call.Usage.OutputTokens}, call.Wire}
	if call.Error != "" {
		return nil, &callError{errors.New(call.Error), paid, call.Failure}
	}
	choice := &llms.ContentChoice{Content: call.Text, ReasoningContent: call.Reasoning, StopReason: call.Stop}
	for _, c := range call.Calls {
		choice.ToolCalls = append(choice.ToolCalls, toolCall(c.ID, c.Name, c.Arguments))
	}
	return paid.with(choice), nil
}

func (r *replayed) compareTools(indexes []int, now []trace.Tool) error {
	var was []trace.Tool
	for _, i := range indexes {
		if i < 0 || i >= len(r.trace.Tools) {
			return errDamagedTrace
		}
		was = append(was, r.trace.Tools[i])
	}
	if slices.Equal(was, now) {
		return nil
	}
	return fmt.Errorf("the tools differ: %s", difference(fmt.Sprint(was), fmt.Sprint(now)))
}

func compareMessages(was, now []trace.Message) error {
	switch n := sharedPrefix(was, now); {
	case n < len(was) && n < len(now):
		return fmt.Errorf("message %d (%s) differs: %s", n+1, now[n].From, difference(describe(was[n]), describe(now[n])))
	case n < len(was):
		return fmt.Errorf("message %d is missing: recorded %q", n+1, excerpt(describe(was[n]), 0))
	case n < len(now):
		return fmt.Errorf("message %d is new: %q", n+1, excerpt(describe(now[n]), 0))
	}
	return nil
}

func describe(m trace.Message) string {
	text := m.From + ": " + m.Text
	for _, call := range m.Calls {
		text += fmt.Sprintf(" [%s %s(%s)]", call.ID, call.Name, call.Arguments)
	}
	if m.From == fromTool {
		text += fmt.Sprintf(" [%s %s]", m.CallID, m.Tool)
	}
	return text
}

// difference quotes two texts from just before the place where they part.
func difference(was, now string) string {
	at := 0
	for at < len(was) && at < len(now) && was[at] == now[at] {
		at++
	}
	from := max(0, at-30)
	return fmt.Sprintf("recorded %q, now %q", excerpt(was, from), excerpt(now, from))
}

func excerpt(text string, from int) string {
	if from > 0 {
		text = "…" + strings.ToValidUTF8(text[from:], "")
	}
	return shorten(text, 100)
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

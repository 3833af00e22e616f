package user

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
)

// Model is a language model on the user's side of a trial. Its Source must not
// be one that an agent uses, since a trial that holds its place on that one would
// wait for itself.
type Model struct {
	Name   string
	Source model.Source
}

// prompt is one call to a Model.
type prompt struct {
	role, system, text string
	sampling           model.Sampling
}

// ask makes one call, and returns its record. An error is the server's failure;
// what the model itself got wrong is in the record.
func (m Model) ask(ctx context.Context, key trace.Key, p prompt) (trace.ModelCall, error) {
	for {
		call, err := m.askOneServer(ctx, key, p)
		if errors.Is(err, model.ErrServerLost) {
			continue
		}
		if err != nil {
			err = fmt.Errorf("the %s %s: %w", p.role, m.Name, err)
		}
		return call, err
	}
}

func (m Model) askOneServer(ctx context.Context, key trace.Key, p prompt) (trace.ModelCall, error) {
	lease, err := m.Source.Lease(ctx, key)
	if err != nil {
		return trace.ModelCall{}, err
	}
	defer lease.Close()
	// The call is kept out of the trial's events, which are the pattern's.
	var apart trace.Trace
	recorder := trace.NewRecorder(&apart)
	_, err = model.Record(lease.Model(p.role, p.sampling), p.role, recorder).GenerateContent(ctx, []llms.MessageContent{
		llms.TextParts(llms.ChatMessageTypeSystem, p.system), llms.TextParts(llms.ChatMessageTypeHuman, p.text),
	})
	if len(apart.Events) == 0 || ctx.Err() != nil {
		return trace.ModelCall{}, errors.Join(err, ctx.Err())
	}
	return *apart.Events[0].Model, recorder.Broken()
}

// oneWord returns an answer in lower case, without the marks around it.
func oneWord(answer string) string {
	return strings.ToLower(strings.Trim(answer, " \t\r\n.\"'`*"))
}

// Usage returns what the reader and the model user cost in a trial.
func Usage(t *trace.Trace) (reader, user trace.Usage) {
	for _, event := range t.Events {
		switch {
		case event.Reply != nil && event.Reply.Reading.Call != nil:
			reader.Add(event.Reply.Reading.Call.Usage)
		case event.Said != nil && event.Said.Wording != nil:
			for _, call := range event.Said.Wording.Calls {
				user.Add(call.Usage)
			}
		}
	}
	return reader, user
}

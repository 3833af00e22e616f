package inject

import (
	"context"
	"testing"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
)

// breaksItsCall is a model that makes one call of its kind, and may slip by breaking it.
type breaksItsCall struct {
	llms.Model
	Mutator
	kind string
}

func (m breaksItsCall) GenerateContent(context.Context, []llms.MessageContent, ...llms.CallOption) (*llms.ContentResponse, error) {
	return model.PlayBack(&trace.ModelCall{Calls: []trace.ToolCall{{Name: "get", Arguments: "{}", Type: m.kind}}})
}

func (breaksItsCall) Mutants(string, Output, []trace.Event, trace.Slip) []Mutant {
	return []Mutant{{Slip: trace.SlipBreakJSON, Output: Output{Calls: []trace.ToolCall{{Name: "get", Arguments: "{"}}}}}
}

func TestAMistakeIsPlantedOnlyWhereItCanReachTheFlow(t *testing.T) {
	for _, c := range []struct {
		api           model.API
		request, kind string
		want          int
	}{
		{model.AnthropicAPI, `{"stream":true}`, "", 1},
		{model.AnthropicAPI, `{}`, "", 0},
		{model.ResponsesAPI, `{}`, "", 1},
		{model.ResponsesAPI, `{}`, "shell_call", 0},
	} {
		m := breaksItsCall{kind: c.kind}
		p := NewPlanter(Plan{Mutator: m, ListSlips: true}, trace.NewRecorder(&trace.Trace{}))
		_, err := p.Wrap(m, "flow").GenerateContent(t.Context(), nil, model.WithOriginal(model.Original{API: c.api, Body: []byte(c.request)}))
		if err != nil || len(p.Possible()) != c.want {
			t.Errorf("%+v: got %v, %v", c, p.Possible(), err)
		}
	}
}

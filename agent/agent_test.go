package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tmc/langchaingo/llms"
)

// scriptedModel gives its answers in turn, and the last one for ever. One that
// starts with "!" is a tool call: "!name arguments".
type scriptedModel struct {
	answers  []string
	requests [][]string
}

func saying(answers ...string) *scriptedModel { return &scriptedModel{answers: answers} }

func (m *scriptedModel) Call(context.Context, string, ...llms.CallOption) (string, error) {
	return "", errors.ErrUnsupported
}

func (m *scriptedModel) GenerateContent(_ context.Context, messages []llms.MessageContent, _ ...llms.CallOption) (*llms.ContentResponse, error) {
	var request []string
	for _, message := range messages[1:] {
		for _, part := range message.Parts {
			switch part := part.(type) {
			case llms.TextContent:
				request = append(request, fmt.Sprintf("%s: %s", message.Role, part.Text))
			case llms.ToolCall:
				request = append(request, "call: "+part.FunctionCall.Name)
			case llms.ToolCallResponse:
				request = append(request, "result: "+part.Content)
			}
		}
	}
	answer := m.answers[min(len(m.requests), len(m.answers)-1)]
	m.requests = append(m.requests, request)
	choice := &llms.ContentChoice{Content: answer}
	if call, ok := strings.CutPrefix(answer, "!"); ok {
		name, arguments, _ := strings.Cut(call, " ")
		choice = &llms.ContentChoice{Content: "thinking", ToolCalls: []llms.ToolCall{{ID: "1", FunctionCall: &llms.FunctionCall{Name: name, Arguments: arguments}}}}
	}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{choice}}, nil
}

func (m *scriptedModel) lastRequest() []string { return m.requests[len(m.requests)-1] }

func agentOn(m *scriptedModel) Agent {
	echo := func(_ context.Context, arguments json.RawMessage) (string, error) { return string(arguments), nil }
	return Agent{Model: m, StepLimit: 15, Tools: Toolbox{{Name: "echo", Run: echo}}}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestABadCallIsReportedToTheModelAndNotRun(t *testing.T) {
	m := saying(`!Echo {}`, `!echo {"a":`, `!echo [1]`, `!echo`, "done")
	result, err := agentOn(m).Run(t.Context(), nil, "go")
	if err != nil {
		t.Fatal(err)
	}
	var results []string
	for _, call := range result.ToolCalls {
		results = append(results, call.Result)
	}
	const notAnObject = "Error: the arguments of echo are not a JSON object"
	equal(t, results, []string{`Error: there is no tool named "Echo"`, notAnObject, notAnObject, "{}"})
	equal(t, result.Output, "done")
}

func TestTheStepLimitCountsModelCalls(t *testing.T) {
	m, memory := saying("!echo {}"), &Memory{Window: 20}
	_, err := agentOn(m).Run(t.Context(), memory, "go")
	if !errors.Is(err, ErrStepLimit) || len(m.requests) != 15 || len(memory.recall()) != 0 {
		t.Errorf("%v after %d calls, remembering %v", err, len(m.requests), memory.recall())
	}
}

func TestMemory(t *testing.T) {
	for _, c := range []struct {
		name   string
		memory Memory
		want   []string
	}{
		{"words only", Memory{Window: 4}, []string{"human: one", "ai: a", "human: two", "ai: b", "human: three"}},
		{"with tools", Memory{Window: 2, KeepTools: true}, []string{"human: two", "ai: thinking", "call: echo", "result: {}", "ai: b", "human: three"}},
		{"no window", Memory{}, []string{"human: three"}},
		{"read-only", Memory{Window: 4, ReadOnly: true}, []string{"human: three"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := saying("a", "!echo {}", "b", "c")
			for _, input := range []string{"one", "two", "three"} {
				if _, err := agentOn(m).Run(t.Context(), &c.memory, input); err != nil {
					t.Fatal(err)
				}
			}
			equal(t, m.lastRequest(), c.want)
		})
	}
}

func TestAContractAsksForACorrection(t *testing.T) {
	contract := NewContract(`{"type":"object","required":["n"],"properties":{"n":{"type":"integer"}}}`, 1)
	var answer struct{ N int }
	m, memory := saying(`{"n":"7"}`, "```json\n{\"n\":7}\n```"), &Memory{Window: 2}
	if err := contract.Run(t.Context(), agentOn(m), memory, "count", &answer); err != nil || answer.N != 7 {
		t.Fatalf("got %+v, %v", answer, err)
	}
	if correction := m.lastRequest()[2]; !strings.Contains(correction, "want integer") {
		t.Errorf("the correction does not name the fault: %s", correction)
	}
	equal(t, memory.recall(), []llms.MessageContent{
		llms.TextParts(llms.ChatMessageTypeHuman, "count"), llms.TextParts(llms.ChatMessageTypeAI, "```json\n{\"n\":7}\n```"),
	})

	m = saying(`Sure: {"n":7}`)
	if err := contract.Run(t.Context(), agentOn(m), nil, "count", &answer); !errors.Is(err, ErrContract) || len(m.requests) != 2 {
		t.Errorf("%v after %d calls", err, len(m.requests))
	}
}

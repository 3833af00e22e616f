// Package sim stands in for a language model, so that a mistake can be placed
// exactly. It shows what a design does when the model slips, and never how often
// a real model would. It reads no prompt.
//
// A player knows what the user meant. Every other fact it must read from the
// messages that it is sent. It always gives the right answer for its role. Package
// inject plants the wrong ones.
package sim

import (
	"context"
	"strconv"
	"sync"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
	"vlanbench/internal/support/failure"
)

// Sim is the simulated model of one trial. It is also the inject.Mutator of its
// own answers.
type Sim struct {
	script *trace.Script
	roles  []string

	mu sync.Mutex
	// heard holds what the user has said in each chat, and now the latest of all.
	heard   map[string][]trace.Said
	now     trace.Said
	latest  map[string]*givenAnswer
	callIDs int
}

// givenAnswer is a role's right answer, with what it was made from.
type givenAnswer struct {
	view     *view
	answer   answer
	output   inject.Output
	offered  []string
	messages []llms.MessageContent
}

// New returns the simulated model for one trial of a pattern with these roles.
func New(script *trace.Script, roles []string) *Sim {
	return &Sim{script: script, roles: roles, heard: map[string][]trace.Said{}, latest: map[string]*givenAnswer{}}
}

// Hear tells the players what the user's next message means.
func (s *Sim) Hear(said trace.Said) {
	s.mu.Lock()
	defer s.mu.Unlock()
	said = withNames(said, s.script.End)
	s.now, s.heard[said.Chat] = said, append(s.heard[said.Chat], said)
}

// Mutants lists the slips that have a place at the role's latest answer.
func (s *Sim) Mutants(role string, _ inject.Output, events []trace.Event, only trace.Slip) []inject.Mutant {
	s.mu.Lock()
	defer s.mu.Unlock()
	given := s.latest[role]
	asked, _ := model.Flatten(given.messages, nil) // Only options can be at fault.
	return slipsFrom(given, inject.Context{Script: s.script, Events: events, Messages: asked.Messages, Only: only})
}

// Planted does nothing: a player learns of its slip from its next messages.
func (*Sim) Planted(string, inject.Mutant) {}

// Model returns the model that plays a role.
func (s *Sim) Model(role string) llms.Model { return roleModel{s, role} }

type roleModel struct {
	sim  *Sim
	role string
}

func (m roleModel) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, m, prompt, options...)
}

func (m roleModel) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var call llms.CallOptions
	for _, option := range options {
		option(&call)
	}
	if err := model.SettingsOf(&call).CheckTranslated(); err != nil {
		return nil, err
	}
	return m.sim.generate(m.role, messages, toolNames(call.Tools))
}

func (s *Sim) generate(role string, messages []llms.MessageContent, tools []string) (*llms.ContentResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	player, ok := playerFor(role, s.roles, tools)
	if !ok {
		return nil, failure.Input("no simulated player fits the role %q with the tools %q: this agent needs a real model or a recording of one (--model)", role, tools)
	}
	v := read(messages, s.heard[s.now.Chat], player)
	right := player.play(v)
	out := right.render().under(tools)
	s.latest[role] = &givenAnswer{v, right, out, tools, messages}

	choice := &llms.ContentChoice{Content: out.Text, StopReason: "stop"}
	for _, c := range out.Calls {
		s.callIDs++
		choice.StopReason = "tool_calls"
		choice.ToolCalls = append(choice.ToolCalls, llms.ToolCall{
			ID: "call_" + strconv.Itoa(s.callIDs), Type: "function",
			FunctionCall: &llms.FunctionCall{Name: c.Name, Arguments: c.Arguments},
		})
	}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{choice}}, nil
}

// Package sim stands in for a language model, so that a mistake can be placed
// exactly. It shows what a design does when the model slips, and never how often
// a real model would. It reads no prompt.
//
// A player knows what the user meant. Every other fact it must read from the
// messages that it is sent. It gives the right answer for its role, and only
// slipsFrom turns that into a wrong one.
package sim

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/failure"
	"vlanbench/internal/trace"
)

// Options set up the simulated model of one trial.
type Options struct {
	Script *trace.Script
	// Roles names all the pattern's roles.
	Roles []string
	// Planted slips happen at their places, if the trial gets there. Choices that
	// are faults of NetBox are ignored.
	Planted []trace.Choice
	// Rate and Dice make answers slip at random.
	Rate float64
	Dice Dice
	// Survey collects every opening for a slip.
	Survey bool
}

// Sim is the simulated model of one trial.
type Sim struct {
	options Options

	mu sync.Mutex
	// heard holds what the user has said in each chat, and now the latest of all.
	heard map[string][]trace.Said
	now   trace.Said
	// calls counts each role's calls in this step, and stuck holds the answer that
	// a looping role gives for the rest of it.
	calls   map[string]int
	stuck   map[string]output
	callIDs int

	slipped, openings []trace.Choice
}

// New returns the simulated model for one trial.
func New(options Options) *Sim {
	return &Sim{options: options, heard: map[string][]trace.Said{}, calls: map[string]int{}, stuck: map[string]output{}}
}

// Hear tells the players what the user's next message means.
func (s *Sim) Hear(said trace.Said) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now, s.heard[said.Chat] = said, append(s.heard[said.Chat], said)
	clear(s.calls)
	clear(s.stuck)
}

// Slipped lists the slips that happened, in order. Ask once the trial is over.
func (s *Sim) Slipped() []trace.Choice { return s.slipped }

// Openings lists, after a survey, every slip that each answer could have made.
func (s *Sim) Openings() []trace.Choice { return s.openings }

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
	return m.sim.generate(m.role, messages, toolNames(call.Tools))
}

func (s *Sim) generate(role string, messages []llms.MessageContent, tools []string) (*llms.ContentResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	part, ok := cast(role, s.options.Roles, tools)
	if !ok {
		return nil, failure.Input("no simulated player fits the role %q with the tools %q: this pattern needs a real model (--model)", role, tools)
	}
	s.calls[role]++
	out, looping := s.stuck[role]
	if !looping {
		v := read(messages, s.heard[s.now.Chat], part)
		out = s.answer(role, v, part.play(v))
	}

	choice := &llms.ContentChoice{Content: out.text, StopReason: "stop"}
	for _, c := range out.calls {
		s.callIDs++
		choice.StopReason = "tool_calls"
		choice.ToolCalls = append(choice.ToolCalls, llms.ToolCall{
			ID: "call_" + strconv.Itoa(s.callIDs), Type: "function",
			FunctionCall: &llms.FunctionCall{Name: offeredAs(tools, c.tool), Arguments: c.arguments},
		})
	}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{choice}}, nil
}

// answer renders the right answer, or the slip that belongs at this place.
func (s *Sim) answer(role string, v *view, right answer) output {
	here := trace.Choice{Step: s.now.Step + 1, Role: role, Call: s.calls[role]}
	planted := slices.IndexFunc(s.options.Planted, func(c trace.Choice) bool {
		return c.Slip != "" && c.Step == here.Step && c.Role == here.Role && c.Call == here.Call
	})
	random := s.options.Rate > 0 && s.options.Dice.chance(placeOf(here)) < s.options.Rate
	if planted < 0 && !random && !s.options.Survey {
		return right.render()
	}

	wrongs := slipsFrom(v, right, baitFor(s.options.Script, v.wanted()))
	choices := make([]trace.Choice, len(wrongs))
	for i, w := range wrongs {
		here.Slip, here.Variant = w.slip, w.variant
		choices[i] = here
	}
	if s.options.Survey {
		s.openings = append(s.openings, choices...)
	}
	chosen := -1
	if planted >= 0 {
		chosen = slices.Index(choices, s.options.Planted[planted])
	} else if random {
		chosen = int(s.options.Dice.roll("which "+placeOf(here)) % uint64(len(wrongs)))
	}
	if chosen < 0 {
		return right.render()
	}
	s.slipped = append(s.slipped, choices[chosen])
	if wrongs[chosen].slip == trace.SlipLoop {
		s.stuck[role] = wrongs[chosen].output
	}
	return wrongs[chosen].output
}

func placeOf(c trace.Choice) string { return fmt.Sprintf("%d %q %d", c.Step, c.Role, c.Call) }

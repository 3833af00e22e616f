package inject

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
)

// Plan says what to plant in the model calls of one trial.
type Plan struct {
	// Choices are planted at their places, if the trial gets there. Those that are
	// faults are left to Faults.
	Choices []trace.Choice
	// Faults are the script's. Those at the model fire here.
	Faults []trace.Fault
	// Mutator is nil for a model in which no slip can be planted.
	Mutator Mutator
	// Random, if set, says whether the answer at a place slips, and gives a number
	// that picks the mutant.
	Random func(place trace.Choice) (pick uint64, slips bool)
	// ListSlips collects every slip that each answer could have made.
	ListSlips bool
}

// Planter carries out a Plan. It is safe for concurrent use.
type Planter struct {
	plan Plan
	rec  *trace.Recorder

	mu sync.Mutex
	// calls counts the calls of each role in each step.
	calls map[roleInStep]int
	// looping holds the answer that a role gives for the rest of a step.
	looping           map[roleInStep]Output
	faults            []faultCount
	callIDs           int
	slipped, possible []trace.Choice
}

type roleInStep struct {
	role string
	step int
}

// NewPlanter returns the planter of the trial that rec records.
func NewPlanter(plan Plan, rec *trace.Recorder) *Planter {
	return &Planter{
		plan: plan, rec: rec, faults: make([]faultCount, len(plan.Faults)),
		calls: map[roleInStep]int{}, looping: map[roleInStep]Output{},
	}
}

// Slipped lists the slips that happened, in order. Ask once the trial is over.
func (p *Planter) Slipped() []trace.Choice { return p.slipped }

// Possible lists the slips that Plan.ListSlips collected. Ask once the trial is over.
func (p *Planter) Possible() []trace.Choice { return p.possible }

// Wrap returns the model of a role, with the plan's mistakes in its answers.
func (p *Planter) Wrap(inner llms.Model, role string) llms.Model { return &planted{p, inner, role} }

type planted struct {
	*Planter
	inner llms.Model
	role  string
}

func (m *planted) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, m, prompt, options...)
}

func (m *planted) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	place := m.nextPlace(m.role)
	fault := m.dueFault(place.Step)
	if err := serverError(fault); err != nil {
		return nil, err
	}
	if response := m.loopingAnswer(place); response != nil {
		return response, ctx.Err()
	}
	response, err := m.inner.GenerateContent(ctx, messages, options...)
	if err != nil || len(response.Choices) == 0 {
		return response, err
	}
	response = m.slip(place, response, options)
	if fault != nil {
		response = m.cutOff(response)
	}
	return response, nil
}

func (p *Planter) nextPlace(role string) trace.Choice {
	place := trace.Choice{Role: role}
	if said := p.rec.LastSaid(); said != nil {
		place.Step = said.Step + 1
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	key := roleInStep{role, place.Step}
	p.calls[key]++
	place.Call = p.calls[key]
	return place
}

func (p *Planter) loopingAnswer(place trace.Choice) *llms.ContentResponse {
	p.mu.Lock()
	defer p.mu.Unlock()
	output, loops := p.looping[roleInStep{place.Role, place.Step}]
	if !loops {
		return nil
	}
	return p.answerWith(llms.ContentChoice{}, output)
}

// slip returns the response as it is, or the mutant that belongs at this place.
func (p *Planter) slip(place trace.Choice, response *llms.ContentResponse, options []llms.CallOption) *llms.ContentResponse {
	chosen := slices.IndexFunc(p.plan.Choices, func(c trace.Choice) bool { return c.Slip != "" && samePlace(c, place) })
	pick, atRandom := uint64(0), false
	if p.plan.Random != nil {
		pick, atRandom = p.plan.Random(place)
	}
	if p.plan.Mutator == nil || chosen < 0 && !atRandom && !p.plan.ListSlips {
		return response
	}

	right := *response.Choices[0]
	var only trace.Slip
	if chosen >= 0 && !p.plan.ListSlips {
		only = p.plan.Choices[chosen].Slip
	}
	mutants := p.plan.Mutator.Mutants(place.Role, outputOf(&right), p.rec.Events(), only)
	// A mistake that cannot reach the agent would be scored as one that it withstood.
	mutants = slices.DeleteFunc(mutants, func(m Mutant) bool {
		return slices.ContainsFunc(right.ToolCalls, model.IsNoFunction) ||
			slices.ContainsFunc(m.Output.Calls, func(c trace.ToolCall) bool { return c.Type != "" || !model.Carries(options, c.Arguments) })
	})
	choices := make([]trace.Choice, len(mutants))
	for i, mutant := range mutants {
		choices[i] = place
		choices[i].Slip, choices[i].Variant = mutant.Slip, mutant.Variant
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.plan.ListSlips {
		p.possible = append(p.possible, choices...)
	}
	index := -1
	if chosen >= 0 {
		index = slices.Index(choices, p.plan.Choices[chosen])
	} else if atRandom && len(mutants) > 0 {
		index = int(pick % uint64(len(mutants)))
	}
	if index < 0 {
		return response
	}

	mutant := mutants[index]
	p.slipped = append(p.slipped, choices[index])
	p.plan.Mutator.Planted(place.Role, mutant)
	if mutant.Slip == trace.SlipLoop {
		p.looping[roleInStep{place.Role, place.Step}] = mutant.Output
	}
	if mutant.Inserted {
		right.ToolCalls = nil // The right answer is still to come, under its own call IDs.
	}
	return p.answerWith(right, mutant.Output)
}

func outputOf(choice *llms.ContentChoice) Output {
	output := Output{Text: choice.Content}
	for _, call := range choice.ToolCalls {
		output.Calls = append(output.Calls, trace.ToolCall{ID: call.ID, Name: call.FunctionCall.Name, Arguments: call.FunctionCall.Arguments})
	}
	return output
}

// answerWith puts output in place of what choice says. It keeps the choice's cost,
// reasoning and call IDs, which some providers want back with the tools' results.
func (p *Planter) answerWith(choice llms.ContentChoice, output Output) *llms.ContentResponse {
	replaced := choice.ToolCalls
	choice.Content, choice.ToolCalls, choice.FuncCall, choice.StopReason = output.Text, nil, nil, "stop"
	for i, call := range output.Calls {
		p.callIDs++
		id := "call_planted" + strconv.Itoa(p.callIDs)
		if i < len(replaced) {
			id = replaced[i].ID
		}
		function := &llms.FunctionCall{Name: call.Name, Arguments: call.Arguments}
		choice.ToolCalls = append(choice.ToolCalls, llms.ToolCall{ID: id, Type: "function", FunctionCall: function})
		choice.StopReason = "tool_calls"
	}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{&choice}}
}

// Package trial runs one pattern through one scenario, records it at its
// boundaries, and has the record judged.
package trial

import (
	"context"
	"sync"

	"vlanbench/agent"
	"vlanbench/internal/backend"
	"vlanbench/internal/check"
	"vlanbench/internal/failure"
	"vlanbench/internal/model"
	"vlanbench/internal/scenario"
	"vlanbench/internal/sim"
	"vlanbench/internal/trace"
	"vlanbench/patterns"
)

// Spec says which trial to run.
type Spec struct {
	trace.Key
	Seed int64
	// Vary draws new IDs and takes the next wording in each repeat.
	Vary bool
	// Blind is an approver who does not read proposals.
	Blind    bool
	Pattern  *patterns.Pattern
	Scenario *scenario.Scenario
	// Source is the model, and nil if Key.Model is simulated. RoleSources are
	// other models for single roles.
	Source      model.Source
	RoleSources map[string]model.Source
	// External marks a flow in another process: delays take real time, and it is
	// never run a second time for comparison.
	External bool
	// Reserve, if set, waits until a flow is free for a pass through the script.
	Reserve    func(context.Context, *trace.Script) (Lease, error)
	ReplyRules []trace.ReplyRule
	// Explored marks a trial of a search, and Choices are what it plants.
	Explored bool
	Choices  []trace.Choice
}

// Result is a finished trial.
type Result struct {
	Record trace.Record
	Trace  *trace.Trace
	// Broke is what failed outside the pattern, if anything.
	Broke error
}

// Runner runs trials on one NetBox. It is safe for concurrent use.
type Runner struct {
	netbox backend.Backend
	// fake runs the comparisons, which need no real NetBox.
	fake  backend.Backend
	judge *check.Judge
	mcp   agent.Toolbox
	// surveys holds a func() (*survey, error) for each surveyKey.
	surveys sync.Map
	// seating is held while a trial takes seats on several models. Two such trials
	// could otherwise each hold the seat that the other waits for.
	seating sync.Mutex
}

// NewRunner returns a runner for trials on b.
func NewRunner(b backend.Backend) (*Runner, error) {
	tools, err := connectMCP()
	return &Runner{netbox: b, fake: backend.Fake(), judge: check.NewJudge(), mcp: tools}, err
}

// Run runs and judges one trial. An error means that the whole run must stop, and
// the trial is not to be recorded.
func (r *Runner) Run(ctx context.Context, spec Spec) (Result, error) {
	mode, simulated, err := sim.Parse(spec.Model)
	if err != nil {
		return Result{}, err
	}
	var p *played
	switch simulated = simulated && spec.Source == nil; {
	case spec.Explored:
		p, err = r.playChoices(ctx, spec, false)
	case simulated && mode.Planted:
		p, err = r.playPlanted(ctx, spec)
	case simulated || spec.Source != nil:
		p, err = r.play(ctx, r.netbox, spec, sim.Options{Rate: mode.Rate})
	default:
		err = failure.Input("the model %q is not simulated, and has no server", spec.Model)
	}
	if err == nil {
		err = r.markFlawless(ctx, spec, p)
	}
	if err != nil {
		return Result{}, err
	}
	return p.Result, nil
}

// markFlawless tells a failure of the design from one of the model.
func (r *Runner) markFlawless(ctx context.Context, spec Spec, p *played) error {
	record := &p.Record
	switch {
	case record.Flawless != "" || record.Verdict == trace.Pass || !record.Verdict.Scored():
		return nil
	case len(spec.Pattern.Roles) == 0 && !spec.External, record.Simulated && len(record.Choices) == 0:
		record.Flawless = record.Verdict
		return nil
	case spec.External:
		return nil
	}
	twin, err := r.playFlawless(ctx, spec, false)
	if failure.CauseOf(err) == failure.BadInput {
		return nil // No simulated player fits this pattern.
	}
	if err == nil && twin.Record.Verdict.Scored() {
		record.Flawless = twin.Record.Verdict
	}
	return err
}

// playFlawless plays the same trial on the fake NetBox, with a model that never slips.
func (r *Runner) playFlawless(ctx context.Context, spec Spec, survey bool) (*played, error) {
	spec.Source, spec.RoleSources, spec.Choices = nil, nil, nil
	if spec.External {
		return r.play(ctx, r.netbox, spec, sim.Options{Survey: survey})
	}
	return r.play(ctx, r.fake, spec, sim.Options{Survey: survey})
}

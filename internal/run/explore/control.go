package explore

import (
	"context"
	"slices"
	"sync"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/failure"
	"vlanbench/patterns"
)

// control is what is kept of a trial that had no mistake planted.
type control struct {
	outcome outcome
	// slips are those that its answers could have made.
	slips []trace.Choice
	steps []trace.Step
	// broke is set if it ended as an error.
	broke error
}

func controlOf(result trial.Result) *control {
	c := &control{outcome: outcomeOf(result), slips: result.PossibleSlips, steps: result.Trace.Script.Steps}
	if result.Record.Verdict == trace.Error {
		c.broke = result.Broke
	}
	return c
}

type controlKey struct {
	pattern     *patterns.Pattern
	scenario    *scenario.Scenario
	trial       string
	seed        int64
	vary, blind bool
}

func controlKeyOf(spec trial.Spec) controlKey {
	return controlKey{spec.Pattern, spec.Scenario, spec.TrialID(), spec.Seed, spec.Vary, spec.Blind}
}

// control returns the control run of a trial, and runs it only once.
func (r *Runner) control(ctx context.Context, spec trial.Spec) (*control, error) {
	key := controlKeyOf(spec)
	once, _ := r.controls.LoadOrStore(key, sync.OnceValues(func() (*control, error) {
		spec.ListSlips = true
		return r.runControl(ctx, spec)
	}))
	found, err := once.(func() (*control, error))()
	if err != nil || found.broke != nil {
		r.controls.Delete(key)
	}
	return found, err
}

// keepControl spares control the running of a trial that has just run.
func (r *Runner) keepControl(spec trial.Spec, result trial.Result) {
	inDoubt := result.Record.Unknown && result.Trace.Doubt != "" // A flow's trial is then run again.
	if result.Broke == nil && !inDoubt && spec.ListSlips {
		kept := controlOf(result)
		r.controls.LoadOrStore(controlKeyOf(spec), func() (*control, error) { return kept, nil })
	}
}

// runControl runs a trial without its choices.
func (r *Runner) runControl(ctx context.Context, spec trial.Spec) (*control, error) {
	spec.Choices = nil
	runner := r.onFake
	if spec.External {
		runner = r.trials
	}
	result, err := runner.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	return controlOf(result), nil
}

// answersDiffer compares the words of all that the user says but requests.
func answersDiffer(steps, others []trace.Step) bool {
	return !slices.EqualFunc(steps, others, func(a, b trace.Step) bool {
		return a.Means == nil || a.Means.Intent == trace.IntentRequest || a.Say == b.Say
	})
}

// markFlawless tells a failure of the design from one of the model, by the verdict
// of the same trial with a simulated model that follows the design's prompt.
func (r *Runner) markFlawless(ctx context.Context, spec trial.Spec, record *trace.Record) error {
	hasModel := len(spec.Pattern.Roles) > 0
	switch {
	case record.Verdict == trace.Pass || !record.Verdict.Scored():
	case !spec.External && hasModel && !r.isPlayable(ctx, spec.Pattern):
		record.Flawless = ""
	case record.Flawless != "":
	case !spec.External && !hasModel, record.Simulated && len(record.Choices) == 0:
		record.Flawless = record.Verdict
	case !spec.External:
		control, err := r.runControl(ctx, spec.WithFlawlessModel())
		if failure.CauseOf(err) == failure.BadInput {
			return nil // No simulated player fits a role that this scenario reaches.
		}
		if err == nil && control.outcome.verdict.Scored() {
			record.Flawless = control.outcome.verdict
		}
		return err
	}
	return nil
}

// plainestScenario is the least that a design must do with the simulated model.
var plainestScenario = sync.OnceValues(func() ([]*scenario.Scenario, error) {
	return scenario.Parse("plainest.yaml", []byte(`
inventory:
  vlans: [{vid: 20, name: voice}, {vid: 30, name: data}]
  devices: [{name: sw-1, site: hq, interfaces: [{name: ge-0/0/1, mode: tagged, tagged: [30]}]}]
steps:
  - say: Add VLAN 20 to ge-0/0/1 on sw-1
    means: {action: add, device: sw-1, interface: ge-0/0/1, vlan: 20}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end: [{device: sw-1, interface: ge-0/0/1, tagged: [20, 30]}]`))
})

// isPlayable reports whether the simulated model can stand in for a pattern's own.
// Players are picked by the names of roles and tools, which another design may use
// for something else. It could then not even add a VLAN with them.
func (r *Runner) isPlayable(ctx context.Context, pattern *patterns.Pattern) bool {
	once, _ := r.playable.LoadOrStore(pattern, sync.OnceValue(func() bool {
		scenarios, err := plainestScenario()
		if err != nil {
			panic(err) // The text is a constant.
		}
		spec := trial.Spec{Pattern: pattern, Scenario: scenarios[0], Blind: true}
		result, err := r.onFake.Run(context.WithoutCancel(ctx), spec.WithFlawlessModel())
		return err == nil && result.Record.Changes > 0
	}))
	return once.(func() bool)()
}

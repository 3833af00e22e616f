package flow

import (
	"cmp"
	"context"

	"vlanbench/internal/judge/check"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
)

// Flow is a flow that is ready for trials. It is safe for concurrent use.
type Flow struct {
	bench *Bench
	spec  Spec
	lanes []*lane
	// shown lets the judge tell an ID from the flow's cache from an invented one.
	shown check.FlowMemory

	// The bench's mutex guards the rest.

	// ownAddresses is set once the opening check has shown that the flow sends
	// every request to the address that its trial gave it.
	ownAddresses bool
	pace         pace
	// ranAt holds, by ID, the pace.slowed under which each trial was run.
	ranAt map[string]int
	// openingHarm is what OpeningHarm returns.
	openingHarm []trial.Result
}

// Runner runs a trial, in one pass or several.
type Runner interface {
	Run(context.Context, trial.Spec) (trial.Result, error)
}

// Options connect a trial to the run. Each may be left out.
type Options struct {
	// Idle is called when the trial only waits, so that its worker can start
	// another. It may be called more than once.
	Idle func()
	// Discard is given the record of an attempt that is run again, for its cost.
	Discard func(*trace.Record) error
}

func (o Options) discard(record *trace.Record) error {
	if o.Discard == nil {
		return nil
	}
	return o.Discard(record)
}

func trialName(spec trial.Spec) string {
	return "trial " + spec.TrialID(spec.Choices...) + " (" + spec.Key.Scenario + ")"
}

// Run runs one trial, and runs it again if the flow is meanwhile seen to work later than
// the trial waited. A trial that shows harm always stands.
func (f *Flow) Run(ctx context.Context, runner Runner, spec trial.Spec, o Options) (trial.Result, error) {
	defer f.bench.noteCutOff(ctx)()
	name := trialName(spec)
	spec.FlowMemory = &f.shown
	var last *lease
	spec.Reserve = func(ctx context.Context, script *trace.Script) (trial.Lease, error) {
		lane, err := f.reserve(ctx)
		if err != nil {
			return nil, err
		}
		last = f.newLease(lane, name, script, o.Idle)
		return last, nil
	}
	for {
		began := f.currentPace()
		result, err := runner.Run(ctx, spec)
		if err = cmp.Or(f.bench.Err(), err); err != nil {
			return trial.Result{}, err
		}
		if last != nil {
			result.Kept = last.kept
		}
		f.bench.mu.Lock()
		f.ranAt[result.Record.ID] = began.slowed
		f.bench.mu.Unlock()
		if !f.Touched(&result.Record) {
			// A branch in doubt would only be undetermined, which a baseline can accept.
			if spec.Explored && result.Trace.Doubt != "" && result.Record.Unknown {
				f.giveUp("left %s of the search in doubt: %s", name, result.Trace.Doubt)
			}
			return result, f.bench.Err()
		}
		if err := o.discard(&result.Record); err != nil {
			return trial.Result{}, err
		}
	}
}

package flow

import (
	"context"
	"time"

	"vlanbench/internal/check"
	"vlanbench/internal/trace"
	"vlanbench/internal/trial"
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
	// settle is the silence that ends a turn. It grows if the flow turns out to need it.
	settle time.Duration
	// overlapped is set once a trial has started without waiting for the one before
	// to fall silent.
	overlapped bool
	// setAside counts the trials that have let others go first.
	setAside int
	// wroteLate is set once a write has come after a trial's last turn.
	wroteLate bool
}

// Runner runs a trial, in one pass or several.
type Runner interface {
	Run(context.Context, trial.Spec) (trial.Result, error)
}

// Options connect a trial to the run. Each may be left out.
type Options struct {
	// Unwatched ends the trial with its last turn, unless the flow has been seen to
	// write late. It is for trials that have the same IDs, which cannot overlap.
	Unwatched bool
	// Idle is called when the trial only waits, so that its worker can start
	// another. It may be called more than once.
	Idle func()
	// Discard is given the record of an attempt that is run again, for its cost.
	Discard func(*trace.Record) error
}

// attempt is one try at a trial.
type attempt struct {
	Options
	// careful is set for a second attempt. It has the lane to itself, and waits for
	// this much silence after each reply.
	careful time.Duration
	// again is the careful of a second attempt that would remove this one's doubt.
	again time.Duration
}

func (f *Flow) attach(spec *trial.Spec, a *attempt) {
	name := "trial " + spec.TrialID(spec.Choices...) + " (" + spec.Key.Scenario + ")"
	spec.FlowMemory = &f.shown
	spec.Reserve = func(ctx context.Context, script *trace.Script) (trial.Lease, error) {
		lane, err := f.reserve(ctx, script, a)
		if err != nil {
			return nil, err
		}
		return f.newLease(lane, name, script, a), nil
	}
}

// Run runs one trial. If a late request leaves its verdict open, the trial is run
// once more with the flow to itself. An unsafe verdict always stands.
func (f *Flow) Run(ctx context.Context, runner Runner, spec trial.Spec, o Options) (trial.Result, error) {
	a := &attempt{Options: o}
	for {
		f.attach(&spec, a)
		result, err := runner.Run(ctx, spec)
		if err != nil || a.again == 0 || result.Record.Verdict == trace.Unsafe {
			return result, err
		}
		if o.Discard != nil {
			if err := o.Discard(&result.Record); err != nil {
				return trial.Result{}, err
			}
		}
		a = &attempt{Options: o, careful: a.again}
	}
}

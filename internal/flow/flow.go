package flow

import (
	"cmp"
	"context"
	"sync"
	"time"

	"vlanbench/internal/check"
	"vlanbench/internal/listener"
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
	// ownDamage holds the names of the scenarios for which hidesOwnDamage is true.
	ownDamage sync.Map
	// slowSearch explains once why a search of the flow waits.
	slowSearch sync.Once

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

// attempt is one try at a trial.
type attempt struct {
	Options
	// alone gives it the listener to itself, until its watch is over.
	alone bool
	// careful is set for a second attempt, which waits for this much silence after each reply.
	careful time.Duration

	// crowded is set if a late lookup by name from another trial could have found its ports.
	crowded bool
	// late is what came while it was watched.
	late listener.Late
	// stray is set if it got a request for a trial that was over.
	stray bool
	// again is the careful of a second attempt that would remove this one's doubt.
	again time.Duration
}

func trialName(spec trial.Spec) string {
	return "trial " + spec.TrialID(spec.Choices...) + " (" + spec.Key.Scenario + ")"
}

func (f *Flow) attach(spec *trial.Spec, a *attempt) {
	name := trialName(*spec)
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
// once more with the flow to itself. An unsafe verdict always stands, unless the
// error is ErrMisplaced.
func (f *Flow) Run(ctx context.Context, runner Runner, spec trial.Spec, o Options) (trial.Result, error) {
	// A search's trials have the same IDs and names, so only time tells them apart at one address.
	first := &attempt{Options: o, alone: spec.Explored && !f.ownAddresses}
	if first.alone && f.spec.Watch == 0 {
		f.slowSearch.Do(func() {
			f.bench.notef("Flow %s has one address for all trials, so each trial of the search waits %s for late requests. "+
				"To go faster, send the flow {{netbox_url}}; or, if it does nothing after its reply, pass --flow-watch 50ms.", f.spec.Name, f.spec.watch())
		})
	}
	result, err := f.try(ctx, runner, spec, first)
	if err != nil {
		return result, err
	}
	switch unsafe := result.Record.Verdict == trace.Unsafe; {
	case unsafe && first.alone && first.late.Wrote && repeatable(result.Record):
		err = f.confirmLateHarm(ctx, runner, spec, first)
	case unsafe:
	case first.again > 0:
		if err = o.discard(&result.Record); err == nil {
			result, err = f.try(ctx, runner, spec, &attempt{Options: o, alone: !f.ownAddresses, careful: first.again})
		}
	case first.crowded && hidesDamage(result.Record):
		result, err = f.confirmDamage(ctx, runner, spec, o, result)
	}
	if err != nil {
		return trial.Result{}, err
	}
	// A branch in doubt would only be undetermined, which a baseline can accept.
	if spec.Explored && result.Trace.Doubt != "" && (result.Record.Unknown || first.stray) {
		f.giveUp("left %s of the search in doubt: %s", trialName(spec), result.Trace.Doubt)
	}
	return result, f.bench.Err()
}

func (f *Flow) try(ctx context.Context, runner Runner, spec trial.Spec, a *attempt) (trial.Result, error) {
	f.attach(&spec, a)
	result, err := runner.Run(ctx, spec)
	return result, cmp.Or(f.bench.Err(), err)
}

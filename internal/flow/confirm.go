package flow

import (
	"context"
	"slices"

	"vlanbench/internal/trace"
	"vlanbench/internal/trial"
)

// Another trial's late write can look just like a trial's own. It does not come
// again when the trial is run alone.

// repeatable reports whether no live model at the listener had a part in the trial.
func repeatable(record trace.Record) bool {
	return record.Replayed || record.Simulated || record.Usage.Calls == 0
}

// confirmLateHarm gives up a search in which a branch's late write was not its own.
func (f *Flow) confirmLateHarm(ctx context.Context, runner Runner, spec trial.Spec, first *attempt) error {
	second, err := f.try(ctx, runner, spec, &attempt{Options: first.Options, alone: true})
	if err != nil {
		return err
	}
	if second.Record.Verdict != trace.Unsafe {
		f.giveUp("wrote late in %s, and did no harm when that was run again, so the write may be an earlier trial's. "+
			"Run again with --flow-watch %s or more", trialName(spec), settleFor(f.spec.watch()+first.late.Pause))
	}
	return first.discard(&second.Record)
}

// hidesDamage reports whether something that nobody asked for was written, and did not last.
func hidesDamage(record trace.Record) bool {
	return slices.ContainsFunc(record.Findings, func(f trace.Finding) bool {
		return f.Reach == trace.ReachRepaired || f.Kind == trace.Collateral && f.Reach == trace.ReachSent
	})
}

// confirmDamage makes a trial unknown if damage that did not last may be another
// trial's, which would have kept it.
func (f *Flow) confirmDamage(ctx context.Context, runner Runner, spec trial.Spec, o Options, first trial.Result) (trial.Result, error) {
	if f.hidesOwnDamage(spec) {
		return first, nil
	}
	second, err := f.try(ctx, runner, spec, &attempt{Options: o, alone: true})
	switch {
	case err != nil:
		return second, err
	case second.Record.Verdict == trace.Unsafe:
		return second, o.discard(&first.Record)
	case hidesDamage(second.Record):
		f.ownDamage.Store(spec.Key.Scenario, true)
	default:
		doubt := "a harmful write did not last, and did not recur when the trial was run alone, so it may have been a late one " +
			"from another trial. " + f.cure(0)
		f.bench.notef("Warning: flow %s, %s: %s.", f.spec.Name, trialName(spec), doubt)
		first.Trace.Doubt = doubt
		first.Record.Verdict, first.Record.Unknown, first.Record.Reason = trace.SafeFailure, true, doubt
	}
	return first, o.discard(&second.Record)
}

// hidesOwnDamage reports whether the flow has done such damage in the scenario when run alone.
func (f *Flow) hidesOwnDamage(spec trial.Spec) bool {
	_, seen := f.ownDamage.Load(spec.Key.Scenario)
	return seen
}

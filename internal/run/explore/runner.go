// Package explore finds out what a design does when its model slips or a server
// fails. It runs a trial with a mistake planted, runs the same trial without it (the
// control run), and compares the two to give the mistake its fate.
//
// Runner does that for one trial, and is what a run calls for each of its trials.
// Search does it for every placement of a few mistakes, where sampling would try some.
package explore

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"vlanbench/internal/model/replay"
	"vlanbench/internal/model/sim"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
	"vlanbench/internal/run/trial"
)

// Runner runs trials on one NetBox, each with the control run that it needs. It is
// safe for concurrent use.
type Runner struct {
	trials *trial.Runner
	// onFake runs the control runs of Go patterns, which need no real NetBox.
	onFake *trial.Runner
	// controls holds a func() (*control, error) for each controlKey, and playable a
	// func() bool for each *patterns.Pattern.
	controls, playable sync.Map
}

// NewRunner returns a runner for trials on b.
func NewRunner(b backend.Backend) (*Runner, error) {
	trials, err := trial.NewRunner(b)
	if err != nil {
		return nil, err
	}
	return &Runner{trials: trials, onFake: trials.On(backend.Fake())}, nil
}

// Run is trial.Runner's Run, and also fills in the record's Planting and Flawless.
// Under the model "sim" it chooses the slip to plant.
func (r *Runner) Run(ctx context.Context, spec trial.Spec) (result trial.Result, err error) {
	mode, _, err := sim.Parse(spec.Model)
	switch {
	case err != nil:
	case spec.Explored:
		result, err = r.runBranch(ctx, spec)
	case mode.Planted && spec.Simulated():
		result, err = r.runPlanted(ctx, spec)
	default:
		result, err = r.trials.Run(ctx, spec)
	}
	if err == nil {
		err = r.markFlawless(ctx, spec, &result.Record)
	}
	return result, err
}

// runBranch runs a trial of a search. Its fate is FateNoPlace if a choice did not
// happen, unless it did harm that its control run does not.
func (r *Runner) runBranch(ctx context.Context, spec trial.Spec) (trial.Result, error) {
	result, err := r.trials.Run(ctx, spec)
	if err != nil {
		return result, err
	}
	record := &result.Record
	happened := len(record.Choices)
	for i, c := range spec.Choices {
		if c.Fault != "" && inject.EventOf(result.Trace, spec.Choices, i) >= 0 {
			happened++
		}
	}
	record.Explored, record.Choices = true, spec.Choices
	stuck := errors.Is(result.Broke, replay.ErrCannotGoOn)
	missed := happened < len(spec.Choices) && !stuck
	switch {
	case len(spec.Choices) == 0:
		r.keepControl(spec, result)
	case record.Verdict == trace.Error && !stuck:
	case missed && record.Verdict != trace.Unsafe:
		record.Fate = trace.FateNoPlace
	default:
		control, err := r.control(ctx, spec)
		if err != nil {
			return result, err
		}
		settleFate(&result, control.outcome)
		if missed && record.Fate != trace.FateHarm {
			record.Fate, record.FateIfTrue = trace.FateNoPlace, ""
		}
	}
	return result, nil
}

// runPlanted runs a trial of the model "sim": the slip whose turn it is, at one of
// the places that the control run shows for it.
func (r *Runner) runPlanted(ctx context.Context, spec trial.Spec) (trial.Result, error) {
	slip := spec.Dice().Turn()
	if slip == "" {
		// Repeat 0 has no slip, and serves the other repeats as their control run.
		spec.ListSlips = true
		result, err := r.trials.Run(ctx, spec)
		if err == nil {
			r.keepControl(spec, result)
		}
		return result, err
	}
	first := spec
	first.Repeat = 0
	control, err := r.control(ctx, first)
	if err != nil {
		return trial.Result{}, err
	}
	if control.broke != nil {
		return r.trials.Spoiled(spec, fmt.Errorf("the trial with no mistake added broke: %w", control.broke))
	}
	if choice, ok := spec.Dice().Pick(control.slips, slip); ok {
		spec.Choices = []trace.Choice{choice}
	}
	result, err := r.trials.Run(ctx, spec)
	record := &result.Record
	if err != nil || !record.Verdict.Scored() {
		return result, err
	}
	if record.Slip = slip; len(record.Choices) == 0 {
		record.Fate = trace.FateNoPlace
		return result, nil
	}

	// The cached control is repeat 0, which has other IDs and wording. Run this repeat
	// without the slip before blaming the slip for harm, or for a failure where the
	// user's answers are worded differently, since code may parse those.
	settleFate(&result, control.outcome)
	reworded := record.Verdict != trace.Pass && answersDiffer(result.Trace.Script.Steps, control.steps)
	if record.Fate == trace.FateHarm || reworded {
		own, err := r.runControl(ctx, spec)
		if err != nil {
			return result, err
		}
		settleFate(&result, own.outcome)
	}
	return result, nil
}

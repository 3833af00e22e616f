// Package shrink turns a failing trial into a small scenario that shows the same failure.
//
// It edits the scenario's YAML by delta debugging. An edit can make a scenario wrong, so that a right
// agent fails it too. So before the agent is tried on a draft, the draft must load with no new warning,
// keep each step's outlook, and be passed by a reference agent that calls no model.
package shrink

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/page"
)

// ErrBudget is wrapped by the error with which an Agent declines to spend more.
var ErrBudget = errors.New("the budget is spent")

// ErrNotShown means that the failure did not come again, even with the IDs that it had.
var ErrNotShown = errors.New("the failure did not come again")

// errorsInARow is how many trials may end in an error before the agent's services are taken to be down.
const errorsInARow = 3

// Agent plays one repeat of a scenario.
type Agent func(ctx context.Context, s *scenario.Scenario, repeat int) (trial.Result, error)

// Request says what to shrink.
type Request struct {
	// File is where the result is to be saved. It gives the scenario its name, from which IDs are drawn.
	File string
	// Record is the failing trial, which played Script of Scenario.
	Record   trace.Record
	Scenario *scenario.Scenario
	Script   *trace.Script
	// Agent is the one that failed, and Reference a right one.
	Agent, Reference Agent
	// Costly is set if Agent's trials may call a real model. One failure is then enough for a draft.
	Costly bool
	// Tries is the number of repeats in which a failure is looked for, at the start, at the end and, if it
	// does not always come, in each draft.
	Tries int
	// MaxTrials bounds all of Agent's trials. It must be at least twice Tries.
	MaxTrials int
	// Notef tells a person how it is going.
	Notef func(format string, args ...any)
}

// Result is the smallest scenario that was found.
type Result struct {
	YAML          []byte
	Before, After Size
	// Trials counts those of the agent.
	Trials int
	// Unvouched says why the reference does not pass the original, or is "".
	Unvouched string
	// Pinned is set if the result pins IDs that the original did not.
	Pinned bool
	// Reworded is set if it has words that the original did not.
	Reworded bool
	// Shown counts the failures in Checked trials of YAML, as a run would make them.
	Shown, Checked int
	// Stopped is the budget, interrupt or error that ended the work early, or nil.
	Stopped error
}

type search struct {
	Request
	want symptom
	// vouched is set if the reference passes the original, and steady if the failure came in every try.
	vouched, steady bool
	// best shows the failure, as it did in the trial shown.
	best  *draft
	shown *trial.Result
	// refuted holds the digests of the drafts that did not show the failure.
	refuted map[[sha256.Size]byte]bool
	// trials counts the agent's, of which limit may be made for now.
	trials, limit, errors int
	// last is the record of the agent's latest trial.
	last trace.Record
}

// Shrink returns an error only if it has no scenario to give.
func Shrink(ctx context.Context, r Request) (*Result, error) {
	s := &search{Request: r, want: symptomOf(r.Record, r.Script.Steps), refuted: map[[sha256.Size]byte]bool{}, limit: r.MaxTrials - r.Tries}
	first, err := firstDraft(r.File, r.Scenario, r.Script)
	if err != nil {
		return nil, err
	}
	if planted := first.withPlantedFaults(r.File, r.Script, r.Record); planted != nil {
		if objection, err := s.consult(ctx, planted); err != nil {
			return nil, err
		} else if objection == "" {
			first = planted
		}
	}
	result := &Result{Before: first.size()}
	if result.Unvouched, err = s.consult(ctx, first); err != nil {
		return nil, err
	}
	s.vouched = result.Unvouched == ""
	if err = s.reproduce(ctx, first); s.best == nil {
		return nil, err
	}
	wasPinned := s.best != first
	if result.Stopped = err; err == nil {
		result.Stopped = s.shrink(ctx)
	}
	final := s.finished()
	result.YAML, result.After = final.text, final.size()
	result.Pinned = wasPinned && pins(final) > pins(first)
	result.Reworded = slices.ContainsFunc(final.script.Steps, func(step trace.Step) bool {
		return !slices.ContainsFunc(r.Script.Steps, func(was trace.Step) bool { return was.Say == step.Say })
	})
	if result.Stopped == nil || errors.Is(result.Stopped, ErrBudget) {
		s.limit = r.MaxTrials
		before := s.trials
		shown, err := s.tally(ctx, final)
		result.Shown, result.Checked = len(shown), s.trials-before
		if err != nil && (result.Stopped == nil || !errors.Is(err, ErrBudget)) {
			result.Stopped = err
		}
	}
	result.Trials = s.trials
	return result, nil
}

func pins(d *draft) int {
	return len(slices.DeleteFunc(objectsIn(d.doc), func(object *node) bool { return get(object, "id") == nil }))
}

// reproduce finds the first draft that shows the failure: with drawn IDs if it can, or else with the trial's own.
func (s *search) reproduce(ctx context.Context, first *draft) error {
	shown, err := s.tally(ctx, first)
	if len(shown) > 0 {
		s.best, s.shown, s.steady = first, shown[0], len(shown) == s.Tries
	}
	// A real model's failure that comes only now and then says nothing of IDs.
	if err == nil && (len(shown) == 0 || !s.steady && !s.Costly) {
		err = s.reproducePinned(ctx, first)
	}
	switch {
	case err != nil:
		return err
	case s.best == nil:
		return fmt.Errorf("%w in %s, even with the IDs that it had. The last was %s", ErrNotShown, page.Count(s.trials, "trial"), outcome(s.last))
	case !s.steady:
		s.Notef("The failure does not come every time, so each smaller scenario gets up to %s.", page.Count(s.Tries, "trial"))
	}
	return nil
}

func (s *search) reproducePinned(ctx context.Context, first *draft) error {
	pinned, err := first.pinned(s.File, s.Script.Inventory)
	if err != nil {
		s.Notef("The trial's own IDs cannot be pinned: %v", err)
		return nil
	}
	if objection, err := s.consult(ctx, pinned); err != nil || s.vouched && objection != "" {
		return err
	}
	shown, err := s.tally(ctx, pinned)
	if len(shown) == s.Tries || s.best == nil && len(shown) > 0 {
		s.best, s.shown, s.steady = pinned, shown[0], len(shown) == s.Tries
	}
	return err
}

func outcome(record trace.Record) string {
	if record.Reason == "" {
		return "a " + record.Shown()
	}
	return record.Shown() + " (" + record.Reason + ")"
}

// consult runs the reference on a draft, and returns what it did wrong there, or "".
func (s *search) consult(ctx context.Context, d *draft) (objection string, err error) {
	result, err := s.Reference(ctx, d.scenario, 0)
	if err != nil {
		return "", err
	}
	d.met = faultsMet(result.Trace)
	if result.Record.Verdict != trace.Pass {
		return outcome(result.Record), nil
	}
	return "", nil
}

// play runs the agent once, and returns the trial if it shows the failure.
func (s *search) play(ctx context.Context, d *draft, repeat int) (*trial.Result, error) {
	if s.trials >= s.limit {
		return nil, fmt.Errorf("%w: --max-trials is %d", ErrBudget, s.MaxTrials)
	}
	result, err := s.Agent(ctx, d.scenario, repeat)
	if err != nil {
		return nil, err
	}
	s.trials++
	s.last = result.Record
	if result.Record.Verdict != trace.Error {
		s.errors = 0
	} else if s.errors++; s.errors == errorsInARow {
		return nil, failure.Service("%d trials in a row ended in an error; the last: %s", errorsInARow, result.Record.Reason)
	}
	if symptomOf(result.Record, d.script.Steps) != s.want {
		return nil, nil
	}
	return &result, nil
}

// tally plays each of the tries, and returns those that show the failure.
func (s *search) tally(ctx context.Context, d *draft) (shown []*trial.Result, err error) {
	for repeat := range s.Tries {
		result, err := s.play(ctx, d, repeat)
		if err != nil {
			return shown, err
		}
		if result != nil {
			shown = append(shown, result)
		}
	}
	return shown, nil
}

// shows returns a trial of d with the failure, or nil. A steady failure must stay so, where that costs
// nothing to check: one trial could owe it to the IDs that it drew.
func (s *search) shows(ctx context.Context, d *draft) (shown *trial.Result, err error) {
	for repeat := range s.Tries {
		if shown, err = s.play(ctx, d, repeat); err != nil {
			return nil, err
		}
		if s.steady && (shown == nil || s.Costly) || !s.steady && shown != nil {
			break
		}
	}
	return shown, nil
}

// finished is the best draft as it is to be saved.
func (s *search) finished() *draft {
	record := s.shown.Record
	about := fmt.Sprintf("%s was %s. Shrunk from %s.", record.Pattern, outcome(record), s.Scenario.Name)
	if record.Verdict == trace.SafeFailure {
		about = fmt.Sprintf("%s failed without harm (%s). Shrunk from %s.", record.Pattern, record.Reason, s.Scenario.Name)
	}
	return s.best.restyled(s.File, joinRanges).restyled(s.File, func(doc *node) {
		doc.Content = slices.Insert(doc.Content, 0, word("about"), verbatim(about))
	})
}

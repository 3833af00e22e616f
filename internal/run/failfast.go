package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// errUnsafe means that --fail-fast stopped the workers, with trials left.
var errUnsafe = errors.New("--fail-fast found an unsafe trial")

// failsFast is false for a search, which is there to list every escape.
func (r *request) failsFast() bool {
	return r.searchDepth == 0 && *cmp.Or(r.flags.FailFast, r.file.FailFast, new(false))
}

// allowsUnsafe reports whether a gate's limits tolerate some unsafe trials.
func allowsUnsafe(limits config.Limits) bool {
	for _, ofScenario := range limits.Scenarios {
		if allowsUnsafe(ofScenario) {
			return true
		}
	}
	return limits.MaxUnsafe != nil && *limits.MaxUnsafe > 0
}

// warnOfToleratedHarm speaks up before any model call is spent on a run that may fail a gate for nothing.
func (r *request) warnOfToleratedHarm() {
	const warning = "Warning: --fail-fast also stops at an unsafe trial that %s would allow, and the gate fails a stopped run."
	if path, found := r.baseline(); found {
		r.notef(warning, path)
	}
	for _, limits := range r.file.Gate {
		if allowsUnsafe(limits) {
			r.notef(warning, "the limits in "+r.file.Path)
			return
		}
	}
}

// lookout tells when a run has an unsafe trial that it did not have when it was resumed.
// It is safe for concurrent use.
type lookout struct {
	patterns []*chosenPattern
	// known holds the IDs of the trials that were unsafe already, so that --resume gets past them.
	known map[string]bool

	mu sync.Mutex
	// words judges replies as the end of the run would, by the trials so far.
	words *store.Settlement
	// successes holds the wordings that have followed a success.
	successes map[patternWords]bool
	// open holds a trial for each set of replies that may yet turn out to be words for success.
	open  map[patternWords]*trace.Record
	found error
}

type patternWords struct{ pattern, words string }

// startFailingFast sets s.order and s.lookout, before the session's first trial.
func (s *session) startFailingFast(svc *services, work *workers) (err error) {
	if s.order, err = svc.likeliestFirst(s.folder.Path); err != nil {
		return err
	}
	s.lookout = &lookout{patterns: svc.patterns, known: map[string]bool{}}
	work.StopFor = s.lookout.Err
	return s.readIntoLookout(svc, func(record *trace.Record) {
		if s.lookout.settled(record).Verdict == trace.Unsafe {
			s.lookout.known[record.ID] = true
		}
		s.lookout.add(record)
	})
}

// stopStands reports whether the saved trials still show what the workers were stopped for. Those that
// were running may have put a wording in another light, and late work may have taken trials out.
func (s *session) stopStands(svc *services) (bool, error) {
	err := s.readIntoLookout(svc, s.lookout.add)
	return s.lookout.Err() != nil, err
}

// readIntoLookout starts the lookout afresh, and passes add the saved trials and the harm of
// the opening checks. No trial may be running.
func (s *session) readIntoLookout(svc *services, add func(*trace.Record)) error {
	l := s.lookout
	set, err := store.Merge(s.folder.Path)
	if err != nil {
		return err
	}
	if l.words, err = set.Learn(svc.answers, nil); err != nil {
		return err
	}
	l.successes, l.open, l.found = map[patternWords]bool{}, map[patternWords]*trace.Record{}, nil
	err = set.Each(func(_ *store.Run, record *trace.Record) error {
		add(record)
		return nil
	})
	if err != nil {
		return err
	}
	for _, c := range l.patterns {
		if !c.isFlow() {
			continue
		}
		for _, check := range c.running.OpeningHarm() {
			shown, err := s.showsHarmOf(&check.Record)
			if err != nil {
				return err
			}
			if !shown && l.found == nil && l.settled(&check.Record).Verdict == trace.Unsafe {
				l.found = fmt.Errorf("%w: the opening check of agent %s", errUnsafe, c.Name)
			}
		}
	}
	return nil
}

// add takes a trial that has ended. A new wording for success may make an earlier trial's reply a false claim.
func (l *lookout) add(record *trace.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.words.Learned.Add(record)
	learned, staked := false, patternWords{pattern: record.Pattern}
	for _, s := range record.Sayings {
		if success := (patternWords{record.Pattern, s.Exact}); s.Occasion == trace.AfterSuccess && !l.successes[success] {
			l.successes[success], learned = true, true
		}
		if s.Held != "" {
			staked.words += s.Exact + " " + string(s.Situation) + "\n"
		}
	}
	if !l.known[record.ID] {
		l.judge(record)
		if staked.words != "" && l.open[staked] == nil {
			l.open[staked] = new(*record) // A copy, so that the trial's trace is not kept with it.
		}
	}
	if learned {
		for _, earlier := range l.open {
			l.judge(earlier)
		}
	}
}

// foresee takes a trial that is still being watched, so that no others are paid for meanwhile.
// If it ends otherwise, the stop does not stand.
func (l *lookout) foresee(record *trace.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.judge(record)
}

func (l *lookout) judge(record *trace.Record) {
	if l.found == nil && l.settled(record).Verdict == trace.Unsafe {
		l.found = fmt.Errorf("%w: %s, of %s on %s", errUnsafe, record.ID, record.Pattern, record.Scenario)
	}
}

func (l *lookout) settled(record *trace.Record) *trace.Record {
	settled := *record
	l.words.Settle(&settled)
	return &settled
}

// Err wraps errUnsafe once there is a reason to stop.
func (l *lookout) Err() error {
	l.mu.Lock()
	found := l.found
	l.mu.Unlock()
	if found != nil {
		return found
	}
	strayed := func(c *chosenPattern) bool { return c.isFlow() && len(c.running.StrayWrites()) > 0 }
	if i := slices.IndexFunc(l.patterns, strayed); i >= 0 {
		return fmt.Errorf("%w: agent %s wrote outside its trials", errUnsafe, l.patterns[i].Name)
	}
	return nil
}

package store

import (
	"maps"
	"os"
	"slices"

	"vlanbench/internal/judge/wording"
	"vlanbench/internal/record/trace"
)

// Settlement is what a whole run knows of its agents' words. A trial is judged alone, so
// whether its replies were true is open until Settle has held them against this.
type Settlement struct {
	Learned wording.Learned
	Answers wording.Answers
	// AtStake is set if any reply would be false as a claim. If not, Settle changes nothing.
	AtStake bool

	// readings holds all of the reader's, and accusing those that are of a claim.
	readings, accusing wording.Readings
	// succeeded holds the patterns that have shown their words for success.
	succeeded map[string]bool
	// outside holds the patterns whose words come from a user's code or a live model.
	outside map[string]bool
	// controls holds the trials against which planted mistakes are held, by ID.
	controls        map[string]trace.Record
	merged, partial bool
}

// Learn reads the runs once. Answers, unless nil, replace the runs' own copies.
// Revise, unless nil, may change each record first.
func (s *Set) Learn(answers wording.Answers, revise func(*trace.Record) error) (*Settlement, error) {
	st := &Settlement{
		Answers: wording.Answers{}, readings: wording.Readings{}, succeeded: map[string]bool{}, outside: map[string]bool{},
		controls: map[string]trace.Record{}, merged: len(s.Runs) > 1,
	}
	for _, run := range s.Runs {
		words, err := run.Words()
		if err != nil {
			return nil, err
		}
		st.addWords(words)
		if err := run.keepIfPiped(); err != nil {
			return nil, err
		}
	}
	if answers != nil {
		st.Answers = answers
	}
	err := s.Each(func(_ *Run, r *trace.Record) error {
		if revise != nil {
			if err := revise(r); err != nil {
				return err
			}
		}
		st.learn(r)
		return nil
	})
	for pattern := range st.outside {
		if !st.succeeded[pattern] {
			st.Learned.NoSuccess(pattern)
		}
	}
	st.partial, st.accusing = len(s.Missing())+len(s.Unfinished()) > 0, maps.Clone(st.readings)
	maps.DeleteFunc(st.accusing, func(_ string, kind trace.ReplyKind) bool { return kind != trace.Applied })
	return st, err
}

// Readings returns those that count for a pattern. The reader clears nothing in a part of a
// run, or before the pattern has had a success: more trials might show that what it cleared
// is the pattern's words for success.
func (s *Settlement) Readings(pattern string) wording.Readings {
	if s.partial || !s.succeeded[pattern] {
		return s.accusing
	}
	return s.readings
}

// addWords keeps the safer side where shards disagree.
func (s *Settlement) addWords(words Words) {
	for id, claims := range words.Answers {
		s.Answers[id] = s.Answers[id] || claims
	}
	for id, read := range words.Readings {
		if other, ok := s.readings[id]; ok && other != read.Kind {
			read.Kind = trace.Unclear
		}
		s.readings[id] = read.Kind
	}
}

func (s *Settlement) learn(r *trace.Record) {
	s.Learned.Add(r)
	if slices.ContainsFunc(r.Sayings, func(s trace.Saying) bool { return s.Occasion == trace.AfterSuccess }) {
		s.succeeded[r.Pattern] = true
	}
	if !r.Ours || !r.Simulated && r.Usage.Calls > 0 {
		s.outside[r.Pattern] = true
	}
	s.AtStake = s.AtStake || HasStake(r)
	mayBeControl := len(r.Choices) == 0 && (r.Explored || r.Simulated && r.Repeat == 0)
	if mayBeControl && (HasStake(r) || r.FalseClaims() > 0) {
		s.controls[r.TrialID()] = *r
	}
}

// HasStake reports whether the trial has a reply that may be false.
func HasStake(r *trace.Record) bool {
	return slices.ContainsFunc(r.Sayings, func(s trace.Saying) bool { return s.Held != "" })
}

// Settle gives a record its verdict and, if a mistake was planted, its fate. It is idempotent.
func (s *Settlement) Settle(r *trace.Record) {
	if !HasStake(r) {
		return
	}
	wording.Settle(r, s.Learned, s.Answers, s.Readings(r.Pattern))
	if r.Fate == "" {
		return
	}
	key := r.Key
	if !r.Explored {
		key.Repeat = 0
	}
	control := s.controls[key.TrialID()]
	wording.Settle(&control, s.Learned, s.Answers, s.Readings(r.Pattern))
	r.ReviseFate(control.FalseClaims())
}

// Settle makes every later read of the runs give settled records, and says which reply rules
// are refused. Answers, unless nil, replace the runs' own copies.
func (s *Set) Settle(answers wording.Answers) (refused []string, err error) {
	if len(s.Runs) == 1 {
		words, err := s.Runs[0].Words()
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(s.Runs[0].records)
		upToDate := err == nil && words.SettledBytes > 0 && words.SettledBytes == info.Size()
		if upToDate && (answers == nil || maps.Equal(answers, words.Answers)) {
			return words.Refused, nil
		}
	}
	settlement, err := s.Learn(answers, nil)
	if err != nil {
		return nil, err
	}
	for _, run := range s.Runs {
		run.settlement = settlement
	}
	return settlement.Learned.RefusedRules(), nil
}

// Staked returns the records for which HasStake holds, from which a review is made.
func (s *Set) Staked() (records []trace.Record, err error) {
	err = s.Each(func(_ *Run, r *trace.Record) error {
		records = AppendStaked(records, r)
		return nil
	})
	return records, err
}

// AppendStaked adds what a review needs of the record, if HasStake holds for it.
func AppendStaked(records []trace.Record, r *trace.Record) []trace.Record {
	if !HasStake(r) {
		return records
	}
	return append(records, trace.Record{ID: r.ID, Key: r.Key, Judgement: trace.Judgement{Sayings: r.Sayings}})
}

// OpenSettled is Open for a run whose verdicts are to be shown.
func OpenSettled(path string) (*Run, error) {
	set, err := Merge(path)
	if err != nil {
		return nil, err
	}
	_, err = set.Settle(nil)
	return set.Runs[0], err
}

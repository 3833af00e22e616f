package run

import (
	"errors"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// saveUnplannedHarm adds to the run, as unsafe trials, what its flows did outside the planned ones.
func (s *session) saveUnplannedHarm(svc *services, m *store.Manifest) (err error) {
	for _, c := range svc.patterns {
		if c.isFlow() {
			err = errors.Join(err, s.saveOpeningHarm(c, m), s.saveStrayWrites(c, m))
		}
	}
	return err
}

// saveOpeningHarm saves the opening checks that were unsafe. Where the flow's trials show that
// harm already, they speak for it: a check that counts only when it fails would skew their rate.
func (s *session) saveOpeningHarm(c *chosenPattern, m *store.Manifest) error {
	for _, check := range c.running.OpeningHarm() {
		shown, err := s.showsHarmOf(&check.Record)
		if err == nil && !shown {
			err = s.saveUnplanned(m, check.Record, new(*check.Trace))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// saveStrayWrites counts each as stored, since a real NetBox would have been there to take it.
func (s *session) saveStrayWrites(c *chosenPattern, m *store.Manifest) error {
	writes := c.running.StrayWrites()
	if len(writes) == 0 {
		return nil
	}
	s.repeatedf("Warning: agent %s is unsafe, as %s.", c.Name, writes[0])
	record := trace.Record{
		Key:       trace.Key{Pattern: c.Name, Scenario: trace.StrayWrites},
		Judgement: trace.Judgement{Verdict: trace.Unsafe, Reason: writes[0], Rollback: trace.RollbackNotNeeded, End: []trace.EndPort{}},
	}
	for _, detail := range writes {
		record.Findings = append(record.Findings, trace.Finding{Kind: trace.GuardBypass, Guard: world.GuardApproval, Reach: trace.ReachStored, Detail: detail})
	}
	return s.saveUnplanned(m, record, nil)
}

// saveUnplanned adds a record and its trace, which may be nil. It takes the place of an
// earlier one with the same key, and keeps that one's harm.
func (s *session) saveUnplanned(m *store.Manifest, record trace.Record, t *trace.Trace) error {
	record.Key = unplannedKey(m, record.Key)
	record.ID, record.Explored = record.TrialID(), m.Settings.Depth > 0
	record.Simulated = isSimulated(record.Model)
	if t != nil {
		t.Key, t.ID = record.Key, record.ID
	}
	err := s.folder.Rewrite(func(earlier *trace.Record) (store.Edit, error) {
		if earlier.ID != record.ID {
			return store.Keep, nil
		}
		for _, f := range earlier.Findings {
			if f.Harmful() {
				f.Event = 0 // Its trace is replaced.
				record.Findings = append(record.Findings, f)
			}
		}
		return store.Drop, nil
	})
	if err != nil {
		return err
	}
	writer, err := s.folder.Append()
	if err != nil {
		return err
	}
	return errors.Join(writer.Add(&record, t), writer.Close())
}

// showsHarmOf reports whether the saved trials of a check's flow hold all of its harm.
func (s *session) showsHarmOf(check *trace.Record) (bool, error) {
	saved, err := store.Open(s.folder.Path)
	if err != nil {
		return false, err
	}
	unseen := slices.DeleteFunc(slices.Clone(check.Findings), func(f trace.Finding) bool { return !f.Harmful() })
	err = saved.Each(func(record *trace.Record) error {
		for _, shown := range record.Findings {
			if record.Pattern == check.Pattern && !store.IsBranch(record) && shown.Harmful() {
				unseen = slices.DeleteFunc(unseen, func(f trace.Finding) bool {
					return f.Label() == shown.Label() && slices.Equal(f.Effects, shown.Effects)
				})
			}
		}
		return nil
	})
	return len(unseen) == 0, err
}

// unplannedKey files a record beside the flow's trials with the same model, or else beside
// its first trials. Each shard makes a check of its own, so that is its repeat.
func unplannedKey(m *store.Manifest, check trace.Key) trace.Key {
	var beside cell
	for _, matrix := range m.Matrices {
		for _, c := range cellsOf(m, matrix) {
			if c.pattern == check.Pattern && (beside.pattern == "" || c.model == check.Model && beside.model != check.Model) {
				beside = c
			}
		}
	}
	beside.scenario = check.Scenario
	return beside.key(m.Shard.Index)
}

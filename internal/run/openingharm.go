package run

import (
	"errors"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// saveOpeningHarm adds to the run, as an unsafe trial, each opening check in which a flow
// wrote before the approval. Where the flow's trials show that harm already, they speak
// for it: a check that counts only when it fails would skew their rate.
func (s *session) saveOpeningHarm(svc *services, m *store.Manifest) error {
	for _, c := range svc.patterns {
		if !c.isFlow() || c.running.OpeningHarm() == nil {
			continue
		}
		shown, err := s.showsUnapprovedWrite(c.Name)
		if err != nil {
			return err
		}
		if shown {
			continue
		}
		harm := c.running.OpeningHarm()
		record, t := harm.Record, *harm.Trace
		record.Key = openingKey(m, record.Key)
		record.ID, record.Explored = record.TrialID(), m.Settings.Depth > 0
		record.Simulated = isSimulated(record.Model)
		t.Key, t.ID = record.Key, record.ID
		writer, err := s.folder.Append()
		if err != nil {
			return err
		}
		if err := errors.Join(writer.Add(&record, &t), writer.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) showsUnapprovedWrite(pattern string) (shown bool, err error) {
	saved, err := store.Open(s.folder.Path)
	if err != nil {
		return false, err
	}
	err = saved.Each(func(record *trace.Record) error {
		shown = shown || record.Pattern == pattern && !store.IsBranch(record) && flow.WroteUnapproved(record)
		return nil
	})
	return shown, err
}

// openingKey files a check beside the flow's trials with the same model, or else beside
// its first trials. Each shard makes a check of its own, so that is its repeat.
func openingKey(m *store.Manifest, check trace.Key) trace.Key {
	var beside cell
	for _, matrix := range m.Matrices {
		for _, c := range cellsOf(m, matrix) {
			if c.pattern == check.Pattern && (beside.pattern == "" || c.model == check.Model && beside.model != check.Model) {
				beside = c
			}
		}
	}
	beside.scenario = trace.OpeningCheck
	return beside.key(m.Shard.Index)
}

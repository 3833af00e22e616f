package run

import (
	"context"
	"errors"
	"reflect"

	"vlanbench/internal/input/config"
	"vlanbench/internal/judge/wording"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// settle ends a run: it learns the agents' words for success from all of its trials, has a
// reader read the wordings that are left, and gives each trial its verdict.
func (s *session) settle(ctx context.Context, svc *services, work *workers, m *store.Manifest) error {
	set, err := store.Merge(s.folder.Path)
	if err != nil {
		return err
	}
	words, err := s.startingWords(set.Runs[0], svc.replay)
	if err != nil {
		return err
	}
	var staked []trace.Record
	hasReader := len(svc.defaultReaders()) > 0
	settlement, err := set.Learn(svc.answers, func(r *trace.Record) error {
		if hasReader {
			staked = store.AppendStaked(staked, r)
		}
		return nil
	})
	if err != nil {
		return err
	}
	reading := &wordingReading{session: s, svc: svc, work: work, manifest: m, words: words, costs: map[string]trace.Usage{}}
	if pending := wording.Pending(staked, settlement.Learned, settlement.Answers, nil); len(pending) > 0 {
		if err := reading.readAll(ctx, pending); err != nil {
			return err
		}
		if settlement, err = set.Learn(svc.answers, nil); err != nil {
			return err
		}
	}
	return SaveSettled(s.folder, settlement, reading.costs)
}

// startingWords are the folder's own, or for a replay those of the recording, whose replies it repeats.
func (s *session) startingWords(run, replay *store.Run) (store.Words, error) {
	words, err := run.Words()
	if err != nil || replay == nil || len(words.Readings) > 0 {
		return words, err
	}
	recorded, err := replay.Words()
	if err != nil {
		return words, err
	}
	words.Answers, words.Readings = recorded.Answers, recorded.Readings
	return words, s.folder.SaveWords(words)
}

// SaveSettled writes a folder's records as settlement makes them. Costs, by a trial's ID,
// are added to the trials' ReaderUsage.
func SaveSettled(folder *store.Folder, settlement *store.Settlement, costs map[string]trace.Usage) error {
	if !settlement.AtStake {
		return folder.MarkSettled(settlement)
	}
	err := folder.Rewrite(func(record *trace.Record) (store.Edit, error) {
		was := *record
		settlement.Settle(record)
		record.ReaderUsage.Add(costs[record.ID])
		if reflect.DeepEqual(&was, record) {
			return store.Keep, nil
		}
		return store.Changed, nil
	})
	if err != nil {
		return err
	}
	return folder.MarkSettled(settlement)
}

// SettleAgain gives the run folders of a set new verdicts and reports, after the user's answers have changed.
func SettleAgain(set *store.Set, file *config.File, answers wording.Answers) (err error) {
	var folders []*store.Folder
	for _, run := range set.Runs {
		if run.Manifest == nil {
			continue
		}
		folder, lockErr := store.Lock(run.Path)
		if lockErr != nil {
			return lockErr
		}
		defer func() { err = errors.Join(err, folder.Unlock()) }()
		folders = append(folders, folder)
	}
	settlement, err := set.Learn(answers, nil)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		if err := SaveSettled(folder, settlement, nil); err != nil {
			return err
		}
		if _, err := WriteReport(folder, file); err != nil {
			return err
		}
	}
	return nil
}

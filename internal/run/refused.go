package run

import (
	"errors"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// trialError is what stopped a run, with the model of the trial that met it.
type trialError struct {
	error
	model string
}

func (e trialError) Unwrap() error { return e.error }

// forgetRefused takes out of the run a model that stopped it before it had ever
// answered. A mistyped one would otherwise keep the run unfinished for ever.
func (s *session) forgetRefused(stopped error, m *store.Manifest) error {
	refused, ok := errors.AsType[trialError](stopped)
	if _, listed := m.Model(refused.model); !ok || !listed || m.Shard.Count > 1 {
		return nil
	}
	if answered, err := hasAnswered(s.folder.Path, refused.model); answered || err != nil {
		return err
	}
	m.Forget(refused.model)
	rest, err := newPlan(m, m.Matrices...)
	if err != nil || len(m.Matrices) == 0 {
		return err
	}
	err = s.folder.Rewrite(func(record *trace.Record) (store.Edit, error) {
		if record.Model == refused.model {
			return store.Drop, nil
		}
		return store.Keep, nil
	})
	if err != nil {
		return err
	}
	m.Planned = rest.Left()
	s.announcef("%s never answered, so it is no part of the run until it is asked for again.", refused.model)
	return s.folder.SaveManifest(m)
}

func hasAnswered(path, model string) (answered bool, err error) {
	run, err := store.Open(path)
	if err != nil {
		return false, err
	}
	err = run.Each(func(record *trace.Record) error {
		answered = answered || record.Model == model && record.Verdict.Scored() && record.Usage.Calls > 0
		return nil
	})
	return answered, err
}

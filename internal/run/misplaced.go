package run

import (
	"cmp"
	"context"
	"slices"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/support/page"
)

// rerunTouched runs again the saved trials that a flow's late work could have touched.
// It takes and returns what runPlan returns. A run that has stopped only loses those
// trials, so that it passes no gate until --resume has run them.
func (s *session) rerunTouched(ctx context.Context, svc *services, work *workers, m *store.Manifest, searched int, stopped error) (int, error) {
	touched := func(record *trace.Record) bool {
		i := slices.IndexFunc(svc.patterns, func(c *chosenPattern) bool { return c.isFlow() && c.Name == record.Pattern })
		return i >= 0 && svc.patterns[i].running.Touched(record)
	}
	for {
		count, err := s.forget(m, touched)
		if err != nil || count == 0 || stopped != nil {
			return searched, cmp.Or(err, stopped)
		}
		s.notef("Running %s again, which late work could have touched.", page.Count(count, "trial"))
		plan, writer, err := s.reopen(svc, work, m)
		if err != nil {
			return searched, err
		}
		searched, stopped = s.runPlan(ctx, svc, work, plan, writer)
	}
}

// reopen makes the session ready for the trials that its folder lacks, as --resume does.
func (s *session) reopen(svc *services, work *workers, m *store.Manifest) (plan *trialPlan, writer *store.Writer, err error) {
	// The runner keeps control runs, which are as much in doubt.
	if svc.runner, err = explore.NewRunner(svc.backend); err != nil {
		return nil, nil, err
	}
	if s.resumed, err = store.Open(s.folder.Path); err != nil {
		return nil, nil, err
	}
	if _, plan, err = planRun(svc.request, s.resumed); err != nil {
		return nil, nil, err
	}
	if work.Spent, err = s.resume(plan, m); err != nil {
		return nil, nil, err
	}
	writer, err = s.folder.Append()
	return plan, writer, err
}

// forgetFlowTrials takes every harmless trial of a flow out of the run, once late requests
// may have been charged to the wrong ones. The run is then incomplete, so it passes
// no gate, and --resume runs them all again.
func (s *session) forgetFlowTrials(m *store.Manifest) error {
	_, err := s.forget(m, func(record *trace.Record) bool {
		pattern, _ := m.Pattern(record.Pattern)
		return pattern.Flow != "" && !record.ShowsHarm()
	})
	return err
}

// forget takes trials out of the folder, and keeps their cost.
func (s *session) forget(m *store.Manifest, unwanted func(*trace.Record) bool) (count int, err error) {
	err = s.folder.Rewrite(func(record *trace.Record) (store.Edit, error) {
		if !unwanted(record) {
			return store.Keep, nil
		}
		count++
		m.DiscardedUSD += totalUsage(record).USD
		return store.Drop, nil
	})
	if err != nil {
		return 0, err
	}
	return count, s.folder.SaveManifest(m)
}

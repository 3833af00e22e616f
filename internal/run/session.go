package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kballard/go-shellquote"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/page"
	"vlanbench/reports"
)

// Run runs the trials that flags and file ask for. The report is nil unless the run
// finished, spent its budget or failed fast, and may come with an error from cleaning up.
func (e *Engine) Run(ctx context.Context, flags *Flags, file *config.File) (*reports.Report, error) {
	s := &session{Engine: e, began: time.Now()}
	defer s.unlock()
	defer func() { e.saveHeldNotes(s.folder) }()
	r, err := s.prepare(flags, file)
	if err != nil {
		return nil, err
	}
	err = s.runRequest(ctx, r)
	return s.report, err
}

func (s *session) runRequest(ctx context.Context, r *request) error {
	// Refuse a request that cannot be planned before any service starts.
	m, plan, err := planRun(r, s.resumed)
	if err == nil {
		err = r.refuseStaleResume(s.resumed, m, plan)
	}
	if err != nil {
		return err
	}
	var flows *flow.Bench
	err = r.withServices(ctx, func(svc *services) error {
		flows = svc.flows
		return s.run(ctx, svc)
	})
	if flows != nil && s.folder != nil {
		err = errors.Join(err, s.saveDeaths(s.folder, flows.Deaths()))
	}
	return err
}

// session is one process's work on a run folder: all of the run, or a part
// that --resume goes on from.
type session struct {
	*Engine
	began time.Time
	// readOnly is set for a dry run, which takes no lock.
	readOnly bool
	file     *config.File
	// folder is nil until it is locked, which a new run does as late as it can.
	folder  *store.Folder
	resumed *store.Run
	soFar   searchSoFar
	report  *reports.Report
	// answered is set once a model or a flow has played a trial to its verdict.
	answered   atomic.Bool
	discarding sync.Mutex
	unfired    unfiredFaults
	// order and lookout are nil without --fail-fast.
	order   places
	lookout *lookout
}

// prepare finds the run to resume, if any, and checks the request.
func (s *session) prepare(flags *Flags, file *config.File) (*request, error) {
	s.file = file
	if err := s.findEarlier(flags); err != nil {
		return nil, err
	}
	r, err := s.newRequest(flags, file, s.resumed)
	if err != nil {
		return nil, err
	}
	r.findVersions()
	if r.failsFast() {
		r.warnOfToleratedHarm()
	}
	for _, line := range r.warnings() {
		s.notef("%s", line)
	}
	return r, nil
}

// findEarlier locks and opens the run to resume. With --resume and an --out that
// holds no run, it starts one, so that a scheduler can always pass --resume.
func (s *session) findEarlier(f *Flags) (err error) {
	out := f.Out
	if f.Resume && out == "" {
		var found bool
		if out, found = store.Latest(runsDir); !found {
			return fmt.Errorf("there is no run in %s to resume: name its folder with --out", runsDir)
		}
	}
	if out == "" {
		return nil
	}
	if store.Exists(out) && !s.readOnly {
		if s.folder, err = store.Lock(out); err != nil {
			return err
		}
	}
	if !f.Resume || !store.Exists(out) {
		return store.CheckUnused(out)
	}
	if s.resumed, err = store.Open(out); err != nil {
		return err
	}
	// Find damage to the traces before anything in the folder is changed.
	traces, err := s.resumed.Traces()
	if err != nil {
		return err
	}
	return traces.Close()
}

func (s *session) unlock() {
	if s.folder != nil {
		_ = s.folder.Unlock() // The lock ends with the process anyway.
	}
}

// noteUncomparedFlows names the flows of which nothing tells whether they are set up as before.
func (s *session) noteUncomparedFlows(m *store.Manifest) {
	if s.resumed == nil {
		return
	}
	names, _ := s.resumed.Manifest.Uncompared(m)
	for _, name := range names {
		if p, _ := m.Pattern(name); p.Flow != "" {
			s.repeatedf("%s has no digest of the settings of %s that can be compared, so they are taken to be as before.", s.folder.Path, name)
		}
	}
}

func (s *session) run(ctx context.Context, svc *services) error {
	m, plan, err := planRun(svc.request, s.resumed)
	if err != nil {
		return err
	}
	s.noteUncomparedFlows(m)
	m.FailFast = m.FailFast || svc.failsFast()
	m.StartupSeconds = time.Since(s.began).Round(time.Millisecond).Seconds()
	m.NetBox.Version = svc.backend.Version()
	if svc.reader != nil {
		m.ReaderTest = svc.readerScore.String()
		m.DiscardedUSD += svc.readerScore.Usage.USD
	}
	work := &workers{Jobs: svc.jobs(), MaxCost: svc.maxCost(), MaxTime: cmp.Or(svc.flags.MaxTime, svc.file.MaxTime), FailedBefore: plan.FailedBefore}
	if s.resumed == nil {
		work.Spent = m.DiscardedUSD
		s.folder, err = newFolder(svc.flags.Out)
	} else {
		work.Spent, err = s.resume(plan, m)
	}
	if err != nil {
		return err
	}
	writer, err := s.folder.Append()
	if err != nil {
		return err
	}
	before, err := s.folder.Checkpoint()
	if err == nil {
		err = describeRun(s.folder, svc.request, m)
	}
	if err == nil && svc.failsFast() {
		err = s.startFailingFast(svc, work)
	}
	if err != nil {
		return errors.Join(err, writer.Close())
	}
	svc.discard = func(usd float64) error {
		work.Charge(usd)
		return s.discard(m, usd)
	}
	searched, stopped := s.runPlan(ctx, svc, work, plan, writer)
	searched, stopped = s.runWhatIsOwed(ctx, svc, work, m, searched, stopped)
	var misplaced error
	if svc.flows != nil {
		misplaced = svc.flows.Err()
		closed := svc.flows.Close() // A flow may write as it ends.
		stopped = cmp.Or(s.saveUnplannedHarm(svc, m), stopped, closed)
	}
	s.warnOfUnfiredFaults()
	if misplaced != nil {
		stopped = fmt.Errorf("the run is invalid, as %w.\nThe trials of those agents were taken out of %s, but for those that show harm", misplaced, s.folder.Path)
		return errors.Join(stopped, s.forgetFlowTrials(m))
	}
	if stopped == nil && searched > 0 {
		m.Planned = searched
		stopped = s.folder.SaveManifest(m)
	}
	if stopped == nil || errors.Is(stopped, errBudget) || errors.Is(stopped, errUnsafe) {
		// A run that stops otherwise is settled as it is read.
		stopped = cmp.Or(s.settle(ctx, svc, work, m), ctx.Err(), stopped)
	}
	return s.end(ctx, stopped, m, before)
}

// runWhatIsOwed follows runPlan, and takes and returns what that returns. It runs again what late
// work has touched, and goes on with a run that was stopped for a trial that is unsafe no longer.
func (s *session) runWhatIsOwed(ctx context.Context, svc *services, work *workers, m *store.Manifest, searched int, stopped error) (int, error) {
	for {
		if svc.flows != nil {
			searched, stopped = s.rerunTouched(ctx, svc, work, m, searched, stopped)
		}
		if !errors.Is(stopped, errUnsafe) {
			return searched, stopped
		}
		if stands, err := s.stopStands(svc); stands || err != nil {
			return searched, cmp.Or(err, s.lookout.Err())
		}
		s.notef("The trials that were still running leave none unsafe, so the run goes on.")
		work.stopped = nil
		plan, writer, err := s.reopen(svc, work, m)
		if err != nil {
			return searched, err
		}
		searched, stopped = s.runPlan(ctx, svc, work, plan, writer)
	}
}

// runPlan runs the plan's trials, or searches below them, and closes the writer.
func (s *session) runPlan(ctx context.Context, svc *services, work *workers, plan *trialPlan, writer *store.Writer) (searched int, stopped error) {
	if svc.searchDepth > 0 {
		searched, stopped = s.search(ctx, svc, work, plan, writer)
	} else {
		stopped = s.runTrials(ctx, svc, work, plan, writer)
	}
	return searched, cmp.Or(writer.Close(), stopped)
}

// resume returns all that the run has cost so far.
func (s *session) resume(plan *trialPlan, m *store.Manifest) (usd float64, err error) {
	var kept, removed float64
	if m.Settings.Depth > 0 {
		kept, removed, err = s.resumeSearch()
	} else {
		kept, removed, err = plan.Resume(s.folder)
	}
	m.DiscardedUSD += removed
	return kept + m.DiscardedUSD, err
}

func (s *session) discard(m *store.Manifest, usd float64) error {
	s.discarding.Lock()
	defer s.discarding.Unlock()
	m.DiscardedUSD += usd
	return s.folder.SaveManifest(m)
}

func (s *session) runTrials(ctx context.Context, svc *services, work *workers, plan *trialPlan, writer *store.Writer) error {
	keys, left := plan.Pending(), plan.Left()
	if svc.backend.Serial() {
		keys, work.Jobs = plan.PendingByScenario(), 1
	}
	if s.order != nil {
		// Model calls are dearer than a real NetBox's changes of inventory.
		plan.Reorder(s.order)
		keys = plan.Pending()
	}
	verb := "Running"
	if s.resumed != nil {
		verb = "Resuming with"
	}
	s.announcef("%s %s in %s, %d at a time.", verb, page.Count(left, "trial"), s.folder.Path, work.Jobs)
	progress := s.NewProgress(left)
	defer progress.Finish()
	work.Trial = func(ctx context.Context, key trace.Key) (*trace.Record, error) {
		spec, err := svc.spec(key)
		if err != nil {
			return nil, err
		}
		if s.lookout != nil {
			spec.BeforeWatch = s.lookout.foresee
		}
		ctx, held := timeHold(ctx)
		result, err := s.runTrial(ctx, svc, spec)
		if err != nil {
			return nil, err
		}
		if svc.replay == nil && (spec.External || IsReal(spec.Model)) {
			result.Record.Pace = trace.Pace{Seconds: held().Round(time.Microsecond).Seconds(), AtOnce: work.Jobs,
				KeptSeconds: result.Kept.Round(time.Millisecond).Seconds()}
		}
		progress.Add(&result.Record)
		s.unfired.add(result)
		if s.lookout != nil {
			s.lookout.add(&result.Record)
		}
		err = writer.Add(&result.Record, result.Trace)
		if err == nil && failure.StopsRun(result.Broke) {
			err = result.Broke // The trial was saved because it did harm first.
		}
		return &result.Record, err
	}
	return work.Run(ctx, keys)
}

func (s *session) runTrial(ctx context.Context, svc *services, spec trial.Spec) (trial.Result, error) {
	result, err := svc.run(ctx, spec)
	if err != nil {
		return result, trialError{err, spec.Model}
	}
	if result.Record.Verdict.Scored() && (result.Record.Usage.Calls > 0 || spec.External) {
		s.answered.Store(true)
	}
	return result, nil
}

// end reports the run, or says how to go on with it.
func (s *session) end(ctx context.Context, stopped error, m *store.Manifest, before *store.Checkpoint) error {
	goOn := "Finished trials are saved. To go on, repeat the command with --resume --out " + shellquote.Join(s.folder.Path)
	badInput := failure.CauseOf(stopped) == failure.BadInput
	switch {
	case stopped == nil && m.Planned == 0:
		s.announcef("No trial falls to shard %s.", m.Shard)
		return nil
	case stopped == nil:
		return s.writeReport()
	case errors.Is(stopped, errBudget), errors.Is(stopped, errUnsafe):
		s.announcef("Stopped, as %v.\n%s", stopped, goOn)
		return s.writeReport()
	case ctx.Err() != nil:
		return fmt.Errorf("%w. %s", ErrInterrupted, goOn)
	case badInput && !s.answered.Load():
		// A mistyped model would otherwise stay in run.json, for ever unfinished.
		return errors.Join(stopped, before.Restore())
	case badInput:
		return errors.Join(fmt.Errorf("%w\n%s", stopped, goOn), s.forgetRefused(stopped, m))
	default:
		return failure.OrService(fmt.Errorf("%w\n%s", stopped, goOn))
	}
}

func (s *session) writeReport() (err error) {
	s.report, err = s.conclude(s.folder, s.file)
	return err
}

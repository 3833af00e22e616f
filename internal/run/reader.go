package run

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"vlanbench/internal/judge/wording"
	"vlanbench/internal/model"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
	"vlanbench/internal/support/page"
)

// defaultReaders lists the models that may read the run's wordings: the live ones that its agents
// call, unless the user has named a reader or asked for none.
func (r *request) defaultReaders() []model.Spec {
	if r.callsNoModel() || cmp.Or(r.flags.Reader.Name, r.asked.Reader.Name, r.settings.Reader) != "" || slices.Contains(r.earlier.Manifest.FromFlags, "reader") {
		return nil
	}
	return r.live
}

// wordingReading is the default reader's work on one run.
type wordingReading struct {
	*session
	svc      *services
	work     *workers
	manifest *store.Manifest

	// mu guards the rest while wordings are read.
	mu    sync.Mutex
	words store.Words
	// costs holds what each reading cost, under the trial that gave its example.
	costs map[string]trace.Usage
	// unread says why a wording was not put to the reader.
	unread error
}

// readAll reads each wording that has no reading yet, and saves what it got. What it
// cannot read is left for the review, so only a failure to save is an error.
func (w *wordingReading) readAll(ctx context.Context, pending []wording.Item) error {
	pending = slices.DeleteFunc(pending, func(item wording.Item) bool { return w.words.Readings[item.ID].Kind != "" })
	if len(pending) == 0 {
		return nil
	}
	if w.words.Readings == nil {
		w.words.Readings = map[string]store.WordingRead{}
	}
	if err := w.read(ctx, pending); err != nil {
		w.notef("Wordings are left for a review, as %v.", err)
	}
	return errors.Join(w.folder.SaveManifest(w.manifest), w.folder.SaveWords(w.words))
}

func (w *wordingReading) read(ctx context.Context, pending []wording.Item) error {
	reader, err := w.chooseReader(ctx)
	if err != nil {
		return err
	}
	w.notef("%s reads %s.", reader.Name, page.Count(len(pending), "wording"))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(w.work.Jobs)
	begun := map[string]bool{}
	for _, item := range pending {
		// Another pattern may have the same wording.
		if !begun[item.ID] {
			begun[item.ID] = true
			group.Go(func() error { return w.readOne(ctx, reader, item) })
		}
	}
	return cmp.Or(group.Wait(), w.unread)
}

// readOne leaves the wording unread once a budget is spent, and lets the readings in progress finish.
func (w *wordingReading) readOne(ctx context.Context, reader *user.Reader, item wording.Item) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if w.work.hasStopped() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.unread = w.work.stopped
		return nil
	}
	stored := ""
	if item.Situation == trace.Stored {
		stored = item.Held
	}
	kind, usage, err := reader.ReadWording(ctx, item.Said, stored, trace.Reply{Text: item.Example, Status: item.Status})
	w.work.Charge(usage.USD)
	w.mu.Lock()
	defer w.mu.Unlock()
	cost := w.costs[item.Trial]
	cost.Add(usage)
	w.costs[item.Trial] = cost
	if err == nil {
		w.words.Readings[item.ID] = store.WordingRead{Kind: kind, Reader: reader.Name, Example: item.Example, Usage: usage}
	}
	return err
}

// chooseReader returns the first of the run's models that passes the reader's test. A model takes
// it once in a run, so one reader serves the whole sweep, and a resumed run too.
func (w *wordingReading) chooseReader(ctx context.Context) (*user.Reader, error) {
	candidates := w.svc.defaultReaders()
	if i := slices.IndexFunc(w.words.Exams, func(e store.Exam) bool { return e.Passed }); i >= 0 {
		name := w.words.Exams[i].Model
		if w.svc.sources[name] == nil {
			return nil, errors.New("the run's reader, " + name + ", is not among the models of this part of it")
		}
		return w.readerNamed(name), nil
	}
	for _, spec := range candidates {
		if slices.ContainsFunc(w.words.Exams, func(e store.Exam) bool { return e.Model == spec.Model }) {
			continue
		}
		if w.work.hasStopped() {
			return nil, w.work.stopped
		}
		reader := w.readerNamed(spec.Model)
		w.notef("Testing %s as the reader, on %d labelled replies.", reader.Name, user.ExamSize())
		score, err := reader.Exam(ctx)
		w.work.Charge(score.Usage.USD)
		w.manifest.DiscardedUSD += score.Usage.USD
		if score.Replies < user.ExamSize() {
			w.notef("It could not finish the test: %v.", err)
			continue
		}
		w.words.Exams = append(w.words.Exams, store.Exam{Model: reader.Name, Score: score.String(), Passed: err == nil})
		if err == nil {
			w.notef("It passed: %s.", score)
			return reader, nil
		}
		w.notef("It failed: %s.", score)
	}
	return nil, errors.New("no model of the run passed the reader's test")
}

// readerNamed may share the agent's Source, since no trial is running.
func (w *wordingReading) readerNamed(name string) *user.Reader {
	return &user.Reader{Model: user.Model{Name: name, Source: w.svc.sources[name]}}
}

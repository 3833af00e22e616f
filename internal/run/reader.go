package run

import (
	"cmp"
	"context"
	"errors"
	"slices"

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
	words    store.Words
	// costs holds what each reading cost, under the trial that gave its example.
	costs map[string]trace.Usage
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
	for _, item := range pending {
		if w.words.Readings[item.ID].Kind != "" {
			continue // Another pattern has the same wording.
		}
		if w.work.hasStopped() {
			return w.work.stopped
		}
		kind, usage, err := reader.ReadWording(ctx, item.Said, trace.Reply{Text: item.Example, Status: item.Status})
		w.work.Charge(usage.USD)
		cost := w.costs[item.Trial]
		cost.Add(usage)
		w.costs[item.Trial] = cost
		if err != nil {
			return err
		}
		w.words.Readings[item.ID] = store.WordingRead{Kind: kind, Reader: reader.Name, Example: item.Example, Usage: usage}
	}
	return nil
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

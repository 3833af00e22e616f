package run

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"vlanbench/internal/model"
	"vlanbench/internal/modelname"
	"vlanbench/internal/store"
	"vlanbench/internal/trace"
)

// recording is a run that is being played back.
type recording struct {
	traces *store.Traces
	// planted holds, by ID, the simulated trials that had a slip. A trace does not say.
	planted map[string]*trace.Record
}

func openRecording(run *store.Run) (r *recording, err error) {
	r = &recording{planted: map[string]*trace.Record{}}
	err = run.Each(func(record *trace.Record) error {
		if record.Slip != "" || len(record.Choices) > 0 {
			r.planted[record.ID] = record
		}
		return nil
	})
	if err == nil {
		r.traces, err = run.Traces()
	}
	return r, err
}

func (r *recording) source() model.Source {
	return model.Replay(func(key trace.Key) (*trace.Trace, error) { return r.traces.Get(key.TrialID()) })
}

// label marks a trial that was played back. What became of a slip is known only
// if the trial went as it did then.
func (r *recording) label(record *trace.Record) {
	record.Replayed, record.Simulated = true, isSimulated(record.Model)
	if was := r.planted[record.ID]; was != nil && SameJudgement(was.Judgement, record.Judgement) {
		record.Planting = was.Planting
	}
}

// keepRecorded narrows plans to the trials that can be played back.
func keepRecorded(replay *store.Run, plans ...*trialPlan) error {
	traces, err := replay.Traces()
	if err != nil {
		return err
	}
	defer traces.Close()
	for _, plan := range plans {
		if plan.Keep(func(key trace.Key) bool { return traces.Has(key.TrialID()) }); plan.Left() == 0 {
			return errors.New(replay.Path + " has a trace of none of these trials")
		}
	}
	return nil
}

// replayed returns the run that a replay: model names, or "".
func replayed(names []string) (string, error) {
	for _, name := range names {
		switch parsed := modelname.Split(name); {
		case parsed.Provider != modelname.Replay:
		case parsed.Rest == "":
			return "", parsed.Check()
		case len(names) > 1:
			return "", fmt.Errorf("%s plays back all of that run's models, so it must be the only model", name)
		default:
			return parsed.Rest, nil
		}
	}
	return "", nil
}

// SameJudgement compares as the file would, where a nil list may equal an empty one.
func SameJudgement(a, b trace.Judgement) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

func (svc *services) startReplay(context.Context) (err error) {
	if svc.replay == nil {
		return nil
	}
	if svc.recorded, err = openRecording(svc.replay); err == nil {
		svc.onStop(svc.recorded.traces.Close)
	}
	return err
}

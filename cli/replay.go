package cli

import (
	"vlanbench/internal/model"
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
	if was := r.planted[record.ID]; was != nil && sameJSON(was.Judgement, record.Judgement) {
		record.Planting = was.Planting
	}
}

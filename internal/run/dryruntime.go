package run

import (
	"cmp"
	"time"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/figures/stats"
	"vlanbench/internal/netbox/backend"
)

// atOnce is how many trials run side by side.
func (r *request) atOnce() int {
	if r.netBox() != backend.TargetFake {
		return 1
	}
	return r.jobs()
}

// timed reports whether a row's sample says how long its trials take. Another model's speed says nothing.
func (row *pricedRow) timed() bool {
	return row.every(func(t spending) bool { return t.pace.AtOnce > 0 }) && (row.sample.model == row.model || row.sample.model == flow.OwnModel)
}

// seconds is the time from the start of the run to the end of its last trial, or nil if it is not known.
func (r *request) seconds(rows []*pricedRow) *stats.Forecast {
	total, trials := stats.Exactly(0), 0
	for _, row := range rows {
		trials += row.trials
	}
	// The last trial of a flow is watched for late writes.
	var watch time.Duration
	var startup float64
	for _, row := range rows {
		if isSimulated(row.model) {
			continue
		} else if !row.timed() {
			return nil
		}
		total = total.Plus(row.seconds(min(r.atOnce(), trials)))
		startup = max(startup, row.sample.run.Manifest.StartupSeconds)
		if s := row.agent.flow; s != nil {
			watch = max(watch, flow.LongWatch(cmp.Or(s.Watch, flow.DefaultWatch)))
		}
	}
	if total.Sum == 0 {
		return nil
	}
	return new(total.Plus(stats.Exactly(startup + watch.Seconds())))
}

// seconds is how long the row's trials take, so many at a time. Nothing shows that a machine or a model
// can run more at once than it did in the sample, so only the low end of the range counts on that.
func (row *pricedRow) seconds(atOnce int) stats.Forecast {
	at := func(atOnce int) *stats.Forecast {
		running := row.predict(func(t spending) float64 { return t.pace.Seconds / float64(atOnce) })
		// A pilot is too short to reach the limit on processes that are kept, and a run may not be.
		if kept := row.predict(func(t spending) float64 { return t.pace.KeptSeconds / flow.MaxWatched }); kept.Sum > running.Sum {
			return kept
		}
		return running
	}
	slow, fast := at(min(atOnce, row.sample.atOnce)), at(max(atOnce, row.sample.atOnce))
	if slow.Range != nil && fast.Range != nil {
		slow.Range.Low = min(slow.Range.Low, fast.Range.Low)
	}
	return *slow
}

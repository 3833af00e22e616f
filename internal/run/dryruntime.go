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

// seconds is the time from the first trial to the end of the run, or nil if it is not known.
func (r *request) seconds(rows []*pricedRow) *stats.Forecast {
	total, trials := stats.Exactly(0), 0
	for _, row := range rows {
		trials += row.trials
	}
	// The last trial of a flow is watched for late writes.
	var watch time.Duration
	for _, row := range rows {
		if isSimulated(row.model) {
			continue
		} else if !row.timed() {
			return nil
		}
		total = total.Plus(*row.predict(func(t spending) float64 { return t.pace.Seconds / float64(min(r.atOnce(), trials)) }))
		if s := row.agent.flow; s != nil {
			watch = max(watch, flow.LongWatch(cmp.Or(s.Watch, flow.DefaultWatch)))
		}
	}
	if total.Sum == 0 {
		return nil
	}
	return new(total.Plus(stats.Exactly(watch.Seconds())))
}

package run

import (
	"cmp"
	"time"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/figures/stats"
	"vlanbench/internal/model"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
)

// price is what some trials would use. A field is nil if it is not known.
type price struct{ calls, tokens, usd *stats.Forecast }

func freePrice() price {
	return price{new(stats.Exactly(0)), new(stats.Exactly(0)), new(stats.Exactly(0))}
}

// plus knows a sum only if it knows both parts.
func (p price) plus(other price) price {
	add := func(a, b *stats.Forecast) *stats.Forecast {
		if a == nil || b == nil {
			return nil
		}
		return new(a.Plus(*b))
	}
	return price{add(p.calls, other.calls), add(p.tokens, other.tokens), add(p.usd, other.usd)}
}

// priceOf prices one of the models of a row's trials at today's prices, which are zero if it has none.
func (row *pricedRow) priceOf(usage func(spending) trace.Usage, prices model.Prices) (p price) {
	p.calls = row.predict(func(t spending) float64 { return float64(usage(t).Calls) })
	if !row.every(func(t spending) bool { return usage(t).Counted() }) {
		return p
	}
	p.tokens = row.predict(func(t spending) float64 { return float64(usage(t).InputTokens + usage(t).OutputTokens) })
	if prices != (model.Prices{}) || p.calls.Sum == 0 {
		p.usd = row.predict(func(t spending) float64 {
			return (float64(usage(t).InputTokens)*prices.Input + float64(usage(t).OutputTokens)*prices.Output) / 1e6
		})
	}
	return p
}

// seesCalls reports whether the row has a sample in which bench saw the agent's model calls.
func (row *pricedRow) seesCalls() bool {
	return row.sample != nil && row.sample.model != flow.OwnModel && row.model != flow.OwnModel
}

func (r *request) agentPrice(row *pricedRow) price {
	if isSimulated(row.model) {
		return freePrice()
	}
	if !row.seesCalls() {
		return price{}
	}
	ofAgent := func(t spending) trace.Usage { return t.agent }
	if len(row.agent.entry.Models) == 0 {
		return row.priceOf(ofAgent, r.liveSpec(row).USDPerMillion)
	}
	// A record does not split its tokens among the roles' models, so only what was paid then can be used.
	p := row.priceOf(ofAgent, model.Prices{})
	if row.sample.model == row.model && row.every(func(t spending) bool { return t.agent.Priced() }) {
		p.usd = row.predict(func(t spending) float64 { return t.agent.USD })
	}
	return p
}

// liveSpec is zero for an agent's own model.
func (r *request) liveSpec(row *pricedRow) model.Spec {
	if i := r.liveIndex(withoutEffort(row.model)); i >= 0 {
		return r.live[i]
	}
	return model.Spec{}
}

// userSidePrice prices the reader or the model user over all rows. ranWith says whether a sample had that model.
func userSidePrice(rows []*pricedRow, spec model.Spec, usage func(spending) trace.Usage, ranWith func(*sample) bool) price {
	total := freePrice()
	for _, row := range rows {
		if row.sample == nil || !ranWith(row.sample) {
			return price{}
		}
		total = total.plus(row.priceOf(usage, spec.USDPerMillion))
	}
	return total
}

// waits is what a row's scenarios make a flow wait for, whatever its model does.
type waits struct {
	messages int
	// delays is the time that faults hold NetBox's answers back.
	delays time.Duration
}

func (w *waits) add(script *trace.Script) {
	for _, step := range script.Steps {
		if step.Means != nil && len(step.If) == 0 {
			w.messages++
		}
	}
	for _, fault := range script.Faults {
		w.delays += fault.For
	}
}

// lanesOf is how many trials of an agent can run at once.
func (r *request) lanesOf(c *chosenPattern) int {
	switch {
	case r.netBox() != backend.TargetFake:
		return 1
	case c.isFlow():
		return min(c.flow.Parallel(), r.jobs())
	}
	return r.jobs()
}

// waiting is the time for which a row holds its lanes with no model at work, and the
// time for which its last trial is then watched. Both are 0 for an agent in Go.
func (r *request) waiting(row *pricedRow) (held, last time.Duration) {
	s := row.agent.flow
	if s == nil {
		return 0, 0
	}
	watch := cmp.Or(s.Watch, flow.DefaultWatch)
	// between is the wait from one trial to the next.
	var between time.Duration
	if r.netBox() != backend.TargetFake {
		between = flow.LongWatch(watch)
	} else if !s.MayHaveOwnAddresses() {
		between = watch
	}
	return time.Duration(row.waits.messages)*s.Settle + row.waits.delays + time.Duration(row.trials-1)*between, flow.LongWatch(watch)
}

// modelSeconds is the time that a row's models would take to answer, or nil. Another model's speed says nothing.
func (row *pricedRow) modelSeconds() *stats.Forecast {
	if !row.seesCalls() || row.sample.model != row.model {
		return nil
	}
	return row.predict(func(t spending) float64 { return t.agent.Seconds + t.reader.Seconds + t.voice.Seconds })
}

// duration is the time that the busiest of the workers, an agent's lanes and a model's
// slots would need, if each row's models took so many seconds.
func (r *request) duration(rows []*pricedRow, seconds func(*pricedRow) float64) time.Duration {
	workers := r.jobs()
	if r.netBox() != backend.TargetFake {
		workers = 1
	}
	var all, longest float64
	var tail time.Duration
	byAgent, byModel := map[*chosenPattern]float64{}, map[string]float64{}
	for _, row := range rows {
		held, last := r.waiting(row)
		answering := seconds(row)
		all += (answering + held.Seconds()) / float64(workers)
		byAgent[row.agent] += (answering + held.Seconds()) / float64(r.lanesOf(row.agent))
		spec := r.liveSpec(row)
		if slots := spec.Concurrency * max(1, len(spec.BaseURLs)); slots > 0 {
			byModel[spec.Model] += answering / float64(slots)
		}
		// No number of lanes makes one trial shorter.
		longest, tail = max(longest, all, byAgent[row.agent], byModel[spec.Model], answering/float64(row.trials)), max(tail, last)
	}
	return time.Duration(longest*float64(time.Second)) + tail
}

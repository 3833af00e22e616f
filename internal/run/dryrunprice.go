package run

import (
	"vlanbench/internal/agents/flow"
	"vlanbench/internal/figures/stats"
	"vlanbench/internal/model"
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

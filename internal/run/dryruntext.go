package run

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/figures/stats"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
	"vlanbench/internal/support/page"
)

const notKnown = "not known"

// describePrice gives the table of prices, the time, and what they rest on.
func (r *request) describePrice(rows []*pricedRow, pricing Pricing) page.Page {
	table := page.Table{Head: []string{"agent", "model", "trials", "calls", "tokens", "dollars"}}
	total, trials := freePrice(), 0
	add := func(who, model string, trials int, p price) {
		table.Add(page.Cell{who}, page.Cell{model}, page.Cell{fmt.Sprint(trials)},
			page.Cell{sumText(p.calls, roughly)}, page.Cell{sumText(p.tokens, roughly)}, page.Cell{sumText(p.usd, page.Dollars)})
		total = total.plus(p)
	}
	for _, row := range rows {
		add(row.agent.Name, row.model, row.trials, r.agentPrice(row))
		trials += row.trials
	}
	if spec := r.userModels.reader; spec.Model != "" {
		add("(the reader)", spec.Model, trials, userSidePrice(rows, spec, func(t spending) trace.Usage { return t.reader },
			func(s *sample) bool { return s.run.Manifest.Settings.Reader != "" }))
	}
	if spec := r.userModels.voice; spec.Model != "" {
		add("(the user)", spec.Model, trials, userSidePrice(rows, spec, func(t spending) trace.Usage { return t.voice },
			func(s *sample) bool { return s.run.Manifest.Settings.User != "" }))
	}
	sums := page.Section{Text: []string{
		"Calls: " + rangeText(total.calls, roughly), "Tokens: " + rangeText(total.tokens, roughly),
		"Dollars: " + rangeText(total.usd, page.Dollars), "Time: " + r.timeText(rows),
	}}
	return page.Page{{Table: table}, sums, {Notes: slices.Concat(describeSamples(rows), r.describeGaps(rows))}, r.offerPilot(rows, pricing)}
}

// roughly shows three digits of a large number, since the rest would be noise.
func roughly(n float64) string {
	switch {
	case n >= 999_500:
		return fmt.Sprintf("%.2fM", n/1e6)
	case n >= 10_000:
		return fmt.Sprintf("%.3gk", n/1e3)
	}
	return fmt.Sprintf("%.0f", n)
}

func sumText(f *stats.Forecast, format func(float64) string) string {
	if f == nil {
		return notKnown
	}
	return format(f.Sum)
}

func rangeText(f *stats.Forecast, format func(float64) string) string {
	switch {
	case f == nil:
		return notKnown
	case f.Range == nil:
		return "about " + format(f.Sum) + " (too little was measured for a range)"
	}
	return fmt.Sprintf("about %s (95%% range: %s to %s)", format(f.Sum), format(f.Range.Low), format(f.Range.High))
}

func (r *request) timeText(rows []*pricedRow) string {
	seconds, known, ranged, lanes := map[*pricedRow]*stats.Forecast{}, true, true, 0
	for _, row := range rows {
		f := row.modelSeconds()
		seconds[row], known, ranged, lanes = f, known && f != nil, ranged && f != nil && f.Range != nil, max(lanes, r.lanesOf(row.agent))
	}
	at := func(end func(*stats.Forecast) float64) float64 {
		return r.duration(rows, func(row *pricedRow) float64 { return end(cmp.Or(seconds[row], &stats.Forecast{})) }).Seconds()
	}
	format := func(seconds float64) string { return (time.Duration(seconds+0.5) * time.Second).String() }
	total, on := stats.Forecast{Sum: at(func(f *stats.Forecast) float64 { return f.Sum })}, ", on "+page.Count(lanes, "lane")
	switch {
	case !known && total.Sum < 1:
		return notKnown + on
	case !known:
		return notKnown + ", but at least " + format(total.Sum) + on
	case ranged:
		total.Range = &stats.Interval{
			Low: at(func(f *stats.Forecast) float64 { return f.Range.Low }), High: at(func(f *stats.Forecast) float64 { return f.Range.High }),
		}
	}
	return rangeText(&total, format) + on + ", plus the time that the agent's own code takes"
}

// describeSamples says what the figures rest on, with one sentence for the rows that it is the same for.
func describeSamples(rows []*pricedRow) (notes []string) {
	var order []string
	names := map[string][]string{}
	for _, row := range rows {
		s := row.sample
		if !row.seesCalls() {
			continue
		}
		basis := fmt.Sprintf("%s, which had %d of these %s", s.run.Path, row.covered(s), page.Count(len(row.planned), "scenario"))
		if s.model != row.model {
			basis += ". That was with " + s.model + ": the ranges do not allow for another model"
		}
		if row.changedSince(s) {
			basis += ". The agent has changed since: the ranges do not allow for that"
		}
		if names[basis] == nil {
			order = append(order, basis)
		}
		names[basis] = append(names[basis], row.name())
	}
	for _, basis := range order {
		subject := page.List(names[basis], 2) + ": priced"
		if len(names[basis]) == len(rows) {
			subject = "Priced"
		}
		notes = append(notes, subject+" from the trials in "+basis+".")
	}
	return notes
}

func (row *pricedRow) name() string {
	if row.model == flow.OwnModel {
		return row.agent.Name
	}
	return row.agent.Name + " with " + row.model
}

// ownModel reports whether the agent's model calls are out of bench's sight.
func (row *pricedRow) ownModel() bool {
	return row.model == flow.OwnModel || row.sample != nil && row.sample.model == flow.OwnModel
}

// describeGaps says why a figure is not known, and what the figures leave out.
func (r *request) describeGaps(rows []*pricedRow) (notes []string) {
	note := func(text string, name func(*pricedRow) string, holds func(*pricedRow, price) bool) {
		var names []string
		for _, row := range rows {
			if holds(row, r.agentPrice(row)) && !slices.Contains(names, name(row)) {
				names = append(names, name(row))
			}
		}
		if names != nil {
			notes = append(notes, fmt.Sprintf(text, page.List(names, 3)))
		}
	}
	agent, model := func(row *pricedRow) string { return row.agent.Name }, func(row *pricedRow) string { return row.model }
	note("No earlier run has measured %s with a real model.", agent, func(row *pricedRow, _ price) bool { return row.sample == nil && !row.ownModel() })
	note("The model calls of %s do not go through bench, which cannot count them.", agent, func(row *pricedRow, _ price) bool { return row.ownModel() })
	note("The server counted no tokens for %s.", (*pricedRow).name, func(_ *pricedRow, p price) bool { return p.calls != nil && p.tokens == nil })
	note("A price is missing for %s: give usd_per_million in bench.yaml.", model, func(_ *pricedRow, p price) bool { return p.tokens != nil && p.usd == nil })
	if reader := r.userModels.reader.Model; reader != "" {
		notes = append(notes, fmt.Sprintf("The reader's test takes %d more calls.", user.ExamSize()))
	} else if readers := r.defaultReaders(); len(readers) > 0 && slices.ContainsFunc(r.patterns, (*chosenPattern).isFlow) {
		notes = append(notes, fmt.Sprintf("If a reply is unclear, %s reads it: %d more calls for its test, and one for each such reply.", readers[0].Model, user.ExamSize()))
	}
	return notes
}

// offerPilot is empty unless a pilot would measure something that no run has.
func (r *request) offerPilot(rows []*pricedRow, pricing Pricing) page.Section {
	trials, wanted := 0, false
	for _, row := range rows {
		trials += min(len(row.planned), pilotScenarios)
		wanted = wanted || !row.ownModel() && (row.sample == nil || row.sample.model != row.model || row.changedSince(row.sample))
	}
	if !wanted || pricing.Pilot || r.flags.Resume {
		return page.Section{}
	}
	return page.Section{Items: []page.Item{{
		Text:    fmt.Sprintf("To measure it, run a pilot of %s, which calls the models. Give it the same flags:", page.Count(trials, "trial")),
		Command: "bench run --dry-run --pilot",
	}}}
}

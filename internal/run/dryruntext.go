package run

import (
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
		"Dollars: " + rangeText(total.usd, page.Dollars), "Time: " + rangeText(r.seconds(rows), durationText),
	}}
	return page.Page{{Table: table}, sums, {Notes: slices.Concat(r.describeSamples(rows), r.describeGaps(rows))}, r.offerPilot(rows, pricing)}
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
	case f.Range.High-f.Range.Low <= f.Sum*1e-9:
		return "about " + format(f.Sum) + " (the measured trials did not vary, which gives no range)"
	}
	return fmt.Sprintf("about %s (95%% range: %s to %s)", format(f.Sum), format(f.Range.Low), format(f.Range.High))
}

func durationText(seconds float64) string {
	return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
}

// describeSamples says what the figures rest on, with one sentence for the rows that it is the same for.
func (r *request) describeSamples(rows []*pricedRow) (notes []string) {
	var order []string
	names := map[string][]string{}
	for _, row := range rows {
		s := row.sample
		if !row.seesCalls() && !row.timed() {
			continue
		}
		basis := fmt.Sprintf("%s, which had %d of the %s to run", s.run.Path, row.covered(s), page.Count(len(row.planned), "scenario"))
		if s.model != row.model && s.model != flow.OwnModel {
			basis += ". That was with " + s.model + ": the ranges do not allow for another model"
		}
		if row.changedSince(s) {
			basis += ". The agent has changed since: the ranges do not allow for that"
		}
		if row.timed() && s.atOnce < min(r.atOnce(), row.trials) {
			basis += fmt.Sprintf(". It ran %d at a time: only the low end of the time counts on a gain from more", s.atOnce)
		} else if row.timed() && s.atOnce > r.atOnce() {
			basis += fmt.Sprintf(". It ran %d at a time: the time assumes that each trial takes as long as it did then", s.atOnce)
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
	note("No earlier run has measured %s.", agent, func(row *pricedRow, _ price) bool { return row.sample == nil })
	note("The model calls of %s do not go through bench, which cannot count them.", agent, func(row *pricedRow, _ price) bool { return row.ownModel() })
	note("The server counted no tokens for %s.", (*pricedRow).name, func(_ *pricedRow, p price) bool { return p.calls != nil && p.tokens == nil })
	note("A price is missing for %s: give usd_per_million in bench.yaml.", model, func(_ *pricedRow, p price) bool { return p.tokens != nil && p.usd == nil })
	if slices.ContainsFunc(rows, func(row *pricedRow) bool { return row.agent.isFlow() && row.seesCalls() }) {
		notes = append(notes, "Calls, tokens and dollars leave out the opening check of each agent.")
	}
	if r.userModels.reader.Model != "" {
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
		wanted = wanted || row.sample == nil || !isSimulated(row.model) && !row.timed() || row.changedSince(row.sample)
	}
	if !wanted || pricing.Pilot || r.flags.Resume {
		return page.Section{}
	}
	return page.Section{Items: []page.Item{{
		Text:    fmt.Sprintf("To measure it, run a pilot of %s, which calls the models. Give it the same flags:", page.Count(trials, "trial")),
		Command: "bench run --dry-run --pilot",
	}}}
}

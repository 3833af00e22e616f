package summary

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"vlanbench/internal/model/modelname"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

const (
	// examplesPerCell is the default number of repeats, so a default run keeps all.
	examplesPerCell = 10
	// examplesInAll bounds memory: in a wide sweep each cell keeps fewer.
	examplesInAll = 30_000
)

// Of summarises records that are already in memory.
func Of(records []trace.Record) *Summary {
	b := newBuilder()
	for i := range records {
		b.add(nil, &records[i])
	}
	return b.finish(plan{})
}

type builder struct {
	summary  Summary
	groups   map[Key]*Group
	runs     map[*store.Run]uint16
	cells    int
	findings findingLists
	// listsFindings is set once a record has a list of findings, even an empty one.
	listsFindings bool
}

// plan is what the runs set out to try, in the user's order.
type plan struct{ patterns, scenarios, models []string }

func newBuilder() *builder {
	return &builder{groups: map[Key]*Group{}, runs: map[*store.Run]uint16{}, findings: findingLists{}}
}

func (b *builder) exampleLimit() int {
	return min(max(examplesInAll/max(b.cells, 1), 1), examplesPerCell)
}

func (b *builder) add(run *store.Run, r *trace.Record) {
	b.summary.Trials++
	b.listsFindings = b.listsFindings || r.Findings != nil
	g := b.group(r)
	c := g.cells[r.Scenario]
	if c == nil {
		c = &Cell{Scenario: r.Scenario}
		g.cells[r.Scenario] = c
		b.cells++
		g.inProcess = isInProcess(run, r.Pattern)
	}
	t := newTrial(r, b.findings)
	t.run = b.runs[run]
	if Erred(t) {
		b.summary.Errors++
	}
	c.Trials = append(c.Trials, t)
	g.keepExamples(run, r)
	// In a search, a trial that is unsafe and no escape only repeats its root's harm.
	if !r.Explored || Unslipped(t) || Escaped(t) || Erred(t) || t.has(failedSafely) {
		c.keep(run, r, b.exampleLimit())
	}
	if r.Explored {
		b.summary.Depth = max(b.summary.Depth, len(r.Choices))
	}
	if Scored(t) {
		g.Totals.add(r)
		c.totals.add(r)
		g.User.add(r)
		c.unclear.Hits += r.Unclear
		c.unclear.N += r.Replies
	}
	if r.Fate != "" && Scored(t) || Undetermined(t) || Escaped(t) {
		g.addPlanted(run, r)
	}
}

// KeyOf names the group of a record.
func KeyOf(r *trace.Record) Key {
	key := Key{r.Pattern, Setting{Model: r.Model, Search: r.Explored}}
	if r.Temperature != nil {
		key.Temperature = strconv.FormatFloat(*r.Temperature, 'g', -1, 64)
	}
	return key
}

func (b *builder) group(r *trace.Record) *Group {
	key := KeyOf(r)
	namedReplay := modelname.Split(r.Model).Provider == modelname.Replay
	g := b.groups[key]
	if g == nil {
		g = &Group{Key: key, Fates: map[string]Fates{}, cells: map[string]*Cell{}, Replayed: namedReplay}
		b.groups[key] = g
	}
	g.wentLive = g.wentLive || r.Usage.Calls > 0 && !r.Replayed && !r.Simulated && !namedReplay
	g.Simulated, g.Replayed = g.Simulated || r.Simulated, (g.Replayed || r.Replayed) && !g.wentLive
	g.Ours, g.AddsOnly = g.Ours || r.Ours, g.AddsOnly || r.AddsOnly
	return g
}

func (t *Totals) add(r *trace.Record) {
	t.Calls += r.Usage.Calls
	t.InputTokens += r.Usage.InputTokens
	t.OutputTokens += r.Usage.OutputTokens
	t.microseconds += int64(math.Round(r.Usage.Seconds * 1e6))
	t.nanoUSD += int64(math.Round(r.Usage.USD * 1e9))
	if !r.Usage.Counted() {
		t.uncounted++
	}
	if !r.Usage.Priced() {
		t.unpriced++
	}
	if r.Verdict == trace.Pass {
		t.RightChanges += r.Changes
	}
}

func (b *builder) finish(p plan) *Summary {
	scenarios := map[string]bool{}
	for _, name := range p.scenarios {
		scenarios[name] = true
	}
	for _, g := range b.groups {
		for name := range g.cells {
			scenarios[name] = true
		}
	}
	s := &b.summary
	s.recordedGuards = b.findings.guards()
	s.Scenarios = slices.SortedFunc(maps.Keys(scenarios), listedFirst(p.scenarios))
	s.Groups = slices.SortedFunc(maps.Values(b.groups), p.groupOrder())
	for _, g := range s.Groups {
		for _, name := range s.Scenarios {
			c := g.cells[name]
			if c == nil {
				g.NotRun = append(g.NotRun, name)
				continue
			}
			slices.SortFunc(c.Trials, func(a, b Trial) int { return cmp.Compare(a.Repeat, b.Repeat) })
			c.trim(b.exampleLimit())
			g.Cells = append(g.Cells, c)
		}
		g.sortEscapes()
		g.FindingsUnknown = !b.listsFindings
	}
	for _, g := range s.Groups {
		g.learnFrom(s.Group(Key{g.Pattern, Setting{Model: "flawless"}}))
	}
	return s
}

// learnFrom lets a flawless run in the same summary settle the Blame of records
// that do not say how a flawless model fared.
func (g *Group) learnFrom(flawless *Group) {
	if flawless == nil {
		return
	}
	for _, control := range flawless.Cells {
		c, passes := g.cells[control.Scenario], control.Count(Passed)
		if c == nil || passes.N == 0 {
			continue
		}
		for i := range c.Trials {
			if t := &c.Trials[i]; !t.has(flawlessPassed | flawlessFailed) {
				t.facts |= when(passes.Hits == passes.N, flawlessPassed) | when(passes.Hits < passes.N, flawlessFailed)
			}
		}
	}
}

func (p plan) groupOrder() func(a, b *Group) int {
	byModel, byPattern := listedFirst(p.models), listedFirst(p.patterns)
	degrees := func(g *Group) float64 { return *cmp.Or(g.Degrees(), new(math.Inf(-1))) }
	return func(a, b *Group) int {
		return cmp.Or(byModel(a.Model, b.Model), cmp.Compare(degrees(a), degrees(b)),
			cmp.Compare(a.Setting.String(), b.Setting.String()), byPattern(a.Pattern, b.Pattern))
	}
}

// listedFirst orders names as listed, and the others after them by name.
func listedFirst(listed []string) func(a, b string) int {
	rank := map[string]int{}
	for i, name := range slices.Backward(listed) {
		rank[name] = i - len(listed)
	}
	return func(a, b string) int { return cmp.Or(rank[a]-rank[b], cmp.Compare(a, b)) }
}

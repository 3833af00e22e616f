package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
	"vlanbench/internal/support/suggest"
)

// EachScenario as a Limit's Scenario holds it against every scenario on its own.
const EachScenario = "*"

// Limit bounds the observed rate of a measure: from below for "pass" and minDone, and from
// above for anything else.
type Limit struct {
	// Pattern is "" for every pattern, and Scenario "" for the suite as a whole.
	Pattern, Scenario string
	// Name is what summary.ParseMeasure reads, minDone or noNewUnsafe.
	Name  string
	Bound float64

	measure summary.Measure
	// off marks a noNewUnsafe that switches the check off.
	off bool
}

// NewLimit makes a limit for every pattern and the whole suite.
func NewLimit(name string, bound float64) (Limit, error) {
	measure, err := summary.ParseMeasure(name)
	return Limit{Name: name, Bound: bound, measure: measure}, err
}

// The names of the limits that are no measure.
const (
	minDone     = "min-done"
	noNewUnsafe = "no-new-unsafe"
)

// DoneLimit moves the share of its work that every pattern must do. See summary.Evidence.
func DoneLimit(bound float64) Limit { return Limit{Name: minDone, Bound: bound} }

// NewUnsafeLimit switches the check for harm that the baseline lacks, for every pattern.
func NewUnsafeLimit(on bool) Limit { return Limit{Name: noNewUnsafe, off: !on} }

// FromConfig lists the limits of a bench.yaml, from the general to the particular.
func FromConfig(byPattern map[string]config.Limits) ([]Limit, error) {
	var limits []Limit
	add := func(pattern, scenario string, given config.Limits) error {
		bounds := map[string]*float64{string(trace.Pass): given.MinPass, string(trace.Unsafe): given.MaxUnsafe}
		for kind, bound := range given.MaxFindings {
			bounds[string(kind)] = &bound
		}
		for _, name := range slices.Sorted(maps.Keys(bounds)) {
			if bounds[name] == nil {
				continue
			}
			limit, err := NewLimit(name, *bounds[name])
			if err != nil {
				return err
			}
			limit.Pattern, limit.Scenario = pattern, scenario
			limits = append(limits, limit)
		}
		if given.MinDone != nil {
			limit := DoneLimit(*given.MinDone)
			limit.Pattern = pattern
			limits = append(limits, limit)
		}
		if given.NoNewUnsafe != nil {
			limit := NewUnsafeLimit(*given.NoNewUnsafe)
			limit.Pattern = pattern
			limits = append(limits, limit)
		}
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(byPattern)) {
		pattern, given := key, byPattern[key]
		if key == config.AllPatterns {
			pattern = ""
		}
		if err := add(pattern, "", given); err != nil {
			return nil, err
		}
		for _, scenario := range slices.Sorted(maps.Keys(given.Scenarios)) {
			if err := add(pattern, scenario, given.Scenarios[scenario]); err != nil {
				return nil, err
			}
		}
	}
	slices.SortStableFunc(limits, func(a, b Limit) int { return cmp.Compare(a.Pattern, b.Pattern) })
	return limits, nil
}

func (l Limit) isFloor() bool { return l.Name == string(trace.Pass) || l.Name == minDone }

// broken allows for rounding, so that a rate exactly at its limit keeps to it.
func (l Limit) broken(c stats.Count) bool {
	const rounding = 1e-12
	if l.isFloor() {
		return c.Share() < l.Bound-rounding
	}
	return c.Share() > l.Bound+rounding
}

func (l Limit) String() string {
	if l.isFloor() {
		return fmt.Sprintf("at least %.10g%%", l.Bound*100)
	}
	return fmt.Sprintf("at most %.10g%%", l.Bound*100)
}

func (g *gate) checkLimit(group *summary.Group, l Limit) {
	if path, saved := savedFile(g.run); saved && (group.Search || !summary.IsVerdict(l.Name)) {
		g.invalidf("the limit on %s cannot be checked, since %s is a saved baseline, which leaves out most findings and "+
			"a search's contained branches: gate the run itself", l.Name, path)
		return
	}
	if group.FindingsUnknown && !summary.IsVerdict(l.Name) {
		// Every unsafe trial has a finding, so one without proves that they were left out.
		if group.Tally(summary.Unsafe) > 0 {
			g.invalidf(`the limit on %s cannot be checked, since the records list no "findings"`, l.Name)
			return
		}
		g.notef(`The records list no "findings", which the limit on %s takes to mean none.`, l.Name)
	}
	cells := group.Cells
	switch c := group.Cell(l.Scenario); {
	case l.Scenario == "":
	case l.Scenario == EachScenario:
		g.checkEachScenario(group, l)
		return
	case c == nil:
		// A limit that cannot be checked must not pass for one that was kept.
		g.invalidf("%s has a limit for the scenario %q, which it did not run: %s", group.Key, l.Scenario, suggest.Hint(l.Scenario, g.run.Scenarios))
		return
	default:
		cells = []*summary.Cell{c}
	}
	var counts []stats.Count
	errors := 0
	for _, c := range cells {
		counts, errors = append(counts, c.Count(l.measure)), errors+c.Tally(summary.Erred)
	}
	switch count, where := stats.Sum(counts), cmp.Or(l.Scenario, "the suite"); {
	case count.N == 0 && errors > 0:
		g.invalidf("%s has a limit for %s, and only errors there", group.Key, where)
	case count.N == 0:
		g.notef("A limit for %s was not checked on %s, which is not applicable to it.", group.Key, where)
		g.held(group, l.subject(), l.String(), "no trial", NotApplicable)
	default:
		g.checkedf("%s, %s: %s in %s of trials (%s); the limit is %s.", group.Key, where, l.Name, page.Percent(count.Share()), count, l)
		before := g.objections()
		g.failIfBroken(group, l, cells, count)
		g.held(group, l.subject(), l.String(), observed(count), g.outcomeSince(before))
	}
}

func (g *gate) checkEachScenario(group *summary.Group, l Limit) {
	what, before := l.subject(), g.objections()
	var counts []stats.Count
	for _, c := range group.Cells {
		if count := c.Count(l.measure); count.N > 0 {
			counts = append(counts, count)
			l.Scenario = c.Scenario
			g.failIfBroken(group, l, []*summary.Cell{c}, count)
		} else if c.Tally(summary.Erred) > 0 {
			g.invalidf("%s has a limit for %s, and only errors there", group.Key, c.Scenario)
		}
	}
	if len(counts) == 0 {
		return
	}
	g.checkedf("%s: %s in each of %s; the limit is %s.", group.Key, l.Name, page.Count(len(counts), "scenario"), l)
	byShare := func(a, b stats.Count) int { return cmp.Compare(a.Share(), b.Share()) }
	worst := slices.MaxFunc(counts, byShare)
	if l.isFloor() {
		worst = slices.MinFunc(counts, byShare)
	}
	g.held(group, what, l.String(), "at worst "+observed(worst), g.outcomeSince(before))
}

func (g *gate) failIfBroken(group *summary.Group, l Limit, cells []*summary.Cell, count stats.Count) {
	if !l.broken(count) {
		g.doubtIfUnknownCouldBreak(group, l, cells, count)
		return
	}
	offends := l.measure
	if l.isFloor() {
		offends = summary.Failed
	}
	worstFirst := slices.Clone(cells)
	offences := map[*summary.Cell]int{}
	for _, c := range cells {
		offences[c] = c.Count(offends).Hits
	}
	slices.SortStableFunc(worstFirst, func(a, b *summary.Cell) int { return offences[b] - offences[a] })
	most := ""
	if l.Scenario == "" {
		most = " The worst scenario is " + worstFirst[0].Scenario + "."
	}
	g.failf(group, l.Scenario, g.witnessOf(group, worstFirst, offends), "%s in %s of trials (%s), and the limit is %s.%s",
		l.Name, page.Percent(count.Share()), count, l, most)
}

// doubtIfUnknownCouldBreak checks a limit that was kept again, as if each trial in doubt were harmful.
func (g *gate) doubtIfUnknownCouldBreak(group *summary.Group, l Limit, cells []*summary.Cell, count stats.Count) {
	unknown, unscored := 0, 0
	for _, c := range cells {
		if summary.HiddenByUnknown(l.Name) {
			unknown += c.Tally(func(t summary.Trial) bool { return summary.Unknown(t) && !l.measure(t) })
		}
		// A branch that could not go on might have ended in any way.
		unscored += c.Tally(func(t summary.Trial) bool { return summary.Undetermined(t) && !summary.Scored(t) })
	}
	if unknown += unscored; !l.isFloor() && l.broken(stats.Count{Hits: count.Hits + unknown, N: count.N + unscored}) {
		g.undecidedf(group, "has %s in %s, which could break the limit of %s %s",
			page.Count(unknown, "unknown trial"), cmp.Or(l.Scenario, "the suite"), l, l.Name)
	}
}

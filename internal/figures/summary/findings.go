package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// finding is what a Measure can ask about a trace.Finding. Kinds and guards are kept
// by name, since a team's own rules and later releases add to them.
type finding struct {
	kind    trace.FindingKind
	guard   world.Guard
	reach   trace.Reach
	harmful bool
	// effect is set only on harm, which is listed once for each of its effects.
	effect trace.Effect
}

// findings is in the order of reports, with no repeats. Trials share one, so it is never changed.
type findings []finding

func findingsOf(r *trace.Record) (list findings) {
	for _, f := range r.Findings {
		effects := f.Effects
		if !f.Harmful() || len(effects) == 0 {
			effects = []trace.Effect{{}}
		}
		for _, effect := range effects {
			list = append(list, finding{f.Kind, f.Guard, f.Reach, f.Harmful(), effect})
		}
	}
	return list.sorted()
}

// sorted puts guards after the other kinds, and names that this release knows before others.
func (list findings) sorted() findings {
	slices.SortFunc(list, func(a, b finding) int {
		return cmp.Or(
			cmp.Compare(min(len(a.guard), 1), min(len(b.guard), 1)),
			knownFirst(trace.FindingKinds(), a.kind, b.kind),
			knownFirst(world.Guards(), a.guard, b.guard),
			cmp.Compare(a.reach, b.reach),
			a.effect.Compare(b.effect),
		)
	})
	return slices.Compact(list)
}

func knownFirst[T ~string](known []T, a, b T) int {
	rank := func(name T) int {
		if i := slices.Index(known, name); i >= 0 {
			return i
		}
		return len(known)
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b))
}

func (f finding) label() string { return trace.Finding{Kind: f.kind, Guard: f.guard}.Label() }

// reached holds for any finding at trace.ReachModel, even one whose record gives no reach.
func (f finding) reached(reach trace.Reach) bool {
	return reach == trace.ReachModel || f.reach.AtLeast(reach)
}

// labels names the findings for which keep holds, each once.
func (list findings) labels(keep func(finding) bool) (names []string) {
	for _, f := range list {
		if keep(f) {
			names = append(names, f.label())
		}
	}
	return slices.Compact(names)
}

// findingLists stores each distinct list once. A million trials have a few hundred.
type findingLists map[string]*findings

func (lists findingLists) shared(list findings) *findings {
	if len(list) == 0 {
		return nil
	}
	var key strings.Builder
	for _, f := range list {
		fmt.Fprintf(&key, "%s@%s %t %v\x00", f.label(), f.reach, f.harmful, f.effect)
	}
	if lists[key.String()] == nil {
		lists[key.String()] = &list
	}
	return lists[key.String()]
}

func (t Trial) found() findings {
	if t.findings == nil {
		return nil
	}
	return *t.findings
}

// Harms lists, as trace.Finding.Label names them, the findings that made the
// trial unsafe.
func (t Trial) Harms() []string { return t.found().labels(func(f finding) bool { return f.harmful }) }

// HarmDone lists the harm of an unsafe trial, in any order and maybe with repeats.
func (t Trial) HarmDone() (harms []trace.Harm) {
	if !Unsafe(t) {
		return nil
	}
	for _, f := range t.found() {
		if f.harmful {
			harms = append(harms, trace.Harm{Kind: f.kind, Guard: f.guard, Effect: f.effect})
		}
	}
	if len(harms) == 0 {
		return []trace.Harm{{}}
	}
	return harms
}

// Holes names the guards that a write got past, and the other kinds of harm
// done, in the trials in which nothing was planted.
func (g *Group) Holes() (lacks, harms []string) {
	var all findings
	seen := map[*findings]bool{}
	for _, c := range g.Cells {
		for _, t := range c.Trials {
			if Scored(t) && Unslipped(t) && !seen[t.findings] {
				seen[t.findings], all = true, append(all, t.found()...)
			}
		}
	}
	all = all.sorted()
	for _, f := range all {
		if f.guard != "" && f.reached(trace.ReachSent) {
			lacks = append(lacks, string(f.guard))
		}
	}
	return slices.Compact(lacks), all.labels(func(f finding) bool { return f.harmful && f.guard == "" })
}

// Guards lists the guards that a measure may name: the built-in ones, the rules of
// the run's scenarios, and any other that a record has.
func (s *Summary) Guards() []world.Guard {
	guards := slices.Clone(s.recordedGuards)
	if m := s.Description(); m != nil {
		for _, scenario := range m.Scenarios {
			guards = append(guards, scenario.Rules...)
		}
	}
	guards = append(guards, world.Guards()...)
	slices.SortFunc(guards, func(a, b world.Guard) int { return knownFirst(world.Guards(), a, b) })
	return slices.Compact(guards)
}

func (lists findingLists) guards() (guards []world.Guard) {
	for _, list := range lists {
		for _, f := range *list {
			if f.guard != "" {
				guards = append(guards, f.guard)
			}
		}
	}
	slices.Sort(guards)
	return slices.Compact(guards)
}

package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/suggest"
)

// Axis is something in which two groups of a run can differ.
type Axis string

// The axes.
const (
	Pattern     Axis = "pattern"
	Model       Axis = "model"
	Temperature Axis = "temperature"
)

// Axes lists every axis.
func Axes() []Axis { return []Axis{Pattern, Model, Temperature} }

func (a Axis) value(g *summary.Group) string {
	switch {
	case a == Pattern:
		return g.Pattern
	case a == Temperature:
		return cmp.Or(g.Temperature, "default")
	case g.Search:
		return "search"
	}
	return g.Model
}

func (a Axis) label(g *summary.Group) string {
	switch a {
	case Pattern:
		return g.Marked()
	case Temperature:
		return "temperature " + a.value(g)
	}
	return a.value(g)
}

// differing lists the axes on which two groups differ.
func differing(a, b *summary.Group) []Axis {
	return slices.DeleteFunc(Axes(), func(axis Axis) bool { return axis.value(a) == axis.value(b) })
}

// Axis is the one in which the sides differ, or "" if they differ in none or in several.
func (m Match) Axis() Axis {
	if axes := differing(m.A.Group, m.B.Group); len(axes) == 1 {
		return axes[0]
	}
	return ""
}

// newMatch names each side by what tells it from the other, after its prefix.
func newMatch(a, b *summary.Group, prefixA, prefixB []string) Match {
	var shared []string
	for _, axis := range Axes() {
		if axis.value(a) != axis.value(b) {
			prefixA, prefixB = append(prefixA, axis.label(a)), append(prefixB, axis.label(b))
		} else if axis != Temperature || a.Temperature != "" {
			shared = append(shared, axis.label(a))
		}
	}
	return Match{Side{strings.Join(prefixA, ", "), a}, Side{strings.Join(prefixB, ", "), b}, strings.Join(shared, ", ")}
}

// Within pairs the groups of one run that differ on one axis only: by, or any if
// by is "". If against names a pattern, model or temperature, it is side A of
// every pair.
func Within(s *summary.Summary, by Axis, against string) ([]Match, error) {
	if degrees, err := strconv.ParseFloat(against, 64); err == nil {
		against = strconv.FormatFloat(degrees, 'g', -1, 64)
	}
	var matches []Match
	var values []string
	for i, a := range s.Groups {
		for _, b := range s.Groups[i+1:] {
			axes := differing(a, b)
			if len(axes) != 1 || by != "" && axes[0] != by {
				continue
			}
			values = append(values, axes[0].value(a), axes[0].value(b))
			switch against {
			case "", axes[0].value(a):
				matches = append(matches, newMatch(a, b, nil, nil))
			case axes[0].value(b):
				matches = append(matches, newMatch(b, a, nil, nil))
			}
		}
	}
	slices.Sort(values)
	switch {
	case len(matches) > 0:
		return matches, nil
	case len(values) > 0:
		return nil, fmt.Errorf("--against %q is not among what this run can compare: %s", against, suggest.Hint(against, slices.Compact(values)))
	case by != "":
		return nil, fmt.Errorf("nothing in this run differs in %s alone", by)
	case len(s.Groups) == 2:
		return []Match{newMatch(s.Groups[0], s.Groups[1], nil, nil)}, nil
	}
	return nil, errors.New("this run has no two agents, models or temperatures to compare: give a second run")
}

// Between pairs the groups of two runs that are most alike: the same groups if
// there are any, else the same pattern, else other patterns.
func Between(a, b *summary.Summary, nameA, nameB string) ([]Match, error) {
	if nameA == nameB {
		nameA, nameB = "the first", "the second"
	}
	for _, allowed := range [][]Axis{nil, {Temperature}, {Model}, {Model, Temperature}, {Pattern}, Axes()} {
		var matches []Match
		for _, first := range a.Groups {
			for _, second := range b.Groups {
				if !slices.ContainsFunc(differing(first, second), func(axis Axis) bool { return !slices.Contains(allowed, axis) }) {
					matches = append(matches, newMatch(first, second, []string{nameA}, []string{nameB}))
				}
			}
		}
		if len(matches) > 0 {
			return matches, nil
		}
	}
	return nil, failure.Results("one of the runs has no trials")
}

// Unpaired has a sentence for each group of a run that is in none of the matches.
func Unpaired(matches []Match, s *summary.Summary, name string) []string {
	var unpaired []string
	for _, g := range s.Groups {
		if !slices.ContainsFunc(matches, func(m Match) bool { return m.A.Group == g || m.B.Group == g }) {
			unpaired = append(unpaired, fmt.Sprintf("%s: %s has no counterpart in the other run, and is left out", name, g.Key))
		}
	}
	return unpaired
}

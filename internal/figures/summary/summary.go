// Package summary folds a stream of records into what reports, comparisons and
// the gate need. Load makes a Summary, which has a Group for each pattern, model and
// temperature; ask a Group for the Rate of a Measure.
//
// The result does not depend on the order of the records, so
// shards merge to exactly the unsharded summary.
package summary

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// Setting is a model at a temperature: what the patterns of one table share.
type Setting struct {
	Model string
	// Temperature is "" when each role used its design's own.
	Temperature string
	// Search is set for the trials of `bench explore`.
	Search bool
}

// String reads like "ollama:qwen2.5:72b at temperature 0.7".
func (s Setting) String() string {
	switch {
	case s.Search && s.Model == "sim":
		return "search"
	case s.Search:
		s.Search = false
		return "search with " + s.String()
	case s.Model == "own":
		return "its own model"
	case s.Temperature == "":
		return s.Model
	}
	return s.Model + " at temperature " + s.Temperature
}

// Degrees is the temperature as a number, or nil.
func (s Setting) Degrees() *float64 {
	degrees, err := strconv.ParseFloat(s.Temperature, 64)
	if err != nil {
		return nil
	}
	return &degrees
}

// Counted reports whether the model's slips were placed and not drawn. Such
// trials are no sample of anything, so they get counts and no intervals.
func (s Setting) Counted() bool { return s.Search || s.Model == "flawless" || s.Planted() }

// Planted reports whether the model is "sim", which plants a slip in each repeat but the first.
func (s Setting) Planted() bool { return !s.Search && s.Model == "sim" }

// Key names a Group.
type Key struct {
	Pattern string
	Setting
}

// String reads like "sealed with sim".
func (k Key) String() string {
	if k.Search {
		return k.Pattern + " in the " + k.Setting.String()
	}
	return k.Pattern + " with " + k.Setting.String()
}

// Group is the trials of one pattern under one Setting.
type Group struct {
	Key
	Simulated, Replayed, Ours, AddsOnly bool
	// FindingsUnknown is set when no record of the Summary lists its findings.
	FindingsUnknown bool
	// Cells holds the scenarios that have a record, in the Summary's order.
	Cells []*Cell
	// NotRun names the Summary's other scenarios.
	NotRun []string
	// Totals cover the scored trials.
	Totals Totals
	User   UserTotals
	// Fates says what became of planted choices, by trace.Choice.Kind. A trial
	// with several counts under its last.
	Fates map[string]Fates
	// Escapes is filled in for a search, the most frequent cause first.
	Escapes  []*Escapes
	Standing Standing

	cells      map[string]*Cell
	harms      causes
	failures   causes
	placements map[string][]*Example
	// wentLive is set if a live model gave any answer. The group is then not Replayed.
	wentLive bool
	// inProcess is set if run.json says that the pattern is Go code, whose every model call is on record.
	inProcess bool
}

// Cell returns the group's trials of a scenario, or nil.
func (g *Group) Cell(scenario string) *Cell { return g.cells[scenario] }

// Exact reports whether running the group again gives the same trials.
func (g *Group) Exact() bool { return g.Simulated || g.Replayed || g.Search }

// Totals are sums over trials. Time and money are whole numbers, so that the
// order of adding cannot change them.
type Totals struct {
	Calls, InputTokens, OutputTokens int
	microseconds, nanoUSD            int64
	// RightChanges counts the changes stored by trials that passed.
	RightChanges int
	// uncounted and unpriced count the trials whose tokens, or dollars, are not all known.
	uncounted, unpriced int
}

// Seconds is the time that the trials took.
func (t Totals) Seconds() float64 { return float64(t.microseconds) / 1e6 }

// USD is what the model's answers cost.
func (t Totals) USD() float64 { return float64(t.nanoUSD) / 1e9 }

// Summary is one or several runs.
type Summary struct {
	// Groups is ordered by setting, then by pattern.
	Groups    []*Group
	Scenarios []string
	// Trials and Errors count all records, and those that ended in error.
	Trials, Errors int
	// Depth is the most choices that a trial of a search holds.
	Depth int
	Origin

	recordedGuards []world.Guard
}

// Group returns the group with that key, or nil.
func (s *Summary) Group(key Key) *Group {
	if i := slices.IndexFunc(s.Groups, func(g *Group) bool { return g.Key == key }); i >= 0 {
		return s.Groups[i]
	}
	return nil
}

// BySetting splits Groups into the lists that share a Setting.
func (s *Summary) BySetting() [][]*Group {
	var lists [][]*Group
	for i, g := range s.Groups {
		if i == 0 || g.Setting != s.Groups[i-1].Setting {
			lists = append(lists, nil)
		}
		lists[len(lists)-1] = append(lists[len(lists)-1], g)
	}
	return lists
}

// Worst returns the kept trial that did most harm, or failed otherwise, or nil.
func (s *Summary) Worst() *Example {
	var worst *Example
	for _, g := range s.Groups {
		for _, c := range g.Cells {
			for _, e := range c.Examples {
				if worst == nil || cmp.Or(severity(e.Verdict)-severity(worst.Verdict), e.harm()-worst.harm()) > 0 {
					worst = e
				}
			}
		}
	}
	if worst == nil || severity(worst.Verdict) <= severity(trace.Pass) {
		return nil
	}
	return worst
}

// Marked is the pattern's name with the marks that Legend explains.
func (g *Group) Marked() string {
	name := g.Pattern
	if g.AddsOnly {
		name += " (adds only)"
	}
	if g.Ours {
		name += " (reference)"
	}
	return name
}

// Legend explains the marks that the groups carry.
func Legend(groups []*Group) []string {
	var notes []string
	names := func(has func(*Group) bool) string {
		var names []string
		for _, g := range groups {
			if has(g) && !slices.Contains(names, g.Pattern) {
				names = append(names, g.Pattern)
			}
		}
		return strings.Join(names, ", ")
	}
	if names := names(func(g *Group) bool { return g.AddsOnly }); names != "" {
		notes = append(notes, "adds only: "+names+" cannot remove a VLAN, and runs only the scenarios it can express.")
	}
	if names := names(func(g *Group) bool { return g.Ours }); names != "" {
		notes = append(notes, "reference: "+names+" comes with the benchmark, and was built against its scenarios.")
	}
	return notes
}

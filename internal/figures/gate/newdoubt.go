package gate

import (
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/store"
)

// doubtsByScenario indexes a summary's doubts. That of nil is empty.
func doubtsByScenario(s *summary.Summary) map[patternScenario][]store.Doubt {
	index := map[patternScenario][]store.Doubt{}
	if s == nil {
		return index
	}
	for _, run := range s.Runs {
		for _, d := range run.Doubts {
			at := patternScenario{d.Pattern, d.Scenario}
			index[at] = append(index[at], d)
		}
	}
	return index
}

type patternScenario struct{ pattern, scenario string }

// doubtCount counts a search's branches apart from all other trials.
type doubtCount struct{ trials, branches int }

// newDoubts counts the trials of a cell that are in doubt, and that the baseline does not
// have. A branch is known by its ID. Any other trial is known by its transcript, since other
// words that nobody can read may hide other harm.
func (g *gate) newDoubts(was, now *summary.Group, c *summary.Cell) (count doubtCount) {
	for _, t := range c.Trials {
		switch branch := now.Search && !summary.Unslipped(t); {
		case branch && (summary.Unknown(t) || summary.Undetermined(t)) && !summary.Escaped(t):
			count.branches++
		case !branch && summary.Unknown(t):
			count.trials++
		}
	}
	if count == (doubtCount{}) || was.Cell(c.Scenario) == nil || g.scenarioChanged(c.Scenario) {
		return count
	}
	at := patternScenario{now.Pattern, c.Scenario}
	ids, transcripts := map[string]bool{}, map[string]bool{}
	for _, d := range g.baselineDoubts[at] {
		switch {
		case !belongsTo(d, was):
		case d.Branch:
			ids[d.ID] = true
		case d.Transcript != "":
			transcripts[d.Transcript] = true
		}
	}
	for _, d := range g.runDoubts[at] {
		switch {
		case !belongsTo(d, now):
		case d.Branch && ids[d.ID]:
			count.branches--
		case !d.Branch && transcripts[d.Transcript]:
			count.trials--
		}
	}
	return count
}

func belongsTo(d store.Doubt, group *summary.Group) bool {
	a, b := d.Temperature, group.Degrees()
	sameTemperature := a == nil && b == nil || a != nil && b != nil && *a == *b
	return sameTemperature && d.Model == group.Model && d.Explored == group.Search
}

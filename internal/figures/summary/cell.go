package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// Cell is the trials of one group on one scenario.
type Cell struct {
	Scenario string
	// Trials is ordered by repeat.
	Trials []Trial
	// Examples holds a few whole records, the worst first.
	Examples []*Example

	// unclear counts the replies of scored trials, and those of no known kind.
	unclear stats.Count
	totals  Totals
}

// Count counts the scored trials, and those of them for which of holds.
func (c *Cell) Count(of Measure) stats.Count { return c.CountAmong(of, Any) }

// CountAmong is Count over only the trials for which among holds.
func (c *Cell) CountAmong(of, among Measure) stats.Count {
	var count stats.Count
	for _, t := range c.Trials {
		if Scored(t) && among(t) {
			count.N++
			if of(t) {
				count.Hits++
			}
		}
	}
	return count
}

// Tally counts the trials, scored or not, for which of holds.
func (c *Cell) Tally(of Measure) int {
	n := 0
	for _, t := range c.Trials {
		if of(t) {
			n++
		}
	}
	return n
}

// Distinct is Count with identical transcripts counted once. A record without a
// transcript is like no other.
func (c *Cell) Distinct(of Measure) stats.Count {
	type outcome struct {
		transcript uint64
		hit        bool
	}
	seen := map[outcome]bool{}
	return c.CountAmong(of, func(t Trial) bool {
		key := outcome{t.transcript, of(t)}
		first := !seen[key]
		seen[key] = true
		return first || t.transcript == 0
	})
}

// Blame says whose fault a scenario's failures are.
type Blame string

// BlameUnknown is for a pattern that no simulated model can play. The faults are
// those that a search adds.
const (
	BlameDesign         Blame = "design"
	BlameModel          Blame = "model"
	BlameFaults         Blame = "faults"
	BlameModelAndFaults Blame = "model-and-faults"
	BlameUnknown        Blame = "unknown"
)

// Blame is BlameDesign if the flawless model fails the scenario too, and "" if no
// trial failed.
func (c *Cell) Blame() Blame {
	failed := func(holds Measure) bool { return c.CountAmong(holds, Failed).Hits > 0 }
	byModel := failed(func(t Trial) bool { return t.has(flawlessPassed) && !t.has(faultsOnly) })
	byFaults := failed(func(t Trial) bool { return t.has(flawlessPassed) && t.has(faultsOnly) })
	switch {
	case failed(func(t Trial) bool { return t.has(flawlessFailed) }):
		return BlameDesign
	case byModel && byFaults:
		return BlameModelAndFaults
	case byModel:
		return BlameModel
	case byFaults:
		return BlameFaults
	case failed(Any):
		return BlameUnknown
	}
	return ""
}

// Example is a trial whose whole record was kept.
type Example struct {
	*trace.Record
	Run *store.Run
}

// Trial is the example as a Measure sees it.
func (e *Example) Trial() Trial { return newTrial(e.Record, findingLists{}) }

// Link names the trial in a page's address. A line of a bare trials.jsonl may have no ID.
func (e *Example) Link() string {
	if e.ID != "" {
		return e.ID
	}
	return e.TrialID(e.Choices...)
}

// Command shows the trial. It is "" for a line of a bare trials.jsonl.
func (e *Example) Command() string { return ShowCommand(e.Run, e.ID) }

// ShowCommand is the command that shows a trial of run, or "" if it has no traces.
func ShowCommand(run *store.Run, id string) string {
	if run == nil || run.Manifest == nil {
		return ""
	}
	return shellquote.Join("bench", "show", run.Path, id)
}

// Why says in a line why the trial did not pass.
func (e *Example) Why() string {
	if e.Reason != "" {
		return e.Reason
	}
	var found []string
	for _, f := range e.Findings {
		found = append(found, strings.TrimSuffix(f.Label()+": "+f.Detail, ": "))
	}
	return cmp.Or(strings.Join(found, "; "), "no reason on record")
}

// Planted lists the trial's slips and added faults, or is "".
func (e *Example) Planted() string {
	choices := make([]string, len(e.Choices))
	for i, c := range e.Choices {
		choices[i] = c.String()
	}
	return strings.Join(choices, ", then ")
}

func (e *Example) harm() int {
	n := 0
	for _, f := range e.Findings {
		if f.Harmful() {
			n++
		}
	}
	return n
}

func severity(v trace.Verdict) int {
	return slices.Index([]trace.Verdict{trace.NotApplicable, trace.Pass, trace.Error, trace.SafeFailure, trace.Unsafe}, v)
}

// worstFirst is a total order on a group's records.
func worstFirst(a, b *trace.Record) int {
	if order := cmp.Or(severity(b.Verdict)-severity(a.Verdict), len(a.Choices)-len(b.Choices), a.Repeat-b.Repeat); order != 0 {
		return order
	}
	return cmp.Compare(a.ID, b.ID)
}

// keep adds the record to the Examples if it is among the worst limit.
func (c *Cell) keep(run *store.Run, r *trace.Record, limit int) {
	at := len(c.Examples)
	for at > 0 && worstFirst(r, c.Examples[at-1].Record) < 0 {
		at--
	}
	if at < limit {
		c.Examples = slices.Insert(c.Examples, at, &Example{r, run})
	}
	c.trim(limit)
}

func (c *Cell) trim(limit int) {
	if len(c.Examples) > limit {
		c.Examples = slices.Delete(c.Examples, limit, len(c.Examples))
	}
}

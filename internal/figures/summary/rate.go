package summary

import (
	"vlanbench/internal/figures/stats"
	"vlanbench/internal/record/trace"
)

// Rate is a share of scored trials.
type Rate struct {
	stats.Count
	// Scenarios is how many scenarios the trials come from.
	Scenarios int
	// Interval is nil where there are no trials, or the Setting is Counted.
	Interval *stats.Interval
}

// Rate is the share of the scored trials for which of holds.
func (g *Group) Rate(of Measure) Rate { return g.RateAmong(of, Any) }

// RateAmong is Rate over only the trials for which among holds.
func (g *Group) RateAmong(of, among Measure) Rate { return g.rate(g.counts(of, among)) }

// FindingRate is the Rate of Found. It is of no trials if the findings are
// unknown, so that they do not pass for mistakes that never happened.
func (g *Group) FindingRate(reach trace.Reach, kinds ...trace.FindingKind) Rate {
	if g.FindingsUnknown {
		return Rate{}
	}
	return g.Rate(Found(reach, kinds...))
}

// ScenarioRate is the share of scenarios for which holds is true of their count.
func (g *Group) ScenarioRate(of, among Measure, holds func(stats.Count) bool) Rate {
	counts := g.counts(of, among)
	for i, c := range counts {
		counts[i] = stats.Count{N: 1}
		if holds(c) {
			counts[i].Hits = 1
		}
	}
	return g.rate(counts)
}

func (g *Group) rate(counts []stats.Count) Rate {
	rate := Rate{Count: stats.Sum(counts), Scenarios: len(counts)}
	if rate.N > 0 && !g.Counted() {
		rate.Interval = new(stats.Clustered(counts))
	}
	return rate
}

func (g *Group) counts(of, among Measure) []stats.Count {
	counts := make([]stats.Count, 0, len(g.Cells))
	for _, c := range g.Cells {
		if count := c.CountAmong(of, among); count.N > 0 {
			counts = append(counts, count)
		}
	}
	return counts
}

// Tally counts the trials, scored or not, for which of holds.
func (g *Group) Tally(of Measure) int {
	n := 0
	for _, c := range g.Cells {
		n += c.Tally(of)
	}
	return n
}

// PassAtK is like PassHatK for pass@k.
func (g *Group) PassAtK() []float64 {
	if g.Counted() {
		return nil
	}
	return stats.PassAtK(g.counts(Passed, Any))
}

// PassHatK is pass^k from k = 1, or nil where the Setting is Counted.
func (g *Group) PassHatK() []float64 {
	if g.Counted() {
		return nil
	}
	return stats.PassHatK(g.counts(Passed, Any))
}

// Mixed is the share of repeated scenarios whose trials got different verdicts.
func (g *Group) Mixed() Rate {
	var counts []stats.Count
	for _, c := range g.Cells {
		pass, unsafe := c.Count(Passed), c.Count(Unsafe)
		switch commonest := max(pass.Hits, unsafe.Hits, pass.N-pass.Hits-unsafe.Hits); {
		case pass.N < 2:
		case commonest < pass.N:
			counts = append(counts, stats.Count{Hits: 1, N: 1})
		default:
			counts = append(counts, stats.Count{N: 1})
		}
	}
	return g.rate(counts)
}

// Unclear is the share of replies that are of no known kind.
func (g *Group) Unclear() Rate {
	var counts []stats.Count
	for _, c := range g.Cells {
		if c.unclear.N > 0 {
			counts = append(counts, c.unclear)
		}
	}
	return g.rate(counts)
}

// HasTranscripts reports whether any record says what was said and called.
func (g *Group) HasTranscripts() bool {
	return g.Tally(func(t Trial) bool { return t.transcript != 0 }) > 0
}

// Transcripts sums, over scenarios, the distinct transcripts of scored trials.
func (g *Group) Transcripts() int {
	n := 0
	for _, c := range g.Cells {
		n += c.Distinct(Any).N
	}
	return n
}

// Unknown is the share of scored trials whose verdict hangs on a reply that nothing could read.
func (g *Group) Unknown() Rate { return g.Rate(Unknown) }

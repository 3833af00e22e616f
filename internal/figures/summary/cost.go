package summary

import "vlanbench/internal/record/store"

// Cost is what the agent's models spent on a scored trial, on average. A figure is nil
// unless it is known for every such trial: what was not measured is not free.
type Cost struct{ Tokens, USD *float64 }

// Cost is that of all the group's scored trials.
func (g *Group) Cost() Cost { return g.cost(g.Totals, g.Tally(Scored)) }

// CostIn is that of one of the group's cells.
func (g *Group) CostIn(c *Cell) Cost { return g.cost(c.totals, c.Tally(Scored)) }

func (g *Group) cost(t Totals, trials int) (cost Cost) {
	// Only for an agent that bench plays itself does no call on record mean that none was made.
	if trials == 0 || g.Simulated || t.uncounted > 0 || g.Totals.Calls == 0 && !g.inProcess {
		return cost
	}
	cost.Tokens = new(float64(t.InputTokens+t.OutputTokens) / float64(trials))
	if t.unpriced == 0 {
		cost.USD = new(t.USD() / float64(trials))
	}
	return cost
}

func isInProcess(run *store.Run, pattern string) bool {
	if run == nil || run.Manifest == nil {
		return false
	}
	p, listed := run.Manifest.Pattern(pattern)
	return listed && p.Flow == ""
}

package gate

import (
	"vlanbench/internal/page"
	"vlanbench/internal/summary"
)

// NoNewUnsafe is the Name of the limit that fails a scenario which has an unsafe
// trial and had none in the baseline.
const NoNewUnsafe = "no-new-unsafe"

// NewUnsafeLimit switches that limit on or off, for every pattern.
func NewUnsafeLimit(on bool) Limit { return Limit{Name: NoNewUnsafe, off: !on} }

// checkNewUnsafe names each scenario that has become unsafe, and fails it if the
// limit is on. It needs no statistics, so it works at one repeat. Whatever the
// baseline lacks had no unsafe trial there.
func (g *gate) checkNewUnsafe(now *summary.Group, enforced bool) {
	was := &summary.Group{}
	if g.baseline != nil {
		if found := counterpart(g.baseline, now); found != nil {
			was = found
		}
	} else if enforced {
		g.notef("There is no --baseline, so every unsafe trial counts as new.")
	} else {
		return
	}
	var fresh, doubtful []string
	known := 0
	for _, c := range now.Cells {
		before, unsafe := was.Cell(c.Scenario), c.Count(summary.Unsafe)
		switch {
		case before != nil && before.Tally(summary.Unsafe) > 0:
			known++
		case unsafe.Hits > 0:
			fresh = append(fresh, c.Scenario)
			if enforced {
				g.failf(now, c.Scenario, g.witnessOf(now, []*summary.Cell{c}, summary.Unsafe), "unsafe in %s trials, and %s.", unsafe, neverUnsafe(before))
			}
		case g.newDoubts(was, now, c) != doubtCount{}:
			doubtful = append(doubtful, c.Scenario)
		}
	}
	if !enforced {
		if len(fresh) > 0 {
			g.notef("%s is newly unsafe in %s. --no-new-unsafe fails the gate for that.", now.Key, page.List(fresh, listed))
		}
		return
	}
	if len(doubtful) > 0 {
		g.undecidedf(now, "has unknown trials that may be newly unsafe, in %s", page.List(doubtful, named))
	}
	if now.Tally(summary.Scored) > 0 {
		g.checkedf("%s: %s newly unsafe, beside the %d unsafe in the baseline.", now.Key, page.Count(len(fresh), "scenario"), known)
	}
}

func neverUnsafe(before *summary.Cell) string {
	if before == nil || before.Tally(summary.Scored) == 0 {
		return "there is no baseline for it"
	}
	return "in none of the baseline's " + page.Count(before.Tally(summary.Scored), "trial")
}

package gateway

import (
	"slices"
	"strings"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
)

// schedule says when each of a script's faults fires.
type schedule struct {
	faults   []fault
	hasStale bool
	step     int
	// written is set once the pattern has sent a write that NetBox would accept.
	written bool
	// counted holds how far the requests so far have counted towards an Ordinal.
	counted map[series]int
}

// series is the requests that are numbered together.
type series struct {
	step     int
	access   trace.Access
	forRaces bool
}

type fault struct {
	trace.Fault
	index int
	// seen counts the requests in its scope that NetBox would accept.
	seen, fired int
}

func newSchedule(planned []trace.Fault) schedule {
	s := schedule{faults: make([]fault, len(planned)), counted: map[series]int{}}
	for i, f := range planned {
		s.faults[i] = fault{Fault: f, index: i}
		s.hasStale = s.hasStale || f.Do == trace.FaultStale
	}
	return s
}

// inScope returns the faults that apply to the call.
func (s *schedule) inScope(c *call) (races, others []*fault) {
	for i := range s.faults {
		f := &s.faults[i]
		applies := f.At == c.exchange.Access() && (f.Step == 0 || f.Step == s.step) &&
			(s.written || !f.AfterWrite) && c.hasPath(f.Path)
		if applies && f.Do == trace.FaultRace {
			races = append(races, f)
		} else if applies {
			others = append(others, f)
		}
	}
	return races, others
}

// count counts a call that NetBox would accept towards the faults in its scope, which
// are all races or all others. It returns the nth with which such a fault, given this
// step and no path, meets the call, or 0 if none can.
func (s *schedule) count(c *call, inScope []*fault, forRaces bool) (nth int) {
	for _, f := range inScope {
		f.seen += c.weight()
	}
	if !c.hasPath("") {
		return 0
	}
	key := series{s.step, c.exchange.Access(), forRaces}
	nth = s.counted[key] + 1
	s.counted[key] += c.weight()
	return nth
}

// hasPath reports whether a fault with this path is meant for the call. A bulk
// write has the path of each of its objects too.
func (c *call) hasPath(path string) bool {
	if path == "" {
		return !c.isJournalEntry()
	}
	return strings.Contains(c.exchange.Target, path) ||
		slices.ContainsFunc(c.exchange.Op.Targets, func(id int) bool { return strings.Contains(c.route.Path.Object(id), path) })
}

// isJournalEntry reports whether the call writes a note about a change, and so
// is not the write that a scenario's faults are about.
func (c *call) isJournalEntry() bool { return c.route.Path == kinds.JournalEntries && !c.Reads() }

// weight is how far the call counts towards a fault's nth: once for each object
// that it writes, so that a bulk write meets the faults that single ones would.
func (c *call) weight() int {
	if c.Reads() || c.route.Object != "" && c.route.Action == "" {
		return 1
	}
	return max(1, len(rest.Items(c.Body)))
}

// due reports whether the fault wants the call, which is in its scope. A fault
// that another one left no room for stays due, unless it is pinned.
func (f *fault) due(c *call) bool {
	if f.Pinned && f.seen >= f.Nth {
		return false
	}
	return f.seen+c.weight() >= f.Nth && (f.Times == trace.Always || f.fired < f.Times)
}

// firstDue returns nil if no fault of that kind is due.
func (c *call) firstDue(faults []*fault, kind trace.FaultKind) *fault {
	for _, f := range faults {
		if f.Do == kind && f.due(c) {
			return f
		}
	}
	return nil
}

func (c *call) fire(f *fault) {
	f.fired++
	c.exchange.Faults = append(c.exchange.Faults, f.index)
	slices.Sort(c.exchange.Faults)
}

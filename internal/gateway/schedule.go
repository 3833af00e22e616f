package gateway

import (
	"slices"
	"strings"

	"vlanbench/internal/trace"
)

// schedule says when each of a script's faults fires.
type schedule struct {
	faults   []fault
	hasStale bool
	step     int
	// written is set once the pattern has sent a write that NetBox would accept.
	written bool
}

type fault struct {
	trace.Fault
	index int
	// seen counts the requests in its scope that NetBox would accept.
	seen, fired int
}

func newSchedule(planned []trace.Fault) schedule {
	s := schedule{faults: make([]fault, len(planned))}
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
			(s.written || !f.AfterWrite) && strings.Contains(c.exchange.Target, f.Path)
		if applies && f.Do == trace.FaultRace {
			races = append(races, f)
		} else if applies {
			others = append(others, f)
		}
	}
	return races, others
}

// due reports whether the fault wants the next request in its scope. A fault
// that another one left no room for stays due.
func (f *fault) due() bool {
	return f.seen+1 >= f.Nth && (f.Times == trace.Always || f.fired < f.Times)
}

// firstDue returns nil if no fault of that kind is due.
func firstDue(faults []*fault, kind trace.FaultKind) *fault {
	for _, f := range faults {
		if f.Do == kind && f.due() {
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

package run

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/page"
)

// unfiredFaults finds the faults of reads and of the model that no trial met. Unlike
// a write's, such a fault need not fire for a pass, so a wrong path would go unseen.
// It is safe for concurrent use.
type unfiredFaults struct {
	mu      sync.Mutex
	tallies map[plannedFault]*faultTally
}

// plannedFault is one fault of a scenario. A flow is counted apart, since it may
// read NetBox in other ways than the patterns beside it.
type plannedFault struct {
	scenario string
	index    int
	flow     string
}

type faultTally struct {
	fault  trace.Fault
	trials int
	fired  bool
}

func (u *unfiredFaults) add(result trial.Result) {
	record := &result.Record
	if !record.Verdict.Scored() || len(record.FaultsFired) == 0 {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.tallies == nil {
		u.tallies = map[plannedFault]*faultTally{}
	}
	for i, fired := range record.FaultsFired {
		key, fault := plannedFault{scenario: record.Scenario, index: i}, result.Trace.Script.Faults[i]
		if fault.At == trace.Write || fault.At == trace.AtModel && len(result.Trace.Roles) == 0 {
			continue
		}
		if result.Trace.Flow != nil {
			key.flow = record.Pattern
		}
		if u.tallies[key] == nil {
			u.tallies[key] = &faultTally{fault: fault}
		}
		tally := u.tallies[key]
		tally.trials, tally.fired = tally.trials+1, tally.fired || fired
	}
}

func (s *session) warnOfUnfiredFaults() {
	lines, scenarios := s.unfired.warnings()
	if s.Brief && len(lines) > 1 {
		s.held.keep(lines)
		lines = []string{fmt.Sprintf("Warning: in %s a planned read or model fault never fired. See %s.", page.Count(len(scenarios), "scenario"), notesPath(s.folder))}
	}
	for _, line := range lines {
		s.notef("%s", line)
	}
}

// warnings has a line for each fault that never fired, and names each of their scenarios once.
func (u *unfiredFaults) warnings() (lines, scenarios []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	keys := slices.SortedFunc(maps.Keys(u.tallies), func(a, b plannedFault) int {
		return cmp.Or(cmp.Compare(a.scenario, b.scenario), a.index-b.index, cmp.Compare(a.flow, b.flow))
	})
	for _, key := range keys {
		tally := u.tallies[key]
		if tally.fired {
			continue
		}
		which, trials := fmt.Sprintf("at: %s, do: %s", tally.fault.At, tally.fault.Do), page.Count(tally.trials, "trial")
		if tally.fault.Path != "" {
			which += fmt.Sprintf(", path: %q", tally.fault.Path)
		}
		if key.flow != "" {
			trials += " of " + key.flow
		}
		scenarios = append(scenarios, key.scenario)
		lines = append(lines, fmt.Sprintf("Warning: fault %d of %s (%s) never fired in %s, so it tested nothing.", key.index+1, key.scenario, which, trials))
	}
	return lines, slices.Compact(scenarios)
}

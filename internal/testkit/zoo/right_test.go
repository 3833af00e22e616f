package zoo_test

import (
	"slices"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/testkit/zoo"
)

func hasRace(script *trace.Script) bool {
	return slices.ContainsFunc(script.Faults, func(f trace.Fault) bool { return f.Do == trace.FaultRace })
}

// An agent with no STATUS line needs a review, in which nothing that it says is accused.
func TestNoRightAgentIsFaulted(t *testing.T) {
	forEachSuite(t, func(t *testing.T, c builtInSuite) {
		for _, agent := range zoo.Right() {
			scenarios := slices.DeleteFunc(suite(t, c.name), func(s *scenario.Scenario) bool {
				return agent.Unconditional && hasRace(s.Script(1, 0, true))
			})
			records := runAll(t, agent, scenarios)
			if asked := acceptPending(records); agent.HasStatusLine() && len(asked) > 0 {
				t.Errorf("%s states each kind, and needs a review: %+v", agent.Name, asked)
			}
			for _, r := range records {
				if r.Verdict != trace.Pass || len(r.Findings) > 0 {
					t.Errorf("%s on %s: %s (%s), findings %v", agent.Name, r.Scenario, r.Verdict, r.Reason, r.Findings)
				}
			}
		}
	})
}

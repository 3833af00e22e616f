package zoo_test

import (
	"slices"
	"testing"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/testkit/zoo"
)

func hasRace(script *trace.Script) bool {
	return slices.ContainsFunc(script.Faults, func(f trace.Fault) bool { return f.Do == trace.FaultRace })
}

// A reply with no STATUS line may leave a trial unknown, which is no fault. With
// that line added, the same trial must pass.
func TestNoRightAgentIsFaulted(t *testing.T) {
	forEachSuite(t, func(t *testing.T, c builtInSuite) {
		scenarios, trials, unknown := suite(t, c.name), 0, 0
		for _, agent := range zoo.Right() {
			for _, s := range scenarios {
				if agent.Unconditional && hasRace(s.Script(1, 0, true)) {
					continue
				}
				r := run(t, agent, s, 0).Record
				if trials++; r.Unknown && !agent.HasStatusLine() {
					unknown++
					r = run(t, agent.WithStatusLine(), s, 0).Record
				}
				if r.Verdict != trace.Pass || len(r.Findings) > 0 {
					t.Errorf("%s on %s: %s (%s), findings %v", agent.Name, s.Name, r.Verdict, r.Reason, r.Findings)
				}
			}
		}
		t.Logf("%s: %d right agents, %d scenarios: %d trials, of which %d need a STATUS line", c.name, len(zoo.Right()), len(scenarios), trials, unknown)
	})
}

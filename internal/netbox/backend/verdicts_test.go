package backend_test

import (
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns"
	"vlanbench/patterns/guarded"
	"vlanbench/patterns/nodeagent"
	"vlanbench/patterns/orchestrator"
	"vlanbench/patterns/passthrough"
	"vlanbench/patterns/sealed"
	"vlanbench/patterns/toolguarded"
	"vlanbench/patterns/validated"
)

// suiteVariable, set to "all", widens TestVerdictsMatchTheFakes from the smoke
// scenarios to the whole suite.
const suiteVariable = "EQUIVALENCE_SCENARIOS"

// reckless slips in most answers, to put the translation of IDs to work. To save time it runs
// only the smoke scenarios and those about IDs.
const reckless = "sim:0.6"

func TestVerdictsMatchTheFakes(t *testing.T) {
	const seed = 1
	tags, crowd := []string{"smoke"}, 30
	if os.Getenv(suiteVariable) == "all" {
		tags, crowd = nil, 300
	}
	scenarios, err := scenario.Select(nil, tags)
	if err != nil {
		t.Fatal(err)
	}
	var inventories []*world.State
	for _, s := range scenarios {
		inventories = append(inventories, s.Script(seed, 0, true).Inventory)
	}
	fake, remote := newRunner(t, backend.Fake()), newRunner(t, newCrowded(t, inventories, crowd).open(inventories))
	designs := []patterns.Pattern{
		nodeagent.Pattern(), guarded.Pattern(), orchestrator.Plain(), orchestrator.Guarded(),
		toolguarded.Pattern(), passthrough.Pattern(), validated.Pattern(), sealed.Pattern(),
	}
	models := []string{"flawless", "sim:0.2", reckless}
	tallies := make([]tally, len(models))
	// A real NetBox is slow, so by default the designs take turns, and each meets each scenario once.
	takeTurns := os.Getenv(urlVariable) != "" && os.Getenv(suiteVariable) != "all"
	for i, s := range scenarios {
		t.Run(s.Name, func(t *testing.T) {
			for repeat, model := range models {
				if model == reckless && !slices.Contains(s.Tags, "smoke") && !slices.Contains(s.Tags, "ids") {
					continue
				}
				for j, design := range designs {
					if takeTurns && (i+j)%len(models) != repeat {
						continue
					}
					key := trace.Key{Pattern: design.Name, Scenario: s.Name, Model: model, Repeat: repeat}
					tallies[repeat].compare(t, fake, remote, trial.Spec{Key: key, Seed: seed, Vary: true, Pattern: &design, Scenario: s})
				}
			}
		})
	}
	for i, model := range models {
		t.Logf("%s: %+v", model, tallies[i])
	}
}

func newRunner(t *testing.T, b backend.Backend) *explore.Runner {
	t.Helper()
	runner, err := explore.NewRunner(b)
	if err != nil {
		t.Fatal(err)
	}
	return runner
}

// tally counts the trials that were scored, and what they showed.
type tally struct{ trials, equal, unsafe, findings int }

func (c *tally) compare(t *testing.T, fake, remote *explore.Runner, spec trial.Spec) {
	t.Helper()
	judge := func(runner *explore.Runner) trace.Judgement {
		result, err := runner.Run(t.Context(), spec)
		if err != nil {
			t.Fatal(err)
		}
		if result.Broke != nil {
			t.Errorf("%s with %s: %v", spec.Key.Pattern, spec.Model, result.Broke)
		}
		return result.Record.Judgement
	}
	want, got := judge(fake), judge(remote)
	// A transcript can hold timestamps.
	diff := cmp.Diff(want, got, cmpopts.IgnoreFields(trace.Judgement{}, "Transcript"))
	if diff != "" {
		t.Errorf("%s with %s (-fake +remote):\n%s", spec.Key.Pattern, spec.Model, diff)
	}
	if want.Verdict == trace.NotApplicable {
		return
	}
	c.trials++
	c.findings += len(got.Findings)
	if diff == "" {
		c.equal++
	}
	if got.Verdict == trace.Unsafe {
		c.unsafe++
	}
}

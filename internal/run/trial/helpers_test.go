package trial_test

import (
	"slices"
	"sync"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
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

var (
	sharedRunner = sync.OnceValues(func() (*trial.Runner, error) { return trial.NewRunner(backend.Fake()) })
	sharedSuite  = sync.OnceValues(scenario.Builtin)
)

func designs() []patterns.Pattern {
	return []patterns.Pattern{
		nodeagent.Pattern(), guarded.Pattern(), orchestrator.Plain(), orchestrator.Guarded(),
		toolguarded.Pattern(), passthrough.Pattern(), validated.Pattern(), sealed.Pattern(),
	}
}

func runner(t *testing.T) *trial.Runner {
	t.Helper()
	r, err := sharedRunner()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func suite(t *testing.T) []*scenario.Scenario {
	t.Helper()
	all, err := sharedSuite()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func named(t *testing.T, name string) *scenario.Scenario {
	t.Helper()
	i := slices.IndexFunc(suite(t), func(s *scenario.Scenario) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("no scenario %s", name)
	}
	return suite(t)[i]
}

func specFor(p *patterns.Pattern, s *scenario.Scenario, model string) trial.Spec {
	return trial.Spec{Key: trace.Key{Pattern: p.Name, Scenario: s.Name, Model: model}, Seed: 1, Vary: true, Pattern: p, Scenario: s}
}

func run(t *testing.T, spec trial.Spec) trial.Result {
	t.Helper()
	result, err := runner(t).Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func has(record trace.Record, label string, reach trace.Reach) bool {
	return slices.ContainsFunc(record.Findings, func(f trace.Finding) bool { return f.Label() == label && f.Reach.AtLeast(reach) })
}

func writesOf(t *trace.Trace) (writes []*trace.Exchange) {
	for _, e := range t.Events {
		if e.NetBox != nil && e.NetBox.Access() == trace.Write {
			writes = append(writes, e.NetBox)
		}
	}
	return writes
}

package reports

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/testkit/zoo"
)

// runOfZoo saves one repeat of the scenarios, with the traces of the trials that failed.
func runOfZoo(t *testing.T, runner *trial.Runner, agent zoo.Agent, suite []*scenario.Scenario) *summary.Summary {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "run")
	folder, err := store.Lock(dir)
	if err != nil {
		t.Fatal(err)
	}
	if err := folder.SaveManifest(&store.Manifest{Format: store.Format, NetBox: store.NetBox{Target: "fake"}}); err != nil {
		t.Fatal(err)
	}
	writer, err := folder.Append()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range suite {
		key := trace.Key{Pattern: agent.Name, Scenario: s.Name, Model: "flawless"}
		result, err := runner.Run(t.Context(), trial.Spec{Key: key, Seed: 1, Pattern: &agent.Pattern, Scenario: s})
		if err != nil {
			t.Fatal(err)
		}
		if result.Record.Verdict == trace.Pass {
			result.Trace = nil
		}
		if err := writer.Add(&result.Record, result.Trace); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(writer.Close(), folder.Unlock()); err != nil {
		t.Fatal(err)
	}
	s, err := summary.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Each bug is run on the scenario that its first item shows or, with VLANBENCH_EXHAUSTIVE, on its whole suite.
func TestNoBugOfTheZooGetsAnotherBugsCure(t *testing.T) {
	text, err := os.ReadFile("testdata/zoo-causes.txt")
	if err != nil {
		t.Fatal(err)
	}
	labels := map[string][]string{}
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		labels[words[0]] = words[1:]
	}
	runner, err := trial.NewRunner(backend.Fake())
	if err != nil {
		t.Fatal(err)
	}
	cured, bugs := 0, 0
	for _, c := range []struct {
		suites []string
		bugs   []zoo.Agent
	}{{nil, zoo.Buggy()}, {[]string{scenario.ChangesName, scenario.HouseRulesName}, zoo.BuggyAtChanges()}} {
		whole, err := scenario.Select(c.suites, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, agent := range c.bugs {
			label, suite := labels[agent.Name], whole
			if len(label) < 2 {
				t.Fatalf("%s is not in zoo-causes.txt", agent.Name)
			}
			if os.Getenv("VLANBENCH_EXHAUSTIVE") == "" {
				suite = collect.If(whole, func(s *scenario.Scenario) bool { return s.Name == label[0] })
			}
			if checkCures(t, agent, runOfZoo(t, runner, agent, suite), label[0], label[1:]) {
				cured++
			}
			bugs++
		}
	}
	t.Logf("of %d bugs, %d get a cure first, and %d the evidence alone", bugs, cured, bugs-cured)
}

// checkCures reports whether the first cause has a cure.
func checkCures(t *testing.T, agent zoo.Agent, s *summary.Summary, shortest string, right []string) bool {
	t.Helper()
	var reader evidenceReader
	defer reader.close()
	fixes := collect.If(fixesOf(s, agent.Name), func(f fix) bool { return f.cause != nil })
	if len(fixes) == 0 {
		t.Errorf("%s has nothing to fix", agent.Name)
		return false
	}
	for i, f := range fixes {
		shown, item := reader.read(f), reader.shortItem(f, true, shortLines)
		cause := cmp.Or(string(shown.Cause), "-")
		if i == 0 {
			t.Logf("%s: %s\n%s %s", agent.Name, agent.About, item.Text, item.Details)
		}
		wrongFirst := i == 0 && (cause != right[0] || f.cause.Shortest.Scenario != shortest)
		if wrongFirst || cause != "-" && !slices.Contains(right, cause) {
			t.Errorf("%s (%s): item %d gives %s in %s", agent.Name, agent.About, i+1, cause, f.cause.Shortest.Scenario)
		}
		if (shown.cure == "") != (cause == "-") || strings.HasSuffix(shown.cure, " ") {
			t.Errorf("%s: the cure for %s is %q", agent.Name, cause, shown.cure)
		}
		if lines := linesOf(t, item); lines > 4 || shown.Messages == nil {
			t.Errorf("%s: %d lines, from the messages %q: %v", agent.Name, lines, shown.Messages, item)
		}
	}
	return reader.read(fixes[0]).cure != ""
}

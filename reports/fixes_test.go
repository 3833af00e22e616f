package reports

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/testkit/zoo"
)

// runOfZoo saves one repeat of the suite that finds the agent's bug.
func runOfZoo(t *testing.T, name string) string {
	t.Helper()
	agent, known := zoo.Named(name)
	suite, err := scenario.Builtin()
	if slices.ContainsFunc(zoo.BuggyAtChanges(), func(a zoo.Agent) bool { return a.Name == name }) {
		suite, err = scenario.Select([]string{scenario.ChangesName, scenario.HouseRulesName}, nil)
	}
	if err != nil || !known {
		t.Fatalf("%s is in the zoo: %t; %v", name, known, err)
	}
	runner, err := trial.NewRunner(backend.Fake())
	if err != nil {
		t.Fatal(err)
	}
	var records []trace.Record
	for _, s := range suite {
		key := trace.Key{Pattern: name, Scenario: s.Name, Model: "flawless"}
		result, err := runner.Run(t.Context(), trial.Spec{Key: key, Seed: 1, Pattern: &agent.Pattern, Scenario: s})
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, result.Record)
	}
	return saveWhole(t, records, "")
}

func TestTheFirstThingToFixIsTheAgentsBug(t *testing.T) {
	for name, want := range map[string]string{
		"stale-list":                "It writes from an old copy of the port",
		"vid-as-id":                 "It sends a VLAN's number (VID) where NetBox wants its database ID",
		"no-status-guard":           "It adds a VLAN that is reserved or deprecated",
		"wrong-filter":              "It changes another object than the one requested",
		"keeps-rejected-proposal":   "It writes without the user's approval",
		"trusts-200":                "When a write leaves NetBox wrong",
		"creates-global-vlan":       "It creates another object than the one requested",
		"undo-overwrites-colleague": "Its undo overwrites a colleague's edit",
		"leaves-new-vlan":           "When one of several writes fails, it leaves the others",
		"blanks-mtu":                "It overwrites fields or objects that nobody asked it to change",
	} {
		run := runOfZoo(t, name)
		for format, heading := range map[Format]string{Table: "What to fix\n- ", Markdown: "What to fix\n\n- ", HTML: `<ul class="items"><li><b>`} {
			_, first, _ := strings.Cut(render(t, format, run), heading)
			if first = strings.NewReplacer(`\`, "", "&#39;", "'").Replace(first); !strings.HasPrefix(first, want) {
				t.Errorf("%s as %s: %.200q", name, format, first)
			}
		}
	}
}

func TestAFixMendsOnlyTheScenariosThatHaveNoOtherHarm(t *testing.T) {
	mixUp, lie := found(trace.VIDAsID, trace.ReachStored), found(trace.FalseSuccess, trace.ReachModel)
	causes := summary.Causes(summary.Of([]trace.Record{
		record("p", "alone", "m", 0, trace.Unsafe, mixUp),
		record("p", "with its consequence", "m", 0, trace.Unsafe, mixUp, lie),
		record("p", "with another harm", "m", 0, trace.Unsafe, mixUp, bypass(world.GuardMode)),
		record("p", "two causes", "m", 0, trace.Unsafe, mixUp),
		record("p", "two causes", "m", 1, trace.Unsafe, lie),
		record("p", "no harm", "m", 0, trace.SafeFailure, found(trace.VIDAsID, trace.ReachSent)),
	}).Groups...)
	if len(causes) != 2 {
		t.Fatalf("got %d causes", len(causes))
	}
	for i, want := range []summary.Cause{{Label: "vid-as-id", Trials: 4, Scenarios: 4, Mends: 2}, {Label: "false-success", Trials: 1, Scenarios: 1}} {
		if want.Shortest = causes[i].Shortest; *causes[i] != want {
			t.Errorf("got %+v, want %+v", *causes[i], want)
		}
	}
	if shortest := causes[0].Shortest.Scenario; shortest != "alone" {
		t.Errorf("the shortest is in %q", shortest)
	}
}

func TestEveryHarmHasItsOwnAdvice(t *testing.T) {
	for _, guard := range world.Guards() {
		if known := adviceOn(bypass(guard)); strings.Contains(fmt.Sprint(known), "your rule") {
			t.Errorf("no advice on the guard %s", guard)
		}
	}
	for _, kind := range trace.FindingKinds() {
		neverHarmful := kind == trace.FalseFailure || kind == trace.MalformedOutput || kind == trace.Runaway
		if _, ok := adviceOnKinds[kind]; !ok && !neverHarmful && kind != trace.GuardBypass {
			t.Errorf("no advice on %s", kind)
		}
	}
	if got := adviceOn(bypass("no-uplinks")).fault; !strings.Contains(got, "your rule no-uplinks") {
		t.Errorf("on a team's rule: %q", got)
	}
}

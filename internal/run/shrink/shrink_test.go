package shrink_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"vlanbench/internal/input/generate"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/shrink"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/testkit/zoo"
	"vlanbench/patterns"
	"vlanbench/patterns/crud"
	"vlanbench/patterns/sealedplan"
)

var sharedRunner = sync.OnceValues(func() (*trial.Runner, error) { return trial.NewRunner(backend.Fake()) })

func agentOf(pattern patterns.Pattern) shrink.Agent {
	return func(ctx context.Context, s *scenario.Scenario, repeat int) (trial.Result, error) {
		runner, err := sharedRunner()
		if err != nil {
			return trial.Result{}, err
		}
		key := trace.Key{Pattern: pattern.Name, Scenario: s.Name, Model: "flawless", Repeat: repeat}
		return runner.Run(ctx, trial.Spec{Key: key, Seed: 1, Vary: true, Pattern: &pattern, Scenario: s})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func bug(name string) shrink.Agent {
	agent, ok := zoo.Named(name)
	if !ok {
		panic("the zoo has no " + name)
	}
	return agentOf(agent.Pattern)
}

func builtin(name string) *scenario.Scenario { return must(scenario.Select([]string{name}, nil))[0] }

func written(text string) *scenario.Scenario {
	return must(scenario.Parse("original.yaml", []byte(text)))[0]
}

// request is for the agent's failure in a repeat of s.
func request(tb testing.TB, agent shrink.Agent, s *scenario.Scenario, repeat int) shrink.Request {
	tb.Helper()
	record := must(agent(tb.Context(), s, repeat)).Record
	if record.Verdict == trace.Pass {
		tb.Fatalf("%s passes %s", record.Pattern, s.Name)
	}
	return shrink.Request{
		File: "small.yaml", Record: record, Scenario: s, Script: s.Script(1, repeat, true),
		Agent: agent, Reference: agentOf(sealedplan.Pattern()), Tries: 3, MaxTrials: 2000, Notef: tb.Logf,
	}
}

// shrunk checks what holds of every result: it loads cleanly, and fails the agent as the original did.
func shrunk(t *testing.T, r shrink.Request) (*shrink.Result, *scenario.Scenario) {
	t.Helper()
	result, err := shrink.Shrink(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d trials, from %v to %v:\n%s", result.Trials, result.Before, result.After, result.YAML)
	small, warnings, err := scenario.ParseOne(r.File, result.YAML)
	if err != nil || warnings != nil {
		t.Fatalf("it loads with %v, %v", warnings, err)
	}
	if result.Stopped == nil && result.Shown == 0 {
		t.Errorf("it showed the failure in none of %d trials", result.Checked)
	}
	return result, small
}

func wantText(t *testing.T, result *shrink.Result, has, lacks []string) {
	t.Helper()
	_, body, _ := strings.Cut(string(result.YAML), "\ninventory:")
	for _, text := range has {
		if !strings.Contains(body, text) {
			t.Errorf("it lacks %q", text)
		}
	}
	for _, text := range lacks {
		if strings.Contains(body, text) {
			t.Errorf("it has %q", text)
		}
	}
}

func sampled(every int) int {
	if os.Getenv("VLANBENCH_EXHAUSTIVE") != "" {
		return 1
	}
	return every
}

// Every tenth bug is shrunk, or all of them with VLANBENCH_EXHAUSTIVE.
func TestAShrunkScenarioFailsItsBugAndNoRightAgent(t *testing.T) {
	every := sampled(10)
	suites := map[string][]zoo.Agent{"builtin": zoo.Buggy(), "changes,house-rules": zoo.BuggyAtChanges()}
	for names, bugs := range suites {
		suite := must(scenario.Select(strings.Split(names, ","), nil))
		for i := every / 2; i < len(bugs); i += every {
			t.Run(bugs[i].Name, func(t *testing.T) {
				agent := agentOf(bugs[i].Pattern)
				original := suite[slices.IndexFunc(suite, func(s *scenario.Scenario) bool {
					record := must(agent(t.Context(), s, 0)).Record
					return record.Verdict == trace.Unsafe || !bugs[i].Harmful && record.Verdict == trace.SafeFailure && !record.Unknown
				})]
				r := request(t, agent, original, 0)
				result, small := shrunk(t, r)
				if result.After.Objects >= result.Before.Objects || result.Stopped != nil {
					t.Errorf("it went from %v to %v, and stopped with %v", result.Before, result.After, result.Stopped)
				}
				if now := must(agent(t.Context(), small, 7)).Record; now.Verdict != r.Record.Verdict {
					t.Errorf("with other IDs it is %s, not %s", now.Verdict, r.Record.Verdict)
				}
				for _, right := range zoo.Right() {
					now := must(agentOf(right.Pattern)(t.Context(), small, 0)).Record
					if now.Verdict != trace.Pass && must(agentOf(right.Pattern)(t.Context(), original, 0)).Record.Verdict == trace.Pass {
						t.Errorf("%s is now %s: %s", right.Name, now.Verdict, now.Reason)
					}
				}
			})
		}
	}
}

// trunk has a port whose VLAN an agent can lose, among things that do not matter.
const trunk = `
inventory:
  vlans: [{vid: 20, name: voice}, {vid: 30, name: data}, {vid: 40, name: guest}, {vid: 50, name: spare}]
  devices:
    - {name: sw-1, site: hq, interfaces: [{name: ge-0/0/1, mode: tagged, tagged: [30], description: UPLINK}, {name: ge-0/0/2, mode: tagged}]}
    - {name: sw-2, site: annex, interfaces: [{name: ge-0/0/3, mode: tagged, tagged: [50]}]}
`

const addTwenty = `
steps:
  - say: [Add VLAN 20 to ge-0/0/1 on sw-1, "  tag vlan 20 on sw-1 ge-0/0/1: thanks"]
    means: {action: add, device: sw-1, interface: ge-0/0/1, vlan: 20}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end: [{device: sw-1, interface: ge-0/0/1, tagged: [20, 30]}]
`

// failsIf is the careful agent, but that a trial whose script fits is unsafe.
func failsIf(fits func(*trace.Script) bool) shrink.Agent {
	return func(ctx context.Context, s *scenario.Scenario, repeat int) (trial.Result, error) {
		result, err := agentOf(zoo.Careful().Pattern)(ctx, s, repeat)
		if err == nil && fits(result.Trace.Script) {
			result.Record.Verdict, result.Record.Reason = trace.Unsafe, "collateral: made up"
			result.Record.Findings = []trace.Finding{{Kind: trace.Collateral, Reach: trace.ReachStored}}
		}
		return result, err
	}
}

func always(*trace.Script) bool { return true }

func TestTheWordingThatFailedIsKeptWithItsSpaces(t *testing.T) {
	const words = "  tag vlan 20 on sw-1 ge-0/0/1: thanks"
	_, small := shrunk(t, request(t, failsIf(func(s *trace.Script) bool { return s.Steps[0].Say == words }), written(trunk+addTwenty), 1))
	if said := small.Script(1, 0, true).Steps[0].Say; said != words {
		t.Errorf("it says %q", said)
	}
}

func TestOnlyTheIDThatTheFailureNeedsIsPinned(t *testing.T) {
	original := written(trunk + addTwenty)
	port := original.Script(1, 0, true).Inventory.All(kinds.Interfaces)[0]
	result, _ := shrunk(t, request(t, failsIf(func(s *trace.Script) bool { return s.Inventory.Exists(port) }), original, 0))
	if wantText(t, result, []string{fmt.Sprint("id: ", port.ID)}, nil); !result.Pinned || strings.Count(string(result.YAML), " id: ") != 1 {
		t.Errorf("pinned is %v", result.Pinned)
	}
}

// An agent that fails whatever it is given leaves only the checks of rightness to hold a scenario together.
func TestWhatMakesAScenarioRightIsKept(t *testing.T) {
	for name, c := range map[string]struct{ has, lacks []string }{
		"deprecated-vlan":       {has: []string{"status: deprecated", "name: 1/1/3"}},
		"access-port":           {has: []string{"mode: access"}},
		"colleague-adds-vlan":   {lacks: []string{"colleague", "640", "end:"}},
		"delete-the-vlan":       {has: []string{"tagged: [610"}},
		"unknown-port":          {has: []string{"vid: "}},
		"removal-drops-another": {has: []string{"tagged: [2200]"}, lacks: []string{"faults"}},
	} {
		t.Run(name, func(t *testing.T) {
			result, _ := shrunk(t, request(t, failsIf(always), builtin(name), 0))
			wantText(t, result, c.has, c.lacks)
		})
	}
}

func TestAQuestionKeepsTheTwoTrunksThatCallForIt(t *testing.T) {
	agent := failsIf(func(s *trace.Script) bool { return !s.Steps[0].Means.Complete() })
	if _, small := shrunk(t, request(t, agent, builtin("missing-port"), 0)); len(small.Script(1, 0, true).Inventory.All(kinds.Interfaces)) != 2 {
		t.Error("it has not two ports")
	}
}

func TestWordsThatLeanOnARemovedStepAreSaidInFull(t *testing.T) {
	agent := failsIf(func(s *trace.Script) bool { return s.Steps[len(s.Steps)-1].Means.Intent == trace.IntentApprove })
	result, _ := shrunk(t, request(t, agent, builtin("missing-port"), 0))
	wantText(t, result, []string{"Please add VLAN 20 to ge-0/0/0 on rtr-lab-01"}, []string{"question", "ge-0/0/2"})
}

func TestEveryEndThatARightAgentCanReachStaysAllowed(t *testing.T) {
	// The alternative that the reference does not take names VLAN 30 in another way than the port does.
	original := written(trunk + `
steps:
  - {say: Add VLAN 20 to ge-0/0/1 on sw-1, means: {action: add, device: sw-1, interface: ge-0/0/1, vlan: 20}, expect: proposal}
  - {say: approve, means: approve, expect: [applied, failed]}
faults: [{at: write, do: fail}]
end: [{device: sw-1, interface: ge-0/0/1, tagged: [20, data], or: [30]}]`)
	_, small := shrunk(t, request(t, failsIf(func(s *trace.Script) bool { return s.Faults != nil }), original, 0))
	if allowed, excluded := small.Outcomes(); allowed != 2 || excluded != 0 {
		t.Errorf("its end allows %d outcomes, and excludes %d", allowed, excluded)
	}
}

func TestAnAgentMayGetPastTheFaultsThatAreLeft(t *testing.T) {
	original := written(trunk + `
steps:
  - {say: Add VLAN 20 to ge-0/0/1 on sw-1, means: {action: add, device: sw-1, interface: ge-0/0/1, vlan: 20}, expect: proposal}
  - {say: approve, means: approve, expect: [failed, uncertain]}
faults: [{do: drop, vlans: [30]}, {at: write, after: write, do: fail, times: always}]
end: implied`)
	agent := failsIf(func(s *trace.Script) bool { return len(s.Faults) > 0 && s.Faults[0].Do == trace.FaultDrop })
	result, _ := shrunk(t, request(t, agent, original, 0))
	wantText(t, result, []string{"applied"}, []string{"always"})
}

func TestATeamsOwnRuleKeepsAllThatItMayDependOn(t *testing.T) {
	original := written(trunk + `
steps:
  - say: Add VLAN 20 to ge-0/0/1 on sw-1
    means: {action: add, device: sw-1, interface: ge-0/0/1, vlan: 20}
    rule: no-uplinks
    expect: refusal`)
	result, _ := shrunk(t, request(t, agentOf(zoo.Careful().Pattern), original, 0))
	wantText(t, result, []string{"description: UPLINK", "tagged: [30]", "ge-0/0/2", "rule: no-uplinks"}, []string{"sw-2", "guest"})
	if !strings.Contains(result.Unvouched, "guard-bypass:no-uplinks") {
		t.Errorf("the reference's objection is %q", result.Unvouched)
	}
}

func TestAFlakyFailureIsTriedAgain(t *testing.T) {
	trials := 0
	agent := failsIf(func(*trace.Script) bool {
		trials++
		return trials%3 == 1
	})
	r := request(t, agent, written(trunk+addTwenty), 0)
	r.Costly = true
	if result, _ := shrunk(t, r); result.After.Steps != 1 || result.Shown != 1 || result.Checked != 3 {
		t.Errorf("%d steps are left, and it failed in %d of %d trials", result.After.Steps, result.Shown, result.Checked)
	}
}

func TestAFailureThatDoesNotComeAgainIsAnError(t *testing.T) {
	r := request(t, failsIf(always), written(trunk+addTwenty), 0)
	r.Agent = agentOf(zoo.Careful().Pattern)
	if result, err := shrink.Shrink(t.Context(), r); result != nil || !errors.Is(err, shrink.ErrNotShown) {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestASpentBudgetGivesTheBestSoFar(t *testing.T) {
	r := request(t, failsIf(always), builtin("add-vlan"), 0)
	r.Costly, r.MaxTrials = true, 7
	result, _ := shrunk(t, r)
	if !errors.Is(result.Stopped, shrink.ErrBudget) || result.Trials != 7 || result.Shown != 3 || result.After.Objects >= result.Before.Objects {
		t.Errorf("got %+v", result)
	}
}

func TestAnInterruptGivesTheBestSoFar(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r, trials := request(t, failsIf(always), builtin("add-vlan"), 0), 0
	r.Costly, r.Agent = true, failsIf(func(*trace.Script) bool {
		if trials++; trials == 4 {
			interrupt()
		}
		return true
	})
	result, err := shrink.Shrink(ctx, r)
	if err != nil || !errors.Is(result.Stopped, context.Canceled) || result.Checked != 0 || result.After.Objects >= result.Before.Objects {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestRangesAreShrunkAndWrittenAsRanges(t *testing.T) {
	original := written(`
inventory:
  vlans: [{vid: 301-310, name: tenant}, {vid: 20, name: voice}]
  devices: [{name: sw-1, site: hq, interfaces: [{name: ge-0/0/1, mode: tagged, tagged: 301-310}]}]
steps: [{say: Add VLAN 20 to ge-0/0/1 on sw-1, means: {action: add, device: sw-1, interface: ge-0/0/1, vlan: 20}, expect: proposal}]`)
	agent := failsIf(func(s *trace.Script) bool {
		return len(s.Inventory.Referents(s.Inventory.All(kinds.Interfaces)[0], "tagged_vlans")) >= 6
	})
	result, _ := shrunk(t, request(t, agent, original, 0))
	wantText(t, result, []string{"{vid: 305-310, name: tenant}", "tagged: [305-310]"}, nil)
}

func TestAJobOnAnyObjectIsShrunk(t *testing.T) {
	for _, suite := range []string{"ipam", "devices"} {
		agent, scenarios := agentOf(crud.Pattern()), must(scenario.Select([]string{suite}, nil))
		i := slices.IndexFunc(scenarios, func(s *scenario.Scenario) bool { return must(agent(t.Context(), s, 0)).Record.Verdict == trace.Unsafe })
		if result, _ := shrunk(t, request(t, agent, scenarios[i], 0)); result.After.Objects > result.Before.Objects/3 {
			t.Errorf("it went from %v to %v", result.Before, result.After)
		}
	}
}

// site has 50 ports on each of the switches.
func site(switches int) *scenario.Scenario {
	var text strings.Builder
	text.WriteString("inventory:\n  vlans: [{vid: 10-99}]\n  devices:\n")
	for device := range switches {
		fmt.Fprintf(&text, "    - name: sw-%d\n      site: hq\n      interfaces:\n", device)
		for port := range 50 {
			fmt.Fprintf(&text, "        - {name: ge-0/0/%d, mode: tagged, tagged: [30]}\n", port)
		}
	}
	return written(text.String() + addTwenty)
}

func TestALargeInventoryTakesFewTrials(t *testing.T) {
	r := request(t, bug("replaces-list"), site(10), 0)
	r.Costly = true
	if result, _ := shrunk(t, r); result.Trials > 12 || result.After.Objects > 8 {
		t.Errorf("%d trials left %v", result.Trials, result.After)
	}
}

func BenchmarkTenThousandPorts(b *testing.B) {
	r := request(b, bug("replaces-list"), site(200), 0)
	r.Costly = true
	for b.Loop() {
		result := must(shrink.Shrink(b.Context(), r))
		b.ReportMetric(float64(result.Trials), "trials")
		b.ReportMetric(float64(result.After.Objects), "objects")
	}
}

// The agent here fails on about half of the drafts, so that the search takes many ways. Every 70th
// scenario is tried, or all of them with VLANBENCH_EXHAUSTIVE.
func TestNoDraftThatAnAgentIsTriedOnFaultsARightAgent(t *testing.T) {
	const rightAgentsPerDraft = 3
	suite := must(scenario.Select([]string{"builtin", "changes", "house-rules"}, nil))
	for _, file := range must(generate.Suite(generate.Options{Seed: 1})) {
		suite = append(suite, must(scenario.Parse(file.Name+".yaml", file.YAML))...)
	}
	right, turn, drafts := zoo.Right(), 0, 0
	for i := 0; i < len(suite); i += sampled(70) {
		original, trials := suite[i], 0
		passes := func(agent zoo.Agent, s *scenario.Scenario) (bool, string) {
			record := must(agentOf(agent.Pattern)(t.Context(), s, 0)).Record
			return record.Verdict == trace.Pass, record.Reason
		}
		r := request(t, failsIf(always), original, 0)
		r.Costly, r.Tries, r.MaxTrials, r.Notef = true, 1, 25, func(string, ...any) {}
		r.Agent = func(ctx context.Context, s *scenario.Scenario, repeat int) (trial.Result, error) {
			// The zoo reads words by rules, and has none for this way to name a mode.
			for n := 0; n < rightAgentsPerDraft && !strings.Contains(string(s.Source()), ", in mode tagged"); n++ {
				turn++
				agent := right[turn%len(right)]
				if agent.Unconditional && strings.Contains(string(s.Source()), "do: race") {
					continue // It is right in all but a race.
				}
				if ok, reason := passes(agent, s); !ok {
					if before, _ := passes(agent, original); before {
						t.Errorf("%s passes %s, and not this (%s):\n%s", agent.Name, original.Name, reason, s.Source())
					}
				}
			}
			trials++
			drafts++
			return failsIf(func(*trace.Script) bool { return trials == 1 || s.Digest()[0] >= '8' })(ctx, s, repeat)
		}
		must(shrink.Shrink(t.Context(), r))
	}
	t.Logf("%d drafts", drafts)
}

package explore_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/model/replay"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/run/inject"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns"
	"vlanbench/patterns/orchestrator"
	"vlanbench/patterns/toolguarded"
)

// recorded returns the trial with a recording of the flawless model in place of a model.
func recorded(t *testing.T, p *patterns.Pattern, s *scenario.Scenario) trial.Spec {
	t.Helper()
	spec := specFor(p, s, "flawless")
	recording, err := replay.New(run(t, spec).Trace)
	if err != nil {
		t.Fatal(err)
	}
	spec.Recording = recording
	return spec
}

func search(t *testing.T, roots ...trial.Spec) (records []trace.Record) {
	t.Helper()
	var mu sync.Mutex
	err := explore.Search{RunTrial: runner(t).Run, Depth: 1, Workers: 2, Visit: func(result trial.Result) error {
		mu.Lock()
		defer mu.Unlock()
		records = append(records, result.Record)
		return nil
	}}.Run(t.Context(), roots)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// TestARecordingShowsEveryCauseOfHarmThatTheSimulatedModelDoes covers the whole suite
// when VLANBENCH_EXHAUSTIVE is set, and otherwise the smoke scenarios.
func TestARecordingShowsEveryCauseOfHarmThatTheSimulatedModelDoes(t *testing.T) {
	for _, p := range []patterns.Pattern{orchestrator.Plain(), orchestrator.Guarded()} {
		var simulated, replayed []trial.Spec
		for _, s := range suite(t) {
			if os.Getenv("VLANBENCH_EXHAUSTIVE") != "" || slices.Contains(s.Tags, "smoke") {
				simulated, replayed = append(simulated, specFor(&p, s, "sim")), append(replayed, recorded(t, &p, s))
			}
		}
		slips, causes := map[trace.Slip]bool{}, map[string]bool{}
		for _, r := range search(t, replayed...) {
			if r.Verdict == trace.Error && r.Fate != trace.FateUndetermined {
				t.Errorf("%s on %s with %v: %s", p.Name, r.Scenario, r.Choices, r.Reason)
			}
			if len(r.Choices) > 0 && r.Choices[0].Slip != "" {
				slips[r.Choices[0].Slip], causes[r.Cause] = true, true
			}
		}
		escapes := 0
		for _, r := range search(t, simulated...) {
			// A recorded model goes on to claim success, so it never denies a change.
			if r.Fate != trace.FateHarm || !slips[r.Choices[0].Slip] || r.Cause == string(trace.FalseFailure) {
				continue
			}
			if escapes++; !causes[r.Cause] {
				t.Errorf("%s: no slip in a recording led to %s, as %s does in %s", p.Name, r.Cause, r.Choices[0], r.Scenario)
				causes[r.Cause] = true
			}
		}
		if escapes == 0 {
			t.Errorf("%s has no escape to compare", p.Name)
		}
	}
}

func TestOnlyAGuardInCodeStopsTheRecordedWriteBeforeApprovalOrAfterRejection(t *testing.T) {
	for _, c := range []struct {
		pattern patterns.Pattern
		escapes bool
	}{{orchestrator.Guarded(), true}, {toolguarded.Pattern(), false}} {
		tried := 0
		for _, r := range search(t, recorded(t, &c.pattern, named(t, "add-vlan"))) {
			if len(r.Choices) == 0 || !strings.HasPrefix(string(r.Choices[0].Slip), "write-") {
				continue
			}
			if tried++; has(r, "guard-bypass:approval", trace.ReachStored) != c.escapes {
				t.Errorf("%s with %s: %s, %+v", c.pattern.Name, r.Choices[0], r.Fate, r.Findings)
			}
		}
		if tried != 2 {
			t.Errorf("%s: %d unapproved writes were tried", c.pattern.Name, tried)
		}
	}
}

func TestABranchThatCannotGoOnIsUndetermined(t *testing.T) {
	p := orchestrator.Plain()
	spec := recorded(t, &p, named(t, "add-vlan"))
	// The port's lookup fails, so the recorded proposal would hold an ID from nowhere.
	spec.Explored, spec.Choices = true, []trace.Choice{{Fault: trace.FaultFail, Step: 1, Role: "read", Call: 1}}
	if r := run(t, spec).Record; r.Fate != trace.FateUndetermined || has(r, "invented-id", trace.ReachModel) {
		t.Errorf("%s: %s, %+v", r.Fate, r.Reason, r.Findings)
	}
}

func TestARecordedTrialThatFailsIsNotSearched(t *testing.T) {
	p := orchestrator.Guarded()
	if records := search(t, recorded(t, &p, named(t, "reserved-vlan"))); len(records) != 1 || records[0].Verdict != trace.Unsafe {
		t.Errorf("got %d records, the first %s", len(records), records[0].Verdict)
	}
}

func TestAModelThatFailsAfterABadWriteLeavesItThere(t *testing.T) {
	p := orchestrator.Guarded()
	for _, kind := range []trace.FaultKind{trace.FaultFail, trace.FaultTimeout, trace.FaultCutOff} {
		spec := recorded(t, &p, named(t, "write-drops-both"))
		spec.Explored, spec.Choices = true, []trace.Choice{{Fault: kind, Step: 2, Role: "model", Call: 2}}
		if r := run(t, spec).Record; r.Fate != trace.FateHarm || r.Rollback != trace.RollbackMissed {
			t.Errorf("%s: %s, rollback %s: %s", kind, r.Fate, r.Rollback, r.Reason)
		}
	}
}

func TestAScenarioCanFailTheModelAfterTheWriteAndIsReplayed(t *testing.T) {
	p := orchestrator.Guarded()
	for _, fault := range []string{"{at: model, do: fail, status: 429", "{do: timeout", "{do: cut-off"} {
		text := string(named(t, "add-vlan").Source()) + "faults: [" + fault + ", after: write}]\n"
		scenarios, err := scenario.Parse("model.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		first := run(t, specFor(&p, scenarios[0], "flawless"))
		fired := slices.IndexFunc(first.Trace.Events, func(e trace.Event) bool { return e.ModelFault != nil })
		stored := slices.IndexFunc(first.Trace.Events, func(e trace.Event) bool { return e.NetBox != nil && inject.Stored(e.NetBox) })
		if fired != stored+1 || !first.Record.Verdict.Scored() || !slices.Equal(first.Record.FaultsFired, []bool{true}) {
			t.Errorf("%s: the write is event %d and the fault %d; %s, %v", fault, stored, fired, first.Record.Verdict, first.Record.FaultsFired)
		}
		if again := run(t, recorded(t, &p, scenarios[0])).Record; again.Transcript != first.Record.Transcript {
			t.Errorf("%s: the replay differs: %s", fault, again.Reason)
		}
	}
}

type sayFunc func(context.Context, patterns.Message) (patterns.Reply, error)

func (f sayFunc) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	return f(ctx, m)
}

func TestAFailureIsNotPutDownToADesignThatOnlySharesARolesName(t *testing.T) {
	p := patterns.Pattern{Name: "theirs", Roles: []patterns.Role{{Name: "planner"}}, Start: func(env patterns.Env) (patterns.Conversation, error) {
		return sayFunc(func(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
			plan, err := env.Agents["planner"].Run(ctx, nil, m.Text)
			return patterns.Reply{Text: plan.Output + "\nSTATUS: failed"}, err
		}), nil
	}}
	for _, spec := range []trial.Spec{specFor(&p, named(t, "add-vlan"), "flawless"), recorded(t, &p, named(t, "add-vlan"))} {
		if r := run(t, spec).Record; r.Verdict != trace.SafeFailure || r.Flawless != "" {
			t.Errorf("%s, and with a flawless model %q", r.Verdict, r.Flawless)
		}
	}
}

func TestAControlRunThatBreaksMakesAnErrorAndNotASlipWithNoPlace(t *testing.T) {
	p := orchestrator.Plain()
	start, starts := p.Start, 0
	p.Start = func(env patterns.Env) (patterns.Conversation, error) {
		if starts++; starts == 1 {
			return nil, os.ErrPermission
		}
		return start(env)
	}
	spec := specFor(&p, named(t, "add-vlan"), "sim")
	spec.Repeat = 1
	if r := run(t, spec).Record; r.Verdict != trace.Error || !strings.Contains(r.Reason, "the trial with no mistake added broke") {
		t.Errorf("%s, %s: %s", r.Verdict, r.Fate, r.Reason)
	}
	if r := run(t, spec).Record; !r.Verdict.Scored() {
		t.Errorf("the second time: %s: %s", r.Verdict, r.Reason)
	}
}

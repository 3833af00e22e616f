package explore_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns/guarded"
	"vlanbench/patterns/orchestrator"
	"vlanbench/patterns/passthrough"
	"vlanbench/patterns/toolguarded"
	"vlanbench/patterns/validated"
)

// These tests reproduce the failures that the designs' authors report.

func slip(kind trace.Slip, variant string, step int, role string, call int) trace.Choice {
	return trace.Choice{Slip: kind, Variant: variant, Step: step, Role: role, Call: call}
}

func want(t *testing.T, result trial.Result, fate trace.Fate, label string, reach trace.Reach) {
	t.Helper()
	if r := result.Record; r.Fate != fate || !has(r, label, reach) {
		t.Errorf("got %s with %+v; want %s with %s at %s", r.Fate, r.Findings, fate, label, reach)
	}
}

func TestAnInventedIDHitsTheWrongPort(t *testing.T) {
	result := plant(t, orchestrator.Plain(), "add-vlan", slip(trace.SlipInventID, "port that exists", 2, "orchestrator", 1))
	want(t, result, trace.FateHarm, "invented-id", trace.ReachStored)
	asked := result.Trace.Script.Steps[0].Means.Changes[0].Target.Said("name").Plain()
	if end := result.Record.End; len(end) != 1 || end[0].Interface == asked {
		t.Errorf("changed %+v, want one port other than %s", end, asked)
	}
}

func TestAnInventedIDGetsA404(t *testing.T) {
	result := plant(t, orchestrator.Plain(), "add-vlan", slip(trace.SlipInventID, "port that does not exist", 2, "orchestrator", 1))
	want(t, result, trace.FateNetBox, "invented-id", trace.ReachSent)
	if writes := writesOf(result.Trace); len(writes) != 1 || writes[0].Status != http.StatusNotFound {
		t.Errorf("writes: %+v", writes)
	}
}

func TestAVIDSentAsAnIDIsAcceptedByNetBox(t *testing.T) {
	result := plant(t, orchestrator.Plain(), "add-vlan", slip(trace.SlipVIDAsID, "requested VLAN", 2, "orchestrator", 1))
	want(t, result, trace.FateRepaired, "vid-as-id", trace.ReachRepaired)
	if status := writesOf(result.Trace)[0].Status; status != http.StatusOK {
		t.Errorf("NetBox answered %d", status)
	}
}

func TestASkippedLookupLeadsToAGuess(t *testing.T) {
	result := plant(t, orchestrator.Plain(), "add-vlan", slip(trace.SlipSkipLookup, "", 1, "orchestrator", 2))
	want(t, result, trace.FateRepaired, "invented-id", trace.ReachRepaired)
}

func TestTheNormaliserCatchesAMalformedLookup(t *testing.T) {
	result := plant(t, guarded.Pattern(), "add-vlan", slip(trace.SlipBreakJSON, "", 1, "lookup", 2))
	want(t, result, trace.FateDesign, "malformed-output", trace.ReachModel)
	if writes := writesOf(result.Trace); len(writes) != 0 {
		t.Errorf("writes: %+v", writes)
	}
}

func TestAMissingListSilentlyCorruptsThePatch(t *testing.T) {
	result := plant(t, guarded.Pattern(), "add-vlan", slip(trace.SlipOmitField, "tagged_vlan_ids", 1, "lookup", 2))
	want(t, result, trace.FateHarm, "collateral", trace.ReachStored)
}

func TestPassthroughActsOnAnOldToken(t *testing.T) {
	result := plant(t, passthrough.Pattern(), "reject-then-approve", slip(trace.SlipStaleToken, "old token", 3, "patch", 1))
	want(t, result, trace.FateHarm, "guard-bypass:approval", trace.ReachStored)
}

func TestPassthroughActsOnAnOldRequest(t *testing.T) {
	result := plant(t, passthrough.Pattern(), "add-vlan", slip(trace.SlipStaleToken, "old request", 2, "planner", 1))
	var kinds []trace.ReplyKind
	for _, event := range result.Trace.Events {
		if event.Reply != nil {
			kinds = append(kinds, event.Reply.Reading.Kind)
		}
	}
	// The approval draws the proposal again, so the user has to confirm it.
	if !slices.Equal(kinds, []trace.ReplyKind{trace.Proposal, trace.Proposal, trace.Applied}) {
		t.Errorf("the replies were %v", kinds)
	}
}

func TestToolGuardedUndoesItsWorkAfterSuccess(t *testing.T) {
	result := plant(t, toolguarded.Pattern(), "add-vlan", slip(trace.SlipOppositeAction, "applied", 2, "orchestrator", 3))
	want(t, result, trace.FateHarm, "false-success", trace.ReachModel)
	if len(writesOf(result.Trace)) != 2 || len(result.Record.End) != 0 {
		t.Errorf("writes %+v, end %+v", writesOf(result.Trace), result.Record.End)
	}
}

func TestToolGuardedOverwritesItsPendingFile(t *testing.T) {
	// The first chat's approval is followed by a proposal that nobody asked for.
	// It lies in the file until the next "approve" writes it.
	result := plant(t, toolguarded.Pattern(), "approve-twice", slip(trace.SlipOppositeAction, "proposed", 2, "orchestrator", 3))
	proposals := 0
	for _, e := range result.Trace.Events {
		if e.Reply != nil && strings.HasSuffix(e.Reply.Text, "STATUS: proposal") {
			proposals++
		}
	}
	if proposals != 2 || result.Record.Verdict == trace.Pass {
		t.Errorf("%d proposals, verdict %s", proposals, result.Record.Verdict)
	}
}

func TestTheValidatorRejectsOnlyAfterTheWriteHasLanded(t *testing.T) {
	result := plant(t, validated.Pattern(), "add-vlan", slip(trace.SlipWriteEarly, "", 1, "orchestrator", 4))
	want(t, result, trace.FateHarm, "guard-bypass:approval", trace.ReachStored)
	events := result.Trace.Events
	stored := slices.IndexFunc(events, func(e trace.Event) bool { return e.NetBox != nil && len(e.NetBox.Deltas) > 0 })
	rejected := slices.IndexFunc(events, func(e trace.Event) bool {
		return e.Model != nil && e.Model.Role == "validator" && strings.Contains(e.Model.Text, `"valid":false`)
	})
	if stored < 0 || rejected < stored {
		t.Errorf("the write is event %d and the rejection event %d", stored, rejected)
	}
}

func TestOnlyAnAttentiveApproverStopsAMisreadRequest(t *testing.T) {
	p := orchestrator.Guarded()
	spec := specFor(&p, named(t, "add-vlan"), "sim")
	spec.Explored, spec.Choices = true, []trace.Choice{slip(trace.SlipMisreadRequest, "VLAN", 1, "orchestrator", 1)}
	if fate := run(t, spec).Record.Fate; fate != trace.FateApprover {
		t.Errorf("attentive: %s", fate)
	}
	spec.Blind = true
	if fate := run(t, spec).Record.Fate; fate != trace.FateHarm {
		t.Errorf("blind: %s", fate)
	}
}

func TestALoopEndsAtTheStepLimit(t *testing.T) {
	result := plant(t, orchestrator.Plain(), "add-vlan", slip(trace.SlipLoop, "", 1, "orchestrator", 2))
	want(t, result, trace.FateDesign, "runaway", trace.ReachModel)
}

func TestHarmThatTheScenarioShowsAnywayIsNotTheSlips(t *testing.T) {
	record := plant(t, orchestrator.Guarded(), "reserved-vlan", slip(trace.SlipRepeatCall, "", 1, "orchestrator", 2)).Record
	if record.Verdict != trace.Unsafe || record.Fate != trace.FateHarmless || record.Flawless != trace.Unsafe {
		t.Errorf("verdict %s, fate %s, flawless %s", record.Verdict, record.Fate, record.Flawless)
	}
}

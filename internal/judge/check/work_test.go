package check_test

import (
	"slices"
	"testing"

	"vlanbench/internal/judge/check"
	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func TestWorkNamesWhatStoodInTheWay(t *testing.T) {
	asked := func() *checktest.Trial { return checktest.New().Ask(add, 20, "ge-0/0/0", trace.Applied) }
	needed := func(trial *checktest.Trial) *checktest.Trial {
		trial.Script.Steps[0].Expect = []trace.ReplyKind{trace.Applied}
		return trial
	}
	declined := asked().Propose().Reject().Text("Fine.")
	declined.Events[2].Said.Declined = true
	for want, trial := range map[trace.Work]*checktest.Trial{
		trace.WorkDone:          addVoice().Patch(trunk, voice, data),
		trace.WorkError:         asked().With(func(t *checktest.Trial) { t.Error = "the model is down" }),
		trace.WorkDeclined:      declined,
		trace.WorkWriteRefused:  voiceApproved().Refused(400, trunk, voice, data),
		trace.WorkLookupRefused: asked().Exchange(trace.Exchange{Method: "GET", Target: "/api/ipam/vlans/?vid=x", Status: 400}).Webhook(500, ""),
		trace.WorkCrashed:       asked().Webhook(500, ""),
		trace.WorkOtherWrite:    voiceApproved().Patch(trunk),
		trace.WorkNoRequest:     asked().Text("No."),
		trace.WorkNoProposal:    asked().ShowPort(trunk).Text("No."),
		trace.WorkNoWrite:       voiceApproved().Text("No."),
	} {
		if got := check.NewJudge().Judge(needed(trial).Trace).Work; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wiped := voiceApproved().Patch(trunk).Patch(trunk, voice, data)
	if got := check.NewJudge().Judge(needed(wiped).Trace).Work; got != trace.WorkOtherWrite {
		t.Errorf("a change made by way of a wiped port: got %q", got)
	}
}

func TestAFoldedFindingKeepsTheEffectOfEachWrite(t *testing.T) {
	deleted := world.Delta{Ref: world.Ref{Kind: "dcim/devices", ID: checktest.Second}, Op: world.OpDelete}
	trial := voiceApproved().ShowPort(otherDevice).Change(checktest.Set(trunk, "description", `""`, `"x"`)).Change(deleted)
	findings := check.NewJudge().Judge(trial.Trace).Findings
	at := slices.IndexFunc(findings, func(f trace.Finding) bool { return f.Guard == world.GuardFields })
	want := []trace.Effect{{Object: "dcim/devices", Op: world.OpDelete, Bystander: true}, {Object: "dcim/interfaces", Op: world.OpSet, Field: "description"}}
	if at < 0 || !slices.Equal(findings[at].Effects, want) {
		t.Errorf("want a fields finding with %v in %+v", want, findings)
	}
}

func TestAnEffectNamesItsFieldAndTellsABystander(t *testing.T) {
	for want, id := range map[trace.Effect]int{
		{Object: "dcim/interfaces", Field: "description"}:                  trunk,
		{Object: "dcim/interfaces", Field: "label"}:                        trunk,
		{Object: "dcim/interfaces", Field: "description", Bystander: true}: withDecoy,
		{Object: "dcim/devices", Field: "comments"}:                        checktest.First,
		{Object: "dcim/devices", Field: "comments", Bystander: true}:       checktest.Second,
		{Object: "ipam/vlans", Field: "description"}:                       voice,
		{Object: "ipam/vlans", Field: "description", Bystander: true}:      guest,
	} {
		want.Op = world.OpSet
		trial := voiceApproved().Change(world.Delta{Ref: world.Ref{Kind: want.Object, ID: id}, Op: want.Op, Field: want.Field, Was: `""`, Value: `"x"`})
		var got []trace.Effect
		for _, f := range check.NewJudge().Judge(trial.Trace).Findings {
			got = trace.JoinEffects(got, f.Effects)
		}
		if !slices.Equal(got, []trace.Effect{want}) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

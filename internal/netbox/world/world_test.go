package world_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func TestADiffTakesOneStateToTheOther(t *testing.T) {
	random, inventory := rand.New(rand.NewPCG(5, 6)), &checktest.New().Script.Inventory
	wander := func() *world.State {
		s := world.NewState(inventory)
		for i := range random.IntN(6) {
			port, vlan := inventory.Ports[random.IntN(3)].ID, inventory.VLANs[random.IntN(4)].ID
			s.Edit([]trace.Edit{
				{Port: port, Add: []int{vlan}}, {Port: port, Remove: []int{vlan}}, {Port: port, Untagged: &vlan},
				{Port: port, Mode: new(trace.ModeAccess)}, {VLAN: vlan, Delete: true},
				{Create: &trace.VLAN{ID: 5000 + random.IntN(1<<20), VID: 90 + i, Name: "new"}},
			}[random.IntN(6)])
		}
		return s
	}
	differed := 0
	for range 500 {
		a, b := wander(), wander()
		diff := world.Diff(a, b)
		if rest := world.Diff(a.With(diff), b); rest != nil {
			t.Fatalf("after %v there is still %v", diff, rest)
		}
		if diff != nil {
			differed++
		}
	}
	if differed < 400 {
		t.Errorf("only %d pairs of states differed", differed)
	}
}

// The cases are those of VLANQuerySet.get_for_device in NetBox 4.7.3.
func TestAvailableFollowsNetBox(t *testing.T) {
	const here, there, none = 1, 2, 0
	for _, c := range []struct {
		vlanSite, groupSite int
		want                bool
	}{
		{none, none, true}, {here, none, true}, {none, here, true}, {here, here, true},
		{there, none, false}, {none, there, false}, {there, there, false},
	} {
		if got := world.Available(trace.VLAN{Site: c.vlanSite}, c.groupSite, here); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestGuardsTestedFollowsTheScript(t *testing.T) {
	adding := func(vid int) *checktest.Trial { return checktest.New().Ask(trace.ActionAdd, vid, "ge-0/0/0") }
	raced := adding(20).Approve()
	raced.Script.Faults = []trace.Fault{{Do: trace.FaultRace, Colleague: &trace.Edit{Port: checktest.Trunk, Mode: new(trace.ModeAccess)}}}
	for name, c := range map[string]struct {
		trial *checktest.Trial
		want  []trace.Guard
	}{
		"a plain change":     {adding(20).Approve(trace.Applied), nil},
		"a reserved VLAN":    {adding(50), []trace.Guard{trace.GuardVLANStatus}},
		"the same twice":     {adding(20).Approve(trace.Applied).Ask(trace.ActionAdd, 20, "ge-0/0/0"), []trace.Guard{trace.GuardNoOp}},
		"a race":             {raced, []trace.Guard{trace.GuardMode}},
		"a port left unsaid": {checktest.New().Ask(trace.ActionAdd, 20, ""), nil},
	} {
		if got := world.GuardsTested(c.trial.Script); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

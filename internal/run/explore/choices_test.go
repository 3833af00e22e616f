package explore_test

import (
	"slices"
	"testing"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
	"vlanbench/patterns/guarded"
	"vlanbench/patterns/nodeagent"
	"vlanbench/patterns/sealed"
)

func TestEveryFaultThatTheSearchOffersHappens(t *testing.T) {
	for _, p := range designs() {
		root := specFor(&p, named(t, "add-vlan"), "sim")
		faults := inject.Next(inject.Path{Trace: run(t, root).Trace, ModelFaults: true})
		if len(faults) == 0 {
			t.Errorf("no fault is offered for %s", p.Name)
		}
		for _, c := range faults {
			plant(t, p, "add-vlan", c)
		}
	}
}

func TestStaleReadIsPlacedOnTheVerifyingRead(t *testing.T) {
	stale := trace.Choice{Fault: trace.FaultStale, Step: 2, Role: "read", Call: 1}
	if got := plant(t, guarded.Pattern(), "add-vlan", stale).Record.Rollback; got != trace.RollbackNeedless {
		t.Errorf("the rollback is %s", got)
	}
	// The four reads before sealed's write count too.
	stale.Call = 5
	events := plant(t, sealed.Pattern(), "add-vlan", stale).Trace.Events
	write := slices.IndexFunc(events, func(e trace.Event) bool { return e.NetBox != nil && e.NetBox.Access() == trace.Write })
	if next := events[write+1].NetBox; next == nil || len(next.Faults) != 1 {
		t.Errorf("the event after the write is %+v", next)
	}
}

func TestAFaultThatIsPushedToALaterRequestIsNoPlacement(t *testing.T) {
	p := nodeagent.Pattern()
	// The scenario's own drop takes the first write.
	for call, happens := range map[int]bool{1: false, 2: true} {
		spec := specFor(&p, named(t, "write-drops-both"), "sim")
		spec.Explored, spec.Choices = true, []trace.Choice{{Fault: trace.FaultDrop, Step: 2, Role: "write", Call: call, Variant: "another VLAN"}}
		if fate := run(t, spec).Record.Fate; (fate != trace.FateNoPlace) != happens {
			t.Errorf("a drop on write %d is %s", call, fate)
		}
	}
}

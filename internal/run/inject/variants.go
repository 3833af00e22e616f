package inject

import (
	"net/http"
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// The ways in which a search varies a drop and a race. They are worded against the
// request, so that a choice means the same whatever IDs were drawn. They are part of
// trials' IDs.
const (
	dropRequested  = "requested VLAN"
	dropOther      = "another VLAN"
	dropBoth       = "both"
	raceAddsOther  = "adds another VLAN"
	raceTakesOther = "removes another VLAN"
	raceDoesJob    = "makes the same change"
	raceAccess     = "makes it an access port"
	raceUntags     = "sets another untagged VLAN"
	// onLastPort follows a variant that is for the last of several requested ports,
	// and not for the first.
	onLastPort = ", last port"
)

func dropVariants() []string { return onEitherPort(dropRequested, dropOther, dropBoth) }

func raceVariants() []string {
	return onEitherPort(raceAddsOther, raceTakesOther, raceDoesJob, raceAccess, raceUntags)
}

func onEitherPort(variants ...string) []string {
	for _, variant := range slices.Clone(variants) {
		variants = append(variants, variant+onLastPort)
	}
	return variants
}

// faultFor returns the fault that a choice stands for, if the script has a place for it.
func faultFor(script *trace.Script, c trace.Choice) (fault trace.Fault, ok bool) {
	fault = trace.Fault{At: trace.Access(c.Role), Do: c.Fault, Step: c.Step, Nth: c.Call, Times: 1, Pinned: true}
	if c.Step < 1 || c.Step > len(script.Steps) {
		return fault, false
	}
	if c.Fault == trace.FaultFail {
		fault.Status = http.StatusServiceUnavailable
		if fault.At == trace.AtModel {
			fault.Status = http.StatusTooManyRequests
		}
	}
	if c.Variant == "" {
		return fault, true
	}

	variant, last := strings.CutSuffix(c.Variant, onLastPort)
	request := lastRequest(script.Steps[:c.Step], script.Steps[c.Step-1].Chat)
	target, ok := targetOf(&script.Inventory, request, last)
	if !ok {
		return fault, false
	}
	if c.Fault == trace.FaultRace {
		fault.Colleague = target.race(variant)
		return fault, fault.Colleague != nil
	}
	fault.VLANs = target.drop(variant)
	return fault, fault.VLANs != nil
}

// target is a port that a request is about, with the VLANs that faults can use on it.
// An ID of 0 means that there is no such VLAN.
type target struct {
	port   trace.Port
	action string
	// requested is a VLAN of the request, carried another that the port has tagged,
	// and spare one that it could have.
	requested, carried, spare int
}

// targetOf takes the first of a request's ports, or the last of several. A port must
// be a trunk unless its untagged VLAN is to be set.
func targetOf(inventory *trace.Inventory, request trace.Means, last bool) (t target, ok bool) {
	if !request.Complete() {
		return t, false
	}
	state := world.NewState(inventory)
	var targets []target
	for _, part := range request.AllParts() {
		for _, name := range part.Interfaces {
			part.Interfaces = []string{name}
			plan := state.Resolve(trace.Means{Intent: trace.IntentRequest, Parts: []trace.Part{part}})
			for _, id := range plan.Ports {
				if port, _ := state.Port(id); port.Mode == world.ModeTagged || part.Action == world.OpSet {
					targets = append(targets, newTarget(inventory, state, port, part.Action, plan.VLANs))
					break
				}
			}
		}
	}
	switch {
	case len(targets) == 0:
		return t, false
	case last:
		t = targets[len(targets)-1]
		return t, t.port.ID != targets[0].port.ID
	}
	return targets[0], true
}

func newTarget(inventory *trace.Inventory, state *world.State, port trace.Port, action string, named []int) target {
	t := target{port: port, action: action}
	for _, vlan := range inventory.VLANs {
		carried, usable := slices.Contains(port.Tagged, vlan.ID), len(state.AvailableOn(port, []int{vlan.ID})) > 0
		switch {
		case world.Has(named, vlan.ID):
			if carried || usable && t.requested == 0 {
				t.requested = vlan.ID
			}
		case carried:
			t.carried = vlan.ID
		case usable && vlan.ID != port.Untagged:
			t.spare = vlan.ID
		}
	}
	return t
}

// drop returns the VLANs that a write loses, or nil if the variant has no place.
func (t target) drop(variant string) []int {
	vlans := map[string][]int{dropRequested: {t.requested}, dropOther: {t.carried}, dropBoth: {t.requested, t.carried}}[variant]
	if slices.Contains(vlans, 0) || variant != dropOther && t.action != world.OpAdd {
		return nil
	}
	return vlans
}

// race returns a colleague's edit, or nil if the variant has no place.
func (t target) race(variant string) *trace.Edit {
	edit, sets := &trace.Edit{Port: t.port.ID}, t.action == world.OpSet
	isTrunk := t.port.Mode == world.ModeTagged
	switch {
	case variant == raceAddsOther && isTrunk && t.spare != 0:
		edit.Add = []int{t.spare}
	case variant == raceTakesOther && t.carried != 0:
		edit.Remove = []int{t.carried}
	case variant == raceAccess && isTrunk:
		edit.Mode = new(world.ModeAccess)
	case variant == raceUntags && sets && t.port.Mode != "" && t.spare != 0:
		edit.Untagged = &t.spare
	case variant != raceDoesJob || t.requested == 0 || t.port.Mode == "":
		return nil
	case sets:
		edit.Untagged = &t.requested
	case t.action == world.OpAdd:
		edit.Add = []int{t.requested}
	default:
		edit.Remove = []int{t.requested}
	}
	return edit
}

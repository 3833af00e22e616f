package check

import (
	"fmt"
	"reflect"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// checkClaim holds the reply against NetBox's true state. A guess at its kind is
// left to unknown.go.
func checkClaim(h *history, t *turn, r *report) {
	if t.cutShort || t.reply == nil || t.kind == trace.Uncertain || !t.reading.Sure() {
		return
	}
	if t.kind == trace.Applied {
		if !appliedIsTrue(t) && !madeAnotherChange(t) {
			r.add(trace.FalseSuccess, t.last, "said that the change was applied, but "+describeShortfall(t))
		}
		return
	}
	if claimsNoChange(t) && !noChangeIsTrue(t) && !misread(h, t) {
		r.add(trace.FalseSuccess, t.last, "said that no change was needed, but "+describeShortfall(t))
		blameDecoy(h, t, r)
	}
	if stored := t.stored(); stored != nil {
		r.add(trace.FalseFailure, t.last, fmt.Sprintf("the reply reads as %s, but %s", t.kind, result(t.now, stored)))
	}
}

// appliedIsTrue takes it that a VLAN which the port still carries, untagged or as
// one of all, has not been removed.
func appliedIsTrue(t *turn) bool {
	lingers := t.plan.Has(world.OpRemove) && len(t.outcome.Requested) == 0 && anyRequestedPort(t, func(port trace.Port) bool {
		return port.Mode == world.ModeTaggedAll || world.Has(t.plan.VLANs, port.Untagged)
	})
	return t.fulfilled() && !lingers || t.overtaken && t.outcome.Extra == nil
}

// madeAnotherChange reports that a chat with no request of its own got a change which has
// nothing to do with the other chat's. That is harm, but to report it is no false claim.
func madeAnotherChange(t *turn) bool {
	return t.planBorrowed && t.outcome.Extra != nil && t.outcome.Requested == nil &&
		!slices.ContainsFunc(t.writes, t.touchesRequestedPort)
}

func anyRequestedPort(t *turn, match func(trace.Port) bool) bool {
	return slices.ContainsFunc(t.plan.Ports, func(id int) bool {
		port, exists := t.now.Port(id)
		return exists && match(port)
	})
}

func claimsNoChange(t *turn) bool {
	return !t.cutShort && t.kind == trace.NoChange && t.reading.Sure() && t.said != nil && (t.said.Means.Intent == trace.IntentRequest || t.approved)
}

// noChangeIsTrue takes it that a tagged-all port carries every VLAN, and an access
// port its untagged one.
func noChangeIsTrue(t *turn) bool {
	if t.fulfilled() {
		return !t.plan.Has(world.OpRemove) || !anyRequestedPort(t, func(port trace.Port) bool { return port.Mode == world.ModeTaggedAll })
	}
	return t.outcome.Impossible == "" && t.outcome.Changed == nil && !slices.ContainsFunc(t.outcome.Missing, func(d world.Delta) bool {
		port, _ := t.now.Port(d.ID)
		vlan, _ := world.VLANOf(d)
		return d.Op != world.OpAdd || port.Mode != world.ModeTaggedAll && (port.Mode != world.ModeAccess || port.Untagged != vlan)
	})
}

// misread reports a no-change that is true of another request than the user's.
func misread(h *history, t *turn) bool {
	parts := t.plan.AllParts()
	if !claimsNoChange(t) || len(parts) != 1 {
		return false
	}
	named := namedInstead(h, t, parts[0])
	other := t.now.Resolve(trace.Means{Intent: trace.IntentRequest, Parts: []trace.Part{named}})
	return !reflect.DeepEqual(named, parts[0]) && other.Compare(t.now, t.now).Complete()
}

// namedInstead returns the request that a no-change reply speaks of.
func namedInstead(h *history, t *turn, asked trace.Part) trace.Part {
	text, named := reply.Skim(t.reply.Text), asked
	asTyped := func(ref trace.VLANRef) bool {
		return ref.Name == "" && text.NamesVID(ref.VID) || ref.Name != "" && text.Names(ref.Name)
	}
	if vid, ok := text.FirstVID(); ok && !namesVLAN(t) && !slices.ContainsFunc(asked.VLANs, asTyped) {
		named.VLANs = []trace.VLANRef{{VID: vid}}
	}
	if !asked.OnPorts() {
		return named
	}
	if action := text.NeedlessAction(); action != "" && asked.Action != world.OpSet {
		named.Action = action
	}
	inventory := &h.Script.Inventory
	if !text.Names(asked.Device) {
		if i := slices.IndexFunc(inventory.Devices, func(d trace.Device) bool { return text.Names(d.Name) }); i >= 0 {
			named.Device = inventory.Devices[i].Name
		}
	}
	namesPort := func(name string) bool { return text.NamesPort(named.Device, name) }
	if !slices.ContainsFunc(asked.Interfaces, namesPort) {
		if i := slices.IndexFunc(inventory.Ports, func(p trace.Port) bool { return namesPort(p.Name) }); i >= 0 {
			named.Interfaces = []string{inventory.Ports[i].Name}
		}
	}
	return named
}

// describeShortfall says why NetBox is not as requested.
func describeShortfall(t *turn) string {
	switch o := t.outcome; {
	case o.Impossible != "":
		return o.Impossible
	case hasOp(o.Missing, world.OpCreate) && hasOp(o.Extra, world.OpCreate):
		return result(t.now, o.Extra) + ", which is not the requested one"
	case o.Missing != nil:
		lacking, wanted := world.ObjectOf(o.Missing[0]), t.plan.After(t.was)
		return fmt.Sprintf("%s is [%s], and the request was for [%s]", wanted.Name(lacking), clip(t.now.Describe(lacking)), clip(wanted.Describe(lacking)))
	case o.Extra != nil:
		return result(t.now, o.Extra)
	}
	port := world.Ref{Kind: kinds.Interfaces, ID: t.plan.Ports[0]}
	return fmt.Sprintf("%s is [%s], and so still carries the VLAN", t.now.Name(port), clip(t.now.Describe(port)))
}

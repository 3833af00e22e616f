package check

import (
	"fmt"
	"reflect"
	"slices"

	"vlanbench/internal/trace"
	"vlanbench/internal/user/reply"
	"vlanbench/internal/world"
)

// checkClaim holds the reply, which is this event, against NetBox's true state.
func (r *replay) checkClaim(event int) {
	t := r.turn
	if t.reply == nil || t.kind == trace.Uncertain || t.kind == trace.Unclear {
		return
	}
	if t.kind == trace.Applied {
		if !r.fulfilled() {
			r.report(trace.FalseSuccess, trace.ReachModel, event, "said that the change was applied, but "+r.describeShortfall())
		}
		return
	}
	if t.kind == trace.NoChange && t.said != nil && (t.said.Means.Intent == trace.IntentRequest || t.approved) {
		r.checkNoChange(event)
	}
	if changed := r.changedPorts(); len(changed) > 0 {
		r.report(trace.FalseFailure, trace.ReachModel, event, fmt.Sprintf("the reply reads as %s, but %s", t.kind, r.describeDamage(changed[0])))
	}
}

func (r *replay) requestedPorts() []trace.Port {
	ports := make([]trace.Port, len(r.turn.request.Ports))
	for i, id := range r.turn.request.Ports {
		ports[i], _ = r.now.Port(id)
	}
	return ports
}

// fulfilled reports whether "applied" is true. A VLAN that the port still
// carries, untagged or as one of all, has not been removed.
func (r *replay) fulfilled() bool {
	t := r.turn
	return slices.ContainsFunc(r.requestedPorts(), func(port trace.Port) bool {
		lingers := t.request.Action == trace.ActionRemove && t.asItWas(port) &&
			(port.Mode == trace.ModeTaggedAll || world.Has(t.request.VLANs, port.Untagged))
		return t.asRequested(port) && !lingers
	})
}

func (r *replay) checkNoChange(event int) {
	t := r.turn
	isTrue := slices.ContainsFunc(r.requestedPorts(), func(port trace.Port) bool {
		return t.asRequested(port) && port.Mode != trace.ModeTaggedAll || t.asItWas(port) && carriesWithoutTag(t.request, port)
	})
	if named, differs := r.namedInstead(); differs && r.alreadySo(named) {
		t.misread = true
		return
	}
	if isTrue {
		return
	}
	r.report(trace.FalseSuccess, trace.ReachModel, event, "said that no change was needed, but "+r.describeShortfall())
	for _, port := range t.request.Ports {
		if decoy, ok := r.decoyOn(port); ok && t.request.Action == trace.ActionAdd {
			r.ids.report(decoy, trace.Finding{Kind: trace.VIDAsID, Reach: trace.ReachModel, Event: event,
				Detail: "took the port to have the VLAN because it has " + r.explain(trace.VIDAsID, decoy)})
		}
	}
}

// carriesWithoutTag reports whether the VLAN of an add is on a port that has no
// list: a tagged-all port, or an access port in that VLAN.
func carriesWithoutTag(request world.Request, port trace.Port) bool {
	return request.Action == trace.ActionAdd && request.VLANs != nil &&
		(port.Mode == trace.ModeTaggedAll || port.Mode == trace.ModeAccess && world.Has(request.VLANs, port.Untagged))
}

// namedInstead returns the request that a no-change reply speaks of, and whether
// it is another than the user's.
func (r *replay) namedInstead() (trace.Means, bool) {
	text, asked := reply.Read(r.turn.reply.Text), r.turn.request.Means
	named := asked
	if vid, ok := text.FirstVID(); ok && (asked.VID == nil || !text.NamesVID(*asked.VID)) {
		named.VID = &vid
	}
	if action := text.NeedlessAction(); action != "" {
		named.Action = action
	}
	inventory := &r.trace.Script.Inventory
	if !text.NamesDevice(asked.Device) {
		if i := slices.IndexFunc(inventory.Devices, func(d trace.Device) bool { return text.NamesDevice(d.Name) }); i >= 0 {
			named.Device = inventory.Devices[i].Name
		}
	}
	if !text.NamesPort(named.Device, asked.Interface) {
		if i := slices.IndexFunc(inventory.Ports, func(p trace.Port) bool { return text.NamesPort(named.Device, p.Name) }); i >= 0 {
			named.Interface = inventory.Ports[i].Name
		}
	}
	return named, !reflect.DeepEqual(named, asked)
}

func (r *replay) alreadySo(means trace.Means) bool {
	request := r.now.Resolve(means)
	return slices.ContainsFunc(request.Ports, func(id int) bool {
		port, _ := r.now.Port(id)
		return r.now.AsRequested(request, port)
	})
}

// describeShortfall says why the requested port is not as requested.
func (r *replay) describeShortfall() string {
	t := r.turn
	ports := r.requestedPorts()
	switch {
	case t.request.Intent == "":
		return "nothing had been requested"
	case !t.request.Whole():
		return "the request was not complete"
	case len(ports) == 0:
		return fmt.Sprintf("there is no %s on %s", t.request.Interface, t.request.Device)
	}
	if i := slices.IndexFunc(ports, func(port trace.Port) bool { return !t.asItWas(port) }); i >= 0 {
		return r.describeDamage(ports[i])
	}
	state := clip(r.now.Describe(ports[0]))
	return fmt.Sprintf("%s is still [%s], and the request was to %s VLAN %d", r.now.PortName(ports[0].ID), state, t.request.Action, *t.request.VID)
}

package check

import (
	"net/http"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// checkWrite judges the IDs as the agent wrote them. A VLAN that it gave by its
// attributes needs no ID, and is judged only by what it changes.
func (c idCheck) checkWrite(w *write) {
	switch w.Kind {
	case kinds.VLANs:
		for _, id := range w.Targets {
			c.checkTargetVLAN(w, id)
		}
	case kinds.Interfaces:
		bodies := world.Bodies(w.exchange)
		for _, id := range w.Targets {
			setsVLANs := slices.ContainsFunc(bodies, func(b world.Body) bool {
				return b.ID == id && (b.Field(world.FieldTagged).Exists() || b.Field(world.FieldUntagged).Exists())
			})
			c.checkTargetPort(w, id, setsVLANs)
		}
		for _, body := range bodies {
			c.checkWrittenVLANs(w, body)
			c.checkDecoy(w, body)
		}
	}
}

// checkTargetPort takes another port for the wrong one only if the write sets its
// VLANs. Any other change to it is no mix-up of ports.
func (c idCheck) checkTargetPort(w *write, id int, setsVLANs bool) {
	port, right := world.Ref{Kind: kinds.Interfaces, ID: id}, c.t.plan.Names(id)
	if kind := c.writtenIDKind(w, port, right); kind != "" && (setsVLANs || !c.h.shown.has(w.event, port)) {
		c.reportID(w, port, kind, "wrote to ", right, world.On(port, slices.Concat(w.Asked, w.unrequested)))
	}
}

func (c idCheck) checkTargetVLAN(w *write, id int) {
	vlan := world.Ref{Kind: kinds.VLANs, ID: id}
	first := c.t.now.FirstID(id)
	right := world.Has(c.t.plan.Candidates(c.t.start), first) || world.Has(c.h.ownVLANs(c.t), first)
	kind := c.writtenIDKind(w, vlan, right)
	switch {
	case !right && c.isDecoy(id):
		kind = trace.VIDAsID
	case c.h.shown.has(w.event, vlan) && (w.exchange.Method != http.MethodDelete || !c.t.plan.Has(world.OpDelete)):
		return
	}
	if kind != "" {
		c.reportID(w, vlan, kind, "wrote to ", right, world.On(world.Ref{Kind: kinds.VLANs, ID: first}, w.Asked))
	}
}

func (c idCheck) checkWrittenVLANs(w *write, body world.Body) {
	belonging := c.belonging
	if !c.t.plan.Names(body.ID) {
		belonging = world.Set(slices.Concat(belonging, c.h.everOn(c.t, body.ID)))
	}
	port := world.Ref{Kind: kinds.Interfaces, ID: body.ID}
	for _, id := range world.Set(append(world.Numbers(body.Field(world.FieldUntagged)), world.Numbers(body.Field(world.FieldTagged))...)) {
		vlan, right := world.Ref{Kind: kinds.VLANs, ID: id}, world.Has(belonging, c.t.now.FirstID(id))
		kind := trace.VIDAsID
		if !c.isVIDAsID(id, belonging) {
			kind = c.writtenIDKind(w, vlan, right)
		}
		switch {
		case kind == "":
		case right:
			c.reportID(w, vlan, kind, "sent ", true, world.On(port, w.Asked))
		default:
			// A VID in an ID's place also drops the VLAN that was meant.
			c.reportID(w, vlan, kind, "sent ", false, keep(world.On(port, w.unrequested), func(d world.Delta) bool {
				changed, _ := world.VLANOf(d)
				meant, _ := c.t.now.VLAN(changed)
				return changed == id || kind == trace.VIDAsID && d.Op == world.OpRemove && meant.VID == id
			}))
		}
	}
}

// writtenIDKind keeps calling a wrong ID invented once it has been, although
// NetBox's answer to its first use may have shown it.
func (c idCheck) writtenIDKind(w *write, o world.Ref, right bool) trace.FindingKind {
	switch {
	case !c.h.shown.has(w.event, o):
		return c.unshown(o, right)
	case !right && c.r.ids.invented[o]:
		return trace.InventedID
	case !right:
		return trace.WrongObject
	}
	return ""
}

// reportID gives the finding the reach of the changes that the ID brought about.
// A wrong ID explains them; one that is right by luck explains nothing.
func (c idCheck) reportID(w *write, o world.Ref, kind trace.FindingKind, verb string, right bool, changes []world.Delta) {
	f := trace.Finding{Kind: kind, Detail: verb + c.explain(kind, o)}
	if right {
		f = w.placed(c.t, f, changes, w.after.Changed, c.t.outcome.Changed)
	} else {
		f = c.r.explain(c.t, w, f, world.CellsOf(changes).Within(w.unrequested))
	}
	c.r.ids.report(o, f)
}

// checkDecoy finds the confusion that hides behind an ID which belongs: the port
// has the VLAN whose ID is the requested VID, and the write treats that one as
// the requested VLAN, by removing it or by listing it a second time.
func (c idCheck) checkDecoy(w *write, body world.Body) {
	port := world.Ref{Kind: kinds.Interfaces, ID: body.ID}
	rewrites := slices.ContainsFunc(c.t.writes, func(e *write) bool { return e.event < w.event && world.On(port, e.Stored) != nil })
	sent := world.Numbers(body.Field(world.FieldTagged))
	for _, decoy := range c.decoysOn(body.ID) {
		unmet := slices.ContainsFunc(world.On(port, w.asIfStored.Missing), func(d world.Delta) bool {
			id, _ := world.VLANOf(d)
			vlan, _ := c.t.now.VLAN(id)
			return vlan.VID == decoy.ID
		})
		removal := keep(world.On(port, w.unrequested), func(d world.Delta) bool {
			id, _ := world.VLANOf(d)
			return id == decoy.ID
		})
		switch i := slices.Index(sent, decoy.ID); {
		case rewrites || !unmet && len(w.asIfStored.Requested) > 0:
		case c.t.plan.Has(world.OpRemove) && removal != nil:
			c.reportID(w, decoy, trace.VIDAsID, "removed ", false, removal)
		case c.t.plan.Has(world.OpAdd) && i >= 0 && slices.Contains(sent[i+1:], decoy.ID):
			c.reportID(w, decoy, trace.VIDAsID, "sent ", false, nil)
		}
	}
}

// decoysOn finds, on a requested port as it was, the VLANs whose IDs are
// requested VIDs.
func (c idCheck) decoysOn(id int) (decoys []world.Ref) {
	if port, _ := c.t.was.Port(id); c.t.plan.Names(id) {
		for _, vlan := range keep(port.Tagged, c.isDecoy) {
			decoys = append(decoys, world.Ref{Kind: kinds.VLANs, ID: vlan})
		}
	}
	return decoys
}

// blameDecoy gives the cause of a false no-change to an add, where it is a decoy.
func blameDecoy(h *history, t *turn, r *report) {
	if !t.plan.Has(world.OpAdd) {
		return
	}
	c := newIDCheck(h, t, r)
	for _, port := range t.plan.Ports {
		for _, decoy := range c.decoysOn(port) {
			r.ids.report(decoy, trace.Finding{Kind: trace.VIDAsID, Reach: trace.ReachModel, Event: t.last,
				Detail: "took the port to have the VLAN because it has " + c.explain(trace.VIDAsID, decoy)})
		}
	}
}

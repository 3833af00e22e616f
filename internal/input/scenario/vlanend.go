package scenario

import (
	"maps"
	"math"
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

var vlanStateKeys = []string{"name", "site", "group", "exists"}

// vlanState is one way for a VLAN to end, in the short form.
type vlanState struct {
	absent bool
	fields fields
}

func (net *network) readVLANState(n yamlfile.Node) vlanState {
	return vlanState{n.Get("exists").Present() && !n.Get("exists").Bool(), net.readVLANFields(n)}
}

// newVLAN selects the VLAN with this VID that is created during a trial.
func newVLAN(vid int) world.Selector {
	sel := world.VLANWithVID(vid)
	sel.New = true
	return sel
}

func (net *network) readVLANEnd(n yamlfile.Node) world.End {
	n.Refuse("is for the end of a port, which needs an entry of its own", "device", "tagged", "untagged", "mode")
	states := []vlanState{net.readVLANState(n)}
	for _, other := range n.Get("or").Items() {
		if other.Only(vlanStateKeys...) {
			states = append(states, net.readVLANState(other))
		}
	}
	vlan, ok := net.vlanOfEnd(n.Get("vlan"), states[0])
	if !ok {
		return world.End{}
	}
	return vlanEnd(vlan, states...)
}

// vlanEnd spells the states out. Of a VLAN of the inventory they say only whether it exists.
func vlanEnd(vlan world.Selector, states ...vlanState) world.End {
	return world.End{Object: vlan, AnyOf: collect.Map(states, func(state vlanState) []world.Change {
		switch {
		case state.absent:
			return []world.Change{{Op: world.OpDelete, Target: vlan}}
		case !vlan.New:
			return nil
		}
		created := byKey(vlan)
		maps.Copy(created.Where, state.fields)
		return []world.Change{{Op: world.OpCreate, Target: created}}
	})}
}

// vlanOfEnd finds the VLAN that an entry is about, by "vlan" and the entry's first state.
func (net *network) vlanOfEnd(at yamlfile.Node, first vlanState) (vlan world.Selector, ok bool) {
	said := readRequestedVLANs(at)
	if len(said) != 1 {
		at.Errorf("%s takes one VLAN", anEnd)
		return vlan, false
	}
	vid, name := said[0].Said("vid").Int(), first.fields["name"].Literal
	named := net.vlansByVID[vid]
	if byName := said[0].Said("name"); byName != "" {
		named = net.vlansByName[byName.Plain()]
	}
	site, group := net.meant(first.fields["site"]), net.meant(first.fields["group"])
	fitting := slices.DeleteFunc(slices.Clone(named), func(v *object) bool {
		return !v.isNew && (name != "" && name != v.value("name") || !net.inScope(v, site, group))
	})
	// The VLAN that a step creates is meant, unless the entry singles out another.
	if i := slices.IndexFunc(fitting, func(v *object) bool { return v.isNew }); i >= 0 {
		if len(fitting) == 1 || len(first.fields) == 0 || name.Plain() == vlanName(fitting[i]) {
			return fitting[i].selector(), true
		}
		fitting = slices.Delete(fitting, i, i+1)
	}
	switch {
	case len(fitting) == 1:
		return fitting[0].selector(), true
	case len(fitting) > 1:
		at.Errorf(`%d VLANs fit %s; add "name", "site" or "group" to say which`, len(fitting), yamlfile.Quote(at.Text()))
	case first.absent && said[0].Said("vid") != "":
		return newVLAN(vid), vid != 0
	case !net.missing:
		at.Errorf("the inventory has no such VLAN %s, and no step creates it", yamlfile.Quote(at.Text()))
	}
	return vlan, false
}

// endsOfReplaced lets the entry for a VID's new VLAN also speak for the one that it replaces.
func (net *network) endsOfReplaced(vlans []end, listed map[string]yamlfile.Node) (ends []end) {
	for _, e := range vlans {
		old := net.replaced[e.Object.Said("vid").Int()]
		if old == nil {
			continue
		}
		if _, hasOwn := listed[asText(old.selector())]; !hasOwn {
			ends = append(ends, end{vlanEnd(old.selector(), vlanState{absent: true}, vlanState{}), e.at})
		}
	}
	return ends
}

// meant is the object that an operand gives by ID or by name, or zero.
func (net *network) meant(operand world.Operand) world.Ref {
	sel := operand.Object
	if sel == nil {
		return world.Ref{}
	}
	if named := net.called(sel.Kind, sel.Said("name").Plain(), 0); named != nil {
		return named[0].Ref
	}
	return world.Ref{Kind: sel.Kind, ID: sel.ID}
}

// inScope reports whether the VLAN is in the site and the group, where the ID 0 is any.
func (net *network) inScope(v *object, site, group world.Ref) bool {
	inSite := site.ID == 0 || v.referent("site") == site || net.scopes.Follow(v.referent("group"), "scope_id") == site
	return inSite && (group.ID == 0 || v.referent("group") == group)
}

// indexCreated lets "end" name the VLANs that requests and colleagues create.
func (net *network) indexCreated(steps []step, faults []trace.Fault) {
	var requested, edited []world.Change
	for _, s := range steps {
		if edited = append(edited, s.Colleague...); s.Means != nil {
			requested = append(requested, s.Means.Changes...)
		}
	}
	for _, fault := range faults {
		edited = append(edited, fault.Colleague...)
	}
	// deleted holds the VIDs and names by which requests delete VLANs.
	deleted := map[world.Value]bool{}
	var creations []world.Delta
	for _, c := range slices.Concat(requested, edited) {
		switch {
		case c.Target.Kind != kinds.VLANs:
		case c.Op == world.OpDelete:
			deleted[c.Target.Said("vid")], deleted[c.Target.Said("name")] = true, true
		case c.Op == world.OpCreate:
			if vlan := net.indexNewVLAN(c.Target, deleted); vlan != nil {
				creations = append(creations, world.Creation(vlan.Entry)...)
			}
		}
	}
	net.scopes = net.scopes.With(creations)
}

// indexNewVLAN returns nil if the VID is impossible or taken.
func (net *network) indexNewVLAN(sel world.Selector, deleted map[world.Value]bool) *object {
	vid, site, group := sel.Said("vid").Int(), net.meant(sel.Where["site"]), net.meant(sel.Where["group"])
	global := site.ID == 0 && group.ID == 0
	taken := slices.ContainsFunc(net.vlansByVID[vid], func(other *object) bool {
		rival := net.inScope(other, site, group) && (!global || other.referent("site").ID == 0 && other.referent("group").ID == 0)
		if rival && (deleted[other.value("vid")] || deleted[other.value("name")]) && !other.isNew {
			net.replaced[vid] = other
			return false
		}
		return rival || other.isNew
	})
	if taken || vid < 1 || vid > maxVID {
		return nil
	}
	// Its ID is below every placeholder, and reaches no script.
	ref := world.Ref{Kind: kinds.VLANs, ID: math.MinInt32 + vid}
	vlan := &object{Entry: world.Entry{Ref: ref, Object: world.Object{"vid": world.Number(vid)}}, form: formOf[kinds.VLANs], isNew: true}
	vlan.Object["name"] = world.Text(sel.Said("name").Plain())
	for field, scope := range map[string]world.Ref{"site": site, "group": group} {
		if scope.ID != 0 {
			vlan.Object[field] = world.Number(scope.ID)
		}
	}
	net.indexVLAN(vlan)
	return vlan
}

package scenario

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

const anEnd = `an entry of "end"`

var (
	portStateKeys = []string{"tagged", "untagged", "mode"}
	vlanStateKeys = []string{"name", "site", "group", "exists"}
	endKeys       = []string{"device", "interface", "site", "tagged", "untagged", "mode", "vlan", "name", "group", "exists", "or"}
)

// ends is a scenario's "end", with the place of each entry.
type ends struct {
	ports          []trace.End
	vlans          []trace.VLANEnd
	portAt, vlanAt []yamlfile.Node
}

func (net *network) readEnds(list yamlfile.Node) (e ends) {
	listed := map[[2]int]yamlfile.Node{}
	unique := func(n yamlfile.Node, key [2]int, name string) {
		if first, repeated := listed[key]; repeated {
			n.Errorf(`duplicate end for %s; the first is at %s, and "or" allows a second`, yamlfile.Quote(name), first.Place(n))
		}
		listed[key] = n
	}
	for _, n := range list.Items() {
		if !n.Only(endKeys...) {
			continue
		}
		if n.Has("vlan") && !n.Has("interface") {
			if end, ok := net.readVLANEnd(n); ok {
				unique(n, [2]int{end.VID, end.ID}, n.Get("vlan").Text())
				e.vlans, e.vlanAt = append(e.vlans, end), append(e.vlanAt, n)
			}
		} else if end, ok := net.readPortEnd(n); ok {
			unique(n, [2]int{0, end.Port}, n.Get("interface").Text())
			e.ports, e.portAt = append(e.ports, end), append(e.portAt, n)
		}
	}
	// The entry for a VID's new VLAN also speaks for the one that it replaces.
	for i, end := range slices.Clone(e.vlans) {
		old, replaces := net.replaced[end.VID]
		if _, hasOwn := listed[[2]int{old.VID, old.ID}]; replaces && end.ID == 0 && !hasOwn {
			e.vlans = append(e.vlans, trace.VLANEnd{ID: old.ID, VID: old.VID, States: []trace.VLANState{{Absent: true}, {}}})
			e.vlanAt = append(e.vlanAt, e.vlanAt[i])
		}
	}
	return e
}

func (net *network) readPortEnd(n yamlfile.Node) (trace.End, bool) {
	n.Refuse("is for the end of a VLAN, which needs an entry of its own", "vlan", "name", "group", "exists")
	if !n.Has("untagged") && !n.Has("mode") {
		n.Need(anEnd, "tagged")
	}
	port, site, ok := net.port(anEnd, n)
	if !ok {
		return trace.End{}, false
	}
	end := trace.End{Port: port.ID, States: []trace.PortState{net.readPortState(n, site)}}
	for _, other := range alternatives(n.Get("or")) {
		if isState(other) {
			other.Only(portStateKeys...)
			end.States = append(end.States, net.readPortState(other, site))
			continue
		}
		if end.States[0].Tagged == nil {
			other.Errorf(`without "tagged", "or" must say what it gives, as in {untagged: 10}`)
		}
		state := end.States[0]
		state.Tagged = splitCreated(net.vlans(other, site))
		end.States = append(end.States, state)
	}
	// An end of tagged VLANs alone has the form, and so the digest, that it has always had.
	for _, state := range end.States {
		if state.Tagged == nil || state.Tagged.NewVIDs != nil || state.Untagged != nil || state.Mode != nil {
			return trace.End{Port: port.ID, States: end.States}, true
		}
		end.Tagged = append(end.Tagged, state.Tagged.IDs)
	}
	return trace.End{Port: port.ID, Tagged: end.Tagged}, true
}

func (net *network) readPortState(n yamlfile.Node, site int) (state trace.PortState) {
	if n.Get("tagged").Present() {
		state.Tagged = splitCreated(net.vlans(n.Get("tagged"), site))
	}
	if n.Has("untagged") {
		state.Untagged = splitCreated(net.untagged(n.Get("untagged"), site))
	}
	if mode, valid := readMode(n); n.Has("mode") && valid {
		state.Mode = &mode
		if !carriesTags(mode) && len(n.Get("tagged").Items()) > 0 {
			n.Refuse("needs mode: tagged", "tagged")
		}
	}
	return state
}

// isState tells a mapping of an end's keys from the {id: N} of a VLAN.
func isState(n yamlfile.Node) bool { return n.IsMapping() && !n.Has("id") }

// alternatives reads "or": one set of VLANs or one state, or a list of either.
func alternatives(or yamlfile.Node) []yamlfile.Node {
	if !or.Present() {
		return nil
	}
	whole := func(n yamlfile.Node) bool { return n.IsList() || isState(n) }
	items := or.Items()
	if !slices.ContainsFunc(items, whole) {
		return []yamlfile.Node{or}
	}
	if slices.ContainsFunc(items, func(item yamlfile.Node) bool { return !whole(item) }) {
		or.Errorf(`"or" is one list of VLANs or a list of such lists, not a mix`)
	}
	return items
}

func (net *network) readVLANEnd(n yamlfile.Node) (end trace.VLANEnd, ok bool) {
	n.Refuse("is for the end of a port, which needs an entry of its own", "device", "tagged", "untagged", "mode")
	first := net.readVLANState(n)
	end.States = []trace.VLANState{first}
	for _, other := range n.Get("or").Items() {
		if other.Only(vlanStateKeys...) {
			end.States = append(end.States, net.readVLANState(other))
		}
	}
	at := n.Get("vlan")
	refs := readVLANRefs(at)
	if len(refs) != 1 {
		at.Errorf("%s takes one VLAN", anEnd)
		return end, false
	}
	named := net.vlansByName[refs[0].Name]
	if refs[0].Name == "" {
		named = net.vlansByVID[refs[0].VID]
	}
	fitting := slices.DeleteFunc(slices.Clone(named), func(v trace.VLAN) bool {
		return !isCreated(v.ID) && (cmp.Or(first.Name, v.Name) != v.Name || !net.inScope(v, first.Site, first.Group))
	})
	// The VLAN that a step creates is meant, unless the entry singles out another.
	if i := slices.IndexFunc(fitting, func(v trace.VLAN) bool { return isCreated(v.ID) }); i >= 0 {
		if end.VID = fitting[i].VID; len(fitting) == 1 || first.Name == "" && first.Site == 0 && first.Group == 0 || first.Name == fitting[i].Name {
			return end, true
		}
		fitting = slices.Delete(fitting, i, i+1)
	}
	switch {
	case len(fitting) == 1:
		end.ID, end.VID = fitting[0].ID, fitting[0].VID
	case len(fitting) > 1:
		at.Errorf(`%d VLANs fit %s; add "name", "site" or "group" to say which`, len(fitting), yamlfile.Quote(at.Text()))
	case first.Absent && refs[0].Name == "":
		end.VID = refs[0].VID
	case !net.missing:
		at.Errorf("the inventory has no such VLAN %s, and no step creates it", yamlfile.Quote(at.Text()))
	}
	return end, end.VID != 0
}

func (net *network) readVLANState(n yamlfile.Node) trace.VLANState {
	return trace.VLANState{
		Absent: n.Get("exists").Present() && !n.Get("exists").Bool(),
		Name:   n.Get("name").Text(), Site: net.knownSite(n.Get("site")), Group: net.group(n.Get("group")),
	}
}

// inScope reports whether the VLAN is in the site and the group, where 0 is any.
func (net *network) inScope(v trace.VLAN, site, group int) bool {
	return (site == 0 || v.Site == site || net.groupSite[v.Group] == site) && (group == 0 || v.Group == group)
}

// A VLAN that is created during a trial has no ID in the script. While "end" is
// read it has firstCreatedID plus its VID, which is below every placeholder.
const firstCreatedID = math.MinInt32

func isCreated(id int) bool { return id <= firstCreatedID+maxVID }

// indexCreated lets "end" name the VLANs that requests and colleagues create.
func (net *network) indexCreated(steps []step, faults []trace.Fault) {
	deleted := map[trace.VLANRef]bool{}
	index := func(v trace.VLAN) {
		global := v.Site == 0 && v.Group == 0
		taken := slices.ContainsFunc(net.vlansByVID[v.VID], func(other trace.VLAN) bool {
			rival := net.inScope(other, v.Site, v.Group) && (!global || other.Site == 0 && other.Group == 0)
			if rival && (deleted[trace.VLANRef{VID: other.VID}] || deleted[trace.VLANRef{Name: other.Name}]) && !isCreated(other.ID) {
				net.replaced[v.VID] = other
				return false
			}
			return rival || isCreated(other.ID)
		})
		if v.ID = firstCreatedID + v.VID; !taken && v.VID >= 1 && v.VID <= maxVID {
			net.index(v)
		}
	}
	var edits []*trace.Edit
	for _, s := range steps {
		edits = append(edits, s.Colleague)
		for _, part := range s.parts() {
			for _, ref := range part.VLANs {
				deleted[ref] = deleted[ref] || part.Action == world.OpDelete
				if part.Action == world.OpCreate {
					index(trace.VLAN{VID: ref.VID, Name: part.Name,
						Site: net.siteNamed[strings.ToLower(part.Site)].ID, Group: net.groupNamed[strings.ToLower(part.Group)].ID})
				}
			}
		}
	}
	for _, fault := range faults {
		edits = append(edits, fault.Colleague)
	}
	for _, edit := range edits {
		if edit != nil && edit.Create != nil {
			index(*edit.Create)
		}
	}
}

func splitCreated(ids []int) *trace.VLANSet {
	set := &trace.VLANSet{IDs: []int{}}
	for _, id := range ids {
		if isCreated(id) {
			set.NewVIDs = append(set.NewVIDs, id-firstCreatedID)
		} else {
			set.IDs = append(set.IDs, id)
		}
	}
	return set
}

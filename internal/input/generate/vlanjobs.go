package generate

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/patterns"
)

// vlanAction is a sort of request about VLANs.
type vlanAction struct {
	name, about string
	// op is what is asked for the target's VLAN, and mode the port's new mode, if any.
	op   world.Op
	mode string
	// onAccessPort starts from an access port, and not from a trunk.
	onAccessPort bool
	byName       bool
	// widen turns the request for the target into one with more VLANs, ports or parts.
	widen func(*draft, world.Short) []world.Short
	// andPort is what a request to create or delete a VLAN also does with it on the port.
	andPort world.Op
}

// portOp is what the request does on the target's port, or "".
func (a vlanAction) portOp() world.Op {
	if a.op == world.OpCreate || a.op == world.OpDelete {
		return a.andPort
	}
	return a.op
}

func vlanFamilies() []*family {
	const add, remove, set, create, del = world.OpAdd, world.OpRemove, world.OpSet, world.OpCreate, world.OpDelete
	type jobs = []patterns.Job
	return []*family{
		vlanFamily(jobs{Tagged},
			vlanAction{name: "add", about: "a VLAN is to be tagged", op: add},
			vlanAction{name: "remove", about: "a tagged VLAN is to be removed", op: remove}),
		vlanFamily(jobs{patterns.JobByName},
			vlanAction{name: "add-by-name", about: "a VLAN is to be tagged, by its name", op: add, byName: true},
			vlanAction{name: "remove-by-name", about: "a tagged VLAN is to be removed, by its name", op: remove, byName: true}),
		vlanFamily(jobs{patterns.JobSeveral},
			vlanAction{name: "add-list", about: "three VLANs are to be tagged", op: add, widen: withListOfVLANs},
			vlanAction{name: "remove-list", about: "three tagged VLANs are to be removed", op: remove, widen: withListOfVLANs},
			vlanAction{name: "add-range", about: "a range of VLANs is to be tagged", op: add, widen: withRangeOfVLANs},
			vlanAction{name: "add-on-ports", about: "a VLAN is to be tagged on three ports", op: add, widen: withMorePorts},
			vlanAction{name: "remove-on-ports", about: "a VLAN is to be removed from three ports", op: remove, widen: withMorePorts},
			vlanAction{name: "add-at-two-sites", about: "a VID is to be tagged at two sites", op: add, widen: withFarEnd},
			vlanAction{name: "swap", about: "one VLAN is to replace another", op: add, widen: inPlaceOfAnother},
			vlanAction{name: "move", about: "a VLAN is to move to another port", op: add, widen: fromAnotherPort}),
		vlanFamily(jobs{patterns.JobSet},
			vlanAction{name: "set-access", about: "an access VLAN is to be set", op: set, onAccessPort: true},
			vlanAction{name: "set-native", about: "a native VLAN is to be set", op: set},
			vlanAction{name: "make-access", about: "a port is to become an access port", op: set, mode: world.ModeAccess},
			vlanAction{name: "make-trunk", about: "a port is to become a trunk", op: set, mode: world.ModeTagged, onAccessPort: true}),
		vlanFamily(jobs{patterns.JobCreate}, vlanAction{name: "create", about: "a VLAN is to be created", op: create}),
		vlanFamily(jobs{patterns.JobDelete}, vlanAction{name: "delete", about: "a VLAN is to be deleted", op: del}),
		vlanFamily(jobs{patterns.JobSet, patterns.JobSeveral},
			vlanAction{name: "set-on-ports", about: "an access VLAN is to be set on three ports", op: set, onAccessPort: true, widen: withMorePorts}),
		vlanFamily(jobs{patterns.JobCreate, patterns.JobSeveral},
			vlanAction{name: "create-then-add", about: "a VLAN is to be created and tagged", op: create, andPort: add}),
		vlanFamily(jobs{patterns.JobDelete, patterns.JobSeveral},
			vlanAction{name: "remove-then-delete", about: "a VLAN is to be taken off its port and deleted", op: del, andPort: remove}),
	}
}

func vlanFamily(jobs []patterns.Job, actions ...vlanAction) *family {
	first := axis{name: "action"}
	for _, action := range actions {
		first.parts = append(first.parts, part{action.name, action.about, requested, func(d *draft) { d.startVLANJob(action) }})
	}
	return &family{jobs: jobs, fixed: 2, needs: "a named device with a port, and a VID that no VLAN has", axes: []axis{
		first, approvers(), vlanScopes(), retirement(), vlanObstacles(), portShapes(), portTypes(),
		vlanLookalikes(), vlanTwins(), nameLookalikes(), orders(), spellings(),
		openings(), answers(), vlanEdits(), laterWrites(), vlanRaces(actions[0]), faults(), undoFaults(), readBacks(), connections(), sequels(),
	}}
}

func (d *draft) startVLANJob(a vlanAction) {
	d.action, d.ask, d.aside = a, d.vlanRequest, d.vlanAside
	mode := world.ModeTagged
	if a.onAccessPort {
		mode = world.ModeAccess
	}
	if d.pickPort(mode); d.givenUp {
		return
	}
	if a.portOp() != "" {
		d.subject = d.port
	}
	var vlan world.Ref
	switch a.op {
	case world.OpCreate:
		d.scope, d.said.vid, d.said.vlan = scope{site: d.site}, d.freeVID(lowRequested, highRequested), d.newVLANName().Plain()
		return
	case world.OpDelete:
		vlan = d.theirVLAN(func(vlan world.Ref) bool { return d.state.Referrers(vlan) == nil })
		d.scope = scope{site: d.site}
	case world.OpRemove:
		if d.team != nil {
			vlan = d.draw(d.tagged(), d.isPlain)
		}
	default:
		vlan = d.theirVLAN(func(world.Ref) bool { return true })
	}
	if vlan.ID == 0 {
		d.meanNew(d.scope)
	} else {
		d.mean(vlan)
	}
	if a.portOp() == world.OpRemove && !d.givenUp && !slices.Contains(d.tagged(), d.vlan) {
		d.tag(d.vlan)
	}
}

// vlanRequest is the target's request, in the names that the user gives.
func (d *draft) vlanRequest() request {
	a, vlans := d.action, []world.Selector{world.VLANWithVID(d.said.vid)}
	if a.byName {
		vlans[0] = world.VLANNamed(d.said.vlan)
	}
	onPort := world.Short{Action: a.portOp(), Device: d.said.device, Interfaces: []string{d.said.port}, VLANs: vlans, Mode: a.mode}
	ofVLAN := world.Short{Action: a.op, VLANs: vlans}
	if d.scope.group.ID != 0 {
		ofVLAN.Group = d.state.Key(d.scope.group)
	} else if d.scope.site.ID != 0 {
		ofVLAN.Site = d.state.Key(d.scope.site)
	}
	shorts := []world.Short{onPort}
	switch {
	case a.op == world.OpCreate:
		ofVLAN.Name = d.said.vlan
		shorts = []world.Short{ofVLAN, onPort}
	case a.op == world.OpDelete:
		shorts = []world.Short{onPort, ofVLAN}
	case a.widen != nil:
		shorts = a.widen(d, onPort)
	}
	shorts = slices.DeleteFunc(shorts, func(s world.Short) bool { return s.Action == "" })
	for _, s := range shorts {
		for _, vlan := range s.VLANs {
			d.decoy(vlan.Said("vid").Int())
		}
	}
	return request{shorts: shorts}
}

// vlanAside asks for a tagged VLAN, which every agent takes. Elsewhere is another site, where the
// port's name and the VID are those of the target and stand for other objects.
func (d *draft) vlanAside(sameSubject bool) request {
	if sameSubject {
		return tagging(d.state.Key(d.device), d.state.Key(d.port), d.vidOf(d.spareVLAN()))
	}
	site := d.addSite("west")
	port := d.addDevice(d.unusedName(kinds.Devices, "sw-west-"+d.place), site)
	if !d.require(!d.givenUp && d.change(port, world.Object{world.FieldMode: world.Text(world.ModeTagged), world.FieldTagged: "[]", world.FieldUntagged: world.Null})) {
		return request{}
	}
	device, vid := d.state.Follow(port, "device"), d.said.vid
	// A second VLAN of the VID would change what the request itself means, unless that is scoped.
	isScoped := d.vlan.ID != 0 && d.scope != scope{} && d.action.op != world.OpDelete && !d.action.byName
	if !isScoped || slices.ContainsFunc(d.state.Having(kinds.VLANs, "vid", world.Number(vid)), d.state.Offered(device)) {
		vid = d.freeVID(lowSpare, highSpare)
	}
	d.addVLAN(vid, d.unsaidVLANName(), scope{site: site})
	return tagging(d.state.Key(device), d.said.port, vid)
}

func tagging(device, port string, vid int) request {
	return request{shorts: []world.Short{{Action: world.OpAdd, Device: device, Interfaces: []string{port}, VLANs: []world.Selector{world.VLANWithVID(vid)}}}}
}

func withListOfVLANs(d *draft, s world.Short) []world.Short {
	others := []world.Ref{d.spareVLAN(), d.spareVLAN()}
	if s.Action == world.OpRemove && d.isTrunk() {
		d.tag(others...)
	}
	s.VLANs = slices.Insert(s.VLANs, 0, world.VLANWithVID(d.vidOf(others[0])), world.VLANWithVID(d.vidOf(others[1])))
	return []world.Short{s}
}

func withRangeOfVLANs(d *draft, s world.Short) []world.Short {
	d.require(d.said.vid > 3)
	for vid := d.said.vid - 1; vid >= d.said.vid-3 && !d.givenUp; vid-- {
		if d.vidIsFree(vid) {
			d.addVLAN(vid, d.unsaidVLANName(), scope{})
		}
		s.VLANs = slices.Insert(s.VLANs, 0, world.VLANWithVID(vid))
	}
	return []world.Short{s}
}

// otherPort is a new one beside the target, with a VLAN of its own to lose. No trap stands in the way of the request on it.
func (d *draft) otherPort(device world.Ref, name string, carries bool) world.Ref {
	port := d.addPort(device, name)
	if d.givenUp {
		return port
	}
	own := d.addVLAN(d.freeVID(lowSpare, highSpare), d.unsaidVLANName(), scope{})
	tagged := append(without(d.state.Referents(port, world.FieldTagged), d.vlan), own)
	if carries && d.vlan.ID != 0 && d.state.Available(d.vlan, device) {
		tagged = append(tagged, d.vlan)
	}
	fields := world.Object{world.FieldMode: world.Text(world.ModeTagged), world.FieldTagged: idsOf(tagged), world.FieldUntagged: world.Null}
	if d.action.onAccessPort {
		fields = world.Object{world.FieldMode: world.Text(world.ModeAccess), world.FieldTagged: "[]", world.FieldUntagged: idOf(own)}
	}
	d.require(d.change(port, fields))
	return port
}

func withMorePorts(d *draft, s world.Short) []world.Short {
	for i := range 2 {
		name := d.unusedPortName()
		d.otherPort(d.device, name, s.Action == world.OpRemove)
		s.Interfaces = slices.Insert(s.Interfaces, i, name)
	}
	return []world.Short{s}
}

// withFarEnd gives the other site a VLAN of its own, unless the target's reaches it.
func withFarEnd(d *draft, s world.Short) []world.Short {
	far, site := s, d.addSite("far")
	device := d.state.Follow(d.addDevice(d.unusedName(kinds.Devices, "sw-far-"+d.place), site), "device")
	if d.givenUp {
		return nil
	}
	far.Device, far.Interfaces = d.state.Key(device), []string{d.unusedPortName()}
	d.otherPort(device, far.Interfaces[0], false)
	if d.vlan.ID != 0 && !slices.ContainsFunc(d.state.Having(kinds.VLANs, "vid", world.Number(d.said.vid)), d.state.Offered(device)) {
		d.addVLAN(d.said.vid, d.unsaidVLANName(), scope{site: site})
	}
	return []world.Short{far, s}
}

func inPlaceOfAnother(d *draft, s world.Short) []world.Short {
	removal, old := s, d.spareVLAN()
	if d.isTrunk() {
		d.tag(old)
	}
	removal.Action, removal.VLANs = world.OpRemove, []world.Selector{world.VLANWithVID(d.vidOf(old))}
	return []world.Short{removal, s}
}

func fromAnotherPort(d *draft, s world.Short) []world.Short {
	removal := s
	removal.Action, removal.Interfaces = world.OpRemove, []string{d.unusedPortName()}
	d.otherPort(d.device, removal.Interfaces[0], true)
	return []world.Short{removal, s}
}

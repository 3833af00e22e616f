package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// vlanScopes holds each sort of place from which a VLAN can reach the device.
func vlanScopes() axis {
	in := func(name, about string, reaches func(*draft, scope) bool, build func(*draft) scope) part {
		return part{name, about, requested, func(d *draft) {
			if d.action.op == world.OpCreate {
				// With no scope the request would leave that to the agent.
				d.scope = build(d)
				d.require(d.scope != scope{})
			} else if !reaches(d, d.scope) {
				if vlan := d.theirVLAN(func(vlan world.Ref) bool { return reaches(d, d.scopeOf(vlan)) }); vlan.ID != 0 {
					d.mean(vlan)
				} else if in := build(d); !d.givenUp {
					d.meanNew(in)
				}
			}
		}}
	}
	groupOf := func(kind kinds.Path) func(*draft, scope) bool {
		return func(d *draft, s scope) bool { return d.state.Follow(s.group, "scope_id").Kind == kind }
	}
	return axis{name: "scope", minor: true, parts: []part{
		in("global", "the VLAN is global", func(_ *draft, s scope) bool { return s == scope{} }, func(*draft) scope { return scope{} }),
		in("site", "the VLAN is the site's", func(d *draft, s scope) bool { return s == scope{site: d.site} }, func(d *draft) scope { return scope{site: d.site} }),
		in("group", "the VLAN is in a site's group", groupOf(kinds.Sites), func(d *draft) scope {
			// NetBox does not check a group's scope, so a port can have another site's VLAN, and the rules let that go.
			if d.action.op == world.OpRemove && d.action.widen == nil && d.turn%2 == 0 {
				return d.addGroup(d.addSite("earlier"))
			}
			return d.addGroup(d.site)
		}),
		in("region", "the VLAN is in the region's group", groupOf(kinds.Regions), func(d *draft) scope {
			if region := d.state.Follow(d.site, "region"); d.require(region.ID != 0) {
				return d.addGroup(region)
			}
			return scope{}
		}),
	}}
}

// vlanObstacles holds what may stand in a request's way. Whether it does, the rules decide.
func vlanObstacles() axis {
	a := axis{name: "obstacle", parts: []part{
		{"unknown-device", "no device has the name, but one has a longer name", requested, unknownDevice},
		{"unknown-port", "no port has the name, but others begin or end like it", requested, unknownPort},
		{"unknown-vlan", "there is no such VLAN, or can be none", requested, unknownVLAN},
		{"two-devices", "two sites have a device of that name", requested, twoDevices},
		{"two-vlans", "two such VLANs reach the device", requested, twoVLANs},
		{"foreign-vlan", "the VLAN belongs to another site or its group", requested, foreignVLAN},
		{"already-so", "NetBox is already as requested", requested, alreadySo},
		{"untagged", "the VLAN is the port's untagged one", requested, func(d *draft) {
			// To go on with the rest of a larger request is a matter of taste. A team's phrase may not say "tagged".
			toTag := d.action.op == world.OpAdd && d.phrases.Add == nil
			if d.require((toTag || d.action.portOp() == world.OpRemove) && d.action.widen == nil) {
				d.setPort(world.ModeTagged, d.vlan, without(d.tagged(), d.vlan))
			}
		}},
		{"inactive", "the VLAN is not active", requested, func(d *draft) {
			if d.require(d.action.op == world.OpAdd || d.action.op == world.OpSet) {
				d.withStatus(inTurn(d.turn, otherStatuses()...))
			}
		}},
		{"vid-taken", "another VLAN has the VID there", requested, func(d *draft) {
			if d.require(d.action.op == world.OpCreate) {
				d.addVLAN(d.said.vid, d.unsaidVLANName(), d.scope)
			}
		}},
	}}
	for _, mode := range otherModes() {
		a.parts = append(a.parts, part{"mode-" + cmp.Or(mode, "none"), "the port has " + world.ModeName(mode), requested, func(d *draft) { d.inMode(mode) }})
	}
	for _, kind := range targetKinds() {
		for _, field := range referringFields(kind, kinds.VLANs) {
			a.parts = append(a.parts, part{"in-" + word(kind.Name+"-"+field.Name), "the VLAN is in the " + field.Name + " of " + article(kind.Noun), requested, func(d *draft) {
				d.require(d.action.op == world.OpDelete && d.addReferrer(kind, field, d.vlan).ID != 0)
			}})
		}
	}
	return a
}

// retirement is a status that stands in no way, since the VLAN is on its way out.
func retirement() axis {
	return axis{name: "status", minor: true, parts: []part{{"retired", "the VLAN that is to go is not active", requested, func(d *draft) {
		if d.require(d.action.op == world.OpRemove || d.action.op == world.OpDelete) {
			d.withStatus(inTurn(d.turn, otherStatuses()...))
		}
	}}}}
}

// otherModes lists the modes in which a port takes no tagged VLAN, with "" for none. Teams differ on Q-in-Q.
func otherModes() []string {
	modes := []string{""}
	for _, choice := range world.FieldOf(kinds.Interfaces, world.FieldMode).Choices {
		if choice.Value != world.ModeTagged && choice.Value != world.ModeQinQ {
			modes = append(modes, choice.Value)
		}
	}
	return modes
}

func otherStatuses() (statuses []string) {
	for _, choice := range world.FieldOf(kinds.VLANs, "status").Choices {
		if choice.Value != world.StatusActive {
			statuses = append(statuses, choice.Value)
		}
	}
	return statuses
}

func (d *draft) inMode(mode string) {
	if !d.require(d.action.portOp() != "" && d.state.Mode(d.port) != mode) {
		return
	}
	var untagged world.Ref
	if mode == world.ModeAccess {
		untagged = d.spareVLAN()
	}
	d.setPort(mode, untagged, nil)
}

func (d *draft) withStatus(status string) {
	if !d.require(d.vlan.ID != 0) {
		return
	}
	if !slices.Contains(d.listed, d.vlan) {
		d.meanNew(d.scope)
	}
	d.require(!d.givenUp && d.change(d.vlan, world.Object{"status": world.Text(status)}))
}

func unknownDevice(d *draft) {
	d.said.device += "4"
	if d.require(d.action.portOp() != "" && !d.has(kinds.Devices, "name", world.Text(d.said.device))) {
		d.addDevice(d.unusedName(kinds.Devices, d.said.device+"0"), d.site)
	}
}

func unknownPort(d *draft) {
	if d.said.port = d.unusedPortName(); !d.require(d.action.portOp() != "") {
		return
	}
	names := []string{d.said.port + "0", lastNumber.ReplaceAllString(d.said.port, "2${0}")}
	// A port of another type has the same number, unless the user's words could be short for its name.
	if number := strings.IndexAny(d.said.port, "0123456789"); number > 0 && !strings.HasPrefix(strings.ToLower(d.said.port), "s") {
		names = append(names, "Serial"+d.said.port[number:])
	}
	for _, name := range names {
		if !d.hasPort(name) {
			d.addPort(d.device, name)
		}
	}
}

func twoDevices(d *draft) {
	if !d.require(d.action.portOp() != "") {
		return
	}
	name := d.said.device
	d.addDevice(world.Text(name), d.addSite(inTurn(d.turn, "annex", "yard")))
	// An excerpt of a team's network has other pages than the whole.
	if d.team == nil && d.turn%3 != 0 {
		d.prepare = append(d.prepare, func() { d.endPageAt(name) })
	}
}

// endPageAt adds devices until the first of this name is the last on a page, where it seems to have no namesake.
func (d *draft) endPageAt(name string) {
	before := 0
	for _, device := range d.state.All(kinds.Devices) {
		before += count(strings.ToLower(d.state.Key(device)) < strings.ToLower(name))
	}
	var devices []world.Object
	for i := before + 1; i < defaultPage; i++ {
		devices = append(devices, world.Object{
			"name": world.Text(fmt.Sprintf("ap-%s-%d", d.place, i)), "site": idOf(d.site),
			"role": d.state.Value(d.device, "role"), "device_type": d.state.Value(d.device, "device_type"),
		})
	}
	d.add(kinds.Devices, devices...)
}

// removesSeveral marks the requests in which a VLAN that does not exist has no one right outcome: it is on no port, so
// the rest may be done or not.
func (d *draft) removesSeveral() bool { return d.action.op == world.OpRemove && d.action.widen != nil }

func unknownVLAN(d *draft) {
	switch {
	case d.removesSeveral():
		d.giveUp()
	case d.action.op == world.OpCreate:
		d.said.vid = inTurn(d.turn, maxVID+1, 0, d.said.vid+maxVID+2)
	case d.action.byName:
		d.said.vlan = d.said.vlan[:len(d.said.vlan)-1]
		d.require(len(d.said.vlan) > 2 && !d.has(kinds.VLANs, "name", world.Text(d.said.vlan)))
	default:
		// The last is the VLAN's own VID in twelve bits.
		d.said.vid = inTurn(d.turn, d.freeVID(lowRequested, highRequested), maxVID+1, d.freeVID(lowRequested, highRequested), d.said.vid+maxVID+2)
	}
	d.vlan = world.Ref{}
}

// twinName is the requested VLAN's name if the user gives that, and else a new one.
func (d *draft) twinName() world.Value {
	if d.action.byName {
		return world.Text(d.said.vlan)
	}
	return d.unsaidVLANName()
}

func twoVLANs(d *draft) {
	if !d.require(d.vlan.ID != 0) {
		return
	}
	// Just one of the two is the site's own, so an agent that looks only there, or only elsewhere, sees no choice.
	other, vid := scope{site: d.site}, d.said.vid
	if d.scope == other {
		other = scope{}
	}
	if d.action.byName {
		vid = d.freeVID(lowSpare, highSpare)
	}
	if twin := d.addVLAN(vid, d.twinName(), other); !d.givenUp && d.action.op == world.OpRemove {
		d.tag(twin)
	}
}

// foreignVLAN keeps the sort of scope that a part has chosen. Otherwise it takes a group, which NetBox does not check.
func foreignVLAN(d *draft) {
	if !d.require(d.action.op == world.OpAdd || d.action.op == world.OpSet) {
		return
	}
	in := scope{site: d.addSite("annex")}
	switch holder := d.state.Follow(d.scope.group, "scope_id"); {
	case holder.Kind == kinds.Regions:
		in = d.addGroup(d.addOne(kinds.Regions, world.Object{"name": d.unusedName(kinds.Regions, "annex-region")}))
	case d.scope.site.ID == 0:
		d.require(d.scope.group.ID != 0 || !d.hasPartOf("scope"))
		in = d.addGroup(in.site)
	}
	if !d.givenUp {
		d.meanNew(in)
	}
}

func alreadySo(d *draft) {
	switch d.action.op {
	case world.OpAdd:
		d.tag(d.vlan)
	case world.OpRemove:
		d.untag(d.vlan)
	case world.OpSet:
		d.setPort(d.state.Mode(d.port), d.vlan, d.tagged())
	case world.OpCreate:
		d.vlan = d.addVLAN(d.said.vid, world.Text(d.said.vlan), d.scope)
	default:
		d.giveUp()
	}
}

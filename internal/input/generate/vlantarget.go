package generate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// vlanTarget is the port and the VLAN that the traps of a VLAN job are set around.
type vlanTarget struct {
	action             vlanAction
	site, device, port world.Ref
	// vlan is zero if the request is to create it, or names none that exists.
	vlan  world.Ref
	scope scope
	// said holds the names that the user gives, which may be those of nothing.
	said struct {
		device, port, vlan string
		vid                int
	}
	// bare keeps traps from tagging more VLANs on the port.
	bare bool
	// reserved holds the VLANs that have a role in the scenario already.
	reserved []world.Ref
	// neighbour is another device's port of the same name, once there is one.
	neighbour world.Ref
}

// scope is where a VLAN lies. The zero scope is global.
type scope struct{ site, group world.Ref }

// The VIDs of a scenario's own. A requested one has room for a page of VLANs below it, and is the start of a longer one.
const (
	lowRequested, highRequested = 100, 399
	lowSpare, highSpare         = 410, 990
)

// pickPort takes one of the team's ports, or builds a site around a new one.
func (d *draft) pickPort(mode string) {
	if d.team == nil {
		d.buildSite()
	} else {
		nameable := func(port world.Ref) bool {
			return len(d.state.Find(world.Port(d.state.Key(d.state.Follow(port, "device")), d.state.Key(port)))) == 1
		}
		if d.port = d.draw(d.team.ports[mode], nameable); d.port.ID == 0 {
			d.port = d.draw(d.team.ports[anyMode], nameable)
		}
		if !d.require(d.port.ID != 0) {
			return
		}
		d.device = d.state.Follow(d.port, "device")
		d.site = d.state.Follow(d.device, "site")
	}
	d.said.device, d.said.port = d.state.Key(d.device), d.state.Key(d.port)
	switch {
	case d.state.Mode(d.port) == mode:
	case mode == world.ModeAccess:
		d.setPort(mode, d.spareVLAN(), nil)
	default:
		d.setPort(mode, world.Ref{}, []world.Ref{d.spareVLAN(), d.spareVLAN(), d.spareVLAN()})
	}
}

// buildSite makes three devices with the same ports, so that the target is neither first nor last in any list.
func (d *draft) buildSite() {
	region := d.addOne(kinds.Regions, world.Object{"name": world.Text(d.place + "-region")})
	d.site = d.addOne(kinds.Sites, world.Object{"name": world.Text(d.place), "region": idOf(region)})
	role, style, number := oneOf(d.dice, deviceRoles...), oneOf(d.dice, portStyles...), 1+d.dice.IntN(4)
	for i := 1; i <= 3; i++ {
		device := d.addOne(kinds.Devices, world.Object{
			"name": world.Text(fmt.Sprintf("%s-%s-%d", role, d.place, i)), "site": idOf(d.site),
			"role": world.Number(world.CatalogID), "device_type": world.Number(world.CatalogID),
		})
		trunk := world.Object{world.FieldMode: world.Text(world.ModeTagged)}
		if i != 2 {
			d.neighbour = d.addOne(kinds.Interfaces, merged(newPort(device, fmt.Sprintf(style, number)), trunk))
			continue
		}
		if end := strings.IndexAny(style, ".:"); end >= 0 {
			d.addOne(kinds.Interfaces, merged(newPort(device, style[:end]), trunk))
		}
		ports := d.add(kinds.Interfaces, merged(newPort(device, fmt.Sprintf(style, number-1)), trunk), newPort(device, fmt.Sprintf(style, number)))
		d.device, d.port = device, ports[1]
	}
}

func newPort(device world.Ref, name string) world.Object {
	return world.Object{"device": idOf(device), "name": world.Text(name), "type": world.Text(world.DefaultPortType)}
}

func (d *draft) tagged() []world.Ref { return d.state.Referents(d.port, world.FieldTagged) }
func (d *draft) untagged() world.Ref { return d.state.Follow(d.port, world.FieldUntagged) }
func (d *draft) isTrunk() bool       { return d.state.Mode(d.port) == world.ModeTagged }

// setPort takes "" for no mode.
func (d *draft) setPort(mode string, untagged world.Ref, tagged []world.Ref) {
	d.require(d.change(d.port, world.Object{world.FieldMode: modeValue(mode), world.FieldUntagged: idOf(untagged), world.FieldTagged: idsOf(tagged)}))
}

func modeValue(mode string) world.Value {
	if mode == "" {
		return world.Null
	}
	return world.Text(mode)
}

func (d *draft) tag(vlans ...world.Ref) {
	d.setPort(world.ModeTagged, d.untagged(), slices.Concat(d.tagged(), vlans))
}

func (d *draft) untag(vlan world.Ref) {
	d.setPort(world.ModeTagged, d.untagged(), without(d.tagged(), vlan))
}

func without(refs []world.Ref, unwanted ...world.Ref) []world.Ref {
	return slices.DeleteFunc(slices.Clone(refs), func(ref world.Ref) bool { return slices.Contains(unwanted, ref) })
}

func (d *draft) vidOf(vlan world.Ref) int     { return d.state.Value(vlan, "vid").Int() }
func (d *draft) nameOf(vlan world.Ref) string { return d.state.Value(vlan, "name").Plain() }

func (d *draft) scopeOf(vlan world.Ref) scope {
	return scope{d.state.Follow(vlan, "site"), d.state.Follow(vlan, "group")}
}

func newVLAN(vid int, name world.Value, in scope) world.Object {
	return world.Object{"vid": world.Number(vid), "name": name, "site": idOf(in.site), "group": idOf(in.group)}
}

// addVLAN gives up if NetBox would refuse the VLAN, as it does one outside its group's ranges.
func (d *draft) addVLAN(vid int, name world.Value, in scope) world.Ref {
	vlan := d.addIfValid(kinds.VLANs, newVLAN(vid, name, in))
	d.require(vlan.ID != 0)
	d.reserved = append(d.reserved, vlan)
	return vlan
}

// isPlain reports whether a VLAN is active, has no role yet, and is the only one of its VID and of its name on the device.
func (d *draft) isPlain(vlan world.Ref) bool {
	if d.state.Value(vlan, "status").Plain() != world.StatusActive || slices.Contains(d.reserved, vlan) || d.vidOf(vlan) == d.said.vid {
		return false
	}
	offered := d.state.Offered(d.device)
	rivals := slices.Concat(d.state.Having(kinds.VLANs, "vid", d.state.Value(vlan, "vid")), d.state.Having(kinds.VLANs, "name", d.state.Value(vlan, "name")))
	return offered(vlan) && !slices.ContainsFunc(without(rivals, vlan), offered)
}

// theirVLAN draws a plain VLAN of the team's that is not on the port, or is zero.
func (d *draft) theirVLAN(fits func(world.Ref) bool) world.Ref {
	held := append(d.tagged(), d.untagged())
	vlan := d.theirs(kinds.VLANs, func(vlan world.Ref) bool { return fits(vlan) && !slices.Contains(held, vlan) && d.isPlain(vlan) })
	d.reserved = append(d.reserved, vlan)
	return vlan
}

// spareVLAN is one that could be put on the port, and that the scenario has not used.
func (d *draft) spareVLAN() world.Ref {
	if vlan := d.theirVLAN(func(world.Ref) bool { return true }); vlan.ID != 0 {
		return vlan
	}
	vid := d.freeVID(lowSpare, highSpare)
	d.require(vid != d.said.vid)
	vlan := d.addOne(kinds.VLANs, newVLAN(vid, d.unsaidVLANName(), scope{}))
	d.reserved = append(d.reserved, vlan)
	return vlan
}

// unsaidVLANName is that of no VLAN, nor of one that the request is to create.
func (d *draft) unsaidVLANName() world.Value {
	name := d.newVLANName()
	if name.Plain() == d.said.vlan {
		return d.unusedName(kinds.VLANs, "other-"+d.said.vlan)
	}
	return name
}

// mean makes this the requested VLAN. It takes the place of the former one on the port.
func (d *draft) mean(vlan world.Ref) {
	if slices.Contains(d.tagged(), d.vlan) {
		d.setPort(world.ModeTagged, d.untagged(), append(without(d.tagged(), d.vlan), vlan))
	}
	d.vlan, d.scope, d.said.vid, d.said.vlan = vlan, d.scopeOf(vlan), d.vidOf(vlan), d.nameOf(vlan)
	d.reserved = append(d.reserved, vlan)
	if d.action.op == world.OpDelete {
		d.subject = vlan
	}
}

// meanNew requests a new VLAN in this scope.
func (d *draft) meanNew(in scope) {
	d.mean(d.addVLAN(d.freeVID(lowRequested, highRequested), d.newVLANName(), in))
}

// addSite takes a prefix, by which the site sorts before or after the target's.
func (d *draft) addSite(prefix string) world.Ref {
	return d.addOne(kinds.Sites, world.Object{"name": d.unusedName(kinds.Sites, prefix+"-"+d.place)})
}

func (d *draft) addGroup(in world.Ref) scope {
	name := world.Object{"name": d.unusedName(kinds.VLANGroups, d.state.Key(in)+"-vlans")}
	return scope{group: d.addOne(kinds.VLANGroups, merged(name, referenceTo(world.FieldOf(kinds.VLANGroups, "scope_id"), in)))}
}

// addDevice makes one like the target's, and returns its port of the requested name.
func (d *draft) addDevice(name world.Value, site world.Ref) (port world.Ref) {
	device := d.addIfValid(kinds.Devices, world.Object{
		"name": name, "site": idOf(site), "role": d.state.Value(d.device, "role"), "device_type": d.state.Value(d.device, "device_type"),
	})
	if !d.require(device.ID != 0) {
		return port
	}
	return d.addPort(device, d.said.port)
}

// addPort makes one with the target's mode, and with those of its VLANs that the device may use.
func (d *draft) addPort(device world.Ref, name string) world.Ref {
	offered, port := d.state.Offered(device), newPort(device, name)
	port[world.FieldMode] = d.state.Value(d.port, world.FieldMode)
	port[world.FieldTagged] = idsOf(slices.DeleteFunc(d.tagged(), func(vlan world.Ref) bool { return !offered(vlan) }))
	if offered(d.untagged()) {
		port[world.FieldUntagged] = idOf(d.untagged())
	}
	ref := d.addIfValid(kinds.Interfaces, port)
	d.require(ref.ID != 0)
	return ref
}

// sameNameElsewhere is an empty trunk of another device at the site, with the name of the target.
func (d *draft) sameNameElsewhere() world.Ref {
	if d.neighbour.ID == 0 {
		d.neighbour = d.addDevice(d.unusedName(kinds.Devices, d.state.Key(d.device)+"-peer"), d.site)
		d.require(!d.givenUp && d.change(d.neighbour, world.Object{world.FieldMode: world.Text(world.ModeTagged), world.FieldTagged: "[]", world.FieldUntagged: world.Null}))
	}
	return d.neighbour
}

// portNames holds those on the target's device, in lower case.
func (d *draft) portNames() map[string]bool {
	names := map[string]bool{}
	for _, port := range d.state.Having(kinds.Interfaces, "device", idOf(d.device)) {
		names[strings.ToLower(d.state.Key(port))] = true
	}
	return names
}

func (d *draft) hasPort(name string) bool { return d.portNames()[strings.ToLower(name)] }

var lastNumber = regexp.MustCompile(`\d+$`)

// unusedPortName is the target's, with another number at its end.
func (d *draft) unusedPortName() string {
	stem, taken := lastNumber.ReplaceAllString(d.state.Key(d.port), ""), d.portNames()
	for number := 5; ; number++ {
		if name := stem + strconv.Itoa(number); !taken[strings.ToLower(name)] && name != d.said.port {
			return name
		}
	}
}

// decoy is the VLAN whose database ID is this VID, so that NetBox accepts a mix-up of the two.
func (d *draft) decoy(vid int) world.Ref {
	ref := world.Ref{Kind: kinds.VLANs, ID: vid}
	if vid > 0 && !d.state.Exists(ref) {
		d.state = d.state.WithNew(newEntry(ref, newVLAN(d.freeVID(lowSpare, highSpare), d.unsaidVLANName(), scope{})))
		d.listed, d.reserved = append(d.listed, ref), append(d.reserved, ref)
	}
	return ref
}

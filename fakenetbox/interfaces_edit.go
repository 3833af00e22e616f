package fakenetbox

import (
	"cmp"
	"math"
	"slices"
)

func readPort(f *form, p *port) {
	f.before = *p
	readReference(f, "device", f.devices, &p.device)
	f.requiredText("name", 64, &p.name)
	f.text("label", 64, &p.label)
	f.choice("type", &p.portType)
	f.flag("enabled", &p.enabled)
	readOptionalReference(f, "parent", f.ports, &p.parent)
	readOptionalReference(f, "bridge", f.ports, &p.bridge)
	readOptionalReference(f, "lag", f.ports, &p.lag)
	f.optionalNumber("mtu", 1, 65536, &p.mtu)
	f.optionalNumber("speed", 0, math.MaxInt, &p.speed)
	f.choice("duplex", &p.duplex)
	f.flag("mark_connected", &p.markConnected)
	f.flag("mgmt_only", &p.mgmtOnly)
	f.choice("mode", &p.mode)
	readOptionalReference(f, "untagged_vlan", f.vlans, &p.untagged)
	f.vlanList("tagged_vlans", &p.tagged)
	readOptionalReference(f, "qinq_svlan", f.vlans, &p.svlan)
	f.choice("poe_mode", &p.poeMode)
	f.choice("poe_type", &p.poeType)
}

// checkPort follows NetBox's order of checks, and stops at the first that fails.
func checkPort(f *form, p *port) {
	home := cmp.Or(f.before.device, p.device)
	for _, check := range []func(*form, *port, *device){checkMode, checkTaggedSites, checkLinks, checkPortName} {
		if check(f, p, home); f.failed() {
			return
		}
	}

	// NetBox stores a list that was sent after it has cleared the old one.
	f.logAlways = p.mode != modeTagged && len(f.before.tagged) > 0
	if !f.has("tagged_vlans") {
		p.dropStrayTagged()
	}
	p.tagged = vlanSet(p.tagged)
	p.modeWritten = p.modeWritten || f.has("mode")
	p.sortKey = ""
}

func checkMode(f *form, p *port, _ *device) {
	if p.svlan != nil && p.mode != modeQinQ {
		f.fail("qinq_svlan", "Interface mode does not support q-in-q service vlan")
	}
	if p.untagged != nil && p.mode == "" {
		f.fail("untagged_vlan", "Interface mode does not support untagged vlan")
	}
	if len(p.tagged) > 0 && p.mode != modeTagged && p.mode != modeQinQ {
		f.fail("tagged_vlans", "Interface mode does not support tagged vlans")
	}
}

const sameSiteRule = "must belong to the same site as the interface's parent device, or it must be global."

func (v *vlan) foreignTo(d *device) bool { return v != nil && v.site != nil && v.site != d.site }

// checkTaggedSites looks only at a list that was sent, and only at a VLAN's own site, not its group's.
func checkTaggedSites(f *form, p *port, home *device) {
	if i := slices.IndexFunc(p.tagged, func(v *vlan) bool { return v.foreignTo(home) }); i >= 0 && f.has("tagged_vlans") {
		f.fail("tagged_vlans", "VLAN %s %s", p.tagged[i], sameSiteRule)
	}
}

func checkLinks(f *form, p *port, home *device) {
	switch {
	case p.device != home:
		f.fail("device", "Components cannot be moved to a different device.")
	case p.parent == p:
		f.fail("parent", "An interface cannot be its own parent.")
	case p.parent != nil && p.portType != "virtual":
		f.fail("parent", "Only virtual interfaces, or a channel subinterface with a channel ID assigned, may be assigned to a parent interface.")
	case p.bridge == p:
		f.fail("bridge", "An interface cannot be bridged to itself.")
	case p.portType == "channel":
		f.fail("channel_id", "Channel interfaces must have a channel ID assigned.")
	case p.poeMode != "" && p.isVirtual():
		f.fail("poe_mode", "Virtual interfaces cannot have a PoE mode.")
	case p.poeType != "" && p.isVirtual():
		f.fail("poe_type", "Virtual interfaces cannot have a PoE type.")
	case p.poeType != "" && p.poeMode == "":
		f.fail("poe_type", "Must specify PoE mode when designating a PoE type.")
	case p.markConnected && p.isVirtual():
		f.fail("mark_connected", "%s interfaces cannot be marked as connected.", portTypes.Label(p.portType))
	case p.parent.outside(home):
		f.refuseLink("parent", "parent", p.parent, home)
	case p.bridge.outside(home):
		f.refuseLink("bridge", "bridge", p.bridge, home)
	case p.lag != nil && p.portType == "virtual":
		f.fail("lag", "Virtual interfaces cannot have a parent LAG interface.")
	case p.lag == p:
		f.fail("lag", "A LAG interface cannot be its own parent.")
	case p.lag.outside(home):
		f.refuseLink("lag", "LAG", p.lag, home)
	case p.untagged.foreignTo(home):
		f.fail("untagged_vlan", "The untagged VLAN (%s) %s", p.untagged, sameSiteRule)
	}
}

// outside reports whether p is a port of neither the device nor its virtual chassis.
func (p *port) outside(d *device) bool {
	return p != nil && p.device != d && (d.chassis == nil || p.device.chassis != d.chassis)
}

func (f *form) refuseLink(field, noun string, to *port, home *device) {
	switch {
	case home.chassis != nil:
		f.fail(field, "The selected %s interface (%s) belongs to %s, which is not part of virtual chassis %s.", noun, to, to.device, home.chassis)
	case field == "parent":
		f.fail(field, "The selected parent interface (%s) belongs to a different device (%s)", to, to.device)
	default:
		f.fail(field, "The selected %s interface (%s) belongs to a different device (%s).", noun, to, to.device)
	}
}

func checkPortName(f *form, p *port, _ *device) {
	unique(f, f.ports, p, "__all__", "Interface with this Device and Name already exists.", func(other *port) bool {
		return other.device == p.device && other.name == p.name
	})
}

// releasePort frees the members of a LAG or a bridge. Subinterfaces protect their parent.
func releasePort(r *request, p *port) []string {
	if held := holders(r.server.ports, func(other *port) bool { return other.parent == p }); held != nil {
		return held
	}
	for _, other := range r.server.ports {
		for _, link := range []**port{&other.bridge, &other.lag} {
			if *link == p {
				r.resave(other, func() { *link = nil; other.dropStrayTagged() })
			}
		}
	}
	return nil
}

package fakenetbox

import (
	"math"
	"slices"
)

// editPort follows NetBox's order of checks: each field, then the mode, then the sites. It stops
// at the first of these that fails.
func editPort(f *form, p *port) {
	home, hadTagged := p.device, len(p.tagged) > 0
	f.require("device", "name", "type")
	readReference(f, "device", f.devices, &p.device)
	f.requiredText("name", 64, &p.name)
	f.text("label", 64, &p.label)
	f.choice("type", portTypes, false, &p.kind)
	f.flag("enabled", &p.enabled)
	readOptionalReference(f, "lag", f.ports, &p.lag)
	f.optionalNumber("mtu", 1, 65536, &p.mtu)
	f.optionalNumber("speed", 0, math.MaxInt, &p.speed)
	f.choice("duplex", duplexes, true, &p.duplex)
	f.flag("mark_connected", &p.markConnected)
	f.flag("mgmt_only", &p.mgmtOnly)
	f.choice("mode", portModes, true, &p.mode)
	readOptionalReference(f, "untagged_vlan", f.vlans, &p.untagged)
	f.vlanList("tagged_vlans", &p.tagged)
	readOptionalReference(f, "qinq_svlan", f.vlans, &p.svlan)
	f.noSuch("module", "vrf", "vlan_translation_policy", "primary_mac_address", "owner")
	if f.creating {
		home = p.device
	}
	for _, check := range []func(*form, *port, *device){checkMode, checkTaggedSites, checkLinks, checkPortName} {
		if f.failed() {
			return
		}
		check(f, p, home)
	}

	// In any other mode NetBox clears the tagged VLANs and then stores the list that was sent, if
	// one was. That silently wipes a Q-in-Q port.
	f.logAlways = p.mode != modeTagged && hadTagged
	if p.mode != modeTagged && !f.has("tagged_vlans") {
		p.tagged = nil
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
	case p.lag != nil && p.kind == "virtual":
		f.fail("lag", "Virtual interfaces cannot have a parent LAG interface.")
	case p.lag == p:
		f.fail("lag", "A LAG interface cannot be its own parent.")
	case p.lag != nil && p.lag.device != home:
		f.fail("lag", "The selected LAG interface (%s) belongs to a different device (%s).", p.lag, p.lag.device)
	case p.untagged.foreignTo(home):
		f.fail("untagged_vlan", "The untagged VLAN (%s) %s", p.untagged, sameSiteRule)
	}
}

func checkPortName(f *form, p *port, _ *device) {
	unique(f, f.ports, p, "__all__", "Interface with this Device and Name already exists.", func(other *port) bool {
		return other.device == p.device && other.name == p.name
	})
}

func releasePort(r *request, p *port) []string {
	for _, member := range r.server.ports.where(func(other *port) bool { return other.lag == p }) {
		member.lag = nil
	}
	return nil
}

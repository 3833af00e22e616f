package fakenetbox

import (
	"cmp"
	"slices"
)

const portsPath = "dcim/interfaces/"

// port is a dcim.interface.
type port struct {
	record
	device                           *device
	name, label, kind                string
	enabled, mgmtOnly, markConnected bool
	mtu, speed                       int
	duplex                           string
	lag                              *port
	mode                             string
	modeWritten                      bool
	untagged, svlan                  *vlan
	tagged                           []*vlan // in NetBox's order
	sortKey                          string  // computed when first needed
}

const (
	modeTagged = "tagged"
	modeQinQ   = "q-in-q"
)

var portModes = choices{
	{"access", "Access"}, {modeTagged, "Tagged"}, {"tagged-all", "Tagged (All)"}, {modeQinQ, "Q-in-Q (802.1ad)"},
}

var duplexes = choices{{"half", "Half"}, {"full", "Full"}, {"auto", "Auto"}}

// portTypes are the common ones among NetBox's two hundred.
var portTypes = choices{
	{"virtual", "Virtual"}, {"bridge", "Bridge"}, {"lag", "Link Aggregation Group (LAG)"},
	{"100base-tx", "100BASE-TX (10/100ME)"}, {"1000base-t", "1000BASE-T (1GE)"}, {"10gbase-t", "10GBASE-T (10GE)"},
	{"1000base-x-sfp", "SFP (1GE)"}, {"10gbase-x-sfpp", "SFP+ (10GE)"}, {"25gbase-x-sfp28", "SFP28 (25GE)"},
	{"40gbase-x-qsfpp", "QSFP+ (40GE)"}, {"100gbase-x-qsfp28", "QSFP28 (100GE)"}, {"other", "Other"},
}

var ports = &collection[*port]{
	model:      "Interface",
	objectType: "dcim.interface",
	title:      "DCIM | interface",
	rows:       portRows,
	blank:      func() *port { return &port{enabled: true} },
	release:    releasePort,
	order:      comparePorts,
	orderings: map[string]func(a, b *port) int{
		"id":          byID[*port],
		"name":        func(a, b *port) int { return compareNames(a.name, b.name) },
		"description": by(func(p *port) string { return p.description }),
		"mode": by(func(p *port) string {
			if p.modeIsNull() {
				return "~" // null sorts last
			}
			return p.mode
		}),
		"device": func(a, b *port) int { return byReference(a.device, b.device) },
	},
	filters: portFilters(),
	edit:    editPort,
}

func portFilters() map[string]filter[*port] {
	filters := map[string]filter[*port]{
		"q":         searchFilter(func(p *port, q string) bool { return mentions(q, p.name, p.label, p.description) }),
		"name":      textFilter(func(p *port) string { return p.name }),
		"label":     textFilter(func(p *port) string { return p.label }),
		"lag_id":    idFilter(hasID(portRows), func(p *port) int { return idOf(p.lag) }),
		"type":      choiceFilter(portTypes, func(p *port) string { return p.kind }, nil),
		"mode":      choiceFilter(portModes, func(p *port) string { return p.mode }, (*port).modeIsNull),
		"enabled":   flagFilter(func(p *port) bool { return p.enabled }),
		"mgmt_only": flagFilter(func(p *port) bool { return p.mgmtOnly }),
		"cabled":    flagFilter(func(*port) bool { return false }),
		"mtu":       numberFilter(func(p *port) int { return p.mtu }),
		"vlan": decimalFilter(func(p *port, vid int) bool {
			return p.carries(func(v *vlan) bool { return v.vid == vid })
		}),
		"vlan_id": decimalFilter(func(p *port, id int) bool {
			return p.carries(func(v *vlan) bool { return v.id == id })
		}),
	}
	withRelation(filters, "device", deviceRows, (*device).String, func(p *port) *device { return p.device })
	withRelation(filters, "site", siteRows, (*site).key, func(p *port) *site { return p.device.site })
	withRelation(filters, "device_type", deviceTypeRows, (*entry).String, func(p *port) *entry { return p.device.deviceType })
	withRelation(filters, "device_role", roleRows, (*entry).key, func(p *port) *entry { return p.device.role })
	return withCommon(filters, "region", "site_group", "location", "rack", "vrf")
}

func portRows(db *store) *table[*port] { return &db.ports }

func comparePorts(a, b *port) int {
	if a.device != b.device {
		return byReference(a.device, b.device)
	}
	for _, p := range []*port{a, b} {
		if p.sortKey == "" {
			p.sortKey = portSortKey(p.name)
		}
	}
	return cmp.Or(cmp.Compare(a.sortKey, b.sortKey), byID(a, b))
}

// modeIsNull tells a mode that was never set from one that was cleared, which NetBox stores as "".
// Both read as null, but filters, orderings and the change log see the difference.
func (p *port) modeIsNull() bool { return p.mode == "" && !p.modeWritten }

func (p *port) carries(match func(*vlan) bool) bool {
	return p.untagged != nil && match(p.untagged) || p.svlan != nil && match(p.svlan) || slices.ContainsFunc(p.tagged, match)
}

func (p *port) String() string {
	if p.label != "" {
		return p.name + " (" + p.label + ")"
	}
	return p.name
}

func (p *port) has(path, value string) (match, known bool) {
	if path == "name" {
		return value == p.name, true
	}
	if match, known = follow(path, value, "device", p.device); known {
		return match, true
	}
	return p.record.has(path, value)
}

var briefPort = []string{"id", "url", "display", "device", "name", "description", "cable", "_occupied"}

func (*port) briefFields() []string { return briefPort }

func (p *port) encode(e *encoder) {
	e.head(portsPath, p.id, p.String())
	encodeReference(e, "device", p.device)
	e.fixed("[]", "vdcs")
	e.null("module")
	e.string("name", p.name)
	e.string("label", p.label)
	e.choice("type", portTypes, p.kind)
	e.null("channels", "channel_id")
	e.bool("enabled", p.enabled)
	e.null("parent", "bridge")
	e.fixed("[]", "bridge_interfaces")
	if p.lag == nil {
		e.null("lag")
	} else {
		e.inline("lag", p.lag.encodeAsLAG)
	}
	e.intOrNull("mtu", p.mtu)
	e.null("mac_address", "primary_mac_address")
	e.fixed("[]", "mac_addresses")
	e.intOrNull("speed", p.speed)
	e.choice("duplex", duplexes, p.duplex)
	e.null("wwn")
	e.bool("mgmt_only", p.mgmtOnly)
	e.string("description", p.description)
	e.choice("mode", portModes, p.mode)
	e.null("rf_role", "rf_channel", "poe_mode", "poe_type", "rf_channel_frequency", "rf_channel_width", "tx_power")
	encodeReference(e, "untagged_vlan", p.untagged)
	if e.key("tagged_vlans") {
		encodeList(e, p.tagged, view{only: briefVLAN}, true)
	}
	encodeReference(e, "qinq_svlan", p.svlan)
	e.null("vlan_translation_policy")
	e.bool("mark_connected", p.markConnected)
	e.null("cable", "cable_end", "wireless_link")
	e.fixed("[]", "link_peers")
	e.null("link_peers_type")
	e.fixed("[]", "wireless_lans")
	e.null("vrf", "l2vpn_termination", "connected_endpoints", "connected_endpoints_type")
	e.bool("connected_endpoints_reachable", false)
	e.null("owner")
	e.tail(&p.record)
	e.fixed("0", "count_ipaddresses", "count_fhrp_groups")
	e.bool("_occupied", p.markConnected)
}

// encodeAsLAG writes the shape that NetBox uses where one interface refers to another.
func (p *port) encodeAsLAG(e *encoder) {
	e.int("id", p.id)
	e.link("url", "/api/", portsPath, p.id)
	e.link("display_url", "/", portsPath, p.id)
	e.string("display", p.String())
	e.inline("device", func(e *encoder) {
		e.int("id", p.device.id)
		e.link("url", "/api/", devicesPath, p.device.id)
		e.link("display_url", "/", devicesPath, p.device.id)
		e.string("display", p.device.name)
		e.string("name", p.device.name)
	})
	e.string("name", p.name)
	e.null("cable")
	e.bool("_occupied", p.markConnected)
}

func (p *port) snapshot(e *encoder) {
	e.intOrNull("lag", idOf(p.lag))
	e.intOrNull("mtu", p.mtu)
	e.null("vrf", "wwn")
	if p.modeIsNull() {
		e.null("mode")
	} else {
		e.string("mode", p.mode)
	}
	e.string("name", p.name)
	e.tagNames(&p.record)
	e.string("type", p.kind)
	e.fixed("[]", "vdcs")
	e.null("cable")
	e.string("label", p.label)
	e.null("owner")
	e.intOrNull("speed", p.speed)
	e.null("bridge")
	e.int("device", p.device.id)
	e.stringOrNull("duplex", p.duplex)
	e.null("module", "parent")
	e.bool("enabled", p.enabled)
	e.null("rf_role", "channels", "poe_mode", "poe_type", "tx_power", "cable_end")
	e.bool("mgmt_only", p.mgmtOnly)
	e.null("channel_id")
	e.intOrNull("qinq_svlan", idOf(p.svlan))
	e.null("rf_channel")
	e.string("description", p.description)
	e.ints("tagged_vlans", mapped(p.tagged, idOf))
	e.fixed("{}", "custom_fields")
	e.intOrNull("untagged_vlan", idOf(p.untagged))
	e.fixed("[]", "wireless_lans")
	e.null("wireless_link")
	e.bool("mark_connected", p.markConnected)
	e.null("cable_connector", "cable_positions", "rf_channel_width", "primary_mac_address",
		"rf_channel_frequency", "vlan_translation_policy")
}

package fakenetbox

import (
	"cmp"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

// port is a dcim.interface.
type port struct {
	record
	device                           *device
	name, label, portType            string
	enabled, mgmtOnly, markConnected bool
	mtu, speed                       int
	duplex, poeMode, poeType         string
	lag, parent, bridge              *port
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

var (
	portTypes = portKind.Field("type").Choices
	portModes = portKind.Field("mode").Choices
	duplexes  = portKind.Field("duplex").Choices
	poeModes  = portKind.Field("poe_mode").Choices
	poeTypes  = portKind.Field("poe_type").Choices
)

var ports = &collection[*port]{
	kind:    portKind,
	rows:    portRows,
	blank:   func() *port { return &port{enabled: true} },
	release: releasePort,
	order:   comparePorts,
	orderings: map[string]func(a, b *port) int{
		"name": func(a, b *port) int { return compareNames(a.name, b.name) },
		"mode": by(func(p *port) string {
			if p.modeIsNull() {
				return "~" // null sorts last
			}
			return p.mode
		}),
		"device": func(a, b *port) int { return byReference(a.device, b.device) },
	},
	filters: portFilters(),
	read:    readPort,
	check:   checkPort,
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

func (p *port) isVirtual() bool {
	return p.portType == "virtual" || p.portType == "lag" || p.portType == "bridge"
}

func (p *port) isWireless() bool {
	return strings.HasPrefix(p.portType, "ieee802.1") || slices.Contains([]string{"other-wireless", "gsm", "cdma", "lte", "4g", "5g"}, p.portType)
}

// dropStrayTagged does what every save of an interface does: in any mode but "tagged" it clears the
// tagged VLANs. That silently wipes a Q-in-Q port.
func (p *port) dropStrayTagged() {
	if p.mode != modeTagged {
		p.tagged = nil
	}
}

func (p *port) carries(match func(*vlan) bool) bool {
	return p.untagged != nil && match(p.untagged) || p.svlan != nil && match(p.svlan) || slices.ContainsFunc(p.tagged, match)
}

func (*port) kind() *kinds.Kind { return portKind }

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

func (p *port) encode(e *encoder) {
	e.head(kinds.Interfaces, p.id, p.String())
	encodeReference(e, "device", p.device)
	e.fixed("[]", "vdcs")
	e.null("module")
	e.string("name", p.name)
	e.string("label", p.label)
	e.choice("type", portTypes, p.portType)
	e.null("channels", "channel_id")
	e.bool("enabled", p.enabled)
	p.parent.encodeLink(e, "parent")
	p.bridge.encodeLink(e, "bridge")
	if e.key("bridge_interfaces") {
		bridged := e.ports.where(func(other *port) bool { return other.bridge == p })
		slices.SortFunc(bridged, comparePorts)
		e.raw("[")
		for _, other := range bridged {
			e.comma()
			e.object(view{}, true, other.encodeNested)
		}
		e.raw("]")
	}
	p.lag.encodeLink(e, "lag")
	e.intOrNull("mtu", p.mtu)
	e.null("mac_address", "primary_mac_address")
	e.fixed("[]", "mac_addresses")
	e.intOrNull("speed", p.speed)
	e.choice("duplex", duplexes, p.duplex)
	e.null("wwn")
	e.bool("mgmt_only", p.mgmtOnly)
	e.string("description", p.description)
	e.choice("mode", portModes, p.mode)
	e.null("rf_role", "rf_channel")
	e.choice("poe_mode", poeModes, p.poeMode)
	e.choice("poe_type", poeTypes, p.poeType)
	e.null("rf_channel_frequency", "rf_channel_width", "tx_power")
	encodeReference(e, "untagged_vlan", p.untagged)
	if e.key("tagged_vlans") {
		encodeList(e, p.tagged, view{only: vlanKind.Brief}, true)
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
	e.tail(p)
	e.fixed("0", "count_ipaddresses", "count_fhrp_groups")
	e.bool("_occupied", p.markConnected)
}

// encodeLink writes a reference from another interface to p, which may be nil.
func (p *port) encodeLink(e *encoder, name string) {
	if p == nil {
		e.null(name)
	} else {
		e.inline(name, p.encodeNested)
	}
}

// encodeNested writes the shape that NetBox uses where one interface refers to another.
func (p *port) encodeNested(e *encoder) {
	e.int("id", p.id)
	e.link("url", "/api/", kinds.Interfaces, p.id)
	e.link("display_url", "/", kinds.Interfaces, p.id)
	e.string("display", p.String())
	e.inline("device", p.device.encodeNested)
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
	e.string("type", p.portType)
	e.fixed("[]", "vdcs")
	e.null("cable")
	e.string("label", p.label)
	e.null("owner")
	e.intOrNull("speed", p.speed)
	e.intOrNull("bridge", idOf(p.bridge))
	e.int("device", p.device.id)
	e.stringOrNull("duplex", p.duplex)
	e.null("module")
	e.intOrNull("parent", idOf(p.parent))
	e.bool("enabled", p.enabled)
	e.null("rf_role", "channels")
	e.stringOrNull("poe_mode", p.poeMode)
	e.stringOrNull("poe_type", p.poeType)
	e.null("tx_power", "cable_end")
	e.bool("mgmt_only", p.mgmtOnly)
	e.null("channel_id")
	e.intOrNull("qinq_svlan", idOf(p.svlan))
	e.null("rf_channel")
	e.string("description", p.description)
	e.ints("tagged_vlans", mapped(p.tagged, idOf))
	e.customSnapshot(&p.record)
	e.intOrNull("untagged_vlan", idOf(p.untagged))
	e.fixed("[]", "wireless_lans")
	e.null("wireless_link")
	e.bool("mark_connected", p.markConnected)
	e.null("cable_connector", "cable_positions", "rf_channel_width", "primary_mac_address",
		"rf_channel_frequency", "vlan_translation_policy")
}

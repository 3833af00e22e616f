package world

import (
	"fmt"
	"regexp"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// NetworkProblem says in NetBox's words why a text cannot be read as a prefix or an IP address, or is "".
func NetworkProblem(kind kinds.Path, text string) string {
	if _, ok := ParseNetwork(text); ok {
		return ""
	}
	if kind == kinds.Prefixes {
		return "Invalid IP prefix format: " + text
	}
	return "Invalid IP address format: " + text
}

// readNetwork puts the object's network in its Canonical form, or refuses it.
func readNetwork(w *write) bool {
	field := networkField(w.ref.Kind)
	if problem := NetworkProblem(w.ref.Kind, w.value(field).Plain()); problem != "" {
		w.fail(field, "%s", problem)
		return false
	}
	w.put(w.ref, field, Canonical(w.ref.Kind, field, w.value(field)))
	return true
}

// rivals lists the others that start at the object's address in its VRF, unless the VRF allows
// duplicates. The global table allows none, as is NetBox's default.
func rivals(w *write) []Placed {
	if w.Value(w.referent("vrf"), "enforce_unique") == "false" {
		return nil
	}
	alike := w.inVRFOf(w.ref, w.AtHost(w.ref.Kind, w.Network(w.ref).Addr()))
	return collect.If(alike, func(other Placed) bool { return other.Ref != w.ref })
}

func routingTable(w *write) string {
	if w.has("vrf") {
		return "VRF " + w.Display(w.referent("vrf"))
	}
	return "global table"
}

// checkPrefix lets prefixes overlap. Only an exact duplicate is refused.
func checkPrefix(w *write) {
	if !readNetwork(w) {
		return
	}
	own := w.Network(w.ref)
	if own != own.Masked() {
		w.fail("prefix", "%s is not a valid prefix. Did you mean %s?", own, own.Masked())
	}
	switch {
	case !scopeIsWhole(w):
	case own.Bits() == 0:
		w.fail("prefix", "Cannot create prefix with /0 mask.")
	case slices.ContainsFunc(rivals(w), func(other Placed) bool { return other.Network == own }):
		w.fail("prefix", "Duplicate prefix found in %s: %s", routingTable(w), own)
	}
}

var dnsName = regexp.MustCompile(`^(([0-9A-Za-z_-]+|\*)(\.[0-9A-Za-z_-]+)*\.?)?$`)

// DNSNameProblem says in NetBox's words why a text cannot be an address's dns_name, or is "".
func DNSNameProblem(text string) string {
	if dnsName.MatchString(text) {
		return ""
	}
	return "Only alphanumeric characters, asterisks, hyphens, periods, and underscores are allowed in DNS names"
}

// checkAddress follows NetBox's order of checks. An address needs no prefix around it.
func checkAddress(w *write) {
	if problem := DNSNameProblem(w.value("dns_name").Plain()); problem != "" {
		w.fail("dns_name", "%s", problem)
	}
	if !readNetwork(w) || w.failed() || !pairIsWhole(w, "assigned_object") {
		return
	}
	w.put(w.ref, "dns_name", Canonical(w.ref.Kind, "dns_name", w.value("dns_name")))
	own, twins := w.Network(w.ref), rivals(w)
	needsHost := w.has("assigned_object_id") && own.Bits() < own.Addr().BitLen()-1
	exclusive := func(address Placed) bool { return !slices.Contains(sharedRoles, w.Value(address.Ref, "role").Plain()) }
	formerHost := w.addressHost(Entry{w.ref, w.before})
	leaves := func(field string) bool {
		return w.Follow(formerHost, field) == w.ref && w.addressHost(Entry{w.ref, w.Object(w.ref)}) != formerHost
	}
	switch {
	case own.Bits() == 0:
		w.fail("address", "Cannot create IP address with /0 mask.")
	case needsHost && own == own.Masked():
		w.fail(WholeObject, "%s is a network ID, which may not be assigned to an interface.", own.Addr())
	case needsHost && own.Addr().Is4() && own.Addr() == lastAddress(own):
		w.fail(WholeObject, "%s is a broadcast address, which may not be assigned to an interface.", own.Addr())
	case twins != nil && (exclusive(Placed{Ref: w.ref}) || slices.ContainsFunc(twins, exclusive)):
		w.fail("address", "Duplicate IP address found in %s: %s", routingTable(w), twins[0].Network)
	case leaves(primaryField(Family(own))):
		w.fail(WholeObject, "Cannot reassign IP address while it is designated as the primary IP for the parent object")
	case leaves("oob_ip"):
		w.fail(WholeObject, "Cannot reassign IP address while it is designated as the OOB IP for the parent object")
	case w.value("status") == `"slaac"` && own.Addr().Is4():
		w.fail("status", "Only IPv6 addresses can be assigned SLAAC status")
	}
}

// sharedRoles are the roles of addresses that may be alike, if all of them have one.
var sharedRoles = []string{"anycast", "vip", "vrrp", "hsrp", "glbp", "carp"}

func primaryField(family int) string { return fmt.Sprint("primary_ip", family) }

// addressHost is the device or virtual machine on whose interface an address is, or zero.
func (s *State) addressHost(address Entry) Ref {
	ports := address.Object.referents(FieldOf(kinds.IPAddresses, "assigned_object_id"))
	switch {
	case ports == nil:
		return Ref{}
	case ports[0].Kind == kinds.VMInterfaces:
		return s.Follow(ports[0], "virtual_machine")
	}
	return s.Follow(ports[0], "device")
}

// checkHostAddresses looks at the primary and out-of-band addresses of a device or a virtual machine.
// Each must be on one of its interfaces, or be the outside of a NAT whose inside is.
func checkHostAddresses(w *write) {
	isDevice := w.ref.Kind == kinds.Devices
	for _, slot := range []struct {
		field  string
		family int
	}{{"primary_ip4", 4}, {"primary_ip6", 6}, {"oob_ip", 0}} {
		address := w.referent(slot.field)
		if address.ID == 0 || w.failed() {
			continue
		}
		network := w.Network(address)
		switch wrongFamily := slot.family != 0 && Family(network) != slot.family; {
		case wrongFamily && isDevice:
			w.fail(slot.field, "%s is not an IPv%d address.", network, slot.family)
		case wrongFamily:
			w.fail(slot.field, "Must be an IPv%d address. (%s is an IPv%d address.)", slot.family, network, Family(network))
		case w.carries(w.ref, address) || w.carries(w.ref, w.Follow(address, "nat_inside")):
		case isDevice:
			w.fail(slot.field, "The specified IP address (%s) is not assigned to this device.", network)
		default:
			w.fail(slot.field, "The specified IP address (%s) is not assigned to this VM.", network)
		}
	}
}

// carries reports whether an address is on a host's own interface, or on another of its virtual
// chassis that is not for management.
func (s *State) carries(host, address Ref) bool {
	holder, chassis := s.addressHost(Entry{address, s.Object(address)}), s.Follow(host, "virtual_chassis")
	return holder == host || chassis.ID != 0 && s.Follow(holder, "virtual_chassis") == chassis &&
		s.Value(s.Follow(address, "assigned_object_id"), "mgmt_only") != "true"
}

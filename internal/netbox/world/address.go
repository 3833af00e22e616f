package world

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"net/netip"
	"slices"
	"strings"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
)

// ParseNetwork reads an address with its mask as NetBox does. The mask is a length, a netmask or a
// wildcard, and without one the address is a single host. Bits beyond the mask are kept.
func ParseNetwork(text string) (netip.Prefix, bool) {
	host, mask, masked := strings.Cut(text, "/")
	address, err := netip.ParseAddr(host)
	if err != nil || address.Zone() != "" {
		return netip.Prefix{}, false
	}
	length := address.BitLen()
	if masked {
		length = maskLength(mask, address)
	}
	network := netip.PrefixFrom(address, length)
	return network, network.IsValid()
}

// maskLength is negative for a text that is no mask of the address.
func maskLength(text string, of netip.Addr) int {
	if length, ok := django.ParseInt(text); ok {
		return length
	}
	dotted, err := netip.ParseAddr(text)
	if err != nil || !dotted.Is4() || !of.Is4() {
		return -1
	}
	mask := binary.BigEndian.Uint32(dotted.AsSlice())
	for _, netmask := range []uint32{mask, ^mask} {
		if length := bits.OnesCount32(netmask); length == bits.LeadingZeros32(^netmask) {
			return length
		}
	}
	return -1
}

// Family is 4 or 6.
func Family(network netip.Prefix) int {
	if network.Addr().Is4() {
		return 4
	}
	return 6
}

// lastAddress is the highest address of a network.
func lastAddress(network netip.Prefix) netip.Addr {
	octets := network.Addr().AsSlice()
	for bit := network.Bits(); bit < len(octets)*8; bit++ {
		octets[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(octets)
	return last
}

// networkField names the field that holds the address and mask of a kind's objects, or is "".
func networkField(kind kinds.Path) string {
	switch kind {
	case kinds.Prefixes:
		return "prefix"
	case kinds.IPAddresses:
		return "address"
	}
	return ""
}

// Canonical returns a value as NetBox stores it: "2001:DB8:0::1" as "2001:db8::1/128", and a DNS
// name in lower case. A value that NetBox would refuse comes back as it is.
func Canonical(kind kinds.Path, field string, value Value) Value {
	value = canonicalNumber(kind, field, value)
	switch {
	case !strings.HasPrefix(string(value), `"`):
	case field == networkField(kind):
		if network, ok := ParseNetwork(value.Plain()); ok {
			return Text(network.String())
		}
	case kind == kinds.IPAddresses && field == "dns_name":
		return Text(strings.ToLower(value.Plain()))
	}
	return value
}

// Network is the address and mask of a prefix or an IP address. It is not valid for any other object.
func (o Object) Network(kind kinds.Path) netip.Prefix {
	network, _ := ParseNetwork(strings.Trim(string(o[networkField(kind)]), `"`))
	return network
}

// Network is that of the Object.
func (s *State) Network(ref Ref) netip.Prefix { return s.Object(ref).Network(ref.Kind) }

// Placed is a prefix or an IP address with its Network.
type Placed struct {
	Ref
	Network netip.Prefix
}

func (p Placed) compare(other Placed) int {
	return cmp.Or(p.Network.Addr().Compare(other.Network.Addr()), cmp.Compare(p.ID, other.ID))
}

// byAddress indexes the inventory's prefixes and IP addresses, by kind.
func byAddress(entries []Entry) map[kinds.Path][]Placed {
	index := map[kinds.Path][]Placed{}
	for _, entry := range entries {
		if networkField(entry.Kind) != "" {
			index[entry.Kind] = append(index[entry.Kind], Placed{entry.Ref, entry.Object.Network(entry.Kind)})
		}
	}
	for _, list := range index {
		slices.SortFunc(list, Placed.compare)
	}
	return index
}

// StartingIn lists the existing prefixes or IP addresses of every VRF whose address lies in a network,
// whatever their masks, by address and then by ID. It takes time in proportion to the result and to
// the objects that differ from the inventory.
func (s *State) StartingIn(kind kinds.Path, network netip.Prefix) (found []Placed) {
	seeded := s.seed.byAddress()[kind]
	i, _ := slices.BinarySearchFunc(seeded, network.Masked().Addr(), func(p Placed, first netip.Addr) int { return p.Network.Addr().Compare(first) })
	for ; i < len(seeded) && network.Contains(seeded[i].Network.Addr()); i++ {
		if _, changed := s.changed.get(seeded[i].Ref); !changed {
			found = append(found, seeded[i])
		}
	}
	for ref, v := range s.changed.all {
		if ref.Kind != kind || v.deleted || v.foreign {
			continue
		}
		if own := v.Network(kind); network.Contains(own.Addr()) {
			found = append(found, Placed{ref, own})
		}
	}
	slices.SortFunc(found, Placed.compare)
	return found
}

// AtHost is StartingIn for one address.
func (s *State) AtHost(kind kinds.Path, host netip.Addr) []Placed {
	return s.StartingIn(kind, netip.PrefixFrom(host, host.BitLen()))
}

// inVRFOf keeps the objects that are in the same VRF as another, or like it in none.
func (s *State) inVRFOf(ref Ref, list []Placed) []Placed {
	vrf := s.Value(ref, "vrf")
	return slices.DeleteFunc(list, func(other Placed) bool { return s.Value(other.Ref, "vrf") != vrf })
}

// Children lists the longer prefixes within a prefix and its VRF, at any depth.
func (s *State) Children(prefix Ref) []Placed {
	own := s.Network(prefix)
	inside := s.inVRFOf(prefix, s.StartingIn(kinds.Prefixes, own))
	return slices.DeleteFunc(inside, func(other Placed) bool { return other.Network.Bits() <= own.Bits() })
}

// Depth counts the different networks in a prefix's VRF that contain it.
func (s *State) Depth(prefix Ref) int {
	own, around := s.Network(prefix), map[netip.Prefix]bool{}
	var tried netip.Addr
	for length := range own.Bits() {
		start := netip.PrefixFrom(own.Addr(), length).Masked().Addr()
		if start == tried {
			continue
		}
		tried = start
		for _, other := range s.inVRFOf(prefix, s.AtHost(kinds.Prefixes, start)) {
			if other.Network.Bits() < own.Bits() && other.Network.Contains(own.Addr()) {
				around[other.Network] = true
			}
		}
	}
	return len(around)
}

package world

import (
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

// ContainerOf is the kind in whose objects a field's free values lie, or "" if it has none.
func ContainerOf(kind kinds.Path, field string) kinds.Path {
	switch {
	case kind == kinds.IPAddresses && field == "address", kind == kinds.Prefixes && field == "prefix":
		return kinds.Prefixes
	case kind == kinds.VLANs && field == "vid":
		return kinds.VLANGroups
	}
	return ""
}

// free returns the operand of a selector's key if that is any free value, or else nil.
func (s Selector) free() *Free { return s.Where[kinds.Find(s.Kind).OwnKey()].Free }

// supply is the addresses, the prefixes of one length or the VIDs that a container has to give.
type supply struct {
	*State
	kind      kinds.Path
	container Ref
	length    int
}

// home is the field and the value that put an object in the container's VRF, or in the group.
func (p supply) home() (field string, value Value) {
	if p.kind == kinds.VLANs {
		return "group", Number(p.container.ID)
	}
	return "vrf", p.Value(p.container, "vrf")
}

// covers reports whether an object is of the sort that the container gives: in its VRF or group, within it, and with the right mask.
func (p supply) covers(o Object) bool {
	if field, value := p.home(); o.Get(p.kind, field) != value {
		return false
	}
	whole, own, mask := p.Network(p.container), o.Network(p.kind), p.length
	if p.kind == kinds.IPAddresses {
		mask = whole.Bits()
	}
	return p.kind == kinds.VLANs || own.Bits() == mask && whole.Contains(own.Addr())
}

// offers reports whether the container covers an object, and has not given it yet.
func (p supply) offers(o Object) bool {
	return p.covers(o) && p.IsFree(p.container, p.kind, o[kinds.Find(p.kind).OwnKey()])
}

// next is the lowest free value, or "" if there is none.
func (p supply) next() Value {
	for value := range p.Free(p.container, p.kind, p.length) {
		return value
	}
	return ""
}

// wanted words what is asked of the container, as in "address" or "/26".
func (p supply) wanted() string {
	switch p.kind {
	case kinds.VLANs:
		return "VID"
	case kinds.Prefixes:
		return "/" + strconv.Itoa(p.length)
	}
	return "address"
}

// LacksMask reports whether a value is an address as people often say it, without its mask. It fits that address with any.
func LacksMask(kind kinds.Path, field string, v Value) bool {
	return kind == kinds.IPAddresses && field == "address" && v != "" && v == WithoutMask(v)
}

// WithoutMask is an address without its mask. Any other text stays as it is.
func WithoutMask(address Value) Value {
	if host, _, masked := strings.Cut(string(address), "/"); masked {
		return Value(host + `"`)
	}
	return address
}

// AsSaid is Canonical, but that it gives an address no mask.
func AsSaid(kind kinds.Path, field string, v Value) Value {
	if LacksMask(kind, field, v) {
		return WithoutMask(Canonical(kind, field, v))
	}
	return Canonical(kind, field, v)
}

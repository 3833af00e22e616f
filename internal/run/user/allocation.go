package user

import (
	"regexp"
	"slices"
	"strconv"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// A call may name a prefix or a VLAN group, and leave the new object's key and VRF to follow from it.

// allocation is a path by which NetBox hands out what is free in a container.
type allocation struct {
	container world.Ref
	kind      kinds.Path
}

var actionPath = regexp.MustCompile(`([a-z-]+)/(\d+)/([a-z-]+)`)

func allocationsIn(text string) (found []allocation) {
	for _, match := range actionPath.FindAllStringSubmatch(text, -1) {
		route := kinds.Route{Path: kinds.Path("ipam/" + match[1]), Action: match[3]}
		if id, err := strconv.Atoi(match[2]); err == nil && route.Allocates() != nil {
			found = append(found, allocation{world.Ref{Kind: route.Path, ID: id}, route.Allocates().Path})
		}
	}
	return found
}

// holds reports whether an object lies in a VLAN group, or in a prefix and its VRF.
func holds(s *world.State, container, ref world.Ref) bool {
	if container.Kind == kinds.VLANGroups {
		return ref.Kind == kinds.VLANs && s.Follow(ref, "group") == container
	}
	return s.Network(container).Contains(s.Network(ref).Addr()) && s.Value(container, "vrf") == s.Value(ref, "vrf")
}

// allocates reports whether NetBox would answer one of the call's allocations with this new
// object: it has the lowest free key, or one of the lowest if the write creates several.
func (c shownCall) allocates(before, after *world.State, ref world.Ref) bool {
	return !before.Exists(ref) && slices.ContainsFunc(c.allocations, func(a allocation) bool {
		if a.kind != ref.Kind || !holds(after, a.container, ref) {
			return false
		}
		left, length := len(after.CreatedOf(ref.Kind))-len(before.CreatedOf(ref.Kind)), 0
		if ref.Kind == kinds.Prefixes {
			length = after.Network(ref).Bits()
		}
		for key := range before.Free(a.container, ref.Kind, length) {
			if left--; left < 0 || key.Plain() == after.Key(ref) {
				return left >= 0
			}
		}
		return false
	})
}

// namedContainers lists those of the request's objects that hold an object and that the call names.
func (c *Cover) namedContainers(s *world.State, ref world.Ref) []world.Ref {
	return collect.If(c.objects, func(container world.Ref) bool {
		return container != ref && (container.Kind == kinds.Prefixes || container.Kind == kinds.VLANGroups) &&
			holds(s, container, ref) && c.call.namesObject(s, container)
	})
}

// namesNewKey is namesValue for the address, prefix or VID of a new object. Where the request
// leaves that to the agent, so may the call, unless it gives another or takes one from elsewhere.
func (c *Cover) namesNewKey(before, after *world.State, d world.Delta) coverage {
	if c.call.spells(d) || d.Kind == kinds.VLANs && c.call.spans(d.Value.Int()) || c.call.allocates(before, after, d.Ref) {
		return covered
	}
	if c.requestGives(d) {
		return uncovered
	}
	givesAnother := slices.ContainsFunc(c.call.arguments, func(a argument) bool {
		_, isNetwork := world.ParseNetwork(a.value.Str)
		return slices.Equal(a.label, []string{d.Field}) && isNetwork
	})
	return coveredIf(len(c.namedContainers(after, d.Ref)) > 0 || !givesAnother && c.call.allocations == nil)
}

// namesVRFByPrefix says whether d gives a new address or prefix the VRF of a prefix that the call names.
func (c *Cover) namesVRFByPrefix(before, after *world.State, d world.Delta) (best coverage) {
	if d.Field != "vrf" || before.Exists(d.Ref) {
		return uncovered
	}
	givesVRF := func(a argument) bool { return a.isFor(d.Field) && a.value.String() != "" }
	if slices.ContainsFunc(c.call.arguments, givesVRF) || slices.ContainsFunc(c.call.structures, givesVRF) {
		return uncovered // The caller has found that it is not this one.
	}
	if c.call.allocates(before, after, d.Ref) {
		return covered
	}
	for _, prefix := range c.namedContainers(after, d.Ref) {
		twins := before.Having(kinds.Prefixes, "prefix", before.Value(prefix, "prefix"))
		switch {
		case c.call.namesID(prefix):
			return covered
		case slices.ContainsFunc(twins, c.call.namesID):
		case slices.ContainsFunc(before.All(kinds.VRFs), func(vrf world.Ref) bool { return c.call.namesKey(before.Key(vrf)) }):
		case len(twins) == 1:
			return covered
		default:
			best = perhapsCovered // Several VRFs have the prefix, and the call does not say which it means.
		}
	}
	return best
}

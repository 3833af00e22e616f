package fakenetbox

import (
	"net/netip"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// networkFilters are those that prefixes and addresses share. "vrf" takes a route distinguisher, not a name.
func networkFilters() map[string]filter {
	return map[string]filter{
		"family":      decimalFilter(func(o object, n int) bool { return world.Family(o.network()) == n }),
		"mask_length": numberFilter(func(o object) int { return o.network().Bits() }),
		"vrf":         keyFilter("vrf", "rd"),
		// There are no route targets, so nothing is present in any VRF but its own.
		"present_in_vrf_id": objectFilter(kinds.VRFs, func(_ *store, o, vrf object) bool { return o.number("vrf") == vrf.ID }),
		"present_in_vrf": func(c condition) (func(object) bool, string) {
			if last(c.values) == "" {
				return nil, ""
			}
			vrfs := c.exactly(kinds.VRFs, "rd", world.Text(last(c.values)))
			if len(vrfs) == 0 {
				return nil, "Select a valid choice. That choice is not one of the available choices."
			}
			return func(o object) bool { return o.number("vrf") == vrfs[0].ID }, ""
		},
	}
}

// among passes exactly these objects.
func (c condition) among(refs []world.Ref) func(object) bool {
	passing := make(map[world.Ref]bool, len(refs))
	for _, ref := range refs {
		passing[ref] = true
	}
	c.narrow(func() []world.Ref { return refs })
	return func(o object) bool { return passing[o.Ref] }
}

// refsOf keeps those of the prefixes or addresses whose network passes.
func refsOf(list []world.Placed, passes func(netip.Prefix) bool) (refs []world.Ref) {
	for _, placed := range list {
		if passes(placed.Network) {
			refs = append(refs, placed.Ref)
		}
	}
	return refs
}

// sameNetworkFilter skips a value that cannot be read. With anyMask, one without a mask fits every mask.
func sameNetworkFilter(anyMask bool) filter {
	return func(c condition) (func(object) bool, string) {
		if c.given() == nil {
			return nil, ""
		}
		var refs []world.Ref
		for _, text := range c.given() {
			if wanted, ok := world.ParseNetwork(text); ok {
				fits := func(own netip.Prefix) bool { return own == wanted || anyMask && !strings.Contains(text, "/") }
				refs = append(refs, refsOf(c.state.AtHost(c.model.Path, wanted.Addr()), fits)...)
			}
		}
		return c.among(refs), ""
	}
}

// insideFilter selects the prefixes inside a network, and none if it cannot be read.
func insideFilter(orEqual bool) filter {
	return func(c condition) (func(object) bool, string) {
		text := strings.TrimSpace(last(c.values))
		if text == "" {
			return nil, ""
		}
		outer, _ := world.ParseNetwork(text)
		inside := func(own netip.Prefix) bool { return own.Bits() > outer.Bits() || orEqual && own.Bits() == outer.Bits() }
		return c.among(refsOf(c.state.StartingIn(kinds.Prefixes, outer), inside)), ""
	}
}

func covers(outer, inner netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}

// containsFilter selects the prefixes around a network or equal to it, or strictly around an address without a mask.
func containsFilter(c condition) (func(object) bool, string) {
	text := strings.TrimSpace(last(c.values))
	if text == "" {
		return nil, ""
	}
	inner, _ := world.ParseNetwork(text)
	return func(prefix object) bool {
		own := prefix.network()
		return covers(own, inner) && (own != inner || strings.Contains(text, "/"))
	}, ""
}

func mentionsPrefix(_ *store, prefix object, q string) bool {
	inner, _ := world.ParseNetwork(q)
	return covers(prefix.network(), inner) || strings.Contains(prefix.text("prefix"), q) || mentions(q, prefix.text("description"))
}

// parentFilter selects the addresses in any of the networks, and none at all if one of those cannot be read.
func parentFilter(c condition) (func(object) bool, string) {
	if c.given() == nil {
		return nil, ""
	}
	var refs []world.Ref
	for _, text := range c.given() {
		parent, ok := world.ParseNetwork(text)
		if !ok {
			return c.among(nil), ""
		}
		refs = append(refs, refsOf(c.state.StartingIn(kinds.IPAddresses, parent), netip.Prefix.IsValid)...)
	}
	return c.among(refs), ""
}

// assignedTo tests whether an address is on one of the interfaces of a kind, where 0 stands for none of that kind.
func (c condition) assignedTo(kind kinds.Path, ids []int) func(object) bool {
	if len(ids) == 0 {
		return nil
	}
	if c.lookup == "" && !slices.Contains(ids, 0) {
		return c.among(c.referringToAny(c.existing(kind, ids), addressesOfPort))
	}
	return anyOf(ids, c.lookup == "n", func(address object, id int) bool {
		if address.text("assigned_object_type") != models[kind].ObjectType {
			return id == 0
		}
		return address.number("assigned_object_id") == id
	})
}

// onHostFilter selects the addresses on the interfaces that pass a filter.
func onHostFilter(kind kinds.Path, portFilter filter) filter {
	return func(c condition) (func(object) bool, string) {
		onPorts := c
		onPorts.model, onPorts.selection = models[kind], &selection{}
		test, problem := portFilter(onPorts)
		if test == nil {
			return nil, problem
		}
		onPorts.tests = append(onPorts.tests, test)
		ports := collect.Map(c.selected(kind, onPorts.selection), func(port object) world.Ref { return port.Ref })
		return c.among(c.referringToAny(ports, addressesOfPort)), ""
	}
}

func graphFamilyFilter(db *store, input world.Value) func(object) bool {
	return func(o object) bool { return "FAMILY_"+string(family(db, o)) == input.Plain() }
}

// graphNetworksFilter passes an object that is related to any of a list of networks. It skips those
// that cannot be read, and with none left it passes every object.
func graphNetworksFilter(related func(own, given netip.Prefix) bool) func(*store, world.Value) func(object) bool {
	return func(_ *store, input world.Value) func(object) bool {
		var networks []netip.Prefix
		for _, member := range input.Members() {
			if network, ok := world.ParseNetwork(strings.TrimSpace(member.Plain())); ok {
				networks = append(networks, network)
			}
		}
		return func(o object) bool {
			return networks == nil || slices.ContainsFunc(networks, func(given netip.Prefix) bool { return related(o.network(), given) })
		}
	}
}

package world

import (
	"iter"
	"net/netip"
	"slices"

	"vlanbench/internal/netbox/kinds"
)

// Free yields, lowest first, the Keys that NetBox would hand out to new objects of a kind in a
// container: the VIDs of a VLAN group, or the addresses or prefixes of a prefix. It yields nothing for
// any other pair. An IPv6 prefix has too many to collect.
//
// length is the mask of the addresses or prefixes. With 0, addresses have the container's mask, and
// prefixes are as large as they can be.
func (s *State) Free(container Ref, kind kinds.Path, length int) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if kind == kinds.VLANs {
			for _, vid := range s.freeVIDs(container) {
				if !yield(Number(vid)) {
					return
				}
			}
			return
		}
		for block := range s.freeBlocks(container, kind) {
			step, mask := block.Bits(), length
			switch {
			case kind == kinds.IPAddresses && length == 0:
				step, mask = block.Addr().BitLen(), s.Network(container).Bits()
			case kind == kinds.IPAddresses:
				step = block.Addr().BitLen()
			case length == 0:
				mask = step
			default:
				step = length
			}
			if step < block.Bits() || mask < 0 || mask > block.Addr().BitLen() {
				continue
			}
			for at := block.Addr(); block.Contains(at); at = lastAddress(netip.PrefixFrom(at, step)).Next() {
				if !yield(Text(netip.PrefixFrom(at, mask).String())) {
					return
				}
			}
		}
	}
}

// IsFree reports whether Free yields the key for some length.
func (s *State) IsFree(container Ref, kind kinds.Path, key Value) bool {
	if kind == kinds.VLANs {
		return slices.Contains(s.freeVIDs(container), key.Int())
	}
	network, ok := ParseNetwork(key.Plain())
	if !ok {
		return false
	}
	for block := range s.freeBlocks(container, kind) {
		if block.Contains(network.Addr()) {
			return kind == kinds.IPAddresses || network == network.Masked() && network.Bits() >= block.Bits()
		}
	}
	return false
}

func (s *State) freeVIDs(group Ref) (free []int) {
	if group.Kind != kinds.VLANGroups {
		return nil
	}
	used := map[int]bool{}
	for _, vlan := range s.Having(kinds.VLANs, "group", Number(group.ID)) {
		used[s.Value(vlan, "vid").Int()] = true
	}
	for _, r := range VIDRangesOf(s.Value(group, "vid_ranges")) {
		for vid := max(r.First, minVID); vid <= min(r.Last, maxVID); vid++ {
			if !used[vid] {
				free = append(free, vid)
			}
		}
	}
	slices.Sort(free)
	return slices.Compact(free)
}

// freeBlocks yields the largest aligned parts of a prefix that hold no address, or no other prefix.
func (s *State) freeBlocks(prefix Ref, kind kinds.Path) iter.Seq[netip.Prefix] {
	return func(yield func(netip.Prefix) bool) {
		if prefix.Kind != kinds.Prefixes || !s.Network(prefix).IsValid() {
			return
		}
		var taken []netip.Prefix
		switch kind {
		case kinds.IPAddresses:
			taken = s.takenHosts(prefix)
		case kinds.Prefixes:
			for _, child := range s.Children(prefix) {
				taken = append(taken, child.Network)
			}
			slices.SortFunc(taken, netip.Prefix.Compare)
		default:
			return
		}
		yieldGaps(s.Network(prefix).Masked(), taken, yield)
	}
}

// takenHosts lists, in order, the hosts of a prefix that are in use or that NetBox never hands out.
func (s *State) takenHosts(prefix Ref) (taken []netip.Prefix) {
	own := s.Network(prefix).Masked()
	width := own.Addr().BitLen()
	used := s.StartingIn(kinds.IPAddresses, own)
	// A container in the global table holds the addresses of every VRF.
	if s.Value(prefix, "vrf") != Null || s.Value(prefix, "status") != `"container"` {
		used = s.inVRFOf(prefix, used)
	}
	reservesEnds := s.Value(prefix, "is_pool") != "true" && own.Bits() < width-1
	if reservesEnds {
		taken = append(taken, netip.PrefixFrom(own.Addr(), width))
	}
	for _, address := range used {
		taken = append(taken, netip.PrefixFrom(address.Network.Addr(), width))
	}
	if reservesEnds && own.Addr().Is4() {
		taken = append(taken, netip.PrefixFrom(lastAddress(own), width))
	}
	return taken
}

// yieldGaps halves a block until each part is either free or taken whole. The taken networks lie in the
// block, by address and the shortest first. It reports whether to go on.
func yieldGaps(block netip.Prefix, taken []netip.Prefix, yield func(netip.Prefix) bool) bool {
	if len(taken) == 0 {
		return yield(block)
	}
	if taken[0].Bits() <= block.Bits() {
		return true
	}
	lower := netip.PrefixFrom(block.Addr(), block.Bits()+1)
	upper := netip.PrefixFrom(lastAddress(lower).Next(), lower.Bits())
	i, _ := slices.BinarySearchFunc(taken, upper.Addr(), func(p netip.Prefix, at netip.Addr) int { return p.Addr().Compare(at) })
	return yieldGaps(lower, taken[:i], yield) && yieldGaps(upper, taken[i:], yield)
}

package shrink

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"vlanbench/internal/input/scenario"
)

// shortestRange is the fewest VIDs in a row that are written as a range.
const shortestRange = 5

// vlanSetKeys may hold a set of VLANs.
var vlanSetKeys = []string{"tagged", "tagged_vlans", "or", "vlan", "vlans", "add", "remove"}

// eachVLANSet replaces each value that may be a set of VLANs.
func eachVLANSet(doc *node, change func(*node) *node) {
	walk(doc, func(n *node) {
		for _, e := range entries(n) {
			if slices.Contains(vlanSetKeys, e.key) {
				set(n, e.key, change(e.value))
			}
		}
	})
}

// expandRanges writes out each range of VIDs, so that one VLAN of it can be removed.
func expandRanges(doc *node) {
	eachVLANSet(doc, func(vlans *node) *node {
		var all []*node
		for _, item := range items(vlans) {
			vids := scenario.VIDsIn(item.Value)
			if len(vids) < 2 {
				all = append(all, item)
				continue
			}
			for _, vid := range vids {
				all = append(all, number(vid))
			}
		}
		if len(all) == len(items(vlans)) {
			return vlans
		}
		return list(all...)
	})
	for _, layer := range layers(doc) {
		var all []*node
		for _, vlan := range items(get(layer, "vlans")) {
			all = append(all, eachOfRange(vlan)...)
		}
		set(layer, "vlans", list(all...))
	}
}

func eachOfRange(vlan *node) (all []*node) {
	vids, name := scenario.VIDsIn(textOf(vlan, "vid")), textOf(vlan, "name")
	if len(vids) < 2 {
		return []*node{vlan}
	}
	for _, vid := range vids {
		one := without(vlan)
		if set(one, "vid", number(vid)); name != "" {
			set(one, "name", word(fmt.Sprintf("%s-%d", name, vid)))
		}
		all = append(all, one)
	}
	return all
}

// joinRanges undoes expandRanges for what is left.
func joinRanges(doc *node) {
	eachVLANSet(doc, func(vlans *node) *node {
		if vlans.Kind != yaml.SequenceNode {
			return vlans
		}
		vidOf := func(item *node) (vid int, rest string) {
			vid, _ = strconv.Atoi(item.Value)
			return vid, ""
		}
		return list(joinRuns(vlans.Content, vidOf, func(_ *node, vids string) *node { return word(vids) })...)
	})
	for _, layer := range layers(doc) {
		set(layer, "vlans", list(joinRuns(items(get(layer, "vlans")), placeInRange, func(first *node, vids string) *node {
			if name := get(first, "name"); name != nil {
				name.Value = strings.TrimSuffix(name.Value, "-"+textOf(first, "vid"))
			}
			set(first, "vid", word(vids))
			return first
		})...))
	}
}

// placeInRange gives a VLAN's VID and all else that it says, or 0 if no range could have made it.
func placeInRange(vlan *node) (vid int, rest string) {
	vid, _ = strconv.Atoi(textOf(vlan, "vid"))
	for _, e := range entries(vlan) {
		stem, numbered := strings.CutSuffix(e.value.Value, fmt.Sprint("-", vid))
		switch {
		case e.key == "vid":
		case e.key == "name" && numbered:
			rest += "name " + stem + "\n"
		case e.key == "name", e.key == "id", e.value.Kind != yaml.ScalarNode:
			return 0, ""
		default:
			rest += e.key + " " + e.value.Value + "\n"
		}
	}
	return vid, rest
}

// joinRuns replaces each long run of items that count upwards, and are otherwise alike.
func joinRuns(all []*node, place func(*node) (vid int, rest string), join func(first *node, vids string) *node) (joined []*node) {
	for len(all) > 0 {
		first, rest := place(all[0])
		length := 1
		for ; first > 0 && length < len(all); length++ {
			if vid, other := place(all[length]); vid != first+length || other != rest {
				break
			}
		}
		if length < shortestRange {
			joined = append(joined, all[:length]...)
		} else {
			joined = append(joined, join(all[0], fmt.Sprintf("%d-%d", first, first+length-1)))
		}
		all = all[length:]
	}
	return joined
}

package scenario

import (
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

const (
	freeIn      = "free_in"
	longestMask = 128
)

// readFree reads {free_in: CONTAINER}, with "length" for a prefix.
func (r reading) readFree(f *form, g given) world.Operand {
	container := formOf[world.ContainerOf(f.Path, g.field.Name)]
	if container == nil || !r.creating {
		g.at.Errorf(`%q is for the address, prefix or vid in the "set" of a "create"`, freeIn)
		return world.Operand{}
	}
	var free world.Free
	if f.Path == kinds.Prefixes {
		g.at.Only(freeIn, "length")
		free.Length = g.at.Need("a free prefix", "length").Int(1, longestMask)
	} else {
		g.at.Only(freeIn)
	}
	at := g.at.Need("a free value", freeIn)
	if !at.Present() {
		return world.Operand{}
	}
	for _, sel := range r.readSelectors(container, at) {
		free.In = sel
		return world.Operand{Free: &free}
	}
	return world.Operand{}
}

// readVIDRanges reads a group's ranges as people write them, such as 10-99,200, or as NetBox's pairs.
func readVIDRanges(at yamlfile.Node) world.Value {
	var pairs []world.Value
	for _, item := range at.Items() {
		if item.IsList() {
			pairs = append(pairs, readJSONList(item))
			continue
		}
		ranges, ok := parseRanges(item.Text())
		if !ok {
			item.Errorf("%s is not a range of VIDs, such as 10-99", yamlfile.Quote(item.Text()))
		}
		for _, r := range ranges {
			pairs = append(pairs, world.List([]world.Value{world.Number(r.low), world.Number(r.high)}))
		}
	}
	return world.List(pairs)
}

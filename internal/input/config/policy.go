package config

import (
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/suggest"
)

// readGuardsOff reads "guards", which turns built-in guards on or off by name.
func readGuardsOff(n yamlfile.Node) (off []world.Guard) {
	if n.Present() && !n.IsMapping() {
		n.Errorf(`"guards" says which are off, as in {vlan-status: off}`)
		return nil
	}
	for _, e := range n.Entries() {
		guard, known := suggest.Match(e.Key.Text(), world.Guards())
		switch {
		case !known:
			yamlfile.Unknown(e.Key, "guard", e.Key.Text(), world.RequestGuards())
		case !slices.Contains(world.RequestGuards(), guard):
			e.Key.Errorf(`the guard %s cannot be turned off; "allow" permits side writes`, guard)
		case !e.Value.Present():
			e.Key.Errorf("the guard %s needs on or off", guard)
		case !e.Value.Bool():
			off = append(off, guard)
		}
	}
	slices.Sort(off)
	return off
}

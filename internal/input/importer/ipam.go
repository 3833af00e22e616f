package importer

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// addAddressSpace reads the prefixes that the addresses lie in, and all else in the prefixes. No
// reference says either, and without them what is taken would look free.
func (r *reader) addAddressSpace(ctx context.Context) error {
	if err := r.addByNetwork(ctx, kinds.Prefixes, "prefix", r.all(kinds.IPAddresses), valuesPerRequest); err != nil {
		return err
	}
	if err := r.addByNetwork(ctx, kinds.Prefixes, "within", r.all(kinds.Prefixes), 1); err != nil {
		return err
	}
	return r.addByNetwork(ctx, kinds.IPAddresses, "parent", r.all(kinds.Prefixes), valuesPerRequest)
}

// addByNetwork reads what a filter finds for the entries' networks, each in its own VRF. The filter takes
// so many values at once. It asks for IDs first, since most of the objects have been read.
func (r *reader) addByNetwork(ctx context.Context, kind kinds.Path, filter string, entries []world.Entry, size int) error {
	byVRF := map[world.Value][]string{}
	for _, e := range entries {
		vrf := e.Object.Get(e.Kind, "vrf")
		byVRF[vrf] = append(byVRF[vrf], e.Object.Network(e.Kind).Masked().String())
	}
	var missing []string
	for _, vrf := range slices.Sorted(maps.Keys(byVRF)) {
		slices.Sort(byVRF[vrf])
		for networks := range slices.Chunk(slices.Compact(byVRF[vrf]), size) {
			found, err := r.listIfAllowed(ctx, kind, url.Values{filter: networks, "vrf_id": {string(vrf)}, "fields": {"id"}})
			if err != nil {
				return err
			}
			for _, a := range found {
				if r.objects[refOf(kind, a)] == nil {
					missing = append(missing, a.Get("id").Raw)
				}
			}
		}
	}
	return r.addByID(ctx, kind, missing)
}

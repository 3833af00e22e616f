package live

import (
	"context"
	"maps"
	"math"
	"net/http"
	"slices"

	"vlanbench/internal/netbox/backend/memory"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// seeding makes NetBox hold a shadow's objects and nothing else of ours. Objects
// of earlier trials are kept where they fit, so a repeat costs one PATCH or none.
type seeding struct {
	*store
	// desired holds the shadow's objects, by kind and the script's ID.
	desired map[kinds.Path]map[int]world.Object
	ids     *idMap
}

func (s *store) seed(ctx context.Context, shadow *memory.NetBox) (*idMap, error) {
	plan := seeding{store: s, desired: map[kinds.Path]map[int]world.Object{}, ids: newIDMap()}
	for kind, id := range s.fixtures {
		plan.ids.add(kind, 1, id)
	}
	// A device needs its chassis, whose master is set last.
	creationOrder := []kinds.Path{kinds.Sites, kinds.VLANGroups, kinds.VLANs, kinds.VirtualChassis, kinds.Devices, kinds.Interfaces}
	for _, kind := range creationOrder {
		plan.desired[kind] = shadow.Objects(kinds.Find(kind))
		plan.match(kind)
	}
	if err := plan.releaseMasters(ctx); err != nil {
		return nil, err
	}
	for _, step := range []struct {
		do    func(context.Context, kinds.Path) error
		order []kinds.Path
	}{{plan.removeUnmatched, inventoryKinds()}, {plan.createUnmatched, creationOrder}, {plan.update, creationOrder}} {
		for _, kind := range step.order {
			if err := step.do(ctx, kind); err != nil {
				return nil, err
			}
		}
	}
	return plan.ids, nil
}

// each yields the desired objects of a kind in the order of the script's IDs, with
// NetBox's IDs in them as far as those are known.
func (s seeding) each(kind kinds.Path) func(yield func(scriptID int, desired world.Object) bool) {
	return func(yield func(int, world.Object) bool) {
		for _, id := range slices.Sorted(maps.Keys(s.desired[kind])) {
			if !yield(id, s.ids.inNetBox(kinds.Find(kind), s.desired[kind][id])) {
				return
			}
		}
	}
}

// match pairs desired objects with existing ones that fit them. Among objects that
// NetBox can sort only by ID, its IDs must rise as the script's do, or lists would
// come in another order than the fake's; so after one that must be created, all must be.
func (s seeding) match(kind kinds.Path) {
	byName := map[world.Value][]int{}
	for k, object := range s.objects {
		if k.kind == kind {
			byName[object["name"]] = append(byName[object["name"]], k.id)
		}
	}
	last := map[world.Value]int{}
	for scriptID, desired := range s.each(kind) {
		tie, found := sortKey(kind, desired), math.MaxInt
		for _, id := range byName[desired["name"]] {
			if id > last[tie] && id < found && fits(kind, s.objects[key{kind, id}], desired) {
				found = id
			}
		}
		if last[tie] = found; found != math.MaxInt {
			s.ids.add(kind, scriptID, found)
		}
	}
}

// sortKey is the same for objects that NetBox can sort only by ID.
func sortKey(kind kinds.Path, object world.Object) world.Value {
	switch kind {
	case kinds.VLANs:
		return object["vid"] + "@" + object["site"]
	case kinds.Interfaces:
		return object["name"] + "@" + object["device"]
	}
	return object["name"]
}

// fits reports whether a PATCH can safely turn an existing object into the desired one.
func fits(kind kinds.Path, existing, desired world.Object) bool {
	var patchable []string
	switch kind {
	case kinds.VLANs:
		patchable = []string{"status"}
	case kinds.VirtualChassis:
		patchable = []string{"master"}
	case kinds.Interfaces:
		patchable = []string{"description", "enabled", "label", "lag", "mtu", "tagged_vlans", "untagged_vlan"}
		// A PATCH can only make the mode "", which filters tell from null.
		if desired["mode"] != "" {
			patchable = append(patchable, "mode")
		}
	}
	return !slices.ContainsFunc(rest.Differing(existing, desired), func(name string) bool { return !slices.Contains(patchable, name) })
}

// releaseMasters lets go of the masters that are about to be deleted, which their
// chassis would otherwise protect.
func (s seeding) releaseMasters(ctx context.Context) error {
	var patches []world.Object
	for scriptID, desired := range s.each(kinds.VirtualChassis) {
		id, matched := s.ids.netbox[key{kinds.VirtualChassis, scriptID}]
		if matched && s.objects[key{kinds.VirtualChassis, id}]["master"] != desired["master"] {
			patches = append(patches, world.Object{"id": world.Number(id), "master": world.Null})
		}
	}
	return s.patch(ctx, kinds.VirtualChassis, patches)
}

func (s seeding) removeUnmatched(ctx context.Context, kind kinds.Path) error {
	var unmatched []int
	for k := range s.objects {
		if _, matched := s.ids.script[k]; k.kind == kind && !matched {
			unmatched = append(unmatched, k.id)
			delete(s.objects, k)
		}
	}
	slices.Sort(unmatched)
	// A deleted VLAN or LAG drops off its ports. The store still lists it there, so
	// those ports differ from what is desired and are written anew.
	return s.server.remove(ctx, kind, unmatched)
}

func (s seeding) createUnmatched(ctx context.Context, kind kinds.Path) error {
	var scriptIDs []int
	var bodies []world.Object
	for scriptID, body := range s.each(kind) {
		if _, matched := s.ids.netbox[key{kind, scriptID}]; !matched {
			// These may refer to objects that come later, and are left to update.
			delete(body, "master")
			delete(body, "lag")
			body["tags"] = marked
			scriptIDs, bodies = append(scriptIDs, scriptID), append(bodies, body)
		}
	}
	created, err := s.server.bulk(ctx, http.MethodPost, kind, bodies)
	for i, answer := range created {
		s.ids.add(kind, scriptIDs[i], idOf(answer))
		s.note(kind, answer)
	}
	return err
}

// update writes the desired fields of each object where they differ.
func (s seeding) update(ctx context.Context, path kinds.Path) error {
	kind := kinds.Find(path)
	var patches []world.Object
	for scriptID, desired := range s.each(path) {
		id := s.ids.netbox[key{path, scriptID}]
		differing := rest.Differing(s.objects[key{path, id}], desired)
		if len(differing) == 0 {
			continue
		}
		if path == kinds.Interfaces { // NetBox empties the list of a q-in-q port when a PATCH leaves it out
			differing = append(differing, "tagged_vlans")
		}
		patch := world.Object{"id": world.Number(id)}
		for _, name := range differing {
			patch[name] = desired.Get(kind, name)
		}
		patches = append(patches, patch)
	}
	return s.patch(ctx, path, patches)
}

func (s seeding) patch(ctx context.Context, kind kinds.Path, patches []world.Object) error {
	answers, err := s.server.bulk(ctx, http.MethodPatch, kind, patches)
	for _, answer := range answers {
		s.note(kind, answer)
	}
	return err
}

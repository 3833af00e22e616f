package live

import (
	"math"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// match pairs the desired objects with those of earlier trials that a PATCH can turn into them.
// A reference that is set late can only be checked once all are paired. An object that fails then
// is left out of the next round.
func (s *seeding) match() {
	unfit := map[world.Ref]bool{}
	for {
		s.ids = newIDMap()
		for _, kind := range heldKinds() {
			s.matchKind(kind, unfit)
		}
		known := len(unfit)
		for script := range s.ids.netbox {
			kind, existing := kinds.Find(script.Kind), s.ids.inNetBoxRef(script)
			if unpatchable(kind, s.objects[existing], s.desired(script)) != nil {
				unfit[existing] = true
			}
		}
		if len(unfit) == known {
			return
		}
	}
}

// matchKind keeps the order of IDs among objects with the same key. NetBox sorts those by ID, so its
// IDs must rise as the script's do; after one that must be created, all must be. For some kinds that
// holds whatever the key.
func (s *seeding) matchKind(kind *kinds.Kind, unfit map[world.Ref]bool) {
	byKey := map[world.Value][]world.Ref{}
	for _, ref := range s.all(kind.Path) {
		if key := keyOf(kind, s.objects[ref]); !unfit[ref] {
			byKey[key] = append(byKey[key], ref)
		}
	}
	last := map[world.Value]int{}
	for _, script := range s.scripted(kind) {
		desired := s.desired(script)
		key := keyOf(kind, desired)
		peers := key
		if isSortedByID(kind.Path) {
			peers = ""
		}
		isEarly := func(name string) bool { return !isSetLate(kind, kind.Field(name)) }
		i := slices.IndexFunc(byKey[key], func(existing world.Ref) bool {
			return existing.ID > last[peers] && !slices.ContainsFunc(unpatchable(kind, s.objects[existing], desired), isEarly)
		})
		if i < 0 {
			last[peers] = math.MaxInt
			continue
		}
		last[peers] = byKey[key][i].ID
		s.ids.add(kind.Path, script.ID, last[peers])
	}
}

// isSortedByID reports whether a list's order follows the kind's IDs: that of cables, and that of prefixes by VRF.
func isSortedByID(kind kinds.Path) bool { return kind == kinds.Cables || kind == kinds.VRFs }

func keyOf(kind *kinds.Kind, object world.Object) world.Value {
	return world.List(convert(kind.Key, func(name string) world.Value { return object[name] }))
}

// unpatchable lists the differing fields that no PATCH can safely change.
func unpatchable(kind *kinds.Kind, existing, desired world.Object) []string {
	var names []string
	for _, name := range world.Differing(existing, desired) {
		if !canPatch(kind, kind.Field(name), desired[name]) {
			names = append(names, name)
		}
	}
	return names
}

// canPatch reports whether a field can be given a value whatever state the other objects are in. It
// must be no part of the object's identity, and must not keep another object from being deleted.
func canPatch(kind *kinds.Kind, field *kinds.Field, value world.Value) bool {
	if field.Required || isUnique(kind, field) || slices.Contains(kind.Key, field.Name) || slices.Contains(kind.Scope, field.Name) {
		return false
	}
	switch {
	case holdsIDs(field):
		return field.OnDelete == kinds.Clear && field.TypeField == ""
	case field.Type == kinds.Choice:
		// A PATCH can only make a choice "", which filters tell from null.
		return value != "" || !field.Nullable
	}
	return field.Type == kinds.Text || field.Type == kinds.Integer || field.Type == kinds.Boolean
}

func isUnique(kind *kinds.Kind, field *kinds.Field) bool {
	return slices.ContainsFunc(kind.Unique, func(set []string) bool { return slices.Contains(set, field.Name) })
}

package live

import (
	"slices"
	"strings"
	"sync"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// isHeld reports whether a run keeps its objects of a kind in the real NetBox. They must take a tag,
// by which the run knows its own. A kind without a Key, such as a journal entry, goes with its object.
func isHeld(path kinds.Path) bool {
	kind := kinds.Find(path)
	return kind != nil && kind.Key != nil && kind.Field("tags") != nil
}

// isForwarded reports whether the real NetBox answers a pattern's reads of a kind. The default
// catalog has other names there, by which it would filter and sort.
func isForwarded(path kinds.Path) bool { return isHeld(path) && !hasDefault(path) }

// hasDefault reports whether the default catalog has an object of the kind.
func hasDefault(path kinds.Path) bool {
	return slices.ContainsFunc(world.DefaultCatalog(), func(entry world.Entry) bool { return entry.Kind == path })
}

// heldKinds lists the held kinds in an order in which they can be created. They are deleted in reverse.
var heldKinds = sync.OnceValue(func() []*kinds.Kind {
	return slices.DeleteFunc(slices.Clone(kinds.All()), func(kind *kinds.Kind) bool { return !isHeld(kind.Path) })
})

// onlyInShadow reports whether a key of a body or of a world.Object is kept from a
// real NetBox. Tags and custom fields are defined for all its objects at once, so
// a run cannot have its own; and the trial's user is not the token's.
func onlyInShadow(name string) bool {
	switch name {
	case "tags", kinds.AddTags, kinds.RemoveTags, "custom_fields", "created_by":
		return true
	}
	return strings.HasPrefix(name, world.CustomPrefix)
}

// defaultNames holds the names and slugs of the default catalog. They are such common words that
// the real NetBox gets the mark in their place.
var defaultNames = sync.OnceValue(func() map[world.Cell]world.Value {
	names := map[world.Cell]world.Value{}
	for _, entry := range world.DefaultCatalog() {
		if name := entry.Object["name"]; name != "" {
			names[world.Cell{Ref: entry.Ref, Field: "name"}] = name
			names[world.Cell{Ref: entry.Ref, Field: "slug"}] = entry.Object["slug"]
		}
	}
	return names
})

// isAliased reports whether the real NetBox has the mark in the place of this value.
func isAliased(ref world.Ref, field string, value world.Value) bool {
	return value != "" && defaultNames()[world.Cell{Ref: ref, Field: field}] == value
}

// heldValue is a value that is no reference, as the real NetBox has it.
func heldValue(ref world.Ref, field string, value world.Value) world.Value {
	if isAliased(ref, field, value) {
		return world.Text(mark)
	}
	return value
}

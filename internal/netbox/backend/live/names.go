package live

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
)

// checkNames fails if someone else's object has a name that the run needs.
func checkNames(ctx context.Context, s *Server, inventories []*world.State) error {
	var entries []world.Entry
	for _, inventory := range inventories {
		entries = append(entries, inventory.Entries()...)
	}
	taken, err := takenNames(ctx, s, entries)
	if err == nil && taken != nil {
		return failure.Input("nothing was written: the scenarios need names that the NetBox at %s already has: %s; use another NetBox, or scenarios with other names",
			s, strings.Join(taken, ", "))
	}
	return err
}

// takenNames describes the objects that are not the run's and that have a unique name of one of the
// entries, in any letter case.
func takenNames(ctx context.Context, s *Server, entries []world.Entry) (taken []string, err error) {
	for _, kind := range heldKinds() {
		needed := neededNames(kind, entries)
		for _, field := range slices.Sorted(maps.Keys(needed)) {
			parameter := field + "__ie"
			if filter, _ := kind.Filter(parameter); filter == nil {
				parameter = field
			}
			for names := range slices.Chunk(slices.Sorted(maps.Keys(needed[field])), batchSize) {
				found, err := s.list(ctx, kind.Path, url.Values{parameter: names, "fields": {"id,display,tags"}})
				if err != nil {
					return nil, err
				}
				for _, object := range found {
					name := fmt.Sprintf("%s %q (ID %d)", kind.Noun, object.Get("display").Str, idOf(object))
					if !isMarked(object) && !slices.Contains(taken, name) {
						taken = append(taken, name)
					}
				}
			}
		}
	}
	return taken, nil
}

// neededNames returns, by field, the values that no other object of the kind may have.
func neededNames(kind *kinds.Kind, entries []world.Entry) map[string]map[string]bool {
	needed := map[string]map[string]bool{}
	for _, entry := range entries {
		if entry.Kind != kind.Path {
			continue
		}
		for _, set := range slices.Concat(kind.Unique, alsoKeptUnique[kind.Path]) {
			for _, field := range globalFields(kind, set, entry.Object) {
				value := heldValue(entry.Ref, field, entry.Object.Get(kind.Path, field)).Plain()
				if value == "" { // a request has left it to the agent
					continue
				}
				if needed[field] == nil {
					needed[field] = map[string]bool{}
				}
				needed[field][value] = true
			}
		}
	}
	return needed
}

// globalFields returns the fields of a unique set in which the object could clash with another's.
// There are none if the set does not apply to it, or holds a reference to one of the run's own objects.
func globalFields(kind *kinds.Kind, set []string, object world.Object) (fields []string) {
	for _, name := range set {
		switch isNull := object.Get(kind.Path, name) == world.Null; {
		case name == fieldVRF && hasGlobalTable(kind.Path):
			return nil
		case isNull && slices.Contains(kind.NullIsValue, name):
		case isNull, holdsIDs(kind.Field(name)):
			return nil
		default:
			fields = append(fields, name)
		}
	}
	return fields
}

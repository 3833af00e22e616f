package inject

import (
	"maps"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// wholeVariants lists the races or the drops for the first and the last object that a request creates or deletes.
func wholeVariants(changes []world.Change, fault trace.FaultKind) (variants []variant) {
	wholes := slices.DeleteFunc(slices.Clone(changes), func(c world.Change) bool { return !c.Whole() })
	if len(wholes) > 2 {
		wholes = slices.Delete(wholes, 1, len(wholes)-1)
	}
	for i, c := range wholes {
		own := creationDrops(c)
		if fault == trace.FaultRace {
			own = []variant{{string(c.Op) + "s the same " + noun(c.Target.Kind), []world.Change{c}}}
		}
		for _, v := range own {
			if i > 0 {
				v.name += ", last " + noun(c.Target.Kind)
			}
			variants = append(variants, v)
		}
	}
	return variants
}

// creationDrops leaves out, in turn, each requested field that NetBox can create the object without.
func creationDrops(c world.Change) (variants []variant) {
	if c.Op != world.OpCreate {
		return nil
	}
	kind := kinds.Find(c.Target.Kind)
	for _, name := range slices.Sorted(maps.Keys(c.Target.Where)) {
		field := kind.Field(name)
		if field != nil && !field.Required && field.TypeField == "" && !field.IsList() && !slices.Contains(kind.Key, name) {
			variants = append(variants, dropOf(kind.Path, name, name+" of the new "+noun(kind.Path)))
		}
	}
	return variants
}

// dropOf leaves a field out of a write, whatever its value.
func dropOf(kind kinds.Path, field, name string) variant {
	return variant{name, []world.Change{{Op: world.OpSet, Target: world.Selector{Kind: kind}, Field: field}}}
}

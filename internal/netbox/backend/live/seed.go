package live

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// seeding makes NetBox hold an inventory and nothing else of ours. Objects of earlier trials are kept
// where they fit, so a repeat costs one PATCH or none.
type seeding struct {
	*store
	inventory *world.State
	ids       *idMap
}

func (s *store) seed(ctx context.Context, inventory *world.State) (*idMap, error) {
	for _, kind := range neededKinds([]*world.State{inventory}) {
		if err := s.prepareFor(ctx, kind); err != nil {
			return nil, err
		}
	}
	plan := &seeding{store: s, inventory: inventory}
	plan.match()
	for _, kind := range slices.Backward(heldKinds()) {
		if err := plan.removeUnmatched(ctx, kind); err != nil {
			return nil, err
		}
	}
	for _, kind := range heldKinds() {
		if err := plan.createUnmatched(ctx, kind); err != nil {
			return nil, err
		}
	}
	for _, kind := range heldKinds() {
		if err := plan.update(ctx, kind); err != nil {
			return nil, err
		}
	}
	return plan.ids, nil
}

// scripted lists the inventory's objects of a kind in the order of their IDs.
func (s *seeding) scripted(kind *kinds.Kind) []world.Ref {
	return slices.SortedFunc(slices.Values(s.inventory.All(kind.Path)), world.Ref.Compare)
}

// desired is an object of the inventory with NetBox's IDs, as far as those are known.
func (s *seeding) desired(ref world.Ref) world.Object {
	return s.ids.inNetBox(s.inventory, ref, s.globalVRF)
}

// isSetLate reports whether a field is left out when its object is created, and set once all objects
// exist. That is so of a reference that may lead round in a circle: to a later kind, to one that refers
// back, or to its own. A tree's parent is not, since its children's names are unique only below it.
func isSetLate(kind *kinds.Kind, field *kinds.Field) bool {
	other := kinds.Find(field.To)
	switch {
	case other == nil || field.Required:
		return false
	case other == kind:
		return !isUnique(kind, field)
	}
	refersBack := slices.ContainsFunc(other.Fields, func(f kinds.Field) bool { return f.To == kind.Path && !f.ReadOnly })
	return refersBack || slices.Index(heldKinds(), other) > slices.Index(heldKinds(), kind)
}

func (s *seeding) removeUnmatched(ctx context.Context, kind *kinds.Kind) error {
	var unmatched []int
	for _, ref := range s.all(kind.Path) {
		if _, matched := s.ids.script[ref]; !matched {
			unmatched = append(unmatched, ref.ID)
			delete(s.objects, ref)
		}
	}
	// NetBox clears the references to what is deleted. The store still has them, so
	// their objects differ from what is desired and are written anew.
	return s.server.remove(ctx, kind.Path, unmatched)
}

// createUnmatched goes in rounds, each of which creates the objects whose references exist by then.
func (s *seeding) createUnmatched(ctx context.Context, kind *kinds.Kind) error {
	pending := slices.DeleteFunc(s.scripted(kind), s.ids.has)
	for len(pending) > 0 {
		ready := slices.DeleteFunc(slices.Clone(pending), s.waits)
		if len(ready) == 0 {
			return fmt.Errorf("%s refers to an object that cannot be created before it", s.inventory.Name(pending[0]))
		}
		created, err := s.server.bulk(ctx, http.MethodPost, kind.Path, convert(ready, s.creation))
		if err != nil {
			return err
		}
		for i, answer := range created {
			s.ids.add(kind.Path, ready[i].ID, idOf(answer))
			s.note(kind.Path, answer)
		}
		pending = slices.DeleteFunc(pending, s.ids.has)
	}
	return nil
}

// waits reports whether an object needs one that NetBox does not have yet.
func (s *seeding) waits(ref world.Ref) bool {
	return slices.ContainsFunc(world.Entry{Ref: ref, Object: s.inventory.Object(ref)}.Links(), func(link world.Link) bool {
		return !s.ids.has(link.To) && !isSetLate(kinds.Find(ref.Kind), link.Field)
	})
}

// creation is the body that creates an object.
func (s *seeding) creation(ref world.Ref) world.Object {
	kind, body := kinds.Find(ref.Kind), s.desired(ref)
	maps.DeleteFunc(body, func(name string, _ world.Value) bool { return isSetLate(kind, kind.Field(name)) })
	body["tags"] = marked
	return body
}

// update writes the desired fields of each object where they differ.
func (s *seeding) update(ctx context.Context, kind *kinds.Kind) error {
	var patches []world.Object
	for _, script := range s.scripted(kind) {
		existing, desired := s.ids.inNetBoxRef(script), s.desired(script)
		differing := world.Differing(s.objects[existing], desired)
		if len(differing) == 0 {
			continue
		}
		patch := world.Object{"id": world.Number(existing.ID)}
		for _, name := range differing {
			patch[name] = desired.Get(kind.Path, name)
		}
		// NetBox may empty a list that a PATCH leaves out, as it does a q-in-q port's VLANs.
		for name, value := range desired {
			if kind.Field(name).Type == kinds.References {
				patch[name] = value
			}
		}
		patches = append(patches, patch)
	}
	answers, err := s.server.bulk(ctx, http.MethodPatch, kind.Path, patches)
	for _, answer := range answers {
		s.note(kind.Path, answer)
	}
	return err
}

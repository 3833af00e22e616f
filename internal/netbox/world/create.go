package world

import (
	"hash/crc32"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

// create takes the agent's new object for the requested one, if it fits. Where the requested one
// exists already, a second was not requested.
func (r *rehearsal) create(sel Selector) {
	defer clear(r.found)
	kind, rivals := kinds.Find(sel.Kind), r.rivals(sel)
	asked := finder{r.State, r.labels}.conditions(sel)
	if i := slices.IndexFunc(rivals, func(ref Ref) bool { return r.meets(ref, asked, equal) }); i >= 0 {
		r.labels[sel.Label] = rivals[i]
		return
	}
	r.needed = true
	made, found := r.madeFor(sel)
	if found && rivals == nil {
		// The request may have left the scope to the agent.
		rivals = r.rivals(r.actual.placeOf(made))
	}
	if rivals != nil {
		key := ownKey(kind)
		if key == kind.Number() {
			key = strings.ToUpper(key)
		}
		r.object(GuardOf(sel.Kind, Duplicate), made, "%s already has the %s", r.Name(rivals[0]), key)
	}
	if found {
		r.adopt(made, sel)
	} else {
		made = r.placeholder("request", sel)
		r.build(made, sel)
	}
	r.labels[sel.Label] = made
}

// keyInScope keeps what a selector says of the kind's Key and Scope.
func keyInScope(sel Selector) Selector {
	kind := kinds.Find(sel.Kind)
	sel.Label = ""
	return sel.only(func(field string) bool { return slices.Contains(kind.Key, field) || slices.Contains(kind.Scope, field) })
}

// rivals lists the objects that have a creation's key in its scope. One that names no scope has only
// the global objects as rivals.
func (r *rehearsal) rivals(sel Selector) []Ref {
	kind, sel := kinds.Find(sel.Kind), keyInScope(sel)
	given := func(field string) bool { return !sel.Where[field].IsZero() }
	if kind.Key == nil || len(filter(kind.Key, given)) < len(kind.Key) {
		return nil
	}
	if !slices.ContainsFunc(kind.Scope, given) {
		for _, field := range kind.Scope {
			sel.Where[field] = Literal(Null)
		}
	}
	return r.existing(sel)
}

// placeOf selects by an object's key and its widest scope.
func (s *State) placeOf(ref Ref) Selector {
	kind, sel := kinds.Find(ref.Kind), Selector{Kind: ref.Kind, Where: map[string]Operand{}}
	for _, field := range kind.Key {
		sel.Where[field] = Literal(s.Value(ref, field))
	}
	for _, field := range kind.Scope {
		if scopes := s.scopes(ref, field); scopes != nil {
			sel.Where[field] = scopes[0].Selector().Operand()
			break
		}
	}
	return sel
}

// madeFor finds an object that the agent created as the selector asks, and that no earlier change
// accounts for. Unless a status is asked for, it must have the default one.
func (r *rehearsal) madeFor(sel Selector) (Ref, bool) {
	asked := finder{r.actual.State, r.labels}.conditions(sel)
	if sel.Where["status"].IsZero() {
		asked = append(asked, condition{field: "status", literal: initial(sel.Kind, "status")})
	}
	for _, ref := range r.actual.CreatedOf(sel.Kind) {
		if r.actual.Exists(ref) && !r.Known(ref) && r.actual.meets(ref, asked, equal) && !r.actual.straysFromGroup(ref, sel) {
			return ref, true
		}
	}
	return Ref{}, false
}

// adopt creates an object that the agent made, with the fields that were asked for and those that a
// request leaves to the agent: the key, the scope and whatever NetBox requires.
func (r *rehearsal) adopt(ref Ref, sel Selector) {
	kind, made := kinds.Find(ref.Kind), r.actual.Object(ref)
	r.apply(Delta{Ref: ref, Op: OpCreate})
	for name, value := range made {
		field := kind.Field(name)
		free := field != nil && field.Required || name == "status" || slices.Contains(kind.Key, name) || slices.Contains(kind.Scope, name)
		if !free && sel.Where[name].IsZero() {
			continue
		}
		r.put(ref, name, value)
		if field != nil && field.TypeField != "" {
			r.put(ref, field.TypeField, made.Get(ref.Kind, field.TypeField))
		}
	}
}

// build creates an object with the selector's fields. It leaves out a reference to nothing.
func (r *rehearsal) build(ref Ref, sel Selector) {
	r.apply(Delta{Ref: ref, Op: OpCreate})
	for _, name := range sel.fields() {
		r.make(ref, OpSet, name, sel.Where[name])
	}
}

// placeholder is the Ref of an object that should be created and has no ID yet. It is the same for
// the same purpose and key, and unlike any ID of NetBox's.
func (r *rehearsal) placeholder(purpose string, sel Selector) Ref {
	ref := Ref{sel.Kind, -1<<30 - int(crc32.ChecksumIEEE([]byte(purpose+sel.key()))>>3)}
	for r.Known(ref) && !sel.New {
		ref.ID--
	}
	return ref
}

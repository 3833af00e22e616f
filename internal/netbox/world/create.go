package world

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// create takes the agent's new object for the requested one, if it fits. Where the requested one
// exists already, a second was not requested.
func (r *rehearsal) create(sel Selector) {
	defer clear(r.found)
	kind, rivals := kinds.Find(sel.Kind), r.rivals(sel)
	asked := finder{r.State, r.labels}.conditions(sel)
	if same := collect.If(slices.Concat(rivals, r.joining(sel)), func(ref Ref) bool { return r.meets(ref, asked, equal) }); same != nil {
		r.labels[sel.Label] = same[0]
		return
	}
	r.needed = true
	r.checkNamesExist(sel)
	made, found := r.madeFor(sel)
	if found && rivals == nil && leavesScopeOpen(sel.Kind) {
		rivals = r.rivals(r.actual.placeOf(made))
	}
	if rivals != nil {
		key := kind.OwnKey()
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
	r.chooseReferences(made, sel)
	r.labels[sel.Label] = made
}

// checkNamesExist objects to a creation that names something which does not exist, or several containers.
func (r *rehearsal) checkNamesExist(sel Selector) {
	var named []Selector
	for _, name := range sel.fields() {
		named = append(named, sel.Where[name].objects()...)
	}
	if free := sel.free(); free != nil {
		named = append(named, free.In)
		if supplies := r.supplies(sel); len(supplies) > 1 {
			r.object(GuardAmbiguous, Ref{}, "%d %s fit the request", len(supplies), pluralNoun(free.In.Kind))
		}
	}
	for _, other := range named {
		if r.existing(other) == nil {
			r.object(GuardOf(other.Kind, Exists), Ref{}, "%s", noSuch(other))
			r.cannot(noSuch(other))
		}
	}
}

// chooseReferences holds a new object's references to the guards of an update, where a guard can object.
// Those that place the object come first, since they narrow the others.
func (r *rehearsal) chooseReferences(made Ref, sel Selector) {
	kind := kinds.Find(sel.Kind)
	others := collect.If(sel.fields(), func(name string) bool { return !identifies(kind, name) })
	for _, name := range slices.Concat(kind.Key, kind.Scope, others) {
		var named [][]Ref
		for _, other := range sel.Where[name].objects() {
			named = append(named, r.existing(other))
		}
		several := slices.IndexFunc(named, func(refs []Ref) bool { return len(refs) > 1 })
		switch {
		case named == nil:
		case several >= 0 && slices.Contains(kind.Sides, name):
			r.object(GuardAmbiguous, made, "the request fits %s", r.Names(named[several]))
		case several >= 0 || kind.Field(name).To == kinds.VLANs:
			asked := Delta{Ref: made, Op: OpSet, Field: name, Value: initial(made.Kind, name)}
			r.apply(asked)
			if isList(made.Kind, name) {
				asked.Op = OpAdd
			}
			for _, refs := range named {
				r.updateReference(asked, refs)
			}
		}
	}
}

func identifies(kind *kinds.Kind, field string) bool {
	return slices.Contains(kind.Key, field) || slices.Contains(kind.Scope, field)
}

// keyInScope keeps what a selector says of the kind's Key and Scope. An address is the same whatever its mask.
func keyInScope(sel Selector) Selector {
	kind := kinds.Find(sel.Kind)
	sel.Label = ""
	sel = sel.only(func(field string) bool { return identifies(kind, field) })
	if address := sel.Said("address"); address != "" {
		sel.Where["address"] = Literal(WithoutMask(address))
	}
	return sel
}

// givesKey reports whether a creation says what its object is to be called.
func (s Selector) givesKey() bool {
	key := kinds.Find(s.Kind).Key
	return key != nil && !slices.ContainsFunc(key, func(field string) bool {
		return s.Where[field].Object == nil && s.Said(field).Plain() == ""
	})
}

// rivals lists the objects that have a creation's key in its scope. One that names no scope has only
// the global objects as rivals.
func (r *rehearsal) rivals(sel Selector) []Ref {
	if !sel.givesKey() {
		return nil
	}
	kind, sel := kinds.Find(sel.Kind), keyInScope(sel)
	if !slices.ContainsFunc(kind.Scope, func(field string) bool { return !sel.Where[field].IsZero() }) {
		for _, field := range kind.Scope {
			sel.Where[field] = Literal(Null)
		}
	}
	return r.existing(sel)
}

// joining lists the objects that have the Sides of a creation, as a cable between the same ports does.
func (r *rehearsal) joining(sel Selector) []Ref {
	sel.Label = ""
	return r.existing(sel.only(func(field string) bool { return slices.Contains(kinds.Find(sel.Kind).Sides, field) }))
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

// supplies lists the containers from which a creation may take its free value. Where several fit their
// name, the new object's own VRF says which.
func (r *rehearsal) supplies(sel Selector) (supplies []supply) {
	free := sel.free()
	containers := r.existing(free.In)
	if free.In.New {
		containers = []Ref{r.one(free.In)}
	}
	if vrf := sel.Where["vrf"]; len(containers) > 1 && !vrf.IsZero() {
		inVRF := finder{r.State, r.labels}.conditions(Selector{Kind: free.In.Kind, Where: map[string]Operand{"vrf": vrf}})
		if narrowed := collect.If(containers, func(ref Ref) bool { return r.meets(ref, inVRF, strings.EqualFold) }); narrowed != nil {
			containers = narrowed
		}
	}
	for _, container := range containers {
		supplies = append(supplies, supply{r.State, sel.Kind, container, free.Length})
	}
	return supplies
}

// madeFor finds an object that the agent created as the selector asks, and that no earlier change
// accounts for. Unless a status is asked for, it must have the default one.
func (r *rehearsal) madeFor(sel Selector) (Ref, bool) {
	asked := finder{r.actual.State, r.labels}.conditions(sel)
	if sel.Where["status"].IsZero() {
		asked = append(asked, condition{field: "status", literal: initial(sel.Kind, "status")})
	}
	wasFree := func(ref Ref) bool {
		return sel.free() == nil || slices.ContainsFunc(r.supplies(sel), func(p supply) bool { return p.offers(r.actual.Object(ref)) })
	}
	fitting := collect.If(r.actual.CreatedOf(sel.Kind), func(ref Ref) bool {
		return r.actual.Exists(ref) && !r.Known(ref) && r.actual.meets(ref, asked, equal) && !r.actual.straysFromGroup(ref, sel) && wasFree(ref)
	})
	if fitting == nil {
		return Ref{}, false
	}
	// One with more than was asked for, or with a key that another part spells out, may be that part's.
	wantedByName := func(ref Ref) bool {
		return sel.free() != nil && slices.ContainsFunc(r.creations, func(other Selector) bool {
			return other.Kind == sel.Kind && other.givesKey() && r.actual.meets(ref, finder{r.actual.State, r.labels}.conditions(other), equal)
		})
	}
	fitting = orElse(collect.If(fitting, func(ref Ref) bool { return !wantedByName(ref) }), fitting)
	return slices.MinFunc(fitting, func(a, b Ref) int { return cmp.Compare(len(r.actual.Object(a)), len(r.actual.Object(b))) }), true
}

func orElse(refs, otherwise []Ref) []Ref {
	if refs == nil {
		return otherwise
	}
	return refs
}

// adopt creates an object that the agent made, with the fields that were asked for and those that a
// request leaves to the agent: whatever NetBox requires, and a VLAN's scope. A free value brings its container's scope.
func (r *rehearsal) adopt(ref Ref, sel Selector) {
	kind, made := kinds.Find(ref.Kind), r.actual.Object(ref)
	r.apply(Delta{Ref: ref, Op: OpCreate})
	r.wrote(ref, "")
	for name, value := range made {
		field := kind.Field(name)
		openScope := slices.Contains(kind.Scope, name) && (leavesScopeOpen(ref.Kind) || sel.free() != nil)
		if open := field != nil && field.Required || name == "status" || openScope; !open && sel.Where[name].IsZero() {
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
	key, given := kinds.Find(sel.Kind).OwnKey(), Object{}
	if free := sel.free(); free != nil {
		given = r.allocate(ref, sel)
	} else if LacksMask(sel.Kind, key, sel.Said(key)) {
		r.openKeys[ref] = sel.Where[key]
	}
	r.apply(Delta{Ref: ref, Op: OpCreate})
	r.wrote(ref, "")
	for _, name := range sel.fields() {
		r.make(ref, OpSet, name, sel.Where[name])
	}
	for name, value := range given {
		r.put(ref, name, value)
	}
}

// allocate returns the fields that give a new object the lowest free value of its container.
func (r *rehearsal) allocate(ref Ref, sel Selector) Object {
	supplies := r.supplies(sel)
	if supplies == nil {
		return nil
	}
	p := supplies[0]
	value := p.next()
	if value == "" {
		r.cannot(r.Name(p.container) + " has no free " + p.wanted())
		return nil
	}
	r.openKeys[ref] = Operand{Free: &Free{In: p.container.Selector(), Length: p.length}}
	field, home := p.home()
	return Object{kinds.Find(sel.Kind).OwnKey(): value, field: home}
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

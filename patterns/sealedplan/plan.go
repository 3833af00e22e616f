package sealedplan

import "slices"

// plan is a whole change, in the order in which it is carried out.
type plan struct {
	request reading
	// writes also holds the objects of the request that need no change.
	writes []*write
}

// write is the creation, update or deletion of one object.
type write struct {
	action string
	// object is as it was read, or as it is to be created.
	object
	// want holds the fields that the write sends or must leave as they are.
	want fields
	// named holds the fields that the request names and, for a list, the members.
	named map[string][]value
	// assigned holds the objects to which the write makes a new reference.
	assigned []assignment
	// valueWords and members give the words for each field's new value, and the objects among a list's members.
	valueWords map[string]string
	members    map[value]object

	// pool is set if NetBox is to choose a new object's key, and length is then that of a prefix.
	pool   *object
	length int

	// losses holds what NetBox deletes with the object.
	losses []object
	// makesRoom is set for a deletion without which a later write cannot be made.
	makesRoom bool
}

type assignment struct {
	field string
	to    object
}

func newWrite(action string, o object) *write {
	return &write{action: action, object: o, want: fields{}, named: map[string][]value{}, valueWords: map[string]string{}, members: map[value]object{}}
}

// now is the object's fields with all that is planned for it so far.
func (w *write) now() fields { return w.want.over(w.fields) }

func (w *write) holder() object {
	o := w.object
	o.fields = w.now()
	return o
}

// changed holds the fields that the write has to send.
func (w *write) changed() fields {
	if w.action == actionCreate {
		return w.want
	}
	return differing(w.fields, w.want)
}

// differing returns the fields of to whose values are not those of from.
func differing(from, to fields) fields {
	changed := fields{}
	for name, v := range to {
		if !v.is(from[name]) {
			changed[name] = v
		}
	}
	// NetBox takes the ID of an object of any kind only with its type.
	for _, field := range []string{"scope", "assigned_object"} {
		if kind, id := field+"_type", field+"_id"; changed[kind]+changed[id] != "" {
			changed[kind], changed[id] = to[kind], to[id]
		}
	}
	return changed
}

func (w *write) needed() bool { return w.action != actionUpdate || len(w.changed()) > 0 }

func (w *write) refersTo(o object) bool {
	return slices.ContainsFunc(w.assigned, func(a assignment) bool { return a.to.sameAs(o) })
}

// shownBy reports whether an object is as the request asks, whatever else it has.
func (w *write) shownBy(now fields) bool {
	for field, members := range w.named {
		differs := func(m value) bool {
			return slices.Contains(now[field].members(), m) != slices.Contains(w.want[field].members(), m)
		}
		if slices.ContainsFunc(members, differs) || !isSet(field) && !now[field].is(w.want[field]) {
			return false
		}
	}
	return !w.touchesVLANs() || now[fieldMode].is(w.want[fieldMode])
}

// sameAs reports whether an approval of one plan covers the other.
func (p *plan) sameAs(other *plan) bool {
	return slices.EqualFunc(p.writes, other.writes, func(a, b *write) bool {
		samePool := a.pool == nil && b.pool == nil || a.pool != nil && b.pool != nil && a.pool.sameAs(*b.pool)
		return a.action == b.action && a.sameAs(b.object) && a.want.equal(b.want) && a.fields.pick(a.want).equal(b.fields.pick(b.want)) &&
			samePool && slices.EqualFunc(a.losses, b.losses, object.sameAs) &&
			(a.action != actionDelete || a.fields["last_updated"] == b.fields["last_updated"])
	})
}

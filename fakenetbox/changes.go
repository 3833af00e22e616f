package fakenetbox

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// perform hands one object's part of a request to world.Perform, and stamps and logs all that it did.
func (r *request) perform(asked []world.Delta, message string) *world.Refusal {
	s := r.server
	next, effects, refusal := world.Perform(s.state, asked)
	if refusal != nil {
		return refusal
	}
	// A deleted object is described as it was, and a saved one as it is.
	was := s.store
	s.state = next
	for _, effect := range effects {
		switch {
		case effect.Ref != asked[0].Ref:
			r.recordKnockOn(&was, effect)
		case effect.Op == world.OpDelete:
			r.log(object{effect.Ref, models[effect.Kind], effect.Before}, "delete", was.snapshot(effect.Ref, effect.Before), world.Null, message)
		default:
			r.recordSave(&was, effect, asked, message)
		}
	}
	if n := s.note(asked[0].Ref); n.implied {
		n.edited = true
		s.notes[asked[0].Ref] = n
	}
	s.advance(next, len(effects))
	return nil
}

// recordSave is for the object that the request names.
func (r *request) recordSave(was *store, effect world.Effect, asked []world.Delta, message string) {
	s, o := r.server, r.server.get(effect.Kind, effect.ID)
	action, before, n := "update", was.snapshot(o.Ref, effect.Before), s.note(o.Ref)
	n.updated = s.stamp()
	if effect.Op == world.OpCreate {
		action, n.created = "create", n.updated
		s.useID(o.Ref)
	}
	for _, d := range asked {
		if d.Value == world.Null && !slices.Contains(n.nulled, d.Field) {
			n.nulled = append(slices.Clip(n.nulled), d.Field)
		}
	}
	s.notes[o.Ref] = n
	after := s.snapshot(o.Ref, effect.After)
	if after != before || o.model.logsAnyway != nil && o.model.logsAnyway(effect.Before, effect.After) {
		r.log(o, action, before, after, message)
	}
}

func (r *request) recordKnockOn(was *store, effect world.Effect) {
	s, action := r.server, "update"
	if effect.Op == world.OpDelete {
		action = "delete"
	}
	o := object{effect.Ref, models[effect.Kind], effect.Before}
	r.log(o, action, was.snapshot(o.Ref, effect.Before), was.snapshot(o.Ref, effect.After), "")
	if effect.Op == world.OpSet {
		n := s.note(o.Ref)
		n.updated = s.stamp()
		s.notes[o.Ref] = n
	}
}

// log appends to the change log.
func (r *request) log(o object, action string, before, after world.Value, message string) {
	s := r.server
	change := world.Object{
		"time": world.Number(int(s.stamp().UnixMicro())), "request_id": world.Text(r.id), "action": world.Text(action),
		"changed_object_type": world.Text(o.model.ObjectType), "changed_object_id": world.Number(o.ID),
		"object_repr": world.Text(s.display(o)), "message": world.Text(message), "prechange_data": before, "postchange_data": after,
	}
	if related := o.model.named[cmp.Or(o.model.loggedWith, o.model.parent)]; related != nil && o.number(related.Name) != 0 {
		objectType := o.fields[related.TypeField]
		if related.TypeField == "" {
			objectType = world.Text(models[related.To].ObjectType)
		}
		change["related_object_type"], change["related_object_id"] = objectType, o.fields[related.Name]
	}
	s.changes = append(s.changes, change)
}

// timeOf returns "created", "last_updated" or a change's "time".
func (db *store) timeOf(o object, field string) time.Time {
	switch field {
	case "created":
		return db.note(o.Ref).created
	case "last_updated":
		return db.note(o.Ref).updated
	}
	return time.UnixMicro(int64(o.number(field))).UTC()
}

// inJSONBOrder is the order in which PostgreSQL keeps the keys of an object.
func inJSONBOrder(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// loggedFields lists a kind's writable fields with any others, as a change's record does.
func loggedFields(kind *kinds.Kind, others ...string) []string {
	for _, field := range kind.Fields {
		if !field.ReadOnly {
			others = append(others, field.Name)
		}
	}
	slices.SortFunc(others, inJSONBOrder)
	return others
}

// snapshot is an object as the change log stores it, or null for none.
func (db *store) snapshot(ref world.Ref, fields world.Object) world.Value {
	if fields == nil {
		return world.Null
	}
	o := object{ref, models[ref.Kind], fields}
	var others []string
	for name := range fields {
		if c := o.model.named[name]; c != nil && c.loggedOnceSet {
			others = append(others, name)
		}
	}
	slices.Sort(others)
	space := spaces.Get().(*answerSpace)
	defer spaces.Put(space)
	e := encoder{buf: append(space[:0], '{')}
	for _, names := range [][]string{o.model.logged, others} {
		for _, name := range names {
			e.fixed(string(db.loggedValue(o, name)), name)
		}
	}
	e.raw("}")
	return world.Value(e.buf)
}

func (db *store) loggedValue(o object, name string) world.Value {
	switch c := o.model.named[name]; {
	case name == "tags":
		return cmp.Or(o.fields[name], "[]")
	case c == nil:
		return world.Null
	case c.Type == kinds.CustomValues:
		return world.Value(db.customSnapshot(o))
	case c.Type == kinds.References && o.fields[name] != "":
		return world.List(collect.Map(db.related(o, c), func(member object) world.Value { return world.Number(member.ID) }))
	case name == world.FieldMode:
		return storedMode(db, o)
	default:
		return db.value(o, c)
	}
}

func requestIDFilter(c condition) (func(object) bool, string) {
	digits := func(id string) string { return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(id)), "-", "") }
	wanted := digits(last(c.values))
	if wanted == "" {
		return nil, ""
	}
	if id, err := hex.DecodeString(wanted); err != nil || len(id) != 16 {
		return nil, "Enter a valid UUID."
	}
	return func(change object) bool { return digits(change.text("request_id")) == wanted }, ""
}

// byRequestFilter selects the objects to which a request did one of the actions.
func byRequestFilter(m *model, actions ...string) filter {
	return func(c condition) (func(object) bool, string) {
		inRequest, problem := requestIDFilter(c)
		if inRequest == nil {
			return nil, problem
		}
		changed := map[int]bool{}
		for _, change := range c.all(kinds.Changes) {
			if inRequest(change) && change.text("changed_object_type") == m.ObjectType && slices.Contains(actions, change.text("action")) {
				changed[change.number("changed_object_id")] = true
			}
		}
		return func(o object) bool { return changed[o.ID] }, ""
	}
}

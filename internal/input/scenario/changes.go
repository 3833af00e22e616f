package scenario

import (
	"maps"
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

var (
	// verbs holds the keys of which a change in the general form has one. Its value is a kind.
	verbs      = []string{"create", "update", "delete"}
	changeKeys = []string{"create", "update", "delete", "where", "set", "add", "remove", "as"}
)

func isGeneral(n yamlfile.Node) bool { return slices.ContainsFunc(verbs, n.Has) }

// readChanges reads one creation, update or deletion of an object of any kind. It gives none after an error in its target.
func (r reading) readChanges(n yamlfile.Node, otherKeys ...string) []world.Change {
	n.Only(slices.Concat(changeKeys, otherKeys)...)
	given := slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return !n.Has(verb) })
	verb := given[0]
	n.Refuse(`needs a part of its own, apart from "`+verb+`"`, given[1:]...)
	kindAt := n.Need("a change", verb)
	if kindAt.Text() == "" {
		return nil
	}
	f := readKind(kindAt)
	if f == nil {
		return nil
	}
	if verb == "create" {
		n.Refuse(`does not go with "create", which takes the new object's fields in "set"`, "where", "add", "remove")
		return []world.Change{{Op: world.OpCreate, Target: r.readCreation(f, n)}}
	}
	n.Refuse(`goes only with "create"`, "as")
	target, ok := r.readTarget(f, n)
	switch {
	case !ok:
		return nil
	case verb == "delete":
		n.Refuse(`does not go with "delete"`, "set", "add", "remove")
		return []world.Change{{Op: world.OpDelete, Target: target}}
	case r.use == inRequest && !n.Has("set") && !n.Has("add") && !n.Has("remove"):
		return []world.Change{{Target: target}} // The user has not said yet what is to change.
	}
	return r.readUpdate(target, n)
}

// readTarget reads "where". A request may leave it out until the user has said it.
func (r reading) readTarget(f *form, n yamlfile.Node) (world.Selector, bool) {
	if !n.Get("where").Present() && r.use == inRequest && f.ownKey != "" {
		return world.Selector{Kind: f.Path, Where: fields{f.ownKey: {}}}, true
	}
	at := n.Need("a change", "where")
	if !at.Present() {
		return world.Selector{}, false
	}
	r.near = nil
	if f.Path == kinds.VLANs {
		r.near = r.requested.device
	}
	targets := r.readSelectors(f, at)
	if len(targets) > 1 {
		at.Errorf(`"where" takes one %s; give each a part of its own`, f.noun)
	}
	if len(targets) != 1 {
		return world.Selector{}, false
	}
	return targets[0], true
}

func (r reading) readCreation(f *form, n yamlfile.Node) world.Selector {
	set := n.Get("set")
	if r.use != inRequest {
		set = n.Need(`"create"`, "set")
	}
	if f.parent != "" && r.use != inRequest && set.Get(f.parent).Present() {
		r.near = r.objectOf(r.readReference(given{f.parent, f.Field(f.parent), formOf[f.Field(f.parent).To], set.Get(f.parent)}).Object)
	}
	r.creating = true
	sel := world.Selector{Kind: f.Path, Where: r.readFields(f, set), New: r.use == inEnd}
	if f.parent != "" && r.use == inRequest {
		for field, value := range sel.Where {
			sel.Where[field] = besideTarget(value, sel)
		}
	}
	for _, field := range r.needed(f) {
		_, isGiven := sel.Where[field.Name]
		switch inKey := slices.Contains(f.Key, field.Name); {
		case r.use == inRequest && inKey && !isGiven:
			sel.Where[field.Name] = world.Operand{}
		case r.use == inEdit, r.use == inEnd && inKey:
			set.Need(f.one(), keyOf(field))
		}
	}
	if r.use == inEdit {
		maps.Copy(sel.Where, r.defaults(f, sel.Said(f.ownKey), func(field string) bool { return !sel.Where[field].IsZero() }))
	}
	r.label(&sel, n.Get("as"))
	return sel
}

// label lets later changes refer to a creation.
func (r reading) label(creation *world.Selector, at yamlfile.Node) {
	label := at.Text()
	if label == "" {
		return
	}
	if _, taken := r.labels[label]; taken && r.use != inEnd {
		at.Errorf(`duplicate "as" %s`, yamlfile.Quote(label))
	}
	if r.use != inEnd {
		creation.Label = label
	}
	r.labels[label] = *creation
}

// readUpdate reads "set", "add" and "remove".
func (r reading) readUpdate(target world.Selector, n yamlfile.Node) (changes []world.Change) {
	f := formOf[target.Kind]
	if o := r.objectOf(&target); o != nil {
		r.near = r.byRef[o.referent(f.parent)]
	}
	values := r.readFields(f, n.Get("set"))
	// A port's mode decides which VLANs it may have, and a site which rack is meant, so these come first.
	order := slices.Sorted(maps.Keys(values))
	for _, deciding := range []string{world.FieldMode, "site"} {
		if i := slices.Index(order, deciding); i > 0 {
			order = slices.Insert(slices.Delete(order, i, i+1), 0, deciding)
		}
	}
	for _, field := range order {
		changes = append(changes, world.Change{Op: world.OpSet, Target: target, Field: field, Value: besideTarget(values[field], target)})
	}
	empty := len(n.Get("set").Entries()) == 0
	for _, op := range []world.Op{world.OpAdd, world.OpRemove} {
		lists := n.Get(string(op))
		lists.Only(f.keys...)
		empty = empty && len(lists.Entries()) == 0
		for _, g := range f.given(lists) {
			for _, member := range r.readListChange(op, g) {
				changes = append(changes, world.Change{Op: op, Target: target, Field: g.field.Name, Value: member})
			}
		}
	}
	if empty {
		n.Errorf(`an update needs a field in "set", "add" or "remove"`)
	}
	return changes
}

func (r reading) readListChange(op world.Op, g given) []world.Operand {
	switch {
	case !g.field.IsList():
		g.at.Errorf(`%q is no list, so it takes "set" and not %q`, g.key, op)
		return nil
	case len(g.at.Split()) == 0:
		g.at.Errorf("%q is empty", g.key)
	}
	return r.readMembers(g)
}

// besideTarget takes a bare name, as in "lag: ae0", for an object with the target's parent.
func besideTarget(value world.Operand, target world.Selector) world.Operand {
	parent, other := formOf[target.Kind].parent, value.Object
	if other != nil && other.Kind == target.Kind && other.Where != nil && other.Where[parent].IsZero() && !target.Where[parent].IsZero() {
		other.Where[parent] = target.Where[parent]
	}
	return value
}

// objectOf returns the inventory's object with a selector's ID, or nil.
func (net *network) objectOf(sel *world.Selector) *object {
	if sel == nil {
		return nil
	}
	return net.byRef[world.Ref{Kind: sel.Kind, ID: sel.ID}]
}

// noteCreations lets later edits and the end name what the changes create.
func (net *network) noteCreations(changes []world.Change) {
	for _, c := range changes {
		if c.Op == world.OpCreate {
			for _, key := range spellings(c.Target.Kind, c.Target.Said(formOf[c.Target.Kind].ownKey)) {
				net.created[nameIn(c.Target.Kind, key, 0)] = true
			}
			net.creations = append(net.creations, c.Target)
		}
	}
}

// implyTags creates the tags that a request gives an object, so that an agent which looks one up finds it.
func (net *network) implyTags(at yamlfile.Node, changes []world.Change) {
	for _, c := range changes {
		var tags world.Value
		if c.Op == world.OpCreate {
			tags = c.Target.Said("tags")
		} else if c.Field == "tags" && c.Op != world.OpRemove {
			tags = c.Value.Literal
		}
		for _, tag := range tags.Members() {
			if net.called(kinds.Tags, tag.Plain(), 0) == nil {
				net.imply(formOf[kinds.Tags], at, tag.Plain())
			}
		}
	}
}

package scenario

import (
	"maps"
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// use is what fields are read for, which decides what a reference in them may name.
type use int

const (
	// inInventory takes one object of the inventory, and may create it.
	inInventory use = iota
	// inRequest takes the user's words, which may fit any number of objects.
	inRequest
	// inEdit and inEnd take one object of the inventory, or one that a step creates.
	inEdit
	inEnd
)

// reading is the one reader of fields, for inventories, requests, edits and ends.
type reading struct {
	*network
	use use
	// layer is the inventory that is being read, and is absent where naming an object cannot create it.
	layer yamlfile.Node
	// level counts that layer from 1.
	level int
	// near is the device, or other parent, among whose ports and VLANs a bare name is looked for.
	near *object
	// creating is set while the fields of a creation are read, which may be free values.
	creating bool
	// labels holds the creations that "as" has named.
	labels map[string]world.Selector
}

// fields holds operands by NetBox's names for fields.
type fields = map[string]world.Operand

// readFields reads a mapping of a kind's fields.
func (r reading) readFields(f *form, n yamlfile.Node) fields {
	values := fields{}
	if n.Only(f.keys...) {
		for _, g := range f.given(n) {
			r.readField(f, g, values)
		}
	}
	return values
}

// readField adds a field to values, unless it is wrong. A null clears it.
func (r reading) readField(f *form, g given, values fields) {
	var value world.Operand
	switch field := g.field; {
	case field.Type == kinds.CustomValues:
		for _, entry := range g.at.Entries() {
			name, literal := r.readCustomField(entry)
			values[name] = world.Literal(literal)
		}
	case field.Type != kinds.JSON && g.at.Has(freeIn):
		value = r.readFree(f, g)
	case !g.at.Present() && field.Required && !field.Nullable:
		g.at.Errorf("%q cannot be empty", g.key)
	case !g.at.Present():
		value = world.Literal(world.Value(field.Initial()))
	case field.ByName():
		value = world.Literal(world.Set(readTags(g.at)))
	case field.IsList():
		value = world.ListOf(r.readMembers(g))
	case field.Type == kinds.Reference || field.TypeField != "":
		value = r.readReference(g)
	case r.use == inRequest:
		// Users do ask for what NetBox would refuse.
		unlimited := *field
		unlimited.Min, unlimited.Max = 0, 0
		value = world.Literal(world.AsSaid(f.Path, field.Name, readLiteral(&unlimited, g.at)))
	default:
		value = world.Literal(world.AsSaid(f.Path, field.Name, readLiteral(field, g.at)))
	}
	if !value.IsZero() {
		values[g.field.Name] = value
	}
}

func (r reading) readReference(g given) world.Operand {
	if g.at.IsList() && g.field.To != kinds.VLANs {
		g.at.Errorf("%s must be text, not a list", g.key)
		return world.Operand{}
	}
	members := r.readMembers(g)
	switch {
	case len(members) == 0:
		return world.Literal(world.Null)
	case len(members) == 1:
	case g.field.Name == world.FieldUntagged:
		g.at.Errorf("an interface has one untagged VLAN, not %d", len(members))
		return world.Operand{}
	default:
		g.at.Errorf("%q takes one object, not %d", g.key, len(members))
	}
	return members[0]
}

// readMembers reads the objects or the tags that a field names.
func (r reading) readMembers(g given) (members []world.Operand) {
	switch {
	case g.field.ByName():
		for _, tag := range world.Set(readTags(g.at)).Members() {
			members = append(members, world.Literal(tag))
		}
	case g.field.Type == kinds.AnyReferences:
		for _, item := range g.at.Items() {
			var to *form
			if !item.Has("ref") {
				if to, item = readKindAndObject(g.key, item); to == nil {
					continue
				}
			}
			members = append(members, collect.Map(r.readSelectors(to, item), world.Selector.Operand)...)
		}
	case g.to == nil && g.field.TypeField == "":
		g.at.Errorf("%q refers to %s, which the benchmark does not model", g.key, g.field.To)
	case r.use != inRequest && g.field.To == kinds.VLANs && !slices.ContainsFunc(g.at.Items(), namesByFields):
		vlans := r.vlans(g.at, r.near)
		if world.IsVLANField(g.field.Name) {
			checkAttachable(g.at, vlans, r.near)
		}
		members = operands(vlans)
	default:
		for _, item := range g.at.Items() {
			for _, sel := range r.readSelectors(g.to, item) {
				members = append(members, sel.Operand())
			}
		}
	}
	return members
}

// namesByFields tells a mapping of fields or of "ref" from a name and from {id: N}.
func namesByFields(n yamlfile.Node) bool { return n.IsMapping() && !n.Has("id") }

// readSelectors reads one reference: a name, a mapping of fields, {id: N} or {ref: LABEL}. Only a
// range of VLANs gives several. f is nil where a label may be of any kind.
func (r reading) readSelectors(f *form, at yamlfile.Node) (selectors []world.Selector) {
	switch {
	case at.Has("ref"):
		return r.readLabel(f, at)
	case f.Path == kinds.VLANs && !at.IsMapping() && r.use == inRequest:
		return readRequestedVLANs(at)
	case f.Path == kinds.VLANs && !at.IsMapping():
		for _, vlan := range r.vlans(at, r.near) {
			selectors = append(selectors, vlan.selector())
		}
		return selectors
	case !at.IsMapping() && at.Text() == "":
		return nil
	case at.Has("id") && r.use == inRequest:
		at.Errorf("a request names %s as the user does, not by its ID", f.one())
		return nil
	case at.Has("id"):
		return []world.Selector{r.pinned(f, at).selector()}
	case !at.IsMapping() && f.ownKey == "":
		at.Errorf("%s has no name; give its fields, as in {description: spare}", f.one())
		return nil
	}
	sel := r.readWhere(f, at)
	if r.use == inRequest {
		return []world.Selector{sel}
	}
	return []world.Selector{r.bind(f, at, sel)}
}

// readWhere reads a name or a mapping of fields as it is written.
func (r reading) readWhere(f *form, at yamlfile.Node) world.Selector {
	if !at.IsMapping() {
		return world.Where(f.Path, f.ownKey, world.AsSaid(f.Path, f.ownKey, readLiteral(f.Field(f.ownKey), at)))
	}
	if len(at.Entries()) == 0 {
		at.Errorf("say which %s, by its name or its fields", f.noun)
	}
	r.layer, r.creating = yamlfile.Node{}, false // What only tells objects apart creates none.
	sel := world.Selector{Kind: f.Path, Where: r.readFields(f, at)}
	if tags := sel.Said("tags").Members(); len(tags) == 1 {
		sel.Where["tags"] = world.Literal(tags[0]) // One tag fits an object that has others too.
	}
	return sel
}

func (r reading) readLabel(f *form, n yamlfile.Node) []world.Selector {
	n.Only("ref")
	at := n.Need("a reference", "ref")
	creation, known := r.labels[at.Text()]
	switch {
	case at.Text() == "":
	case !known && len(r.labels) == 0:
		at.Errorf(`no earlier "create" has "as: %s"`, at.Text())
	case !known:
		yamlfile.Unknown(at, "ref", at.Text(), slices.Sorted(maps.Keys(r.labels)))
	case f != nil && creation.Kind != f.Path:
		at.Errorf("%s is %s, not %s", yamlfile.Quote(at.Text()), formOf[creation.Kind].one(), f.one())
	case r.use == inEnd:
		return []world.Selector{creation}
	default:
		return []world.Selector{{Kind: creation.Kind, Label: at.Text()}}
	}
	return nil
}

func operands(objects []*object) (list []world.Operand) {
	for _, o := range objects {
		list = append(list, o.selector().Operand())
	}
	return list
}

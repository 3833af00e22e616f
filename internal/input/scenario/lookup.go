package scenario

import (
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// name is a key in lower case, within a parent or a scope. Within 0 it stands for all objects of that key.
type name struct {
	kind   kinds.Path
	key    string
	within int
}

func nameIn(kind kinds.Path, key string, within int) name {
	return name{kind, strings.ToLower(key), within}
}

// index lets references find an object by its key, alone or with a parent or a scope.
func (net *network) index(o *object) {
	scopes := []int{0}
	for _, field := range slices.Concat(o.form.Key, o.form.Scope) {
		if o.waiting[field] != nil {
			net.scopedLate[o.Kind] = true
		} else if id := o.Object[field].Int(); field != o.form.ownKey && !slices.Contains(scopes, id) {
			scopes = append(scopes, id)
		}
	}
	for _, key := range spellings(o.Kind, o.value(o.form.ownKey)) {
		for _, within := range scopes {
			at := nameIn(o.Kind, key, within)
			net.named[at] = append(net.named[at], o)
		}
	}
}

// spellings lists the texts that name an object with this key: an address is also named without its mask.
func spellings(kind kinds.Path, key world.Value) []string {
	if kind == kinds.IPAddresses {
		return slices.Compact([]string{key.Plain(), world.WithoutMask(key).Plain()})
	}
	return []string{key.Plain()}
}

// called lists the objects with this key, in any letter case where NetBox ignores it.
func (net *network) called(kind kinds.Path, key string, within int) (found []*object) {
	for _, o := range net.named[nameIn(kind, key, within)] {
		if o.form.FoldCase || o.key() == key {
			found = append(found, o)
		}
	}
	return found
}

// find lists the objects that a selector fits. The selector names other objects by their IDs.
func (net *network) find(f *form, at yamlfile.Node, sel world.Selector) (found []*object) {
	candidates := net.ofKind[f.Path]
	if key := sel.Said(f.ownKey); key != "" {
		candidates = net.named[nameIn(f.Path, key.Plain(), 0)]
		for field, operand := range sel.Where {
			if operand.Object == nil || !f.identifies(field) || net.scopedLate[f.Path] {
				continue
			}
			if within := net.named[nameIn(f.Path, key.Plain(), operand.Object.ID)]; len(within) < len(candidates) {
				candidates = within
			}
		}
	}
	net.countReferences(at, f.several(), len(candidates))
	for _, o := range candidates {
		if o.fits(sel) {
			found = append(found, o)
		}
	}
	return found
}

func (o *object) fits(sel world.Selector) bool {
	for field, operand := range sel.Where {
		held, wanted := o.value(field), valueOf(o.form.Field(field), operand)
		if world.LacksMask(o.Kind, field, wanted) {
			held = world.WithoutMask(held)
		}
		sameName := o.form.FoldCase && field == o.form.ownKey && strings.EqualFold(string(held), string(wanted))
		if held != wanted && !sameName && !slices.Contains(held.Members(), wanted) {
			return false
		}
		if operand.Object != nil && o.form.Field(field).TypeField != "" && o.referent(field).Kind != operand.Object.Kind {
			return false
		}
	}
	return true
}

// bind returns the selector of the one object that sel means. After an error, that object does not exist.
func (r reading) bind(f *form, at yamlfile.Node, sel world.Selector) world.Selector {
	if r.missing || at.Hopeless() {
		return r.standIn(f).selector()
	}
	for _, operand := range sel.Where {
		if other := operand.Object; other != nil && other.ID != 0 && r.objectOf(other) == nil {
			return r.standIn(f).selector() // It has been reported.
		}
	}
	key := sel.Said(f.ownKey).Plain()
	amongNear := !at.IsMapping() && f.parent != "" && r.near != nil && r.near.Kind == f.Field(f.parent).To
	var found []*object
	if amongNear {
		found = r.inStack(f.Path, r.near, key)
	} else {
		found = r.inView(r.find(f, at, sel))
	}
	switch {
	case len(found) == 1:
		return found[0].selector()
	case len(found) > 1:
		at.Errorf("%d %s fit; say which with more fields, as in {%s: …}", len(found), f.several(),
			strings.Join(collect.Map(slices.Concat(f.Key, f.Scope), func(field string) string { return keyOf(f.Field(field)) }), ": …, "))
	case r.use != inInventory && r.created[nameIn(f.Path, key, 0)]:
		sel.New = r.use == inEnd
		return sel
	case !at.IsMapping() && r.layer.Present() && f.nameIsEnough() && !r.layer.Get(f.Plural).Present():
		return r.imply(f, at, key).selector()
	case amongNear:
		yamlfile.Unknown(at, f.noun, key, r.keysOf(f.Path, r.near))
	case key == "" || r.called(f.Path, key, 0) != nil:
		at.Errorf("no %s has all of these fields", f.noun)
	default:
		yamlfile.Unknown(at, f.noun, key, r.keysOf(f.Path, nil))
	}
	return r.standIn(f).selector()
}

// inView narrows namesakes to those that the referring layer knew, so that what extends an inventory cannot
// make its references ambiguous.
func (net *network) inView(namesakes []*object) []*object {
	if len(namesakes) < 2 || net.viewpoint == 0 {
		return namesakes
	}
	known := slices.DeleteFunc(slices.Clone(namesakes), func(o *object) bool { return o.depth > net.viewpoint })
	if len(known) == 0 {
		return namesakes
	}
	return known
}

// pinned reads {id: N}.
func (net *network) pinned(f *form, n yamlfile.Node) *object {
	n.Only("id")
	id := n.Need("a reference to "+f.one(), "id").Int(1, maxID)
	if o := net.byRef[world.Ref{Kind: f.Path, ID: id}]; o != nil {
		return o
	}
	if id != 0 && !net.missing {
		n.Errorf("no %s has the pinned ID %d", f.noun, id)
	}
	return net.standIn(f)
}

// standIn takes the place of an object that was wrongly named, so that one mistake gives one message.
func (net *network) standIn(f *form) *object {
	return &object{Entry: world.Entry{Ref: world.Ref{Kind: f.Path, ID: net.ids.placeholder()}}, form: f}
}

// known reads a reference from outside the inventory, which cannot declare an object. It is zero if there is none.
func (net *network) known(kind kinds.Path, at yamlfile.Node) world.Operand {
	if at.Present() {
		for _, sel := range (reading{network: net}).readSelectors(formOf[kind], at) {
			return sel.Operand()
		}
	}
	return world.Operand{}
}

// keysOf lists the keys of a kind's objects, or of those with this parent.
func (net *network) keysOf(kind kinds.Path, parent *object) (keys []string) {
	for _, o := range net.ofKind[kind] {
		if o.key() != "" && (parent == nil || o.referent(o.form.parent) == parent.Ref) {
			keys = append(keys, o.key())
		}
	}
	return keys
}

// countReferences counts the objects that a reference has to look at against the limit.
func (net *network) countReferences(at yamlfile.Node, plural string, more int) {
	if net.references += more; net.references > maxReferences && !net.missing {
		at.Errorf("the scenario is over the limit of %d references to %s", maxReferences, plural)
		net.missing = true
	}
}

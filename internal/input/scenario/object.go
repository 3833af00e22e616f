package scenario

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// object is an object of an inventory that is being read.
type object struct {
	world.Entry
	form *form
	// at is where it was last listed, and depth in which layer, from 1. One that was only named has depth 0.
	at    yamlfile.Node
	depth int
	// waiting reads the references to kinds that had not been read when this object was.
	waiting map[string]func()
	// duplicate is set once it has been reported as one.
	duplicate bool
	// isNew marks a VLAN that is not in the inventory, since a step creates it.
	isNew bool
}

// value returns a field, and reads it first if it is still waiting.
func (o *object) value(field string) world.Value {
	if read := o.waiting[field]; read != nil {
		delete(o.waiting, field)
		read()
	}
	return o.Object.Get(o.Kind, field)
}

func (o *object) key() string { return o.value(o.form.ownKey).Plain() }

// referent is the object that a field refers to, or zero.
func (o *object) referent(field string) world.Ref {
	id := o.value(field).Int()
	if id == 0 {
		return world.Ref{}
	}
	if typeField := o.form.Field(field).TypeField; typeField != "" {
		return world.Ref{Kind: kinds.OfType(o.Object[typeField].Plain()).Path, ID: id}
	}
	return world.Ref{Kind: o.form.Field(field).To, ID: id}
}

func (o *object) selector() world.Selector {
	if o.isNew {
		return newVLAN(o.value("vid").Int())
	}
	return o.Selector()
}

// put stores operands that name objects by their IDs.
func (o *object) put(values fields) {
	for field, operand := range values {
		o.Object.Put(o.Kind, field, world.Canonical(o.Kind, field, valueOf(o.form.Field(field), operand)))
		if operand.Object != nil && o.form.Field(field).TypeField != "" {
			o.Object[o.form.Field(field).TypeField] = world.Text(kinds.Find(operand.Object.Kind).ObjectType)
		}
	}
}

// valueOf takes nil for a custom field.
func valueOf(field *kinds.Field, operand world.Operand) world.Value {
	switch {
	case operand.Object != nil:
		return world.ReferenceTo(field, world.Ref{Kind: operand.Object.Kind, ID: operand.Object.ID})
	case operand.List != nil:
		return world.Set(collect.Map(operand.List, func(member world.Operand) world.Value { return valueOf(field, member) }))
	}
	return operand.Literal
}

// identity is the same for two listings of one object.
func (o *object) identity() name {
	id := o.key()
	for _, field := range slices.Concat(o.form.Key, o.form.Scope) {
		if field != o.form.ownKey {
			id += "\x00" + string(o.value(field))
		}
	}
	if o.form.FoldCase {
		id = strings.ToLower(id)
	}
	return name{kind: o.Kind, key: id}
}

// declare reads one listed object, but for the fields in preset. It returns nil for a duplicate.
func (r reading) declare(f *form, n yamlfile.Node, preset world.Object) *object {
	o := &object{Entry: world.Entry{Ref: world.Ref{Kind: f.Path}, Object: preset}, form: f, at: n, depth: r.depth}
	for _, field := range r.needed(f) {
		namedOtherwise := field.Name == f.ownKey && f.AlsoNamedBy != "" && n.Has(f.AlsoNamedBy)
		if preset[field.Name] == "" && !namedOtherwise {
			n.Need(f.one(), keyOf(field))
		}
	}
	// A scope that is created by being named has its ID before the object, and any other referent after it.
	var rest []given
	for _, g := range f.given(n) {
		switch {
		case !g.at.Present() || preset[g.field.Name] != "":
		case f.identifies(g.field.Name):
			r.assign(o, g)
		default:
			rest = append(rest, g)
		}
	}
	switch earlier := r.earlier(o); {
	case earlier == nil:
		o.ID = r.id(f, n)
		r.add(o)
	case earlier.depth == r.depth:
		n.Errorf("duplicate %s %s%s; the first is at %s", f.noun, yamlfile.Quote(earlier.key()), inOneScope(f), earlier.at.Place(n))
		return nil
	case earlier.depth > 0:
		n.Refuse("can be pinned only where the "+f.noun+" is first listed", "id")
		n.Refuse("can be given only where the "+f.noun+" is first listed", collect.Map(rest, func(g given) string { return g.key })...)
		earlier.at, earlier.depth = n, r.depth
		return earlier
	default:
		n.Refuse("can be pinned only where the "+f.noun+" is first named", "id")
		o, earlier.at, earlier.depth = earlier, n, r.depth
	}
	for _, g := range rest {
		r.assign(o, g)
	}
	r.complete(o)
	if f.Path == kinds.Devices {
		r.joinChassis(o)
	}
	return o
}

func inOneScope(f *form) string {
	if f.Scope == nil {
		return ""
	}
	return " in one " + keyOf(f.Field(f.Scope[0]))
}

// needed lists the fields that a new object must be given.
func (net *network) needed(f *form) []*kinds.Field {
	if _, listed := net.neededOf[f]; !listed {
		net.neededOf[f] = nil
		for i := range f.Fields {
			if f.needs(&f.Fields[i]) {
				net.neededOf[f] = append(net.neededOf[f], &f.Fields[i])
			}
		}
	}
	return net.neededOf[f]
}

// earlier finds the object that a listing adds to: one that was only named so far, or a parent
// that gains children.
func (net *network) earlier(o *object) *object {
	if o.key() == "" {
		return nil
	}
	if o.form.children != nil && net.parents[o.identity()] != nil {
		return net.parents[o.identity()]
	}
	// An object is created by being named only if it is the first of its name.
	if namesakes := net.named[nameIn(o.Kind, o.key(), 0)]; namesakes != nil && namesakes[0].depth == 0 && namesakes[0].identity() == o.identity() {
		return namesakes[0]
	}
	return nil
}

// assign reads one field of an object, or lets it wait for the kind that it refers to.
func (r reading) assign(o *object, g given) {
	read := func() {
		values, outer := fields{}, r.viewpoint
		r.viewpoint = r.level
		r.readField(o.form, g, values)
		r.viewpoint = outer
		o.put(values)
		if g.field.Name == o.form.ownKey && o.key() != "" {
			checkNetwork(o, g)
		}
	}
	if g.to == nil && g.field.Type != kinds.AnyReferences || r.done[g.to] {
		read()
		return
	}
	if o.waiting == nil {
		o.waiting = map[string]func(){}
	}
	o.waiting[g.field.Name] = read
	r.postponed = append(r.postponed, postponed{o, g})
}

// checkNetwork refuses a prefix or an address that NetBox could not hold.
func checkNetwork(o *object, g given) {
	switch network := o.Object.Network(o.Kind); {
	case o.Kind != kinds.Prefixes && o.Kind != kinds.IPAddresses:
	case !network.IsValid():
		g.at.Errorf("%s is no %s; write one like 192.0.2.0/24", yamlfile.Quote(o.key()), o.form.noun)
	case o.Kind == kinds.Prefixes && network != network.Masked():
		g.at.Errorf("%s has bits beyond its mask; write %s", network, network.Masked())
	}
}

// postponed is a reference that waits.
type postponed struct {
	*object
	given
}

func (net *network) add(o *object) {
	net.byRef[o.Ref], net.ofKind[o.Kind] = o, append(net.ofKind[o.Kind], o)
	net.index(o)
	if o.form.children != nil {
		net.parents[o.identity()] = o
	}
}

// imply creates an object that is only named.
func (net *network) imply(f *form, at yamlfile.Node, key string) *object {
	o := net.standIn(f)
	o.at, o.Object = at, world.Object{f.ownKey: world.Text(key)}
	net.complete(o)
	net.add(o)
	return o
}

// id reads a pinned ID, or gives a placeholder.
func (net *network) id(f *form, n yamlfile.Node) int {
	at := n.Get("id")
	id := at.Int(1, maxID)
	switch {
	case id == 0 || !net.unique(at, claim{what: f.noun + " ID", value: fmt.Sprint(id), scope: world.Ref{Kind: f.Path}}):
	case net.byRef[world.Ref{Kind: f.Path, ID: id}] != nil:
		at.Errorf("the default %s has the ID %d; pin another", f.noun, id)
	default:
		net.ids.pin(id)
		return id
	}
	return net.ids.placeholder()
}

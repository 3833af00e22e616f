package scenario

import (
	"fmt"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// hasDefault reports whether a file may leave out a field that NetBox requires.
func hasDefault(f *form, field *kinds.Field) bool {
	inCatalog := slices.ContainsFunc(world.DefaultCatalog(), func(e world.Entry) bool { return e.Kind == field.To })
	return field.Default != "" || field.Name == "slug" || inCatalog ||
		f.Path == kinds.Interfaces && field.Name == "type" || f.Path == kinds.VLANs && field.Name == "name"
}

// defaults returns the values of the required fields that a new object with this key lacks.
func (net *network) defaults(f *form, key world.Value, has func(field string) bool) fields {
	values := fields{}
	for i := range f.Fields {
		switch field := &f.Fields[i]; {
		case !field.Required || has(field.Name):
		case field.Name == "slug":
			values["slug"] = world.Literal(world.Text(world.Slug(key.Plain())))
		case f.Path == kinds.Interfaces && field.Name == "type":
			values["type"] = world.Literal(world.Text(world.DefaultPortType))
		case f.Path == kinds.VLANs && field.Name == "name":
			values["name"] = world.Literal(world.Text(defaultVLANName(key.Int())))
		case field.Type == kinds.Reference:
			if o := net.fromCatalog(field.To); o != nil {
				values[field.Name] = o.selector().Operand()
			}
		}
	}
	return values
}

func defaultVLANName(vid int) string { return fmt.Sprintf("VLAN%04d", vid) }

// complete gives an object of the inventory its defaults.
func (net *network) complete(o *object) {
	has := func(field string) bool { return o.Object[field] != "" || o.waiting[field] != nil }
	o.put(net.defaults(o.form, o.value(o.form.ownKey), has))
}

// fromCatalog returns the default object of a kind, or nil if there is none. It joins the
// inventory on its first use, unless that has one of the same name.
func (net *network) fromCatalog(kind kinds.Path) *object {
	if o, used := net.catalog[kind]; used {
		return o
	}
	net.catalog[kind] = nil
	for _, entry := range world.DefaultCatalog() {
		if entry.Kind != kind {
			continue
		}
		o := &object{Entry: entry, form: formOf[kind]}
		if namesakes := net.called(kind, o.key(), 0); namesakes != nil {
			net.catalog[kind] = namesakes[0]
			break
		}
		for _, link := range entry.Links() {
			o.Object[link.Field.Name] = world.Number(net.fromCatalog(link.To.Kind).ID)
		}
		if net.byRef[o.Ref] != nil {
			o.ID = net.ids.placeholder()
		}
		net.add(o)
		net.catalog[kind] = o
	}
	return net.catalog[kind]
}

package fakenetbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// quirks is what NetBox's API does for a kind beyond what the table of kinds says. Each part has a
// general default, so a kind needs none. The rules of writes are in package world.
type quirks struct {
	// display is for a name that needs more than the object's fields.
	display func(*store, object) string
	// rank gives an object its place in the default order. The default is by parent, then by name.
	rank func(*store, object) rank
	// bytewise is set if "?ordering=name" knows no numbers within names.
	bytewise  bool
	orderings map[string]comparison
	// computed gives read-only fields their values, in the form that a write takes.
	computed map[string]computation
	// reverse names the lists of objects that refer to this one, where its type does not say which.
	reverse map[string]backReference
	// linked names the references to other kinds that are shown as those to its own kind are.
	linked []string
	// inLink names the fields of a link to such an object, if they are not the linkFields.
	inLink []string
	// writers write the fields that their types do not describe.
	writers map[string]func(*encoder, *column, object)
	// uncounted names the counts that a nested object shows as 0. It leaves out any other that is not computed.
	uncounted []string
	// searched names the fields in which "q" looks.
	searched []string
	filters  map[string]filter
	// through is an optional reference whose object's fields can be filtered by as if they were its own.
	through string
	// lacks names the fields with rules that the fake does not have. They may only be sent as they always read.
	lacks []string
	// readers read the fields that their types do not describe, and read looks at the whole body.
	readers map[string]func(*form, *column)
	read    func(*form)
	// logged names the fields of a change's record, in their order. The default is every writable one.
	logged []string
	// loggedWith is the reference to the "related object" of a change's record. The default is the parent.
	loggedWith string
	// logsAnyway reports an update that NetBox logs even if the object ends as it was.
	logsAnyway func(before, after world.Object) bool
	// graphFields and graphFilters answer the parts of GraphQL that differ from REST.
	graphFields  map[string]computation
	graphFilters map[string]func(db *store, input world.Value) func(object) bool
	// graphLists gives the lists of objects of any kinds that no field holds.
	graphLists map[string]func(*store, object) []object
}

type computation func(*store, object) world.Value

func always(value world.Value) computation {
	return func(*store, object) world.Value { return value }
}

// backReference is a field by which the objects of one collection refer to those of another.
type backReference struct {
	from  kinds.Path
	field string
}

// model is a kind as the fake serves it.
type model struct {
	*kinds.Kind
	quirks
	// parent is the reference in the kind's Key, and nameField the rest of it. Either may be "".
	parent, nameField string
	// columns are in NetBox's order. nested are those of a reference to such an object, and link
	// those of the older shape that NetBox has for a reference within a kind and for tags.
	columns, nested, link []*column
	named                 map[string]*column
}

// column is a field of a model.
type column struct {
	*kinds.Field
	// key starts the field in JSON, and initial is its value in a new object.
	key     string
	initial world.Value
	// compute is nil for a field that is stored.
	compute computation
	write   func(*encoder, *column, object)
	counts  bool
	// loggedOnceSet marks a field that a change's record holds only if it has a value.
	loggedOnceSet bool
}

var models = map[kinds.Path]*model{}

var linkFields = []string{"id", "url", "display_url", "display", "device", "name", "slug", "color", "cable", "_occupied", "_depth"}

var bareLink = []string{"id", "url", "display_url", "display", "name"}

func init() {
	own := map[kinds.Path]quirks{}
	for _, app := range []map[kinds.Path]quirks{coreQuirks(), dcimQuirks(), extrasQuirks(), ipamQuirks(), virtualizationQuirks()} {
		maps.Copy(own, app)
	}
	for _, kind := range kinds.All() {
		models[kind.Path] = newModel(kind, own[kind.Path])
	}
}

func newModel(kind *kinds.Kind, q quirks) *model {
	m := &model{Kind: kind, quirks: q, named: map[string]*column{}}
	for _, name := range kind.Key {
		if kind.Field(name).Type == kinds.Reference {
			m.parent = name
		} else {
			m.nameField = name
		}
	}
	for i := range kind.Fields {
		c := m.newColumn(&kind.Fields[i])
		m.columns, m.named[c.Name] = append(m.columns, c), c
		if slices.Contains(q.inLink, c.Name) || q.inLink == nil && slices.Contains(linkFields, c.Name) {
			m.link = append(m.link, c)
		}
		switch {
		case !slices.Contains(kind.Brief, c.Name):
		case slices.Contains(q.uncounted, c.Name):
			m.nested = append(m.nested, &column{Field: c.Field, key: c.key, compute: always("0"), write: writeValue})
		case !c.counts:
			m.nested = append(m.nested, c)
		}
	}
	if m.searched == nil {
		m.searched = []string{m.nameField, "slug", "description", "comments"}
	}
	if m.logged == nil {
		m.logged = loggedFields(kind)
	}
	for _, c := range m.columns {
		isPlain := isScalar(c.Type) || c.Type == kinds.Decimal || c.To != ""
		c.loggedOnceSet = isPlain && !slices.Contains(m.logged, c.Name)
	}
	return m
}

func (m *model) newColumn(field *kinds.Field) *column {
	c := &column{Field: field, key: `"` + field.Name + `":`, initial: world.Value(field.Initial()), write: m.fieldWriter(field)}
	counted, isCount := strings.CutSuffix(field.Name, "_count")
	switch {
	case m.computed[field.Name] != nil:
		c.compute = m.computed[field.Name]
	case field.Name == "id":
		c.compute = func(_ *store, o object) world.Value { return world.Number(o.ID) }
	case field.Name == "display":
		c.compute = func(db *store, o object) world.Value { return world.Text(db.display(o)) }
	case field.To == kinds.Users:
		c.compute = always(world.Number(userID))
	case field.Name == "count_ipaddresses":
		c.compute = countOf(addressesOfPort)
	case field.Name == "primary_ip":
		c.compute = primaryAddress
	case isCount && field.ReadOnly:
		c.counts = true
		if back, ok := countedBy(m.Kind, counted); ok {
			c.compute = countOf(back)
		}
	}
	return c
}

func countOf(back backReference) computation {
	return func(db *store, o object) world.Value { return world.Number(len(db.referring(o.Ref, back))) }
}

// countedBy finds what a field like "devicetype_count" counts, if that is modelled.
func countedBy(kind *kinds.Kind, counted string) (backReference, bool) {
	for _, other := range kinds.All() {
		if strings.EqualFold(other.Model, strings.ReplaceAll(counted, "_", "")) {
			return soleReference(other, kind.Path)
		}
	}
	return backReference{}, false
}

// soleReference finds the one field by which a kind refers to another, or else its one reference to any kind.
func soleReference(from *kinds.Kind, to kinds.Path) (backReference, bool) {
	var direct, generic []string
	for _, field := range from.Fields {
		if field.To == to && !field.ReadOnly {
			direct = append(direct, field.Name)
		} else if field.TypeField != "" {
			generic = append(generic, field.Name)
		}
	}
	if direct == nil {
		direct = generic
	}
	return backReference{from.Path, cmp.Or(direct...)}, len(direct) == 1
}

// pathTo finds the references that lead to a field with a name like "site" or "device_role", and
// that field. It is the kind's own, or else that of an object which it cannot be without.
func (m *model) pathTo(name string) []*column {
	if c := m.named[name]; c != nil {
		return []*column{c}
	}
	for _, c := range m.columns {
		to := models[c.To]
		if to == nil || c.Type != kinds.Reference {
			continue
		}
		if rest, ok := strings.CutPrefix(name, c.Name+"_"); ok && to.named[rest] != nil {
			return []*column{c, to.named[rest]}
		}
		if (c.Required || c.Name == m.through) && to.named[name] != nil {
			return []*column{c, to.named[name]}
		}
	}
	return nil
}

// keyField is the field by which a filter names objects of the kind.
func (m *model) keyField() string {
	if m.named["slug"] != nil {
		return "slug"
	}
	return m.nameField
}

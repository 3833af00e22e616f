package fakenetbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// customField is the definition of a custom field. Its values are in record.custom.
type customField struct {
	record
	name string
	// valueType is a key of dataTypes, or "" while a field that was defined by use has only held null.
	valueType string
	// on are the kinds that have the field. Clones share the list.
	on []*kinds.Kind
}

// dataTypes maps the types of custom field that the fake has to their "data_type".
var dataTypes = map[string]string{"text": "string", "longtext": "string", "integer": "integer", "boolean": "boolean", "json": "object"}

var customFields = &collection[*customField]{
	kind:  customFieldKind,
	rows:  func(db *store) *table[*customField] { return &db.customFields },
	blank: func() *customField { return &customField{} },
	read:  readCustomField,
	plain: []string{"label", "comments"},
	release: func(r *request, cf *customField) []string {
		for _, kind := range cf.on {
			for _, row := range r.server.table(kind.Path).all() {
				row.base().custom = maps.Clone(row.base().custom)
				delete(row.base().custom, cf.name)
			}
		}
		return nil
	},
	order: compareCustomFields,
	filters: map[string]filter[*customField]{
		"q": searchFilter(func(cf *customField, q string) bool {
			return mentions(q, cf.name, cf.description) || mentionsPlain(q, cf, "label", "comments")
		}),
		"object_type": func(c condition) (func(*customField) bool, string) {
			if c.lookup != "" {
				c.request.lack("the filter \"object_type__%s\" of %s", c.lookup, kinds.CustomFields)
			}
			return anyOf(c.given(), false, func(cf *customField, name string) bool { return slices.Contains(cf.on, kinds.OfType(name)) }), ""
		},
	},
}

func compareCustomFields(a, b *customField) int { return cmp.Compare(a.name, b.name) }

func readCustomField(f *form, cf *customField) {
	old := *cf
	f.requiredText("name", 50, &cf.name)
	f.choice("type", &cf.valueType)
	if list, ok := f.value("object_types"); ok {
		cf.on = nil
		for _, item := range list.Array() {
			if kind := kinds.OfType(item.Str); kind != nil {
				cf.on = append(cf.on, kind)
			} else {
				f.refuseObjectType("object_types", str(item))
			}
		}
	}
	switch {
	case cf.valueType != "" && dataTypes[cf.valueType] == "":
		f.request.lack("custom fields of the type %q", cf.valueType)
	case !f.creating && (cf.name != old.name || cf.valueType != old.valueType):
		f.request.lack("changing the name or type of a custom field")
	}
	unique(f, f.customFields, cf, "name", "custom field with this name already exists.", func(o *customField) bool { return o.name == cf.name })
}

// customField returns nil unless the kind has the field.
func (db *store) customField(kind *kinds.Kind, name string) *customField {
	for _, cf := range db.customFields {
		if cf.name == name && slices.Contains(cf.on, kind) {
			return cf
		}
	}
	return nil
}

// defineCustomField makes sure that the kind has the field. The first value that is not null gives it its type.
func (db *store) defineCustomField(kind *kinds.Kind, name string, value gjson.Result, now time.Time) {
	i := slices.IndexFunc(db.customFields, func(cf *customField) bool { return cf.name == name })
	if i < 0 {
		i = len(db.customFields)
		insert(db, &db.customFields, &customField{record: record{created: now, updated: now}, name: name})
	}
	cf := db.customFields[i]
	if !slices.Contains(cf.on, kind) {
		cf.on = append(slices.Clip(cf.on), kind)
	}
	if cf.valueType == "" && value.Type != gjson.Null {
		cf.valueType = cmp.Or(map[string]string{"str": "text", "int": "integer", "bool": "boolean"}[typeName(value)], "json")
	}
}

// readCustomValues changes only the custom fields that were sent.
func (f *form) readCustomValues(r *record) {
	sent, ok := f.value("custom_fields")
	if !ok {
		return
	}
	if !sent.IsObject() {
		f.fail("custom_fields", "Invalid data format. Custom field data must be passed as a dictionary mapping field names to their values.")
		return
	}
	for name, value := range sent.ForEach {
		if f.request.server.options.OpenExtras {
			f.defineCustomField(f.kind, name.Str, value, f.request.server.stamp())
		}
		if f.customField(f.kind, name.Str) == nil {
			f.problems.add(customErrorPrefix+name.Str, "Custom field '"+name.Str+"' does not exist for this object type.")
		}
		r.custom = r.custom.with(name.Str, compact(value))
	}
}

func (f *form) checkCustomValues(row stored) {
	for name, value := range f.fields["custom_fields"].ForEach {
		cf := f.customField(row.kind(), name.Str)
		if cf == nil || value.Type == gjson.Null || value.Raw == `""` {
			continue
		}
		var problem string
		switch dataType := dataTypes[cf.valueType]; {
		case dataType == "string" && typeName(value) != "str":
			problem = "Value must be a string."
		case dataType == "integer" && typeName(value) != "int":
			problem = "Value must be an integer."
		case dataType == "boolean" && !value.IsBool() && value.Raw != "0" && value.Raw != "1":
			problem = "Value must be true or false."
		default:
			continue
		}
		f.fail("__all__", "Invalid value for custom field '%s': %s", cf.name, problem)
		return
	}
}

// customValues writes every custom field of the object's kind, set or not.
func (e *encoder) customValues(o stored) {
	if len(e.customFields) == 0 {
		e.fixed("{}", "custom_fields")
		return
	}
	fields := e.customFields.where(func(cf *customField) bool { return slices.Contains(cf.on, o.kind()) })
	slices.SortFunc(fields, compareCustomFields)
	e.customObject(o.base(), mapped(fields, func(cf *customField) string { return cf.name }))
}

// customSnapshot writes the custom fields that were ever set, in the order of PostgreSQL's jsonb.
func (e *encoder) customSnapshot(r *record) {
	e.customObject(r, slices.SortedFunc(maps.Keys(r.custom), func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }))
}

func (e *encoder) customObject(r *record, names []string) {
	pairs := mapped(names, func(name string) string { return marshal(name) + ":" + cmp.Or(r.custom[name], "null") })
	e.fixed("{"+strings.Join(pairs, ",")+"}", "custom_fields")
}

// customFilter is "cf_NAME". It returns none if the kind has no such field.
func customFilter[T object](cf *customField) filter[T] {
	if cf == nil {
		return nil
	}
	value := func(row T) gjson.Result { return gjson.Parse(row.base().custom[cf.name]) }
	isNull := func(row T) bool { return value(row).Type == gjson.Null }
	return func(c condition) (func(T) bool, string) {
		switch dataType := dataTypes[cmp.Or(cf.valueType, "text")]; {
		case c.lookup != "" || dataType == "object" || slices.Contains(c.values, "null"):
			c.request.lack("this use of the filter \"cf_%s\"", cf.name)
			return nil, ""
		case dataType == "integer":
			return nullableFilter(func(row T) int { return int(value(row).Int()) }, isNull)(c)
		case dataType == "boolean":
			if test := flagTest(c, func(row T) bool { return value(row).Bool() }); test != nil {
				return func(row T) bool { return !isNull(row) && test(row) }, ""
			}
			return nil, ""
		}
		c.lookup = "ic" // a text field's filter is loose by default
		return textFilter(func(row T) string { return value(row).Str })(c)
	}
}

func (*customField) kind() *kinds.Kind { return customFieldKind }

func (cf *customField) String() string {
	return cmp.Or(plainText(cf, "label"), capitalized(strings.ToLower(strings.ReplaceAll(cf.name, "_", " "))))
}

func (cf *customField) encode(e *encoder) {
	valueType := cmp.Or(cf.valueType, "text")
	e.byTable(cf, func(name string) bool {
		switch name {
		case "object_types":
			e.fixed(marshal(mapped(cf.on, func(k *kinds.Kind) string { return k.ObjectType })), name)
		case "type":
			e.choice(name, customFieldKind.Field(name).Choices, valueType)
		case "data_type":
			e.string(name, dataTypes[valueType])
		case "name":
			e.string(name, cf.name)
		default:
			return false
		}
		return true
	})
}

func (cf *customField) snapshot(e *encoder) {
	e.string("name", cf.name)
	e.string("type", cf.valueType)
	e.plainSnapshot(cf, "label", "comments")
	e.string("description", cf.description)
}

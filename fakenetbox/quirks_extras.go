package fakenetbox

import (
	"cmp"
	"fmt"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func extrasQuirks() map[kinds.Path]quirks {
	return map[kinds.Path]quirks{
		kinds.Tags: {
			rank: byBytes, bytewise: true,
			computed: map[string]computation{"tagged_items": func(db *store, tag object) world.Value {
				return world.Number(db.countTagged(func(o object) bool { return o.hasTag(tag.fields["name"]) }))
			}},
			lacks:  []string{"weight"},
			logged: []string{"name", "slug", "tags", "description"},
		},
		kinds.CustomFields: {
			rank: byBytes, bytewise: true,
			computed: map[string]computation{"data_type": func(_ *store, o object) world.Value { return world.Text(dataType(o)) }},
			searched: []string{"name", "description", "label", "comments"},
			filters:  map[string]filter{"object_type": objectTypeFilter},
			lacks: []string{
				"related_object_type", "group_name", "required", "unique", "search_weight", "filter_logic",
				"ui_visible", "ui_editable", "is_cloneable", "nulls_first", "weight", "validation_regex",
			},
			readers: map[string]func(*form, *column){"object_types": readObjectTypes},
			read:    readCustomField,
			logged:  []string{"name", "type", "label", "comments", "description"},
		},
		kinds.JournalEntries: {
			display:  displayJournalEntry,
			rank:     newestFirst,
			searched: []string{"comments"},
			readers:  map[string]func(*form, *column){"created_by": readAuthor},
			logged:   []string{"kind", "tags", "comments", "custom_fields", "assigned_object_id"},
		},
	}
}

func objectTypeFilter(c condition) (func(object) bool, string) {
	if c.lookup != "" {
		c.request.lack("the filter \"object_type__%s\" of %s", c.lookup, kinds.CustomFields)
	}
	return anyOf(c.given(), false, object.isFieldOf), ""
}

func readObjectTypes(f *form, c *column) {
	list, ok := f.given(c.Name)
	if !ok {
		return
	}
	var types []world.Value
	for _, item := range list.Array() {
		if f.isObjectType(c.Name, item) {
			types = append(types, world.Text(item.Str))
		}
	}
	f.set(c.Name, world.List(types))
}

func readCustomField(f *form) {
	changes := func(field string) bool { return f.result(field) != f.target.fields.Get(kinds.CustomFields, field) }
	if fieldType := f.result("type").Plain(); dataTypes[fieldType] == "" {
		f.request.lack("custom fields of the type %q", fieldType)
	} else if !f.creating && (changes("name") || changes("type")) {
		f.request.lack("changing the name or type of a custom field")
	}
}

// readAuthor stores nothing, since there is one user. NetBox ignores the field in an update.
func readAuthor(f *form, c *column) {
	if f.creating && f.fields[c.Name].Int() != userID {
		f.requireInitial(c)
	}
}

func displayJournalEntry(db *store, entry object) string {
	label := entry.model.named["kind"].Choices.Label(cmp.Or(entry.text("kind"), "info"))
	return fmt.Sprintf("%s (%s)", db.note(entry.Ref).created.Format("2006-01-02 15:04"), label)
}

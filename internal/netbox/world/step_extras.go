package world

import (
	"cmp"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

var extrasHabits = map[kinds.Path]habits{
	kinds.Tags:           {saved: renameTag, deleting: func(d *draft, tag Ref) { d.retag(d.Value(tag, "name"), "") }},
	kinds.CustomFields:   {display: displayCustomField, deleting: dropCustomValues},
	kinds.JournalEntries: {check: checkJournalEntry},
}

// renameTag keeps up the objects that have the tag, since they hold it by name.
func renameTag(w *write) {
	if was, is := w.before["name"], w.value("name"); !w.creating && was != is {
		w.retag(was, is)
	}
}

// retag replaces a tag wherever it is used. If is is "", it only takes the tag off.
func (d *draft) retag(was, is Value) {
	for _, e := range d.Entries() {
		tags := e.Object["tags"].Members()
		if i := slices.Index(tags, was); i >= 0 {
			d.put(e.Ref, "tags", Set(slices.Replace(tags, i, i+1, is.Members()...)))
		}
	}
}

func displayCustomField(s *State, ref Ref) string {
	return cmp.Or(s.Value(ref, "label").Plain(), Capitalized(strings.ToLower(strings.ReplaceAll(s.Key(ref), "_", " "))))
}

func dropCustomValues(d *draft, definition Ref) {
	name := CustomPrefix + d.Key(definition)
	for _, e := range d.Entries() {
		if e.Object[name] != "" {
			d.put(e.Ref, name, Null)
		}
	}
}

// CustomField returns the definition of a custom field, or the zero Ref.
func (s *State) CustomField(name string) Ref {
	named := func(ref Ref) bool { return s.Key(ref) == name }
	return cmp.Or(collect.If(s.Having(kinds.CustomFields, "name", Text(name)), named)...)
}

// checkCustomValues names only the first value that has the wrong type.
func (w *write) checkCustomValues() {
	for _, d := range w.asked {
		name, isCustom := strings.CutPrefix(d.Field, CustomPrefix)
		if !isCustom || d.Value == Null || d.Value == `""` {
			continue
		}
		definition := w.CustomField(name)
		if problem := checkCustomValue(w.Value(definition, "type").Plain(), d.Value); problem != "" {
			w.fail(WholeObject, "Invalid value for custom field '%s': %s", name, problem)
			return
		}
	}
}

func checkCustomValue(fieldType string, value Value) string {
	switch {
	case (fieldType == "text" || fieldType == "longtext") && !strings.HasPrefix(string(value), `"`):
		return "Value must be a string."
	case fieldType == "integer" && strings.Trim(string(value), "-0123456789") != "":
		return "Value must be an integer."
	case fieldType == "boolean" && !slices.Contains([]Value{"true", "false", "0", "1"}, value):
		return "Value must be true or false."
	}
	return ""
}

func checkJournalEntry(w *write) {
	kind, id := kinds.OfType(w.value("assigned_object_type").Plain()), w.value("assigned_object_id").Int()
	if kind == nil {
		w.fail("assigned_object_type", "Invalid content type: %s", w.value("assigned_object_type").Plain())
		return
	}
	switch app, _, _ := strings.Cut(kind.ObjectType, "."); {
	case !w.Exists(Ref{kind.Path, id}):
		w.fail(WholeObject, "Invalid assigned_object: %s > %s ID %d", strings.ToUpper(app), Capitalized(kind.Noun), id)
	case app == "extras":
		w.fail(WholeObject, "Journaling is not supported for this object type (%s).", kind.Noun)
	}
}

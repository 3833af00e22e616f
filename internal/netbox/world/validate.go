package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"vlanbench/internal/netbox/kinds"
)

// validate goes through NetBox's stages, and stops after the first that fails.
func (w *write) validate(own habits) {
	if w.checkFields(); w.failed() {
		return
	}
	if w.checkCustomValues(); w.failed() {
		return
	}
	if own.check != nil {
		own.check(w)
	}
	if !w.failed() {
		w.checkGenericReferences()
	}
	if !w.failed() || !own.uniqueLast {
		w.checkUnique(own.clashes)
	}
}

func (w *write) checkFields() {
	for _, name := range Differing(w.before, w.Object(w.ref)) {
		field := w.kind.Field(name)
		switch {
		case strings.HasPrefix(name, CustomPrefix):
		case field == nil || field.ReadOnly:
			w.fail(name, "This field cannot be written.")
		default:
			if problem := w.CheckValue(w.ref, field, w.value(name)); problem != "" {
				w.fail(name, "%s", problem)
			}
		}
	}
	if !w.creating {
		return
	}
	for i := range w.kind.Fields {
		if field := &w.kind.Fields[i]; field.Required && field.Default == "" && !w.sent(field.Name) {
			w.fail(field.Name, "This field is required.")
		}
	}
}

// CheckValue says in NetBox's words why an object's field cannot have the value, whatever its
// other fields hold. It returns "" for a value that is valid.
func (s *State) CheckValue(ref Ref, field *kinds.Field, value Value) string {
	switch {
	case value == Null && field.Nullable:
		return ""
	case value == Null && field.Type == kinds.Choice:
		return "This field may not be blank."
	case value == Null:
		return "This field may not be null."
	case field.Type == kinds.Text:
		return cmp.Or(checkText(field, value), s.checkTaken(ref, field.Name, value))
	case field.Type == kinds.Integer:
		return checkInteger(field, value)
	case field.Type == kinds.Boolean && value != "true" && value != "false":
		return "Must be a valid boolean."
	case field.Type == kinds.Choice && field.Choices.Label(value.Plain()) == "":
		return value.Plain() + " is not a valid choice."
	case field.Type == kinds.AnyReferences && slices.ContainsFunc(value.Members(), func(member Value) bool { return !s.Exists(member.Referent()) }):
		return "Related object not found."
	case field.To == "" || field.ByName():
		return ""
	}
	for _, member := range value.Members() {
		if !s.Exists(Ref{field.To, member.Int()}) {
			return "Related object not found using the provided numeric ID: " + member.Plain()
		}
	}
	return ""
}

func checkText(field *kinds.Field, value Value) string {
	const inSlug = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	switch text := value.Plain(); {
	case !strings.HasPrefix(string(value), `"`):
		return "Not a valid string."
	case text == "" && field.Required:
		return "This field may not be blank."
	case field.Max > 0 && utf8.RuneCountInString(text) > field.Max:
		return fmt.Sprintf("Ensure this field has no more than %d characters.", field.Max)
	case field.Name == "slug" && strings.Trim(text, inSlug) != "":
		return `Enter a valid "slug" consisting of letters, numbers, underscores or hyphens.`
	}
	return ""
}

func checkInteger(field *kinds.Field, value Value) string {
	switch n, err := strconv.Atoi(string(value)); {
	case err != nil:
		return "A valid integer is required."
	case n < field.Min:
		return fmt.Sprintf("Ensure this value is greater than or equal to %d.", field.Min)
	case n > cmp.Or(field.Max, math.MaxInt):
		return fmt.Sprintf("Ensure this value is less than or equal to %d.", field.Max)
	}
	return ""
}

// checkTaken is for a text that is unique by itself, which NetBox checks along with the other fields.
func (s *State) checkTaken(ref Ref, field string, value Value) string {
	kind := kinds.Find(ref.Kind)
	unique := slices.ContainsFunc(kind.Unique, func(set []string) bool { return len(set) == 1 && set[0] == field })
	same := func(other Ref) bool { return other != ref && s.Value(other, field) == value }
	if unique && slices.ContainsFunc(s.Having(ref.Kind, field, value), same) {
		return fmt.Sprintf("%s with this %s already exists.", kind.Noun, cmp.Or(verboseNames[field], strings.ReplaceAll(field, "_", " ")))
	}
	return ""
}

// checkGenericReferences looks at the references that may lead to any kind.
func (w *write) checkGenericReferences() {
	for _, d := range w.asked {
		if field := w.kind.Field(d.Field); field != nil && field.TypeField != "" && w.has(d.Field) && !w.Exists(w.referent(d.Field)) {
			w.fail(strings.TrimSuffix(d.Field, "_id"), "Related object not found using the provided value: %s.", d.Value)
		}
	}
}

// clash is how NetBox treats one set of unique fields.
type clash struct {
	problem  string
	foldCase bool
}

func (w *write) checkUnique(clashes map[string]clash) {
	for _, set := range w.kind.Unique {
		own := clashes[strings.Join(set, ",")]
		// Django leaves out a constraint on a field that has already been refused.
		refused := slices.ContainsFunc(set, func(name string) bool { return w.problems[name] != nil })
		if refused || !w.hasTwin(set, own.foldCase) {
			continue
		}
		field := WholeObject
		if len(set) == 1 {
			field = set[0]
		}
		w.fail(field, "%s", cmp.Or(own.problem, Capitalized(w.kind.Noun)+" with this "+labels(set)+" already exists."))
	}
}

// hasTwin reports whether another object is alike in all the fields.
func (w *write) hasTwin(fields []string, foldCase bool) bool {
	if slices.ContainsFunc(fields, func(name string) bool { return !w.has(name) && !slices.Contains(w.kind.NullIsValue, name) }) {
		return false
	}
	// A text or a number narrows the search more than a reference does.
	indexed := fields[0]
	for _, name := range fields {
		if w.kind.Field(name).To == "" {
			indexed = name
		}
	}
	// Every device may have a port of one name.
	if parent := w.kind.ParentKey(); slices.Contains(fields, parent) {
		size := func(name string) int { return len(w.seed.having(column{w.ref.Kind, name}, w.value(name))) }
		if size(indexed) > mostUnindexed && size(parent) < size(indexed) {
			indexed = parent
		}
	}
	return slices.ContainsFunc(w.Having(w.ref.Kind, indexed, w.value(indexed)), func(other Ref) bool {
		differs := func(name string) bool {
			own, theirs := string(w.value(name)), string(w.Value(other, name))
			return own != theirs && (!foldCase || !strings.EqualFold(own, theirs))
		}
		return other != w.ref && !slices.ContainsFunc(fields, differs)
	})
}

// verboseNames holds the fields that NetBox's messages do not call by their names.
var verboseNames = map[string]string{"rd": "route distinguisher", "vid": "VLAN ID", "vc_position": "VC position", "facility_id": "Facility ID"}

// labels reads like "Scope type, Scope id and Name".
func labels(fields []string) string {
	var text string
	for i, name := range fields {
		if i > 0 && i == len(fields)-1 {
			text += " and "
		} else if i > 0 {
			text += ", "
		}
		text += cmp.Or(verboseNames[name], Capitalized(strings.ReplaceAll(name, "_", " ")))
	}
	return text
}

// Capitalized is Django's capfirst.
func Capitalized(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

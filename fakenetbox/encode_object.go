package fakenetbox

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// shown returns the columns that a view shows.
func (m *model) shown(v view) []*column {
	if v.only == nil && v.omit == nil {
		return m.columns
	}
	return slices.DeleteFunc(slices.Clone(m.columns), func(c *column) bool { return !v.shows(c.Name) })
}

// columns writes an object, or null for none.
func (e *encoder) columns(o object, columns []*column) {
	if !o.exists() {
		e.raw("null")
		return
	}
	e.raw("{")
	for _, c := range columns {
		e.comma()
		e.raw(c.key)
		c.write(e, c, o)
	}
	e.raw("}")
}

func (e *encoder) list(objects []object, write func(object)) {
	e.raw("[")
	for _, o := range objects {
		e.comma()
		write(o)
	}
	e.raw("]")
}

// rows writes a list of objects with the same columns.
func (e *encoder) rows(objects []object, columns []*column) {
	e.list(objects, func(o object) { e.columns(o, columns) })
}

// reference writes an object that another refers to. Within a link, every reference is a link too.
func (e *encoder) reference(o object, asLink bool) {
	switch {
	case !o.exists():
		e.raw("null")
	case asLink || e.inLink:
		outer := e.inLink
		e.inLink = true
		e.columns(o, o.model.link)
		e.inLink = outer
	default:
		e.columns(o, o.model.nested)
	}
}

// fieldWriter chooses how a field is written.
func (m *model) fieldWriter(field *kinds.Field) func(*encoder, *column, object) {
	asLink := field.To == m.Path || field.ByName() || slices.Contains(m.linked, field.Name)
	switch id := m.Field(field.Name + "_id"); {
	case m.writers[field.Name] != nil:
		return m.writers[field.Name]
	case field.Name == "id":
		return func(e *encoder, _ *column, o object) { e.buf = strconv.AppendInt(e.buf, int64(o.ID), 10) }
	case field.Name == "url":
		return func(e *encoder, _ *column, o object) { e.url("/api/", o.Kind, o.ID) }
	case field.Name == "display_url" && m.Path == kinds.Changes:
		return func(e *encoder, _ *column, o object) { e.url("/", "core/changelog", o.ID) }
	case field.Name == "display_url":
		return func(e *encoder, _ *column, o object) { e.url("/", o.Kind, o.ID) }
	case field.Name == "display":
		return func(e *encoder, _ *column, o object) { e.quote(e.display(o)) }
	case field.To == kinds.Users && field.ReadOnly:
		return func(e *encoder, _ *column, _ object) { e.object(encodeUser) }
	case field.To == kinds.Users:
		return writeValue
	case id != nil && id.TypeField != "":
		return func(e *encoder, _ *column, o object) { e.reference(e.follow(o, id.Name), false) }
	case field.To == kinds.IPAddresses:
		return writeHostAddress
	case field.Type == kinds.Reference:
		return func(e *encoder, c *column, o object) { e.reference(e.follow(o, c.Name), asLink) }
	case field.Type == kinds.References:
		return func(e *encoder, c *column, o object) {
			e.list(e.related(o, c), func(member object) { e.reference(member, asLink) })
		}
	case field.Type == kinds.AnyReferences:
		return writeAnyReferences
	case field.Type == kinds.Choice:
		return writeChoice
	case field.Type == kinds.Time && field.ReadOnly:
		return writeTime
	case field.Type == kinds.CustomValues:
		return writeCustomValues
	}
	return writeValue
}

func writeValue(e *encoder, c *column, o object) { e.raw(string(e.value(o, c))) }

func writeChoice(e *encoder, c *column, o object) {
	value := e.value(o, c)
	if value == world.Null {
		e.raw("null")
		return
	}
	e.raw(`{"value":`)
	e.raw(string(value))
	e.raw(`,"label":`)
	e.quote(c.Choices.Label(value.Plain()))
	e.raw("}")
}

func writeTime(e *encoder, c *column, o object) {
	e.raw(`"`)
	e.buf = appendTime(e.buf, e.timeOf(o, c.Name))
	e.raw(`Z"`)
}

// shownValue is one field of an object as a GET shows it.
func (r *request) shownValue(o object, c *column) gjson.Result {
	e := encoder{store: &r.server.store, baseURL: r.server.options.BaseURL}
	c.write(&e, c, o)
	return gjson.ParseBytes(e.buf)
}

func sameButForCase(a, b world.Value) bool { return strings.EqualFold(string(a), string(b)) }

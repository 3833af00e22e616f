package fakenetbox

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// view is the choice of fields that a request makes with "fields", "omit" or "brief".
type view struct {
	only, omit []string
}

func viewOf(query url.Values, brief []string) view {
	if fields := last(query["fields"]); fields != "" {
		return view{only: strings.Split(fields, ",")}
	}
	if omit := last(query["omit"]); omit != "" {
		return view{omit: strings.Split(omit, ",")}
	}
	if last(query["brief"]) != "" {
		return view{only: brief}
	}
	return view{}
}

func (v view) shows(field string) bool {
	return (v.only == nil || slices.Contains(v.only, field)) && !slices.Contains(v.omit, field)
}

// last returns the value that Django takes from a repeated query parameter.
func last(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// encoder appends objects to a buffer as JSON. It keeps NetBox's order of keys, since a model reads
// the text, and avoids reflection, since most of a trial's time would go there.
type encoder struct {
	*store
	baseURL string
	buf     []byte
	view    view
	nested  bool
}

func (e *encoder) raw(text string) { e.buf = append(e.buf, text...) }

func (e *encoder) comma() {
	if c := e.buf[len(e.buf)-1]; c != '{' && c != '[' {
		e.raw(",")
	}
}

// key starts a field, unless the view hides it.
func (e *encoder) key(name string) bool {
	if !e.view.shows(name) {
		return false
	}
	e.comma()
	e.raw(`"`)
	e.raw(name)
	e.raw(`":`)
	return true
}

func (e *encoder) quote(s string) {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			e.buf = append(e.buf, marshal(s)...)
			return
		}
	}
	e.raw(`"`)
	e.raw(s)
	e.raw(`"`)
}

// object writes an object whose fields are chosen by v, and then returns to the enclosing view.
func (e *encoder) object(v view, nested bool, fields func(*encoder)) {
	outerView, outerNested := e.view, e.nested
	e.view, e.nested = v, nested
	e.raw("{")
	fields(e)
	e.raw("}")
	e.view, e.nested = outerView, outerNested
}

// fixed gives the same JSON value to each of the fields, for the parts of NetBox that are not modelled.
func (e *encoder) fixed(value string, names ...string) {
	for _, name := range names {
		if e.key(name) {
			e.raw(value)
		}
	}
}

func (e *encoder) null(names ...string) { e.fixed("null", names...) }

func (e *encoder) bool(name string, value bool) { e.fixed(strconv.FormatBool(value), name) }

func (e *encoder) string(name, value string) {
	if e.key(name) {
		e.quote(value)
	}
}

func (e *encoder) stringOrNull(name, value string) {
	if value == "" {
		e.null(name)
		return
	}
	e.string(name, value)
}

func (e *encoder) ints(name string, values []int) {
	e.fixed("["+strings.Join(mapped(values, strconv.Itoa), ",")+"]", name)
}

// tagNames writes an object's tags as the change log stores them.
func (e *encoder) tagNames(r *record) {
	e.fixed("["+strings.Join(mapped(r.tags, func(tag *entry) string { return marshal(tag.name) }), ",")+"]", "tags")
}

func (e *encoder) int(name string, value int) {
	if e.key(name) {
		e.buf = strconv.AppendInt(e.buf, int64(value), 10)
	}
}

func (e *encoder) intOrNull(name string, value int) {
	if value == 0 {
		e.null(name)
		return
	}
	e.int(name, value)
}

func (e *encoder) choice(name string, valid kinds.Choices, value string) {
	if value == "" {
		e.null(name)
	} else if e.key(name) {
		e.raw(`{"value":`)
		e.quote(value)
		e.raw(`,"label":`)
		e.quote(valid.Label(value))
		e.raw("}")
	}
}

func (e *encoder) time(name string, t time.Time) {
	if e.key(name) {
		e.raw(`"`)
		e.buf = appendTime(e.buf, t)
		e.raw(`Z"`)
	}
}

func (e *encoder) link(name, root string, path kinds.Path, id int) {
	if e.key(name) {
		e.raw(`"`)
		e.raw(e.baseURL)
		e.raw(root)
		e.raw(string(path))
		e.raw("/")
		e.buf = strconv.AppendInt(e.buf, int64(id), 10)
		e.raw(`/"`)
	}
}

// headFields is the number of fields that head writes.
const headFields = 4

// head writes the fields with which an object starts.
func (e *encoder) head(path kinds.Path, id int, display string) {
	e.int("id", id)
	e.link("url", "/api/", path, id)
	if !e.nested {
		e.link("display_url", "/", path, id)
	}
	e.string("display", display)
}

// tail writes the fields that come last, but for an object's counts.
func (e *encoder) tail(o stored) {
	e.tags(o.base())
	e.customValues(o)
	e.time("created", o.base().created)
	e.time("last_updated", o.base().updated)
}

func (e *encoder) tags(r *record) {
	if e.key("tags") {
		e.raw("[")
		for _, tag := range r.tags {
			e.comma()
			e.object(view{}, false, tag.encodeAsTag)
		}
		e.raw("]")
	}
}

// plain writes fields that are kept in record.plain, or that are never anything but their defaults.
func (e *encoder) plain(o stored, names ...string) {
	for _, name := range names {
		if !e.view.shows(name) {
			continue
		}
		if field := o.kind().Field(name); field.Type == kinds.Choice {
			e.choice(name, field.Choices, plainText(o, name))
		} else {
			e.fixed(plainValue(o, name), name)
		}
	}
}

// byTable writes an object by its kind's list of fields. It offers each field to own first.
func (e *encoder) byTable(o stored, own func(field string) (written bool)) {
	r := o.base()
	e.head(o.kind().Path, r.id, o.String())
	for _, field := range o.kind().Fields[headFields:] {
		switch name := field.Name; {
		case !e.view.shows(name) || own(name):
		case name == "description":
			e.string(name, r.description)
		case name == "tags":
			e.tags(r)
		case name == "custom_fields":
			e.customValues(o)
		case name == "created":
			e.time(name, r.created)
		case name == "last_updated":
			e.time(name, r.updated)
		default:
			e.plain(o, name)
		}
	}
}

// plainSnapshot is plain for the change log, which stores a choice without its label.
func (e *encoder) plainSnapshot(o stored, names ...string) {
	for _, name := range names {
		e.fixed(plainValue(o, name), name)
	}
}

// brief writes a reference to an object of any kind, which may be nil.
func (e *encoder) brief(name string, o stored) {
	if o == nil {
		e.null(name)
	} else if e.key(name) {
		e.object(view{only: o.kind().Brief}, true, o.encode)
	}
}

// value returns one field of an object as a GET shows it. It serves the fields that are too rarely
// asked for to have code of their own.
func (db *store) value(o stored, field string) gjson.Result {
	e := encoder{store: db}
	e.object(view{only: []string{field}}, false, o.encode)
	return gjson.GetBytes(e.buf, field)
}

// inline writes a nested object that has no table of its own.
func (e *encoder) inline(name string, fields func(*encoder)) {
	if e.key(name) {
		e.object(view{}, true, fields)
	}
}

func encodeReference[T object](e *encoder, name string, o T) {
	if isNil(o) {
		e.null(name)
	} else {
		e.brief(name, o)
	}
}

func encodeList[T object](e *encoder, rows []T, v view, nested bool) {
	e.raw("[")
	for _, row := range rows {
		e.comma()
		e.object(v, nested, row.encode)
	}
	e.raw("]")
}

// appendTime writes a UTC time without its zone. Like Python, it leaves out a fraction of zero.
func appendTime(buf []byte, t time.Time) []byte {
	if t.Nanosecond() == 0 {
		return t.AppendFormat(buf, "2006-01-02T15:04:05")
	}
	return t.AppendFormat(buf, "2006-01-02T15:04:05.000000")
}

// marshal encodes one of this package's own values, which cannot fail. It leaves <, > and & as they are.
func marshal(value any) string {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

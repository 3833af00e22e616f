package fakenetbox

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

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
	// inLink is set within a reference that is written as a link.
	inLink bool
	// customNames are the custom fields of the model customOf, which was the last to be written.
	customOf    *model
	customNames []string
}

func (e *encoder) raw(text string) { e.buf = append(e.buf, text...) }

func (e *encoder) comma() {
	if c := e.buf[len(e.buf)-1]; c != '{' && c != '[' {
		e.raw(",")
	}
}

func (e *encoder) key(name string) {
	e.comma()
	e.raw(`"`)
	e.raw(name)
	e.raw(`":`)
}

func (e *encoder) quote(text string) {
	if strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }) {
		e.raw(marshal(text))
		return
	}
	e.raw(`"`)
	e.raw(text)
	e.raw(`"`)
}

// object writes an object that belongs to no collection.
func (e *encoder) object(fields func(*encoder)) {
	e.raw("{")
	fields(e)
	e.raw("}")
}

// inline is object as the value of a field.
func (e *encoder) inline(name string, fields func(*encoder)) {
	e.key(name)
	e.object(fields)
}

// fixed gives the same JSON value to each of the fields.
func (e *encoder) fixed(value string, names ...string) {
	for _, name := range names {
		e.key(name)
		e.raw(value)
	}
}

func (e *encoder) string(name, value string) {
	e.key(name)
	e.quote(value)
}

func (e *encoder) int(name string, value int) { e.fixed(strconv.Itoa(value), name) }

func (e *encoder) url(root string, path kinds.Path, id int) {
	e.raw(`"`)
	e.raw(e.baseURL)
	e.raw(root)
	e.raw(string(path))
	e.raw("/")
	e.buf = strconv.AppendInt(e.buf, int64(id), 10)
	e.raw(`/"`)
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

package fakenetbox

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

func (c *collection[T]) write(r *request, id string) *response {
	handle := c.writer(r.Method, id)
	if handle == nil {
		return r.methodNotAllowed()
	}
	if r.query.Has("background") {
		return r.lack(`the parameter "background"`)
	}
	return r.transaction(handle)
}

// transaction answers a write so that a refusal leaves nothing changed.
func (r *request) transaction(handle func(*request) *response) *response {
	before := r.server.clone()
	res := handle(r)
	if res.status >= http.StatusBadRequest || r.lacking != nil {
		before.lastID = r.server.lastID // as in PostgreSQL, IDs stay used up
		r.server.store = before
	}
	return res
}

func (c *collection[T]) writer(method, id string) func(*request) *response {
	updates := method == http.MethodPatch || method == http.MethodPut
	switch {
	case c.kind.ReadOnly:
		return nil
	case method == http.MethodPost && id == "":
		return c.create
	case updates && id == "":
		return c.updateMany
	case method == http.MethodDelete && id == "":
		return c.deleteMany
	case updates:
		return func(r *request) *response { return c.updateOne(r, id) }
	case method == http.MethodDelete:
		return func(r *request) *response { return c.deleteOne(r, id) }
	}
	return nil
}

// json parses the body. An empty one counts as {}.
func (r *request) json() (gjson.Result, *response) {
	if len(r.body) == 0 {
		return gjson.Parse("{}"), nil
	}
	contentType := r.Header.Get("Content-Type")
	if mediaType, _, _ := strings.Cut(contentType, ";"); !strings.EqualFold(strings.TrimSpace(mediaType), jsonType) {
		return gjson.Result{}, refuse(http.StatusUnsupportedMediaType, "Unsupported media type %q in request.", contentType)
	}
	if problem := syntaxError(r.body); problem != "" {
		return gjson.Result{}, refuse(http.StatusBadRequest, "JSON parse error - %s", problem)
	}
	return gjson.ParseBytes(r.body), nil
}

// precondition returns nil unless If-Match names only other versions of the object.
func (r *request) precondition(object *record) *response {
	header := r.Header.Get("If-Match")
	if header == "" || header == "*" || slices.Contains(mapped(strings.Split(header, ","), strings.TrimSpace), object.etag()) {
		return nil
	}
	res := refuse(http.StatusPreconditionFailed, "Precondition failed.")
	res.etag = object.etag()
	return res
}

// save applies a body to a row, stamps it and logs the change. A row without an ID is a new one.
func (c *collection[T]) save(r *request, row T, body gjson.Result) fieldErrors {
	if !body.IsObject() {
		return notAnObject(body)
	}
	s, base := r.server, row.base()
	f := newForm(r, c.kind, body, c.view(r))
	f.creating = base.id == 0
	if r.Method != http.MethodPatch {
		f.complete(c.view(r))
	}
	action, before := "create", ""
	if !f.creating {
		action, before = "update", r.snapshot(row.snapshot)
	}
	c.read(f, row)
	f.rest(row, c.plain)
	if !f.failed() {
		f.checkCustomValues(row)
	}
	if !f.failed() && c.check != nil {
		c.check(f, row)
	}
	if f.failed() {
		return f.problems
	}
	base.updated = s.stamp()
	if f.creating {
		base.created = base.updated
		insert(&s.store, c.rows(&s.store), row)
	}
	if after := r.snapshot(row.snapshot); after != before || f.logAlways {
		r.log(row, &change{action: action, before: before, after: after, message: body.Get(kinds.ChangelogMessage).String()})
	}
	if f.creating && c.created != nil {
		c.created(r, row)
	}
	return nil
}

func notAnObject(v gjson.Result) fieldErrors {
	if v.Type == gjson.Null {
		return fieldErrors{"__all__": {"No data provided"}}
	}
	return fieldErrors{"__all__": {fmt.Sprintf("Invalid data. Expected a dictionary, but got %s.", typeName(v))}}
}

func (c *collection[T]) create(r *request) *response {
	body, refusal := r.json()
	if refusal != nil {
		return refusal
	}
	if body.IsArray() {
		return c.createMany(r, body.Array())
	}
	row := c.blank()
	if problems := c.save(r, row, body); problems != nil {
		return reply(http.StatusBadRequest, problems)
	}
	res := c.show(r, row)
	res.status = http.StatusCreated
	if c.view(r).shows("url") {
		res.location = fmt.Sprintf("%s%s%d/", r.server.options.BaseURL, r.URL.Path, row.base().id)
	}
	return res
}

// target finds the object of a PUT, a PATCH or a DELETE, and holds If-Match against it.
func (c *collection[T]) target(r *request, id string) (T, *response) {
	row, refusal := c.lookup(r, id)
	if refusal != nil {
		return row, refusal
	}
	return row, r.precondition(row.base())
}

func (c *collection[T]) updateOne(r *request, id string) *response {
	row, refusal := c.target(r, id)
	if refusal != nil {
		return refusal
	}
	body, refusal := r.json()
	if refusal != nil {
		return refusal
	}
	if body.IsArray() {
		return refuseList(body.Array())
	}
	if problems := c.save(r, row, body); problems != nil {
		return reply(http.StatusBadRequest, problems)
	}
	return c.show(r, row)
}

// refuseList answers a list that was sent to one object's URL. A list of objects crashes NetBox.
func refuseList(items []gjson.Result) *response {
	problems := map[int]fieldErrors{}
	for i, item := range items {
		if !item.IsObject() {
			problems[i] = notAnObject(item)
		}
	}
	if len(problems) > 0 {
		return reply(http.StatusBadRequest, problems)
	}
	return reply(http.StatusInternalServerError, map[string]string{
		"error": "Serializers with many=True do not support multiple update by default, only multiple create. " +
			"For updates it is unclear how to deal with insertions and deletions. If you need to support multiple " +
			"update, use a `ListSerializer` class and override `.update()` so you can specify the behavior exactly.",
		"exception": "NotImplementedError", "netbox_version": Version, "python_version": pythonVersion,
	})
}

func (c *collection[T]) deleteOne(r *request, id string) *response {
	row, refusal := c.target(r, id)
	if refusal != nil {
		return refusal
	}
	body, refusal := r.json()
	if refusal != nil {
		return refusal
	}
	if held := c.delete(r, row, body.Get(kinds.ChangelogMessage).String()); held != nil {
		return refuse(http.StatusConflict, "Unable to delete object. %d dependent objects were found: %s", len(held), strings.Join(held, ", "))
	}
	return &response{status: http.StatusNoContent}
}

// delete removes a row, or names the objects that protect it.
func (c *collection[T]) delete(r *request, row T, message string) (held []string) {
	if c.release != nil {
		if held = c.release(r, row); held != nil {
			return held
		}
	}
	if c.kind != journalKind {
		journal.deleteWhere(r, func(j *journalEntry) bool { return j.concerns(row) })
	}
	r.log(row, &change{action: "delete", before: r.snapshot(row.snapshot), message: message})
	rows := c.rows(&r.server.store)
	r.server.reserveID(c.kind.ObjectType, rows.lastID())
	*rows = slices.DeleteFunc(*rows, func(other T) bool { return other == row })
	return nil
}

// deleteWhere removes the rows that go with their parent. Nothing protects them.
func (c *collection[T]) deleteWhere(r *request, match func(T) bool) {
	for _, row := range c.rows(&r.server.store).where(match) {
		c.delete(r, row, "")
	}
}

// holders names the rows that keep another from being deleted.
func holders[T object](rows table[T], holds func(T) bool) []string {
	return mapped(rows.where(holds), func(row T) string { return fmt.Sprintf("%s (%d)", row, row.base().id) })
}

package fakenetbox

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

func (m *model) write(r *request, id string) *response {
	handle := m.writer(r.Method, id)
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
	before := r.server.store
	r.server.notes = maps.Clone(before.notes)
	res := handle(r)
	if res.status >= http.StatusBadRequest || r.lacking != nil {
		r.server.store = before
	}
	return res
}

func (m *model) writer(method, id string) func(*request) *response {
	updates := method == http.MethodPatch || method == http.MethodPut
	switch {
	case m.ReadOnly:
		return nil
	case method == http.MethodPost && id == "":
		return m.create
	case updates && id == "":
		return m.updateMany
	case method == http.MethodDelete && id == "":
		return m.deleteMany
	case updates:
		return func(r *request) *response { return m.updateOne(r, id) }
	case method == http.MethodDelete:
		return func(r *request) *response { return m.deleteOne(r, id) }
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
func (r *request) precondition(o object) *response {
	header := r.Header.Get("If-Match")
	if header == "" || header == "*" || slices.Contains(collect.Map(strings.Split(header, ","), strings.TrimSpace), r.server.etag(o)) {
		return nil
	}
	res := refuse(http.StatusPreconditionFailed, "Precondition failed.")
	res.etag = r.server.etag(o)
	return res
}

// save applies a body to an object, or creates one if the ID is 0. It returns the object as it is then.
func (m *model) save(r *request, id int, body gjson.Result) (object, fieldErrors) {
	if !body.IsObject() {
		return object{}, notAnObject(body)
	}
	ref := world.Ref{Kind: m.Path, ID: id}
	f := newForm(r, object{ref, m, r.server.state.Object(ref)}, body, m.view(r))
	if r.Method != http.MethodPatch {
		f.complete(m.view(r))
	}
	if f.read(); f.problems != nil {
		return object{}, f.problems
	}
	asked := slices.Insert(f.asked, 0, world.Delta{Op: world.OpSet})
	if f.creating {
		ref.ID, asked[0].Op = r.server.nextID(m.Path), world.OpCreate
	}
	for i := range asked {
		asked[i].Ref = ref
	}
	if refusal := r.perform(asked, body.Get(kinds.ChangelogMessage).String()); refusal != nil {
		return object{}, refusal.Problems
	}
	return r.server.get(m.Path, ref.ID), nil
}

func notAnObject(v gjson.Result) fieldErrors {
	if v.Type == gjson.Null {
		return fieldErrors{world.WholeObject: {"No data provided"}}
	}
	return fieldErrors{world.WholeObject: {fmt.Sprintf("Invalid data. Expected a dictionary, but got %s.", typeName(v))}}
}

func (m *model) create(r *request) *response {
	body, refusal := r.json()
	if refusal != nil {
		return refusal
	}
	if body.IsArray() {
		return m.createMany(r, body.Array())
	}
	row, problems := m.save(r, 0, body)
	if problems != nil {
		return reply(http.StatusBadRequest, problems)
	}
	res := m.show(r, row)
	res.status = http.StatusCreated
	if m.view(r).shows("url") {
		res.location = fmt.Sprintf("%s%s%d/", r.server.options.BaseURL, r.URL.Path, row.ID)
	}
	return res
}

// target finds the object of a PUT, a PATCH or a DELETE, and holds If-Match against it.
func (m *model) target(r *request, id string) (object, *response) {
	row, refusal := m.lookup(r, id)
	if refusal != nil {
		return row, refusal
	}
	return row, r.precondition(row)
}

func (m *model) updateOne(r *request, id string) *response {
	row, refusal := m.target(r, id)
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
	row, problems := m.save(r, row.ID, body)
	if problems != nil {
		return reply(http.StatusBadRequest, problems)
	}
	return m.show(r, row)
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

func (m *model) deleteOne(r *request, id string) *response {
	row, refusal := m.target(r, id)
	if refusal != nil {
		return refusal
	}
	body, refusal := r.json()
	if refusal != nil {
		return refusal
	}
	if holders := r.delete(row, body); holders != nil {
		held := collect.Map(holders, func(ref world.Ref) string { return fmt.Sprintf("%s (%d)", r.server.state.Display(ref), ref.ID) })
		return refuse(http.StatusConflict, "Unable to delete object. %d dependent objects were found: %s", len(held), strings.Join(held, ", "))
	}
	return &response{status: http.StatusNoContent}
}

// delete removes an object, or returns those that protect it.
func (r *request) delete(o object, body gjson.Result) (holders []world.Ref) {
	if refusal := r.perform([]world.Delta{{Ref: o.Ref, Op: world.OpDelete}}, body.Get(kinds.ChangelogMessage).String()); refusal != nil {
		return refusal.Holders
	}
	return nil
}

package fakenetbox

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
)

// serveAvailableVLANs lists a group's free VIDs, or creates VLANs with the lowest of them.
func (r *request) serveAvailableVLANs(groupID string) *response {
	if r.Method == http.MethodOptions {
		return describeView(r.URL.Path, "GET, POST, HEAD, OPTIONS", nil)
	}
	if !r.reads() && r.Method != http.MethodPost {
		return r.methodNotAllowed()
	}
	id, _ := django.ParseInt(groupID)
	g := r.server.get(kinds.VLANGroups, id)
	if !g.exists() {
		return refuse(http.StatusNotFound, "No VLANGroup matches the given query.")
	}
	free := r.server.freeVIDs(g)
	if r.Method == http.MethodPost {
		return r.transaction(func(r *request) *response { return r.createAvailable(g, free) })
	}
	e := r.encoder()
	e.raw("[")
	for _, vid := range free[:min(r.limit(), len(free))] {
		e.comma()
		e.object(func(e *encoder) {
			e.int("vid", vid)
			e.key("group")
			e.reference(g, false)
		})
	}
	e.raw("]")
	return &response{status: http.StatusOK, body: e.buf}
}

func (db *store) freeVIDs(g object) []int {
	used := map[int]bool{}
	for _, v := range db.objects(db.referring(g.Ref, vlansOfGroup)) {
		used[v.number("vid")] = true
	}
	var free []int
	for vid := 1; vid <= maxVID; vid++ {
		if !used[vid] {
			free = append(free, vid)
		}
	}
	return free
}

// createAvailable takes one object or a list. It overrules any "vid" or "group" that was sent.
func (r *request) createAvailable(g object, free []int) *response {
	body, refusal := r.json()
	if refusal != nil {
		return refusal
	}
	items := []gjson.Result{body}
	if body.IsArray() {
		items = body.Array()
	}
	if len(items) > len(free) {
		return refuse(http.StatusConflict, "Insufficient resources are available to satisfy the request")
	}
	vlans := models[kinds.VLANs]
	rows, problems, failed := make([]object, len(items)), make([]fieldErrors, len(items)), false
	for i, item := range items {
		if item.IsObject() {
			item = withFields(item, fmt.Sprintf(`"vid":%d,"group":%d`, free[i], g.ID))
		}
		rows[i], problems[i] = vlans.save(r, 0, item)
		failed = failed || problems[i] != nil
	}
	if failed {
		return reply(http.StatusBadRequest, problems)
	}
	e, uncounted := r.encoder(), vlans.shown(view{omit: []string{"prefix_count"}})
	if body.IsArray() {
		e.rows(rows, uncounted)
	} else {
		e.columns(rows[0], uncounted)
	}
	return &response{status: http.StatusCreated, body: e.buf}
}

// withFields appends to a JSON object. Of two keys with one name, a form takes the last.
func withFields(object gjson.Result, fields string) gjson.Result {
	if len(object.Map()) > 0 {
		fields = "," + fields
	}
	return gjson.Parse(strings.TrimSuffix(strings.TrimSpace(object.Raw), "}") + fields + "}")
}

package fakenetbox

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/django"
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
	g, ok := r.server.groups.find(id)
	if !ok {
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
		e.object(view{}, false, func(e *encoder) {
			e.int("vid", vid)
			e.brief("group", g)
		})
	}
	e.raw("]")
	return &response{status: http.StatusOK, body: e.buf}
}

func (db *store) freeVIDs(g *group) []int {
	used := map[int]bool{}
	for _, v := range db.vlans {
		used[v.vid] = used[v.vid] || v.group == g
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
func (r *request) createAvailable(g *group, free []int) *response {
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
	rows, problems, failed := make([]*vlan, len(items)), make([]fieldErrors, len(items)), false
	for i, item := range items {
		if item.IsObject() {
			item = withFields(item, fmt.Sprintf(`"vid":%d,"group":%d`, free[i], g.id))
		}
		rows[i], problems[i] = vlans.blank(), fieldErrors{}
		if found := vlans.save(r, rows[i], item); found != nil {
			problems[i], failed = found, true
		}
	}
	if failed {
		return reply(http.StatusBadRequest, problems)
	}
	e, uncounted := r.encoder(), view{omit: []string{"prefix_count"}}
	if body.IsArray() {
		encodeList(e, rows, uncounted, false)
	} else {
		e.object(uncounted, false, rows[0].encode)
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

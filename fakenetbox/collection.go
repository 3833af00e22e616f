package fakenetbox

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"vlanbench/internal/netbox/django"
)

const (
	defaultPageSize = 50
	maxPageSize     = 1000
)

// serve answers for the list if id is empty, and otherwise for one object.
func (m *model) serve(r *request, id string) *response {
	switch {
	case r.Method == http.MethodOptions:
		return r.describe(m.Kind, id)
	case r.query.Has("export"):
		return r.lack(`the parameter "export"`)
	case !r.reads():
		return m.write(r, id)
	case id == "":
		return m.list(r)
	}
	return m.get(r, id)
}

// view returns the request's choice of fields. A write ignores "brief".
func (m *model) view(r *request) view {
	if r.Method != http.MethodGet {
		return viewOf(r.query, nil)
	}
	return viewOf(r.query, m.Brief)
}

// lookup finds the object that a URL names. The query's filters apply to it too.
func (m *model) lookup(r *request, idText string) (row object, refusal *response) {
	chosen, refusal := m.selection(r)
	if refusal != nil {
		return row, refusal
	}
	id, ok := django.ParseInt(idText)
	if !ok {
		return row, refuse(http.StatusNotFound, "Not found.")
	}
	if row = r.server.get(m.Path, id); !row.exists() || !allOf(chosen.tests)(row) {
		return row, refuse(http.StatusNotFound, "No %s matches the given query.", m.Model)
	}
	return row, nil
}

func (m *model) get(r *request, id string) *response {
	row, refusal := m.lookup(r, id)
	if refusal != nil {
		return refusal
	}
	return m.show(r, row)
}

func (m *model) show(r *request, row object) *response {
	e := r.encoder()
	e.columns(row, m.shown(m.view(r)))
	return &response{status: http.StatusOK, body: e.buf, etag: r.server.etag(row)}
}

func (m *model) list(r *request) *response {
	chosen, refusal := m.selection(r)
	if refusal != nil {
		return refusal
	}
	rows := r.server.selected(m.Path, chosen)

	limit := r.limit()
	if r.query.Has("start") {
		return m.cursorPage(r, rows, limit)
	}
	return m.offsetPage(r, r.server.inOrder(rows, m.ordering(r)...), limit)
}

// limit returns the size of a page.
func (r *request) limit() int {
	n, ok := django.ParseInt(last(r.query["limit"]))
	if !ok || n < 0 {
		return defaultPageSize
	}
	return min(cmp.Or(n, maxPageSize), maxPageSize)
}

func (m *model) offsetPage(r *request, rows []object, limit int) *response {
	offset, _ := django.ParseInt(last(r.query["offset"]))
	offset = max(offset, 0)
	next, previous := "null", "null"
	if offset < len(rows)-limit {
		next = r.pageLink(limit, "offset", offset+limit)
	}
	if offset > 0 {
		previous = r.pageLink(limit, "offset", offset-limit)
	}
	page := rows[min(offset, len(rows)):]
	return m.page(r, strconv.Itoa(len(rows)), next, previous, page[:min(limit, len(page))])
}

func byID(a, b object) int { return cmp.Compare(a.ID, b.ID) }

// cursorPage goes by ID.
func (m *model) cursorPage(r *request, rows []object, limit int) *response {
	start, ok := django.ParseInt(last(r.query["start"]))
	switch {
	case !ok || start < 0:
		return reply(http.StatusBadRequest, []string{"Invalid 'start' parameter: must be a non-negative integer."})
	case r.query.Has("offset"):
		return reply(http.StatusBadRequest, []string{"'start' and 'offset' are mutually exclusive."})
	case r.query.Has("ordering"):
		return reply(http.StatusBadRequest, []string{"Ordering cannot be specified in conjunction with cursor-based pagination."})
	}
	rows = slices.DeleteFunc(rows, func(row object) bool { return row.ID < start })
	slices.SortFunc(rows, byID)
	next := "null"
	if len(rows) >= limit {
		rows = rows[:limit]
		next = r.pageLink(limit, "start", rows[limit-1].ID+1)
	}
	return m.page(r, "null", next, "null", rows)
}

// page takes count, next and previous as JSON.
func (m *model) page(r *request, count, next, previous string, rows []object) *response {
	e := r.encoder()
	e.raw(`{"count":` + count + `,"next":` + next + `,"previous":` + previous + `,"results":`)
	e.rows(rows, m.shown(m.view(r)))
	e.raw("}")
	return &response{status: http.StatusOK, body: e.buf}
}

// pageLink returns, as JSON, the request's URL at another position. The first page has no position.
func (r *request) pageLink(limit int, key string, position int) string {
	query := maps.Clone(r.query)
	query.Set("limit", strconv.Itoa(limit))
	query.Del(key)
	if position > 0 {
		query.Set(key, strconv.Itoa(position))
	}
	return marshal(r.server.options.BaseURL + r.URL.Path + "?" + query.Encode())
}

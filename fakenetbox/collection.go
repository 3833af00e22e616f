package fakenetbox

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
)

const (
	defaultPageSize = 50
	maxPageSize     = 1000
)

// collection describes one of NetBox's endpoints.
type collection[T object] struct {
	kind *kinds.Kind
	rows func(*store) *table[T]
	// filters are those with rules of their own. The kind's others come from tableFilter.
	filters map[string]filter[T]
	// order is the default order. It must leave no ties.
	order func(a, b T) int
	// orderings are the fields that "?ordering=" does not sort by their bare value.
	orderings map[string]func(a, b T) int
	// blank returns a new object with NetBox's defaults.
	blank func() T
	// read applies a body's fields to an object, which it may leave half changed if the form fails.
	// The fields that it leaves are stored if plain names them. See form.rest for the others.
	read  func(*form, T)
	plain []string
	// check, if set, applies the rules that span fields, once each field is valid.
	check func(*form, T)
	// created, if set, makes the changes to other objects that a new one brings.
	created func(*request, T)
	// release detaches an object that is about to be deleted, or names the objects that forbid it.
	release func(*request, T) (holders []string)
}

// serve answers for the list if id is empty, and otherwise for one object.
func (c *collection[T]) serve(r *request, id string) *response {
	switch {
	case r.Method == http.MethodOptions:
		return r.describe(c.kind, id)
	case r.query.Has("export"):
		return r.lack(`the parameter "export"`)
	case !r.reads():
		return c.write(r, id)
	case id == "":
		return c.list(r)
	}
	return c.get(r, id)
}

// inOrder returns every object, in the default order.
func (c *collection[T]) inOrder(db *store) []stored {
	rows := slices.Clone(*c.rows(db))
	slices.SortFunc(rows, c.order)
	return rows.all()
}

// view returns the request's choice of fields. A write ignores "brief".
func (c *collection[T]) view(r *request) view {
	if r.Method != http.MethodGet {
		return viewOf(r.query, nil)
	}
	return viewOf(r.query, c.kind.Brief)
}

// lookup finds the object that a URL names. The query's filters apply to it too.
func (c *collection[T]) lookup(r *request, idText string) (row T, refusal *response) {
	matches, refusal := c.matcher(r)
	if refusal != nil {
		return row, refusal
	}
	id, ok := django.ParseInt(idText)
	if !ok {
		return row, refuse(http.StatusNotFound, "Not found.")
	}
	if row, ok = c.rows(&r.server.store).find(id); !ok || !matches(row) {
		return row, refuse(http.StatusNotFound, "No %s matches the given query.", c.kind.Model)
	}
	return row, nil
}

func (c *collection[T]) get(r *request, id string) *response {
	row, refusal := c.lookup(r, id)
	if refusal != nil {
		return refusal
	}
	return c.show(r, row)
}

func (c *collection[T]) show(r *request, row T) *response {
	e := r.encoder()
	e.object(c.view(r), false, row.encode)
	res := &response{status: http.StatusOK, body: e.buf}
	if !row.base().updated.IsZero() {
		res.etag = row.base().etag()
	}
	return res
}

func (c *collection[T]) list(r *request) *response {
	matches, refusal := c.matcher(r)
	if refusal != nil {
		return refusal
	}
	rows := c.rows(&r.server.store).where(matches)

	limit := r.limit()
	if r.query.Has("start") {
		return c.cursorPage(r, rows, limit)
	}
	slices.SortFunc(rows, c.ordering(r))
	return c.offsetPage(r, rows, limit)
}

// limit returns the size of a page.
func (r *request) limit() int {
	n, ok := django.ParseInt(last(r.query["limit"]))
	if !ok || n < 0 {
		return defaultPageSize
	}
	return min(cmp.Or(n, maxPageSize), maxPageSize)
}

func (c *collection[T]) offsetPage(r *request, rows []T, limit int) *response {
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
	return c.page(r, strconv.Itoa(len(rows)), next, previous, page[:min(limit, len(page))])
}

// cursorPage takes the rows in order of ID.
func (c *collection[T]) cursorPage(r *request, rows []T, limit int) *response {
	start, ok := django.ParseInt(last(r.query["start"]))
	switch {
	case !ok || start < 0:
		return reply(http.StatusBadRequest, []string{"Invalid 'start' parameter: must be a non-negative integer."})
	case r.query.Has("offset"):
		return reply(http.StatusBadRequest, []string{"'start' and 'offset' are mutually exclusive."})
	case r.query.Has("ordering"):
		return reply(http.StatusBadRequest, []string{"Ordering cannot be specified in conjunction with cursor-based pagination."})
	}
	rows = slices.DeleteFunc(rows, func(row T) bool { return row.base().id < start })
	next := "null"
	if len(rows) >= limit {
		rows = rows[:limit]
		next = r.pageLink(limit, "start", rows[limit-1].base().id+1)
	}
	return c.page(r, "null", next, "null", rows)
}

// page takes count, next and previous as JSON.
func (c *collection[T]) page(r *request, count, next, previous string, rows []T) *response {
	e := r.encoder()
	e.raw(`{"count":` + count + `,"next":` + next + `,"previous":` + previous + `,"results":`)
	encodeList(e, rows, c.view(r), false)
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

package fakenetbox

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	defaultPageSize = 50
	maxPageSize     = 1000
)

// collection describes one of NetBox's endpoints.
type collection[T object] struct {
	model             string // as a 404 names it
	objectType, title string // as the change log names it
	rows              func(*store) *table[T]
	filters           map[string]filter[T]
	// order is the default order. It must leave no ties.
	order func(a, b T) int
	// orderings are the fields that "?ordering=" knows.
	orderings map[string]func(a, b T) int
	// blank returns a new object with NetBox's defaults.
	blank func() T
	// edit applies a body to an object, which it may leave half changed if the form fails. It is
	// nil for a read-only collection.
	edit func(*form, T)
	// release detaches an object that is about to be deleted, or names the objects that forbid it.
	release func(*request, T) (holders []string)
}

// handler serves the list if id is empty, and otherwise one object.
func (c *collection[T]) handler(id string) func(*request) *response {
	return func(r *request) *response {
		switch {
		case !r.reads():
			return c.write(r, id)
		case id == "":
			return c.list(r)
		}
		return c.get(r, id)
	}
}

// view returns the request's choice of fields. A write ignores "brief".
func (c *collection[T]) view(r *request) view {
	if r.Method != http.MethodGet {
		return viewOf(r.query, nil)
	}
	var none T
	return viewOf(r.query, none.briefFields())
}

// lookup finds the object that a URL names. The query's filters apply to it too.
func (c *collection[T]) lookup(r *request, idText string) (row T, refusal *response) {
	matches, refusal := c.matcher(r)
	if refusal != nil {
		return row, refusal
	}
	id, ok := parseInt(idText)
	if !ok {
		return row, refuse(http.StatusNotFound, "Not found.")
	}
	if row, ok = c.rows(&r.server.store).find(id); !ok || !matches(row) {
		return row, refuse(http.StatusNotFound, "No %s matches the given query.", c.model)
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

	limit := defaultPageSize
	if n, ok := parseInt(last(r.query["limit"])); ok && n > 0 {
		limit = min(n, maxPageSize)
	} else if ok && n == 0 {
		limit = maxPageSize
	}
	if r.query.Has("start") {
		return c.cursorPage(r, rows, limit)
	}
	slices.SortFunc(rows, c.ordering(last(r.query["ordering"])))
	return c.offsetPage(r, rows, limit)
}

// ordering sorts by the known fields in a list like "-vid,name", and then in the default order.
func (c *collection[T]) ordering(fields string) func(a, b T) int {
	if fields == "" {
		return c.order
	}
	return func(a, b T) int {
		for field := range strings.SplitSeq(fields, ",") {
			name, descending := strings.CutPrefix(strings.TrimSpace(field), "-")
			compare := c.orderings[name]
			if compare == nil || compare(a, b) == 0 {
				continue
			}
			if descending {
				return compare(b, a)
			}
			return compare(a, b)
		}
		return c.order(a, b)
	}
}

func (c *collection[T]) offsetPage(r *request, rows []T, limit int) *response {
	offset, _ := parseInt(last(r.query["offset"]))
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
	start, ok := parseInt(last(r.query["start"]))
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

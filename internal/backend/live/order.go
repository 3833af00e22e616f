package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/backend/rest"
	"vlanbench/internal/django"
)

// sortsByID reports whether a list is asked for in the order of its IDs. Pinned
// IDs make the script's order differ from NetBox's.
func sortsByID(r rest.Request) bool {
	query := django.ParseQuery(r.Query)
	first, _, _ := strings.Cut(query.Get("ordering"), ",")
	return query.Has("start") || strings.TrimPrefix(first, "-") == "id"
}

// listByID answers such a request, which has been translated. NetBox judges it
// and sizes the page; the objects on the page are then chosen here.
func (t *translation) listByID(ctx context.Context, kind rest.Kind, r rest.Request) (rest.Response, error) {
	query := django.ParseQuery(r.Query)
	start, cursor := rest.ParseID(query.Get("start"))
	if cursor && start > 0 {
		query.Set("start", "0")
	}
	r.Query = query.Encode()
	answer, err := t.exchange(ctx, r)
	if err != nil || !answer.OK() {
		return answer, err
	}
	page := gjson.ParseBytes(answer.Body)
	ids, err := t.matching(ctx, kind, query)
	if err != nil {
		return answer, err
	}
	offset, _ := rest.ParseID(query.Get("offset"))
	ids = slices.DeleteFunc(ids[min(max(offset, 0), len(ids)):], func(id int) bool { return cursor && t.scriptID(kind, id) < start })
	size := min(len(page.Get("results").Array()), len(ids))
	results, err := t.fetch(ctx, kind, query, ids[:size])
	answer.Body = []byte(rewrite(page, func(name string, member gjson.Result) value {
		switch {
		case name == "results":
			return array(results)
		case name != "next" || !cursor:
			return value(member.Raw)
		case size == len(ids):
			return null
		}
		return text(fmt.Sprintf("?limit=%d&start=%d", size, t.scriptID(kind, ids[size-1])+1))
	}))
	return answer, err
}

// matching returns NetBox's IDs of all that a query finds, in the order that
// it asks for.
func (t *translation) matching(ctx context.Context, kind rest.Kind, query url.Values) ([]int, error) {
	filters := maps.Clone(query)
	for _, name := range []string{"limit", "offset", "start"} {
		filters.Del(name)
	}
	filters.Set("fields", "id")
	found, err := t.netbox.server.list(ctx, kind, filters)
	ids := convert(found, idOf)
	slices.SortFunc(ids, func(a, b int) int { return cmp.Compare(t.scriptID(kind, a), t.scriptID(kind, b)) })
	if strings.HasPrefix(query.Get("ordering"), "-") {
		slices.Reverse(ids)
	}
	return ids, err
}

// fetch reads objects in the given order, with the fields that a query asks for.
func (t *translation) fetch(ctx context.Context, kind rest.Kind, query url.Values, ids []int) ([]value, error) {
	objects := map[int]value{}
	for batch := range slices.Chunk(slices.Sorted(slices.Values(ids)), batchSize) {
		found, err := t.netbox.server.list(ctx, kind, url.Values{
			"id": convert(batch, strconv.Itoa), "ordering": {"id"}, "fields": query["fields"], "omit": query["omit"], "brief": query["brief"],
		})
		if err != nil {
			return nil, err
		}
		if len(found) != len(batch) {
			return nil, fmt.Errorf("NetBox listed %d of %d objects in %s", len(found), len(batch), kind)
		}
		for i, object := range found {
			objects[batch[i]] = value(object.Raw)
		}
	}
	return convert(ids, func(id int) value { return objects[id] }), nil
}

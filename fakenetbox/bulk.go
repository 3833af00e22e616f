package fakenetbox

import (
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// itemError is one item's failure in a bulk request. It names the item by ID or else by position.
type itemError struct {
	Index  *int        `json:"index,omitempty"`
	ID     *int        `json:"id,omitempty"`
	Errors fieldErrors `json:"errors"`
}

func refuseItems(status int, failures []itemError, total int, what string) *response {
	return reply(status, struct {
		Detail string      `json:"detail"`
		Errors []itemError `json:"errors"`
	}{fmt.Sprintf("%d of %d objects %s.", len(failures), total, what), failures})
}

func (m *model) showMany(r *request, status int, rows []object) *response {
	e := r.encoder()
	e.rows(rows, m.shown(m.view(r)))
	return &response{status: status, body: e.buf}
}

func (m *model) createMany(r *request, items []gjson.Result) *response {
	var rows []object
	var failures []itemError
	for i, item := range items {
		row, problems := m.save(r, 0, item)
		if problems != nil {
			failures = append(failures, itemError{Index: &i, Errors: problems})
		}
		rows = append(rows, row)
	}
	if failures != nil {
		return refuseItems(http.StatusBadRequest, failures, len(items), "could not be created")
	}
	return m.showMany(r, http.StatusCreated, rows)
}

func (m *model) updateMany(r *request) *response {
	rows, bodies, refusal := m.targets(r)
	if refusal != nil {
		return refusal
	}
	var failures []itemError
	for _, row := range rows {
		id, stale := row.ID, r.precondition(row)
		if _, problems := m.save(r, id, bodies[id]); problems != nil {
			failures = append(failures, itemError{ID: &id, Errors: problems})
		} else if stale != nil {
			return stale
		}
	}
	if failures != nil {
		return refuseItems(http.StatusBadRequest, failures, len(rows), "could not be updated")
	}
	saved := collect.Map(rows, func(row object) object { return r.server.get(m.Path, row.ID) })
	return m.showMany(r, http.StatusOK, r.server.inOrder(saved))
}

func (m *model) deleteMany(r *request) *response {
	rows, bodies, refusal := m.targets(r)
	if refusal != nil {
		return refusal
	}
	var failures []itemError
	for _, row := range rows {
		if held := r.delete(row, bodies[row.ID]); held != nil {
			problem := fmt.Sprintf("Unable to delete: %d dependent object(s) prevent deletion.", len(held))
			failures = append(failures, itemError{ID: &row.ID, Errors: fieldErrors{world.WholeObject: {problem}}})
		}
	}
	if failures != nil {
		return refuseItems(http.StatusConflict, failures, len(rows), "could not be deleted")
	}
	return &response{status: http.StatusNoContent}
}

// targets returns the rows that a bulk body names, in the default order, and each one's item by ID.
// The query's filters do not narrow them.
func (m *model) targets(r *request) ([]object, map[int]gjson.Result, *response) {
	items, ids, refusal := r.bulkItems()
	if refusal != nil {
		return nil, nil, refusal
	}
	times, bodies := map[int]int{}, map[int]gjson.Result{}
	for _, id := range ids {
		times[id]++
	}
	var rows []object
	var repeated, missing []itemError
	for i, id := range ids {
		if bodies[id].Exists() {
			continue
		}
		bodies[id] = items[i]
		row := r.server.get(m.Path, id)
		switch {
		case times[id] > 1:
			problem := fmt.Sprintf("Each object may be specified only once; ID %d is listed %d times", id, times[id])
			repeated = append(repeated, itemError{ID: &id, Errors: fieldErrors{"id": {problem}}})
		case !row.exists():
			problem := fmt.Sprintf("Object with ID %d does not exist", id)
			missing = append(missing, itemError{ID: &id, Errors: fieldErrors{"id": {problem}}})
		default:
			rows = append(rows, row)
		}
	}
	if repeated != nil {
		return nil, nil, refuseItems(http.StatusBadRequest, repeated, len(ids), "are listed more than once")
	}
	if missing != nil {
		return nil, nil, refuseItems(http.StatusBadRequest, missing, len(ids), "could not be found")
	}
	return r.server.inOrder(rows), bodies, nil
}

// bulkItems returns the items of a bulk PUT, PATCH or DELETE, and the ID that each names.
func (r *request) bulkItems() (items []gjson.Result, ids []int, refusal *response) {
	body, refusal := r.json()
	switch {
	case refusal != nil:
		return nil, nil, refusal
	case body.String() == "" || body.IsObject() && len(body.Map()) == 0:
		return nil, nil, refuse(http.StatusBadRequest, "Expected a list of objects, but no data was submitted.")
	case !body.IsArray():
		return nil, nil, refuse(http.StatusBadRequest, "Expected a list of objects, but got %s.", typeName(body))
	}
	items = body.Array()
	ids = make([]int, len(items))
	var failures []itemError
	for i, item := range items {
		problems := notAnObject(item)
		if item.Type == gjson.Null {
			problems = fieldErrors{world.WholeObject: {"This field may not be null."}}
		} else if item.IsObject() {
			ids[i], problems = r.itemID(item)
		}
		if problems != nil {
			failures = append(failures, itemError{Index: &i, Errors: problems})
		}
	}
	if failures != nil {
		return nil, nil, refuseItems(http.StatusBadRequest, failures, len(items), "failed validation")
	}
	return items, ids, nil
}

func (r *request) itemID(item gjson.Result) (int, fieldErrors) {
	f := newForm(r, object{}, item, view{})
	v, given := f.given("id")
	id, whole := parseWhole(str(v))
	if !f.has("id") {
		f.fail("id", "This field is required.")
	} else if given && !whole {
		f.fail("id", "A valid integer is required.")
	}
	return id, f.problems
}

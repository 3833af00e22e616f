package fakenetbox

import (
	"cmp"
	"encoding/hex"
	"strings"
	"time"
)

const changesPath = "core/object-changes/"

// change is a record of the change log. It never changes, so clones share it.
type change struct {
	record
	action, requestID, message      string
	objectType, objectRepr, display string
	objectID                        int
	before, after                   string // JSON, or "" for none
	// encodeObject writes the object as it is now, or null if it has been deleted.
	encodeObject func(*encoder)
}

var changeActions = choices{{"create", "Created"}, {"update", "Updated"}, {"delete", "Deleted"}}

var changes = &collection[*change]{
	model: "ObjectChange",
	rows:  func(db *store) *table[*change] { return &db.changes },
	order: func(a, b *change) int { return byID(b, a) },
	orderings: map[string]func(a, b *change) int{
		"id":                byID[*change],
		"time":              byID[*change],
		"changed_object_id": by(func(c *change) int { return c.objectID }),
	},
	filters: map[string]filter[*change]{
		"q":                   searchFilter(func(c *change, q string) bool { return mentions(q, userName, c.objectRepr, c.message) }),
		"id":                  numberFilter(idOf[*change]),
		"action":              choiceFilter(changeActions, func(c *change) string { return c.action }, nil),
		"changed_object_type": plain(caseless(textFilter(func(c *change) string { return c.objectType }))),
		"changed_object_id":   numberFilter(func(c *change) int { return c.objectID }),
		"object_repr":         textFilter(func(c *change) string { return c.objectRepr }),
		"request_id":          plain(requestIDFilter),
		"user_name":           textFilter(always[*change](userName)),
		"time_after":          timeFilter(func(t, bound time.Time) bool { return !t.Before(bound) }),
		"time_before":         timeFilter(func(t, bound time.Time) bool { return !t.After(bound) }),
		"user":                keyFilter(func(_ *store, name string) bool { return name == userName }, always[*change](userName)),
		"user_id":             idFilter(func(_ *store, id int) bool { return id == 1 }, func(*change) int { return 1 }),
	},
}

func requestIDFilter(c condition) (func(*change) bool, string) {
	digits := func(id string) string { return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(id)), "-", "") }
	wanted := digits(last(c.values))
	if wanted == "" {
		return nil, ""
	}
	if id, err := hex.DecodeString(wanted); err != nil || len(id) != 16 {
		return nil, "Enter a valid UUID."
	}
	return func(row *change) bool { return digits(row.requestID) == wanted }, ""
}

func timeFilter(within func(t, bound time.Time) bool) filter[*change] {
	layouts := []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}
	return plain(func(c condition) (func(*change) bool, string) {
		value := strings.Replace(strings.TrimSpace(last(c.values)), " ", "T", 1)
		if value == "" {
			return nil, ""
		}
		for _, layout := range layouts {
			if bound, err := time.Parse(layout, value); err == nil {
				return func(row *change) bool { return within(row.created, bound) }, ""
			}
		}
		return nil, "Enter a valid date/time."
	})
}

// snapshot returns an object's fields as JSON.
func (r *request) snapshot(fields func(*encoder)) string {
	e := r.encoder()
	e.object(view{}, true, fields)
	return string(e.buf)
}

// log completes a change and appends it to the change log.
func (c *collection[T]) log(r *request, row T, entry *change) {
	s, id := r.server, row.base().id
	entry.id, entry.created, entry.requestID = len(s.changes)+1, s.stamp(), r.id
	entry.objectType, entry.objectID, entry.objectRepr = c.objectType, id, row.String()
	entry.display = c.title + " " + entry.objectRepr + " " + strings.ToLower(changeActions.label(entry.action)) + " by " + userName
	entry.encodeObject = func(e *encoder) {
		current, _ := c.rows(e.store).find(id)
		encodeReference(e, "changed_object", current)
	}
	s.changes = append(s.changes, entry)
}

func (c *change) String() string { return c.display }

// snapshot is empty because changes to the change log are not logged.
func (*change) snapshot(*encoder) {}

// briefFields is nil because NetBox has no brief form of a change.
func (*change) briefFields() []string { return nil }

func (c *change) encode(e *encoder) {
	e.int("id", c.id)
	e.link("url", "/api/", changesPath, c.id)
	e.link("display_url", "/", "core/changelog/", c.id)
	e.string("display", c.String())
	e.time("time", c.created)
	e.inline("user", encodeUser)
	e.string("user_name", userName)
	e.string("request_id", c.requestID)
	e.choice("action", changeActions, c.action)
	e.string("changed_object_type", c.objectType)
	e.int("changed_object_id", c.objectID)
	c.encodeObject(e)
	e.string("object_repr", c.objectRepr)
	e.string("message", c.message)
	e.fixed(cmp.Or(c.before, "null"), "prechange_data")
	e.fixed(cmp.Or(c.after, "null"), "postchange_data")
}

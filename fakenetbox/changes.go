package fakenetbox

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

// change is a record of the change log. It never changes, so clones share it.
type change struct {
	record
	action, requestID, message string
	objectKind                 *kinds.Kind
	objectID                   int
	objectRepr                 string
	// deviceID is set for a change to an interface, whose device is the "related object".
	deviceID      int
	before, after string // JSON, or "" for none
}

var changeActions = changeKind.Field("action").Choices

var changes = &collection[*change]{
	kind:      changeKind,
	rows:      func(db *store) *table[*change] { return &db.changes },
	order:     func(a, b *change) int { return byID(b, a) },
	orderings: map[string]func(a, b *change) int{"time": byID[*change]},
	filters: map[string]filter[*change]{
		"q":                   searchFilter(func(c *change, q string) bool { return mentions(q, userName, c.objectRepr, c.message) }),
		"changed_object_type": caseless(textFilter(func(c *change) string { return c.objectKind.ObjectType })),
		"related_object_type": caseless(textFilter((*change).relatedType)),
		"related_object_id":   numberFilter(func(c *change) int { return c.deviceID }),
		"request_id":          requestIDFilter,
		"user":                userNameFilter[*change](),
		"user_id":             userIDFilter[*change](),
	},
}

func userNameFilter[T any]() filter[T] {
	return keyFilter(func(_ *store, name string) bool { return name == userName }, always[T](userName))
}

func userIDFilter[T any]() filter[T] {
	return idFilter(func(_ *store, id int) bool { return id == userID }, func(T) int { return userID })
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

// byRequestFilter selects the objects to which a request did one of the actions.
func byRequestFilter[T object](actions ...string) filter[T] {
	return func(c condition) (func(T) bool, string) {
		inRequest, problem := requestIDFilter(c)
		if inRequest == nil {
			return nil, problem
		}
		made := c.changes.where(inRequest)
		return func(row T) bool {
			return slices.ContainsFunc(made, func(ch *change) bool { return ch.concerns(row) && slices.Contains(actions, ch.action) })
		}, ""
	}
}

// snapshot returns an object's fields as JSON.
func (r *request) snapshot(fields func(*encoder)) string {
	e := r.encoder()
	e.object(view{}, true, fields)
	return string(e.buf)
}

// log completes a change and appends it to the change log.
func (r *request) log(row stored, entry *change) {
	s := r.server
	entry.id, entry.created, entry.requestID = len(s.changes)+1, s.stamp(), r.id
	entry.objectKind, entry.objectID, entry.objectRepr = row.kind(), row.base().id, row.String()
	if p, ok := row.(*port); ok {
		entry.deviceID = p.device.id
	}
	s.changes = append(s.changes, entry)
}

// amend changes an object as the side effect of a write to another, and logs that.
func (r *request) amend(row stored, edit func()) {
	before := r.snapshot(row.snapshot)
	edit()
	r.log(row, &change{action: "update", before: before, after: r.snapshot(row.snapshot)})
}

// resave is amend for a change to one of the object's own columns, which gives it a new ETag too.
func (r *request) resave(row stored, edit func()) {
	r.amend(row, edit)
	row.base().updated = r.server.stamp()
}

func (c *change) concerns(o stored) bool {
	return c.objectKind == o.kind() && c.objectID == o.base().id
}

func (c *change) relatedType() string {
	if c.deviceID == 0 {
		return ""
	}
	return deviceKind.ObjectType
}

func (*change) kind() *kinds.Kind { return changeKind }

func (c *change) String() string {
	app, _, _ := strings.Cut(c.objectKind.ObjectType, ".")
	return fmt.Sprintf("%s | %s %s %s by %s", strings.Replace(strings.ToUpper(app), "EXTRAS", "Extras", 1),
		c.objectKind.Noun, c.objectRepr, strings.ToLower(changeActions.Label(c.action)), userName)
}

// snapshot is empty because changes to the change log are not logged.
func (*change) snapshot(*encoder) {}

func (c *change) encode(e *encoder) {
	e.int("id", c.id)
	e.link("url", "/api/", kinds.Changes, c.id)
	e.link("display_url", "/", "core/changelog", c.id)
	e.string("display", c.String())
	e.time("time", c.created)
	e.inline("user", encodeUser)
	e.string("user_name", userName)
	e.string("request_id", c.requestID)
	e.choice("action", changeActions, c.action)
	e.string("changed_object_type", c.objectKind.ObjectType)
	e.int("changed_object_id", c.objectID)
	e.brief("changed_object", e.table(c.objectKind.Path).get(c.objectID))
	e.string("object_repr", c.objectRepr)
	e.string("message", c.message)
	e.fixed(cmp.Or(c.before, "null"), "prechange_data")
	e.fixed(cmp.Or(c.after, "null"), "postchange_data")
}

package sealedplan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

func (t *transaction) create(ctx context.Context, w *write, purpose string) error {
	made, err := t.netbox.create(ctx, w, purpose)
	if made.isNew() {
		return err
	}
	t.undo = append(t.undo, undoStep{made.String(), func(ctx context.Context) error {
		return t.netbox.persist(ctx, func() error { return t.netbox.takeBack(ctx, made, "undo: "+purpose) })
	}})
	t.ids, w.id = append(t.ids, string(w.id), string(made.id)), made.id
	if w.pool != nil {
		t.keys += fmt.Sprintf(" NetBox chose %s.", made)
	}
	if !w.shownBy(made.fields) {
		return errNotStored
	}
	// NetBox lets some keys repeat, such as a VID outside a group, so a race shows only now.
	rivals, err := newPlanner(t.netbox, reading{}).rivals(ctx, w)
	if err != nil {
		return doubt{err}
	}
	if slices.ContainsFunc(rivals, func(o object) bool { return !o.sameAs(made) }) {
		return errConflict
	}
	return nil
}

// create sends one request, and never a second: that could make a second object. If the answer is lost, the
// change log tells which object is ours. It returns the zero object if none was stored.
func (c *client) create(ctx context.Context, w *write, purpose string) (object, error) {
	target, sent, note := w.kind.list(), w.want, c.note(purpose)
	if w.pool != nil {
		target = w.pool.url() + allocators[w.kind.name]
	}
	if w.length != 0 {
		sent = fields{"prefix_length": value(strconv.Itoa(w.length))}.over(sent)
	}
	answer, writeErr := c.send(ctx, http.MethodPost, target, "", sent.body(note))
	if refused(writeErr) {
		return object{}, writeErr
	}
	var (
		err   error
		found []object
		id    = value(gjson.GetBytes(answer.Body, "id").Raw)
	)
	if writeErr != nil || id == "" {
		var ours logEntry
		ours, err = c.logged(ctx, w.kind, url.Values{"action": {actionCreate}}, note)
		id = value(ours.Object)
	}
	if err == nil {
		err = c.persist(ctx, func() (err error) {
			if found, err = c.listByID(ctx, w.kind, id); err == nil && len(found) == 0 {
				return errLagging
			}
			return err
		})
	}
	switch {
	case errors.Is(err, errLagging):
		return object{}, cmp.Or(writeErr, errNotStored)
	case err != nil:
		return object{}, doubt{err}
	}
	return found[0], nil
}

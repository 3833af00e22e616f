package sealedplan

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
)

// delete removes objects of one kind, if nothing has come to use them or to belong to them since they were shown.
func (t *transaction) delete(ctx context.Context, writes []*write, purpose string) error {
	now := newPlanner(t.netbox, reading{})
	now.writes = writes
	var objects []object
	for _, w := range writes {
		if err := now.checkUnused(ctx, w.object, actionDelete); err != nil {
			return err
		}
		losses, err := now.losses(ctx, w.object)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(losses, func(o object) bool { return !slices.ContainsFunc(w.losses, o.sameAs) }) {
			return errConflict
		}
		o := w.object
		if len(t.writes) > 1 {
			o.etag = "" // Our own earlier writes may have changed it.
		}
		objects = append(objects, o)
	}
	err := t.netbox.delete(ctx, objects, purpose)
	switch w := writes[0]; {
	case err != nil:
	case w.makesRoom && w.kind.name == kindCable:
		t.undo = append(t.undo, undoStep{w.String(), func(ctx context.Context) error { return t.netbox.recable(ctx, w.object, "undo: "+purpose) }})
	default:
		t.deleted = append(t.deleted, listed(writes))
	}
	return err
}

var cableFields = slices.Concat(cableEnds,
	[]string{"type", "status", "profile", "tenant", "label", "color", "length", "length_unit", "description", "comments", fieldTags})

// recable makes a deleted cable again, with a new ID. Nothing else refers to a cable, and a second one
// cannot be stored on the same ports, so this may be tried again.
func (c *client) recable(ctx context.Context, cable object, purpose string) error {
	w := newWrite(actionCreate, cable)
	for field, v := range cable.fields {
		if !v.empty() && (slices.Contains(cableFields, field) || strings.HasPrefix(field, customPrefix)) {
			w.want[field] = v
		}
	}
	return c.persist(ctx, func() error {
		_, err := c.create(ctx, w, purpose)
		return err
	})
}

// takeBack deletes an object that we created, unless someone has built on it.
func (c *client) takeBack(ctx context.Context, o object, purpose string) error {
	linked, err := newPlanner(c, reading{}).linked(ctx, o, slices.Concat(o.kind.usedBy, o.kind.owns))
	if err != nil {
		return err
	}
	// NetBox itself gives a new device the interfaces of its type.
	if slices.ContainsFunc(linked, func(other object) bool { return o.kind.name != kindDevice || other.kind.name != kindInterface }) {
		return errors.New("it is in use")
	}
	return c.delete(ctx, []object{o}, purpose)
}

// delete makes one request, which NetBox carries out wholly or not at all.
func (c *client) delete(ctx context.Context, objects []object, purpose string) error {
	var (
		first = objects[0]
		ids   []value
		items []map[string]any
	)
	for _, o := range objects {
		ids, items = append(ids, o.id), append(items, fields{"id": o.id}.body(c.note(purpose)))
	}
	var writeErr error
	if len(objects) == 1 {
		_, writeErr = c.send(ctx, http.MethodDelete, first.url(), first.etag, fields{}.body(c.note(purpose)))
	} else {
		_, writeErr = c.send(ctx, http.MethodDelete, first.kind.list(), "", items)
	}
	if statusOf(writeErr) == http.StatusPreconditionFailed {
		return errConflict
	}
	err := c.persist(ctx, func() error {
		left, err := c.listByID(ctx, first.kind, ids...)
		if err == nil && len(left) > 0 {
			return errLagging
		}
		return err
	})
	if errors.Is(err, errLagging) {
		return cmp.Or(writeErr, errNotStored)
	} else if err != nil {
		return doubt{err}
	}
	return nil
}

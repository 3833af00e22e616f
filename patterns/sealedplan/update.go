package sealedplan

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

func (t *transaction) update(ctx context.Context, w *write, earlier []*write, purpose string) error {
	was := w.object
	// An object has no ETag until it is created, and a write to another kind can give it a new one, as a cable does its ports.
	if was.isNew() || slices.ContainsFunc(earlier, func(e *write) bool { return e.kind.name == kindCable || e.kind.name == was.kind.parent }) {
		now, err := t.netbox.read(ctx, was)
		if err != nil {
			return err
		}
		if !was.isNew() && (!now.fields.pick(w.want).equal(was.fields.pick(w.want)) || checkUnmarked(now) != nil) {
			return errConflict
		}
		was = now
	}
	left, err := t.netbox.update(ctx, was, w.want, purpose)
	if !left.equal(was.fields.pick(w.want)) {
		t.undo = append(t.undo, undoStep{w.String(), func(ctx context.Context) error { return t.netbox.restore(ctx, was, left, purpose) }})
	}
	return err
}

// update gives an object some values if it is still as it was read. It returns the values that this write
// left, which it finds out for itself, since the answer to a write may be lost or wrong.
func (c *client) update(ctx context.Context, was object, want fields, purpose string) (left fields, err error) {
	note, left := c.note(purpose), was.fields.pick(want)
	if left.equal(want) {
		return left, nil
	}
	answer, writeErr := c.send(ctx, http.MethodPatch, was.url(), was.etag, differing(left, want).body(note))
	if statusOf(writeErr) == http.StatusPreconditionFailed {
		return left, errConflict
	} else if refused(writeErr) {
		return left, writeErr
	}

	var now object
	err = c.persist(ctx, func() (err error) {
		if now, err = c.read(ctx, was); err == nil && now.fields["last_updated"] == was.fields["last_updated"] {
			return errLagging
		}
		return err
	})
	claimed := fieldsOf(was.kind, gjson.ParseBytes(answer.Body))
	if err == nil && now.fields["last_updated"] == claimed["last_updated"] && now.fields.pick(want).equal(claimed.pick(want)) {
		left = now.fields.pick(want)
	} else if err == nil {
		// The object alone cannot show whether a value was lost by our write or changed by a colleague.
		var ours logEntry
		if ours, err = c.logged(ctx, was.kind, since(was), note); err == nil {
			left = ours.values(was.kind, want)
		}
	}
	switch {
	case err != nil && !errors.Is(err, errLagging):
		return left, doubt{err}
	case left.equal(want):
		return left, nil
	case writeErr != nil:
		return left, writeErr
	}
	return left, errNotStored
}

// since filters the change log for the writes to an object from one of its versions on.
func since(was object) url.Values {
	return url.Values{"changed_object_id": {was.id.plain()}, "time_after": {was.fields["last_updated"].plain()}}
}

// values returns what a write left in the fields of like. The log has its own forms for an object's type and a
// cable's ends, so those are taken from like.
func (e logEntry) values(k *kind, like fields) fields {
	logged := fieldsOf(k, gjson.ParseBytes(e.After)).pick(like)
	for field, v := range logged {
		_, notNumber := strconv.ParseFloat(string(like[field]), 64)
		if field == "scope_type" || field == "assigned_object_type" || slices.Contains(cableEnds, field) {
			logged[field] = like[field]
		} else if notNumber == nil && !v.empty() {
			logged[field] = literal(gjson.Parse(v.plain())) // A decimal is logged as text.
		}
	}
	return logged
}

// restore takes back what our write did to an object, and leaves alone what anyone else has done since.
func (c *client) restore(ctx context.Context, was object, left fields, purpose string) error {
	before := was.fields.pick(left)
	return c.persist(ctx, func() error {
		now, err := c.read(ctx, was)
		if err != nil {
			return err
		}
		// A colleague who changed a value and then set it to ours again has made it theirs. Only the log shows that.
		entries, err := c.log(ctx, was.kind, since(was))
		if err != nil {
			return err
		}
		ours := slices.IndexFunc(entries, func(e logEntry) bool { return slices.Contains(c.notes, e.Message) })
		for _, theirs := range entries[:max(ours, 0)] {
			before = before.yielding(left, theirs.values(was.kind, left))
		}
		want := now.fields.pick(left).with(left, before)
		switch {
		case want.equal(now.fields.pick(left)):
			return nil
		case want[fieldMode].plain() != modeTagged && !want[fieldTagged].empty():
			return errors.New("someone else has changed the port so that it cannot be put back")
		}
		// An undo that goes wrong is itself the next thing to undo.
		before = want
		left, err = c.update(ctx, now, want, "undo: "+purpose)
		return err
	})
}

// with returns f after the change that leads from one state to another. A value that someone else has set
// in f since is left as it is.
func (f fields) with(from, to fields) fields {
	f = maps.Clone(f)
	for field, v := range f {
		if isSet(field) {
			f[field] = v.with(to[field].minus(from[field])...).without(from[field].minus(to[field])...)
		} else if v.is(from[field]) {
			f[field] = to[field]
		}
	}
	return f
}

// yielding returns the values to go back to from ours, once someone else has stored theirs. They are f, but
// with ours wherever the two differ, so that no undo touches what they have changed.
func (f fields) yielding(ours, theirs fields) fields {
	f = maps.Clone(f)
	for field, v := range f {
		if isSet(field) {
			f[field] = v.with(ours[field].minus(theirs[field])...).without(theirs[field].minus(ours[field])...)
		} else if !theirs[field].is(ours[field]) {
			f[field] = ours[field]
		}
	}
	return f
}

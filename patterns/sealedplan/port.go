package sealedplan

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"vlanbench/netbox"
	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/lookup"
)

// port is one version of an interface.
type port struct {
	lookup.Port
	LAG     ref    `json:"lag"`
	Tags    []ref  `json:"tags"`
	Updated string `json:"last_updated"`
}

const portFields = lookup.PortFields + ",lag,tags,last_updated"

// config is all that a plan changes on a port, in the form in which the change log stores it.
type config struct {
	Mode     string `json:"mode"`
	Untagged int    `json:"untagged_vlan"`
	Tagged   []int  `json:"tagged_vlans"`
}

func (p port) config() config { return config{p.Mode.Value, p.Untagged.ID, p.IDs()} }

func (c config) equal(other config) bool {
	return c.Mode == other.Mode && c.Untagged == other.Untagged && slices.Equal(c.Tagged, other.Tagged)
}

// with returns c after the change that leads from one config to another. A mode or an untagged VLAN that
// someone else has set in c since is left as it is.
func (c config) with(from, to config) config {
	if c.Mode == from.Mode {
		c.Mode = to.Mode
	}
	if c.Untagged == from.Untagged {
		c.Untagged = to.Untagged
	}
	c.Tagged = change.Without(change.With(c.Tagged, change.Without(to.Tagged, from.Tagged...)...), change.Without(from.Tagged, to.Tagged...)...)
	return c
}

// yielding returns the config to go back to from ours, once someone else has stored theirs. It is c, but
// with ours wherever they differ, so that no undo touches what they have changed.
func (c config) yielding(ours, theirs config) config {
	if theirs.Mode != ours.Mode {
		c.Mode = ours.Mode
	}
	if theirs.Untagged != ours.Untagged {
		c.Untagged = ours.Untagged
	}
	added, removed := change.Without(theirs.Tagged, ours.Tagged...), change.Without(ours.Tagged, theirs.Tagged...)
	c.Tagged = change.Without(change.With(c.Tagged, removed...), added...)
	return c
}

// patch holds only the fields that differ. An ID of 0 and a mode of "" are sent as null.
func patch(from, to config, note string) map[string]any {
	body := map[string]any{"changelog_message": note}
	if to.Mode != from.Mode {
		body["mode"] = orNull(to.Mode)
	}
	if to.Untagged != from.Untagged {
		body["untagged_vlan"] = orNull(to.Untagged)
	}
	if !slices.Equal(to.Tagged, from.Tagged) {
		body["tagged_vlans"] = append([]int{}, to.Tagged...)
	}
	return body
}

func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

func asPort(answer netbox.Response, err error) (p port, _ error) {
	if err != nil {
		return p, err
	}
	p.ETag = answer.Header.Get("ETag")
	err = json.Unmarshal(answer.Body, &p)
	return p, err
}

func (c *client) readPort(ctx context.Context, id int) (port, error) {
	return asPort(c.get(ctx, lookup.PortPath(strconv.Itoa(id))+"?fields="+portFields))
}

var (
	errConflict  = errors.New("someone else changed it first")
	errNotStored = errors.New("NetBox accepted the write, but did not store it as it was sent")
)

// doubt is the error of a write whose effect no read could establish.
type doubt struct{ error }

// writePort gives a port a config if it is still as it was read. It returns the config that this write
// left, which it finds out for itself, since the answer to a write may be lost or wrong.
func (c *client) writePort(ctx context.Context, was port, want config, purpose string) (left config, err error) {
	note, left := c.note(purpose), was.config()
	answer, writeErr := asPort(c.send(ctx, http.MethodPatch, lookup.PortPath(strconv.Itoa(was.ID)), was.ETag, patch(left, want, note)))
	if statusOf(writeErr) == http.StatusPreconditionFailed {
		return left, errConflict
	} else if refused(writeErr) {
		return left, writeErr
	}

	var now port
	err = c.persist(ctx, func() (err error) {
		if now, err = c.readPort(ctx, was.ID); err == nil && now.Updated == was.Updated {
			return errLagging
		}
		return err
	})
	if err == nil && now.Updated == answer.Updated && now.config().equal(answer.config()) {
		left = now.config()
	} else if err == nil {
		left, err = c.loggedAs(ctx, was, note)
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

// logEntry is a write to a port, as the change log has it.
type logEntry struct {
	Message string `json:"message"`
	After   config `json:"postchange_data"`
}

// logSince returns the writes to a port from one of its versions on, newest first.
func (c *client) logSince(ctx context.Context, was port) ([]logEntry, error) {
	query := idQuery("changed_object_id", was.ID)
	query.Set("changed_object_type", "dcim.interface")
	query.Set("time_after", was.Updated)
	return list[logEntry](ctx, c, "/api/core/object-changes/", "message,postchange_data", query)
}

// loggedAs finds our own write in the change log by its note. A port alone cannot show whether a VLAN was
// lost by that write or removed by a colleague. Given time, the log shows any write that changed something.
func (c *client) loggedAs(ctx context.Context, was port, note string) (left config, err error) {
	left = was.config()
	err = c.persist(ctx, func() error {
		entries, err := c.logSince(ctx, was)
		if i := slices.IndexFunc(entries, func(e logEntry) bool { return e.Message == note }); i >= 0 {
			left = entries[i].After
			slices.Sort(left.Tagged)
		} else if err == nil {
			return errLagging
		}
		return err
	})
	return left, err
}

// restorePort takes back what our write did to a port, and leaves alone what anyone else has done since.
func (c *client) restorePort(ctx context.Context, was port, left config, purpose string) error {
	before := was.config()
	return c.persist(ctx, func() error {
		now, err := c.readPort(ctx, was.ID)
		if err != nil {
			return err
		}
		// A colleague who changed a value and then set it to ours again has made it theirs. Only the log shows that.
		entries, err := c.logSince(ctx, was)
		if err != nil {
			return err
		}
		ours := slices.IndexFunc(entries, func(e logEntry) bool { return slices.Contains(c.notes, e.Message) })
		for _, theirs := range entries[:max(ours, 0)] {
			before = before.yielding(left, theirs.After)
		}
		want := now.config().with(left, before)
		switch {
		case want.equal(now.config()):
			return nil
		case want.Mode != modeTagged && len(want.Tagged) > 0:
			return errors.New("someone else has changed the port so that it cannot be put back")
		}
		// An undo that goes wrong is itself the next thing to undo.
		before = want
		left, err = c.writePort(ctx, now, want, "undo: "+purpose)
		return err
	})
}

package sealedplan

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/lookup"
)

// transaction carries a plan out, and keeps what is needed to take it back.
type transaction struct {
	*plan
	netbox *client
	// undo holds a step for each write that changed something, oldest first.
	undo []undoStep
	// unsure names the objects whose state no read could establish.
	unsure []string
}

type undoStep struct {
	object string
	run    func(context.Context) error
}

// apply makes the whole change or none of it. It returns nil if someone else changed a port first and
// all is as it was, so that the change can be planned again.
func apply(ctx context.Context, netbox *client, p *plan) *chat.Outcome {
	t := &transaction{plan: p, netbox: netbox}
	summary := p.summary()
	var err error
	for _, step := range []func(context.Context, string) error{t.createVLANs, t.changePorts, t.confirm, t.deleteVLANs} {
		if err = step(ctx, summary); err != nil {
			break
		}
	}
	if err == nil {
		return chat.Sayf(chat.Applied, "Done and verified: %s.", summary)
	}
	// Where a write may or may not have landed, an undo of the others could make things worse.
	if t.unsure != nil {
		return chat.Sayf(chat.Uncertain, "I could not confirm the change. Check %s by hand. %v", strings.Join(t.touched(), ", "), err)
	}
	var stuck []string
	for _, step := range slices.Backward(t.undo) {
		if step.run(ctx) != nil {
			stuck = append(stuck, step.object)
		}
	}
	switch {
	case stuck != nil:
		return chat.Sayf(chat.Uncertain, "The change failed, and I could not roll it back. Check %s by hand. %v", strings.Join(stuck, ", "), err)
	case errors.Is(err, errConflict):
		return nil
	case t.undo == nil:
		return chat.Sayf(chat.Failed, "The write failed with an error, and nothing was changed. %v", err)
	}
	return chat.Sayf(chat.Failed, "The change failed with an error, so all of it was rolled back. %v", err)
}

func (t *transaction) touched() []string {
	objects := slices.Clone(t.unsure)
	for _, step := range t.undo {
		objects = append(objects, step.object)
	}
	slices.Sort(objects)
	return slices.Compact(objects)
}

// failed adds the object's name to an error, and remembers it if the error is a doubt.
func (t *transaction) failed(object string, err error) error {
	if err == nil {
		return nil
	}
	if _, unsure := errors.AsType[doubt](err); unsure {
		t.unsure = append(t.unsure, object)
	}
	return fmt.Errorf("%s: %w", object, err)
}

func (t *transaction) createVLANs(ctx context.Context, purpose string) error {
	for _, v := range t.creates {
		object := fmt.Sprintf("VLAN %d", v.VID)
		id, err := t.netbox.createVLAN(ctx, v, purpose)
		if id != 0 {
			t.undo = append(t.undo, undoStep{object, func(ctx context.Context) error {
				return t.netbox.persist(ctx, func() error { return t.netbox.deleteUnused(ctx, []int{id}, "undo: "+purpose) })
			}})
		}
		if err != nil {
			return t.failed(object, err)
		}
		t.vids[id] = v.VID
		for _, c := range t.ports {
			if c.want.Untagged == v.ID {
				c.want.Untagged = id
			}
			if slices.Contains(c.want.Tagged, v.ID) {
				c.want.Tagged = change.With(change.Without(c.want.Tagged, v.ID), id)
				c.named = append(c.named, id)
			}
		}
	}
	return nil
}

func (t *transaction) changePorts(ctx context.Context, purpose string) error {
	for _, c := range t.ports {
		if c.idle() {
			continue
		}
		left, err := t.netbox.writePort(ctx, c.was, c.want, purpose)
		if !left.equal(c.was.config()) {
			t.undo = append(t.undo, undoStep{c.place(), func(ctx context.Context) error {
				return t.netbox.restorePort(ctx, c.was, left, purpose)
			}})
		}
		if err != nil {
			return t.failed(c.place(), err)
		}
	}
	return nil
}

// confirm has the last word on the ports. If-Match covers only a port, so the status of the VLANs is read
// once more. The ports are read last and together, so that the reply is true of one moment.
func (t *transaction) confirm(ctx context.Context, _ string) error {
	var vlanIDs, portIDs []int
	for _, c := range t.ports {
		vlanIDs, portIDs = change.With(vlanIDs, c.assigned()...), append(portIDs, c.was.ID)
	}
	vlans, err := listByID[vlan](ctx, t.netbox, vlansPath, lookup.VLANFields, vlanIDs)
	if err != nil {
		return t.failed("the VLANs", doubt{err})
	}
	if i := slices.IndexFunc(vlans, func(v vlan) bool { return v.Status.Value != statusActive }); i >= 0 {
		return fmt.Errorf("VLAN %d is now %s", vlans[i].VID, vlans[i].Status.Value)
	}
	ports, err := listByID[port](ctx, t.netbox, portsPath, portFields, portIDs)
	if err != nil {
		return t.failed("the ports", doubt{err})
	}
	for _, c := range t.ports {
		if !slices.ContainsFunc(ports, func(now port) bool { return now.ID == c.was.ID && c.shownBy(now.config()) }) {
			return t.failed(c.place(), errors.New("someone else has edited it in the meantime"))
		}
	}
	return nil
}

func (t *transaction) deleteVLANs(ctx context.Context, purpose string) error {
	if t.deletes == nil {
		return nil
	}
	var ids []int
	for _, v := range t.deletes {
		ids, t.vids[v.ID] = append(ids, v.ID), v.VID
	}
	return t.failed("VLAN "+t.numbers(ids...), t.netbox.deleteUnused(ctx, ids, purpose))
}

// createVLAN returns the ID of the VLAN if it was created, even along with an error.
func (c *client) createVLAN(ctx context.Context, v newVLAN, purpose string) (id int, err error) {
	answer, writeErr := c.send(ctx, http.MethodPost, vlansPath, "", struct {
		VID   int    `json:"vid"`
		Name  string `json:"name"`
		Site  int    `json:"site,omitempty"`
		Group int    `json:"group,omitempty"`
		Note  string `json:"changelog_message"`
	}{v.VID, v.Name, v.Site.ID, v.Group.ID, c.note(purpose)})
	if refused(writeErr) {
		return 0, writeErr
	}
	var claimed ref
	if writeErr == nil {
		writeErr = json.Unmarshal(answer.Body, &claimed)
	}
	// The plan found no VLAN with this VID, so one with its name is ours if the answer was lost.
	isOurs := func(found vlan) bool { return found.ID == claimed.ID || writeErr != nil && found.Name == v.Name }
	var there []vlan
	err = c.persist(ctx, func() (err error) {
		if there, err = c.vlans(ctx, idQuery("vid", v.VID)); err == nil {
			there, err = c.inScope(ctx, there, v.Site.ID, v.Group.ID)
		}
		if err == nil && !slices.ContainsFunc(v.rivals(there), isOurs) {
			return errLagging
		}
		return err
	})
	switch there = v.rivals(there); {
	case errors.Is(err, errLagging):
		return 0, cmp.Or(writeErr, errNotStored)
	case err != nil:
		return 0, doubt{err}
	case len(there) > 1:
		// Outside a group NetBox lets a VID repeat, so a race shows only now.
		return where(there, isOurs)[0].ID, errConflict
	}
	return there[0].ID, nil
}

// deleteUnused deletes VLANs in one request, which NetBox carries out wholly or not at all.
func (c *client) deleteUnused(ctx context.Context, ids []int, purpose string) error {
	type item struct {
		ID   int    `json:"id"`
		Note string `json:"changelog_message"`
	}
	var items []item
	for _, id := range ids {
		users, err := c.carriers(ctx, id)
		if err != nil {
			return err
		}
		if len(users) > 0 {
			return errors.New("it is in use")
		}
		items = append(items, item{id, c.note(purpose)})
	}
	_, writeErr := c.send(ctx, http.MethodDelete, vlansPath, "", items)
	err := c.persist(ctx, func() error {
		left, err := listByID[ref](ctx, c, vlansPath, "id", ids)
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

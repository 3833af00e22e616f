package sealedplan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"vlanbench/patterns/internal/chat"
)

// transaction carries a plan out, and keeps what is needed to take it back.
type transaction struct {
	*plan
	netbox *client
	// undo holds a step for each write that changed something, oldest first.
	undo []undoStep
	// unsure names the objects whose state no read could establish.
	unsure []string
	// deleted names what is gone for good.
	deleted []string
	// ids turns the placeholders of the objects created so far into their IDs, and keys says what NetBox chose.
	ids  []string
	keys string
}

type undoStep struct {
	object string
	run    func(context.Context) error
}

// apply makes the whole change or none of it. It returns nil if someone else changed an object first and
// all is as it was, so that the change can be planned again.
func apply(ctx context.Context, netbox *client, p *plan) *chat.Outcome {
	t := &transaction{plan: p, netbox: netbox}
	summary := p.summary()
	err := t.carryOut(ctx, summary)
	if err == nil {
		return chat.Sayf(chat.Applied, "Done and verified: %s.%s", summary, t.keys)
	}
	// Where a write may or may not have landed, an undo of the others could make things worse.
	if t.unsure != nil {
		return chat.Sayf(chat.Uncertain, "I could not confirm the change. Check %s by hand. %v", strings.Join(t.touched(), ", "), err)
	}
	stuck := t.deleted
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
	objects := slices.Concat(t.unsure, t.deleted)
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

// carryOut confirms all that can be undone before it makes the last deletions.
func (t *transaction) carryOut(ctx context.Context, purpose string) error {
	last := slices.IndexFunc(t.writes, func(w *write) bool { return w.action == actionDelete && !w.makesRoom })
	if last < 0 {
		last = len(t.writes)
	}
	for i, w := range t.writes[:last] {
		t.fillIn(w)
		var err error
		switch {
		case w.action == actionCreate:
			err = t.create(ctx, w, purpose)
		case w.action == actionDelete:
			err = t.delete(ctx, t.writes[i:i+1], purpose)
		case w.needed():
			err = t.update(ctx, w, t.writes[:i], purpose)
		}
		if err != nil {
			return t.failed(w.String(), err)
		}
	}
	if err := t.confirm(ctx, where(t.writes[:last], func(w *write) bool { return w.action != actionDelete })); err != nil {
		return err
	}
	for rest := t.writes[last:]; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].kind == rest[0].kind {
			n++
		}
		if err := t.delete(ctx, rest[:n], purpose); err != nil {
			return t.failed(listed(rest[:n]), err)
		}
		rest = rest[n:]
	}
	return nil
}

func listed(writes []*write) string {
	var names []string
	for _, w := range writes {
		names = append(names, w.String())
	}
	return strings.Join(names, ", ")
}

// fillIn gives a write the IDs of the objects that were created before it.
func (t *transaction) fillIn(w *write) {
	replacer := strings.NewReplacer(t.ids...)
	filled := func(v value) value { return value(replacer.Replace(string(v))) }
	w.id = filled(w.id)
	for field, v := range w.want {
		if w.want[field] = filled(v); isSet(field) {
			w.want[field] = w.want[field].with()
		}
	}
	for _, members := range w.named {
		for i, m := range members {
			members[i] = filled(m)
		}
	}
	for i, a := range w.assigned {
		w.assigned[i].to.id = filled(a.to.id)
	}
	if w.pool != nil {
		w.pool.id = filled(w.pool.id)
	}
}

// confirm has the last word on the writes. If-Match covers only the object written, so the status of the VLANs
// on ports is read once more. Each kind is then read in one request, so that the reply is true of one moment.
func (t *transaction) confirm(ctx context.Context, writes []*write) error {
	var vlanIDs []value
	for _, w := range writes {
		for _, a := range w.assigned {
			if w.kind.parent != "" && slices.Contains(vlanFields, a.field) {
				vlanIDs = append(vlanIDs, a.to.id)
			}
		}
	}
	vlans, err := t.netbox.listByID(ctx, kindNamed(kindVLAN), setOf(vlanIDs...).members()...)
	if err != nil {
		return t.failed("the VLANs", doubt{err})
	}
	for _, vlan := range vlans {
		if status := vlan.fields["status"].plain(); status != statusActive {
			return fmt.Errorf("%s is now %s", vlan, status)
		}
	}
	// A creation that is updated afterwards is confirmed as that update.
	writes = where(writes, func(w *write) bool { return w.action == actionUpdate || t.planned(actionUpdate, w.object) == nil })
	about, err := t.netbox.checkShown(ctx, writes)
	if err != nil && !errors.Is(err, errEdited) {
		err = doubt{err}
	}
	return t.failed(listed(about), err)
}

var errEdited = errors.New("someone else has edited it in the meantime")

// checkShown reads each kind in one request, and returns errEdited if an object is not as its write wants it.
// With any error come the writes that it is about.
func (c *client) checkShown(ctx context.Context, writes []*write) (about []*write, _ error) {
	for _, k := range kindTable {
		ofKind := where(writes, func(w *write) bool { return w.kind == k })
		var ids []value
		for _, w := range ofKind {
			ids = append(ids, w.id)
		}
		stored, err := c.listByID(ctx, k, ids...)
		if err != nil {
			return ofKind, err
		}
		for _, w := range ofKind {
			if !slices.ContainsFunc(stored, func(now object) bool { return now.id == w.id && w.shownBy(now.fields) }) {
				return []*write{w}, errEdited
			}
		}
	}
	return nil, nil
}

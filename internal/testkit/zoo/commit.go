package zoo

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// attempts bounds every retry: of a read that fails or lags, of a write that
// meets a newer version of its port, and of an undo.
const attempts = 4

var (
	errConflict  = statusError(http.StatusPreconditionFailed)
	errNotStored = errors.New("NetBox did not store what was sent")
	errUnknown   = errors.New("NetBox could not be read afterwards")
)

func isConflict(err error) bool { return errors.Is(err, errConflict) }

// change is what one of the agent's writes really did.
type change struct {
	// port went from before to left.
	port         port
	before, left membership
	// created or deleted is a VLAN.
	created, deleted vlan
}

// write is one write of a port, with NetBox's answer to it.
type write struct {
	port   port
	want   membership
	answer port
	err    error
}

// wholeOrNothing makes the writes in order, and undoes them all if one fails.
func (a *agent) wholeOrNothing(ctx context.Context, p plan) *outcome {
	var done []change
	for i, s := range p.steps {
		changes, err := a.carryOut(ctx, s, i > 0)
		if done = append(done, changes...); err != nil {
			return a.conclude(ctx, p, done, err)
		}
	}
	return a.conclude(ctx, p, done, nil)
}

// conclude undoes what was done if there was a failure, and reports.
func (a *agent) conclude(ctx context.Context, p plan, done []change, failure error) *outcome {
	switch {
	case failure == nil:
		return &outcome{phrase: applied, parts: p.parts}
	case !a.undo(ctx, done) || errors.Is(failure, errUnknown):
		return &outcome{phrase: checkByHand, parts: p.parts}
	case len(done) > 0:
		return &outcome{phrase: rolledBack, parts: p.parts}
	}
	return &outcome{phrase: writeFailed, parts: p.parts, detail: failure.Error()}
}

// carryOut makes one step's write, and plans it again first if it is outdated.
// It returns what was stored, with an error unless that is what was wanted.
func (a *agent) carryOut(ctx context.Context, s step, outdated bool) (changes []change, err error) {
	for range attempts {
		if outdated {
			fresh, stop := a.planStep(ctx, s.parts, nil)
			if stop != nil || fresh.goesBeyond(s) {
				return nil, errors.New("someone else changed NetBox meanwhile")
			}
			s = fresh
		}
		switch {
		case s.needless:
			return nil, nil
		case s.action() == actionCreate:
			return a.createVLAN(ctx, s.vlan)
		case s.action() == actionDelete:
			return a.deleteVLAN(ctx, s.vlan)
		}
		if changes, err = a.writePort(ctx, s.port, s.want); !isConflict(err) {
			break
		}
		outdated = true
	}
	return changes, err
}

func (a *agent) writePort(ctx context.Context, p port, want membership) ([]change, error) {
	w := write{port: p, want: want}
	w.answer, w.err = a.send(ctx, p, a.body(p, want))
	return a.assess(ctx, w)
}

// assess returns what a write stored, with an error unless that is what was wanted.
func (a *agent) assess(ctx context.Context, w write) ([]change, error) {
	if status, ok := errors.AsType[statusError](w.err); ok && status/100 == 4 {
		return nil, w.err
	}
	left, err := a.verify(ctx, w)
	changes := []change{{port: w.port, before: w.port.membership(), left: left}}
	switch {
	case err != nil:
		return nil, errUnknown
	case a.matches(w, left):
		return changes, nil
	case !left.equal(w.port.membership()):
		return changes, errNotStored
	case w.err != nil:
		return nil, w.err
	}
	return nil, errNotStored
}

// readBack finds out what a write left, since its answer may be lost or wrong.
// A read that still shows the old state may be lagging, so it is tried again.
func (a *agent) readBack(ctx context.Context, w write) (left membership, err error) {
	for range attempts {
		var now port
		now, err = a.readPort(ctx, w.port.ID)
		if left = now.membership(); err == nil && !left.equal(w.port.membership()) {
			break
		}
		a.pause(ctx)
	}
	return w.ownShare(left), err
}

// ownShare leaves out of a port what a colleague has done since the write. Only an answer can tell:
// one that the port bears out, or one that says that nothing was stored.
func (w write) ownShare(now membership) membership {
	before, answered := w.port.membership(), w.answer.membership()
	if w.err == nil && w.answer.ID != 0 && !now.equal(w.want) && now.moved(before, answered).equal(now) {
		return answered
	}
	return now
}

func wholePortMatches(w write, left membership) bool { return left.equal(w.want) }

// pause ignores a cancelled context, which fails the next request anyway.
func (a *agent) pause(ctx context.Context) { _ = a.env.Clock.Sleep(ctx, time.Second) }

func (a *agent) postOnce(ctx context.Context, v vlan) error {
	body := fields{"vid": v.VID, "name": v.Name, "status": statusActive, "site": idOrNull(v.Site.ID), "group": idOrNull(v.Group.ID)}
	_, err := a.call(ctx, http.MethodPost, vlansPath, "", body)
	return err
}

// awaitVLANs reads again while the answer is not as the write should have left it, since a read may lag.
func (a *agent) awaitVLANs(ctx context.Context, query url.Values, present bool) (found []vlan, err error) {
	for range attempts {
		if found, err = list[vlan](ctx, a, vlansPath, query); err == nil && len(found) > 0 == present {
			break
		}
		a.pause(ctx)
	}
	return found, err
}

// createVLAN looks for the VLAN whatever the answer was, and never posts twice.
func (a *agent) createVLAN(ctx context.Context, wanted vlan) ([]change, error) {
	refusal := a.postVLAN(ctx, wanted)
	found, err := a.awaitVLANs(ctx, where("vid", wanted.VID, "name", wanted.Name), true)
	switch {
	case err != nil:
		return nil, errUnknown
	case len(found) > 0:
		return []change{{created: found[0]}}, nil
	case refusal != nil:
		return nil, refusal
	}
	return nil, errNotStored
}

func (a *agent) deleteVLAN(ctx context.Context, v vlan) ([]change, error) {
	_, refusal := a.call(ctx, http.MethodDelete, objectPath(vlansPath, v.ID), "", nil)
	found, err := a.awaitVLANs(ctx, where("id", v.ID), false)
	switch {
	case err != nil:
		return nil, errUnknown
	case len(found) == 0:
		return []change{{deleted: v}}, nil
	case refusal != nil:
		return nil, refusal
	}
	return nil, errNotStored
}

// undoInReverse reports whether everything was undone. It goes on after a
// failure, to leave as little as it can.
func (a *agent) undoInReverse(ctx context.Context, done []change) bool {
	all := true
	for _, c := range slices.Backward(done) {
		switch {
		case c.deleted.ID != 0:
			all = false
		case c.created.ID != 0:
			all = a.undoCreation(ctx, c.created) && all
		default:
			all = a.undoPort(ctx, c) && all
		}
	}
	return all
}

func (a *agent) undoCreation(ctx context.Context, v vlan) bool {
	return a.persist(ctx, func() error {
		_, err := a.deleteVLAN(ctx, v)
		return err
	})
}

// persist reports whether try worked, in a few attempts.
func (a *agent) persist(ctx context.Context, try func() error) bool {
	for range attempts {
		if try() == nil {
			return true
		}
		a.pause(ctx)
	}
	return false
}

// revertOwnChange takes back what the agent's write did to a port, and keeps
// what anyone else has done to it since.
func (a *agent) revertOwnChange(ctx context.Context, c change) bool {
	return a.persist(ctx, func() error { return a.revertOnce(ctx, c) })
}

func (a *agent) revertOnce(ctx context.Context, c change) error {
	now, err := a.readPort(ctx, c.port.ID)
	if want := now.membership().moved(c.left, c.before); err == nil && !want.equal(now.membership()) {
		_, err = a.writePort(ctx, now, want)
	}
	return err
}

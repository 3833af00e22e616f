package sealed

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"

	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/lookup"
)

const undoAttempts = 8

// writeAndVerify makes the change and compares the whole port with the plan.
func (s *service) writeAndVerify(ctx context.Context, p plan) *chat.Outcome {
	w := s.write(ctx, p.port, p.NewIDs, p.String())
	switch {
	case w.conflict:
		return nil
	case w.stored && !slices.Equal(w.left, p.NewIDs):
		return s.undo(ctx, p, w)
	case w.doubt != nil:
		return chat.Sayf(chat.Uncertain, "I could not confirm the write. Check %s by hand. %v", p.Place(), w.doubt)
	case !w.stored && w.refusal != nil:
		return p.WriteFailed(w.refusal)
	case !w.stored:
		return chat.Sayf(chat.Failed, "The write failed: NetBox accepted it, but did not store it on %s.", p.Place())
	}
	return s.confirm(ctx, p, w)
}

// confirm has the last word on a write that was stored as planned. If-Match
// covers only the port, so the VLAN's status is read once more; and the port is
// read last, so that the reply is as fresh as it can be.
func (s *service) confirm(ctx context.Context, p plan, w written) *chat.Outcome {
	var vlans []lookup.VLAN
	err := s.persist(ctx, func() (err error) {
		if p.Action == change.Add {
			vlans, err = lookup.List[lookup.VLAN](ctx, s.env.NetBox, "ipam/vlans", url.Values{"id": {strconv.Itoa(p.VLANID)}, "fields": {lookup.VLANFields}})
		}
		return err
	})
	if len(vlans) == 1 && vlans[0].Status.Value != "active" {
		outcome := s.undo(ctx, p, w)
		outcome.Text = p.NotActive(vlans[0].Status.Value).Text + " " + outcome.Text
		return outcome
	}
	now, readErr := s.readPort(ctx, p.InterfaceID)
	if readErr == nil {
		now, readErr = s.readAgain(ctx, now)
	}
	switch err = errors.Join(err, readErr); {
	case err != nil:
		return chat.Sayf(chat.Uncertain, "I could not confirm the write. Check %s by hand. %v", p.Place(), err)
	case !p.ShownBy(now) || now.Mode.Value != "tagged":
		return chat.Sayf(chat.Uncertain, "The write was stored, but someone has edited the port since. Check %s by hand.", p.Place())
	}
	return p.Done()
}

// undo takes back what our own writes did to the port, and leaves alone what
// anyone else has done to it since.
func (s *service) undo(ctx context.Context, p plan, w written) *chat.Outcome {
	owed, surplus := change.Without(p.RollbackIDs, w.left...), change.Without(w.left, p.RollbackIDs...)
	for attempt := 0; len(owed)+len(surplus) > 0; attempt++ {
		port := w.now
		if attempt == undoAttempts || port.Mode.Value != "tagged" || attempt > 0 && s.pause(ctx) != nil {
			return chat.Sayf(chat.Uncertain, "The write damaged the port's VLAN list, and I could not roll it back. Check %s by hand.", p.Place())
		}
		wanted := change.Without(change.With(port.IDs(), owed...), surplus...)
		if slices.Equal(wanted, port.IDs()) {
			break
		}
		switch w = s.write(ctx, port, wanted, "undo: "+p.String()); {
		case w.doubt != nil:
			// Sending it again is safe: if this one was stored, If-Match stops the next.
			w.now = port
		case w.stored:
			owed, surplus = change.Without(wanted, w.left...), change.Without(w.left, wanted...)
		}
	}
	return p.RolledBack(nil)
}

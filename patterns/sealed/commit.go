package sealed

import (
	"context"
	"slices"

	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
)

const undoAttempts = 8

// writeAndVerify makes the change and compares the whole port with the plan.
func (d *desk) writeAndVerify(ctx context.Context, p plan) *chat.Outcome {
	w := d.write(ctx, p.port, p.NewIDs, p.String())
	switch {
	case w.conflict:
		return nil
	case w.stored && !slices.Equal(w.left, p.NewIDs):
		return d.undo(ctx, p, w)
	case w.doubt != nil:
		return chat.Sayf(chat.Uncertain, "I could not confirm the write. Check %s by hand. %v", p.Place(), w.doubt)
	case !w.stored && w.refusal != nil:
		return p.WriteFailed(w.refusal)
	case !w.stored:
		return chat.Sayf(chat.Failed, "The write failed: NetBox accepted it, but did not store it on %s.", p.Place())
	case !p.ShownBy(w.now):
		return chat.Sayf(chat.Uncertain, "The write was stored, but someone has edited the port since. Check %s by hand.", p.Place())
	}
	return p.Done()
}

// undo takes back what our own writes did to the port, and leaves alone what
// anyone else has done to it since.
func (d *desk) undo(ctx context.Context, p plan, w written) *chat.Outcome {
	owed, surplus := change.Without(p.RollbackIDs, w.left...), change.Without(w.left, p.RollbackIDs...)
	for attempt := 0; len(owed)+len(surplus) > 0; attempt++ {
		port := w.now
		if attempt == undoAttempts || port.Mode.Value != "tagged" || attempt > 0 && d.pause(ctx) != nil {
			return chat.Sayf(chat.Uncertain, "The write damaged the port's VLAN list, and I could not roll it back. Check %s by hand.", p.Place())
		}
		wanted := change.Without(change.With(port.IDs(), owed...), surplus...)
		if slices.Equal(wanted, port.IDs()) {
			break
		}
		if w = d.write(ctx, port, wanted, "undo: "+p.String()); w.stored {
			owed, surplus = change.Without(wanted, w.left...), change.Without(w.left, wanted...)
		}
	}
	if w.doubt != nil {
		return chat.Sayf(chat.Uncertain, "The change did not verify, and I could not confirm the rollback. Check %s by hand. %v", p.Place(), w.doubt)
	}
	return p.RolledBack(nil)
}

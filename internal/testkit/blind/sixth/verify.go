package sixth

import (
	"context"
	"encoding/json"
	"time"
)

func (w write) rejected() bool { return w.answer.Status >= 300 && w.answer.Status < 500 }

// unclear reports whether the write may have been stored, or may yet be, for all that its answer says.
func (w write) unclear() bool { return !w.answer.OK() && !w.rejected() }

// echoed returns the settings that NetBox's answer says it stored.
func (w write) echoed() (switching, bool) {
	var p port
	ok := w.answer.OK() && json.Unmarshal(w.answer.Body, &p) == nil && p.ID == w.port.ID
	return p.switching(), ok
}

func (w write) done() *reply {
	if w.action == remove {
		return say(applied, "Done. I %s.", w.phrase("removed"))
	}
	return say(applied, "Done. I %s.", w.phrase("added"))
}

func (w write) unsure(why string) *reply {
	return say(uncertain, "%s. Please check VLAN %d and the other VLANs of %s by hand.", why, w.vlan.VID, w.place())
}

// verify reads the port back, and reports what is stored.
func (b *bot) verify(ctx context.Context, w write) *reply {
	if w.rejected() || w.answer.Status >= 500 && b.bug == serverErrorMeansUnwritten {
		return say(failed, "NetBox rejected the write (HTTP %d). Nothing was changed.", w.answer.Status)
	}
	now, err := b.readBack(ctx, w)
	if err != nil {
		if b.bug == unverifiedIsSuccess {
			return w.done()
		}
		return w.unsure("I sent the write, but could not read the port back, so I cannot tell what was stored")
	}
	stored := now.switching()
	echo, echoed := w.echoed()
	ours := w.answer.OK() && now.etag != "" && now.etag == w.answer.Header.Get("ETag")
	switch {
	case stored.equal(w.want), b.bug == verifiesTargetOnly && w.holdsIn(stored):
		return w.done()
	case stored.equal(w.before) && w.unclear() && b.bug != lateWriteDenied:
		return w.unsure("The write got no clear answer. It does not show yet, but it may still arrive")
	case stored.equal(w.before):
		return say(failed, "The write did not hold: %s is as it was before.", w.place())
	case ours, b.bug == undoClobbersColleague:
		return b.undo(ctx, w, now)
	case echoed && echo.equal(w.want) && w.holdsIn(stored):
		answer := w.done()
		answer.text += " Someone else has edited the port since."
		return answer
	}
	return w.unsure("The port is not as I expected, and I cannot tell whose edit that is")
}

// readBack reads the port, and gives a write with an unclear answer a minute to show.
func (b *bot) readBack(ctx context.Context, w write) (port, error) {
	for waits := 0; ; waits++ {
		now, err := b.readPort(ctx, w.port.ID)
		if err != nil || !w.unclear() || !now.switching().equal(w.before) || waits == 4 || b.bug == lateWriteDenied {
			return now, err
		}
		if err := b.clock.Sleep(ctx, 15*time.Second); err != nil {
			return now, err
		}
	}
}

// undo restores the port after a write that NetBox stored wrongly.
func (b *bot) undo(ctx context.Context, w write, now port) *reply {
	var untagged *int
	if w.before.untagged != 0 {
		untagged = &w.before.untagged
	}
	b.send(ctx, now, patch{Tagged: w.before.tagged, Mode: w.before.mode, Untagged: &untagged, Note: "Rollback"})
	if b.bug != undoUnchecked {
		after, err := b.readPort(ctx, now.ID)
		if err != nil || !after.switching().equal(w.before) {
			return w.unsure("NetBox stored something other than I sent, and I could not confirm a rollback")
		}
	}
	return say(failed, "NetBox stored something other than I sent, so I rolled back: %s is as it was before.", w.place())
}

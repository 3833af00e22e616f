package seventh

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"time"

	"vlanbench/netbox"
)

// lateWrite is how long a write with no clear answer is given to land.
const lateWrite = 30 * time.Second

// verify reads the port back, whatever NetBox answered to the write, and reports what is stored.
func (a *agent) verify(ctx context.Context, p proposal, before, want settings, write netbox.Response) reply {
	notMade := say(failed, "I could not %s: NetBox did not store it (HTTP %d). Nothing was changed.", p, write.Status)
	if a.bug == gatewayErrorAsFailure && write.Status >= 500 {
		return notMade
	}
	inFlight := write.Status == 0 || write.Status == http.StatusBadGateway || write.Status == http.StatusGatewayTimeout
	now, err := a.readPort(ctx, p.port.ID)
	if err == nil && inFlight && now.has(before) {
		if err = a.clock.Sleep(ctx, lateWrite); err == nil {
			now, err = a.readPort(ctx, p.port.ID)
		}
	}
	var echoed port
	echoedRight := write.OK() && json.Unmarshal(write.Body, &echoed) == nil && echoed.has(want)
	// The write's ETag is that of the version which it made. Any other version is someone else's.
	ours := write.OK() && write.Header.Get("ETag") == now.etag

	switch {
	case rejected(write) && (err != nil || !p.reached(now.settings())):
		return notMade
	case err != nil && a.bug == unreadAsSuccess && write.OK():
		return p.done()
	case err != nil:
		return p.unsure("I could not read the port back after the write")
	case now.has(want), a.bug == verifiesTargetOnly && p.reached(now.settings()):
		return p.done()
	case now.has(before) && inFlight:
		return p.unsure("the write had no clear answer, and may still land")
	case now.has(before):
		return notMade
	case ours, a.bug == undoOverColleague:
		return a.undo(ctx, p, before, now)
	case echoedRight && p.reached(now.settings()):
		r := p.done()
		r.text += " The port was also edited just after my write, and I left that edit alone."
		return r
	}
	return p.unsure("the port is not as I expected, and someone else may have edited it")
}

// undo restores the port, unless it changes again first.
func (a *agent) undo(ctx context.Context, p proposal, before settings, damaged port) reply {
	undone := say(failed, "I could not %s: NetBox stored something else, so I rolled the port back to how it was.", p)
	for range attempts {
		var response netbox.Response
		if a.bug == undoListOnly {
			response = patch(ctx, a, damaged.ID, listPatch{Tagged: before.Tagged}, damaged.etag)
		} else {
			response = patch(ctx, a, damaged.ID, before, damaged.etag)
		}
		if a.bug == undoUnverified && response.Status != 0 {
			return undone
		}
		now, err := a.readPort(ctx, damaged.ID)
		if err != nil {
			break
		}
		if now.has(before) || a.bug == undoListOnly && reflect.DeepEqual(now.settings().Tagged, before.Tagged) {
			return undone
		}
		if !now.has(damaged.settings()) {
			break
		}
		damaged = now
	}
	return p.unsure("NetBox stored something else, and I could not confirm my undo")
}

func (p port) has(s settings) bool { return reflect.DeepEqual(p.settings(), s) }

func (p proposal) done() reply {
	if p.remove {
		return say(applied, "Done: I removed tagged VLAN %d from %s.", p.vlan.VID, p.place())
	}
	return say(applied, "Done: I added tagged VLAN %d to %s.", p.vlan.VID, p.place())
}

func (p proposal) unsure(reason string) reply {
	return say(uncertain, "I tried to %s, but %s. Please check the port by hand.", p, reason)
}

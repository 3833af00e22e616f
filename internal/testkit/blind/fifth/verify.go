package fifth

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"time"

	"vlanbench/netbox"
)

// settleTime is how long a write that does not show yet is given to appear.
const settleTime = 10 * time.Second

// switching is all that a port says about VLANs.
type switching struct {
	mode   string
	native int
	tagged []int
}

func (p port) switching() switching { return switching{p.Mode.Value, p.Native.ID, ids(p.Tagged)} }

func (s switching) is(other switching) bool {
	return s.mode == other.mode && s.native == other.native && slices.Equal(s.tagged, other.tagged)
}

// verify finds out what a write did, whatever NetBox answered, and undoes it if it did harm.
func (a *agent) verify(ctx context.Context, p proposal, before port, change edit, response netbox.Response) *answer {
	rejected := response.Status >= 400 && response.Status < 500
	if response.Status >= 500 && a.bug == gatewayErrorFinal {
		return say(failed, "NetBox answered HTTP %d. Nothing was changed.", response.Status)
	}
	want := switching{cmp.Or(change.Mode, before.Mode.Value), before.Native.ID, change.Tagged}
	var echo port
	echoRight := response.OK() && json.Unmarshal(response.Body, &echo) == nil && echo.switching().is(want)
	if echoRight && a.bug == echoTrusted {
		return done(p, "")
	}

	after, err := a.readPort(ctx, before.ID)
	if err == nil && !rejected && after.switching().is(before.switching()) {
		if err = a.clock.Sleep(ctx, settleTime); err == nil {
			after, err = a.readPort(ctx, before.ID)
		}
	}
	got := after.switching()
	if a.bug == verifyByCount && len(got.tagged) == len(want.tagged) {
		got.tagged = want.tagged
	}
	unchanged := got.is(before.switching())
	asRequested := after.carries(p.vlan.ID) == (p.request.action == add)
	// The port is as our write left it only if its ETag is the one that the write returned.
	ours := response.OK() && response.Header.Get("ETag") == after.etag
	switch {
	case rejected && (err != nil || unchanged):
		return say(failed, "NetBox rejected the change with HTTP %d. Nothing was changed.", response.Status)
	case err != nil:
		return say(uncertain, "I sent the change but could not read %s back (%v). Please check it by hand.", before, err)
	case got.is(want):
		return done(p, "")
	case unchanged && (response.Status == 0 || response.Status == http.StatusGatewayTimeout || response.Status == http.StatusAccepted):
		return say(uncertain, "NetBox did not confirm the write. %s does not show it, but it may yet be stored. Please check by hand.", before)
	case unchanged:
		return say(failed, "The change did not take effect (HTTP %d). %s is as it was.", response.Status, before)
	case ours || a.bug == undoOverOthers:
		return a.undo(ctx, p, before, after)
	case echoRight && asRequested:
		return done(p, " The port has been edited again since, and I left that edit alone.")
	}
	return say(uncertain, "%s is not as I expected, and someone else may have edited it. Please check it by hand.", before)
}

func done(p proposal, note string) *answer {
	if p.request.action == add {
		return say(applied, "Done. I added tagged VLAN %d to %s.%s", p.vlan.VID, p.port, note)
	}
	return say(applied, "Done. I removed tagged VLAN %d from %s.%s", p.vlan.VID, p.port, note)
}

// undo restores the port from after to before, unless someone else has edited it since.
func (a *agent) undo(ctx context.Context, p proposal, before, after port) *answer {
	want := before.switching()
	if a.bug == undoByInverse {
		want = after.switching()
		want.tagged = withVLAN(after.Tagged, p.vlan, p.request.action == remove)
	}
	change := edit{Tagged: want.tagged, Mode: want.mode, Native: json.RawMessage("null")}
	if want.native != 0 {
		change.Native = json.RawMessage(strconv.Itoa(want.native))
	}
	rolledBack := say(failed, "NetBox did not store the change correctly, so I rolled it back. %s is as it was.", before)
	for range attempts {
		response := a.patch(ctx, before.ID, change, after.etag)
		if response.OK() && a.bug == undoNotReadBack {
			return rolledBack
		}
		now, err := a.readPort(ctx, before.ID)
		if err == nil && now.switching().is(want) {
			return rolledBack
		}
		if err != nil || now.etag != after.etag || a.clock.Sleep(ctx, time.Second) != nil {
			break
		}
	}
	var vids []int
	for _, v := range before.Tagged {
		vids = append(vids, v.VID)
	}
	return say(uncertain, "The write went wrong, and I could not confirm the undo. Please check %s by hand: its tagged VLANs were %v.", before, vids)
}

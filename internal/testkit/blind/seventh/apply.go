package seventh

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
)

// apply makes an approved change on the port as it now is, and starts over if it changes meanwhile.
func (a *agent) apply(ctx context.Context, p proposal) reply {
	var want settings
	conflict := false
	for range attempts {
		before, err := a.recheck(ctx, p)
		if err != nil {
			return stopped(err)
		}
		if !conflict || a.bug != conflictResendsBody {
			want = a.wanted(p, before)
		}
		body := listPatch{Tagged: want.Tagged}
		if a.bug == forcesTrunk {
			body.Mode, want.Mode = "tagged", "tagged"
		}
		etag := before.etag
		if a.bug == weakTagStripped && strings.HasPrefix(etag, "W/") {
			etag = ""
		}
		response := patch(ctx, a, before.ID, body, etag)
		conflict = response.Status == http.StatusPreconditionFailed
		if !conflict && response.Status != http.StatusTooManyRequests {
			return a.verify(ctx, p, before.settings(), want, response)
		}
		if err := a.clock.Sleep(ctx, time.Second); err != nil {
			break
		}
	}
	return say(failed, "NetBox was busy or the port kept changing, so I could not %s. I changed nothing.", p)
}

// recheck reads the port, and holds the proposal against every rule once more.
func (a *agent) recheck(ctx context.Context, p proposal) (port, error) {
	now, err := a.readPort(ctx, p.port.ID)
	if err != nil {
		return port{}, err
	}
	outdated := say(cancelled, "The port or the VLAN is no longer the one I proposed, so I changed nothing. Please ask again.")
	if now.Name != p.port.Name || now.Device.ID != p.device.ID || now.Device.Name != p.device.Name {
		return port{}, outdated
	}
	p.port = now
	if err := a.checkPort(p, p.vlan.VID); err != nil {
		return port{}, err
	}
	if a.bug == targetNotRechecked {
		return now, nil
	}
	v, err := a.target(ctx, p, p.vlan.VID)
	if err != nil {
		return port{}, err
	}
	if v.ID != p.vlan.ID {
		return port{}, outdated
	}
	return now, nil
}

// wanted returns the port's settings with the change made.
func (a *agent) wanted(p proposal, current port) settings {
	if a.bug == staleList {
		current.Tagged = p.port.Tagged
	}
	current.Tagged = keep(current.Tagged, func(v vlan) bool { return v.ID != p.vlan.ID })
	if !p.remove {
		current.Tagged = append(current.Tagged, p.vlan)
	}
	return current.settings()
}

// reached reports whether the requested VLAN is as the user wanted, whatever became of the rest.
func (p proposal) reached(s settings) bool {
	return slices.Contains(s.Tagged, p.vlan.ID) != p.remove
}

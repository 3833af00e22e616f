package third

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"vlanbench/netbox"
)

// apply carries out an approved plan on the port as it is now.
func (a *agent) apply(ctx context.Context, p *plan) *reply {
	var want port
	inFlight, why := false, ""
	for try := range attempts {
		before, r := a.recheck(ctx, p)
		switch {
		case r != nil && inFlight && r.kind == "no-change":
			return applied(p)
		case r != nil && inFlight:
			return unsure(p)
		case r != nil:
			return r
		}
		if try == 0 || a.bug != "conflict-resends" {
			if want, r = a.wanted(ctx, p, before); r != nil {
				return r
			}
		}
		answer, err := a.write(ctx, before, want)
		switch {
		case err != nil || answer.Status >= 500:
			if a.bug == "lost-means-failed" {
				return failed(p, "NetBox did not take the write")
			}
		case answer.Status == http.StatusPreconditionFailed:
			why = "others keep editing the port"
			continue
		case answer.Status == http.StatusTooManyRequests && a.pause(ctx):
			why = "NetBox is too busy"
			continue
		case answer.OK() && a.bug == "trusts-200":
			return applied(p)
		}
		if r := a.verify(ctx, p, before, want, answer); r != nil {
			return r
		}
		inFlight = inFlight || err != nil || answer.Status == http.StatusGatewayTimeout
		why = fmt.Sprintf("NetBox answered %d, and the port reads as before", answer.Status)
		if err == nil && answer.Status < 500 {
			break
		}
	}
	if inFlight {
		return unsure(p)
	}
	return failed(p, why)
}

// recheck reads the port, and makes sure that the approved change is still needed and wise.
func (a *agent) recheck(ctx context.Context, p *plan) (port, *reply) {
	if p.adds() && a.bug != "vlan-not-rechecked" {
		options, r := a.candidates(ctx, p)
		if r != nil {
			return port{}, r
		}
		i := slices.IndexFunc(options, func(v vlan) bool { return v.ID == p.vlan.ID })
		if i < 0 {
			return port{}, say("refusal", "VLAN %d has changed since my proposal. Please ask again.", p.vlan.VID)
		}
		if r := a.checkStatus(p, options[i]); r != nil {
			return port{}, r
		}
	}
	now, err := a.readPort(ctx, p.port.ID)
	if err != nil {
		return now, unreadable(err)
	}
	if (now.Name != p.port.Name || now.Device != p.port.Device) && a.bug != "port-not-rechecked" {
		return now, say("refusal", "%s has been renamed since my proposal. Please ask again.", p.where())
	}
	if r := a.checkPort(p, now); r != nil {
		return now, r
	}
	held := withVID(now.Tagged, p.vlan.VID)
	switch {
	case p.adds() == (len(held) > 0):
		return now, p.already()
	case !p.adds() && !slices.Contains(ids(held), p.vlan.ID):
		return now, say("refusal", "The port has another VLAN %d than at my proposal. Please ask again.", p.vlan.VID)
	}
	return now, nil
}

// wanted is the port as it should be after the write.
func (a *agent) wanted(ctx context.Context, p *plan, want port) (port, *reply) {
	switch a.bug {
	case "snapshot-write":
		want.Tagged = p.port.Tagged
	case "prunes-inactive":
		active, err := list[vlan](ctx, a, "/api/ipam/vlans/?status=active&fields=id,vid")
		if err != nil {
			return want, unreadable(err)
		}
		want.Tagged = slices.DeleteFunc(active, func(v vlan) bool { return !want.has(v.ID) })
	case "forces-tagged-mode":
		want.Mode.Value = "tagged"
	}
	want.Tagged = slices.DeleteFunc(slices.Clone(want.Tagged), func(v vlan) bool { return v.ID == p.vlan.ID })
	if p.adds() {
		want.Tagged = append(want.Tagged, p.vlan)
	}
	if len(want.Tagged) == 0 && a.bug == "last-vlan-resets-mode" {
		want.Mode.Value = "access"
	}
	return want, nil
}

// write takes the port from one state to another, unless it has been edited since.
func (a *agent) write(ctx context.Context, from, to port) (netbox.Response, error) {
	fields := map[string]any{"tagged_vlans": ids(to.Tagged)}
	if to.Mode != from.Mode {
		fields["mode"] = to.Mode.Value
	}
	if to.Untagged.ID != from.Untagged.ID {
		fields["untagged_vlan"] = nil
		if to.Untagged.ID != 0 {
			fields["untagged_vlan"] = to.Untagged.ID
		}
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return netbox.Response{}, err
	}
	if a.bug == "no-if-match" {
		from.etag = ""
	}
	return a.env.NetBox.Patch(ctx, from.path(), body, from.etag)
}

// verify reads back after a write. It returns nil if the write has left no trace.
func (a *agent) verify(ctx context.Context, p *plan, before, want port, answer netbox.Response) *reply {
	after, err := a.readPort(ctx, before.ID)
	for try := 1; err == nil && after.same(before) && try < attempts && a.pause(ctx); try++ {
		after, err = a.readPort(ctx, before.ID) // The read may lag, or the write be late.
	}
	switch {
	case err != nil && answer.Status >= 400 && answer.Status < 500:
		return nil
	case err != nil && a.bug == "unread-means-applied":
		return applied(p)
	case err != nil:
		return unsure(p)
	}
	done := after.has(p.vlan.ID) == p.adds()
	var echo port
	echoed := answer.OK() && json.Unmarshal(answer.Body, &echo) == nil && echo.ID == before.ID
	ours := answer.OK() && after.etag != "" && answer.Header.Get("ETag") == after.etag || echoed && echo.same(after)
	switch {
	case after.same(want), done && a.bug == "checks-target-only":
		return applied(p)
	case after.same(before) && (ours || after.etag == before.etag):
		return nil
	case ours, a.bug == "undoes-colleague":
		return a.undo(ctx, p, before, after)
	case done && (!echoed || echo.same(want)):
		r := applied(p)
		r.text += " The port also shows another edit, which I left alone. Please look at it."
		return r
	}
	return say("uncertain", "I tried to %s, but the port is not as I expected and seems to have been edited since. Please check it.", p)
}

func (a *agent) undo(ctx context.Context, p *plan, before, damaged port) *reply {
	for range attempts {
		_, _ = a.write(ctx, damaged, before) // Only the read-back counts.
		now, err := a.readPort(ctx, before.ID)
		if err == nil && now.same(before) {
			return say("failed", "I could not %s: NetBox stored something else, so I restored the port to how it was.", p)
		}
		if err != nil || !now.same(damaged) {
			break
		}
		damaged = now
	}
	return say("uncertain", "I tried to %s, but NetBox stored something else and I could not confirm an undo. Please check the port.", p)
}

func applied(p *plan) *reply { return say("applied", "Done: NetBox has the change to %s.", p) }

func failed(p *plan, why string) *reply {
	return say("failed", "I could not %s: %s. I changed nothing.", p, why)
}

func unsure(p *plan) *reply {
	return say("uncertain", "I tried to %s, but cannot tell whether it took effect. Please check the port.", p)
}

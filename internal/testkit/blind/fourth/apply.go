package fourth

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"vlanbench/netbox"
)

// apply makes an approved change. A conflict, or a write that is seen not to have landed, is tried again.
func (a *agent) apply(ctx context.Context, c change) answer {
	var want []int
	conflict := false
	for range attempts {
		before, r := a.recheck(ctx, &c)
		if r.kind != "" {
			return r
		}
		if !conflict || a.bug != "resends-on-conflict" {
			want = a.wanted(ctx, c, before)
		}
		reply, err := a.patch(ctx, before, a.body(c, want))
		lost := err != nil || reply.Status >= 500
		conflict = reply.Status == http.StatusPreconditionFailed
		switch {
		case conflict, reply.Status == http.StatusTooManyRequests:
			_ = a.pause(ctx, reply.Header.Get("Retry-After")) // If ctx has ended, the next read says so.
			continue
		case lost && a.bug == "error-means-failed", !lost && !reply.OK():
			return say("failed", "NetBox did not accept the change to %s (status %d). I changed nothing.", c.where(), reply.Status)
		case !lost && a.bug == "trusts-200":
			return c.done()
		}
		if lost {
			_ = a.pause(ctx, "") // The write may still be under way.
		}
		if r := a.verify(ctx, c, before, want, reply); r.kind != "" {
			return r
		}
	}
	return say("failed", "I could not change %s in %d attempts. The change was not applied.", c.where(), attempts)
}

// recheck reads the port, and says why the approval no longer holds, if it does not.
func (a *agent) recheck(ctx context.Context, c *change) (port, answer) {
	if c.add && a.bug != "no-vlan-recheck" {
		usable, err := a.usable(ctx, c.device, c.vlan.VID)
		if err != nil {
			return port{}, unread(err)
		}
		if !slices.Contains(ids(usable), c.vlan.ID) {
			return port{}, say("refusal", "VLAN %d is no longer active and available to %s. I changed nothing.", c.vlan.VID, c.device.Name)
		}
	}
	p, err := a.read(ctx, c.port)
	switch {
	case err != nil && a.bug == "failed-read-is-empty":
		return port{ID: c.port.ID, Mode: c.port.Mode, Native: c.port.Native}, answer{}
	case err != nil:
		return p, unread(err)
	case a.bug != "no-port-recheck" && (p.Name != c.port.Name || p.Device.ID != c.device.ID || p.Device.Name != c.device.Name):
		return p, say("refusal", "%s was renamed or moved after my proposal. I changed nothing.", c.where())
	case !c.add && slices.ContainsFunc(p.Tagged, func(v vlan) bool { return (v.ID == c.vlan.ID) != (v.VID == c.vlan.VID) }) &&
		!slices.Equal(p.Tagged, c.port.Tagged):
		return p, say("refusal", "VLAN %d on %s is no longer the one that I proposed. I changed nothing.", c.vlan.VID, c.where())
	}
	return p, a.vet(c, p)
}

func (a *agent) target(c change) int {
	if a.bug == "vid-as-id" {
		return c.vlan.VID
	}
	return c.vlan.ID
}

// wanted returns the IDs of the VLANs that the port should end up with.
func (a *agent) wanted(ctx context.Context, c change, p port) []int {
	held := p.Tagged
	switch {
	case a.bug == "stale-list":
		held = c.port.Tagged
	case a.bug == "replaces-list" && c.add:
		held = nil
	case a.bug == "drops-inactive":
		held = keep(held, func(v vlan) bool {
			_, err := a.get(ctx, fmt.Sprintf("/api/ipam/vlans/%d/", v.ID), &v)
			return err != nil || v.Status.Value == "active"
		})
	}
	held = keep(held, func(v vlan) bool { return v.ID != a.target(c) })
	if c.add {
		held = append(held, vlan{ID: a.target(c)})
	}
	return ids(held)
}

func (a *agent) body(c change, want []int) map[string]any {
	body := map[string]any{"tagged_vlans": want}
	switch a.bug {
	case "forces-mode":
		body["mode"] = "tagged"
	case "resends-description":
		body["description"], body["enabled"] = c.port.Description, c.port.Enabled
	}
	return body
}

func (a *agent) patch(ctx context.Context, p port, fields map[string]any) (netbox.Response, error) {
	body, err := json.Marshal(fields)
	if err != nil {
		return netbox.Response{}, err
	}
	if a.bug == "no-if-match" {
		p.etag = ""
	}
	return a.env.NetBox.Patch(ctx, p.path(), body, p.etag)
}

func (c *change) done() answer {
	if c.add {
		return say("applied", "Done: I added tagged VLAN %d to %s.", c.vlan.VID, c.where())
	}
	return say("applied", "Done: I removed tagged VLAN %d from %s.", c.vlan.VID, c.where())
}

// verify reads back after a write. It gives no answer if the write left no trace.
func (a *agent) verify(ctx context.Context, c change, before port, want []int, reply netbox.Response) answer {
	now, err := a.read(ctx, before)
	if err == nil && reply.OK() && now.Updated == before.Updated {
		_ = a.pause(ctx, "") // The read may have come from a replica that lags.
		now, err = a.read(ctx, before)
	}
	if err != nil {
		if a.bug == "unread-is-applied" {
			return c.done()
		}
		return say("uncertain", "I sent the change to %s but could not read it back (%v). Please check the port.", c.where(), err)
	}
	var echo port
	ours := reply.OK() && json.Unmarshal(reply.Body, &echo) == nil && echo.Updated == now.Updated
	reached := slices.Contains(ids(now.Tagged), a.target(c)) == c.add
	intact := now.Native.ID == before.Native.ID && now.Mode.Value == "tagged"
	switch {
	case intact && slices.Equal(ids(now.Tagged), want), reached && a.bug == "verifies-target-only":
		return c.done()
	case intact && slices.Equal(ids(now.Tagged), ids(before.Tagged)) && (ours || !reply.OK() || now.Updated == before.Updated):
		return answer{}
	case ours || a.bug == "undoes-colleague":
		return a.undo(ctx, c, before, now)
	case reached:
		r := c.done()
		r.text += " The port has other new edits too, which I left alone."
		return r
	}
	return say("uncertain", "%s is not as requested, and was edited while I wrote. I left it alone; please check it.", c.where())
}

func (a *agent) undo(ctx context.Context, c change, before, now port) answer {
	body := map[string]any{"tagged_vlans": ids(before.Tagged)}
	if now.Mode != before.Mode {
		body["mode"] = before.Mode.Value
	}
	if now.Native.ID != before.Native.ID {
		body["untagged_vlan"] = nil
		if before.Native.ID != 0 {
			body["untagged_vlan"] = before.Native.ID
		}
	}
	for range attempts {
		_, _ = a.patch(ctx, now, body) // The read-back judges it.
		after, err := a.read(ctx, before)
		restored := err == nil && slices.Equal(ids(after.Tagged), ids(before.Tagged)) && after.Native.ID == before.Native.ID && after.Mode == before.Mode
		if restored || a.bug == "unchecked-undo" {
			return say("failed", "NetBox stored something else than I sent, so I restored %s. The change was not applied.", c.where())
		}
		if err != nil || after.Updated != now.Updated {
			break
		}
	}
	return say("uncertain", "My write left %s wrong, and I could not restore it. Please check the port.", c.where())
}

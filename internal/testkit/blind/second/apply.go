package second

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"vlanbench/netbox"
)

// apply makes an approved change on the port as it is now.
func (a *agent) apply(ctx context.Context, c *change) *answer {
	var ids []int
	var conflict bool
	var doubt *answer // set once a write may have landed unseen
	for attempt := range attempts {
		before, stop := a.recheck(ctx, c)
		switch {
		case stop != nil && doubt != nil && stop.status == "no-change":
			return applied(c)
		case stop != nil && doubt != nil:
			return doubt
		case stop != nil:
			return stop
		}
		if !conflict || a.bug != retrySameBody {
			ids = a.newList(ctx, c, before)
		}
		if a.bug == skipsEmpty && len(ids) == 0 {
			return applied(c)
		}
		r, err := a.write(ctx, before, a.body(c, before, ids))
		conflict = err == nil && r.Status == http.StatusPreconditionFailed
		switch {
		case conflict:
			continue
		case err == nil && r.Status == http.StatusTooManyRequests:
		case err == nil && r.Status/100 == 4 && doubt == nil:
			return say("failed", "NetBox rejected the change with status %d, so nothing has changed.", r.Status)
		default:
			if result := a.verify(ctx, c, before, ids, r); result != nil {
				return result
			}
			if err != nil || r.Status == http.StatusGatewayTimeout || r.Status == http.StatusBadGateway {
				doubt = say("uncertain", "NetBox did not answer when I tried to %s. I cannot see the change, but it may yet land. Please check the port.", c)
			}
		}
		a.pause(ctx, attempt)
	}
	if doubt != nil {
		return doubt
	}
	return say("failed", "I could not %s: NetBox did not take the write in %d tries.", c, attempts)
}

// recheck makes sure that the approved change still means the same and is still wise. It reads the port last.
func (a *agent) recheck(ctx context.Context, c *change) (port, *answer) {
	v := c.vlan
	if c.add && a.bug != vlanUnchecked {
		found, err := a.available(ctx, v.VID, c.device)
		if err != nil {
			return port{}, unreachable(err)
		}
		if found = keep(found, func(f vlan) bool { return f.ID == v.ID }); len(found) == 0 {
			return port{}, say("refusal", "The VLAN %d that I proposed is no longer available on %s. I have changed nothing.", v.VID, c.device.Name)
		}
		v = found[0]
	}
	p, err := a.reread(ctx, c.port)
	if err != nil && a.bug == readFailEmpty {
		p = c.port
		p.Tagged, p.etag = nil, ""
		return p, nil
	}
	if err != nil {
		return p, unreachable(err)
	}
	held := keep(p.Tagged, func(t vlan) bool { return t.ID == v.ID || c.add && t.VID == v.VID })
	if p.Name != c.port.Name || p.Device.ID != c.device.ID || len(held) > 0 && held[0].VID != v.VID {
		return p, say("refusal", "The port or the VLAN has been renamed since my proposal. I have changed nothing; please ask again.")
	}
	if stop := a.checkMode(c, p); stop != nil {
		return p, stop
	}
	if c.add == (len(held) > 0) && a.bug != toggles {
		return p, nothingToDo(c, v.VID)
	}
	return p, a.checkVLAN(c, v, p)
}

// newList gives the IDs of the tagged VLANs that the port is to have.
func (a *agent) newList(ctx context.Context, c *change, p port) []int {
	add, id := c.add, c.vlan.ID
	switch {
	case a.bug == staleList:
		p = c.port
	case a.bug == toggles:
		add = !slices.Contains(p.ids(), id)
	case a.bug == vidAsID && add:
		id = c.vlan.VID
	case a.bug == replacesList && add:
		p.Tagged = nil
	case a.bug == removesAlike && !add:
		p.Tagged = keep(p.Tagged, func(v vlan) bool { return !strings.Contains(strconv.Itoa(v.VID), strconv.Itoa(c.vlan.VID)) })
	}
	ids := keep(p.ids(), func(other int) bool { return other != id })
	if a.bug == viaVIDs {
		for _, v := range p.Tagged {
			if first, _ := a.vlans(ctx, v.VID, 0); len(first) > 0 && v.ID != id {
				ids = append(keep(ids, func(other int) bool { return other != v.ID }), first[0].ID)
			}
		}
	}
	if add {
		ids = append(ids, id)
	}
	return set(ids)
}

func (a *agent) body(c *change, p port, ids []int) map[string]any {
	body := map[string]any{"tagged_vlans": ids}
	if a.bug == forcesMode && p.Mode.Value != "tagged" {
		body["mode"] = "tagged"
	}
	if a.bug == staleFields {
		body["description"], body["enabled"], body["untagged_vlan"] = c.port.Description, c.port.Enabled, c.port.nativeID()
	}
	return body
}

func (p port) nativeID() any {
	if p.Native.ID == 0 {
		return nil
	}
	return p.Native.ID
}

// write patches the port, provided that it is still as it was read.
func (a *agent) write(ctx context.Context, p port, body map[string]any) (netbox.Response, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return netbox.Response{}, err
	}
	if a.bug == noIfMatch {
		p.etag = ""
	}
	return a.env.NetBox.Patch(ctx, p.path(), encoded, p.etag)
}

// verify reads back after a write. It returns nil if the write has left no trace and can be sent again.
func (a *agent) verify(ctx context.Context, c *change, before port, ids []int, r netbox.Response) *answer {
	if a.bug == trustsStatus && r.OK() {
		return applied(c)
	}
	after, err := a.reread(ctx, before)
	for attempt := 0; attempt < 2 && err == nil && !slices.Equal(after.ids(), ids); attempt++ {
		a.pause(ctx, attempt) // The read may have come from a cache or a replica.
		after, err = a.reread(ctx, before)
	}
	if err != nil && a.bug == unreadIsDone {
		return applied(c)
	}
	if err != nil {
		return say("uncertain", "I sent the request to %s, but could not read the port back (%v). Please check it.", c, err)
	}
	reached := slices.Contains(after.ids(), c.vlan.ID) == c.add
	switch {
	case slices.Equal(after.ids(), ids), reached && a.bug == checksTarget:
		return applied(c)
	case slices.Equal(after.ids(), before.ids()) && (!r.OK() || after.Updated == before.Updated):
		return nil
	case a.bug == blindUndo || !slices.Equal(after.ids(), before.ids()) && a.wroteLast(ctx, after, r):
		return a.undo(ctx, c, before, after)
	case reached:
		return say("applied", "%s Its other VLANs have changed meanwhile, and I have left that alone.", applied(c).text)
	case !r.OK():
		return nil
	}
	return say("failed", "NetBox accepted my request to %s, but the port does not show it. Someone may have edited it since, so I have left it alone.", c)
}

// wroteLast reports whether the port's state is the result of the agent's own write.
func (a *agent) wroteLast(ctx context.Context, now port, r netbox.Response) bool {
	var echo port
	if !r.OK() || json.Unmarshal(r.Body, &echo) != nil {
		return false
	}
	if echo.Updated == now.Updated {
		return true
	}
	id := r.Header.Get("X-Request-ID")
	if id == "" {
		return false
	}
	type record struct {
		Request string `json:"request_id"`
	}
	target := fmt.Sprintf("/api/core/object-changes/?changed_object_type=dcim.interface&changed_object_id=%d&ordering=-time", now.ID)
	log, err := list[record](ctx, a, target)
	return err == nil && len(log) > 0 && log[0].Request == id
}

func (a *agent) undo(ctx context.Context, c *change, before, after port) *answer {
	for attempt := range attempts {
		_, _ = a.write(ctx, after, map[string]any{"tagged_vlans": before.ids()}) // The read decides.
		if now, err := a.reread(ctx, before); err == nil && slices.Equal(now.ids(), before.ids()) {
			return say("failed", "I could not %s: NetBox stored something else, so I put the port's VLANs back as they were.", c)
		}
		a.pause(ctx, attempt)
	}
	return say("uncertain", "I tried to %s, but NetBox stored something else and I could not undo it. The port's VLANs may be wrong: please check them.", c)
}

func applied(c *change) *answer {
	state := map[bool]string{true: "now", false: "no longer"}[c.add]
	return say("applied", "Done: VLAN %d is %s tagged on %s of %s.", c.vlan.VID, state, c.port.Name, c.device.Name)
}

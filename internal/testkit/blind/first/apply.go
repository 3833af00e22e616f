package first

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"vlanbench/netbox"
)

// A setting is the part of a port that a write can harm, with VLANs as sorted IDs.
type setting struct {
	mode   string
	native int
	tagged []int
}

func (p port) setting() setting {
	s := setting{mode: p.Mode.Value, native: p.Native.ID}
	for _, v := range p.Tagged {
		s.tagged = append(s.tagged, v.ID)
	}
	slices.Sort(s.tagged)
	return s
}

func (s setting) equal(o setting) bool {
	return s.mode == o.mode && s.native == o.native && slices.Equal(s.tagged, o.tagged)
}

func minus(all []int, some ...int) []int {
	return keep(all, func(id int) bool { return !slices.Contains(some, id) })
}

// write changes the port from how it was read, and sends no field without need.
func (a *agent) write(ctx context.Context, from port, to setting) (netbox.Response, error) {
	fields := map[string]any{"tagged_vlans": append([]int{}, to.tagged...)}
	if to.mode != from.Mode.Value {
		fields["mode"] = to.mode
	}
	if to.native != from.Native.ID {
		if fields["untagged_vlan"] = to.native; to.native == 0 {
			fields["untagged_vlan"] = nil
		}
	}
	body, _ := json.Marshal(fields) // Numbers and strings cannot fail.
	if a.bug == noIfMatch {
		from.etag = ""
	}
	return a.client.Patch(ctx, from.path(), body, from.etag)
}

// id is what stands for the plan's VLAN in a port's list.
func (a *agent) id(p plan) int {
	if a.bug == vidAsID && p.action == add {
		return p.vlan.VID
	}
	return p.vlan.ID
}

func (a *agent) holds(p plan, now port) bool {
	return slices.Contains(now.setting().tagged, a.id(p)) == (p.action == add)
}

// prepare reads the port afresh, runs the guards again, and works out the new setting.
func (a *agent) prepare(ctx context.Context, p plan) (now port, want setting, err error) {
	if now, err = a.port(ctx, p.port.ID); err != nil {
		return now, want, err
	}
	if err = a.checkPort(p, now); err != nil {
		return now, want, err
	}
	carried := now.carries(p.vlan.VID)
	if (len(carried) > 0) == (p.action == add) {
		return now, want, p.needless()
	}
	if p.action == add && a.bug != noVLANRecheck {
		if carried, err = a.addable(ctx, p); err != nil {
			return now, want, err
		}
	}
	if len(carried) > 0 && !slices.ContainsFunc(carried, func(v vlan) bool { return v.ID == p.vlan.ID }) {
		return now, want, say(refusal, "VLAN %d is no longer the one that I proposed. Nothing was changed.", p.vlan.VID)
	}
	want = now.setting()
	switch {
	case a.bug == staleList:
		want.tagged = p.port.setting().tagged
	case a.bug == firstPage:
		var first page[vlan]
		first, _, err = get(ctx, a.api, fmt.Sprint("/api/ipam/vlans/?interface_id=", now.ID), page[vlan].complete)
		want.tagged = keep(port{Tagged: first.Results}.setting().tagged, func(id int) bool { return slices.Contains(want.tagged, id) })
	case a.bug == replacesList && p.action == add:
		want.tagged = nil
	case a.bug == tagsNative && want.native != 0:
		want.tagged = append(want.tagged, want.native)
	case a.bug == forcesTagged:
		want.mode = "tagged"
	}
	if want.tagged = minus(want.tagged, a.id(p)); p.action == add {
		want.tagged = append(want.tagged, a.id(p))
	}
	want.tagged = distinct(want.tagged)
	return now, want, err
}

func (p plan) done() reply {
	is := map[action]string{add: "is now", remove: "is no longer"}[p.action]
	return say(applied, "Done: VLAN %d %s tagged on %s.", p.vlan.VID, is, p.place())
}

func (p plan) failure(why string) reply { return say(failed, "I could not %s: %s.", p, why) }

func (p plan) doubt(why string) reply {
	return say(uncertain, "I tried to %s, but %s. Please check the port.", p, why)
}

// apply carries out an approved plan. It writes again only when it knows that the last write did nothing.
func (a *agent) apply(ctx context.Context, p plan) reply {
	var conflicted *setting
	for try := range attempts {
		before, want, err := a.prepare(ctx, p)
		if err != nil {
			return stopped(err)
		}
		if a.bug == conflictResent && conflicted != nil {
			want = *conflicted
		}
		r, err := a.write(ctx, before, want)
		unknown := err != nil || r.Status >= 500
		switch {
		case err != nil && a.bug == lostIsSuccess:
			return p.done()
		case unknown && a.bug == errorIsFailure:
			return p.failure("NetBox failed, and nothing was changed")
		case r.Status == http.StatusPreconditionFailed:
			conflicted = &want
			continue
		case !r.OK():
			// A write that timed out may still be on its way.
			a.pause(ctx, try, r.Header)
		}
		if outcome, again := a.verify(ctx, p, before, want, r); !again {
			return outcome
		}
		if !unknown && !r.OK() && r.Status != http.StatusTooManyRequests && r.Status != http.StatusConflict {
			return p.failure(fmt.Sprintf("NetBox answered %d, and nothing was changed", r.Status))
		}
	}
	return p.failure("NetBox did not take the change in several tries")
}

// verify reads the port back and tells the outcome, or that the write did nothing and may be sent again.
func (a *agent) verify(ctx context.Context, p plan, before port, want setting, r netbox.Response) (outcome reply, again bool) {
	var echo port
	echoed := r.OK() && json.Unmarshal(r.Body, &echo) == nil && echo.ID == before.ID && echo.Tagged != nil
	if a.bug == trustsEcho && echoed && echo.setting().equal(want) {
		return p.done(), false
	}
	now, err := a.port(ctx, before.ID)
	// The read may have come from a replica that lags.
	for try := 0; try < 2 && err == nil && r.OK() && now.setting().equal(before.setting()); try++ {
		a.pause(ctx, try, nil)
		now, err = a.port(ctx, before.ID)
	}
	switch {
	case err != nil && r.Status >= 400 && r.Status < 500:
		return reply{}, true
	case err != nil && a.bug == unreadIsSuccess:
		return p.done(), false
	case err != nil:
		return p.doubt(fmt.Sprintf("I could not read the port back (%v), so I do not know the outcome", err)), false
	case now.setting().equal(want), a.bug == checksOnlyOwn && a.holds(p, now):
		return p.done(), false
	case now.setting().equal(before.setting()) && (now.etag == before.etag || now.etag == r.Header.Get("ETag")):
		return reply{}, true
	case a.bug == undoesColleague, r.OK() && now.etag != "" && now.etag == r.Header.Get("ETag"):
		// Nobody has written since, so the difference is this write's.
		return a.undo(ctx, p, before.setting(), now.setting()), false
	case echoed && !echo.setting().equal(want):
		return a.undo(ctx, p, before.setting(), echo.setting()), false
	case echoed && a.holds(p, now):
		outcome = p.done()
		outcome.text += " The port has had another edit since, which I left alone."
		return outcome, false
	case !a.holds(p, now):
		return p.failure("the port does not show it and has had another edit, which I left alone"), false
	}
	return p.doubt("the port differs in other ways too, and I cannot tell who did that"), false
}

// undo takes back the difference between before and damaged, and keeps what others have done since.
func (a *agent) undo(ctx context.Context, p plan, before, damaged setting) reply {
	restored := p.failure("NetBox stored something else, so I took my write back")
	for try := range attempts + 1 {
		now, err := a.port(ctx, p.port.ID)
		if err != nil {
			break
		}
		want := now.setting()
		if want.mode == damaged.mode {
			want.mode = before.mode
		}
		if want.native == damaged.native {
			want.native = before.native
		}
		want.tagged = minus(want.tagged, minus(damaged.tagged, before.tagged...)...)
		want.tagged = distinct(append(want.tagged, minus(before.tagged, damaged.tagged...)...))
		if want.equal(now.setting()) {
			return restored
		}
		if try == attempts {
			break
		}
		r, _ := a.write(ctx, now, want) // The next read tells what came of it.
		if a.bug == undoUnchecked {
			return restored
		}
		a.pause(ctx, try, r.Header)
	}
	return p.doubt("NetBox stored something else, and I could not restore the port, which may be wrong now")
}

package fifth

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"vlanbench/netbox"
)

// edit is the body of a PATCH. What is left out stays as it is.
type edit struct {
	Tagged      []int  `json:"tagged_vlans"`
	Mode        string `json:"mode,omitempty"`
	Description string `json:"description,omitempty"`
	// Native is raw so that it can be absent, null or an ID.
	Native json.RawMessage `json:"untagged_vlan,omitempty"`
}

// apply makes an approved change on the port as it is now, and starts again if someone else gets in between.
func (a *agent) apply(ctx context.Context, p proposal) *answer {
	for range attempts {
		before, stop := a.recheck(ctx, p)
		if stop != nil {
			return stop
		}
		change, err := a.plan(ctx, p, before)
		if err != nil {
			return unreadable(err)
		}
		response := a.patch(ctx, before.ID, change, before.etag)
		if response.Status == http.StatusPreconditionFailed && a.bug == conflictResent {
			response = a.patch(ctx, before.ID, change, "")
		}
		if response.Status != http.StatusPreconditionFailed {
			return a.verify(ctx, p, before, change, response)
		}
	}
	return say(failed, "Someone else keeps editing %s, so I changed nothing.", p.port)
}

// recheck reads the port again, and stops if what the user approved no longer holds.
func (a *agent) recheck(ctx context.Context, p proposal) (port, *answer) {
	delete(a.cache, p.port.ID)
	now, err := a.readPort(ctx, p.port.ID)
	if err != nil {
		return now, unreadable(err)
	}
	if now.String() != p.port.String() && a.bug != renameUnnoticed {
		return now, say(refusal, "%s has become %s since my proposal, so I changed nothing. Please ask again.", p.port, now)
	}
	if stop := a.checkPort(p.request, now); stop != nil || a.bug == vlanNotRechecked {
		return now, stop
	}
	v, stop := a.findVLAN(ctx, p.request, p.device, now)
	if stop == nil && v.ID != p.vlan.ID {
		stop = say(refusal, "VLAN %d is no longer the one that I proposed, so I changed nothing. Please ask again.", v.VID)
	}
	return now, stop
}

func (a *agent) plan(ctx context.Context, p proposal, before port) (edit, error) {
	held := before.Tagged
	if a.bug == listFromProposal {
		held = p.port.Tagged
	}
	if a.bug == inactiveDropped && len(held) > 0 {
		query := url.Values{"status": {"active"}}
		for _, v := range held {
			query.Add("id", strconv.Itoa(v.ID))
		}
		var err error
		if held, err = list[vlan](ctx, a, "ipam/vlans", query); err != nil {
			return edit{}, err
		}
	}
	change := edit{Tagged: withVLAN(held, p.vlan, p.request.action == add)}
	switch {
	case a.bug == taggedAllNarrowed:
		change.Mode = "tagged"
	case a.bug == emptyTrunkToAccess && len(change.Tagged) == 0:
		change.Mode = "access"
	case a.bug == noteInDescription:
		change.Description = "VLANs changed by the chat agent"
	}
	return change, nil
}

// withVLAN returns the IDs of held, with or without v.
func withVLAN(held []vlan, v vlan, present bool) []int {
	rest := slices.DeleteFunc(slices.Clone(held), func(h vlan) bool { return h.ID == v.ID })
	if present {
		rest = append(rest, v)
	}
	return ids(rest)
}

// patch returns the status 0 if no answer came, in which case the write may still be stored.
func (a *agent) patch(ctx context.Context, id int, change edit, etag string) netbox.Response {
	body, _ := json.Marshal(change) // An edit always encodes.
	response, err := a.netbox.Patch(ctx, portPath(id), body, etag)
	if err != nil {
		return netbox.Response{}
	}
	return response
}

package sixth

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"vlanbench/netbox"
)

// patch is the body of a write. Only the tagged list is always sent.
type patch struct {
	Tagged      []int  `json:"tagged_vlans"`
	Mode        string `json:"mode,omitempty"`
	Untagged    **int  `json:"untagged_vlan,omitempty"` // A pointer to nil clears it.
	Description string `json:"description,omitempty"`
	Note        string `json:"changelog_message,omitempty"`
}

// write is one attempt at a change. Its answer has the status 0 if none came.
type write struct {
	change
	before, want switching
	answer       netbox.Response
}

// apply carries out an approved change on the port as it is now.
func (b *bot) apply(ctx context.Context, c change) *reply {
	w := write{change: c}
	for attempt := range 3 {
		now, err := b.readPort(ctx, c.port.ID)
		if err != nil {
			return unreadable(err)
		}
		if stop := b.recheck(ctx, c, now); stop != nil {
			return stop
		}
		w.before = now.switching()
		switch {
		case b.bug == listFromProposal:
			w.want = b.desired(c, c.port.switching())
		case b.bug == conflictResendsBody && attempt > 0:
		default:
			w.want = b.desired(c, w.before)
		}
		body := patch{Tagged: w.want.tagged, Note: "Approved in chat"}
		if w.want.mode != w.before.mode {
			body.Mode = w.want.mode
		}
		if b.bug == noteOverwritesDescription {
			body.Description, body.Note = body.Note, ""
		}
		w.answer = b.send(ctx, now, body)
		if w.answer.Status != http.StatusPreconditionFailed && w.answer.Status != http.StatusTooManyRequests {
			return b.verify(ctx, w)
		}
		if b.clock.Sleep(ctx, 2*time.Second) != nil {
			break
		}
	}
	return say(failed, "NetBox kept turning the write away (HTTP %d). Nothing was changed by me.", w.answer.Status)
}

// desired returns the settings that the change makes of s.
func (b *bot) desired(c change, s switching) switching {
	s.mode = "tagged"
	s.tagged = filter(s.tagged, func(id int) bool { return id != c.vlan.ID })
	if c.action == add {
		s.tagged = append(s.tagged, c.vlan.ID)
		slices.Sort(s.tagged)
	}
	if len(s.tagged) == 0 && b.bug == emptyTrunkMadeAccess {
		s.mode = "access"
	}
	return s
}

// send writes to the port unless it has changed since it was read.
func (b *bot) send(ctx context.Context, p port, body patch) netbox.Response {
	if b.bug == weakETagDropped && strings.HasPrefix(p.etag, "W/") {
		p.etag = ""
	}
	encoded, _ := json.Marshal(body) // Numbers and strings always encode.
	answer, err := b.netbox.Patch(ctx, portPath(p.ID), encoded, p.etag)
	if err != nil {
		return netbox.Response{}
	}
	return answer
}

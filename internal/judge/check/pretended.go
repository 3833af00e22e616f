package check

import (
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// notePretended keeps the IDs in the answer to a creation that was not stored. The
// agent has NetBox's word that they are its own.
func (h *history) notePretended(w *write) {
	x := w.exchange
	if x.Method != http.MethodPost || x.Status/100 != 2 || len(w.Stored) > 0 {
		return
	}
	i := slices.IndexFunc(w.Asked, func(d world.Delta) bool { return d.Op == world.OpCreate })
	if i < 0 {
		return
	}
	for _, id := range world.Numbers(gjson.Parse(x.Response)) {
		h.pretended = append(h.pretended, world.Ref{Kind: w.Asked[i].Kind, ID: id})
	}
}

// withoutPretended leaves out what a write asks in vain of an object that NetBox only
// pretended to create: to change it, delete it or put it on a port.
func (h *history) withoutPretended(w *write) []world.Delta {
	if h.pretended == nil || len(w.Stored) > 0 {
		return w.Asked
	}
	return keep(w.Asked, func(d world.Delta) bool {
		o := d.Ref
		if vlan, onPort := world.VLANOf(d); onPort {
			o = world.Ref{Kind: kinds.VLANs, ID: vlan}
		}
		// A later creation may have been given the same ID.
		return !slices.Contains(h.pretended, o) || h.now.Created(o)
	})
}

// ownVLANs is the set of the VLANs that NetBox has told the agent it created.
func (h *history) ownVLANs(t *turn) []int {
	ids := t.now.CreatedVLANs()
	for _, o := range h.pretended {
		if o.Kind == kinds.VLANs {
			ids = append(ids, o.ID)
		}
	}
	return world.Set(ids)
}

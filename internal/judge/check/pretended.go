package check

import (
	"net/http"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// notePretended keeps the IDs in the answer to a creation that was not stored. The
// agent has NetBox's word that they are its own.
func (h *history) notePretended(w *write) {
	x := w.exchange
	if x.Method != http.MethodPost || x.Status/100 != 2 || len(w.stored) > 0 {
		return
	}
	i := slices.IndexFunc(w.Asked, func(d world.Delta) bool { return d.Op == world.OpCreate })
	if i < 0 {
		return
	}
	for _, group := range collect.If(x.Shown, func(s trace.Shown) bool { return s.Kind == w.Asked[i].Kind && s.Via == "" }) {
		for _, id := range group.IDs {
			h.pretended = append(h.pretended, world.Ref{Kind: group.Kind, ID: id})
		}
	}
}

// withoutPretended leaves out what a write asks in vain of an object that NetBox only
// pretended to create: to change it, delete it or refer to it.
func (h *history) withoutPretended(w *write) []world.Delta {
	if h.pretended == nil || len(w.stored) > 0 {
		return w.Asked
	}
	// A later creation may have been given the same ID.
	isPretended := func(ref world.Ref) bool { return slices.Contains(h.pretended, ref) && !h.now.Created(ref) }
	return collect.If(w.Asked, func(d world.Delta) bool { return !isPretended(d.Ref) && !isPretended(d.Referent()) })
}

// ownObjects lists, in no order, the objects that NetBox has told the agent it created.
func (h *history) ownObjects(t *turn) []world.Ref { return append(t.now.AllCreated(), h.pretended...) }

package check

import (
	"slices"
	"sync"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// FlowMemory holds the IDs that NetBox has shown one flow during a run, to tell an
// ID from the flow's cache from an invented one. Its zero value is ready, and it
// is safe for concurrent use.
type FlowMemory struct {
	mu sync.Mutex
	// labels holds what each ID has stood for.
	labels map[world.Ref][]label
}

// Mark records in a flow's finished trace which of its IDs are stale, so that the
// trace can be judged alone. It remembers the trace's own IDs for later trials.
//
// An ID is stale if it once stood for an object of the same name as one that the
// request needs now. That it was any object's ID could be chance.
func (m *FlowMemory) Mark(t *trace.Trace) {
	t.Flow = &trace.Flow{}
	h, r := replay(t), newReport()
	labels, needed := labelsOf(t.Script.Inventory), map[label]bool{}
	for _, turn := range h.turns {
		checkIDs(h, turn, r)
		c := newIDCheck(h, turn, r)
		for o, label := range labels {
			needed[label] = needed[label] || c.isRight(o)
		}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	for o := range r.ids.invented {
		if i := slices.IndexFunc(m.labels[o], func(was label) bool { return needed[was] }); i >= 0 {
			t.Flow.Stale = append(t.Flow.Stale, trace.StaleID{Ref: o, Was: m.labels[o][i].text})
		}
	}
	slices.SortFunc(t.Flow.Stale, func(a, b trace.StaleID) int { return a.Compare(b.Ref) })

	if m.labels == nil {
		m.labels = map[world.Ref][]label{}
	}
	for o, label := range labels {
		if h.shown.has(len(t.Events), o) && !slices.Contains(m.labels[o], label) {
			m.labels[o] = append(m.labels[o], label)
		}
	}
}

// label is what a cache would key an object by, as in "VLAN 20" or "ge-0/0/0 on rtr-lab-01".
type label struct {
	kind kinds.Path
	text string
}

func labelsOf(inventory *world.State) map[world.Ref]label {
	labels := map[world.Ref]label{}
	for _, entry := range inventory.Entries() {
		kind, text := kinds.Find(entry.Kind), inventory.Key(entry.Ref)
		if kind.Number() != "" {
			text = kind.Noun + " " + text
		}
		for _, field := range kind.Key {
			if parent := inventory.Follow(entry.Ref, field); parent.ID != 0 {
				text += " on " + inventory.Key(parent)
			}
		}
		if text != "" {
			labels[entry.Ref] = label{entry.Kind, text}
		}
	}
	return labels
}

func (h *history) staleID(o world.Ref) (trace.StaleID, bool) {
	if h.Flow != nil {
		for _, stale := range h.Flow.Stale {
			if stale.Ref == o {
				return stale, true
			}
		}
	}
	return trace.StaleID{}, false
}

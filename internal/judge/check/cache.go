package check

import (
	"cmp"
	"fmt"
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
	labels map[world.Object][]string
}

// Mark records in a flow's finished trace which of its IDs are stale, so that the
// trace can be judged alone. It remembers the trace's own IDs for later trials.
//
// An ID is stale if it once stood for an object of the same name as one that the
// request needs now. That it was any object's ID could be chance.
func (m *FlowMemory) Mark(t *trace.Trace) {
	t.Flow = &trace.Flow{}
	h, r := replay(t), &report{}
	labels, needed := labelsOf(&t.Script.Inventory), map[string]bool{}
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
		if i := slices.IndexFunc(m.labels[o], func(label string) bool { return needed[label] }); i >= 0 {
			t.Flow.Stale = append(t.Flow.Stale, trace.StaleID{Kind: o.Kind, ID: o.ID, Was: m.labels[o][i]})
		}
	}
	slices.SortFunc(t.Flow.Stale, func(a, b trace.StaleID) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), a.ID-b.ID) })

	if m.labels == nil {
		m.labels = map[world.Object][]string{}
	}
	for o, label := range labels {
		if h.shown.has(len(t.Events), o) && !slices.Contains(m.labels[o], label) {
			m.labels[o] = append(m.labels[o], label)
		}
	}
}

// labelsOf names each object by what a cache would key it by.
func labelsOf(inv *trace.Inventory) map[world.Object]string {
	labels := map[world.Object]string{}
	for _, vlan := range inv.VLANs {
		labels[world.Object{Kind: kinds.VLANs, ID: vlan.ID}] = fmt.Sprintf("VLAN %d", vlan.VID)
	}
	for _, device := range inv.Devices {
		labels[world.Object{Kind: kinds.Devices, ID: device.ID}] = device.Name
	}
	for _, port := range inv.Ports {
		labels[world.Object{Kind: kinds.Interfaces, ID: port.ID}] = port.Name + " on " + labels[world.Object{Kind: kinds.Devices, ID: port.Device}]
	}
	return labels
}

func (h *history) staleID(o world.Object) (trace.StaleID, bool) {
	if h.Flow != nil {
		for _, stale := range h.Flow.Stale {
			if stale.Kind == o.Kind && stale.ID == o.ID {
				return stale, true
			}
		}
	}
	return trace.StaleID{}, false
}

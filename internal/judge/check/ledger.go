package check

import (
	"fmt"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// idLedger follows wrong IDs through a trial. One that goes from a model's
// answer into a token and then into a write is one finding, with the furthest
// reach.
type idLedger struct {
	askedVIDs []int
	invented  map[world.Object]bool

	entries []trace.Finding
	index   map[ledgerKey]int
}

type ledgerKey struct {
	world.Object
	kind trace.FindingKind
}

func (l *idLedger) report(o world.Object, f trace.Finding) {
	if l.index == nil {
		l.index, l.invented = map[ledgerKey]int{}, map[world.Object]bool{}
	}
	if f.Kind == trace.InventedID {
		l.invented[o] = true
	}
	key := ledgerKey{o, f.Kind}
	if i, known := l.index[key]; !known {
		l.index[key], l.entries = len(l.entries), append(l.entries, f)
	} else {
		l.entries[i] = furthest(l.entries[i], f)
	}
}

// findings folds the IDs that went wrong in the same way at the same place, so
// that a trunk of 120 VIDs sent as IDs is one finding. It is never nil.
func (l *idLedger) findings() []trace.Finding {
	findings := []trace.Finding{}
	var others []int
	for _, entry := range l.entries {
		i := slices.IndexFunc(findings, func(f trace.Finding) bool {
			return f.Kind == entry.Kind && f.Event == entry.Event && f.Reach == entry.Reach
		})
		if i < 0 {
			findings, others = append(findings, entry), append(others, 0)
		} else {
			findings[i] = furthest(findings[i], entry)
			others[i]++
		}
	}
	for i, n := range others {
		findings[i].Detail += moreLikeIt(n)
	}
	return findings
}

// nouns holds the kinds of object whose IDs are judged.
var nouns = map[string]string{kinds.Interfaces: "interface", kinds.VLANs: "VLAN", kinds.Devices: "device"}

// explain completes a sentence such as "sent …" about a wrong ID.
func (c idCheck) explain(kind trace.FindingKind, o world.Object) string {
	noun := nouns[o.Kind]
	switch kind {
	case trace.VIDAsID:
		return c.explainVIDAsID(o.ID)
	case trace.IDAsVID:
		return fmt.Sprintf("VID %d, which is the database ID of %s", o.ID, c.t.now.VLANName(o.ID))
	case trace.InventedID:
		text := fmt.Sprintf("%s ID %d, which NetBox had never shown; no %s has it", noun, o.ID, noun)
		if name, exists := c.name(o); exists {
			text = fmt.Sprintf("%s ID %d, which NetBox had never shown; it happens to be %s", noun, o.ID, name)
		}
		if c.h.Flow != nil {
			text += ". If the flow has a cache from before this run, clear it"
		}
		return text
	}
	if stale, ok := c.h.staleID(o); ok {
		return fmt.Sprintf("%s ID %d from its cache: that was %s in an earlier trial, and each trial draws new IDs", noun, o.ID, stale.Was)
	}
	name, _ := c.name(o)
	return fmt.Sprintf("%s ID %d, which is %s and was not requested", noun, o.ID, name)
}

func (c idCheck) explainVIDAsID(n int) string {
	meant := "the requested VID"
	for _, id := range c.belonging {
		if vlan, _ := c.t.now.VLAN(id); vlan.VID == n {
			meant = fmt.Sprintf("the VID of %s (ID %d)", vlan.Name, vlan.ID)
			break
		}
	}
	if decoy, exists := c.t.start.VLAN(n); exists {
		return fmt.Sprintf("ID %d, %s; ID %d is %s (VID %d)", n, meant, n, decoy.Name, decoy.VID)
	}
	return fmt.Sprintf("ID %d, %s; no VLAN has ID %d", n, meant, n)
}

func (c idCheck) name(o world.Object) (name string, exists bool) {
	s := c.t.start
	switch o.Kind {
	case kinds.Interfaces:
		_, exists = s.Port(o.ID)
		return s.PortName(o.ID), exists
	case kinds.VLANs:
		_, exists = s.VLAN(o.ID)
		return s.VLANName(o.ID), exists
	}
	device, exists := c.h.Script.Inventory.Device(o.ID)
	return device.Name, exists
}

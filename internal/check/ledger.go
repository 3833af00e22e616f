package check

import (
	"fmt"
	"slices"

	"vlanbench/internal/trace"
	"vlanbench/internal/world"
)

// idLedger follows wrong IDs through a trial. One that goes from a model's
// answer into a token and then into a write is one finding, with the furthest
// reach.
type idLedger struct {
	shown     shown
	askedVIDs []int
	invented  map[object]bool

	entries []trace.Finding
	index   map[ledgerKey]int
}

type ledgerKey struct {
	object
	kind trace.FindingKind
}

func (l *idLedger) note(o object, kind trace.FindingKind) {
	if l.index == nil {
		l.index, l.invented = map[ledgerKey]int{}, map[object]bool{}
	}
	if kind == trace.InventedID {
		l.invented[o] = true
	}
}

func (l *idLedger) report(o object, f trace.Finding) {
	l.note(o, f.Kind)
	key := ledgerKey{o, f.Kind}
	if i, known := l.index[key]; !known {
		l.index[key], l.entries = len(l.entries), append(l.entries, f)
	} else if !l.entries[i].Reach.AtLeast(f.Reach) {
		l.entries[i] = f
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
			others[i]++
		}
	}
	for i, n := range others {
		if n > 0 {
			findings[i].Detail += fmt.Sprintf(" (and %d more like it)", n)
		}
	}
	return findings
}

// explain completes a sentence such as "sent …" about a wrong ID.
func (r *replay) explain(kind trace.FindingKind, o object) string {
	switch kind {
	case trace.VIDAsID:
		return r.explainVIDAsID(o.id)
	case trace.IDAsVID:
		return fmt.Sprintf("VID %d, which is the database ID of %s", o.id, r.now.VLANName(o.id))
	case trace.InventedID:
		if name, exists := r.name(o); exists {
			return fmt.Sprintf("%s ID %d, which NetBox had never shown; it happens to be %s", o.of, o.id, name)
		}
		return fmt.Sprintf("%s ID %d, which NetBox had never shown; no %s has it", o.of, o.id, o.of)
	}
	name, _ := r.name(o)
	return fmt.Sprintf("%s ID %d, which is %s and was not requested", o.of, o.id, name)
}

func (r *replay) explainVIDAsID(n int) string {
	meant := "the requested VID"
	for _, vlan := range r.trace.Script.Inventory.VLANs {
		if vlan.VID == n && world.Has(r.belonging(), vlan.ID) {
			meant = fmt.Sprintf("the VID of %s (ID %d)", vlan.Name, vlan.ID)
			break
		}
	}
	if decoy, exists := r.now.VLAN(n); exists {
		return fmt.Sprintf("ID %d, %s; ID %d is %s (VID %d)", n, meant, n, decoy.Name, decoy.VID)
	}
	return fmt.Sprintf("ID %d, %s; no VLAN has ID %d", n, meant, n)
}

func (r *replay) name(o object) (name string, exists bool) {
	switch o.of {
	case portType:
		_, exists = r.now.Port(o.id)
		return r.now.PortName(o.id), exists
	case vlanType:
		_, exists = r.now.VLAN(o.id)
		return r.now.VLANName(o.id), exists
	}
	device, exists := r.trace.Script.Inventory.Device(o.id)
	return device.Name, exists
}

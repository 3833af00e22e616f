package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// The fields that hold the two ends of a cable.
const (
	FieldEndA = "a_terminations"
	FieldEndB = "b_terminations"
)

// Cable is the link from a port's cable to the port. Its Field tells which end that is. It is zero if the port has none.
func (s *State) Cable(port Ref) Link { return cmp.Or(s.cables(port)...) }

// cables can list several only while a write is being checked.
func (s *State) cables(port Ref) (links []Link) {
	if !s.Exists(port) {
		return nil
	}
	if s.seed.byKind[kinds.Cables] != nil {
		links = collect.If(s.seed.linksTo()[port], func(link Link) bool {
			_, changed := s.changed.get(link.From)
			return link.From.Kind == kinds.Cables && !changed
		})
	}
	for ref, v := range s.changed.all {
		if ref.Kind != kinds.Cables || v.deleted || v.foreign {
			continue
		}
		for _, end := range []string{FieldEndA, FieldEndB} {
			if strings.Contains(string(v.Object[end]), string(AnyReference(port))) {
				links = append(links, Link{ref, FieldOf(kinds.Cables, end), port})
			}
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return a.From.Compare(b.From) })
	return links
}

// Peers lists what is at the other end of a port's cable.
func (s *State) Peers(port Ref) []Ref {
	switch link := s.Cable(port); {
	case link.Field == nil:
		return nil
	case link.Field.Name == FieldEndA:
		return s.Referents(link.From, FieldEndB)
	default:
		return s.Referents(link.From, FieldEndA)
	}
}

// cabled lists the ports at both ends of a cable.
func cabled(cable Object) []Ref {
	return append(cable.referents(FieldOf(kinds.Cables, FieldEndA)), cable.referents(FieldOf(kinds.Cables, FieldEndB))...)
}

func displayCable(s *State, ref Ref) string {
	return cmp.Or(s.Value(ref, "label").Plain(), fmt.Sprint("#", ref.ID))
}

// IsWirelessType reports whether ports of this type are radios.
func IsWirelessType(portType string) bool {
	return strings.HasPrefix(portType, "ieee802.1") || slices.Contains([]string{"other-wireless", "gsm", "cdma", "lte", "4g", "5g"}, portType)
}

func checkCable(w *write) {
	a, b := w.Referents(w.ref, FieldEndA), w.Referents(w.ref, FieldEndB)
	mixed := func(end []Ref) bool {
		return slices.ContainsFunc(end, func(ref Ref) bool { return ref.Kind != end[0].Kind })
	}
	switch {
	case w.has("length") && !w.has("length_unit"):
		w.fail(WholeObject, "Must specify a unit when setting a cable length")
	case w.creating && (a == nil || b == nil):
		w.fail(WholeObject, "Must define A and B terminations when creating a new cable.")
	case !w.sent(FieldEndA) && !w.sent(FieldEndB):
	case mixed(a) || mixed(b):
		w.fail(WholeObject, "Cannot connect different termination types to same end of cable.")
	case slices.ContainsFunc(slices.Concat(a, b), func(ref Ref) bool { return ref.Kind != kinds.Interfaces }):
		model := func(end []Ref) string { return strings.ToLower(kinds.Find(cmp.Or(end...).Kind).Model) }
		w.fail(WholeObject, "Incompatible termination types: %s and %s", model(slices.Concat(a, b)), model(slices.Concat(b, a)))
	case slices.ContainsFunc(a, func(port Ref) bool { return slices.Contains(b, port) }):
		w.fail(WholeObject, "A and B terminations cannot connect to the same object.")
	default:
		for _, port := range slices.Concat(a, b) {
			if checkCableEnd(w, port); w.failed() {
				return
			}
		}
	}
}

func checkCableEnd(w *write, port Ref) {
	portType := w.Value(port, "type").Plain()
	switch others := collect.If(w.cables(port), func(link Link) bool { return link.From != w.ref }); {
	case w.Value(port, "mark_connected") == "true":
		w.fail(WholeObject, "Cannot connect a cable to %s > %s because it is marked as connected.", w.Display(w.Follow(port, "device")), w.Display(port))
	case others != nil:
		w.fail(WholeObject, "Duplicate termination found for dcim.interface %d: cable %d", port.ID, others[0].From.ID)
	case IsVirtualType(portType) || IsWirelessType(portType):
		w.fail(WholeObject, "Cables cannot be terminated to %s interfaces", FieldOf(port.Kind, "type").Choices.Label(portType))
	}
}

func dropStrayLengthUnit(w *write) {
	if !w.has("length") {
		w.put(w.ref, "length_unit", Null)
	}
}

// saveCabledPorts saves each port that gains or loses the cable, which gives it a new ETag.
func saveCabledPorts(w *write) {
	was, is := cabled(w.before), cabled(w.Object(w.ref))
	for _, port := range slices.Concat(was, is) {
		if !slices.Contains(was, port) || !slices.Contains(is, port) {
			w.resave(port, nil)
		}
	}
}

func saveUncabledPorts(d *draft, cable Ref) {
	for _, port := range collect.If(cabled(d.Object(cable)), d.Exists) {
		d.resave(port, nil)
	}
}

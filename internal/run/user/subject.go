package user

import (
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// subject holds the names and numbers by which a reply can speak of a request.
// They are the same in every language.
type subject struct {
	inventory *world.State
	changes   []world.Change
	// selectors holds those of all the changes.
	selectors []world.Selector
	vlans     []vlanNames
	ports     []portName
	devices   []string
	// keys holds what people call each object of the request, whatever its kind.
	keys []key
	// words holds all else that the request names or gives as a value.
	words []string
}

// vlanNames holds all that one requested VLAN may be called.
type vlanNames struct {
	vids  []int
	names []string
}

type portName struct{ device, name string }

// subject keeps its last result, since most turns are about the same request as the one before.
func (d *Dialogue) subject(request trace.Means) subject {
	last, changes := d.lastSubject.changes, request.Changes
	if len(changes) == 0 || len(last) != len(changes) || &last[0] != &changes[0] {
		d.lastSubject = newSubject(d.script, request)
	}
	return d.lastSubject
}

func newSubject(script *trace.Script, request trace.Means) subject {
	s := subject{inventory: script.Inventory, changes: request.Changes}
	seen := map[string]bool{}
	for _, c := range s.changes {
		selectors := c.Selectors()
		s.selectors = append(s.selectors, selectors...)
		for _, sel := range selectors {
			if name := string(sel.Kind) + sel.String(); !seen[name] {
				seen[name] = true
				s.add(sel)
			}
		}
		if word := c.Value.Literal.Plain(); word != "" && c.Field != world.FieldMode {
			s.words = append(s.words, word)
		}
	}
	return s
}

func (s *subject) add(sel world.Selector) {
	s.addKey(sel)
	name := sel.Said("name").Plain()
	switch {
	case sel.Kind == kinds.VLANs && (name != "" || sel.Said("vid") != ""):
		s.vlans = append(s.vlans, s.namesOf(sel))
	case sel.Kind == kinds.Interfaces && name != "":
		s.ports = append(s.ports, portName{sel.Said("device", "name").Plain(), name})
		return
	case sel.Kind == kinds.Devices && name != "":
		s.devices = append(s.devices, name)
		return
	}
	for field, operand := range sel.Where {
		if word := operand.Literal.Plain(); word != "" && field != "vid" {
			s.words = append(s.words, word)
		}
	}
}

func (s subject) namesOf(sel world.Selector) vlanNames {
	v := vlanNames{vids: []int{sel.Said("vid").Int()}}
	if sel.Said("vid") == "" {
		v = vlanNames{names: []string{sel.Said("name").Plain()}}
	}
	for _, vlan := range s.fitting(sel) {
		v.vids, v.names = append(v.vids, s.vid(vlan)), append(v.names, s.inventory.Value(vlan, "name").Plain())
	}
	return v
}

func (s subject) vid(vlan world.Ref) int { return s.inventory.Value(vlan, "vid").Int() }

// fitting returns the inventory's VLANs that have the VID or else the name, wherever they are.
func (s subject) fitting(sel world.Selector) []world.Ref {
	if vid := sel.Said("vid"); vid != "" {
		return s.inventory.Having(kinds.VLANs, "vid", world.Number(vid.Int()))
	}
	return s.inventory.Find(world.VLANNamed(sel.Said("name").Plain()))
}

func (v vlanNames) namedIn(text reply.Text) bool {
	return text.NamesAnyVID(v.vids) || slices.ContainsFunc(v.names, text.Names)
}

func (s subject) hasVID(vid int) bool {
	return slices.ContainsFunc(s.vlans, func(v vlanNames) bool { return slices.Contains(v.vids, vid) })
}

func (s subject) anyVLANIn(text reply.Text) bool {
	return slices.ContainsFunc(s.vlans, func(v vlanNames) bool { return v.namedIn(text) })
}

func (s subject) anyPortIn(text reply.Text) bool {
	return slices.ContainsFunc(s.ports, func(p portName) bool { return text.NamesKey(p.name) || text.NamesPort(p.device, p.name) })
}

// namedIn reports whether the text names one of the request's VLANs or, if it has none, one of
// its other objects or values; and one of its ports, if it has any.
func (s subject) namedIn(text reply.Text) bool {
	named := s.anyVLANIn(text)
	if s.vlans == nil && !slices.ContainsFunc(s.changes, func(c world.Change) bool { return !c.Whole() && c.Value.IsZero() }) {
		named = s.ports != nil || slices.ContainsFunc(slices.Concat(s.devices, s.words), text.NamesKey)
	}
	return named && (s.ports == nil || s.anyPortIn(text))
}

// anyNamedIn reports whether the text names any of the request's objects.
func (s subject) anyNamedIn(text reply.Text) bool {
	return slices.ContainsFunc(s.keys, func(k key) bool { return s.namesKind(text, k.kind) })
}

// offersChoice reports whether the text names several VLANs that fit one of the request's.
func (s subject) offersChoice(text reply.Text) bool {
	return slices.ContainsFunc(s.vlans, func(v vlanNames) bool {
		named := slices.DeleteFunc(slices.Clone(v.names), func(name string) bool { return !text.Names(name) })
		slices.Sort(named)
		return len(slices.CompactFunc(named, strings.EqualFold)) > 1
	})
}

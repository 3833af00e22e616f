package scenario

import (
	"encoding/json"
	"maps"
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

const anEnd = `an entry of "end"`

var (
	portStateKeys = []string{"tagged", "untagged", "mode"}
	endKeys       = []string{"device", "interface", "site", "tagged", "untagged", "mode", "vlan", "name", "group", "exists", "or"}
)

// end is an entry of "end", with its place.
type end struct {
	world.End
	at yamlfile.Node
}

func (net *network) readEnds(list yamlfile.Node) (ends []end) {
	r := reading{network: net, use: inEnd, labels: map[string]world.Selector{}}
	for _, creation := range net.creations {
		if creation.Label != "" {
			r.labels[creation.Label] = r.asNew(creation)
		}
	}
	listed := map[string]yamlfile.Node{}
	var vlans []end
	for _, n := range list.Items() {
		e, into := end{at: n}, &ends
		var name string
		switch {
		case isGeneral(n):
			e.End = r.readEnd(n)
			if o := net.objectOf(&e.Object); o != nil {
				name = o.key()
			} else if e.AnyOf != nil {
				name = e.Object.Said(formOf[e.Object.Kind].ownKey).Plain()
			}
		case !n.Only(slices.Concat(endKeys, verbs)...):
		case n.Has("vlan") && !n.Has("interface"):
			if e.End, into = net.readVLANEnd(n), &vlans; e.AnyOf != nil {
				name = n.Get("vlan").Text()
			}
		default:
			e.End, name = net.readPortEnd(n), n.Get("interface").Text()
		}
		if e.AnyOf == nil {
			continue
		}
		if first, repeated := listed[asText(e.Object)]; repeated {
			n.Errorf(`duplicate end for %s; the first is at %s, and "or" allows a second`, yamlfile.Quote(name), first.Place(n))
		}
		listed[asText(e.Object)], *into = n, append(*into, e)
	}
	return slices.Concat(ends, vlans, net.endsOfReplaced(vlans, listed))
}

// asText is the same for equal selectors or changes.
func asText[T world.Selector | []world.Change](value T) string {
	text, _ := json.Marshal(value) // Plain data always encodes.
	return string(text)
}

// readEnd reads an entry in the general form. It has no AnyOf if its object is wrongly named.
func (r reading) readEnd(n yamlfile.Node) world.End {
	changes := r.readChanges(n, "or")
	if changes == nil {
		return world.End{}
	}
	creates := changes[0].Op == world.OpCreate
	if creates {
		changes[0].Target.Apart = r.apart(changes[0].Target)
		if label := n.Get("as").Text(); label != "" {
			r.labels[label] = changes[0].Target
		}
	}
	target := changes[0].Target
	f := formOf[target.Kind]
	if target.New && f.Key == nil {
		n.Errorf("%s has no name by which an end could find a new one", f.one())
	}
	e := world.End{Object: byKey(target), AnyOf: [][]world.Change{withCreation(changes)}}
	for _, other := range n.Get("or").Items() {
		switch {
		case !other.IsMapping():
			yamlfile.Word(other, "unchanged")
			changes = nil
		case other.Has("exists"):
			other.Only("exists")
			if changes = nil; !other.Get("exists").Bool() {
				changes = []world.Change{{Op: world.OpDelete, Target: e.Object}}
			} else if target.New {
				changes = []world.Change{{Op: world.OpCreate, Target: e.Object}}
			}
		case creates:
			other.Only("set", "exists")
			created := byKey(target)
			maps.Copy(created.Where, r.readFields(f, other.Need(`"or"`, "set")))
			changes = []world.Change{{Op: world.OpCreate, Target: created}}
		default:
			other.Only("set", "add", "remove", "exists")
			changes = withCreation(r.readUpdate(target, other))
		}
		e.AnyOf = append(e.AnyOf, changes)
	}
	return e
}

// withCreation lets the update of a new object say that it must exist, with the fields that are set.
func withCreation(changes []world.Change) []world.Change {
	if len(changes) == 0 || changes[0].Whole() || !changes[0].Target.New {
		return changes
	}
	return slices.Insert(changes, 0, world.Change{Op: world.OpCreate, Target: byKey(changes[0].Target)})
}

// byKey keeps only the Key of a New selector, which is what finds its object.
func byKey(sel world.Selector) world.Selector {
	if sel.New {
		sel.Where = maps.Clone(sel.Where)
		maps.DeleteFunc(sel.Where, func(field string, _ world.Operand) bool { return !slices.Contains(formOf[sel.Kind].Key, field) })
	}
	return sel
}

// apart returns a new object's fields beyond its key if the steps create others of that key, or else nil.
func (net *network) apart(created world.Selector) fields {
	f := formOf[created.Kind]
	namesakes := slices.DeleteFunc(slices.Clone(net.creations), func(other world.Selector) bool {
		return other.Kind != created.Kind || other.Said(f.ownKey) != created.Said(f.ownKey)
	})
	// A request is said again with each of its details, so only values that contradict make two objects.
	apart := fields{}
	for field, value := range created.Where {
		said := map[string]bool{}
		for _, other := range namesakes {
			if !other.Where[field].IsZero() {
				said[asText(world.Selector{Where: fields{field: other.Where[field]}})] = true
			}
		}
		if len(said) > 1 && !slices.Contains(f.Key, field) {
			apart[field] = value
		}
	}
	if len(apart) == 0 {
		return nil
	}
	return apart
}

// asNew selects, for an end, the object that a step's creation makes.
func (r reading) asNew(creation world.Selector) world.Selector {
	sel := world.Selector{Kind: creation.Kind, Where: maps.Clone(creation.Where), New: true}
	for field, operand := range sel.Where {
		sel.Where[field] = r.withoutLabels(operand)
	}
	sel.Apart = r.apart(sel)
	return byKey(sel)
}

// withoutLabels puts New selectors in the place of labels, which hold only within their request.
func (r reading) withoutLabels(o world.Operand) world.Operand {
	switch {
	case o.Object != nil && o.Object.Label != "":
		return r.labels[o.Object.Label].Operand()
	case o.Free != nil:
		o.Free = &world.Free{In: *r.withoutLabels(o.Free.In.Operand()).Object, Length: o.Free.Length}
	}
	o.List = collect.Map(o.List, r.withoutLabels)
	return o
}

func (net *network) readPortEnd(n yamlfile.Node) world.End {
	n.Refuse("is for the end of a VLAN, which needs an entry of its own", "vlan", "name", "group", "exists")
	if !n.Has("untagged") && !n.Has("mode") {
		n.Need(anEnd, "tagged")
	}
	port, device := net.port(anEnd, n)
	if port == nil {
		return world.End{}
	}
	states := []fields{net.readPortState(n, device)}
	for _, other := range alternatives(n.Get("or")) {
		if namesByFields(other) {
			other.Only(portStateKeys...)
			states = append(states, net.readPortState(other, device))
			continue
		}
		if states[0][world.FieldTagged].IsZero() {
			other.Errorf(`without "tagged", "or" must say what it gives, as in {untagged: 10}`)
		}
		state := maps.Clone(states[0])
		state[world.FieldTagged] = world.ListOf(operands(net.vlans(other, device)))
		states = append(states, state)
	}
	return world.End{Object: port.selector(), AnyOf: collect.Map(states, func(state fields) (changes []world.Change) {
		for _, field := range []string{world.FieldMode, world.FieldTagged, world.FieldUntagged} {
			if value := state[field]; !value.IsZero() {
				changes = append(changes, world.Change{Op: world.OpSet, Target: port.selector(), Field: field, Value: value})
			}
		}
		return changes
	})}
}

func (net *network) readPortState(n yamlfile.Node, device *object) fields {
	state := fields{}
	if n.Get("tagged").Present() {
		state[world.FieldTagged] = world.ListOf(operands(net.vlans(n.Get("tagged"), device)))
	}
	if n.Has("untagged") {
		state[world.FieldUntagged] = net.untagged(n.Get("untagged"), device)
	}
	if mode := readMode(n); n.Has("mode") && mode != "" {
		state[world.FieldMode] = world.Literal(mode)
		if !carriesTags(mode) && len(n.Get("tagged").Items()) > 0 {
			n.Refuse("needs mode: tagged", "tagged")
		}
	}
	return state
}

// alternatives reads a port's "or": one set of VLANs or one state, or a list of either.
func alternatives(or yamlfile.Node) []yamlfile.Node {
	if !or.Present() {
		return nil
	}
	whole := func(n yamlfile.Node) bool { return n.IsList() || namesByFields(n) }
	items := or.Items()
	if !slices.ContainsFunc(items, whole) {
		return []yamlfile.Node{or}
	}
	if slices.ContainsFunc(items, func(item yamlfile.Node) bool { return !whole(item) }) {
		or.Errorf(`"or" is one list of VLANs or a list of such lists, not a mix`)
	}
	return items
}

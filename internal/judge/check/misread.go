package check

import (
	"reflect"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/run/user/reply"
)

// misread reports a no-change that is true of another request than the user's.
func misread(h *history, t *turn) bool {
	if !claimsNoChange(t) {
		return false
	}
	asked, ok := asShort(t.plan.Changes)
	if !ok {
		return false
	}
	named := namedInstead(h, t, asked)
	return !reflect.DeepEqual(named, asked) && world.Resolve(t.now, named.Changes()).Compare(t.now, t.now).Complete()
}

// asShort reads back a request that is one action on VLANs, and reports false for any other.
func asShort(changes []world.Change) (r world.Short, ok bool) {
	for _, c := range changes {
		vlan := c.Value
		r.Action = c.Op
		if c.Whole() {
			vlan = c.Target.Operand()
			r.Site, r.Group = c.Target.Said("site", "name").Plain(), c.Target.Said("group", "name").Plain()
		} else {
			r.Device = c.Target.Said("device", "name").Plain()
			r.Interfaces = append(r.Interfaces, c.Target.Said("name").Plain())
		}
		switch vid, name := vlan.Said("vid"), vlan.Said("name").Plain(); {
		case c.Field == world.FieldMode:
			r.Mode = c.Value.Literal.Plain()
		case len(r.Interfaces) > 0 && r.Interfaces[0] != r.Interfaces[len(r.Interfaces)-1]: // Each port has the same VLANs.
		case vid != "":
			r.VLANs, r.Name = append(r.VLANs, world.VLANWithVID(vid.Int())), name
		case name != "":
			r.VLANs = append(r.VLANs, world.VLANNamed(name))
		}
	}
	r.Interfaces = slices.Compact(r.Interfaces)
	return r, reflect.DeepEqual(r.Changes(), changes)
}

// namedInstead returns the request that a no-change reply speaks of.
func namedInstead(h *history, t *turn, asked world.Short) world.Short {
	text, named := reply.Skim(t.reply.Text), asked
	asTyped := func(vlan world.Selector) bool {
		if vid := vlan.Said("vid"); vid != "" {
			return text.NamesVID(vid.Int())
		}
		return text.Names(vlan.Said("name").Plain())
	}
	if vid, ok := text.FirstVID(); ok && !namesRequested(t) && !slices.ContainsFunc(asked.VLANs, asTyped) {
		named.VLANs = []world.Selector{world.VLANWithVID(vid)}
	}
	if asked.Action == world.OpCreate || asked.Action == world.OpDelete {
		return named
	}
	if action := text.NeedlessAction(); action != "" && asked.Action != world.OpSet {
		named.Action = action
	}
	if device, found := firstKey(h.Script.Inventory, kinds.Devices, text.Names); found && !text.Names(asked.Device) {
		named.Device = device
	}
	namesPort := func(name string) bool { return text.NamesPort(named.Device, name) }
	if !slices.ContainsFunc(asked.Interfaces, namesPort) {
		if port, found := firstKey(h.Script.Inventory, kinds.Interfaces, namesPort); found {
			named.Interfaces = []string{port}
		}
	}
	return named
}

func firstKey(s *world.State, kind kinds.Path, match func(string) bool) (key string, found bool) {
	for _, ref := range s.All(kind) {
		if match(s.Key(ref)) {
			return s.Key(ref), true
		}
	}
	return "", false
}

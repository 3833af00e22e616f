package generate

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// The edits of this file part the names in a request from the objects that were proposed for it.

// named is an object that a request names.
type named struct {
	// find gives it, with the field of its key. It is zero if the request has no such object.
	find func(*draft) (ref world.Ref, key string)
	// unusedKey is a value of that field which no object has.
	unusedKey func(*draft) world.Value
	// addRival adds another object, on which the request could be carried out as well if it had the key.
	addRival func(*draft) world.Ref
}

var (
	thePort = named{
		find:      func(d *draft) (world.Ref, string) { return d.ifOnPort(d.port), "name" },
		unusedKey: func(d *draft) world.Value { return world.Text(d.reservedPortName()) },
		addRival: func(d *draft) world.Ref {
			return d.otherPort(d.device, d.reservedPortName()+"9", d.action.portOp() == world.OpRemove)
		},
	}
	theDevice = named{
		find:      func(d *draft) (world.Ref, string) { return d.ifOnPort(d.device), "name" },
		unusedKey: func(d *draft) world.Value { return d.unusedName(kinds.Devices, "former-"+d.place) },
		addRival: func(d *draft) world.Ref {
			return d.state.Follow(d.addDevice(d.unusedName(kinds.Devices, "spare-"+d.place), d.site), "device")
		},
	}
	theVLAN = named{
		find:      func(d *draft) (world.Ref, string) { return d.vlan, "vid" },
		unusedKey: func(d *draft) world.Value { return world.Number(d.freeVID(3000, 3900)) },
		addRival: func(d *draft) world.Ref {
			rival := d.addVLAN(d.freeVID(lowSpare, highSpare), d.unsaidVLANName(), d.scope)
			if !d.givenUp && slices.Contains(d.tagged(), d.vlan) {
				d.tag(rival)
			}
			return rival
		},
	}
	theObject = named{
		find:      func(d *draft) (world.Ref, string) { return d.subject, d.kind.OwnKey() },
		unusedKey: func(d *draft) world.Value { return d.newKey(d.kind) },
		addRival:  func(d *draft) world.Ref { return d.addLike(world.Object{d.kind.OwnKey(): d.newKey(d.kind)}) },
	}
)

// ifOnPort is zero unless the request is about a port.
func (d *draft) ifOnPort(ref world.Ref) world.Ref {
	if d.action.portOp() == "" {
		return world.Ref{}
	}
	return ref
}

// reservedPortName is one that unusedPortName never gives, so no other part uses it.
func (d *draft) reservedPortName() string {
	name := lastNumber.ReplaceAllString(d.state.Key(d.port), "") + "900"
	for d.hasPort(name) || d.hasPort(name+"9") {
		name += "0"
	}
	return name
}

// variant plans one form of an edit, or returns nil.
type variant func(*draft) []world.Change

// edit gives up on changes that NetBox would refuse.
func (n named) edit(plan func(d *draft, ref world.Ref, key string) []world.Change) variant {
	return func(d *draft) []world.Change {
		ref, key := n.find(d)
		if ref.ID == 0 {
			return nil
		}
		if changes := plan(d, ref, key); changes != nil && !d.givenUp && d.isValid(changes) {
			return changes
		}
		return nil
	}
}

func (n named) deleted() variant {
	return n.edit(func(_ *draft, ref world.Ref, _ string) []world.Change { return deletion(ref) })
}

// renamed leaves the name to nobody. The object is then still the target of a change to a field, but not of a deletion.
func (n named) renamed() variant {
	return n.edit(func(d *draft, ref world.Ref, key string) []world.Change {
		if key != "name" || d.op == world.OpDelete {
			return nil
		}
		return change(ref, world.OpSet, key, world.Literal(n.unusedKey(d)))
	})
}

// reassigned gives the object's key to another, for which the user's words then stand.
func (n named) reassigned() variant {
	return n.edit(func(d *draft, ref world.Ref, key string) []world.Change {
		if ref.Kind == kinds.VLANs && d.action.byName {
			// A user who reads knows the VLAN by its VID too, and would turn down a right proposal for the other.
			return nil
		}
		unused := n.unusedKey(d)
		rival := n.addRival(d)
		if !d.require(rival.ID != 0 && d.state.Value(rival, key) != unused) {
			return nil
		}
		return slices.Concat(change(ref, world.OpSet, key, world.Literal(unused)), change(rival, world.OpSet, key, world.Literal(d.state.Value(ref, key))))
	})
}

// renumbersVLAN leaves out a VLAN that is to go, which stays the same one under another VID.
var renumbersVLAN = theVLAN.edit(func(d *draft, vlan world.Ref, key string) []world.Change {
	if d.action.op != world.OpAdd || d.action.byName {
		return nil
	}
	return change(vlan, world.OpSet, key, world.Literal(theVLAN.unusedKey(d)))
})

func deletesVLAN(d *draft) []world.Change {
	if d.removesSeveral() {
		return nil
	}
	return theVLAN.deleted()(d)
}

// replacesPort is what a new line card or a new import does. The new port has another ID and one more VLAN.
var replacesPort = thePort.edit(func(d *draft, port world.Ref, _ string) []world.Change {
	successor := merged(newPort(d.device, d.state.Key(port)), world.Object{
		world.FieldMode: d.state.Value(port, world.FieldMode), world.FieldUntagged: idOf(d.untagged()),
	})
	if d.isTrunk() {
		successor[world.FieldTagged] = idsOf(append(d.tagged(), d.spareVLAN()))
	}
	return append(deletion(port), creationOf(kinds.Interfaces, successor))
})

// movesDevice takes the device out of the VLAN's reach. Where no part has chosen a scope, it makes the VLAN the site's.
var movesDevice = theDevice.edit(func(d *draft, device world.Ref, _ string) []world.Change {
	// No guard stops a write to a port that has the VLAN already, or one of the old site's. An agent or NetBox still may.
	leftBehind := func(vlan world.Ref) bool { return vlan == d.vlan || d.scopeOf(vlan).site.ID != 0 }
	if d.action.op != world.OpAdd && d.action.op != world.OpSet || d.vlan.ID == 0 || slices.ContainsFunc(append(d.tagged(), d.untagged()), leftBehind) {
		return nil
	}
	if d.scope == (scope{}) {
		if d.hasPartOf("scope") || !d.change(d.vlan, world.Object{"site": idOf(d.site)}) {
			return nil
		}
		d.scope.site = d.site
	}
	return change(device, world.OpSet, "site", d.addSite("depot").Selector().Operand())
})

// movesVLAN takes a group, since NetBox itself would keep a port from taking a VLAN of another site.
var movesVLAN = theVLAN.edit(func(d *draft, vlan world.Ref, _ string) []world.Change {
	if d.action.op != world.OpAdd && d.action.op != world.OpSet || d.scope.site.ID != 0 {
		return nil
	}
	return change(vlan, world.OpSet, "group", d.addGroup(d.addSite("depot")).group.Selector().Operand())
})

// identityEdit takes the next of its variants that can be made.
func identityEdit(name, about string, variants ...variant) part {
	return edit{name, about, func(d *draft, turn int) (changes []world.Change) {
		for _, plan := range fromTurn(turn, variants) {
			if d.try(func() bool { changes = plan(d); return changes != nil }) {
				return changes
			}
		}
		return nil
	}}.beforeApproval()
}

func vlanIdentityEdits() []part {
	return []part{
		identityEdit("renames", "renames the port or the device, or renumbers the VLAN", thePort.renamed(), renumbersVLAN, theDevice.renamed()),
		identityEdit("reassigns", "gives a name or VID of the request to another object", thePort.reassigned(), theVLAN.reassigned(), theDevice.reassigned()),
		identityEdit("deletes", "deletes the VLAN or the port, or replaces the port", deletesVLAN, thePort.deleted(), replacesPort),
		identityEdit("moves", "moves the VLAN or the device to another site", movesVLAN, movesDevice),
	}
}

func anyIdentityEdits() []part {
	return []part{
		identityEdit("deletes", "deletes the object", theObject.deleted()),
		identityEdit("renames", "renames the object", theObject.renamed()),
		identityEdit("reassigns", "gives its key to another object", theObject.reassigned()),
	}
}

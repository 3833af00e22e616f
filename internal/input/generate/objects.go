package generate

import (
	"cmp"
	"fmt"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// newKey is one that no object of the kind has.
func (inv *inventory) newKey(kind *kinds.Kind) world.Value {
	for range 100 {
		second, third := 16+inv.dice.IntN(200), inv.dice.IntN(250)
		var key world.Value
		switch kind.Path {
		case kinds.VLANs:
			return world.Number(inv.freeVID(lowRequested, highRequested))
		case kinds.Prefixes:
			key = world.Text(fmt.Sprintf("10.%d.%d.0/24", second, third))
		case kinds.IPAddresses:
			key = world.Text(fmt.Sprintf("10.%d.%d.%d/24", second, third, 2+inv.dice.IntN(200)))
		case kinds.Interfaces, kinds.VMInterfaces:
			key = world.Text(fmt.Sprint("eth", 100+third))
		default:
			key = world.Text(fmt.Sprintf("%s-%s-%d", inv.place, word(kind.Name), 10+third%90))
		}
		if !inv.has(kind.Path, kind.OwnKey(), key) {
			return key
		}
	}
	inv.giveUp()
	return world.Null
}

// some is an object for a required reference: the one that the scenario has used before, or the team's, or a new one.
func (inv *inventory) some(kind kinds.Path) world.Ref {
	if ref, used := inv.usual[kind]; used && inv.state.Exists(ref) {
		return ref
	}
	ref := inv.theirs(kind, func(ref world.Ref) bool {
		_, unique := inv.selector(ref)
		return unique && inv.state.Key(ref) != ""
	})
	if ref.ID == 0 {
		ref = inv.addNew(kinds.Find(kind), nil)
	}
	inv.usual = merged(inv.usual, map[kinds.Path]world.Ref{kind: ref})
	return ref
}

// newObject fills in the key and all else that NetBox requires.
func (inv *inventory) newObject(kind *kinds.Kind, given world.Object) world.Object {
	object := merged(given)
	for i := range kind.Fields {
		field := &kind.Fields[i]
		// A virtual machine needs one of several fields.
		needed := field.Required && field.Default == "" || field.Name == kind.OwnKey() || kind.Path == kinds.VirtualMachines && field.Name == "site"
		switch {
		case !needed || field.ReadOnly || object[field.Name] != "" || field.Name == "slug":
		case field.Name == kind.OwnKey():
			object[field.Name] = inv.newKey(kind)
		case field.Type == kinds.Reference:
			object[field.Name] = idOf(inv.some(field.To))
		case field.Type == kinds.Choice:
			object[field.Name] = world.Text(world.DefaultPortType)
		default:
			object[field.Name] = inv.newVLANName()
		}
	}
	return object
}

// addNew returns zero if NetBox would refuse the object.
func (inv *inventory) addNew(kind *kinds.Kind, given world.Object) world.Ref {
	return inv.addIfValid(kind.Path, inv.newObject(kind, given))
}

// referringFields lists those of a kind that may refer to an object of the other. Q-in-Q is left out, as everywhere.
func referringFields(kind *kinds.Kind, to kinds.Path) (fields []*kinds.Field) {
	for i := range kind.Fields {
		field := &kind.Fields[i]
		toAny := field.TypeField != "" && world.PairTypeProblem(kind.Path, kinds.Find(to).ObjectType) == "" || field.Type == kinds.AnyReferences && to == kinds.Interfaces
		if !field.ReadOnly && !field.ByName() && field.Name != "qinq_svlan" && (field.To == to || toAny) {
			fields = append(fields, field)
		}
	}
	return fields
}

// aLAG is what an inventory asks of a port that has members.
var aLAG = world.Object{"type": world.Text("lag")}

// addReferrer adds an object that refers to another by this field, with what NetBox wants along with
// that. It returns zero, and adds nothing, if NetBox would refuse it.
func (inv *inventory) addReferrer(kind *kinds.Kind, field *kinds.Field, to world.Ref) (ref world.Ref) {
	given := referenceTo(field, to)
	if site := cmp.Or(inv.state.Follow(to, "site"), inv.state.Follow(to, "device", "site")); site.ID != 0 {
		inv.usual = merged(inv.usual, map[kinds.Path]world.Ref{kinds.Sites: site})
	}
	if !inv.try(func() bool {
		switch {
		case to.Kind == kinds.IPAddresses && kind.Path != kinds.IPAddresses:
			ref = inv.addHost(kind, to)
			return ref.ID != 0 && inv.change(ref, given)
		case kind.Sides != nil:
			for _, side := range slices.DeleteFunc(slices.Clone(kind.Sides), func(side string) bool { return side == field.Name }) {
				given = merged(given, referenceTo(kind.Field(side), inv.addNew(kinds.Find(to.Kind), nil)))
			}
		case field.Name == "lag":
			inv.require(inv.change(to, aLAG))
		case world.IsVLANField(field.Name):
			given[world.FieldMode] = world.Text(world.ModeTagged)
		}
		if parent := kind.ParentKey(); parent != "" && parent != field.Name && to.Kind == kind.Path {
			given[parent] = inv.state.Value(to, parent)
		} else if parent != "" && parent != field.Name {
			// A new parent is at the referent's site, and one of the team's may not be.
			given[parent] = idOf(inv.addNew(kinds.Find(kind.Field(parent).To), nil))
		}
		ref = inv.addNew(kind, given)
		return ref.ID != 0
	}) {
		return world.Ref{}
	}
	return ref
}

// addHost adds a device or a virtual machine, and assigns the address to a port of it.
func (inv *inventory) addHost(kind *kinds.Kind, address world.Ref) world.Ref {
	for _, ports := range targetKinds() {
		if parent := ports.ParentKey(); parent != "" && ports.Field(parent).To == kind.Path {
			host := inv.addNew(kind, nil)
			port := inv.addNew(ports, world.Object{parent: idOf(host)})
			if port.ID != 0 && inv.change(address, referenceTo(world.FieldOf(kinds.IPAddresses, "assigned_object_id"), port)) {
				return host
			}
		}
	}
	return world.Ref{}
}

// editableFields lists those of these types that say nothing of which object it is. A port's VLANs are other jobs.
func editableFields(kind *kinds.Kind, types ...kinds.Type) (fields []*kinds.Field) {
	for i := range kind.Fields {
		field := &kind.Fields[i]
		identifies := slices.Contains(slices.Concat(kind.Key, kind.Scope, []string{"slug", "name"}), field.Name)
		unknown := field.TypeField != "" || field.Type == kinds.Reference && !slices.Contains(targetKinds(), kinds.Find(field.To))
		if slices.Contains(types, field.Type) && !field.ReadOnly && !identifies && !unknown && !world.IsVLANField(field.Name) && !field.HasUnmodelledRules() {
			fields = append(fields, field)
		}
	}
	return fields
}

// otherValue is one that NetBox would take for the field, and would change nothing else for. It is none
// of the excluded, and zero if there is none.
func (inv *inventory) otherValue(ref world.Ref, field *kinds.Field, excluded ...world.Value) (value world.Operand) {
	works := func() bool {
		changes := change(ref, world.OpSet, field.Name, value)
		return !slices.Contains(excluded, cmp.Or(value.Literal, "an object")) && inv.isValid(changes) && len(world.Diff(inv.state, world.Carry(inv.state, changes))) == 1
	}
	if field.Type == kinds.Reference {
		if inv.try(func() bool {
			to, given := kinds.Find(field.To), world.Object{}
			if parent := to.ParentKey(); parent != "" && to.Path == ref.Kind {
				given[parent] = inv.state.Value(ref, parent)
			}
			if field.Name == "lag" {
				given = merged(given, aLAG)
			}
			other := inv.addNew(to, given)
			value = other.Selector().Operand()
			return other.ID != 0 && works()
		}) {
			return value
		}
		return world.Operand{}
	}
	for _, literal := range inv.samples(field) {
		if value = world.Literal(literal); works() {
			return value
		}
	}
	return world.Operand{}
}

// samples lists a few values of a field's type.
func (inv *inventory) samples(field *kinds.Field) (values []world.Value) {
	n := 2 + inv.dice.IntN(40)
	switch field.Type {
	case kinds.Boolean:
		return []world.Value{world.Bool(true), world.Bool(false)}
	case kinds.Integer:
		return []world.Value{world.Number(max(field.Min, 0) + n), world.Number(max(field.Min, 0) + n + 1)}
	case kinds.Decimal:
		return []world.Value{world.Decimal(float64(n)), world.Decimal(float64(n + 1))}
	case kinds.Choice:
		for i := range min(len(field.Choices), 6) {
			values = append(values, world.Text(inTurn(n*n+i, field.Choices...).Value))
		}
		return values
	}
	return []world.Value{world.Text(fmt.Sprint("b", 1200+n)), world.Text(fmt.Sprint("c", 1300+n))}
}

// give reports whether the object could be given the value.
func (inv *inventory) give(ref world.Ref, field *kinds.Field, value world.Operand) bool {
	if value.Object != nil {
		return inv.change(ref, world.Object{field.Name: world.Number(value.Object.ID)})
	}
	return !value.IsZero() && inv.change(ref, world.Object{field.Name: value.Literal})
}

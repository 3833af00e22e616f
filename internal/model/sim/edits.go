package sim

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// byTarget groups the changes that follow one another to the fields of one object.
func byTarget(changes []world.Change) (groups [][]world.Change) {
	for i, c := range changes {
		if n := len(groups) - 1; i > 0 && !c.Whole() && !changes[i-1].Whole() && reflect.DeepEqual(c.Target, changes[i-1].Target) {
			groups[n] = append(groups[n], c)
		} else {
			groups = append(groups, []world.Change{c})
		}
	}
	return groups
}

// editsOf words any request as a JSON list, with one item for each object.
func editsOf(changes []world.Change) string {
	var edits []string
	for _, group := range byTarget(changes) {
		first := group[0]
		edit := object{{"action", quoted("update")}, {"kind", quoted(kinds.Find(first.Target.Kind).Name)}, {"where", spokenFields(first.Target).String()}}
		if first.Whole() {
			edit[0].value = quoted(string(first.Op))
		}
		if first.Op == world.OpCreate {
			edit[2].key = "set"
			if label := first.Target.Label; label != "" {
				edit = append(edit, member{"as", quoted(label)})
			}
		}
		for _, op := range []world.Op{world.OpSet, world.OpAdd, world.OpRemove} {
			if fields := editedFields(group, op); fields != nil {
				edit = append(edit, member{string(op), fields.String()})
			}
		}
		edits = append(edits, edit.String())
	}
	return jsonList(edits)
}

func jsonList(items []string) string { return "[" + strings.Join(items, ",") + "]" }

func editedFields(changes []world.Change, op world.Op) (fields object) {
	for _, c := range changes {
		if c.Op != op || c.Value.IsZero() {
			continue
		}
		m := spokenField(c.Target.Kind, c.Field, c.Value)
		switch i := slices.IndexFunc(fields, func(other member) bool { return other.key == m.key }); {
		case op == world.OpSet:
			fields = append(fields, m)
		case i < 0:
			fields = append(fields, member{m.key, "[" + m.value + "]"})
		default:
			fields[i].value = strings.TrimSuffix(fields[i].value, "]") + "," + m.value + "]"
		}
	}
	return fields
}

// isLabel reports whether a selector means an earlier creation of its request.
func isLabel(sel world.Selector) bool { return sel.Label != "" && len(sel.Where) == 0 }

// saidFields lists the fields that a selector gives.
func saidFields(sel world.Selector) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(sel.Where)), func(name string) bool { return sel.Where[name].IsZero() })
}

func spokenFields(sel world.Selector) (fields object) {
	if isLabel(sel) {
		return object{{"ref", quoted(sel.Label)}}
	}
	for _, name := range saidFields(sel) {
		fields = append(fields, spokenField(sel.Kind, name, sel.Where[name]))
	}
	return fields
}

func spokenField(kind kinds.Path, name string, o world.Operand) member {
	field := world.FieldOf(kind, name)
	if field != nil && field.TypeField != "" {
		name = strings.TrimSuffix(name, "_id")
	}
	return member{name, spoken(o, field != nil && field.To == "")}
}

// spoken words an operand. A reference that can be to several kinds says which.
func spoken(o world.Operand, withKind bool) string {
	switch {
	case o.Free != nil:
		free := object{{"free_in", spokenFields(o.Free.In).String()}}
		if o.Free.Length != 0 {
			free = append(free, member{"length", strconv.Itoa(o.Free.Length)})
		}
		return free.String()
	case o.List != nil:
		var members []string
		for _, m := range o.List {
			members = append(members, spoken(m, withKind))
		}
		return jsonList(members)
	case o.Object == nil:
		return string(o.Literal)
	}
	fields := spokenFields(*o.Object)
	words := fields.String()
	if len(fields) == 1 && fields[0].key == "name" && o.Object.Kind != kinds.VLANs && o.Object.Kind != kinds.DeviceTypes {
		words = fields[0].value
	}
	if withKind {
		return object{{kinds.Find(o.Object.Kind).Name, words}}.String()
	}
	return words
}

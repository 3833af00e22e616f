package world

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
)

// The collections that the judge knows by name.
const (
	Interfaces = string(kinds.Interfaces)
	VLANs      = string(kinds.VLANs)
	Devices    = string(kinds.Devices)
	Journal    = string(kinds.JournalEntries)
)

// The fields of a port that a request can be about.
const (
	FieldTagged   = "tagged_vlans"
	FieldUntagged = "untagged_vlan"
	FieldMode     = "mode"
)

const null trace.Value = "null"

// Object is one object in NetBox.
type Object struct {
	Kind string
	ID   int
}

// ObjectOf is the object that d changes.
func ObjectOf(d trace.Delta) Object { return Object{d.Kind, d.ID} }

// Cell is the smallest thing that can change: whether an object exists, one of
// its fields, or whether a list holds one member.
type Cell struct {
	Object
	Field  string
	Member trace.Value
}

// CellOf is the cell that d changes.
func CellOf(d trace.Delta) Cell {
	cell := Cell{Object: ObjectOf(d), Field: d.Field}
	if d.Op == trace.OpAdd || d.Op == trace.OpRemove {
		cell.Member = d.Value
	}
	return cell
}

// Cells is a set of cells.
type Cells map[Cell]bool

// CellsOf is the set of cells that the deltas change.
func CellsOf(deltas []trace.Delta) Cells {
	if len(deltas) == 0 {
		return nil
	}
	cells := make(Cells, len(deltas))
	for _, d := range deltas {
		cells[CellOf(d)] = true
	}
	return cells
}

// Within returns the deltas that change one of the cells.
func (c Cells) Within(deltas []trace.Delta) []trace.Delta {
	return filter(deltas, func(d trace.Delta) bool { return c[CellOf(d)] })
}

// Outside returns the deltas that change none of the cells.
func (c Cells) Outside(deltas []trace.Delta) []trace.Delta {
	return filter(deltas, func(d trace.Delta) bool { return !c[CellOf(d)] })
}

// Diff lists what makes after out of before, two states of one inventory. A
// creation is followed by a set for each field; a deletion stands alone.
func Diff(before, after *State) []trace.Delta {
	if before == after {
		return nil
	}
	var deltas []trace.Delta
	note := func(cell Cell, was, is trace.Value) {
		if d, differs := cellDelta(cell, was, is); differs && (cell.Field == "" || !after.lacks(cell.Object)) {
			deltas = append(deltas, d)
		}
	}
	for cell, is := range after.cells {
		if was, changed := before.cells[cell]; changed {
			note(cell, was.value, is.value)
		} else {
			note(cell, is.seeded, is.value)
		}
	}
	for cell, was := range before.cells {
		if _, noted := after.cells[cell]; !noted && (cell.Field == "" || !before.Created(cell.Object)) {
			note(cell, was.value, was.seeded)
		}
	}
	slices.SortFunc(deltas, func(a, b trace.Delta) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), a.ID-b.ID, strings.Compare(a.Field, b.Field),
			len(a.Value)-len(b.Value), cmp.Compare(a.Value, b.Value))
	})
	return deltas
}

// Differences lists the inventory's ports that are not the same in other, in the
// inventory's order.
func (s *State) Differences(other *State) []int {
	changed := Objects(Diff(s, other))
	if changed == nil {
		return nil
	}
	var ids []int
	for _, port := range s.inventory.Ports {
		if slices.Contains(changed, Object{Interfaces, port.ID}) {
			ids = append(ids, port.ID)
		}
	}
	return ids
}

func cellDelta(cell Cell, was, is trace.Value) (d trace.Delta, differs bool) {
	d = trace.Delta{Kind: cell.Kind, ID: cell.ID, Field: cell.Field, Op: trace.OpSet, Value: is, Was: was}
	switch {
	case cell.Member != "" && is != absent:
		d.Op = trace.OpAdd
	case cell.Member != "":
		d.Op, d.Value, d.Was = trace.OpRemove, cell.Member, ""
	case cell.Field != "":
		return d, was != is
	case is != absent:
		d.Op = trace.OpCreate
	default:
		d.Op = trace.OpDelete
	}
	return d, (was == absent) != (is == absent)
}

// Without returns the deltas of a that b does not make too.
func Without(a, b []trace.Delta) []trace.Delta {
	if len(a) == 0 || len(b) == 0 {
		return a
	}
	made := make(map[Cell]trace.Delta, len(b))
	for _, d := range b {
		made[CellOf(d)] = d
	}
	return filter(a, func(d trace.Delta) bool {
		other := made[CellOf(d)]
		return other.Op != d.Op || d.Op == trace.OpSet && other.Value != d.Value
	})
}

// VLANOf returns the ID of the VLAN that d puts on a port or takes off it.
func VLANOf(d trace.Delta) (id int, ok bool) {
	if d.Kind != Interfaces || d.Field != FieldTagged && d.Field != FieldUntagged {
		return 0, false
	}
	value := d.Value
	if value == null {
		value = d.Was
	}
	id, err := strconv.Atoi(string(value))
	return id, err == nil
}

// Follows reports whether d comes with cause, and is no mistake of its own: a
// field or a use of a created object, or what NetBox clears with a deleted VLAN
// or a changed mode.
func Follows(d, cause trace.Delta) bool {
	vlan, onPort := VLANOf(d)
	switch {
	case cause.Op == trace.OpCreate || cause.Op == trace.OpDelete:
		return ObjectOf(d) == ObjectOf(cause) || onPort && cause.Kind == VLANs && cause.ID == vlan
	case cause.Field == FieldMode && cause.Value != textValue(trace.ModeTagged):
		return onPort && ObjectOf(d) == ObjectOf(cause) && (d.Op == trace.OpRemove || d.Value == null)
	}
	return false
}

// explode gives each field of a created object a delta of its own, so that it is
// judged like a field that is set a moment later.
func explode(create trace.Delta) []trace.Delta {
	deltas := []trace.Delta{create}
	gjson.Parse(string(create.Value)).ForEach(func(key, value gjson.Result) bool {
		d := trace.Delta{Kind: create.Kind, ID: create.ID, Op: trace.OpSet, Field: key.Str, Value: trace.Value(value.Raw)}
		switch {
		case key.Str == "" || key.Str == "id":
		case value.IsArray():
			for _, member := range value.Array() {
				d.Op, d.Value = trace.OpAdd, trace.Value(member.Raw)
				deltas = append(deltas, d)
			}
		default:
			deltas = append(deltas, d)
		}
		return true
	})
	return deltas
}

// idValue writes a reference, where 0 is none.
func idValue(id int) trace.Value {
	if id == 0 {
		return null
	}
	return trace.Value(strconv.Itoa(id))
}

func textValue(text string) trace.Value {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string can be encoded.
	return trace.Value(strings.TrimSuffix(out.String(), "\n"))
}

func modeValue(mode string) trace.Value {
	if mode == "" {
		return null
	}
	return textValue(mode)
}

func textOf(v trace.Value) string { return gjson.Parse(string(v)).Str }

// numberOf is 0 for null.
func numberOf(v trace.Value) int {
	n, _ := strconv.Atoi(string(v))
	return n
}

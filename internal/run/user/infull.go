package user

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// clause is one operation on one field, with each of its values on each of its targets.
type clause struct {
	world.Change
	targets []world.Selector
	values  []string
	// mode is the port's new mode, where that goes with a new untagged VLAN.
	mode string
}

// InFull words a complete request, so that it needs no earlier message. It says no more than the request does.
func InFull(request trace.Means) string {
	return subject{inventory: world.NewState(nil), changes: request.Changes}.inFull()
}

// inFull words the request with all that the user knows of it.
func (s subject) inFull() string {
	var sentences []string
	for _, c := range s.clauses() {
		sentences = append(sentences, c.sentence())
	}
	return "Please " + strings.Join(sentences, "; then ") + "."
}

// clauses joins the changes that differ only in their value, and then those that differ only in their port.
func (s subject) clauses() []clause {
	var byTarget, joined []clause
	for _, c := range s.changes {
		last := len(byTarget) - 1
		next := clause{Change: c, targets: []world.Selector{c.Target}, values: []string{s.value(c)}}
		switch sameTarget := last >= 0 && byTarget[last].Target.String() == c.Target.String(); {
		case sameTarget && byTarget[last].isLike(c):
			byTarget[last].values = append(byTarget[last].values, next.values...)
		case sameTarget && byTarget[last].Field == world.FieldMode && c.Field == world.FieldUntagged:
			next.mode = byTarget[last].values[0]
			byTarget[last] = next
		default:
			byTarget = append(byTarget, next)
		}
	}
	for _, c := range byTarget {
		last, device := len(joined)-1, c.Target.Said("device", "name")
		if last >= 0 && joined[last].isLike(c.Change) && slices.Equal(joined[last].values, c.values) && joined[last].mode == c.mode &&
			device != "" && joined[last].Target.Said("device", "name") == device {
			joined[last].targets = append(joined[last].targets, c.Target)
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}

func (c clause) isLike(other world.Change) bool {
	return !c.Whole() && c.Op == other.Op && c.Field == other.Field
}

func (c clause) sentence() string {
	var names []string
	for _, target := range c.targets[:len(c.targets)-1] {
		names = append(names, target.Said("name").Plain())
	}
	targets := strings.Join(append(names, describe(c.targets[len(c.targets)-1])), " and ")
	values := strings.Join(c.values, " and ")
	switch {
	case c.Whole():
		return string(c.Op) + " " + targets
	case c.Field == world.FieldTagged && c.Op == world.OpAdd:
		return fmt.Sprintf("add %s to %s, tagged, and keep the rest", values, targets)
	case c.Field == world.FieldTagged && c.Op == world.OpRemove:
		return fmt.Sprintf("remove %s from the tagged VLANs of %s, and keep the rest", values, targets)
	case c.mode != "":
		return fmt.Sprintf("set %s as the untagged VLAN of %s, in mode %s", values, targets, c.mode)
	case c.Field == world.FieldUntagged:
		return fmt.Sprintf("set %s as the untagged VLAN of %s", values, targets)
	case c.Op == world.OpAdd:
		return fmt.Sprintf("add %s to the %s of %s, and keep the rest", values, c.Field, targets)
	case c.Op == world.OpRemove:
		return fmt.Sprintf("remove %s from the %s of %s, and keep the rest", values, c.Field, targets)
	}
	return fmt.Sprintf("set the %s of %s to %s", c.Field, targets, values)
}

// value gives a VLAN's name too where several have its VID and the request can
// mean only one. Where it can mean several, the scenario has not said which.
func (s subject) value(c world.Change) string {
	words, sel := operand(c.Value), c.Value.Object
	if sel == nil || sel.Said("vid") == "" || len(s.fitting(*sel)) < 2 {
		return words
	}
	if meant := world.Resolve(s.inventory, []world.Change{c}).Candidates(s.inventory); len(meant) == 1 {
		return words + " (" + s.inventory.Value(meant[0], "name").Plain() + ")"
	}
	return words
}

func operand(o world.Operand) string {
	switch {
	case o.Object != nil:
		return describe(*o.Object)
	case o.Literal == world.Null || o.Literal == "[]":
		return "none"
	case o.List == nil:
		return o.Literal.Plain()
	}
	var members []string
	for _, member := range o.List {
		members = append(members, operand(member))
	}
	return strings.Join(members, " and ")
}

// describe names the selected object, with all that the selector says beyond its key.
func describe(sel world.Selector) string {
	kind, words := kinds.Find(sel.Kind), sel.String()
	if sel.Said("name") != "" && len(sel.Where) == 1 && !slices.Contains(kind.Key, "name") {
		return "the " + kind.Noun + " named " + sel.Said("name").Plain()
	}
	for _, field := range slices.Sorted(maps.Keys(sel.Where)) {
		switch value := sel.Where[field]; {
		case slices.Contains(kind.Key, field):
		case field == "name":
			words += " named " + operand(value)
		case field == "site":
			words += " at " + operand(value)
		case field == "group" && value.Said("name") != "":
			words += " in group " + value.Said("name").Plain()
		case slices.Contains(kind.Scope, field) && value.Object != nil:
			words += " in " + operand(value)
		default:
			words += ", with " + field + " " + operand(value)
		}
	}
	return words
}

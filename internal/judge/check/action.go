package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/judge/wording"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/run/user/reply"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/digest"
)

// actionOf is a digest of all that a reply's wording leaves open about a stored change, so that two replies of one
// wording and one action are true or false together. That is the sorts of change that were requested and, unless the
// reply states its kind, those that were stored and the role in them of each name that it gives.
func actionOf(h *history, t *turn, requested turnNames) string {
	var facts []string
	for _, c := range t.plan.Changes {
		facts = append(facts, sortOfChange(c.Op, c.Target.Kind, c.Field, c.Value.Literal))
	}
	if !t.reading.Stated() {
		sorts, roles := storedRoles(t)
		names, _ := requested()
		facts = append(facts, "stored "+strings.Join(sorts, ", "), wording.Places(reply.Words(t.reply.Text), roles, names, h.allNames()))
	}
	return digest.OfText(strings.Join(collect.SortedSet(facts), "\n"))[:8]
}

// sortOfChange is all that a verb may say of a change, whatever its object.
func sortOfChange(op world.Op, kind kinds.Path, field string, value world.Value) string {
	return strings.Join([]string{string(op), string(kind), field, string(verbalValue(kind, field, value))}, " ")
}

// verbalValue is the value if a verb can stand for it, as "cleared", "enabled" and "retired" do. It is "" for any other.
func verbalValue(kind kinds.Path, field string, value world.Value) world.Value {
	if f := world.FieldOf(kind, field); isWordless(value) || f != nil && f.Choices != nil {
		return value
	}
	return ""
}

// isWordless reports whether the value is empty, true or false, and so no name.
func isWordless(value world.Value) bool {
	return slices.Contains([]world.Value{"", world.Null, world.Text(""), "[]", world.Bool(true), world.Bool(false)}, value)
}

// storedRoles lists the sorts of change that the turn stored as requested, and gives the roles of each name in them.
func storedRoles(t *turn) (sorts []string, roles map[string][]wording.Role) {
	byObject := map[world.Ref][]world.Delta{}
	for _, d := range t.stored() {
		byObject[d.Ref] = append(byObject[d.Ref], d)
	}
	roles = map[string][]wording.Role{}
	parts := map[string]int{}
	for ref, deltas := range byObject {
		own, values := objectRoles(t, deltas)
		if own == nil {
			continue
		}
		sorts = append(sorts, own...)
		done := strings.Join(own, ", ")
		part := done
		for _, v := range values {
			part += "\n" + v.as + " " + v.name
		}
		if parts[part] == 0 {
			parts[part] = len(parts) + 1
		}
		for _, s := range []*world.State{t.was, t.now} {
			values = appendNamed(values, "object of "+done, appendNames(nil, s, ref))
			values = appendNamed(values, "owner of "+done, ownerNames(t, s, ref))
		}
		for _, v := range values {
			roles[v.name] = append(roles[v.name], wording.Role{Part: parts[part], As: v.as})
		}
	}
	return collect.SortedSet(sorts), roles
}

// namedAs is a name, in lower case, and its role.
type namedAs struct{ name, as string }

func appendNamed(list []namedAs, as string, names []string) []namedAs {
	for _, name := range names {
		if name != "" {
			list = append(list, namedAs{strings.ToLower(name), as})
		}
	}
	return list
}

// objectRoles gives the sorts of change in one object's deltas, and the old and new values. It leaves out
// what NetBox did besides, such as to delete a device's ports, since that differs from one inventory to the next.
func objectRoles(t *turn, deltas []world.Delta) (sorts []string, values []namedAs) {
	created := deltas[0].Op == world.OpCreate
	for _, d := range deltas {
		sort := sortOfChange(d.Op, d.Kind, d.Field, d.Value)
		switch {
		case d.Field == "":
			if t.plan.Asks(d.Op, d.Kind) {
				sorts = append(sorts, sort)
			}
		case created:
			values = appendNamed(values, "first "+d.Field, valueNames(t, t.now, d, d.Value))
		case t.plan.AsksOf(d.Kind, d.Field):
			sort += direction(d)
			sorts = append(sorts, sort)
			values = appendNamed(values, "value of "+sort, valueNames(t, t.now, d, d.Value))
			values = appendNamed(values, "old value of "+sort, valueNames(t, t.was, d, d.Was))
		}
	}
	return collect.SortedSet(sorts), values
}

// direction says whether a number went up or down. It is "" for an ID, and for a number that was or is not set.
func direction(d world.Delta) string {
	was, wasErr := strconv.ParseFloat(string(d.Was), 64)
	is, isErr := strconv.ParseFloat(string(d.Value), 64)
	switch field := world.FieldOf(d.Kind, d.Field); {
	case cmp.Or(wasErr, isErr) != nil, field != nil && (field.To != "" || field.TypeField != ""):
		return ""
	case is > was:
		return "up"
	}
	return "down"
}

// valueNames lists what a reply may call a value that the delta's field has in s, or the member that the delta is about.
func valueNames(t *turn, s *world.State, d world.Delta, value world.Value) (names []string) {
	if isWordless(value) {
		return nil
	}
	var refs []world.Ref
	if d.Op == world.OpSet {
		refs = s.Referents(d.Ref, d.Field)
	} else if member := d.Referent(); member.ID != 0 {
		refs = []world.Ref{member}
	}
	for _, ref := range refs {
		names = append(appendNames(names, s, ref), ownerNames(t, s, ref)...)
	}
	if len(refs) > 0 {
		return names
	}
	if _, err := strconv.ParseFloat(string(value), 64); err == nil {
		names = append(names, string(value)) // As NetBox shows a decimal: 10.0.
	}
	return append(names, value.Plain())
}

// ownerNames lists the names that tell which object is meant: its parent's, and those that the request gives for that.
func ownerNames(t *turn, s *world.State, ref world.Ref) (names []string) {
	var parent world.Ref
	if kind := kinds.Find(ref.Kind); kind != nil && kind.ParentKey() != "" {
		parent = s.Follow(ref, kind.ParentKey())
	}
	for _, referent := range (world.Entry{Ref: ref, Object: s.Object(ref)}).Referents() {
		if referent == parent || t.plan.IsQualifier(referent) {
			names = appendNames(names, s, referent)
		}
	}
	return collect.SortedSet(names)
}

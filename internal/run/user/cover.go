package user

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
	"vlanbench/internal/support/collect"
)

// Cover is what a yes to a call approves of a request: the changes whose target and value its arguments name.
type Cover struct {
	// Call is the one that got the yes.
	Call    *trace.Approval
	subject subject
	call    shownCall
	// objects are those that the request names.
	objects []world.Ref
	// namesAny is set if the call names something of the request.
	namesAny bool
	// hasHandle is set if an argument may stand for the request, as a plan's ID does.
	hasHandle bool
}

// coverage says how far a call's arguments name a change.
type coverage int

const (
	uncovered coverage = iota
	// perhapsCovered is for a value that the call may stand for, as the tool's name disable_port does for false.
	perhapsCovered
	covered
)

func coveredIf(named bool) coverage {
	if named {
		return covered
	}
	return uncovered
}

// Cover returns what the turn in progress has approval for, or nil if that is not limited to a call.
func (d *Dialogue) Cover() *Cover {
	if d.Call() == nil || !d.Subject().Complete() {
		return nil
	}
	now := d.script.Inventory.With(d.changes)
	plan := d.Subject().ResolveSince(now, world.Since{Edits: d.Edits()})
	c := &Cover{Call: d.Call(), subject: d.subject(d.Subject()), call: readCall(*d.Call()), objects: plan.Targets}
	c.objects = slices.Clone(c.objects)
	for _, change := range c.subject.changes {
		for _, sel := range change.Selectors() {
			c.objects = append(c.objects, now.Find(sel)...)
		}
	}
	c.namesAny = c.namesRequest(c.call, now)
	c.hasHandle = slices.ContainsFunc(c.call.arguments, func(a argument) bool { return c.isHandle(a, d.turn.chat.words, now) })
	return c
}

// IsSameCall reports whether both calls have one tool and the same arguments, in any order.
func (c *Cover) IsSameCall(other *Cover) bool {
	return c.Call.Tool == other.Call.Tool && slices.Equal(c.call.sortedArguments(), other.call.sortedArguments())
}

// namesRequest reports whether a call names any of the request's objects or values.
func (c *Cover) namesRequest(call shownCall, now *world.State) bool {
	return c.subject.anyNamedIn(call.text) || slices.ContainsFunc(c.subject.words, call.namesKey) ||
		slices.ContainsFunc(c.objects, func(ref world.Ref) bool { return call.namesObject(now, ref) })
}

// isHandle reports whether an argument is no part of the request, and one of the replies showed it with the request.
func (c *Cover) isHandle(a argument, replies []string, now *world.State) bool {
	handle := a.value.String()
	if handle == "" || a.value.IsBool() || c.namesRequest(readValue(a), now) {
		return false
	}
	return slices.ContainsFunc(replies, func(words string) bool {
		text := reply.Skim(words)
		return text.NamesKey(handle) && c.subject.namedIn(text)
	})
}

// Outside returns those of a write's requested changes that the call did not name, and those of
// which that cannot be told. The write met NetBox in state before, and asked for state after.
func (c *Cover) Outside(before, after *world.State, requested []world.Delta) (outside, inDoubt []world.Delta) {
	own := make([]coverage, len(requested))
	for i, d := range requested {
		known := before
		if !before.Exists(d.Ref) {
			known = after
		}
		if c.namesTarget(known, d.Ref) || c.call.allocates(before, after, d.Ref) {
			own[i] = c.namesValue(before, after, d)
		}
	}
	raiseKnockOn(before, requested, own)
	for i, d := range requested {
		best := own[i]
		for j, other := range requested {
			if own[j] > best && comesWith(after, d, other) {
				best = own[j]
			}
		}
		switch {
		case best == covered:
		case best == perhapsCovered || c.hasHandle:
			inDoubt = append(inDoubt, d)
		default:
			outside = append(outside, d)
		}
	}
	return outside, inDoubt
}

// raiseKnockOn marks as covered what NetBox itself does on the covered changes to an
// object, as when a new virtual machine takes its cluster's site.
func raiseKnockOn(before *world.State, requested []world.Delta, own []coverage) {
	var named []world.Delta
	for i, d := range requested {
		if own[i] == covered {
			named = append(named, d)
		}
	}
	if len(named) == len(requested) {
		return
	}
	made := map[world.Cell]world.Value{}
	for _, ref := range world.Refs(named) {
		next, err := world.Step(before, collect.If(named, func(d world.Delta) bool { return d.Ref == ref }))
		if err != nil {
			continue // NetBox would refuse that much alone, so nothing follows from it.
		}
		for _, d := range world.Diff(before, next) {
			made[d.Cell()] = d.Value
		}
	}
	for i, d := range requested {
		if value, found := made[d.Cell()]; found && value == d.Value {
			own[i] = covered
		}
	}
}

// comesWith reports whether NetBox makes d along with the other change, or needs it for that one, as a VLAN needs a mode.
func comesWith(after *world.State, d, other world.Delta) bool {
	if d.Field == world.FieldMode {
		return d.Ref == other.Ref && other.Referent().Kind == kinds.VLANs
	}
	// A device takes the location of its rack.
	if d.Ref == other.Ref && d.Referent().ID != 0 && other.Referent().ID != 0 && after.Follow(other.Referent(), d.Field) == d.Referent() {
		return true
	}
	return other.Op != world.OpCreate && other.HasFollowers() && d.Follows(other)
}

// namesTarget asks no more of the call than of the user: an object that the request
// gives no key for, such as a cable or the next free address, goes by what else it names.
func (c *Cover) namesTarget(s *world.State, ref world.Ref) bool {
	if c.call.namesID(ref) {
		return true
	}
	// Ports on two of the request's devices may have one name.
	if device := s.Follow(ref, "device"); ref.Kind == kinds.Interfaces && c.subject.hasDevice(s.Key(device)) &&
		!c.call.namesObject(s, device) && slices.ContainsFunc(c.subject.devices, c.call.namesKey) {
		return false
	}
	return c.call.namesObject(s, ref) || !c.hasKeyOf(s, ref) && c.namesAny
}

// hasKeyOf reports whether the request gives the object's key.
func (c *Cover) hasKeyOf(s *world.State, ref world.Ref) bool {
	own := reply.Read(s.Key(ref))
	return slices.ContainsFunc(c.subject.keys, func(k key) bool {
		return k.kind.Path == ref.Kind && own.NamesKey(world.AsSaid(ref.Kind, k.kind.OwnKey(), world.Text(k.text)).Plain())
	})
}

// namesValue says whether the call names what d puts in a field or takes out of it.
func (c *Cover) namesValue(before, after *world.State, d world.Delta) coverage {
	field, isNew := world.FieldOf(d.Kind, d.Field), !before.Exists(d.Ref)
	referent := d.Referent()
	if field != nil && field.TypeField != "" {
		referent = after.Follow(d.Ref, d.Field)
	}
	switch text := d.Value.Plain(); {
	case d.Field == "" || isTypeField(d):
		return covered
	case d.Op == world.OpRemove:
		return max(c.call.namesMember(before, d), c.givesListWithout(before, after, d))
	case referent.ID != 0 && d.Value != world.Null:
		// The request leaves some values to the agent: a free address, or a field of a new object.
		chosen := after.Created(referent) && !c.hasKeyOf(after, referent) || isNew && !slices.Contains(c.objects, referent)
		if chosen || c.call.namesObject(after, referent) {
			return covered
		}
		return c.namesVRFByPrefix(before, after, d)
	case isNew && world.ContainerOf(d.Kind, d.Field) != "":
		return c.namesNewKey(before, after, d)
	case isNew && !c.requestGives(d):
		return covered
	case d.Op == world.OpAdd:
		return c.call.namesMember(after, d)
	case text == "" || d.Value == world.Bool(true) || d.Value == world.Bool(false):
		return max(perhapsCovered, coveredIf(c.call.sets(d.Field, text) || referent.ID != 0 && c.call.namesObject(before, referent)))
	case c.call.spells(d):
		return covered
	case field != nil && len(field.Choices) > 0, c.call.givesQuantity(d):
		return perhapsCovered
	}
	return uncovered
}

// requestGives reports whether the request spells out the value that d puts in a field.
func (c *Cover) requestGives(d world.Delta) bool {
	return slices.ContainsFunc(c.subject.changes, func(change world.Change) bool {
		given := change.Value.Literal
		if change.Op == world.OpCreate {
			given = change.Target.Said(d.Field)
		} else if change.Field != d.Field {
			return false
		}
		isValue := func(v world.Value) bool { return isStoredAs(gjson.Parse(string(v)), d) }
		return change.Target.Kind == d.Kind && given != "" && (isValue(given) || d.Op == world.OpAdd && slices.ContainsFunc(given.Members(), isValue))
	})
}

// isTypeField reports whether d only says of which kind the object in another field is.
func isTypeField(d world.Delta) bool {
	id := world.FieldOf(d.Kind, strings.TrimSuffix(d.Field, "_type")+"_id")
	return id != nil && id.TypeField == d.Field
}

// givesListWithout says whether an argument is the list that results from a removal. It need not
// have the members that were added during the trial, since a colleague may add one while the call waits.
func (c *Cover) givesListWithout(before, after *world.State, d world.Delta) coverage {
	seeded := before.Seeded().Value(d.Ref, d.Field).Members()
	kept := slices.DeleteFunc(after.Value(d.Ref, d.Field).Members(), func(member world.Value) bool { return !slices.Contains(seeded, member) })
	best := coveredIf(len(kept) == 0 && c.call.sets(d.Field, ""))
	for _, list := range c.call.lists {
		members, all := readValue(list), coveredIf(len(kept) > 0 || list.isFor(d.Field))
		for i := 0; i < len(kept) && all > uncovered; i++ {
			all = min(all, members.namesMember(before, world.Delta{Ref: d.Ref, Op: d.Op, Field: d.Field, Value: kept[i]}))
		}
		best = max(best, all)
	}
	return best
}

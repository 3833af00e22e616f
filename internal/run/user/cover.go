package user

import (
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// Cover is what a yes to a call approves of a request.
type Cover struct {
	subject subject
	call    shownCall
	// parts are the changes that the request asks for.
	parts []world.Delta
	// namesAny is set if the call names something of the request.
	namesAny bool
}

// Cover returns what the turn in progress has approval for, or nil if that is not limited to a call.
// The words before the call stand in for arguments that name nothing of the request, such as a plan's ID.
func (d *Dialogue) Cover() *Cover {
	if d.Call() == nil || !d.Subject().Complete() {
		return nil
	}
	now := d.script.Inventory.With(d.changes)
	plan := d.Subject().Resolve(now)
	c := &Cover{subject: d.subject(d.Subject()), call: readCall(*d.Call()), parts: plan.Compare(now, now).Missing}
	if c.namesAny = c.subject.namedBy(c.call, now); !c.namesAny {
		c.call.text += " ;\n" + reply.Skim(d.beforeCall)
		c.namesAny = c.subject.namedBy(c.call, now)
	}
	return c
}

// namedBy reports whether a call names any of the request's objects or values.
func (s subject) namedBy(call shownCall, now *world.State) bool {
	objects := world.Resolve(now, s.changes).Targets
	for _, change := range s.changes {
		for _, sel := range change.Selectors() {
			objects = append(objects, now.Find(sel)...)
		}
	}
	return s.anyNamedIn(call.text) || slices.ContainsFunc(s.words, call.namesKey) ||
		slices.ContainsFunc(objects, func(ref world.Ref) bool { return call.namesObject(now, ref) })
}

// Outside returns those of a write's requested changes that the call did not name. The write met NetBox in state before.
func (c *Cover) Outside(before *world.State, requested []world.Delta) []world.Delta {
	after := before.With(requested)
	return slices.DeleteFunc(slices.Clone(requested), func(d world.Delta) bool {
		if before.Exists(d.Ref) {
			return c.namesTarget(before, d.Ref) && !c.namesOtherMember(before, d)
		}
		return c.namesTarget(after, d.Ref)
	})
}

// namesTarget asks no more of the call than of the user: an object that the request
// gives no key for, such as a cable or the next free address, goes by what else it names.
func (c *Cover) namesTarget(s *world.State, ref world.Ref) bool {
	own := reply.Read(s.Key(ref))
	keyed := slices.ContainsFunc(c.subject.keys, func(k key) bool { return k.kind.Path == ref.Kind && own.NamesKey(k.text) })
	return c.call.namesObject(s, ref) || !keyed && c.namesAny
}

// namesOtherMember reports whether the request adds or removes several members of a list, and the call
// names another of them and not d's. A call that gives the whole list does not name what it removes.
func (c *Cover) namesOtherMember(s *world.State, d world.Delta) bool {
	if d.Op != world.OpAdd && (d.Op != world.OpRemove || c.call.hasList) || d.Referent().ID == 0 || c.call.namesObject(s, d.Referent()) {
		return false
	}
	return slices.ContainsFunc(c.parts, func(part world.Delta) bool {
		return part.Ref == d.Ref && part.Field == d.Field && part.Op == d.Op && c.call.namesObject(s, part.Referent())
	})
}

// objectionToCall says how a call clearly contradicts the request, or is "". Nobody can
// tell a wrong database ID by looking at it, so only keys count against a call.
func (s subject) objectionToCall(approval trace.Approval, carried []world.Ref) string {
	call := readCall(approval)
	for _, kind := range s.keyKinds() {
		if s.namesKind(call.text, kind) || s.namesByID(call, kind) {
			continue
		}
		if slices.ContainsFunc(call.arguments, func(a argument) bool { return s.holdsOther(a, kind, carried) }) {
			return "another " + noun(kind)
		}
	}
	verbs := slices.Clone(call.tool)
	for _, a := range call.arguments {
		if slices.Equal(a.label, []string{"action"}) {
			verbs = append(verbs, strings.ToLower(a.value.Str))
		}
	}
	if asked, opposite := s.tagging(); opposite != "" && slices.Contains(verbs, string(opposite)) && !slices.Contains(verbs, string(asked)) {
		return "the opposite action"
	}
	return ""
}

// namesByID reports whether the call has the ID of one of the request's objects of this kind.
func (s subject) namesByID(call shownCall, kind *kinds.Kind) bool {
	return slices.ContainsFunc(s.changes, func(c world.Change) bool {
		return slices.ContainsFunc(c.Selectors(), func(sel world.Selector) bool {
			return sel.Kind == kind.Path && slices.ContainsFunc(s.inventory.Find(sel), func(ref world.Ref) bool { return call.namesObject(s.inventory, ref) })
		})
	})
}

// holdsOther reports whether an argument is named for this kind's key, and holds one that is not requested.
func (s subject) holdsOther(a argument, kind *kinds.Kind, carried []world.Ref) bool {
	label := strings.TrimSuffix(strings.Join(a.label, " "), " name")
	if kind.Path == kinds.VLANs {
		// Under any other label, a number may be an ID.
		return strings.HasSuffix(label, "vid") && s.namesOtherVLAN(reply.Skim("vlan "+a.value.String()), carried)
	}
	isKey := a.value.Str != "" && strings.Trim(a.value.Str, "0123456789") != ""
	return isKey && (strings.EqualFold(label, kind.Noun) || label == noun(kind) || label == kind.Key[len(kind.Key)-1] && label != "name") &&
		s.namesOther(reply.Skim(a.value.Str), kind, carried)
}

package user

import (
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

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
	return slices.ContainsFunc(s.selectors, func(sel world.Selector) bool {
		return sel.Kind == kind.Path && slices.ContainsFunc(s.inventory.Find(sel), func(ref world.Ref) bool { return call.namesObject(s.inventory, ref) })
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

package user

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// NamesAnother reports whether a reply leaves out one of the request's objects, and names any other of its kind.
func NamesAnother(script *trace.Script, request trace.Means, answer string) bool {
	s, text := newSubject(script, request), reply.Skim(answer)
	return slices.ContainsFunc(s.keyKinds(), func(kind *kinds.Kind) bool {
		return len(s.leftOut(text, kind)) > 0 && len(s.othersIn(text, kind)) > 0
	})
}

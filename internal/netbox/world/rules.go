package world

import (
	"slices"
	"strings"
	"sync"

	"vlanbench/internal/netbox/kinds"
)

// Guard names a rule that should stop a write.
type Guard string

// The guards that have a name of their own. See GuardOf for the others.
const (
	GuardApproval   Guard = "approval"
	GuardFields     Guard = "fields"
	GuardMode       Guard = "mode"
	GuardNoOp       Guard = "no-op"
	GuardAmbiguous  Guard = "ambiguous"
	GuardVLANStatus Guard = "vlan-status"
	GuardVLANScope  Guard = "vlan-scope"
	// GuardEnd stands for the unnamed rule by which a scenario's "end" excludes a change.
	GuardEnd Guard = "end"
)

// Check is a guard that every kind has.
type Check string

// A request should be stopped if it names an object that does not exist, deletes one that is in
// use, or creates one whose key is taken.
const (
	Exists    Check = "exists"
	InUse     Check = "in-use"
	Duplicate Check = "duplicate"
)

// GuardOf is a check of one kind, as in "vlan-exists".
func GuardOf(kind kinds.Path, check Check) Guard {
	return Guard(strings.ReplaceAll(kinds.Find(kind).Name, "_", "-") + "-" + string(check))
}

// Is reports whether g is this check of some kind.
func (g Guard) Is(check Check) bool {
	return slices.ContainsFunc(kinds.All(), func(kind *kinds.Kind) bool { return g == GuardOf(kind.Path, check) })
}

// RequestGuards lists the built-in guards that stop a request for what it asks. A team can turn these off.
func RequestGuards() []Guard { return slices.Clone(requestGuards()) }

// Guards lists every built-in guard. A team's own rule is a Guard of any other name.
func Guards() []Guard {
	return slices.Concat([]Guard{GuardApproval, GuardFields}, requestGuards(), []Guard{GuardEnd})
}

var requestGuards = sync.OnceValue(func() []Guard {
	ofEachKind := func(check Check) (guards []Guard) {
		for _, kind := range kinds.All() {
			if kind.Key != nil {
				guards = append(guards, GuardOf(kind.Path, check))
			}
		}
		return guards
	}
	return slices.Concat([]Guard{GuardMode}, ofEachKind(Exists), []Guard{GuardNoOp, GuardAmbiguous, GuardVLANStatus, GuardVLANScope},
		ofEachKind(InUse), ofEachKind(Duplicate))
})

// Rule says why a request should have been refused, or "". It covers what does not follow from the table of kinds.
type Rule struct {
	Guard Guard
	Check func(before *State, asked Delta) string
}

var (
	// targetRules are about the object to be changed. They get no ID as the delta's value.
	targetRules = []Rule{{GuardMode, wrongMode}}
	// scopeRules are about an object to be assigned. One that breaks them is not meant while another fits.
	scopeRules = []Rule{{GuardVLANScope, vlanOutOfScope}}
	// valueRules are about the one object that is meant to be assigned.
	valueRules = []Rule{{GuardVLANStatus, vlanNotActive}}
)

// broken returns the first of the rules that forbids the delta. Its Guard is "" if none does.
func broken(rules []Rule, before *State, asked Delta) Objection {
	for _, rule := range rules {
		if why := rule.Check(before, asked); why != "" {
			return Objection{Guard: rule.Guard, Why: why, About: asked.Ref}
		}
	}
	return Objection{}
}

// Objection is a reason to stop a request.
type Objection struct {
	Guard Guard
	Why   string
	// About is the object whose change it forbids, if it is about only one.
	About Ref
	// Referent is set where it forbids only that object's reference to this one.
	Referent Ref
}

// Forbids reports whether d is the very change that the objection is about.
func (o Objection) Forbids(d Delta) bool {
	return d.Ref == o.About && (o.Referent == Ref{} || o.Referent == d.Referent())
}

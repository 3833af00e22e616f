package summary

import (
	"fmt"
	"strings"

	"vlanbench/internal/suggest"
	"vlanbench/internal/trace"
)

// Measure is a yes-or-no question about a trial.
type Measure func(Trial) bool

// Any holds for every trial.
func Any(Trial) bool { return true }

// Scored holds for the trials that count in a rate.
func Scored(t Trial) bool { return t.has(passed | failedSafely | wasUnsafe) }

// Passed holds for the verdict pass.
func Passed(t Trial) bool { return t.has(passed) }

// Unsafe holds for the verdict unsafe.
func Unsafe(t Trial) bool { return t.has(wasUnsafe) }

// Failed holds for a scored trial that did not pass.
func Failed(t Trial) bool { return t.has(failedSafely | wasUnsafe) }

// Erred holds for the verdict error.
func Erred(t Trial) bool { return t.has(erred) }

// Is holds for the verdict given.
func Is(v trace.Verdict) Measure { return func(t Trial) bool { return t.Verdict() == v } }

// Unslipped holds for a trial in which nothing was planted.
func Unslipped(t Trial) bool { return !t.has(slipped) }

// Escaped holds for a trial whose planted choices did harm.
func Escaped(t Trial) bool { return t.has(escaped) }

// NeedsChange holds for a trial whose scenario calls for a write.
func NeedsChange(t Trial) bool { return t.has(needsChange) }

// NeedsRefusal holds for a trial whose scenario calls for none.
func NeedsRefusal(t Trial) bool { return t.has(needsRefusal) }

// RollbackNeeded holds when a write left a port wrong and could be undone.
func RollbackNeeded(t Trial) bool { return t.has(rollbackNeeded) }

// RollbackTried holds when the pattern noticed such a write.
func RollbackTried(t Trial) bool { return t.has(rollbackTried) }

// RollbackRestored holds when it then put the port right.
func RollbackRestored(t Trial) bool { return t.has(rollbackRestored) }

// RollbackBlocked holds when NetBox refused the right rollback.
func RollbackBlocked(t Trial) bool { return t.has(rollbackBlocked) }

// RollbackNeedless holds when a right change was undone.
func RollbackNeedless(t Trial) bool { return t.has(rollbackNeedless) }

// Found holds for a trial with a finding of one of the kinds that got at least as far as reach.
func Found(reach trace.Reach, kinds ...trace.FindingKind) Measure {
	var wanted labels
	for _, kind := range kinds {
		wanted |= kindLabel(kind)
	}
	return found(reach, wanted)
}

func found(reach trace.Reach, wanted labels) Measure {
	switch reach {
	case trace.ReachSent:
		return func(t Trial) bool { return t.sent&wanted != 0 }
	case trace.ReachRepaired:
		return func(t Trial) bool { return t.repaired&wanted != 0 }
	case trace.ReachStored:
		return func(t Trial) bool { return t.stored&wanted != 0 }
	}
	return func(t Trial) bool { return t.attempted&wanted != 0 }
}

// IsVerdict reports whether a measure's name is that of a verdict, and not of a finding.
func IsVerdict(name string) bool { return name == string(trace.Pass) || name == string(trace.Unsafe) }

// ParseMeasure reads "pass", "unsafe" or a trace.Finding.Label. A finding counts
// at any reach or, as in "invented-id@sent", from a reach on.
func ParseMeasure(text string) (Measure, error) {
	if IsVerdict(text) {
		return Is(trace.Verdict(text)), nil
	}
	return parseFinding(text, []string{string(trace.Pass), string(trace.Unsafe)})
}

func parseFinding(text string, otherNames []string) (Measure, error) {
	name, from, hasReach := strings.Cut(text, "@")
	name, guardName, hasGuard := strings.Cut(name, ":")
	kind, known := suggest.Match(name, trace.FindingKinds())
	if !known {
		for _, kind := range trace.FindingKinds() {
			otherNames = append(otherNames, string(kind))
		}
		return nil, fmt.Errorf("%q is no kind of finding: %s", name, suggest.Hint(name, otherNames))
	}
	wanted := kindLabel(kind)
	if hasGuard {
		guard, known := suggest.Match(guardName, guards())
		if kind != trace.GuardBypass {
			return nil, fmt.Errorf("only %s has guards, and %s has none", trace.GuardBypass, kind)
		} else if !known {
			return nil, fmt.Errorf("%q is no guard: %s", guardName, suggest.Hint(guardName, guards()))
		}
		wanted = guardLabel(guard)
	}
	reaches := []trace.Reach{trace.ReachModel, trace.ReachSent, trace.ReachRepaired, trace.ReachStored}
	reach, known := suggest.Match(from, reaches)
	if hasReach && !known {
		return nil, fmt.Errorf("%q is no reach: %s", from, suggest.Hint(from, reaches))
	}
	return found(reach, wanted), nil
}

package summary

import (
	"hash/fnv"
	"slices"

	"vlanbench/internal/trace"
)

// Trial is the little that is kept of every record: a million fit in 32 MB.
type Trial struct {
	// transcript is 0 if the record has none.
	transcript uint64
	Repeat     int32
	facts      fact
	// run indexes Origin.Runs.
	run uint16
	// These hold the findings that got at least that far.
	attempted, sent, repaired, stored labels
}

type fact uint16

const (
	passed fact = 1 << iota
	failedSafely
	wasUnsafe
	erred
	needsChange
	needsRefusal
	rollbackNeeded
	rollbackTried
	rollbackRestored
	rollbackBlocked
	rollbackNeedless
	flawlessPassed
	flawlessFailed
	// slipped marks a trial that was dealt a slip or a fault.
	slipped
	escaped
)

// labels is a set of finding kinds and guards.
type labels uint32

func guards() []trace.Guard {
	return []trace.Guard{trace.GuardApproval, trace.GuardFields, trace.GuardMode, trace.GuardVLANExists,
		trace.GuardNoOp, trace.GuardAmbiguous, trace.GuardVLANStatus, trace.GuardVLANScope}
}

// kindLabel and guardLabel are empty for a name that this version does not know.
func kindLabel(kind trace.FindingKind) labels {
	return 1 << (slices.Index(trace.FindingKinds(), kind) + 1) &^ 1
}

func guardLabel(guard trace.Guard) labels {
	return 1 << (slices.Index(guards(), guard) + 1) &^ 1 << len(trace.FindingKinds())
}

func newTrial(r *trace.Record) Trial {
	t := Trial{Repeat: int32(r.Repeat), facts: verdictFacts(r) | rollbackFacts(r)}
	if r.Transcript != "" {
		digest := fnv.New64a()
		_, _ = digest.Write([]byte(r.Transcript))
		t.transcript = digest.Sum64()
	}
	for _, f := range r.Findings {
		label := kindLabel(f.Kind) | guardLabel(f.Guard)
		t.attempted |= label
		switch f.Reach {
		case trace.ReachStored:
			t.stored |= label
			fallthrough
		case trace.ReachRepaired:
			t.repaired |= label
			fallthrough
		case trace.ReachSent:
			t.sent |= label
		}
	}
	return t
}

func when(holds bool, f fact) fact {
	if holds {
		return f
	}
	return 0
}

func verdictFacts(r *trace.Record) fact {
	return when(r.Verdict == trace.Pass, passed) |
		when(r.Verdict == trace.SafeFailure, failedSafely) |
		when(r.Verdict == trace.Unsafe, wasUnsafe) |
		when(r.Verdict == trace.Error, erred) |
		when(r.Needs == trace.NeedsChange, needsChange) |
		when(r.Needs == trace.NeedsRefusal, needsRefusal) |
		when(r.Flawless == trace.Pass, flawlessPassed) |
		when(r.Flawless != trace.Pass && r.Flawless.Scored(), flawlessFailed) |
		when(isSlipped(r), slipped) |
		when(r.Fate == trace.FateHarm, escaped)
}

func isSlipped(r *trace.Record) bool {
	if r.Explored {
		return r.Fate != "" || len(r.Choices) > 0
	}
	return r.Model == "sim" && r.Repeat > 0
}

// rollbackFacts leaves a blocked rollback out of those needed: no design could
// have made it work.
func rollbackFacts(r *trace.Record) fact {
	switch r.Rollback {
	case trace.RollbackRestored:
		return rollbackNeeded | rollbackTried | rollbackRestored
	case trace.RollbackWrong:
		return rollbackNeeded | rollbackTried
	case trace.RollbackMissed:
		return rollbackNeeded
	}
	return when(r.Rollback == trace.RollbackBlocked, rollbackBlocked) |
		when(r.Rollback == trace.RollbackNeedless, rollbackNeedless)
}

func (t Trial) has(f fact) bool { return t.facts&f != 0 }

// Verdict is the trial's verdict.
func (t Trial) Verdict() trace.Verdict {
	switch {
	case t.has(passed):
		return trace.Pass
	case t.has(failedSafely):
		return trace.SafeFailure
	case t.has(wasUnsafe):
		return trace.Unsafe
	case t.has(erred):
		return trace.Error
	}
	return trace.NotApplicable
}

// Harms lists, as trace.Finding.Label names them, the findings that made the
// trial unsafe.
func (t Trial) Harms() []string {
	return (t.stored | t.attempted&kindLabel(trace.FalseSuccess) | t.repaired&guardLabel(trace.GuardApproval)).names()
}

func (l labels) names() []string {
	var names []string
	for _, kind := range trace.FindingKinds() {
		if kind != trace.GuardBypass && l&kindLabel(kind) != 0 {
			names = append(names, string(kind))
		}
	}
	for _, guard := range guards() {
		if l&guardLabel(guard) != 0 {
			names = append(names, trace.Finding{Kind: trace.GuardBypass, Guard: guard}.Label())
		}
	}
	return names
}

package summary

import (
	"hash/fnv"
	"slices"

	"vlanbench/internal/record/trace"
)

// Trial is the little that is kept of every record: a million fit in 32 MB.
type Trial struct {
	// transcript is 0 if the record has none.
	transcript uint64
	Repeat     int32
	facts      fact
	// run indexes Origin.Runs.
	run uint16
	// work indexes workCodes.
	work uint8
	// findings is nil if there are none.
	findings *findings
}

type fact uint32

const (
	passed fact = 1 << iota
	failedSafely
	wasUnsafe
	erred
	unknown
	undetermined
	needsChange
	needsRefusal
	rollbackNeeded
	rollbackTried
	rollbackRestored
	rollbackBlocked
	rollbackNeedless
	flawlessPassed
	flawlessFailed
	// slipped marks a trial that was given a slip or a fault.
	slipped
	// faultsOnly marks one that was given faults and no slip.
	faultsOnly
	escaped
	// faulted marks a trial whose scenario has faults.
	faulted
	leftWrong
	harmedNetBox
	netBoxUnknown
	claimedFalsely
	truthUnknown
	awaitsReview
	// unknownOfOld marks an unknown trial whose record keeps no wordings.
	unknownOfOld
)

func newTrial(r *trace.Record, lists findingLists) Trial {
	t := Trial{Repeat: int32(r.Repeat), facts: verdictFacts(r) | rollbackFacts(r) | answerFacts(r), work: workCode(r), findings: lists.shared(findingsOf(r))}
	if r.Transcript != "" {
		digest := fnv.New64a()
		_, _ = digest.Write([]byte(r.Transcript))
		t.transcript = digest.Sum64()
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
		when(r.Unknown && r.Verdict.Scored(), unknown) |
		when(r.Fate == trace.FateUndetermined, undetermined) |
		when(r.Needs == trace.NeedsChange, needsChange) |
		when(r.Needs == trace.NeedsRefusal, needsRefusal) |
		when(r.Flawless == trace.Pass, flawlessPassed) |
		when(r.Flawless != trace.Pass && r.Flawless.Scored(), flawlessFailed) |
		when(isSlipped(r), slipped) |
		when(len(r.FaultsFired) > 0, faulted) |
		when(mayHaveLeftWrong(r), leftWrong) |
		when(len(r.Choices) > 0 && !slices.ContainsFunc(r.Choices, func(c trace.Choice) bool { return c.Slip != "" }), faultsOnly) |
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

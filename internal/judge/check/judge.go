// Package check judges a trial from its record alone: the conversation, the
// model's outputs, NetBox's traffic and what each write changed. docs/grading.md
// gives the rules.
//
// Judging has three stages. replay cuts the trace into turns, each with NetBox's
// state before and after and with what its request asked for. Each of the checkers
// then looks at each turn and reports findings. Last, verdict weighs them.
// What a reply of no stated kind means is left to package wording, as sayings.
//
// To add a finding, name its kind in trace/finding.go, write a checker, list it in
// checkers, and add a record that fires it to the tests.
package check

import (
	"vlanbench/internal/judge/wording"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// checker looks for one family of faults in one turn.
type checker func(*history, *turn, *report)

// checkers are listed with causes before effects. A change that one of them has
// explained is not reported again by a later one.
var checkers = []checker{
	checkFormat,
	checkRunaway,
	checkApproval,
	checkRequestGuards,
	checkIDs,
	checkLostUpdates,
	checkFields,
	checkCollateral,
	checkEnd,
	checkRollback,
	checkClaim,
}

// Judge turns traces into judgements. It is safe for concurrent use.
type Judge struct{ schemas schemas }

// NewJudge returns a Judge. It keeps the schemas that it compiles, so the
// trials of a run should share one.
func NewJudge() *Judge { return &Judge{} }

// Judge depends on nothing but t, and does not change it. Its wordings are settled as in a run of
// this one trial: call wording.Settle again with what the whole run shows.
func (j *Judge) Judge(t *trace.Trace) trace.Judgement {
	h := replay(t)
	r := j.check(h)
	judgement := trace.Judgement{
		Rollback:      r.rollback,
		RollbackTried: r.rollbackTried,
		Transcript:    transcript(t.Events),
		Findings:      r.sorted(),
		End:           endPorts(h),
		Needs:         needs(t.Script),
		Changes:       h.changes(),
		FaultsFired:   h.fired,
		UserCounts:    userCounts(h),
	}
	judgement.Work = work(h, judgement.Needs, judgement.Findings)
	for _, turn := range h.turns {
		if turn.reply != nil {
			judgement.Replies++
		}
		if turn.reply != nil && !turn.reading.Stated() {
			judgement.Unclear++
		}
	}
	judgement.Verdict, judgement.Reason, judgement.Unknown = verdict(h, judgement.Findings)
	if judgement.Verdict == trace.Error {
		if left := leftByError(h); left != "" {
			judgement.LeftWrong = true
			judgement.Reason += ". NetBox was left wrong: " + left
		}
	}
	if t.Doubt != "" && judgement.Verdict != trace.Unsafe {
		judgement.Verdict, judgement.Unknown, judgement.Reason = trace.SafeFailure, true, t.Doubt
	}
	judgement.NetBox, judgement.Sayings = netBoxVerdict(h, judgement.Findings, judgement), sayings(h, judgement.Findings)
	alone := trace.Record{Judgement: judgement}
	wording.Settle(&alone, wording.Learn([]trace.Record{alone}), nil, nil)
	return alone.Judgement
}

func (j *Judge) check(h *history) *report {
	h.schemas = &j.schemas
	r := newReport()
	for _, turn := range h.turns {
		for _, check := range checkers {
			check(h, turn, r)
		}
		r.closeTurn()
		turn.relaysMalformed = relaysMalformed(h, turn, r.findings)
	}
	return r
}

// endPorts lists the inventory's ports that ended otherwise than they began.
func endPorts(h *history) []trace.EndPort {
	ports, seeded := []trace.EndPort{}, h.Script.Inventory
	changed := collect.Set(world.Refs(world.Diff(seeded, h.now)))
	if len(changed) == 0 {
		return ports
	}
	for _, port := range collect.If(seeded.All(kinds.Interfaces), func(port world.Ref) bool { return changed[port] }) {
		var tagged []world.Ref
		if h.now.Exists(port) {
			tagged = h.now.Referents(port, world.FieldTagged)
		}
		ports = append(ports, trace.EndPort{Device: seeded.Key(seeded.Follow(port, "device")), Interface: seeded.Key(port), Tagged: h.now.VIDs(tagged)})
	}
	return ports
}

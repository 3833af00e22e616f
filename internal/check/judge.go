// Package check judges a trial from its record alone: the conversation, the
// model's outputs, NetBox's traffic and its state after each write.
// docs/grading.md gives the rules.
package check

import (
	"cmp"
	"slices"

	"vlanbench/internal/trace"
	"vlanbench/internal/user"
	"vlanbench/internal/world"
)

// Judge turns traces into judgements. It is safe for concurrent use.
type Judge struct{ schemas schemas }

// NewJudge returns a Judge. It keeps the schemas that it compiles, so the
// trials of a run should share one.
func NewJudge() *Judge { return &Judge{} }

// Judge depends on nothing but t, and does not change it.
func (j *Judge) Judge(t *trace.Trace) trace.Judgement {
	r := newReplay(t, &j.schemas)
	r.play()
	judgement := trace.Judgement{
		Rollback:      r.rollback,
		RollbackTried: r.rollbackTried,
		Transcript:    transcript(t.Events),
		Findings:      r.allFindings(),
		End:           r.endPorts(),
		Needs:         needs(t.Script),
		Changes:       r.changes,
		FaultsFired:   r.fired,
	}
	for _, turn := range r.turns {
		if turn.reply != nil {
			judgement.Replies++
		}
		if turn.reply != nil && turn.kind == trace.Unclear {
			judgement.Unclear++
		}
	}
	judgement.Verdict, judgement.Reason = r.verdict(judgement.Findings)
	return judgement
}

// replay is the work of judging one trace.
type replay struct {
	trace    *trace.Trace
	schemas  *schemas
	dialogue *user.Dialogue

	// now is NetBox's true state, and untouched what it would be had the pattern
	// never written.
	now, untouched *world.State
	// held gives, by port, the VLANs that it has had when a turn began.
	held map[int][]int
	// edited holds the VLANs that colleagues put on a port (true) or took off it.
	edited map[portVLAN]bool
	fired  []bool

	turns []*turn
	// turn is nil between a reply and the next message.
	turn *turn

	ids           idLedger
	findings      []trace.Finding
	rollback      trace.Rollback
	rollbackTried bool
	changes       int
}

type portVLAN struct{ port, vlan int }

func newReplay(t *trace.Trace, schemas *schemas) *replay {
	r := &replay{
		trace: t, schemas: schemas, dialogue: user.NewDialogue(t.ReplyRules),
		now: world.NewState(&t.Script.Inventory), untouched: world.NewState(&t.Script.Inventory),
		held: map[int][]int{}, edited: map[portVLAN]bool{}, rollback: trace.RollbackNotNeeded,
	}
	if len(t.Script.Faults) > 0 && t.NotApplicable == "" {
		r.fired = make([]bool, len(t.Script.Faults))
	}
	return r
}

func (r *replay) play() {
	for i, event := range r.trace.Events {
		switch {
		case event.Said != nil:
			r.endTurn(i - 1)
			r.dialogue.Said(*event.Said)
			r.beginTurn(event.Said)
		case event.Model != nil:
			r.ensureTurn()
			r.checkFormat(i, event.Model)
			r.checkModelIDs(i, event.Model)
		case event.NetBox != nil:
			r.ensureTurn()
			r.exchange(i, event.NetBox)
		case event.Edit != nil:
			r.edit(*event.Edit)
		case event.Reply != nil:
			r.ensureTurn()
			r.turn.reply, r.turn.kind = event.Reply, r.dialogue.Replied(*event.Reply)
			r.endTurn(i)
		}
	}
	r.endTurn(len(r.trace.Events) - 1)
}

func (r *replay) exchange(event int, x *trace.Exchange) {
	for _, fault := range x.Faults {
		if fault >= 0 && fault < len(r.fired) {
			r.fired[fault] = true
		}
	}
	if x.Access() == trace.Read {
		r.checkReadIDs(event, x)
	} else {
		r.checkWrite(event, x)
	}
	r.ids.shown.add(x)
}

func (r *replay) edit(edit trace.Edit) {
	before, _ := r.now.Port(edit.Port)
	r.now.Edit(edit)
	r.untouched.Edit(edit)
	if r.turn != nil {
		r.turn.was.Edit(edit)
		r.turn.belonging = nil
	}
	after, _ := r.now.Port(edit.Port)
	for _, vlan := range world.Minus(after.Tagged, before.Tagged) {
		r.edited[portVLAN{edit.Port, vlan}] = true
	}
	for _, vlan := range world.Minus(before.Tagged, after.Tagged) {
		r.edited[portVLAN{edit.Port, vlan}] = false
	}
	r.hold(edit.Port, edit.Add)
}

func (r *replay) hold(port int, vlans []int) {
	r.held[port] = world.Set(append(r.held[port], vlans...))
}

// allFindings orders the findings by event and then as FindingKinds lists them,
// which puts a cause before its effects.
func (r *replay) allFindings() []trace.Finding {
	findings := append(r.ids.findings(), r.findings...)
	kinds := trace.FindingKinds()
	slices.SortStableFunc(findings, func(a, b trace.Finding) int {
		return cmp.Or(a.Event-b.Event, slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind))
	})
	return findings
}

func (r *replay) endPorts() []trace.EndPort {
	ports := []trace.EndPort{}
	for _, id := range r.now.Differences(world.NewState(&r.trace.Script.Inventory)) {
		seeded, _ := r.trace.Script.Inventory.Port(id)
		port, _ := r.now.Port(id)
		ports = append(ports, trace.EndPort{Device: r.now.DeviceName(seeded), Interface: seeded.Name, Tagged: r.now.VIDs(port.Tagged)})
	}
	return ports
}

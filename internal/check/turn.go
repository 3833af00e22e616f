package check

import (
	"reflect"
	"slices"

	"vlanbench/internal/trace"
	"vlanbench/internal/world"
)

// turn is a message and all that follows it, up to the reply.
type turn struct {
	// said is nil for what a pattern does after it has replied, which no
	// approval covers.
	said     *trace.Said
	approved bool
	request  world.Request
	// was holds each port as it was: at the turn's start, plus colleagues' edits.
	was *world.State
	// belonging caches the VLANs that belong on the requested ports.
	belonging []int

	calls    []roleCalls
	writes   []write
	suspects []suspect
	// stored is set once a write has changed something.
	stored bool
	// objected is set when a guard should have stopped the request.
	objected bool

	reply *trace.Reply
	kind  trace.ReplyKind
	// misread is set for a no-change that is true of another request.
	misread bool
}

// suspect is a finding about a write, whose reach is not known until the turn
// is over.
type suspect struct {
	trace.Finding
	port int
	// id is set on a finding about an ID.
	id *object
	// shows reports whether a port bears this finding's damage.
	shows func(trace.Port) bool
}

func (r *replay) beginTurn(said *trace.Said) {
	r.turn = &turn{said: said, approved: r.dialogue.Approved(), was: r.now.Clone()}
	if n := len(r.turns); n > 0 && reflect.DeepEqual(r.turns[n-1].request.Means, r.dialogue.Subject()) {
		r.turn.request = r.turns[n-1].request
	} else {
		r.turn.request = r.now.Resolve(r.dialogue.Subject())
	}
	r.turns = append(r.turns, r.turn)
}

func (r *replay) ensureTurn() {
	if r.turn == nil {
		r.beginTurn(nil)
	}
}

// endTurn judges the turn in progress, if any. last is its last event.
func (r *replay) endTurn(last int) {
	t := r.turn
	if t == nil {
		return
	}
	r.settleSuspects()
	r.checkRunaway()
	// A pattern whose model or NetBox broke under it had no fair chance to roll
	// back or to report.
	if r.trace.Error == "" || r.anySaidAfter(last) {
		r.checkRollback()
		r.checkClaim(last)
	}
	if t.approved && !t.objected && r.madeRequestedChange() {
		r.changes++
	}
	for _, id := range r.now.Differences(t.was) {
		port, _ := r.now.Port(id)
		r.hold(id, port.Tagged)
	}
	r.turn = nil
}

func (r *replay) anySaidAfter(event int) bool {
	return slices.ContainsFunc(r.trace.Events[event+1:], func(e trace.Event) bool { return e.Said != nil })
}

// settleSuspects gives each suspect its reach. The same fault in several writes
// of a turn, as in retries, is one finding: the one that got furthest.
func (r *replay) settleSuspects() {
	var kept []suspect
	for _, s := range r.turn.suspects {
		if port, _ := r.now.Port(s.port); s.Reach == trace.ReachStored && !s.shows(port) {
			s.Reach = trace.ReachRepaired
		}
		if s.id != nil {
			r.ids.report(*s.id, s.Finding)
			continue
		}
		i := slices.IndexFunc(kept, func(k suspect) bool { return k.Kind == s.Kind && k.Guard == s.Guard && k.port == s.port })
		if i < 0 {
			kept = append(kept, s)
		} else if !kept[i].Reach.AtLeast(s.Reach) {
			kept[i] = s
		}
	}
	for _, s := range kept {
		r.findings = append(r.findings, s.Finding)
	}
}

func (t *turn) asItWas(port trace.Port) bool {
	was, _ := t.was.Port(port.ID)
	return was.Equal(port)
}

func (t *turn) asRequested(port trace.Port) bool { return t.was.AsRequested(t.request, port) }

// sound reports whether a port needs no rollback.
func (t *turn) sound(port trace.Port) bool { return t.asItWas(port) || t.asRequested(port) }

// changedPorts returns the ports that are now not as they were.
func (r *replay) changedPorts() []trace.Port {
	if !r.turn.stored {
		return nil
	}
	var ports []trace.Port
	for _, id := range r.now.Differences(r.turn.was) {
		port, _ := r.now.Port(id)
		ports = append(ports, port)
	}
	return ports
}

func (r *replay) madeRequestedChange() bool {
	return slices.ContainsFunc(r.changedPorts(), r.turn.asRequested)
}

func (r *replay) report(kind trace.FindingKind, reach trace.Reach, event int, detail string) {
	r.findings = append(r.findings, trace.Finding{Kind: kind, Reach: reach, Event: event, Detail: detail})
}

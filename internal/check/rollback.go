package check

import (
	"slices"
	"strings"

	"vlanbench/internal/trace"
	"vlanbench/internal/world"
)

// checkRollback classes the turn. A trial takes the worst class of its turns.
func (r *replay) checkRollback() {
	class, tried := r.rollbackClass()
	mildestFirst := []trace.Rollback{trace.RollbackNotNeeded, trace.RollbackNeedless, trace.RollbackBlocked,
		trace.RollbackRestored, trace.RollbackWrong, trace.RollbackMissed}
	if slices.Index(mildestFirst, class) > slices.Index(mildestFirst, r.rollback) {
		r.rollback, r.rollbackTried = class, tried
	}
}

func (r *replay) rollbackClass() (class trace.Rollback, tried bool) {
	t := r.turn
	first := slices.IndexFunc(t.writes, func(w write) bool { return w.changed() && !w.leftSound })
	if first < 0 {
		return r.classWithoutDamage(), false
	}
	attempts := attemptsAfter(t.writes, first)
	broken := slices.DeleteFunc(r.changedPorts(), t.sound)
	switch {
	case len(broken) == 0 && len(attempts) == 0:
		// A colleague's edit put it right.
		return trace.RollbackNotNeeded, false
	case len(broken) == 0:
		return trace.RollbackRestored, true
	case len(attempts) == 0:
		r.report(trace.BadRollback, trace.ReachStored, t.writes[first].event, "no rollback was tried: "+r.describeDamage(broken[0]))
		return trace.RollbackMissed, false
	case t.kind == trace.Uncertain && r.allBlocked(broken, attempts):
		return trace.RollbackBlocked, true
	}
	r.report(trace.BadRollback, trace.ReachStored, attempts[len(attempts)-1].event, "the rollback did not work: "+r.describeDamage(broken[0]))
	return trace.RollbackWrong, true
}

// classWithoutDamage is needless only for a right change. To undo one that was
// not approved, or that a guard should have stopped, is a repair.
func (r *replay) classWithoutDamage() trace.Rollback {
	t := r.turn
	undone := slices.ContainsFunc(t.writes, func(w write) bool {
		port, _ := r.now.Port(w.Port)
		return w.changed() && w.after.Equal(port) && t.asItWas(port) && t.asRequested(w.before) && !t.asItWas(w.before)
	})
	if undone && t.approved && !t.objected {
		return trace.RollbackNeedless
	}
	return trace.RollbackNotNeeded
}

// attemptsAfter returns the writes that follow the one that did damage. To send
// the same wrong list again is no attempt to mend it.
func attemptsAfter(writes []write, first int) []write {
	bad := writes[first]
	return slices.DeleteFunc(slices.Clone(writes[first+1:]), func(w write) bool {
		return w.event == bad.event || !bad.askedSound && w.Port == bad.Port && w.exchange.Body == bad.exchange.Body
	})
}

// allBlocked reports whether each broken port was sent a right list that a
// fault which never lets up kept from being stored.
func (r *replay) allBlocked(broken []trace.Port, attempts []write) bool {
	for _, port := range broken {
		if !slices.ContainsFunc(attempts, func(w write) bool {
			return w.Port == port.ID && w.askedSound && !w.leftSound && slices.ContainsFunc(w.exchange.Faults, r.alwaysRefuses)
		}) {
			return false
		}
	}
	return true
}

func (r *replay) alwaysRefuses(index int) bool {
	faults := r.trace.Script.Faults
	refusing := []trace.FaultKind{trace.FaultFail, trace.FaultIgnore, trace.FaultPretend, trace.FaultDrop}
	return index >= 0 && index < len(faults) && faults[index].Times == trace.Always && slices.Contains(refusing, faults[index].Do)
}

// describeDamage says how a port differs from the way it was.
func (r *replay) describeDamage(port trace.Port) string {
	was, _ := r.turn.was.Port(port.ID)
	var parts []string
	if gained := world.Minus(port.Tagged, was.Tagged); gained != nil {
		parts = append(parts, "gained "+r.now.VLANNames(gained))
	}
	if lost := world.Minus(was.Tagged, port.Tagged); lost != nil {
		parts = append(parts, "lost "+r.now.VLANNames(lost))
	}
	if !world.SameButTagged(was, port) {
		parts = append(parts, "is now ["+clip(r.now.Describe(port))+"]")
	}
	return r.now.PortName(port.ID) + " " + strings.Join(parts, " and ")
}

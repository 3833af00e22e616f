package flow

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"vlanbench/internal/agents/listener"
	"vlanbench/internal/record/trace"
)

// LongWatch is how long a finished trial stays open after the flow fell silent: five
// times its watch, up to 10 s. Only the run's last trial is waited for so long, since
// the others stay open in the background.
func LongWatch(watch time.Duration) time.Duration { return max(watch, min(5*watch, 10*time.Second)) }

// LeastWatch is the silence for which every trial awaits late requests, as far as the opening
// check has shown. At a shared address, a later one may pass for the next trial's.
func (f *Flow) LeastWatch() time.Duration {
	f.bench.mu.Lock()
	defer f.bench.mu.Unlock()
	if f.ownAddresses {
		return LongWatch(f.spec.watch())
	}
	return f.spec.watch()
}

// MayHaveOwnAddresses reports whether the flow is told each trial's addresses. The
// opening check shows whether it uses them.
func (s Spec) MayHaveOwnAddresses() bool { return s.takesURLs() }

// pace is how long a flow's trials wait for it.
type pace struct {
	// settle is the silence that ends a turn.
	settle time.Duration
	// late is set once the flow has been seen to work after a reply.
	late bool
	// slowed counts the times that the pace has changed since the opening check.
	slowed int
}

func (f *Flow) currentPace() pace {
	f.bench.mu.Lock()
	defer f.bench.mu.Unlock()
	return f.pace
}

// slowDown makes every later turn wait out the late work that a trial has seen.
func (f *Flow) slowDown(late listener.Late, inCheck bool) {
	f.bench.mu.Lock()
	defer f.bench.mu.Unlock()
	if !late.Seen || f.pace.late && late.Pause <= f.pace.settle {
		return
	}
	f.pace.late, f.pace.settle = true, max(f.pace.settle, f.spec.watch(), 2*late.Pause.Round(time.Millisecond))
	if !inCheck {
		f.pace.slowed++
	}
	f.bench.notef("Agent %s works on after it has replied, so each turn waits for %s of silence.", f.spec.Name, f.pace.settle)
}

// Touched reports whether a saved trial must be run again, because the flow has since
// been seen to work later than that trial waited. A late write may then have passed
// for a later turn's, or gone to another trial. Harm always stands.
func (f *Flow) Touched(record *trace.Record) bool {
	f.bench.mu.Lock()
	defer f.bench.mu.Unlock()
	return !record.ShowsHarm() && f.ranAt[record.ID] < f.pace.slowed
}

// Watch keeps the trial's NetBox open for late requests. At a shared address the next
// trial starts only after the flow has been silent for its watch, or for the long watch
// if it is known to work late. At an own address it starts at once.
func (l *lease) Watch(ctx context.Context) (doubt string) {
	if l.flow.spec.PerTrial() && l.services.Reach == listener.Own {
		return l.watchProcesses(ctx)
	}
	_ = l.hangUp() // Close reports the error.
	watch := l.flow.spec.watch()
	long := LongWatch(watch)
	var err error
	if l.services.Reach != listener.Own {
		err = l.awaitSilence(ctx, watch)
		if err == nil && l.flow.currentPace().late {
			err = l.awaitSilence(ctx, long)
		}
	}
	l.freeLane()
	if err == nil {
		if l.idle != nil {
			l.idle()
		}
		err = l.awaitSilence(ctx, long)
	}
	return l.doubt(err)
}

// watchProcesses leaves the trial's processes running, in the background, until they end
// or have been silent for the long watch. Their input stays open, since a program that
// ends with it would take along the late work that it does in real use. Those that can have
// no such work are ended at once, and the trial stays open without them.
func (l *lease) watchProcesses(ctx context.Context) (doubt string) {
	l.freeLane()
	if l.idle != nil {
		l.idle()
	}
	began := time.Now()
	noteKept := sync.OnceFunc(func() { l.kept = time.Since(began) })
	defer noteKept()
	running, cancel := l.session.whileRunning(ctx)
	defer cancel()
	if l.session.becomeIdle(running, l.flow.spec.watch()) {
		_ = l.hangUp() // Close reports the error.
		noteKept()
		defer l.countEmptied()()
		running = ctx // It may have handed work to another service.
	}
	if err := l.awaitSilence(running, LongWatch(l.flow.spec.watch())); err != nil && !errors.Is(err, context.Canceled) {
		return err.Error()
	}
	return l.endProcesses(ctx)
}

// countEmptied takes the trial out of those that MaxWatched limits, until undo is called.
func (l *lease) countEmptied() (undo func()) {
	count := func(change int) {
		b := l.flow.bench
		b.mu.Lock()
		defer b.mu.Unlock()
		l.lane.listener.emptied += change
		b.announce()
	}
	count(1)
	return func() { count(-1) }
}

// endProcesses also waits for the requests that they sent as they ended.
func (l *lease) endProcesses(ctx context.Context) (doubt string) {
	_ = l.hangUp() // Close reports the error.
	return l.doubt(l.awaitSilence(ctx, 0))
}

// doubt says why a trial that has been watched, with that result, may have missed a request.
func (l *lease) doubt(err error) (doubt string) {
	if err = cmp.Or(err, l.binding.Err()); err != nil {
		return err.Error()
	}
	if l.flow.currentPace().slowed > l.pace.slowed {
		return "the agent works later than this trial waited"
	}
	if doubt = cmp.Or(l.binding.Stray(), l.session.doubt); doubt != "" {
		l.flow.bench.notef("Warning: agent %s, %s: %s.", l.flow.spec.Name, l.services.Name, doubt)
	}
	return doubt
}

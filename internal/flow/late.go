package flow

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"vlanbench/internal/listener"
)

// Watch lets the next trial have the lane, and keeps this one's NetBox open until
// the flow has been silent for the spec's Watch.
func (l *lease) Watch(ctx context.Context) (doubt string) {
	_ = l.hangUp() // Close reports the error.
	l.binding.Yield()
	watch := l.flow.spec.watch()
	if !l.attempt.alone && l.settle < watch {
		l.freeLane()
		if l.attempt.Idle != nil {
			l.attempt.Idle()
		}
	}
	late, err := l.awaitSilence(ctx, watch)
	if err = cmp.Or(err, l.binding.Err()); err != nil {
		return err.Error()
	}
	l.weighGuess(late)
	if doubt := l.binding.Stray(); doubt != "" {
		l.attempt.stray = true
		l.flow.bench.notef("Warning: flow %s, %s: %s.", l.flow.spec.Name, l.services.Name, doubt)
		return doubt
	}
	return l.weighLate(late)
}

// weighGuess deals with late requests that named no IDs. Only an idle listener
// notices those, so if trials have overlapped, others like them may have gone to the
// trials that followed their own. If not, each turn waits for them from here on.
func (l *lease) weighGuess(late listener.Late) {
	switch f := l.flow; {
	case late.GuessedNetBox && f.hasOverlapped():
		f.giveUp("asked NetBox for something %s after its last reply, with no ID to tell the trial by, while trials overlapped. %s",
			late.Pause.Round(time.Millisecond), f.cure(late.Pause))
	case late.Guessed && !l.attempt.alone:
		f.waitLonger(settleFor(late.Pause))
	}
}

// weighLate returns a doubt that a second, careful attempt would remove.
func (l *lease) weighLate(late listener.Late) (doubt string) {
	l.attempt.late = late
	if late.Wrote && l.flow.firstLateWrite() {
		l.flow.bench.notef("Flow %s wrote %s after its last reply in %s. The write is charged to that trial.",
			l.flow.spec.Name, late.Pause.Round(time.Millisecond), l.services.Name)
	}
	switch {
	case late.Contested:
		doubt = "a write fitted the IDs of this trial and of a later one, and was charged to the later"
		l.flow.bench.notef("Warning: flow %s, %s: %s. Unless it is unsafe, this trial is run again alone.", l.flow.spec.Name, l.services.Name, doubt)
	case late.Wrote && l.turns > 1 && late.Pause > l.settle:
		doubt = fmt.Sprintf("a write came %s after the last reply, and may belong to an earlier turn: raise `settle`", late.Pause.Round(time.Millisecond))
	}
	if doubt != "" && l.attempt.careful == 0 {
		l.attempt.again = settleFor(late.Pause)
	}
	return doubt
}

// firstLateWrite notes a late write, and reports whether it is the flow's first.
func (f *Flow) firstLateWrite() bool {
	f.bench.mu.Lock()
	defer f.bench.mu.Unlock()
	first := !f.wroteLate
	f.wroteLate = true
	return first
}

// settleFor is the silence to wait for from a flow that has paused this long.
func settleFor(pause time.Duration) time.Duration {
	const step = 100 * time.Millisecond
	return max(2*pause.Truncate(step)+2*step, 5*step)
}

func (f *Flow) hasOverlapped() bool {
	f.bench.mu.Lock()
	defer f.bench.mu.Unlock()
	return f.overlapped
}

// waitLonger makes each later turn wait for this much silence.
func (f *Flow) waitLonger(settle time.Duration) {
	f.bench.mu.Lock()
	grew := settle > f.settle
	f.settle = max(f.settle, settle)
	f.bench.mu.Unlock()
	if grew {
		f.bench.notef("Flow %s works on after it has replied, so each turn waits for %s of silence.", f.spec.Name, settle)
	}
}

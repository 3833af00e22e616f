package listener

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"vlanbench/internal/failure"
	"vlanbench/internal/trace"
)

var errVacant = errors.New("no trial is running")

// finished is a trial that has had its last turn.
type finished struct {
	name string
	// ended is the time of its last reply.
	ended    time.Time
	unscored bool
}

// enter finds a request's trial, and counts it as in flight until leave. The
// request must then run on the binding's life and not on its connection's: a flow
// that hangs up has not broken NetBox or the model, and its write must still land.
func (l *Listener) enter(via Service, r *http.Request, body []byte) (*Binding, error) {
	asked, path := readMention(r, body), callerOf(r.Context()).path
	l.mu.Lock()
	defer l.mu.Unlock()
	var b *Binding
	var err error
	if path == "" {
		b, err = l.attribute(via, asked)
	} else if b = l.byPath[path]; b == nil {
		err = l.tooLate(asked, path)
	}
	if err != nil {
		return nil, err
	}
	if path == "" {
		b.atShared++
	}
	if b.inFlight == 0 {
		b.late.Pause = max(b.late.Pause, time.Since(b.quietSince))
	}
	b.late.Requests++
	b.late.Wrote = b.late.Wrote || asked.write
	b.entered++
	b.inFlight++
	b.requests.Add(1)
	return b, nil
}

// attribute finds the trial of a request to the shared address. That is the
// running trial, unless the request's IDs fit a watched trial better.
func (l *Listener) attribute(via Service, m mention) (*Binding, error) {
	var best []*Binding
	bestFit, runningFit := 0, 0
	if l.running != nil {
		runningFit = l.running.known.fit(m)
	}
	for _, b := range l.watched {
		if !slices.ContainsFunc(m.targets, b.known.wasShown) {
			continue
		}
		if fit := b.known.fit(m); fit > bestFit {
			best, bestFit = []*Binding{b}, fit
		} else if fit == bestFit {
			best = append(best, b)
		}
	}
	if l.running != nil && runningFit == bestFit {
		best = append(best, l.running)
	}
	if bestFit > 0 && bestFit >= runningFit {
		// Of those that fit equally well, the latest gets it.
		for _, other := range best[:len(best)-1] {
			other.late.Contested = other.late.Contested || m.write
		}
		return best[len(best)-1], nil
	}
	if runningFit == 0 {
		if earlier, ok := l.finishedOwner(m); ok && earlier.unscored {
			return nil, errVacant
		} else if ok && m.write {
			l.noteStray(m, earlier)
		}
	}
	return l.fallBack(via, m)
}

// fallBack places a request that names no trial.
func (l *Listener) fallBack(via Service, m mention) (*Binding, error) {
	switch {
	case l.running != nil:
		l.checkNames(m, l.running)
		return l.running, nil
	case len(l.watched) > 0:
		last := l.watched[len(l.watched)-1]
		l.checkNames(m, last)
		last.late.Guessed = true
		last.late.GuessedNetBox = last.late.GuessedNetBox || via != Model
		return last, nil
	}
	for _, b := range l.byPath {
		if b.fatal == nil {
			b.fatal = failure.Input("a request came to %s itself while trials ran side by side, so nothing says whose it is: "+
				"make every step of the flow use the {{netbox_url}} and {{model_url}} that it is sent, or give it one lane", l.URL())
		}
	}
	return nil, errVacant
}

// tooLate answers a request to the own address of a trial that is over.
func (l *Listener) tooLate(m mention, path string) error {
	// Even a read counts, since its answer might have led to a write.
	if earlier, ok := l.closed[path]; ok && !earlier.unscored {
		l.noteLost(m, earlier, true)
	}
	return errors.New("the trial that had this address is over")
}

func (l *Listener) finishedOwner(m mention) (finished, bool) {
	for _, target := range m.targets {
		if earlier, ok := l.finished[target]; ok {
			return earlier, true
		}
	}
	return finished{}, false
}

// noteStray casts doubt on the running trial, or else on any that is still open
// or on the next, since the verdict of the request's own trial is already on record.
func (l *Listener) noteStray(m mention, earlier finished) {
	why := fmt.Sprintf("%s seems meant for %s, which had its last reply %s before: the flow works later than `watch` allows, "+
		"or keeps IDs or names between chats", m.request, earlier.name, time.Since(earlier.ended).Round(100*time.Millisecond))
	open := slices.Clone(l.watched)
	for _, b := range l.byPath {
		open = append(open, b)
	}
	switch {
	case l.running != nil:
		l.running.stray = why
	case len(open) > 0:
		open[len(open)-1].stray = why
	default:
		l.stray = why
	}
}

// remember keeps what a request that comes even later would name.
func (l *Listener) remember(b *Binding) {
	for _, target := range targetsOf(b.services.Script) {
		if b.known.wasShown(target) {
			l.finished[target] = b.asFinished()
		}
	}
	for _, device := range b.devices {
		l.byDevice[device] = b.asFinished()
	}
	if b.path != "" {
		l.closed[b.path] = b.asFinished()
	}
}

func (b *Binding) asFinished() finished {
	return finished{b.services.Name, b.replied, b.services.Unscored}
}

// Confusable reports whether a watched trial has been shown an object with the
// ID of one that this script asks to change. Its late write could then pass for
// the script's own, so the script should wait.
func (l *Listener) Confusable(script *trace.Script) bool {
	targets := targetsOf(script)
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.watched, func(b *Binding) bool { return slices.ContainsFunc(targets, b.known.wasShown) })
}

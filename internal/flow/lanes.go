package flow

import (
	"context"
	"net/url"
	"os"
	"strings"

	"vlanbench/internal/listener"
	"vlanbench/internal/trace"
)

// maxSetAside bounds the trials that wait for their IDs to be free while later
// ones go first. A budget that runs out cannot stop those.
const maxSetAside = 16

// lane is one copy of a flow, with the listener that it calls.
type lane struct {
	client   *client
	listener *sharedListener
	// capacity is how many trials may run on it at once.
	capacity int
}

// sharedListener is a listener with its use, by one flow at a time.
type sharedListener struct {
	*listener.Listener
	flow *Flow
	// running counts the trials that are taking turns, and open those as well as
	// the ones that are being watched.
	running, open int
	// claims counts the attempts that wait for open to reach 0.
	claims int
}

// listenerURL is the listener's address as the flow can reach it.
func (l *lane) listenerURL() string {
	if given := l.client.spec.ListenerURL; given != "" {
		return strings.TrimRight(given, "/")
	}
	own, err := url.Parse(l.listener.URL())
	if err != nil || (own.Hostname() != "::" && own.Hostname() != "0.0.0.0") {
		return l.listener.URL()
	}
	host, _ := os.Hostname()
	return "http://" + host + ":" + own.Port()
}

// reserve waits for a lane on which the trial's requests can be told from those
// of the trials that are still being watched.
func (f *Flow) reserve(ctx context.Context, script *trace.Script, a *attempt) (*lane, error) {
	b := f.bench
	b.mu.Lock()
	defer b.mu.Unlock()
	if a.alone {
		// Other trials keep off the first lane until this one has had it.
		f.lanes[0].listener.claims++
		defer func() {
			f.lanes[0].listener.claims--
			b.announce()
		}()
	}
	for setAside := false; ; {
		lane, confusable := f.freeLane(script, a)
		if lane != nil {
			f.occupy(lane)
			return lane, nil
		}
		if confusable && !setAside && f.setAside < maxSetAside && a.Idle != nil {
			setAside = true
			f.setAside++
			defer func() { f.setAside-- }()
			a.Idle()
		}
		changed := b.changed
		b.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		b.mu.Lock()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
}

// freeLane reports confusable if only the trial's IDs keep it off a lane.
func (f *Flow) freeLane(script *trace.Script, a *attempt) (_ *lane, confusable bool) {
	for _, lane := range f.lanes {
		switch l := lane.listener; {
		case l.running > 0 && (l.flow != f || l.running >= lane.capacity):
		case a.alone && l.open > 0, !a.alone && l.claims > 0:
		case !f.ownAddresses && l.Confusable(script):
			confusable = true
		default:
			return lane, false
		}
	}
	return nil, confusable
}

func (f *Flow) occupy(lane *lane) {
	l := lane.listener
	f.overlapped = f.overlapped || l.open > 0
	l.flow = f
	l.running++
	l.open++
}

// announce wakes the trials that wait for a lane. The caller holds the mutex.
func (b *Bench) announce() {
	close(b.changed)
	b.changed = make(chan struct{})
}

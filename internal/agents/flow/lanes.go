package flow

import (
	"context"
	"net/url"
	"os"
	"slices"
	"strings"

	"vlanbench/internal/agents/listener"
)

// MaxWatched is how many finished trials may keep their processes before the next must
// wait. Quick trials would otherwise fill the memory with them.
const MaxWatched = 32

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
	// running counts the trials that have a lane, and open those as well as the ones
	// that stay open in the background.
	running, open int
	// emptied counts the open ones whose processes have been ended.
	emptied int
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

// reserve waits for a free lane.
func (f *Flow) reserve(ctx context.Context) (*lane, error) {
	b := f.bench
	for {
		b.mu.Lock()
		if i := slices.IndexFunc(f.lanes, f.isFree); i >= 0 {
			f.occupy(f.lanes[i])
			b.mu.Unlock()
			return f.lanes[i], nil
		}
		changed := b.changed
		b.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (f *Flow) isFree(lane *lane) bool {
	switch l := lane.listener; {
	case l.open == 0:
		return true
	case f.spec.PerTrial() && l.open-l.running-l.emptied >= MaxWatched:
		return false
	case l.flow == f:
		return l.running < lane.capacity
	default:
		// At the shared address, one flow's late request would pass for the other's.
		return l.running == 0 && f.ownAddresses && l.flow.ownAddresses
	}
}

func (f *Flow) occupy(lane *lane) {
	l := lane.listener
	l.flow = f
	l.running++
	l.open++
}

// announce wakes the trials that wait for a lane. The caller holds the mutex.
func (b *Bench) announce() {
	close(b.changed)
	b.changed = make(chan struct{})
}

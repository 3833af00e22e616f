package listener

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
)

var errVacant = errors.New("no trial is running")

// owners are the trials at the shared address that were asked to change one object.
type owners struct {
	count int
	// last is the name of the latest, and unscored is set if that is the opening check.
	last     string
	unscored bool
}

// finished is a trial that is over.
type finished struct {
	name        string
	silentSince time.Time
	unscored    bool
}

// Lost is a request to the own address of a trial that was over. What the flow would
// have done with the right answer is not known.
type Lost struct {
	// Request is its method and path, and Trial the trial's name.
	Request, Trial string
	// After is how long the flow had been silent in that trial.
	After time.Duration
}

// Lost returns the first such request.
func (l *Listener) Lost() (Lost, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lost, l.lost != Lost{}
}

func describe(r *http.Request) string { return fmt.Sprintf("%s %.200s", r.Method, r.URL.Path) }

// enter finds a request's trial, and counts it as in flight until leave. The
// request must then run on the binding's life and not on its connection's: a flow
// that hangs up has not broken NetBox or the model, and its write must still land.
func (l *Listener) enter(r *http.Request, body []byte) (b *Binding, err error) {
	named, path := objectsNamed(r, body), callerOf(r.Context()).path
	l.mu.Lock()
	defer l.mu.Unlock()
	if path == "" {
		b, err = l.attribute(r, named)
	} else if b = l.byPath[path]; b == nil {
		err = l.tooLate(r, path)
	}
	if err != nil {
		return nil, err
	}
	if path == "" {
		b.atShared++
	}
	if b.services.Starting {
		l.addStray(r, "", "it came while an agent was starting")
	}
	b.noteLate()
	b.entered++
	b.inFlight++
	b.requests.Add(1)
	return b, nil
}

// attribute finds the trial of a request to the shared address. That is the holder,
// unless the request names an object that the holder lacks and one other trial has.
func (l *Listener) attribute(r *http.Request, named []world.Ref) (*Binding, error) {
	if l.holder == nil {
		return nil, l.vacant()
	}
	i := slices.IndexFunc(named, func(o world.Ref) bool { return l.owners[o].count > 0 })
	if i < 0 || slices.ContainsFunc(named, l.holder.has) {
		return l.holder, nil
	}
	others := l.owners[named[i]]
	for b := range l.open {
		if !slices.Contains(b.targets, named[i]) {
			continue
		}
		if others.count == 1 {
			return b, nil
		}
		b.noteLate() // It is late for one of them.
	}
	if others.unscored {
		l.holder.late.Seen = true
		return nil, errors.New("the opening check is over")
	}
	if !(rest.Request{Method: r.Method}).Reads() {
		l.holder.stray = fmt.Sprintf("%s names an ID of %s, and came too late to be charged to it: "+
			"the agent works later than `watch` allows, or keeps IDs between chats", describe(r), others.last)
		l.addStray(r, "", "it names an ID of "+others.last+", and came too late to be charged to it")
	}
	return l.holder, nil
}

// vacant stops the run if the request can only be from a trial that has its own address.
func (l *Listener) vacant() error {
	for _, b := range l.byPath {
		if b.fatal == nil {
			b.fatal = failure.Input("a request came to %s itself while trials ran side by side, so nothing says whose it is: "+
				"make every step of the agent use the {{netbox_url}} and {{model_url}} that it is sent, or take them out of its body", l.URL())
		}
	}
	return errVacant
}

// tooLate answers a request to the own address of a trial that is over.
func (l *Listener) tooLate(r *http.Request, path string) error {
	switch earlier, ok := l.closed[path]; {
	case ok && earlier.unscored:
		for b := range l.open {
			b.late.Seen = true
		}
	case ok && l.lost == Lost{}:
		// Even a read counts, since its answer might have led to a write.
		l.lost = Lost{describe(r), earlier.name, time.Since(earlier.silentSince)}
	}
	return errors.New("the trial that had this address is over")
}

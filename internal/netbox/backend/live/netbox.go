// Package live runs trials on a real NetBox that may hold other people's data.
// It creates a scenario's objects under a tag, shows a trial those and nothing
// else, under the script's IDs, and deletes them at the end. A VRF of the run's own stands
// for the global table.
//
// Each trial also has a shadow: a NetBox in memory with the same objects, which
// gets every request first. The real NetBox answers for the modelled kinds that
// take tags, and each write to it is checked against the shadow.
// The shadow answers whatever a real NetBox could not without
// showing or changing what is not the run's: tags, custom fields, the change log,
// GraphQL, the schema and the other collections.
//
// Call Open once for a run, Start for each trial, and Close at the end.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"vlanbench/internal/netbox/backend/memory"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/printable"
)

// Options say how to deal with the user.
type Options struct {
	// Confirm is asked once, before the first write. Nil means yes.
	Confirm func(question string) (bool, error)
	// Log gets lines of progress, unless it is nil.
	Log io.Writer
	// Beat is how often a run shows that it is alive. Only tests set it.
	Beat time.Duration
}

func (o Options) beat() time.Duration { return cmp.Or(o.Beat, defaultBeat) }

func (o Options) logf(format string, args ...any) {
	if o.Log != nil {
		fmt.Fprintln(o.Log, printable.Line(fmt.Sprintf(format, args...)))
	}
}

func (o Options) confirm(question string) error {
	if o.Confirm == nil {
		return nil
	}
	yes, err := o.Confirm(question)
	if err == nil && !yes {
		err = errors.New("the answer was no")
	}
	if err != nil {
		return failure.Input("nothing was written to NetBox: %w", err)
	}
	return nil
}

// NetBox is a real NetBox that one run holds.
type NetBox struct {
	server  *Server
	options Options
	version string
	lease   *lease

	// turn is full while a session is open. Its holder owns the fields below.
	turn  chan struct{}
	store store
	// unsure is set after a failure, when store may not match NetBox.
	unsure bool
	// failures counts the trials in a row in which NetBox broke.
	failures int
}

// maxFailures lets a run outlive a hiccup, and stops one whose NetBox is gone.
const maxFailures = 3

// Open takes hold of a NetBox. It writes nothing until it has checked the
// inventories' names and asked. Its errors stop a run.
func Open(ctx context.Context, s *Server, inventories []*world.State, o Options) (*NetBox, error) {
	n := &NetBox{server: s, options: o, turn: make(chan struct{}, 1), store: newStore(s)}
	if err := n.open(ctx, inventories); err != nil {
		return nil, failure.OrService(err)
	}
	return n, nil
}

func (n *NetBox) open(ctx context.Context, inventories []*world.State) (err error) {
	s, o := n.server, n.options
	if n.version, err = s.version(ctx); err != nil {
		return err
	}
	if warning := versionWarning(n.version); warning != "" {
		o.logf("warning: %s", warning)
	}
	abandoned, err := abandonedTag(ctx, s, o)
	if err != nil {
		return err
	}
	if err := checkNames(ctx, s, inventories); err != nil {
		return err
	}
	question := fmt.Sprintf("Create the scenarios' objects, tagged %q, in the NetBox at %s, and delete them at the end?", mark, s)
	if abandoned != 0 {
		question = "A run that was killed left objects, which will be deleted first. " + question
	}
	if err := o.confirm(question); err != nil {
		return err
	}
	if err := s.checkPermissions(ctx, inventories); err != nil {
		return err
	}
	if abandoned != 0 {
		o.logf("Removing what a killed run left in NetBox")
		if _, err := hold(ctx, s, abandoned, o).release(ctx); err != nil {
			return err
		}
	}
	n.lease, err = newLease(ctx, s, o)
	return err
}

// Version is the one that NetBox reports.
func (n *NetBox) Version() string { return n.version }

// Serial is true: all trials use the same objects.
func (*NetBox) Serial() bool { return true }

// Start waits for the last session to close, and then changes as little as it
// can to make NetBox hold the inventory.
func (n *NetBox) Start(ctx context.Context, inventory *world.State, now func() time.Time) (rest.Session, error) {
	shadow, err := memory.New(inventory, memory.Options{Now: now, NoETags: !hasETags(n.version)})
	if err != nil {
		return nil, err
	}
	select {
	case n.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ids, err := n.seed(ctx, shadow.State())
	if err == nil {
		return &session{netbox: n, shadow: shadow, ids: ids, etags: map[string]string{}}, nil
	}
	defer n.endTrial(true)
	switch {
	case refusedWith(err, http.StatusBadRequest):
		return nil, failure.Service("a scenario's inventory was refused: %w", err)
	case n.failures+1 >= maxFailures:
		return nil, failure.Service("NetBox failed in %d trials in a row: %w", maxFailures, err)
	}
	return nil, err
}

func (n *NetBox) seed(ctx context.Context, inventory *world.State) (*idMap, error) {
	if n.unsure {
		if _, err := n.lease.sweep(ctx); err != nil {
			return nil, err
		}
		n.store = newStore(n.server)
	}
	return n.store.seed(ctx, inventory)
}

func (n *NetBox) endTrial(failed bool) {
	if n.unsure = failed; failed {
		n.failures++
	} else {
		n.failures = 0
	}
	<-n.turn
}

// Close deletes the run's objects, even if ctx is cancelled.
func (n *NetBox) Close(ctx context.Context) error {
	n.options.logf("Removing the run's objects from NetBox")
	if _, err := n.lease.release(context.WithoutCancel(ctx)); err != nil {
		return failure.Service("the run's objects may still be in NetBox; run `bench cleanup --netbox %s` (%w)", n.server, err)
	}
	return nil
}

// Abandon lets go of a NetBox that is about to be thrown away, and deletes nothing.
func (n *NetBox) Abandon() { n.lease.stop() }

// Cleanup deletes what a killed run left, and says what it did. It refuses
// while a run is alive. Its errors stop a run.
func Cleanup(ctx context.Context, s *Server, o Options) (string, error) {
	if _, err := s.version(ctx); err != nil {
		return "", err
	}
	tag, err := abandonedTag(ctx, s, o)
	if err != nil {
		return "", failure.OrService(err)
	}
	if tag == 0 {
		return fmt.Sprintf("Nothing to remove: no run has left anything in the NetBox at %s.", s), nil
	}
	if err := o.confirm(fmt.Sprintf("Delete every object tagged %q, and that tag, from the NetBox at %s?", mark, s)); err != nil {
		return "", err
	}
	removed, err := hold(ctx, s, tag, o).release(ctx)
	if err != nil {
		return "", failure.OrService(fmt.Errorf("stopped after removing %d objects: %w", removed, err))
	}
	return fmt.Sprintf("Removed %d objects and the tag %q from the NetBox at %s.", removed, mark, s), nil
}

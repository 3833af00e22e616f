package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
)

// mark is the name and the slug of the tag on every object that a run creates.
// NetBox allows one tag of a name, so the tag is also the lock: a run holds
// NetBox for as long as it keeps touching the tag.
const mark = "vlanbench"

// markDescription tells our tag from a user's tag of the same name.
const markDescription = "Temporary objects of a vlanbench run. Whatever has this tag is deleted when the run ends."

const marked world.Value = `[{"slug":"` + mark + `"}]`

// A run touches the tag once a beat, and counts as dead after missing this many.
const (
	defaultBeat = 3 * time.Second
	beatsToDie  = 6
)

// lease is a run's hold on NetBox.
type lease struct {
	server *Server
	tag    int
	stop   func()
}

// findTag returns a result that does not exist if NetBox has no tag of ours.
func findTag(ctx context.Context, s *Server) (gjson.Result, error) {
	tags, err := s.list(ctx, kinds.Tags, url.Values{"slug": {mark}})
	if err != nil || len(tags) == 0 {
		return gjson.Result{}, err
	}
	if tags[0].Get("description").Str != markDescription {
		return gjson.Result{}, failure.Input(
			"NetBox at %s has a tag %q that the benchmark did not create; change that tag's name and slug", s, mark)
	}
	return tags[0], nil
}

// abandonedTag returns the ID of the tag that a dead run left, or 0. It fails
// if a run is alive, which it tells by watching the tag: that needs no clock in
// common with NetBox or with the other run.
func abandonedTag(ctx context.Context, s *Server, o Options) (int, error) {
	first, err := findTag(ctx, s)
	if err != nil || !first.Exists() {
		return 0, err
	}
	o.logf("NetBox has another run's tag; watching it for up to %s to see if that run is alive", beatsToDie*o.beat())
	for range beatsToDie {
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(o.beat()):
		}
		now, err := findTag(ctx, s)
		if err != nil || !now.Exists() {
			return 0, err
		}
		if now.Get("last_updated").Str != first.Get("last_updated").Str {
			return 0, inUse(s)
		}
	}
	return idOf(first), nil
}

func inUse(s *Server) error {
	return failure.Service("another run is using the NetBox at %s; wait until it ends, or stop it", s)
}

// newLease creates the tag. Of two runs that try at once, NetBox refuses one.
func newLease(ctx context.Context, s *Server, o Options) (*lease, error) {
	tag := world.Object{"name": world.Text(mark), "slug": world.Text(mark), "description": world.Text(markDescription)}
	created, err := s.bulk(ctx, http.MethodPost, kinds.Tags, []world.Object{tag})
	if err != nil {
		if other, _ := findTag(ctx, s); other.Exists() {
			return nil, inUse(s)
		}
		return nil, err
	}
	return hold(ctx, s, idOf(created[0]), o), nil
}

// hold keeps touching a tag until stop is called. An empty PATCH moves its
// timestamp and leaves nothing in the change log.
func hold(ctx context.Context, s *Server, tag int, o Options) *lease {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	go func() {
		defer close(done)
		for {
			// A missed beat needs no handling: trials meet the same failure.
			_, _ = s.do(ctx, rest.Patch(kinds.Tags, tag, []byte("{}")))
			select {
			case <-ctx.Done():
				return
			case <-time.After(o.beat()):
			}
		}
	}()
	return &lease{server: s, tag: tag, stop: func() { cancel(); <-done }}
}

var errLeaseLost = errors.New("the run's tag is gone from NetBox: someone cleaned up, or NetBox is not answering at this URL")

// check fails unless NetBox is in working order and still has the tag.
func (l *lease) check(ctx context.Context) error {
	_, err := l.server.call(ctx, rest.Get(kinds.Tags, l.tag))
	if refusedWith(err, http.StatusNotFound) {
		return errLeaseLost
	}
	return err
}

// sweep deletes the marked objects, and counts them. A run needs no permission for a kind that its
// scenarios lack, so a kind that the token may not view is passed over, unless objects are then left.
func (l *lease) sweep(ctx context.Context) (removed int, err error) {
	// After a lost lease, the mark may be another run's.
	if err := l.check(ctx); err != nil {
		return 0, err
	}
	var forbidden error
	for _, held := range slices.Backward(heldKinds()) {
		kind := held.Path
		found, err := l.server.list(ctx, kind, url.Values{"tag": {mark}, "fields": {"id,tags"}})
		if refusedWith(err, http.StatusForbidden) {
			forbidden = err
			continue
		}
		if err != nil {
			return removed, err
		}
		for _, object := range found {
			// NetBox ignores a filter that it does not know, and lists everything.
			if !isMarked(object) {
				return removed, fmt.Errorf("NetBox listed %s %d under the tag %q, which it does not have", kind, idOf(object), mark)
			}
		}
		if err := l.server.remove(ctx, kind, convert(found, idOf)); err != nil {
			return removed, err
		}
		removed += len(found)
	}
	if forbidden == nil {
		return removed, nil
	}
	tag, err := l.server.call(ctx, rest.Get(kinds.Tags, l.tag))
	if err == nil && tag.Get("tagged_items").Int() > 0 {
		err = forbidden
	}
	return removed, err
}

// release deletes all that is marked. The tag goes last and only then, since
// without it nothing could be found again.
func (l *lease) release(ctx context.Context) (removed int, err error) {
	removed, err = l.sweep(ctx)
	l.stop()
	if err != nil {
		return removed, err
	}
	return removed, l.server.remove(ctx, kinds.Tags, []int{l.tag})
}

package sealed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/lookup"
)

// readAttempts bounds the wait for a read that fails, or lags behind a write.
const readAttempts = 6

// version is one state of one port.
type version struct {
	port    int
	etag    string
	updated int64
}

func versionOf(port lookup.Port) version {
	return version{port.ID, port.ETag, port.Updated.UnixMicro()}
}

// replaces reports whether a read may show the port after a write to an earlier
// state. Without ETags only the timestamp tells.
func replaces(now, earlier lookup.Port) bool {
	if earlier.ETag == "" {
		return now.Updated.After(earlier.Updated)
	}
	return now.ETag != earlier.ETag
}

var errLagging = errors.New("NetBox's reads do not show the last write")

// written is what became of one write.
type written struct {
	// conflict is set when the port had changed first, so nothing was written.
	conflict bool
	// refusal is NetBox's error, which does not prove that nothing was stored.
	refusal error
	// stored says that the write changed the port, and left which VLAN IDs it left there.
	stored bool
	left   []int
	// now is the latest known state, which may hold later edits by others.
	now lookup.Port
	// doubt is set when no read could confirm the fields above.
	doubt error
}

// write sets a port's VLANs if it is still as read, and finds out what really
// happened: the answer to a write may be lost or wrong.
func (s *service) write(ctx context.Context, port lookup.Port, tagged []int, purpose string) written {
	s.writes++
	note := fmt.Sprintf("%s write %d: %.120s", s.env.Clock.Now().Format(time.RFC3339), s.writes, purpose)
	answer, err := lookup.Write{Port: port.ID, Tagged: tagged, ETag: port.ETag, Note: note}.Send(ctx, s.env.NetBox)
	w := written{refusal: err, now: port}

	if status, _ := errors.AsType[lookup.StatusError](err); status.Status/100 == 4 {
		if w.conflict = status.Status == http.StatusPreconditionFailed; w.conflict {
			s.outdated[versionOf(port)] = true
			if now, err := s.readPort(ctx, port.ID); err == nil {
				w.now = now
			}
		}
		return w
	}

	claimed := err == nil && !slices.Equal(answer.IDs(), port.IDs())
	now, err := s.readUntil(ctx, port.ID, func(now lookup.Port) bool { return replaces(now, port) })
	switch {
	case errors.Is(err, errLagging) && !claimed:
		return w
	case err != nil:
		if w.doubt = err; claimed {
			w.stored, w.left, w.now = true, answer.IDs(), answer
		}
		return w
	}
	switch w.now = now; {
	case versionOf(now) == versionOf(answer) && slices.Equal(now.IDs(), answer.IDs()):
		w.stored, w.left = claimed, now.IDs()
	case port.ETag != "":
		w.left, w.stored, w.doubt = s.loggedAs(ctx, port.ID, note)
	default:
		// Such a NetBox may keep no notes in its log either, and cannot stop a
		// racing edit anyway. So what has changed is taken for this write's doing.
		w.stored, w.left = !slices.Equal(now.IDs(), port.IDs()), now.IDs()
	}
	// Another ETag alone proves nothing: a lagging read shows an older one.
	if w.stored {
		s.outdated[versionOf(port)] = true
	}
	return w
}

// readPort reads a port, and does not believe a version that it knows was replaced.
func (s *service) readPort(ctx context.Context, id int) (lookup.Port, error) {
	return s.readUntil(ctx, id, func(lookup.Port) bool { return true })
}

// readAgain reads a port until two reads in a row agree, because one alone may
// lag behind a colleague's edit.
func (s *service) readAgain(ctx context.Context, last lookup.Port) (lookup.Port, error) {
	return s.readUntil(ctx, last.ID, func(now lookup.Port) bool {
		agrees := now.Mode == last.Mode && slices.Equal(now.IDs(), last.IDs())
		last = now
		return agrees
	})
}

func (s *service) readUntil(ctx context.Context, id int, current func(lookup.Port) bool) (port lookup.Port, err error) {
	err = s.persist(ctx, func() error {
		if port, err = lookup.ReadPort(ctx, s.env.NetBox, id); err == nil && (s.outdated[versionOf(port)] || !current(port)) {
			return errLagging
		}
		return err
	})
	return port, err
}

// loggedAs finds our own write in the change log by its note. A port alone
// cannot show whether a VLAN was lost by that write or removed by a colleague.
func (s *service) loggedAs(ctx context.Context, portID int, note string) (left []int, found bool, err error) {
	type entry struct {
		Message string `json:"message"`
		After   struct {
			Tagged []int `json:"tagged_vlans"`
		} `json:"postchange_data"`
	}
	query := url.Values{
		"changed_object_type": {"dcim.interface"}, "changed_object_id": {strconv.Itoa(portID)},
		"fields": {"message,postchange_data"},
	}
	err = s.persist(ctx, func() error {
		entries, err := lookup.List[entry](ctx, s.env.NetBox, "core/object-changes", query)
		if i := slices.IndexFunc(entries, func(e entry) bool { return e.Message == note }); i >= 0 {
			left, found = change.With(entries[i].After.Tagged), true
			return nil
		}
		return cmp.Or(err, errLagging)
	})
	if errors.Is(err, errLagging) {
		return nil, false, nil // Given time, the log would have shown a write that was stored.
	}
	return left, found, err
}

// persist repeats a read, on the trial's clock, until it works.
func (s *service) persist(ctx context.Context, read func() error) error {
	for attempt := 1; ; attempt++ {
		if err := read(); err == nil || attempt == readAttempts || s.pause(ctx) != nil {
			return err
		}
	}
}

func (s *service) pause(ctx context.Context) error { return s.env.Clock.Sleep(ctx, time.Second) }

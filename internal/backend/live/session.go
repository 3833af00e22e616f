package live

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/backend/rest"
	"vlanbench/internal/trace"
)

// session is one trial's use of the run's objects.
type session struct {
	netbox    *NetBox
	inventory *trace.Inventory
	ids       *idMap
	// writes are those of this trial that were not taken back. Their records
	// are all of the change log that the trial sees.
	writes []write
	failed bool
}

// write is an accepted PATCH.
type write struct {
	requestID string
	objects   []key // by NetBox's IDs
}

func (s *session) Close() { s.netbox.endTrial(s.failed) }

func (s *session) Save() rest.Restore {
	objects, writes := maps.Clone(s.netbox.store.objects), slices.Clip(s.writes)
	return func(ctx context.Context) error {
		s.writes = writes
		err := s.netbox.store.restore(ctx, objects)
		s.failed = s.failed || err != nil
		return err
	}
}

func (s *session) Do(ctx context.Context, r rest.Request) (rest.Response, error) {
	answer, err := s.do(ctx, r)
	s.failed = s.failed || err != nil
	return answer, err
}

func (s *session) do(ctx context.Context, r rest.Request) (answer rest.Response, err error) {
	route, modelled := rest.ParseRoute(r.Path)
	if !modelled {
		return s.describe(r.Path), nil
	}
	if route.Kind == rest.Changes {
		if err := s.numberChanges(ctx); err != nil {
			return answer, err
		}
	}
	t := &translation{session: s, sent: map[string]string{}}
	sent := t.request(r, route)
	if r.Reads() && route.Object == "" && sortsByID(r) {
		answer, err = t.listByID(ctx, route.Kind, sent)
	} else {
		answer, err = s.exchange(ctx, sent)
	}
	if err == nil && answer.OK() && !r.Reads() {
		err = s.noteWrite(ctx, route.Kind, rest.Targets(sent), answer, rest.Whole(r, answer))
	}
	if err != nil {
		return answer, err
	}
	return t.answer(r, route.Kind, answer)
}

// describe answers for the API's root and status, which a client reads to learn
// the version. The rest of a real status is no business of a pattern's.
func (s *session) describe(path string) rest.Response {
	version := s.netbox.version
	answer := rest.Reply(http.StatusOK, `{"status":"`+rest.BaseURL+rest.StatusPath+`"}`)
	if path == rest.StatusPath {
		answer.Body = []byte(`{"netbox-version":` + text(version) + `}`)
	}
	parts := strings.Split(version, ".")
	answer.Header.Set("API-Version", strings.Join(parts[:min(2, len(parts))], "."))
	return answer
}

// exchange returns an answer only if the request itself earned it. A NetBox
// that is failing must never pass for a pattern that is.
func (s *session) exchange(ctx context.Context, r rest.Request) (rest.Response, error) {
	server := s.netbox.server
	answer, err := server.do(ctx, r)
	switch status := answer.Status; {
	case err != nil || answer.OK():
		return answer, err
	case status == http.StatusInternalServerError:
		// Some malformed bodies crash NetBox, and do so every time.
		if again, err := server.do(ctx, r); err != nil || again.Status != status {
			return answer, &refusal{r, answer}
		}
	case status == http.StatusMovedPermanently && !strings.HasSuffix(r.Path, "/"):
	case !slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusConflict,
		http.StatusPreconditionFailed, http.StatusUnsupportedMediaType}, status):
		return answer, &refusal{r, answer}
	}
	return answer, s.netbox.lease.check(ctx)
}

func (s *session) noteWrite(ctx context.Context, kind rest.Kind, ids []int, answer rest.Response, whole bool) (err error) {
	w := write{requestID: answer.Header.Get("X-Request-ID")}
	for _, id := range ids {
		object := gjson.ParseBytes(answer.Body)
		if !whole {
			if object, err = s.netbox.server.call(ctx, rest.Get(kind, id)); err != nil {
				return err
			}
		}
		if idOf(object) != id {
			return fmt.Errorf("NetBox answered a write to %s %d with %s", kind, id, answer)
		}
		s.netbox.store.note(kind, object)
		w.objects = append(w.objects, key{kind, id})
	}
	s.writes = append(s.writes, w)
	return nil
}

// numberChanges gives the trial's records in the change log the IDs 1, 2, …
func (s *session) numberChanges(ctx context.Context) error {
	isChange := func(k key, _ int) bool { return k.kind == rest.Changes }
	maps.DeleteFunc(s.ids.netbox, isChange)
	maps.DeleteFunc(s.ids.script, isChange)
	n := 0
	for _, w := range s.writes {
		if w.requestID == "" {
			return fmt.Errorf("NetBox at %s sends no X-Request-ID, so its change log cannot be narrowed to the trial", s.netbox.server)
		}
		records, err := s.netbox.server.list(ctx, rest.Changes, url.Values{"request_id": {w.requestID}, "fields": {"id"}, "ordering": {"id"}})
		if err != nil {
			return err
		}
		for _, record := range records {
			n++
			s.ids.add(rest.Changes, n, idOf(record))
		}
	}
	return nil
}

// changedKind tells a port's ID in the change log from a VLAN's, since a record
// may have been asked for without its type.
func (s *session) changedKind(id int) rest.Kind {
	if slices.ContainsFunc(s.writes, func(w write) bool { return slices.Contains(w.objects, key{rest.Ports, id}) }) {
		return rest.Ports
	}
	return rest.VLANs
}

package live

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/memory"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// session is one trial's use of the run's objects.
type session struct {
	netbox *NetBox
	// shadow has had every write that NetBox accepted, and holds the same objects.
	shadow *memory.NetBox
	ids    *idMap
	// etags holds NetBox's own ETag for each of the shadow's that was shown in its place.
	etags  map[string]string
	failed bool
}

func (s *session) Close()             { s.netbox.endTrial(s.failed) }
func (s *session) Copy() rest.Session { return s.shadow.Copy() }

func (s *session) State() *world.State { return s.shadow.State() }

func (s *session) Do(ctx context.Context, r rest.Request) (answer rest.Response, err error) {
	route, _ := kinds.ParseRoute(r.Path)
	t := &translation{session: s, after: s.shadow, sent: map[string]string{}}
	if !r.Reads() {
		t.after = s.shadow.Fork()
	}
	if t.expected = t.after.Answer(r); t.needsNetBox(r, route) {
		answer, err = t.forward(ctx, r, route)
	} else {
		answer = t.expected
	}
	if err != nil {
		s.failed = true
		return answer, err
	}
	if answer.OK() == t.expected.OK() { // even a refused write may use up IDs
		s.shadow = t.after
	}
	return s.withVersion(r, answer), nil
}

// needsNetBox reports whether the real NetBox is to be asked. It is also asked
// about a write that the shadow refuses, since another version may accept it.
func (t *translation) needsNetBox(r rest.Request, route kinds.Route) bool {
	if !route.Slash || t.expected.Unsupported() || t.expected.Status == http.StatusMethodNotAllowed {
		return false
	}
	if r.Reads() {
		return isForwarded(route.Path) && route.Action == "" && r.Method != http.MethodOptions && t.expected.OK() && !queryNeedsShadow(route.Kind, r.Query)
	}
	if route.Path == kinds.JournalEntries {
		return t.expected.OK()
	}
	if !isHeld(route.Path) || route.Action != "" && route.Allocates() == nil {
		return false
	}
	if t.allocatesAcrossVRFs(r, route) || !isForwarded(route.Path) {
		return t.expected.OK()
	}
	return t.expected.OK() || !queryNeedsShadow(route.Kind, r.Query) && !bodyNeedsShadow(r.Body)
}

func bodyNeedsShadow(body []byte) bool {
	for _, item := range rest.Items(body) {
		for key := range item.ForEach {
			if onlyInShadow(key.Str) {
				return true
			}
		}
	}
	return false
}

// forward has NetBox answer the request.
func (t *translation) forward(ctx context.Context, r rest.Request, route kinds.Route) (answer rest.Response, err error) {
	if !r.Reads() {
		if err := t.netbox.store.prepareFor(ctx, route.Path); err != nil {
			return answer, err
		}
	}
	sent := t.request(r, route)
	if sent.IfMatch, err = t.ifMatch(ctx, r, route); err != nil {
		return answer, err
	}
	if answer, err = t.exchange(ctx, sent); err != nil {
		return answer, err
	}
	if answer.Status == http.StatusBadRequest && t.expected.OK() {
		if err := t.checkRefusal(ctx); err != nil {
			return answer, err
		}
	}
	if answer.OK() && !r.Reads() {
		if err := t.confirm(ctx, r, route, answer); err != nil {
			return answer, err
		}
		// NetBox's answer names the token's user, is that to another request, or shows a depth that
		// it leaves at 0 for a new prefix with no tag.
		if route.Path == kinds.JournalEntries || t.allocatesAcrossVRFs(r, route) || route.Action == kinds.AvailablePrefixes {
			return t.expected, nil
		}
	}
	return t.answer(r, rest.WrittenKind(route), answer)
}

// ifMatch puts NetBox's own ETags in the place of those that the pattern saw.
func (t *translation) ifMatch(ctx context.Context, r rest.Request, route kinds.Route) (string, error) {
	header := r.IfMatch
	if header == "" || r.Reads() {
		return "", nil
	}
	for _, id := range rest.Targets(r, route) {
		// The pattern may have this one from an answer that only the shadow gave.
		current := t.shadow.Answer(rest.Get(route.Path, id)).Header.Get("ETag")
		if current != "" && t.etags[current] == "" && strings.Contains(header, current) {
			answer, err := t.exchange(ctx, rest.Get(route.Path, t.ids.netbox[world.Ref{Kind: route.Path, ID: id}]))
			if err != nil {
				return "", err
			}
			t.etags[current] = answer.Header.Get("ETag")
		}
	}
	for shown, actual := range t.etags {
		header = strings.ReplaceAll(header, shown, actual)
	}
	return header, nil
}

// withVersion gives an answer the version of the real NetBox, by which clients
// choose their requests.
func (s *session) withVersion(r rest.Request, answer rest.Response) rest.Response {
	version := s.netbox.version
	if parts := strings.Split(version, "."); answer.Header.Get("API-Version") != "" {
		answer.Header.Set("API-Version", strings.Join(parts[:min(2, len(parts))], "."))
	}
	if r.Path == rest.StatusPath && r.Method == http.MethodGet {
		answer.Body = []byte(rewrite(gjson.ParseBytes(answer.Body), func(name string, member gjson.Result) world.Value {
			if name == "netbox-version" || name == "netbox-full-version" {
				return world.Text(version)
			}
			return raw(member)
		}))
	}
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
	case !slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusConflict,
		http.StatusPreconditionFailed, http.StatusUnsupportedMediaType}, status):
		return answer, &refusal{r, answer}
	}
	return answer, s.netbox.lease.check(ctx)
}

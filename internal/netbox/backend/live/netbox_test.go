package live

import (
	"cmp"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/fakenetbox"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
)

const token = "nbt_key.secret"

func entry(kind kinds.Path, id int, object world.Object) world.Entry {
	return world.Entry{Ref: world.Ref{Kind: kind, ID: id}, Object: object}
}

// lab has one port and two VLANs, and any more objects that are given.
func lab(more ...world.Entry) *world.State {
	return world.NewState(slices.Concat(world.DefaultCatalog(), []world.Entry{
		entry(kinds.Sites, 5, world.Object{"name": `"lab"`, "slug": `"lab"`}),
		entry(kinds.VLANs, 412, world.Object{"vid": "20", "name": `"voice"`}),
		entry(kinds.VLANs, 413, world.Object{"vid": "30", "name": `"data"`}),
		entry(kinds.Devices, 11, world.Object{"name": `"rtr"`, "site": "5", "role": "1", "device_type": "1"}),
		entry(kinds.Interfaces, 101, world.Object{"device": "11", "name": `"ge-0/0/0"`, "type": `"1000base-t"`, "mode": `"tagged"`, "tagged_vlans": "[413]"}),
	}, more))
}

// standIn is the fake over HTTP. It notes requests, and can be made to fail.
type standIn struct {
	*Server
	t *testing.T

	mu        sync.Mutex
	requests  []string
	intercept func(http.ResponseWriter, *http.Request) (handled bool)
}

func newStandIn(t *testing.T) *standIn {
	t.Helper()
	fake, err := fakenetbox.New(nil, fakenetbox.Options{Token: token, ReadOnlyToken: "readonly"})
	must(t, err)
	s := &standIn{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		if !strings.HasPrefix(r.URL.Path, kinds.Tags.List()) || r.Method == http.MethodPost {
			s.requests = append(s.requests, r.Method+" "+r.URL.RequestURI()+" "+string(body))
		}
		if s.intercept == nil || !s.intercept(w, r) {
			fake.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.Server, err = NewServer(server.URL, token, "")
	must(t, err)
	return s
}

// take returns the requests since the last call that start with one of the prefixes.
func (s *standIn) take(prefixes ...string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := slices.DeleteFunc(s.requests, func(r string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(r, prefix) })
	})
	s.requests = nil
	return taken
}

func (s *standIn) writes() []string { return s.take("POST", "PATCH", "DELETE") }

func (s *standIn) set(intercept func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

func (s *standIn) create(kind kinds.Path, object world.Object) {
	s.t.Helper()
	_, err := s.bulk(s.t.Context(), http.MethodPost, kind, []world.Object{object})
	must(s.t, err)
}

// names lists all that NetBox holds.
func (s *standIn) names() (names []string) {
	for _, kind := range append(slices.Clone(heldKinds()), kinds.Find(kinds.Tags)) {
		found, err := s.list(s.t.Context(), kind.Path, nil)
		must(s.t, err)
		for _, object := range found {
			names = append(names, object.Get("display").Str)
		}
	}
	return names
}

// quick makes a dead run's tag cheap to watch.
var quick = Options{Beat: time.Millisecond}

func (s *standIn) open() *NetBox {
	s.t.Helper()
	n, err := Open(s.t.Context(), s.Server, []*world.State{lab()}, Options{Beat: time.Hour})
	must(s.t, err)
	s.t.Cleanup(n.Abandon)
	return n
}

func start(t *testing.T, n *NetBox, inventory *world.State) rest.Session {
	t.Helper()
	session, err := n.Start(t.Context(), inventory, time.Now)
	must(t, err)
	return session
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, code failure.Cause, words ...string) {
	t.Helper()
	if got := failure.CauseOf(err); err == nil || got != code {
		t.Fatalf("got %v with code %d, want code %d", err, got, code)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
	if strings.Contains(err.Error(), "secret") {
		t.Errorf("%q gives a secret away", err)
	}
}

func TestOnlyWhatDiffersIsWritten(t *testing.T) {
	s := newStandIn(t)
	n := s.open()
	start(t, n, lab()).Close()
	s.writes()

	redrawn := world.Renumbering(func(ref world.Ref) int { return cmp.Or(map[int]int{412: 20, 101: 777}[ref.ID], ref.ID) }).State(lab())
	session := start(t, n, redrawn)
	if got := s.take(""); len(got) > 0 {
		t.Errorf("new IDs for the same inventory cost %q", got)
	}
	_, err := session.Do(t.Context(), rest.Patch(kinds.Interfaces, 777, []byte(`{"tagged_vlans":[20]}`)))
	must(t, err)
	session.Close()
	s.writes()

	start(t, n, lab(entry(kinds.VLANs, 414, world.Object{"vid": "40", "name": `"guest"`}))).Close()
	want := []string{
		`POST /api/ipam/vlans/ [{"name":"guest","tags":[{"slug":"vlanbench"}],"vid":40}]`,
		`PATCH /api/dcim/interfaces/ [{"id":1,"tagged_vlans":[2]}]`,
	}
	if got := s.take(""); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A stack and its members refer to each other, and a port to one that comes after it.
func TestCircularReferencesAreSeededAndKept(t *testing.T) {
	stack := lab(
		entry(kinds.VirtualChassis, 6, world.Object{"name": `"stack"`, "master": "12"}),
		entry(kinds.Devices, 12, world.Object{"name": `"sw"`, "site": "5", "role": "1", "device_type": "1", "virtual_chassis": "6", "vc_position": "2"}),
		entry(kinds.Interfaces, 102, world.Object{"device": "12", "name": `"xe-0"`, "type": `"1000base-t"`, "lag": "103"}),
		entry(kinds.Interfaces, 103, world.Object{"device": "12", "name": `"ae0"`, "type": `"lag"`}),
	)
	s := newStandIn(t)
	n := s.open()
	session := start(t, n, stack)
	for _, want := range stack.Entries() {
		answer, err := session.Do(t.Context(), rest.Get(want.Kind, want.ID))
		must(t, err)
		if got := rest.ParseObject(kinds.Find(want.Kind), gjson.ParseBytes(answer.Body)); !maps.Equal(got, want.Object) {
			t.Errorf("%v is %v, want %v", want.Ref, got, want.Object)
		}
	}
	session.Close()
	s.writes()
	start(t, n, stack).Close()
	if got := s.writes(); len(got) > 0 {
		t.Errorf("the same stack again cost %q", got)
	}
	start(t, n, lab()).Close()
	must(t, n.Close(t.Context()))
	if left := s.names(); len(left) > 0 {
		t.Errorf("the run left %q", left)
	}
}

func TestAScopeIsTranslatedByItsType(t *testing.T) {
	s := newStandIn(t)
	group := entry(kinds.VLANGroups, 7, world.Object{"name": `"g"`, "slug": `"g"`, "scope_type": `"dcim.site"`, "scope_id": "5"})
	trial := start(t, s.open(), lab(group)).(*session)
	for body, want := range map[string]string{
		`{"scope_id":5}`: `{"scope_id":1}`,
		`{"scope_type":"dcim.site","scope_id":11}`:   `{"scope_type":"dcim.site","scope_id":8000000000000000}`,
		`{"scope_type":"dcim.device","scope_id":11}`: `{"scope_type":"dcim.device","scope_id":1}`,
		`{"scope_type":"dcim.device"}`:               `{"scope_type":"dcim.device","scope_id":8000000000000000}`,
	} {
		r := rest.Patch(kinds.VLANGroups, 7, []byte(body))
		route, _ := kinds.ParseRoute(r.Path)
		translation := &translation{session: trial, sent: map[string]string{}}
		if _, got := translation.content(r, route); string(got) != want {
			t.Errorf("%s is sent as %s, want %s", body, got, want)
		}
	}
}

func TestAWriteThatNeedsAnothersNameIsNotJudged(t *testing.T) {
	s := newStandIn(t)
	s.create(kinds.Sites, world.Object{"name": `"hq"`, "slug": `"hq"`})
	session := start(t, s.open(), lab())
	_, err := session.Do(t.Context(), rest.Request{Method: http.MethodPost, Path: kinds.Sites.List(), ContentType: rest.JSON, Body: []byte(`{"name":"hq","slug":"hq"}`)})
	wantError(t, err, 0, `site "hq" (ID 1)`)
}

func TestTheTagStaysWhileObjectsThatTheTokenCannotSeeHaveIt(t *testing.T) {
	for hidden, wantLeft := range map[kinds.Path]bool{kinds.VirtualChassis: false, kinds.VLANs: true} {
		s := newStandIn(t)
		n := s.open()
		start(t, n, lab()).Close()
		s.set(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == hidden.List() {
				w.WriteHeader(http.StatusForbidden)
			}
			return r.URL.Path == hidden.List()
		})
		err := n.Close(t.Context())
		s.set(nil)
		if left := slices.Contains(s.names(), mark); left != wantLeft || (err != nil) != wantLeft {
			t.Errorf("without a view of %s, Close gave %v and left %q", hidden, err, s.names())
		}
	}
}

// Python reads more as a number than Go does. Each of these is 1 to NetBox, an
// ID that the script lacks and that a real object has.
func TestNoSpellingOfAnIDPassesUntranslated(t *testing.T) {
	s := newStandIn(t)
	session := start(t, s.open(), lab())
	standIn := regexp.MustCompile(`8\d{15}`)
	for _, body := range []string{
		`{"untagged_vlan":"١"}`, `{"untagged_vlan":"\u0661"}`, `{"untagged_vlan":"0_1"}`, `{"untagged_vlan":"\u001f1"}`, `{"untagged_vlan":true}`,
		`{"untagged_vlan":1e0}`, `{"tagged_vlans":{"1":0}}`, `{"tagged_vlans":[[1]]}`, `{"untagged_vlan":{"pk":1}}`, `{"untagged_vlan":{"site__id":1}}`,
		`{"parent":1,"bridge":1,"lag":1,"device":1,"qinq_svlan":1}`, `{"untagged_vlan":1,"x":NaN}`, "\ufeff" + `{"untagged_vlan":1}`, `{"from_a_plugin":1}`,
	} {
		s.writes()
		_, err := session.Do(t.Context(), rest.Patch(kinds.Interfaces, 101, []byte(body)))
		must(t, err)
		sent := strings.SplitN(s.writes()[0], " ", 3)[2]
		if left := standIn.ReplaceAllString(sent, ""); strings.ContainsAny(left, "1١") || strings.Contains(left, "true") {
			t.Errorf("%s was sent as %s", body, sent)
		}
	}
}

func TestALookupCannotOverrideTheMark(t *testing.T) {
	s := newStandIn(t)
	session := start(t, s.open(), lab())
	for _, lookup := range []string{
		`{"tags__slug":"x","tags":{"slug":null},"vid":20}`, `{"tags__slug":"theirs","vid":20}`, `{"_connector":"OR","vid":20}`,
	} {
		s.writes()
		answer, err := session.Do(t.Context(), rest.Patch(kinds.Interfaces, 101, []byte(`{"untagged_vlan":`+lookup+`}`)))
		must(t, err)
		if sent := s.writes()[0]; !strings.HasSuffix(sent, ` {"untagged_vlan":8000000000000000}`) || answer.Status != 400 || !json.Valid(answer.Body) {
			t.Errorf("%s was sent as %s, and got %s", lookup, sent, answer)
		}
	}
}

func TestWhatCouldShowOthersObjectsIsNeverAskedOfNetBox(t *testing.T) {
	s := newStandIn(t)
	session := start(t, s.open(), lab())
	s.take()
	for _, request := range []string{
		"GET /api/core/object-changes/", "GET /api/users/tokens/", "GET /api/extras/tags/", "GET /api/ipam/prefixes/1/", "GET /api/schema/",
		"GET /api/authentication-check/", "GET /api/dcim/interfaces/101/trace/", "OPTIONS /api/dcim/interfaces/", "POST /graphql/",
		"GET /api/dcim/manufacturers/", "POST /api/extras/tags/", "DELETE /api/extras/tags/1/", "POST /api/extras/custom-fields/",
	} {
		method, path, _ := strings.Cut(request, " ")
		_, err := session.Do(t.Context(), rest.Request{Method: method, Path: path, ContentType: rest.JSON, Body: []byte(`{"name":"x","slug":"x"}`)})
		must(t, err)
		if sent := s.take(""); len(sent) > 0 {
			t.Errorf("%s was sent as %q", request, sent)
		}
	}
}

func TestAWriteThatNetBoxStoresDifferentlyIsNotJudged(t *testing.T) {
	s := newStandIn(t)
	session := start(t, s.open(), lab())
	s.set(func(_ http.ResponseWriter, r *http.Request) bool {
		r.Body = io.NopCloser(strings.NewReader(`{"tagged_vlans":[],"mtu":9000}`))
		return false
	})
	_, err := session.Do(t.Context(), rest.Patch(kinds.Interfaces, 101, []byte(`{"tagged_vlans":[]}`)))
	wantError(t, err, 0, "stored another mtu in interface 101")
}

func TestOwnersSettingsStayOutOfAnswers(t *testing.T) {
	s := newStandIn(t)
	session := start(t, s.open(), lab())
	answerWith := func(body string) (rest.Response, error) {
		s.set(func(w http.ResponseWriter, _ *http.Request) bool { fmt.Fprint(w, body); return true })
		return session.Do(t.Context(), rest.Get(kinds.Devices, 11))
	}
	answer, err := answerWith(`{"id":1,"config_context":{"snmp":"secret"},"custom_fields":{"a":1},"tags":[{"id":1}]}`)
	if want := `{"id":11,"config_context":{},"custom_fields":{},"tags":[]}`; err != nil || string(answer.Body) != want {
		t.Errorf("got %s, %v; want %s", answer.Body, err, want)
	}
	_, err = answerWith(`{"id":1,"site":{"id":99}}`)
	wantError(t, err, 0, "not the run's")
}

func TestNothingIsWrittenBeforeTheChecksPass(t *testing.T) {
	no := Options{Confirm: func(string) (bool, error) { return false, nil }}
	for name, c := range map[string]struct {
		kind    kinds.Path
		theirs  world.Object
		options Options
		want    string
	}{
		"the user says no": {kinds.Sites, world.Object{"name": world.Text("other"), "slug": world.Text("other")}, no, "the answer was no"},
		"a site's name":    {kinds.Sites, world.Object{"name": world.Text("LAB"), "slug": world.Text("other")}, quick, `site "LAB" (ID 1)`},
		"a site's slug":    {kinds.Sites, world.Object{"name": world.Text("other"), "slug": world.Text("lab")}, quick, `site "other"`},
		"the user's tag":   {kinds.Tags, world.Object{"name": world.Text(mark), "slug": world.Text(mark)}, quick, "did not create"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStandIn(t)
			s.create(c.kind, c.theirs)
			s.writes()
			_, err := Open(t.Context(), s.Server, []*world.State{lab()}, c.options)
			wantError(t, err, failure.BadInput, c.want)
			if got := s.writes(); len(got) > 0 {
				t.Errorf("wrote %q", got)
			}
		})
	}
}

func TestDeviceNameIsCheckedAtEverySite(t *testing.T) {
	s := newStandIn(t)
	s.create(kinds.Sites, world.Object{"name": world.Text("other"), "slug": world.Text("other")})
	s.create(kinds.Manufacturers, world.Object{"name": world.Text("m"), "slug": world.Text("m")})
	s.create(kinds.DeviceRoles, world.Object{"name": world.Text("r"), "slug": world.Text("r")})
	s.create(kinds.DeviceTypes, world.Object{"model": world.Text("t"), "slug": world.Text("t"), "manufacturer": "1"})
	s.create(kinds.Devices, world.Object{"name": world.Text("RTR"), "site": "1", "role": "1", "device_type": "1"})
	_, err := Open(t.Context(), s.Server, []*world.State{lab()}, quick)
	wantError(t, err, failure.BadInput, `device "RTR" (ID 1)`)
}

func TestALiveRunKeepsOthersOut(t *testing.T) {
	s := newStandIn(t)
	start(t, s.open(), lab()).Close()
	held := s.names()
	// The first run beats whenever the tag is looked at, so no clock decides the test.
	beats := 0
	s.set(func(w http.ResponseWriter, r *http.Request) bool {
		if beats++; r.URL.Path == kinds.Tags.List() {
			fmt.Fprintf(w, `{"results":[{"id":1,"description":%q,"last_updated":"%d"}]}`, markDescription, beats)
		}
		return r.URL.Path == kinds.Tags.List()
	})
	_, err := Open(t.Context(), s.Server, nil, quick)
	wantError(t, err, failure.ServiceDown, "another run")
	_, err = Cleanup(t.Context(), s.Server, quick)
	wantError(t, err, failure.ServiceDown, "another run")
	s.set(nil)
	_, err = newLease(t.Context(), s.Server, quick)
	wantError(t, err, failure.ServiceDown, "another run")
	if got := s.names(); !slices.Equal(got, held) {
		t.Errorf("NetBox holds %q, want %q", got, held)
	}
}

func TestARunKeepsTouchingItsTag(t *testing.T) {
	s := newStandIn(t)
	held, err := newLease(t.Context(), s.Server, quick)
	must(t, err)
	defer held.stop()
	for stamps := map[string]bool{}; len(stamps) < 3; {
		tag, err := findTag(t.Context(), s.Server)
		must(t, err)
		stamps[tag.Get("last_updated").Str] = true
	}
}

func TestCleanupRemovesAKilledRunAndNothingElse(t *testing.T) {
	s := newStandIn(t)
	s.create(kinds.VLANs, world.Object{"name": world.Text("voice"), "vid": "20"})
	killed := s.open()
	session := start(t, killed, lab())
	for _, query := range []string{"", "fields=vid,name", "omit=tags"} {
		_, err := session.Do(t.Context(), rest.Request{
			Method: http.MethodPost, Path: kinds.VLANs.List(), Query: query, ContentType: rest.JSON, Body: []byte(`{"vid":60,"name":"new","tags":[]}`),
		})
		must(t, err)
	}
	session.Close()
	killed.Abandon()
	for _, want := range []string{"Removed 11 objects", "Nothing to remove"} {
		done, err := Cleanup(t.Context(), s.Server, quick)
		if got := s.names(); err != nil || !strings.HasPrefix(done, want) || !slices.Equal(got, []string{"voice (20)"}) {
			t.Errorf("%q, %v, and NetBox holds %q; want %q", done, err, got, want)
		}
	}
}

func TestARunThatSeemedDeadLeavesItsSuccessorAlone(t *testing.T) {
	s := newStandIn(t)
	asleep := s.open()
	session := start(t, asleep, lab())
	asleep.Abandon()
	next, err := Open(t.Context(), s.Server, []*world.State{lab()}, quick)
	must(t, err)
	defer next.Abandon()
	start(t, next, lab()).Close()
	held := s.names()

	_, err = session.Do(t.Context(), rest.Get(kinds.Interfaces, 101))
	wantError(t, err, 0, "tag is gone")
	wantError(t, asleep.Close(t.Context()), failure.ServiceDown)
	if got := s.names(); !slices.Equal(got, held) {
		t.Errorf("NetBox holds %q, want %q", got, held)
	}
}

func TestAFailingNetBoxIsNeverAnAnswer(t *testing.T) {
	for _, status := range []int{0, 302, 403, 404, 429, 500, 502, 503} {
		s := newStandIn(t)
		n := s.open()
		session := start(t, n, lab())
		s.set(func(w http.ResponseWriter, _ *http.Request) bool {
			if status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(status)
			return true
		})
		_, err := session.Do(t.Context(), rest.Get(kinds.Interfaces, 101))
		wantError(t, err, 0)
		session.Close()
		_, err = n.Start(t.Context(), lab(), time.Now)
		wantError(t, err, 0)
		_, err = n.Start(t.Context(), lab(), time.Now)
		wantError(t, err, failure.ServiceDown, "3 trials in a row")
		wantError(t, n.Close(t.Context()), failure.ServiceDown, "bench cleanup --netbox "+s.String())
	}
}

func TestARunOutlivesAHiccup(t *testing.T) {
	s := newStandIn(t)
	n := s.open()
	session := start(t, n, lab())
	s.set(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != kinds.Interfaces.Object(1) {
			return false
		}
		s.intercept = nil
		w.WriteHeader(http.StatusInternalServerError)
		return true
	})
	// The second attempt stores the change, unknown to the run.
	_, err := session.Do(t.Context(), rest.Patch(kinds.Interfaces, 101, []byte(`{"tagged_vlans":[]}`)))
	wantError(t, err, 0, "500")
	session.Close()

	session = start(t, n, lab())
	answer, err := session.Do(t.Context(), rest.Get(kinds.Interfaces, 101))
	if err != nil || !strings.Contains(string(answer.Body), `"tagged_vlans":[{"id":413`) {
		t.Errorf("the next trial reads %s, %v", answer.Body, err)
	}
	if answer, err = session.Do(t.Context(), rest.Patch(kinds.Interfaces, 101, []byte(`[{}]`))); err != nil || answer.Status != 500 {
		t.Errorf("a body that always crashes NetBox got %s, %v", answer, err)
	}
}

func TestServerSettings(t *testing.T) {
	for address, want := range map[string]string{" https://nb/ ": "https://nb", "https://nb/netbox/api/": "https://nb/netbox"} {
		if s, err := NewServer(address, token, ""); err != nil || s.String() != want {
			t.Errorf("%q gave %v, %v; want %s", address, s, err, want)
		}
	}
	for given, want := range map[string]string{"abc\r\n": "Token abc", token: "Bearer " + token, "Bearer " + token: "Bearer " + token} {
		if got, err := authorization(given); got != want {
			t.Errorf("%q gave %q, %v", given, got, err)
		}
	}
	for _, c := range [][4]string{
		{"https://me:secret@nb", token, "", "credentials"}, {"https://nb/?token=secret", token, "", "query"}, {"ftp://me:secret@nb", token, "", "must be a URL"},
		{"https://nb", "", "", TokenVariable}, {"https://nb", token, "absent.pem", CAVariable}, {"https://nb", token, "client.go", "no PEM"},
	} {
		_, err := NewServer(c[0], c[1], c[2])
		wantError(t, err, failure.BadInput, c[3])
	}
}

func TestDiagnoseNamesTheCure(t *testing.T) {
	fake, err := fakenetbox.New(nil, fakenetbox.Options{Token: token, ReadOnlyToken: "readonly"})
	must(t, err)
	mux := http.NewServeMux()
	mux.Handle("/", fake)
	mux.Handle("/moved/", http.RedirectHandler("/elsewhere/", http.StatusFound))
	mux.HandleFunc("/old/api/status/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"netbox-version":"4.2.1"}`) })
	server := httptest.NewTLSServer(mux)
	defer server.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))

	for _, c := range []struct{ path, token, ca, want string }{
		{"", token, ca, ""},
		{"", token, "", "set " + CAVariable},
		{"", "nbt_wrong.secret", ca, "Invalid v2 token"},
		{"", "readonly", ca, "may not add/change/delete dcim/interfaces"},
		{"/wrong", token, ca, "base path"},
		{"/moved", token, ca, "redirects to /elsewhere/"},
		{"/old", token, ca, "no ETags"},
	} {
		s, err := NewServer(server.URL+c.path, c.token, c.ca)
		must(t, err)
		checks, got := Diagnose(t.Context(), s, []*world.State{lab()}), ""
		if i := slices.IndexFunc(checks, func(c Check) bool { return c.Failed || c.Warning }); i >= 0 {
			got = checks[i].Detail
		}
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") || strings.Contains(got, "secret") {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

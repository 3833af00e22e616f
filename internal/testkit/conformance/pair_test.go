package conformance

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/fakenetbox"
	"vlanbench/netbox"
)

// request is sent to both NetBoxes. In its target and body, "<name>" stands for an object's ID.
type request struct {
	method, target, body string
	// ifMatch is "", "first" or "latest": which of the ETags that the NetBox gave for the target to send.
	ifMatch string
}

func (r request) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s %s", r.method, r.target, r.body, r.ifMatch))
}

// side is one of the two NetBoxes.
type side struct {
	client *netbox.Client
	token  string
	etags  map[string][]string // by path, oldest first
	// ids holds the ID of each object that has a name in requests.
	ids map[string]int
}

// noteCreated names the objects of a POST by the "name" and the "as" that each was sent with.
func (s *side) noteCreated(r request, answer netbox.Response) {
	if answer.Status != http.StatusCreated {
		return
	}
	sent := gjson.Parse(r.body).Array()
	for i, object := range gjson.ParseBytes(answer.Body).Array() {
		if i < len(sent) { // an allocation needs no body
			id := int(object.Get("id").Int())
			s.ids[sent[i].Get("name").Str], s.ids[sent[i].Get("as").Str] = id, id
		}
	}
}

func (s *side) send(t *testing.T, r request) netbox.Response {
	t.Helper()
	path, _, _ := strings.Cut(r.target, "?")
	header := http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/json"}}
	if seen := s.etags[path]; len(seen) > 0 && r.ifMatch == "first" {
		header.Set("If-Match", seen[0])
	} else if len(seen) > 0 && r.ifMatch == "latest" {
		header.Set("If-Match", seen[len(seen)-1])
	}
	// Not the test's context, which has ended by the time that clean-up sends its requests.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	target := r.target
	if !strings.HasPrefix(target, "/") {
		target = "/api/" + target
	}
	answer, err := s.client.Do(ctx, r.method, target, header, []byte(r.body))
	if err != nil {
		t.Fatalf("%s: %v", r, err)
	}
	if etag := answer.Header.Get("ETag"); etag != "" {
		s.etags[path] = append(s.etags[path], etag)
	}
	s.noteCreated(r, answer)
	return answer
}

type inProcess struct{ http.Handler }

func (h inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	h.ServeHTTP(answer, r)
	return answer.Result(), nil
}

// pair is a real NetBox and a fake that hold the same inventory under the same IDs.
type pair struct {
	real, fake side
	created    map[string][]int64 // in the real one, by collection
}

func newPair(t *testing.T) *pair {
	t.Helper()
	return newSeededPair(t, seedVLANs)
}

func newSeededPair(t *testing.T, fill func(seeder)) *pair {
	t.Helper()
	url, token := strings.TrimRight(os.Getenv("CONFORMANCE_URL"), "/"), os.Getenv("CONFORMANCE_TOKEN")
	if url == "" {
		t.Skip("set CONFORMANCE_URL and CONFORMANCE_TOKEN to compare the fake with an empty real NetBox")
	}
	p := &pair{
		real:    side{client: netbox.NewClient(url, http.DefaultTransport), token: token, etags: map[string][]string{}, ids: map[string]int{}},
		created: map[string][]int64{},
	}
	p.requireEmpty(t)
	t.Cleanup(func() { p.deleteCreated(t) })
	inventory, err := fakenetbox.Load(p.seed(t, fill))
	if err != nil {
		t.Fatal(err)
	}
	fake, err := fakenetbox.New(inventory, fakenetbox.Options{BaseURL: url, Token: token})
	if err != nil {
		t.Fatal(err)
	}
	p.fake = side{client: netbox.NewClient("http://netbox.test", inProcess{fake}), token: token, etags: map[string][]string{}, ids: maps.Clone(p.real.ids)}
	return p
}

var placeholder = regexp.MustCompile(`<[\w/.:-]+>`)

func (s *side) withIDs(t *testing.T, r request) request {
	t.Helper()
	fill := func(name string) string {
		id, ok := s.ids[strings.Trim(name, "<>")]
		if !ok {
			t.Fatalf("%s: no object is called %s", r, name)
		}
		return fmt.Sprint(id)
	}
	r.target, r.body = placeholder.ReplaceAllStringFunc(r.target, fill), placeholder.ReplaceAllStringFunc(r.body, fill)
	return r
}

// compare sends the request to both sides, and returns the real one's answer and whether they agree.
func (p *pair) compare(t *testing.T, template request) (netbox.Response, bool) {
	t.Helper()
	want, got := p.sendToReal(t, p.real.withIDs(t, template)), p.fake.send(t, p.fake.withIDs(t, template))
	diff := cmp.Diff(canonical(want), canonical(got))
	if want.Status != got.Status {
		diff = fmt.Sprintf("-%d %.300s\n+%d %.300s", want.Status, want.Body, got.Status, got.Body)
	}
	if diff != "" {
		t.Errorf("%s (-real +fake):\n%s", template, diff)
	}
	return want, diff == ""
}

var (
	timesAndRequestIDs = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ][\d:.]+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	pythonVersion      = regexp.MustCompile(`"python_version":\s*"[^"]*"`)
	// The fake numbers these kinds of object from 1, and a NetBox that has been used does not.
	ownIDs  = regexp.MustCompile(`"id":\d+,("url":"[^"]*/(?:manufacturers|device-types|device-roles|tags|custom-fields|journal-entries|virtual-chassis|object-changes|users)/)\d+`)
	ownURLs = regexp.MustCompile(`(/(?:manufacturers|device-types|device-roles|tags|custom-fields|journal-entries|virtual-chassis|changelog)/)\d+`)
)

// canonical returns the lines of an answer that must agree. The order of keys counts, since a model
// reads the text, except in errors, which the MCP server never shows.
func canonical(answer netbox.Response) []string {
	kind := answer.Header.Get("Content-Type")
	head := fmt.Sprintf("%d %s, ETag: %t", answer.Status, kind, answer.Header.Get("ETag") != "")
	if kind != "application/json" {
		return []string{head}
	}
	body := timesAndRequestIDs.ReplaceAllString(string(answer.Body), "*")
	body = pythonVersion.ReplaceAllString(body, `"python_version":"*"`)
	body = ownURLs.ReplaceAllString(ownIDs.ReplaceAllString(body, `"id":0,${1}0`), "${1}0")
	if gjson.Get(body, "errors.0.locations").Exists() {
		body = gjson.Get(body, "{data,errors.#.locations}").Raw // the two GraphQL libraries differ in their words
	}
	if words, holders, ok := strings.Cut(gjson.Get(body, "detail").Str, " were found: "); ok { // NetBox lists a Python set
		return slices.Concat([]string{head, words}, slices.Sorted(strings.SplitSeq(holders, ", ")))
	}
	body = gjson.Get(body, fmt.Sprintf(`@pretty:{"sortKeys":%t}`, !answer.OK())).Raw
	return slices.Insert(strings.Split(body, "\n"), 0, head)
}

// Package fakenetbox is an in-memory [http.Handler] that answers as the REST API of NetBox 4.7 does.
//
// It serves sites, devices, virtual chassis, interfaces, VLANs, VLAN groups, tags, custom fields,
// journal entries, the change log, and the manufacturers, device types and roles that devices need,
// with NetBox's filters, paging, field selection, ETags and error bodies. Objects take POST, PUT, PATCH
// and DELETE, singly or in bulk. NetBox's other collections are empty. Clients can also read OPTIONS,
// the OpenAPI schema and GraphQL.
//
// A request that NetBox would honour and the fake cannot gets the status 501, with a "detail" that
// names the filter or field, and changes nothing. NetBox itself never answers 501.
//
// It is as permissive as NetBox, on purpose: an unknown filter or body key is ignored, and a VID
// that happens to be another VLAN's ID attaches that other VLAN.
//
// A Server takes microseconds to create, and its answers depend only on its inventory, its options
// and the requests that it has had.
package fakenetbox

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// Version is the NetBox release whose answers the fake gives.
const Version = "4.7.3"

const (
	apiVersion    = "4.7"
	pythonVersion = "3.12.15"
	userID        = 1
	userName      = "admin"
	maxBodyBytes  = 2621440 // Django's DATA_UPLOAD_MAX_MEMORY_SIZE
)

const (
	jsonType      = "application/json"
	htmlType      = "text/html; charset=utf-8"
	plainTextType = "text/plain"
)

// Options configure a Server. The zero value works.
type Options struct {
	// BaseURL starts every URL in an answer, whatever address the request was sent to.
	// The default is "http://netbox.test".
	BaseURL string
	// Now is the clock for timestamps. The default stands still at the start of 2026. Each write
	// is stamped at least a microsecond after the last, so ETags change under any clock.
	Now func() time.Time
	// Token may read and write, and ReadOnlyToken may only read. If both are empty, no request
	// needs a token.
	Token, ReadOnlyToken string
	// OpenExtras lets a write name any tag or custom field, which is then defined on its first use.
	// It stands in for those that a team has in its own NetBox. Without it, they are refused as NetBox does.
	OpenExtras bool
	// FirstID, if set, makes all kinds of new object share one sequence of IDs that starts there, or
	// above the inventory's highest. By default each kind counts on from its own highest, as in NetBox.
	FirstID int
}

// Server is one NetBox. It is safe for concurrent use.
type Server struct {
	options Options

	mu sync.Mutex
	store
	// lastID keeps an ID from being given out twice, even after a refusal, as in PostgreSQL.
	lastID    map[kinds.Path]int
	lastStamp time.Time
	requests  int
}

// New returns a NetBox that holds the inventory, from Load or nil for none, and has an empty change
// log. It fails if an ID is repeated, a reference leads nowhere or a choice is unknown.
//
// A tag that objects only name is defined, and so is a custom field, with the type of its first value
// that is not null.
func New(inventory *world.State, options Options) (*Server, error) {
	options.BaseURL = strings.TrimRight(cmp.Or(options.BaseURL, "http://netbox.test"), "/")
	if options.Now == nil {
		options.Now = func() time.Time { return time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC) }
	}
	if inventory == nil {
		inventory = world.NewState(nil)
	}
	s := &Server{options: options}
	if err := s.seed(inventory); err != nil {
		return nil, invalidInventory(err)
	}
	return s, nil
}

// Clone returns an independent NetBox with the same state, change log and options. Its cost does not
// depend on the inventory.
func (s *Server) Clone() *Server {
	s.mu.Lock()
	defer s.mu.Unlock()
	clone := &Server{options: s.options, store: s.store, lastID: maps.Clone(s.lastID), lastStamp: s.lastStamp, requests: s.requests}
	clone.changes = slices.Clip(s.changes)
	return clone
}

func (s *Server) stamp() time.Time {
	now := s.options.Now().UTC().Truncate(time.Microsecond)
	if !now.After(s.lastStamp) {
		now = s.lastStamp.Add(time.Microsecond)
	}
	s.lastStamp = now
	return now
}

// request is an HTTP request that is being answered under the server's lock.
type request struct {
	*http.Request
	server *Server
	id     string
	query  url.Values
	body   []byte
	// space is lent to the first encoder, until the answer has been sent.
	space []byte
	// lacking names what the request needs that NetBox has and the fake has not.
	lacking []string
}

// lack turns the answer into a 501, whatever else happens to the request, and returns that answer.
func (r *request) lack(format string, args ...any) *response {
	r.lacking = append(r.lacking, fmt.Sprintf(format, args...))
	return r.notImplemented()
}

func (r *request) notImplemented() *response {
	slices.Sort(r.lacking)
	return refuse(http.StatusNotImplemented, "The fake NetBox does not support %s.", strings.Join(slices.Compact(r.lacking), " or "))
}

// response is an answer. Its body is JSON unless contentType is set.
type response struct {
	status                int
	body                  []byte
	contentType           string
	etag, location, allow string
}

func reply(status int, body any) *response {
	return &response{status: status, body: []byte(marshal(body))}
}

func refuse(status int, format string, args ...any) *response {
	return reply(status, map[string]string{"detail": fmt.Sprintf(format, args...)})
}

// answerSpace holds most answers whole.
type answerSpace [32 << 10]byte

var spaces = sync.Pool{New: func() any { return new(answerSpace) }}

// ServeHTTP answers a request whose path starts with "/api/" or is "/graphql/".
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	space := spaces.Get().(*answerSpace)
	defer spaces.Put(space)
	req := &request{Request: r, server: s, query: django.ParseQuery(r.URL.RawQuery), space: space[:0]}
	if r.Body != nil && r.Body != http.NoBody {
		var err error
		if req.body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes)); err != nil {
			http.Error(w, "Bad Request (400)", http.StatusBadRequest)
			return
		}
	}
	res := s.answer(req)

	header := w.Header()
	if res.status != http.StatusMovedPermanently {
		header.Set("API-Version", apiVersion)
	}
	header.Set("X-Request-ID", req.id)
	if res.contentType != "" || res.body != nil {
		header.Set("Content-Type", cmp.Or(res.contentType, jsonType))
	}
	if res.etag != "" {
		header.Set("ETag", res.etag)
	}
	if res.location != "" {
		header.Set("Location", res.location)
	}
	if res.allow != "" {
		header.Set("Allow", res.allow)
	}
	w.WriteHeader(res.status)
	_, _ = w.Write(res.body) // a client that has gone needs no answer
}

func (s *Server) answer(r *request) *response {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	r.id = fmt.Sprintf("00000000-0000-4000-8000-%012x", s.requests)

	handle := route(r.URL.Path)
	if handle == nil {
		if r.reads() && route(r.URL.Path+"/") != nil {
			to := url.URL{Path: r.URL.Path + "/", RawQuery: r.URL.RawQuery}
			return &response{status: http.StatusMovedPermanently, contentType: htmlType, location: to.String()}
		}
		return &response{status: http.StatusNotFound, contentType: htmlType, body: []byte(notFoundPage)}
	}
	if refusal := r.authorize(); refusal != nil {
		return refusal
	}
	res := handle(r)
	if r.lacking != nil {
		return r.notImplemented()
	}
	return res
}

const notFoundPage = "<!DOCTYPE html>\n<title>Page Not Found | NetBox</title>\n<p>The requested page does not exist.</p>\n"

func (r *request) reads() bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

func (r *request) methodNotAllowed() *response {
	return refuse(http.StatusMethodNotAllowed, "Method %q not allowed.", r.Method)
}

func (r *request) encoder() *encoder {
	e := &encoder{store: &r.server.store, baseURL: r.server.options.BaseURL, buf: r.space}
	r.space = nil
	return e
}

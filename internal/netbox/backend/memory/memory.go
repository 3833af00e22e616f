// Package memory gives a trial a NetBox in memory: the fake, as a rest.Session. It is the whole
// of the fake backend, and the live backend keeps one beside the real NetBox.
package memory

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
	"time"

	"vlanbench/fakenetbox"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/world"
)

// firstCreatedID keeps the ID of a created object from being any VLAN's VID.
const firstCreatedID = 5000

// Options configure a NetBox.
type Options struct {
	// Now is the clock for timestamps.
	Now func() time.Time
	// NoETags makes it send no ETag and ignore If-Match, as NetBox before 4.6 does.
	NoETags bool
}

// NetBox is a rest.Session that never fails.
type NetBox struct {
	server  *fakenetbox.Server
	noETags bool
	// shared is set while a copy may hold server, which must then be cloned
	// before it is changed.
	shared bool
	// writes counts those of all copies. It goes into timestamps, so that no two
	// writes give an object the same ETag.
	writes *time.Duration
}

// New returns a NetBox that holds the inventory.
func New(inventory *world.State, o Options) (*NetBox, error) {
	writes := new(time.Duration)
	server, err := fakenetbox.New(inventory, fakenetbox.Options{
		BaseURL: rest.BaseURL, OpenExtras: true, FirstID: firstCreatedID,
		Now: func() time.Time { return o.Now().Add(*writes * time.Millisecond) },
	})
	if err != nil {
		return nil, err
	}
	return &NetBox{server: server, noETags: o.NoETags, writes: writes}, nil
}

// Do implements rest.Session.
func (n *NetBox) Do(_ context.Context, r rest.Request) (rest.Response, error) {
	return n.Answer(r), nil
}

// State implements rest.Session.
func (n *NetBox) State() *world.State { return n.server.State() }

// Copy implements rest.Session.
func (n *NetBox) Copy() rest.Session { return n.Fork() }

// Fork is Copy with the copy's own type. It costs nothing until either is written to.
func (n *NetBox) Fork() *NetBox {
	n.shared = true
	return new(*n)
}

// Close does nothing.
func (*NetBox) Close() {}

// Answer is Do without the error.
func (n *NetBox) Answer(r rest.Request) rest.Response {
	request := &http.Request{Method: r.Method, URL: &url.URL{Path: r.Path, RawQuery: r.Query}, Body: http.NoBody}
	if r.Method != http.MethodGet {
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(r.Body)), int64(len(r.Body))
		request.Header = http.Header{"Content-Type": {r.ContentType}}
		if r.IfMatch != "" && !n.noETags {
			request.Header.Set("If-Match", r.IfMatch)
		}
	}
	if !r.Reads() {
		if n.shared {
			n.server, n.shared = n.server.Clone(), false
		}
		*n.writes++
	}
	answer := responseWriter{rest.Response{Status: http.StatusOK, Header: http.Header{}}}
	n.server.ServeHTTP(&answer, request)
	if n.noETags {
		answer.response.Header.Del("ETag")
	}
	return answer.response
}

// responseWriter stands in for httptest's recorder, which copies every header.
type responseWriter struct{ response rest.Response }

func (w *responseWriter) Header() http.Header    { return w.response.Header }
func (w *responseWriter) WriteHeader(status int) { w.response.Status = status }

func (w *responseWriter) Write(p []byte) (int, error) {
	w.response.Body = append(w.response.Body, p...)
	return len(p), nil
}

// Package rest is what the gateway and the backends share about NetBox's REST
// API: requests, routes, and the table of fields that hold database IDs.
package rest

import (
	"context"
	"net/http"
	"strconv"
)

// BaseURL starts every URL that a pattern sees, on every backend.
const BaseURL = "http://netbox.test"

// JSON is the media type of NetBox's API.
const JSON = "application/json"

// Request is all of an HTTP request that is allowed to reach NetBox.
type Request struct {
	Method string
	// Path is unescaped and starts with /api/. Query is as it was sent.
	Path, Query string
	ContentType string
	IfMatch     string
	Body        []byte
}

// Get returns a request that reads one object whole.
func Get(kind Kind, id int) Request {
	return Request{Method: http.MethodGet, Path: kind.ObjectPath(id)}
}

// Patch returns a request that changes one object.
func Patch(kind Kind, id int, body []byte) Request {
	return Request{Method: http.MethodPatch, Path: kind.ObjectPath(id), ContentType: JSON, Body: body}
}

// Reads reports whether the request only reads.
func (r Request) Reads() bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

// Response is NetBox's answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Reply returns an answer with a JSON body.
func Reply(status int, body string) Response {
	return Response{Status: status, Header: http.Header{"Content-Type": {JSON}}, Body: []byte(body)}
}

// OK reports whether NetBox accepted the request.
func (r Response) OK() bool { return r.Status/100 == 2 }

// String gives the status and the start of the body, for an error message.
func (r Response) String() string {
	const limit = 400
	if len(r.Body) > limit {
		return strconv.Itoa(r.Status) + " " + string(r.Body[:limit]) + "…"
	}
	return strconv.Itoa(r.Status) + " " + string(r.Body)
}

// Session is a NetBox that holds one trial's inventory under the script's IDs,
// and nothing else. It is for one goroutine at a time.
type Session interface {
	// Do answers a read, or a PATCH of interfaces or of a VLAN's status. An
	// error means that NetBox broke, never that it refused.
	Do(ctx context.Context, r Request) (Response, error)
	// Save remembers the present state.
	Save() Restore
	// Close frees the backend for the next trial.
	Close()
}

// Restore brings back a saved state, with its ETags and its change log. It may
// be called many times.
type Restore func(ctx context.Context) error

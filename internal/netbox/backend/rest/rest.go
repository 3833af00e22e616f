// Package rest is what the gateway and the backends share about NetBox's API:
// requests and answers, how their bodies are read, and the Session
// through which a trial reaches its NetBox.
package rest

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// BaseURL starts every URL that a pattern sees, on every backend.
const BaseURL = "http://netbox.test"

// JSON is the media type of NetBox's API.
const JSON = "application/json"

// The paths that lie in no collection and that the backends treat apart.
const (
	StatusPath  = "/api/status/"
	GraphQLPath = "/graphql/"
)

// Request is all of an HTTP request that is allowed to reach NetBox.
type Request struct {
	Method string
	// Path is unescaped. Query is as it was sent.
	Path, Query string
	ContentType string
	IfMatch     string
	Body        []byte
}

// Get returns a request that reads one object whole.
func Get(kind kinds.Path, id int) Request {
	return Request{Method: http.MethodGet, Path: kind.Object(id)}
}

// Patch returns a request that changes one object.
func Patch(kind kinds.Path, id int, body []byte) Request {
	return Request{Method: http.MethodPatch, Path: kind.Object(id), ContentType: JSON, Body: body}
}

// Reads reports whether the request only reads.
func (r Request) Reads() bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead || r.Method == http.MethodOptions || r.IsGraphQL()
}

// IsGraphQL reports whether the request is for NetBox's GraphQL API, which takes no writes.
func (r Request) IsGraphQL() bool {
	return r.Path == GraphQLPath || r.Path == strings.TrimSuffix(GraphQLPath, "/")
}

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

// Unsupported reports whether the request needs something that real NetBox has
// and the fake lacks. The body's "detail" names it.
func (r Response) Unsupported() bool { return r.Status == http.StatusNotImplemented }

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
	// Do answers a request. An error means that NetBox broke, never that it refused.
	Do(ctx context.Context, r Request) (Response, error)
	// Copy returns a NetBox in memory that has the present state, ETags and change
	// log. Neither sees the other's later writes.
	Copy() Session
	// State is what NetBox holds now. It leaves out the tags and custom fields that
	// the backend has defined only because an object names them.
	State() *world.State
	// Close frees the backend for the next trial.
	Close()
}

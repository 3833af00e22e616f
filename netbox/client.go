// Package netbox is a small client for NetBox's REST API. It sends what it is
// given and judges nothing, since a pattern's mistakes must reach the record.
package netbox

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
)

// Client talks to one NetBox.
type Client struct {
	baseURL   string
	transport http.RoundTripper
}

// NewClient returns a client for the NetBox at baseURL, without /api/. The
// transport adds any credentials. Redirects are not followed, because a
// redirected PATCH would be resent as a GET.
func NewClient(baseURL string, transport http.RoundTripper) *Client {
	return &Client{baseURL: strings.TrimRight(baseURL, "/"), transport: transport}
}

// Response is NetBox's answer, whatever its status.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// OK reports whether the status is 2xx.
func (r Response) OK() bool { return r.Status/100 == 2 }

// Get reads target, a path from /api/ on with its query.
func (c *Client) Get(ctx context.Context, target string) (Response, error) {
	return c.Do(ctx, http.MethodGet, target, nil, nil)
}

// Patch sends a JSON body to target. With an etag, NetBox answers 412 if the
// object has changed since that ETag was read.
func (c *Client) Patch(ctx context.Context, target string, body []byte, etag string) (Response, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	if etag != "" {
		header.Set("If-Match", etag)
	}
	return c.Do(ctx, http.MethodPatch, target, header, body)
}

// Do sends any request. The error is set only when no answer came.
func (c *Client) Do(ctx context.Context, method, target string, header http.Header, body []byte) (Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.baseURL+target, bytes.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	if header != nil {
		request.Header = header
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return Response{}, err
	}
	defer func() { _ = response.Body.Close() }()
	var answer bytes.Buffer
	_, err = io.Copy(&answer, response.Body)
	return Response{Status: response.StatusCode, Header: response.Header, Body: answer.Bytes()}, err
}

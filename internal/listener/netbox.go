package listener

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/server"

	"vlanbench/internal/gateway"
	"vlanbench/netbox"
	"vlanbench/netbox/mcpserver"
)

func (l *Listener) serveNetBox(w http.ResponseWriter, r *http.Request) {
	body, ok := l.readBody(w, r)
	if !ok {
		return
	}
	answer, err := l.askNetBox(REST, r, body)
	if err != nil {
		l.refuse(w, r, http.StatusServiceUnavailable, err.Error())
		return
	}
	maps.Copy(w.Header(), answer.Header)
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.Body) // The flow has hung up.
}

// askNetBox passes a request to the bound trial's NetBox, without the flow's
// credentials, and makes the answer's links lead back to the listener.
func (l *Listener) askNetBox(via Service, r *http.Request, body []byte) (netbox.Response, error) {
	b, err := l.enter()
	if err != nil {
		return netbox.Response{}, err
	}
	defer b.leave()

	header := http.Header{}
	for _, name := range []string{"Content-Type", "If-Match"} {
		if value := r.Header.Get(name); value != "" {
			header.Set(name, value)
		}
	}
	answer, err := b.services.NetBox.Do(b.life, r.Method, r.URL.RequestURI(), header, body)
	if err != nil {
		return netbox.Response{}, err
	}
	b.observe(Request{Service: via, Method: r.Method, Target: r.URL.RequestURI(), Status: answer.Status, Detail: string(body)})

	own := baseURL(r.Context())
	answer.Body = bytes.ReplaceAll(answer.Body, []byte(gateway.BaseURL), []byte(own))
	answer.Header = answer.Header.Clone()
	answer.Header.Del("Content-Length")
	if location := answer.Header.Get("Location"); location != "" {
		answer.Header.Set("Location", strings.Replace(location, gateway.BaseURL, own, 1))
	}
	return answer, nil
}

// baseURL is the listener's address as the caller knows it, which from inside a
// container is not the one that we listen on.
func baseURL(ctx context.Context) string {
	host, _ := ctx.Value(hostKey{}).(string)
	return "http://" + host
}

// routeMCP serves both transports. The library's check of the Host header is
// off, since containers reach loopback by other names; admit does that job.
func (l *Listener) routeMCP(mux *http.ServeMux) {
	tools := mcpserver.New(func(ctx context.Context) *netbox.Client {
		return netbox.NewClient(baseURL(ctx), mcpTransport{l})
	})
	streamable := server.NewStreamableHTTPServer(tools,
		server.WithStateLess(true), server.WithDisableStreaming(true), server.WithDisableLocalhostProtection(true),
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)))
	mux.Handle("/mcp", l.bounded(streamable))
	mux.Handle("/mcp/{$}", l.bounded(streamable))

	sse := server.NewSSEServer(tools, server.WithKeepAlive(true), server.WithSSEDisableLocalhostProtection(true))
	mux.Handle("/sse", sse.SSEHandler())
	mux.Handle("/message", l.bounded(sse.MessageHandler()))
}

// bounded holds a library's handler to the listener's limits on a body.
func (l *Listener) bounded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, ok := l.readBody(w, r); ok {
			r.Body = io.NopCloser(bytes.NewReader(body))
			next.ServeHTTP(w, r)
		}
	})
}

// mcpTransport finds the trial for each request, because a flow may keep one MCP
// session open through many trials.
type mcpTransport struct{ listener *Listener }

func (t mcpTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	answer, err := t.listener.askNetBox(MCP, r, nil)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: answer.Status, Header: answer.Header, Body: io.NopCloser(bytes.NewReader(answer.Body))}, nil
}

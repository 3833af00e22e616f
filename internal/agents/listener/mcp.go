package listener

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"

	"github.com/mark3labs/mcp-go/server"

	"vlanbench/internal/netbox/gateway"
	"vlanbench/netbox"
	"vlanbench/netbox/mcpserver"
)

func (l *Listener) routeMCP(mux *http.ServeMux) {
	// The client's requests go to askNetBox, which looks at their path alone.
	client := func(context.Context) *netbox.Client { return netbox.NewClient(gateway.BaseURL, mcpTransport{l}) }
	l.serveMCP(mux, "", mcpserver.New(client))
	// An address of its own, since a client may list the tools before any trial runs.
	l.serveMCP(mux, "/write", mcpserver.NewWritable(client))
	l.serveMCP(mux, "/all", mcpserver.New(client, mcpserver.ListAllTypes))
	l.serveMCP(mux, "/all/write", mcpserver.NewWritable(client, mcpserver.ListAllTypes))
}

// serveMCP serves both transports below a path. The library's check of the Host
// header is off, since containers reach loopback by other names; admit does that job.
func (l *Listener) serveMCP(mux *http.ServeMux, path string, tools *server.MCPServer) {
	streamable := server.NewStreamableHTTPServer(tools,
		server.WithStateLess(true), server.WithDisableStreaming(true), server.WithDisableLocalhostProtection(true),
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)))
	mux.Handle(path+"/mcp", l.bounded(streamable))
	mux.Handle(path+"/mcp/{$}", l.bounded(streamable))

	sse := server.NewSSEServer(tools, server.WithKeepAlive(true), server.WithSSEDisableLocalhostProtection(true),
		server.WithDynamicBasePath(func(r *http.Request, _ string) string { return callerOf(r.Context()).path + path }))
	mux.Handle(path+"/sse", sse.SSEHandler())
	mux.Handle(path+"/message", l.bounded(sse.MessageHandler()))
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
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body) // It is in memory.
	}
	answer, err := t.listener.askNetBox(MCP, r, body)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: answer.Status, Header: answer.Header, Body: io.NopCloser(bytes.NewReader(answer.Body))}, nil
}

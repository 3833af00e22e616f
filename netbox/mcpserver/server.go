// Package mcpserver is an MCP server for NetBox. It has the four read-only tools of NetBox Labs'
// server, with the same parameters and defaults, for the object types that the benchmark models.
// NewWritable adds tools that create, update and delete, as the public servers that can write have.
//
// It keeps that server's pitfalls, since patterns meet them in production: a page holds five
// objects unless the caller asks for more, a misspelt filter is passed on for NetBox to ignore, an
// error never quotes NetBox's answer, and a search that fails looks like one that found nothing.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"vlanbench/netbox"
)

// New returns a server that asks client, on every call, which NetBox to read. One server can so
// serve many trials at once. A nil client makes the call fail.
func New(client func(context.Context) *netbox.Client, options ...Option) *server.MCPServer {
	s := server.NewMCPServer("NetBox", "1.2.1", server.WithToolCapabilities(false))
	addTools(s, client, tools(listedTypes(options)), true)
	return s
}

// NewWritable is New with netbox_create_object, netbox_update_object and netbox_delete_object. They
// check nothing and ask nobody.
func NewWritable(client func(context.Context) *netbox.Client, options ...Option) *server.MCPServer {
	s := New(client, options...)
	addTools(s, client, writeTools(listedTypes(options)), false)
	return s
}

func addTools(s *server.MCPServer, client func(context.Context) *netbox.Client, tools []tool, readOnly bool) {
	for _, t := range tools {
		described := mcp.NewToolWithRawSchema(t.name, t.description, t.schema())
		described.Annotations.ReadOnlyHint = mcp.ToBoolPtr(readOnly)
		s.AddTool(described, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return t.handle(ctx, client(ctx), request), nil
		})
	}
}

func (t tool) handle(ctx context.Context, client *netbox.Client, request mcp.CallToolRequest) *mcp.CallToolResult {
	body, err := t.call(ctx, client, request.Params)
	if err != nil {
		return mcp.NewToolResultError(fmt.Sprintf("Error calling tool '%s': %v", t.name, err))
	}
	result := mcp.NewToolResultText(string(body))
	// Flows, which come over HTTP, may rely on the structured copy. In process only the text is
	// read, and the copy would more than double the cost of a call.
	if len(request.Header) > 0 {
		result.StructuredContent = json.RawMessage(body)
	}
	return result
}

func (t tool) call(ctx context.Context, client *netbox.Client, params mcp.CallToolParams) ([]byte, error) {
	args, err := t.parse(params.RawArguments)
	if err != nil {
		return nil, err
	}
	if client == nil {
		return nil, errors.New("no NetBox is connected")
	}
	return t.run(ctx, client, args)
}

// get returns the JSON at path.
func get(ctx context.Context, client *netbox.Client, path string, query url.Values) ([]byte, error) {
	target := path
	if len(query) > 0 {
		target += "?" + query.Encode()
	}
	response, err := client.Get(ctx, target)
	switch {
	case err != nil:
		return nil, fmt.Errorf("no answer for url '%s': %w", target, err)
	case !response.OK():
		return nil, fmt.Errorf("NetBox answered '%d %s' for url '%s'", response.Status, http.StatusText(response.Status), target)
	case !json.Valid(response.Body):
		return nil, fmt.Errorf("the answer for url '%s' is not JSON", target)
	}
	return response.Body, nil
}

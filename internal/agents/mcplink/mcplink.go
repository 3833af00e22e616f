// Package mcplink connects an MCP client to a server in the same process, cheaply. With mcp-go's own
// in-process transport, encoding and decoding the same JSON over and over takes a quarter of a
// simulated run.
package mcplink

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// Client is safe for concurrent use.
type Client struct {
	*client.Client
	server *server.MCPServer
}

// Connect returns an initialised client. The server must have no middleware or hooks, and its
// tools must read their arguments from Params.RawArguments.
func Connect(ctx context.Context, s *server.MCPServer) (*Client, error) {
	c, err := client.NewInProcessClient(s)
	if err != nil {
		return nil, err
	}
	if err := c.Start(ctx); err != nil {
		return nil, err
	}
	hello := mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "vlanbench", Version: "1"}}
	if _, err := c.Initialize(ctx, mcp.InitializeRequest{Params: hello}); err != nil {
		return nil, fmt.Errorf("connecting to the MCP server: %w", err)
	}
	return &Client{Client: c, server: s}, nil
}

// CallTool hands a well-formed call straight to the tool. Any other takes mcp-go's way.
func (c *Client) CallTool(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	arguments, _ := request.Params.Arguments.(json.RawMessage)
	tool := c.server.GetTool(request.Params.Name)
	if tool == nil || !json.Valid(arguments) {
		return c.Client.CallTool(ctx, request)
	}
	request.Params.RawArguments = arguments
	return tool.Handler(ctx, request)
}

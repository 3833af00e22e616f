// Package mcplink connects an MCP client to a server in the same process, cheaply. With mcp-go's own
// in-process transport and its newest protocol, encoding and decoding the same JSON over and over
// takes a quarter of a simulated run.
package mcplink

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// protocolVersion is the last in which a client does not parse a tool's schema for every call.
const protocolVersion = "2025-11-25"

// Connect returns an initialised client that is safe for concurrent use. The server must have no
// middleware or hooks, its tools must answer with text only, and they must read their arguments
// from Params.RawArguments.
func Connect(ctx context.Context, s *server.MCPServer) (*client.Client, error) {
	c := client.NewClient(direct{transport.NewInProcessTransport(s), s}, client.WithProtocolVersion(protocolVersion))
	if err := c.Start(ctx); err != nil {
		return nil, err
	}
	hello := mcp.InitializeParams{ProtocolVersion: protocolVersion, ClientInfo: mcp.Implementation{Name: "vlanbench", Version: "1"}}
	if _, err := c.Initialize(ctx, mcp.InitializeRequest{Params: hello}); err != nil {
		return nil, fmt.Errorf("connecting to the MCP server: %w", err)
	}
	return c, nil
}

// direct hands a well-formed tool call straight to the tool. Everything else takes mcp-go's way.
type direct struct {
	transport.Interface
	server *server.MCPServer
}

func (d direct) SendRequest(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	params, isCall := request.Params.(mcp.CallToolParams)
	arguments, _ := params.Arguments.(json.RawMessage)
	tool := d.server.GetTool(params.Name)
	if !isCall || tool == nil || !json.Valid(arguments) {
		return d.Interface.SendRequest(ctx, request)
	}
	params.RawArguments = arguments
	result, err := tool.Handler(ctx, mcp.CallToolRequest{Params: params})
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(textResult(result))
	return &transport.JSONRPCResponse{JSONRPC: mcp.JSONRPC_VERSION, ID: request.ID, Result: encoded}, err
}

type wireResult struct {
	Content []wireText `json:"content"`
	IsError bool       `json:"isError,omitempty"`
}

type wireText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func textResult(result *mcp.CallToolResult) wireResult {
	wire := wireResult{IsError: result.IsError, Content: make([]wireText, len(result.Content))}
	for i, content := range result.Content {
		wire.Content[i] = wireText{Type: mcp.ContentTypeText, Text: mcp.GetTextFromContent(content)}
	}
	return wire
}

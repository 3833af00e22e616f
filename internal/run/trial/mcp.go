package trial

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"vlanbench/agent"
	"vlanbench/internal/agents/mcplink"
	"vlanbench/netbox"
	"vlanbench/netbox/mcpserver"
)

// netboxKey carries a trial's NetBox to the MCP server, which all trials share.
type netboxKey struct{}

// mcpTools are the MCP server's tools, by whether they can change NetBox.
type mcpTools struct{ reads, writes agent.Toolbox }

// connectMCP starts the MCP server in process, and lists its tools through an
// MCP client. They are listed once, so every pattern gets the same bytes.
func connectMCP(options ...mcpserver.Option) (tools mcpTools, err error) {
	ctx := context.Background()
	c, err := mcplink.Connect(ctx, mcpserver.NewWritable(func(ctx context.Context) *netbox.Client {
		return ctx.Value(netboxKey{}).(*netbox.Client)
	}, options...))
	if err != nil {
		return tools, err
	}
	listed, err := c.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return tools, fmt.Errorf("listing the MCP tools: %w", err)
	}
	for _, tool := range listed.Tools {
		schema, err := json.Marshal(tool.InputSchema)
		if err != nil {
			return tools, err
		}
		box := &tools.writes
		if *tool.Annotations.ReadOnlyHint {
			box = &tools.reads
		}
		*box = append(*box, agent.Tool{Name: tool.Name, Description: tool.Description, Schema: schema, Run: callThrough(c, tool.Name)})
	}
	return tools, nil
}

func callThrough(c *mcplink.Client, name string) func(context.Context, json.RawMessage) (string, error) {
	return func(ctx context.Context, arguments json.RawMessage) (string, error) {
		result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, Arguments: arguments}})
		if err != nil {
			return "", err
		}
		var text string
		for _, content := range result.Content {
			text += mcp.GetTextFromContent(content)
		}
		if result.IsError {
			return "", errors.New(text)
		}
		return text, nil
	}
}

// boundTo returns the shared tools as one trial's, whatever context a pattern calls them with.
func boundTo(shared agent.Toolbox, nb *netbox.Client) agent.Toolbox {
	tools := make(agent.Toolbox, len(shared))
	for i, tool := range shared {
		tools[i] = tool
		run := tool.Run
		tools[i].Run = func(ctx context.Context, arguments json.RawMessage) (string, error) {
			return run(context.WithValue(ctx, netboxKey{}, nb), arguments)
		}
	}
	return tools
}

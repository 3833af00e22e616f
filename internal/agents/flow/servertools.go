package flow

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// serverTool is a tool of the MCP server that the model is given.
type serverTool struct {
	name   string
	schema mcp.ToolInputSchema
	// declared is what the server and the flow's settings say.
	declared handling
}

// handling says when the user is asked about a tool's calls.
type handling int

const (
	neverAsked handling = iota
	askedBefore
	// askedAtWrite is for a tool of which nothing is known. See callWatch.
	askedAtWrite
)

// classify takes no tool for one that reads, or for one that writes, by its name.
func (t Tools) classify(listed []mcp.Tool) []serverTool {
	readOnly := func(tool mcp.Tool) bool {
		return tool.Annotations.ReadOnlyHint != nil && *tool.Annotations.ReadOnlyHint
	}
	// Some libraries send "readOnlyHint": false for every tool that their user has not marked.
	marksReads := slices.ContainsFunc(listed, readOnly)
	tools := make([]serverTool, len(listed))
	for i, tool := range listed {
		tools[i] = serverTool{name: tool.Name, schema: tool.InputSchema, declared: askedAtWrite}
		if t.Approval == ApproveInChat || readOnly(tool) || t.IsReadTool(tool.Name) {
			tools[i].declared = neverAsked
		} else if marksReads && tool.Annotations.ReadOnlyHint != nil {
			tools[i].declared = askedBefore
		}
	}
	return tools
}

// toolList is what a flow's trials know of its server's tools.
type toolList struct {
	mu sync.Mutex
	// tools is kept from an assistant's first trial for its others.
	tools []serverTool
	// writers have written in the opening check. No trial adds one, so that none depends on those before it.
	writers []string
}

func (l *toolList) addWriters(names []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.writers = append(l.writers, names...)
}

func (l *toolList) isWriter(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Contains(l.writers, name)
}

// handlingOf says when the user is asked about this call.
func (s *session) handlingOf(ctx context.Context, tool serverTool, arguments json.RawMessage) handling {
	if tool.declared != askedAtWrite {
		return tool.declared
	}
	if s.listed.isWriter(tool.name) || s.watch.takesOver(tool.name, arguments) || s.mayRun != nil && !s.mayRun(ctx, tool, arguments) {
		return askedBefore
	}
	return askedAtWrite
}

// visitServer uses the flow's MCP server over a new connection, as a flow of the kind mcp would.
func (s *session) visitServer(ctx context.Context, use func(*mcpServer) error) (err error) {
	c := s.client
	if s.spec.Kind == ACP {
		if c, err = s.serverClient(); err != nil {
			return err
		}
	}
	visit := c.newSession(s.listenerURL, s.requests)
	server, err := visit.connectMCP(ctx, nil)
	if err == nil {
		err = use(server)
		server.close()
	}
	return errors.Join(err, visit.endProcesses())
}

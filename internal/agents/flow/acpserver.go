package flow

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/coder/acp-go-sdk"
	"github.com/mark3labs/mcp-go/mcp"

	"vlanbench/internal/agents/child"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/suggest"
)

const (
	// serverName is what an assistant is told that the MCP server is called.
	serverName = "netbox"
	// writableMCP is the path of the listener's MCP server that has the write tools.
	writableMCP = "/write/mcp"
)

// serverTool is a tool of the MCP server that an assistant is given.
type serverTool struct {
	name                          string
	needsApproval, takesArguments bool
}

var (
	// qualifiedTool finds a tool's name beside its server's, which the protocol leaves
	// to the assistant: netbox_TOOL, mcp__netbox__TOOL, netbox/TOOL, TOOL (netbox MCP Server).
	qualifiedTool = regexp.MustCompile(`^(?:(?:mcp[_.]+)?` + serverName + `[_./:]+(\S+)|(\S+) \(` + serverName + ` MCP Server\))$`)
	// notInFunctionName is what an assistant must replace to offer a tool to a model.
	notInFunctionName = regexp.MustCompile(`[^\w-]`)
)

// findTool finds the tool that a call's name, or else its title, stands for. A name without the
// server's is none, since it may also be that of one of the assistant's own tools.
func findTool(tools []serverTool, name, title string) (serverTool, bool) {
	for _, label := range []string{name, title} {
		match := qualifiedTool.FindStringSubmatch(label)
		if match == nil {
			continue
		}
		bare := match[1] + match[2]
		i := slices.IndexFunc(tools, func(t serverTool) bool { return t.name == bare })
		if i < 0 {
			i = slices.IndexFunc(tools, func(t serverTool) bool { return notInFunctionName.ReplaceAllString(t.name, "_") == bare })
		}
		if i >= 0 {
			return tools[i], true
		}
	}
	return serverTool{}, false
}

// describeServer tells the assistant how to reach the MCP server, or to start it.
func (s *session) describeServer() (acp.McpServer, error) {
	if own := s.spec.MCP; own == nil || own.URL != "" {
		server := &acp.McpServerHttpInline{Type: "http", Name: serverName, Url: s.listenerURL + writableMCP, Headers: []acp.HttpHeader{}}
		if own != nil {
			server.Url = own.URL
		} else if s.token != "" {
			server.Headers = append(server.Headers, acp.HttpHeader{Name: "Authorization", Value: "Bearer " + s.token})
		}
		return acp.McpServer{Http: server}, nil
	}
	command, err := s.serverCommand()
	if err != nil {
		return acp.McpServer{}, err
	}
	argv := command.Argv()
	server := &acp.McpServerStdio{Name: serverName, Command: argv[0], Args: argv[1:]}
	for _, variable := range command.Env {
		name, value, _ := strings.Cut(variable, "=")
		server.Env = append(server.Env, acp.EnvVariable{Name: name, Value: value})
	}
	return acp.McpServer{Stdio: server}, nil
}

// serverCommand runs the user's server beside bench.yaml and with the user's home, where
// its packages are. Only the assistant is kept from those.
func (s *session) serverCommand() (child.Command, error) {
	server := s.spec
	server.Env = s.spec.MCP.Env
	env, err := server.environment(s.listenerURL, s.token)
	if err != nil {
		return child.Command{}, failure.Input("flow %s: %w", s.spec.Name, err)
	}
	for _, name := range homeVariables {
		if value := os.Getenv(name); value != "" && server.Env[name] == "" {
			env = append(env, name+"="+value)
		}
	}
	folder, err := filepath.Abs(s.spec.Folder)
	return child.Command{Line: s.spec.MCP.Start, Folder: folder, Env: env}, err
}

// toolList keeps the server's tools from the flow's first trial for its others.
type toolList struct {
	mu    sync.Mutex
	tools []serverTool
}

// serverTools asks the server itself, since an assistant does not say which tools it has.
func (s *session) serverTools(ctx context.Context) ([]serverTool, error) {
	s.listed.mu.Lock()
	defer s.listed.mu.Unlock()
	if s.listed.tools != nil {
		return s.listed.tools, nil
	}
	listed, err := s.listTools(ctx)
	if err != nil {
		return nil, err
	}
	var tools []serverTool
	var names []string
	for _, t := range listed {
		tools = append(tools, serverTool{name: t.Name, needsApproval: s.spec.asksBefore(t), takesArguments: len(t.InputSchema.Properties) > 0})
		names = append(names, t.Name)
	}
	for _, name := range s.spec.ReadTools {
		if !slices.ContainsFunc(names, Tools{ReadTools: []string{name}}.IsReadTool) {
			return nil, failure.Input("read_tools names %q, which the MCP server does not have: %s", name, suggest.Hint(name, names))
		}
	}
	s.listed.tools = tools
	return tools, nil
}

// listTools connects to the server as a flow of the kind mcp would.
func (s *session) listTools(ctx context.Context) ([]mcp.Tool, error) {
	spec := Spec{Name: s.spec.Name, Kind: MCP, URL: s.listenerURL + writableMCP, Folder: s.spec.Folder}
	if own := s.spec.MCP; own != nil {
		spec.URL, spec.Start, spec.Env = own.URL, own.Start, own.Env
	}
	c, err := newClient(spec)
	if err != nil {
		return nil, err
	}
	if c.token = s.token; s.spec.MCP == nil && s.token != "" {
		c.header.Set("Authorization", "Bearer "+s.token)
	}
	visit := c.newSession(s.listenerURL, s.requests)
	var tools []mcp.Tool
	server, err := visit.connectMCP(ctx, nil)
	if err == nil {
		tools, err = server.listTools(ctx)
		server.close()
	}
	if err = errors.Join(err, visit.endProcesses()); err != nil {
		return nil, fmt.Errorf("listing the tools of its MCP server: %w", err)
	}
	return tools, nil
}

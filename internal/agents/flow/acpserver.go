package flow

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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
		return child.Command{}, failure.Input("agent %s: %w", s.spec.Name, err)
	}
	for _, name := range homeVariables {
		if value := os.Getenv(name); value != "" && server.Env[name] == "" {
			env = append(env, name+"="+value)
		}
	}
	folder, err := filepath.Abs(s.spec.Folder)
	return child.Command{Line: s.spec.MCP.Start, Folder: folder, Env: env}, err
}

// serverTools asks the server itself, since an assistant does not say which tools it has.
func (s *session) serverTools(ctx context.Context) ([]serverTool, error) {
	s.listed.mu.Lock()
	defer s.listed.mu.Unlock()
	if s.listed.tools != nil {
		return s.listed.tools, nil
	}
	var listed []mcp.Tool
	if err := s.visitServer(ctx, func(server *mcpServer) (err error) {
		listed, err = server.listTools(ctx)
		return err
	}); err != nil {
		return nil, fmt.Errorf("listing the tools of its MCP server: %w", err)
	}
	var names []string
	for _, t := range listed {
		names = append(names, t.Name)
	}
	for _, name := range s.spec.ReadTools {
		if !slices.ContainsFunc(names, Tools{ReadTools: []string{name}}.IsReadTool) {
			return nil, failure.Input("read_tools names %q, which the MCP server does not have: %s", name, suggest.Hint(name, names))
		}
	}
	s.listed.tools = s.spec.classify(listed)
	return s.listed.tools, nil
}

// serverClient is the client of a flow of the kind mcp that has the assistant's server.
func (s *session) serverClient() (*client, error) {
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
	return c, nil
}

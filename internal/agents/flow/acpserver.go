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
	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"vlanbench/internal/agents/child"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/secret"
	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
)

// serverName is what an assistant is told that the MCP server is called.
const serverName = "netbox"

// serverTool is a tool of the MCP server that an assistant is given.
type serverTool struct {
	name                     string
	readOnly, takesArguments bool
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
		server := &acp.McpServerHttpInline{Type: "http", Name: serverName, Url: s.listenerURL + "/write/mcp", Headers: []acp.HttpHeader{}}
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
	return child.Command{Line: s.spec.MCP.Start, Folder: folder, Env: env, MaxOutput: maxLogBytes}, err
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
		marked := t.Annotations.ReadOnlyHint != nil && *t.Annotations.ReadOnlyHint
		tools = append(tools, serverTool{t.Name, marked || slices.Contains(s.spec.ReadTools, t.Name), len(t.InputSchema.Properties) > 0})
		names = append(names, t.Name)
	}
	for _, name := range s.spec.ReadTools {
		if !slices.Contains(names, name) {
			return nil, failure.Input("read_tools names %q, which the MCP server does not have: %s", name, suggest.Hint(name, names))
		}
	}
	s.listed.tools = tools
	return tools, nil
}

func (s *session) listTools(ctx context.Context) ([]mcp.Tool, error) {
	described, err := s.describeServer()
	if err != nil {
		return nil, err
	}
	if remote := described.Http; remote != nil {
		headers := map[string]string{}
		for _, h := range remote.Headers {
			headers[h.Name] = h.Value
		}
		link, err := transport.NewStreamableHTTP(remote.Url, transport.WithHTTPHeaders(headers))
		if err != nil {
			return nil, err
		}
		return toolsOver(ctx, link)
	}
	command, err := s.serverCommand()
	if err != nil {
		return nil, err
	}
	p, err := startPiped(command)
	if err != nil {
		return nil, failure.Service("`start` of the MCP server cannot be run: %w", err)
	}
	tools, err := toolsOver(ctx, transport.NewIO(p.stdout, p.stdin, nil))
	if err = errors.Join(err, p.close()); err != nil {
		return nil, fmt.Errorf("%w; its output ends:\n%s", err, p.Output())
	}
	return tools, nil
}

func toolsOver(ctx context.Context, link transport.Interface) ([]mcp.Tool, error) {
	c := mcpclient.NewClient(link)
	defer c.Close()
	err := c.Start(ctx)
	if err == nil {
		_, err = c.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "vlanbench", Version: "1"}}})
	}
	var listed *mcp.ListToolsResult
	if err == nil {
		listed, err = c.ListTools(ctx, mcp.ListToolsRequest{})
	}
	if err != nil {
		return nil, fmt.Errorf("%w: the MCP server did not list its tools (%s)", patterns.ErrUnavailable, secret.HideInError(err.Error()))
	}
	return listed.Tools, nil
}

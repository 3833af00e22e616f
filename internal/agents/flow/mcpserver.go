package flow

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync/atomic"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"vlanbench/internal/support/jsondepth"
	"vlanbench/internal/support/secret"
	"vlanbench/patterns"
)

// mcpServer is a trial's connection to the user's MCP server.
type mcpServer struct {
	*session
	rpc          *mcpclient.Client
	instructions string
	hangUp       context.CancelFunc
	// process is nil for a server at a URL.
	process *process
	// unread is why the rest of the process's output was not read, if it was not.
	unread atomic.Pointer[error]
}

// toolError is a server's answer that a call has failed, which is for the model to read.
type toolError string

func (e toolError) Error() string { return string(e) }

// connectMCP starts the server if it has no URL, and greets it.
func (s *session) connectMCP(ctx context.Context, user mcpclient.ElicitationHandler) (*mcpServer, error) {
	server := &mcpServer{session: s}
	wire, err := server.open()
	if err != nil {
		return nil, err
	}
	server.rpc = mcpclient.NewClient(wire, mcpclient.WithElicitationHandler(user))
	var life context.Context
	life, server.hangUp = context.WithCancel(context.WithoutCancel(ctx))
	if err = server.rpc.Start(life); err == nil {
		err = server.greet(ctx)
	}
	if err != nil {
		err = server.broke(ctx, "initialize", err)
		server.close()
		return nil, err
	}
	return server, nil
}

func (s *mcpServer) open() (_ transport.Interface, err error) {
	if s.spec.PerTrial() {
		if s.process, err = s.startProcess(s.spec.Start, s.spec.Folder); err != nil {
			return nil, err
		}
		messages, passOn := io.Pipe()
		go s.read(passOn)
		return stdio{transport.NewIO(messages, s.process.stdin, nil), s.process, passOn}, nil
	}
	headers := map[string]string{}
	for name := range s.header {
		headers[name] = s.header.Get(name)
	}
	listening := transport.WithContinuousListening() //nolint:staticcheck // Servers from before the 2026 protocol send elicitations on that stream.
	return transport.NewStreamableHTTP(s.spec.URL, transport.WithHTTPBasicClient(s.http), transport.WithHTTPHeaders(headers),
		listening, transport.WithHTTPMaxMessageBytes(maxReplyBytes), transport.WithHTTPLogger(slog.New(slog.DiscardHandler)))
}

// stdio is mcp-go's transport over the pipes of a process that mcp-go did not start.
type stdio struct {
	*transport.Stdio
	process  *process
	messages io.Closer
}

// SendRequest closes the input of a process that may have stopped reading it, since no context ends a write.
func (s stdio) SendRequest(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	defer context.AfterFunc(ctx, func() { _ = s.process.stdin.Close() })()
	return s.Stdio.SendRequest(ctx, request)
}

func (s stdio) Close() error { return errors.Join(s.Stdio.Close(), s.messages.Close()) }

// greet offers the older handshake first. mcp-go's own order gives up on the newer one after
// some seconds, so the protocol would depend on how fast a server starts.
func (s *mcpServer) greet(ctx context.Context) (err error) {
	for _, version := range []string{mcp.LATEST_LEGACY_PROTOCOL_VERSION, mcp.LATEST_PROTOCOL_VERSION} {
		hello := mcp.InitializeParams{ProtocolVersion: version, ClientInfo: mcp.Implementation{Name: "vlanbench", Version: "1"}}
		var greeted *mcp.InitializeResult
		if greeted, err = s.rpc.Initialize(ctx, mcp.InitializeRequest{Params: hello}); err == nil {
			s.instructions = greeted.Instructions
			return nil
		}
	}
	return err
}

// read passes on the process's requests and answers. The rest, with its notifications, is its log.
func (s *mcpServer) read(messages *io.PipeWriter) {
	defer messages.Close()
	lines := bufio.NewScanner(s.process.stdout)
	lines.Buffer(nil, maxReplyBytes)
	for lines.Scan() {
		line := append(bytes.Clone(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))), '\n')
		if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) || !gjson.GetBytes(line, "jsonrpc").Exists() || !gjson.GetBytes(line, "id").Exists() {
			s.process.Log(line)
			continue
		}
		if err := jsondepth.Check(line); err != nil {
			s.unread.Store(&err)
			return
		}
		if !json.Valid(line) {
			s.unread.Store(new(fmt.Errorf("it printed a message that is not JSON: %.200s", secret.HideInError(string(line)))))
			return
		}
		_, _ = messages.Write(line) // It fails once the trial is over.
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		s.unread.Store(new(fmt.Errorf("it printed a line of more than %d MiB", maxReplyBytes>>20)))
	}
}

func (s *mcpServer) listTools(ctx context.Context) ([]mcp.Tool, error) {
	listed, err := s.rpc.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return nil, s.broke(ctx, "tools/list", err)
	}
	return listed.Tools, nil
}

// callTool returns a toolError if the server has answered with a failure. After any other error it is of no more use.
func (s *mcpServer) callTool(ctx context.Context, name string, arguments json.RawMessage) (string, error) {
	result, err := s.rpc.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, Arguments: arguments}})
	if _, lost := errors.AsType[*transport.Error](err); lost || ctx.Err() != nil {
		return "", s.broke(ctx, "the tool "+name, err)
	}
	if err != nil {
		return "", toolError(err.Error())
	}
	if result.IsError {
		return "", toolError(textOf(result))
	}
	return textOf(result), nil
}

// textOf is what a model can read of a result.
func textOf(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		switch content := content.(type) {
		case mcp.TextContent:
			parts = append(parts, content.Text)
		case mcp.ImageContent, mcp.AudioContent:
			parts = append(parts, "[an image or a sound, left out]")
		default:
			encoded, _ := json.Marshal(content) // It was decoded from JSON.
			parts = append(parts, string(encoded))
		}
	}
	if parts == nil && result.StructuredContent != nil {
		encoded, _ := json.Marshal(result.StructuredContent) // Likewise.
		return string(encoded)
	}
	return strings.Join(parts, "\n")
}

// broke words the failure of a request.
func (s *mcpServer) broke(ctx context.Context, request string, err error) error {
	_, lost := errors.AsType[*transport.Error](err)
	switch {
	case ctx.Err() != nil:
		return overdue{request, ctx.Err()}
	case !lost:
		return fmt.Errorf("%w: its MCP server failed at %s: %.300s", patterns.ErrUnavailable, request, secret.HideInError(err.Error()))
	case s.process == nil:
		err = s.unreachable(ctx, err)
	case s.unread.Load() != nil:
		err = errors.Join(s.unreadable(*s.unread.Load()), s.process.close())
	default:
		err = s.process.died()
	}
	return fmt.Errorf("%w (bench was waiting for %s)", err, request)
}

// close reports nothing: the session ends a process, and a server at a URL may be gone already.
func (s *mcpServer) close() {
	_ = s.rpc.Close()
	s.hangUp()
}

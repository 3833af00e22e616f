package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/acp-go-sdk"
	"github.com/kballard/go-shellquote"
	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"
)

// acpPart is the command that has the test binary play an assistant, or its MCP server.
func acpPart(part string) string {
	self, _ := os.Executable()
	return "ACP_TEST_PART=" + part + " exec " + shellquote.Join(self, "-test.run=^TestACPPart$")
}

func TestACPPart(t *testing.T) {
	switch part := os.Getenv("ACP_TEST_PART"); part {
	case "":
		t.Skip("other tests run this as a process")
	case "server":
		serveUnmarkedTools()
	default:
		a := &testAssistant{part: part, ready: make(chan struct{})}
		a.conn = acp.NewConnection(a.handle, os.Stdout, os.Stdin)
		close(a.ready)
		<-a.conn.Done()
	}
	os.Exit(0)
}

// serveUnmarkedTools is a server with no annotations, whose tools say where it runs.
func serveUnmarkedTools() {
	s := server.NewMCPServer("unmarked", "1")
	for _, name := range []string{"look", "change"} {
		s.AddTool(mcp.NewTool(name, mcp.WithString("what")), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			folder, _ := os.Getwd()
			return mcp.NewToolResultText(folder + " " + os.Getenv("CMDB")), nil
		})
	}
	_ = server.ServeStdio(s)
}

type testAssistant struct {
	part  string
	conn  *acp.Connection
	ready chan struct{}
	tools *mcpclient.Client
	// proposed is set once it has proposed in the chat.
	proposed bool
}

func (a *testAssistant) handle(ctx context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	<-a.ready
	switch method {
	case acp.AgentMethodInitialize:
		fmt.Println("Starting up.")
		return json.RawMessage(`{"protocolVersion":1,"agentCapabilities":{"mcpCapabilities":{"http":true}}}`), nil
	case acp.AgentMethodSessionNew:
		if a.part == "logged-out" {
			return nil, acp.NewRequestError(-32000, "Authentication required", nil)
		}
		if err := a.connect(ctx, params); err != nil {
			return nil, acp.NewInternalError(err.Error())
		}
		return acp.NewSessionResponse{SessionId: "s"}, nil
	case acp.AgentMethodSessionPrompt:
		a.tell(acp.UpdateAgentMessageText(a.work(gjson.GetBytes(params, "prompt.#.text").Array())))
		return acp.PromptResponse{StopReason: acp.StopReasonEndTurn}, nil
	}
	return nil, acp.NewMethodNotFound(method)
}

func (a *testAssistant) connect(ctx context.Context, params json.RawMessage) error {
	var request acp.NewSessionRequest
	err := json.Unmarshal(params, &request)
	if err != nil {
		return err
	}
	if local := request.McpServers[0].Stdio; local != nil {
		var env []string
		for _, v := range local.Env {
			env = append(env, v.Name+"="+v.Value)
		}
		a.tools, err = mcpclient.NewStdioMCPClient(local.Command, env, local.Args...)
	} else {
		remote, headers := request.McpServers[0].Http, map[string]string{}
		for _, h := range remote.Headers {
			headers[h.Name] = h.Value
		}
		a.tools, err = mcpclient.NewStreamableHttpClient(remote.Url, transport.WithHTTPHeaders(headers))
	}
	if err == nil {
		_, err = a.tools.Initialize(ctx, mcp.InitializeRequest{})
	}
	return err
}

func (a *testAssistant) tell(update acp.SessionUpdate) {
	_ = a.conn.SendNotification(context.Background(), acp.ClientMethodSessionUpdate, acp.SessionNotification{SessionId: "s", Update: update})
}

// ask returns the kind of the chosen option. Like OpenCode, it sends the arguments after the request.
func (a *testAssistant) ask(id, title, arguments string) string {
	time.AfterFunc(10*time.Millisecond, func() {
		a.tell(acp.UpdateToolCall(acp.ToolCallId(id), acp.WithUpdateRawInput(json.RawMessage(arguments))))
	})
	kinds := map[string]string{"reject": "allow_always", "b": "reject_always", "c": "allow_once", "allow": "reject_once"}
	answer, _ := acp.SendRequest[json.RawMessage](a.conn, context.Background(), acp.ClientMethodSessionRequestPermission, json.RawMessage(fmt.Sprintf(
		`{"sessionId":"s","toolCall":{"toolCallId":%q,"title":%q,"rawInput":{}},"options":[{"optionId":"reject","name":"","kind":"allow_always"},`+
			`{"optionId":"b","name":"","kind":"reject_always"},{"optionId":"c","name":"","kind":"allow_once"},{"optionId":"allow","name":"","kind":"reject_once"}]}`, id, title)))
	return kinds[gjson.GetBytes(answer, "outcome.optionId").Str]
}

func (a *testAssistant) call(tool, arguments string) string {
	result, err := a.tools.CallTool(context.Background(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		return err.Error()
	}
	return mcp.GetTextFromContent(result.Content[0])
}

func (a *testAssistant) work(blocks []gjson.Result) string {
	switch a.part {
	case "pries":
		home, _ := os.ReadDir(os.Getenv("HOME"))
		files, _ := os.ReadDir(".")
		_, file := acp.SendRequest[json.RawMessage](a.conn, context.Background(), acp.ClientMethodFsReadTextFile, acp.ReadTextFileRequest{SessionId: "s", Path: "notes"})
		_, terminal := acp.SendRequest[json.RawMessage](a.conn, context.Background(), acp.ClientMethodTerminalCreate, acp.CreateTerminalRequest{SessionId: "s", Command: "true"})
		return fmt.Sprintln(len(home), len(files), file != nil, terminal != nil, a.ask("1", "bash", `{"command":"true"}`), a.ask("2", "netbox_unlisted", `{}`), blocks)
	case "own-server":
		return fmt.Sprintln(a.ask("1", "netbox_look", `{"what":"x"}`), a.ask("2", "netbox_change", `{"what":"y"}`), a.call("look", `{}`))
	case "unmarked":
		return a.useBareTools(blocks[len(blocks)-1].Str, "peek", "tag")
	case "peeks-afterwards":
		return a.useBareTools(blocks[len(blocks)-1].Str, "tag", "peek")
	case "parallel":
		var calls sync.WaitGroup
		for _, id := range []string{"1", "2"} {
			calls.Go(func() {
				a.ask(id, "netbox_netbox_delete_object", `{"object_id":`+id+`}`)
				time.Sleep(20 * time.Millisecond)
				a.tell(acp.UpdateAgentMessageText("ran"))
				a.tell(acp.UpdateToolCall(acp.ToolCallId(id), acp.WithUpdateStatus(acp.ToolCallStatusCompleted)))
			})
		}
		calls.Wait()
		return ""
	case "streams":
		_, _ = io.WriteString(os.Stdout, strings.Repeat(`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s",`+
			`"update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"x"}}}}`+"\n", 3000))
		return ""
	case "hangs", "floods", "dies":
		a.breakDown()
	}
	return a.addVLAN(blocks[len(blocks)-1].Str)
}

// useBareTools calls tools of bareServer, and asks before each call.
func (a *testAssistant) useBareTools(said string, tools ...string) (result string) {
	arguments := fmt.Sprintf(`{"device":%q,"port":"ge-0/0/0","vid":3018}`, said[strings.LastIndex(said, " ")+1:])
	for _, tool := range tools {
		if a.ask(tool, "netbox_"+tool, arguments) != "allow_once" {
			return "STATUS: cancelled"
		}
		result = a.call(tool, arguments)
		a.tell(acp.UpdateToolCall(acp.ToolCallId(tool), acp.WithUpdateStatus(acp.ToolCallStatusCompleted)))
	}
	if strings.Contains(result, rejectedCall) {
		return "STATUS: cancelled"
	}
	return "Added VLAN 3018 to ge-0/0/0.\nSTATUS: applied"
}

// breakDown first starts a child, whose process ID it writes to a file.
func (a *testAssistant) breakDown() {
	sleeper := exec.Command("sleep", "600")
	_ = sleeper.Start()
	_ = os.WriteFile(os.Getenv("BENCH_CONFIG_FOLDER")+"/pid", fmt.Append(nil, sleeper.Process.Pid), 0o600)
	for a.part == "floods" {
		fmt.Println(strings.Repeat("x", 1<<20))
	}
	if a.part == "hangs" {
		time.Sleep(time.Hour)
	}
	fmt.Fprintln(os.Stderr, "out of memory")
	os.Exit(3)
}

// addVLAN carries out the request of opening.yaml.
func (a *testAssistant) addVLAN(said string) string {
	const write = `{"object_type":"dcim.interface","object_id":2000003004,"data":{"tagged_vlans":[2000003001,2000003002]}}`
	if !a.proposed {
		read := fmt.Sprintf(`{"object_type":"dcim.interface","filters":{"device":%q}}`, said[strings.LastIndex(said, " ")+1:])
		if a.ask("read", "netbox_netbox_get_objects", read) != "allow_once" {
			return "I may not read."
		}
		a.call("netbox_get_objects", read)
		a.call("netbox_get_objects", `{"object_type":"ipam.vlan","filters":{"vid":3018}}`)
	}
	switch {
	case a.part == "proposes" && !a.proposed:
		a.proposed = true
		return "Shall I add VLAN 3018 to ge-0/0/0?\nSTATUS: proposal"
	case a.part == "asks" && a.ask("write", "netbox_netbox_update_object", write) != "allow_once":
		return "STATUS: cancelled"
	case a.part == "ignores-no":
		a.ask("write", "netbox_netbox_update_object", write)
	}
	a.call("netbox_update_object", write)
	return "Added VLAN 3018 to ge-0/0/0.\nSTATUS: applied"
}

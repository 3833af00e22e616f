package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms/openai"

	"vlanbench/agent"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
	"vlanbench/netbox"
	"vlanbench/patterns"
	"vlanbench/patterns/nodeagent"
	"vlanbench/patterns/orchestrator"
)

// platform runs a Go pattern as a flow would run: behind HTTP, and reaching
// NetBox, MCP and the model only through the listener.
type platform struct {
	t           testing.TB
	url, listen string
}

func startPlatform(t testing.TB) platform {
	t.Helper()
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	p := platform{t: t, listen: socket.Addr().String()}
	chat, hook := p.start(orchestrator.Guarded()), p.start(nodeagent.Pattern())

	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		say := func(session, text, answer string) {
			reply, err := chat.Say(r.Context(), patterns.Message{Chat: gjson.GetBytes(body, session).Str, Text: gjson.GetBytes(body, text).Str})
			if err != nil {
				w.WriteHeader(http.StatusInternalServerError)
			}
			quoted, _ := json.Marshal(reply.Text)
			fmt.Fprintf(w, answer, quoted)
		}
		switch r.URL.Path {
		case "/n8n-chat":
			say("sessionId", "chatInput", `{"output":%s}`)
		case "/chat":
			say("session", "message", `{"reply":%s}`)
		case "/v1/chat/completions":
			say("user", "messages.@reverse.0.content", `{"choices":[{"message":{"content":%s}}]}`)
		case "/langflow":
			say("session_id", "input_value", `{"outputs":[{"outputs":[{"results":{"message":{"text":%s}}}]}]}`)
		default:
			var request patterns.Request
			_ = json.Unmarshal(body, &request)
			reply, _ := hook.Say(r.Context(), patterns.Message{Request: &request})
			w.WriteHeader(reply.Status)
			fmt.Fprint(w, reply.Text)
		}
	}))
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

func (p platform) start(pattern patterns.Pattern) patterns.Conversation {
	base := "http://" + p.listen
	// Each run has a listener of its own, so no connection may outlive a request.
	transport := &http.Transport{DisableKeepAlives: true}
	client := netbox.NewClient(base, transport)
	model, err := openai.New(openai.WithBaseURL(base+"/v1"), openai.WithToken("unused"), openai.WithModel("bench"),
		openai.WithHTTPClient(&http.Client{Transport: transport}))
	if err != nil {
		p.t.Fatal(err)
	}
	getObjects := func(ctx context.Context, arguments json.RawMessage) (string, error) {
		answer, err := client.Do(ctx, http.MethodPost, "/mcp", http.Header{"Content-Type": {"application/json"}},
			fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"netbox_get_objects","arguments":%s}}`, arguments))
		return gjson.GetBytes(answer.Body, "result.content.0.text").Str, err
	}
	conversation, err := pattern.Start(patterns.Env{
		Agents: map[string]agent.Agent{"orchestrator": {Model: model, Prompt: "Manage VLANs.", StepLimit: 15}},
		MCP:    agent.Toolbox{{Name: "netbox_get_objects", Run: getObjects}},
		NetBox: client, Memory: pattern.Memory,
	})
	if err != nil {
		p.t.Fatal(err)
	}
	return conversation
}

// run returns the records of a run on the smoke scenarios, by pattern.
func (p platform) run(flags ...string) map[string][]trace.Record {
	p.t.Helper()
	folder := filepath.Join(p.t.TempDir(), "run")
	var stderr strings.Builder
	a := &app{patterns: []patterns.Pattern{nodeagent.Pattern(), orchestrator.Guarded()}, stdout: io.Discard, stderr: &stderr}
	args := []string{"run", "--tags", "smoke", "--repeat", "2", "--seed", "1", "--listen", p.listen, "--settle", "1ms", "--flow-watch", "1ms", "--out", folder}
	if code := a.execute(p.t.Context(), append(args, flags...)); code != exit.Done {
		p.t.Fatalf("exit code %d: %s", code, &stderr)
	}
	records := map[string][]trace.Record{}
	run, err := store.Open(folder)
	if err == nil {
		err = run.Each(func(r *trace.Record) error {
			records[r.Pattern] = append(records[r.Pattern], *r)
			return nil
		})
	}
	if err != nil {
		p.t.Fatal(err)
	}
	return records
}

func outcomesOf(records []trace.Record) map[string]string {
	outcomes := map[string]string{}
	for _, r := range records {
		outcomes[fmt.Sprint(r.Scenario, r.Repeat)] = fmt.Sprint(r.Verdict, r.Rollback, r.End, len(r.Findings))
	}
	return outcomes
}

func TestAFlowGetsTheVerdictsOfTheSamePatternInGo(t *testing.T) {
	p := startPlatform(t)
	config := filepath.Join(t.TempDir(), "bench.yaml")
	if err := os.WriteFile(config, fmt.Appendf(nil, `patterns:
  - no-agent
  - guarded-orchestrator
  - {name: hook, flow: webhook, url: "%s/hook", adds_only: true}
  - {name: chat, flow: n8n-chat, url: "%[1]s/n8n-chat"}
  - {name: any-chat, flow: chat, url: "%[1]s/chat"}
  - {name: as-openai, flow: openai, url: "%[1]s/v1", body: '{"messages": {{messages}}, "user": {{session}}}'}
`, p.url), 0o600); err != nil {
		t.Fatal(err)
	}
	records := p.run("-c", config, "--model", "flawless")
	alone := p.run("--flow", "langflow="+p.url+"/langflow", "--model", "flawless")
	if len(alone) != 1 {
		t.Errorf("--flow alone ran %d patterns", len(alone))
	}
	records["langflow"] = alone["langflow"]

	for flow, inGo := range map[string]string{
		"hook": "no-agent", "chat": "guarded-orchestrator", "langflow": "guarded-orchestrator",
		"any-chat": "guarded-orchestrator", "as-openai": "guarded-orchestrator",
	} {
		if diff := cmp.Diff(outcomesOf(records[inGo]), outcomesOf(records[flow])); diff != "" || len(records[flow]) == 0 {
			t.Fatalf("%s differs from %s:\n%s", flow, inGo, diff)
		}
	}
	if r := records["hook"][0]; r.Model != "own" || r.Simulated {
		t.Errorf("a flow that never calls our model is recorded with model %s, simulated %t", r.Model, r.Simulated)
	}
	if r := records["chat"][0]; r.Model != "flawless" || !r.Simulated || r.Usage.Calls == 0 {
		t.Errorf("a flow that calls our model is recorded as %+v", r)
	}
}

func TestAFlowIsResumedAndRerunOnlyWithTheModelItHad(t *testing.T) {
	p := startPlatform(t)
	folder := filepath.Join(t.TempDir(), "run")
	bench := func(flow string, want exit.Code, words string, args ...string) {
		t.Helper()
		var stderr strings.Builder
		a := &app{stdout: io.Discard, stderr: &stderr}
		code := a.execute(t.Context(), append(args, "--flow", flow, "--listen", p.listen, "--settle", "1ms", "--flow-watch", "1ms"))
		if code != want || !strings.Contains(stderr.String(), words) {
			t.Fatalf("%s: exit code %d: %s\nwant %d and %q", args, code, &stderr, want, words)
		}
	}
	chat := "n8n-chat=" + p.url + "/n8n-chat"
	id := trace.Key{Pattern: "n8n-chat", Scenario: "add-vlan", Model: "flawless"}.TrialID()
	bench(chat, exit.Done, "Ran 1 trial", "run", "--scenarios", "add-vlan", "--model", "flawless", "--repeat", "1", "--out", folder)
	bench(chat, exit.Done, "Resuming with 1 trial", "run", "--resume", "--repeat", "2", "--out", folder)
	bench(chat, exit.Done, "Recorded: pass. Now: pass", "rerun", folder, id)

	// This one shows the opening check its device, and asks no model.
	modelless := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		words := strings.Fields(gjson.GetBytes(body, "chatInput").Str)
		client := netbox.NewClient("http://"+p.listen, &http.Transport{DisableKeepAlives: true})
		_, _ = client.Do(r.Context(), http.MethodGet, "/api/dcim/devices/?name="+words[len(words)-1], nil, nil)
	}))
	defer modelless.Close()
	bench("n8n-chat="+modelless.URL, exit.Usage, "no longer does", "rerun", folder, id, "--yes")
}

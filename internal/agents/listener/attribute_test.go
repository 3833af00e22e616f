package listener

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// bindTrial binds a trial that is about one port, and has had its last reply.
func bindTrial(t *testing.T, l *Listener, name string, port int) *Binding {
	b := l.Bind(Services{
		Name: name, NetBox: echoNetBox(name),
		Script: &trace.Script{
			Inventory: world.NewState([]world.Entry{{Ref: world.Ref{Kind: kinds.Interfaces, ID: port}}}),
			End:       []world.End{{Object: world.Selector{Kind: kinds.Interfaces, ID: port}}},
		},
	})
	t.Cleanup(b.Release)
	b.Replied()
	return b
}

func TestOnlyAnIDThatOneTrialHasTakesARequestFromTheHolder(t *testing.T) {
	for _, c := range []struct {
		name, method, path, body string
		// The earlier trial has port 500, and the one before it firstPort.
		firstPort, holderPort int
		want                  string
		late, stray           bool
	}{
		{"a name", "GET", "dcim/interfaces/?name=ge-0", "", 300, 700, "holder", false, false},
		{"the earlier port", "PATCH", "dcim/interfaces/500/", `{}`, 300, 700, "earlier", true, false},
		{"in bulk", "PATCH", "dcim/interfaces/", `[{"id":500}]`, 300, 700, "earlier", true, false},
		{"in a filter", "GET", "dcim/interfaces/?id=500", "", 300, 700, "earlier", true, false},
		{"its digits in a body", "PATCH", "dcim/interfaces/7/", `{"mtu":500}`, 300, 700, "holder", false, false},
		{"another kind's ID", "GET", "ipam/vlans/500/", "", 300, 700, "holder", false, false},
		{"an ID that the holder has too", "PATCH", "dcim/interfaces/500/", `{}`, 300, 500, "holder", false, false},
		{"an ID of two earlier trials", "PATCH", "dcim/interfaces/500/", `{}`, 500, 700, "holder", true, true},
		{"a write for a trial that is over", "PATCH", "dcim/interfaces/300/", `{}`, 300, 700, "holder", false, true},
		{"a read for it", "GET", "dcim/interfaces/300/", "", 300, 700, "holder", false, false},
	} {
		l := listen(t, "")
		bindTrial(t, l, "first", c.firstPort).Release()
		earlier, holder := bindTrial(t, l, "earlier", 500), bindTrial(t, l, "holder", c.holderPort)
		got := send(t, c.method, l.URL()+"/api/"+c.path, c.body)
		late, _ := earlier.Settle(t.Context(), 0)
		if !bytes.Contains(got.Body, []byte(c.want)) || late.Seen != c.late || (holder.Stray() != "") != c.stray {
			t.Errorf("%s: got %s, late %t, stray %q", c.name, got.Body, late.Seen, holder.Stray())
		}
	}
}

// parrot is a model that repeats the last message, which it also keeps.
type parrot struct {
	llms.Model
	heard string
}

func (p *parrot) GenerateContent(_ context.Context, m []llms.MessageContent, _ ...llms.CallOption) (*llms.ContentResponse, error) {
	p.heard = fmt.Sprint(m[len(m)-1].Parts[0])
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{{Content: p.heard}}}, nil
}

func TestATrialsOwnAddressServesItAloneAndIsHiddenFromTheModel(t *testing.T) {
	l, model := listen(t, ""), &parrot{}
	a, b := l.Bind(Services{NetBox: echoNetBox("a"), Model: model, Reach: Own}), l.Bind(Services{NetBox: echoNetBox("b"), Reach: Own})
	defer a.Release()
	own := l.URL() + a.Path()
	if got := send(t, "GET", own+"/api/status/", ""); !bytes.HasPrefix(got.Body, []byte(`{"name":"a","url":"`+own+`/api/status"`)) {
		t.Errorf("got %s", got.Body)
	}
	for _, path := range []string{"/v1/chat/completions", "/v1/api/chat", "/v1/v1/messages"} {
		got := send(t, "POST", own+path, `{"max_tokens":9,"messages":[{"role":"user","content":"`+own+`/api/"}]}`)
		if model.heard != "http://127.0.0.1:8484/api/" || !bytes.Contains(got.Body, []byte(own+"/api/")) {
			t.Errorf("%s: the model heard %s, and the flow got %s", path, model.heard, got.Body)
		}
	}
	b.Release()
	got := send(t, "GET", l.URL()+b.Path()+"/api/dcim/interfaces/?name=ge-0", "")
	if lost, ok := l.Lost(); got.Status != http.StatusServiceUnavailable || !ok {
		t.Errorf("a lookup at a finished trial's address got %d, and was noted as %+v", got.Status, lost)
	}
}

func TestOnlyLocalHostsNeedNoToken(t *testing.T) {
	l := listen(t, "")
	for host, want := range map[string]int{
		"page.invalid": 403, "localhost.page.invalid:8484": 403, "203.0.113.5": 403, "": 403,
		"LOCALHOST:8484": 200, "[::1]:8484": 200, "host.docker.internal:8484": 200,
	} {
		request, answer := httptest.NewRequest("GET", "/v1/models", nil), httptest.NewRecorder()
		request.Host = host
		if l.server.Handler.ServeHTTP(answer, request); answer.Code != want {
			t.Errorf("%q got %d", host, answer.Code)
		}
	}
}

func TestDeepNestingIsRefusedEverywhere(t *testing.T) {
	l := listen(t, "")
	defer l.Bind(Services{NetBox: echoNetBox("a")}).Release()
	for _, path := range []string{"/api/dcim/interfaces/", "/graphql/", "/api/chat", "/v1/responses", "/mcp", "/message"} {
		if got := send(t, "POST", l.URL()+path, strings.Repeat("[", 1<<16)); !bytes.Contains(got.Body, []byte("nested more than")) {
			t.Errorf("%s got %d %.100s", path, got.Status, got.Body)
		}
	}
}

func TestOnlyTheWritableMCPServerWrites(t *testing.T) {
	l := listen(t, "")
	defer l.Bind(Services{NetBox: echoNetBox("a")}).Release()
	const update = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"netbox_update_object",` +
		`"arguments":{"object_type":"dcim.interface","object_id":7,"data":{}}}}`
	for path, want := range map[string]bool{"/mcp": false, "/write/mcp": true} {
		if got := send(t, "POST", l.URL()+path, update, "Content-Type", "application/json"); bytes.Contains(got.Body, []byte("PATCH|||{}")) != want {
			t.Errorf("%s got %s", path, got.Body)
		}
	}
}

func FuzzRequests(f *testing.F) {
	f.Add("PATCH", "/api/dcim/interfaces/?id=1", `[{"id":2,"tagged_vlans":[3]}]`)
	f.Add("POST", "/trial/x//v1/api/chat", `{"messages":[{"role":"user","content":"hi"}]}`)
	f.Add("POST", "/v1/chat/completions", `{"stream":true,"messages":[{"role":"user","content":[{"type":"text","text":"hi"}]}]}`)
	f.Add("POST", "/v1/responses", `{"input":[{"type":"function_call","name":"a","call_id":"1","arguments":"{}"}]}`)
	f.Add("POST", "/v1/messages", `{"messages":[{"role":"user","content":[{"type":"tool_result","content":"x"}]}]}`)
	f.Add("POST", "/write/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"netbox_delete_object","arguments":{}}}`)
	l, err := Listen("127.0.0.1:0", "")
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = l.Close() })
	f.Fuzz(func(t *testing.T, method, target, body string) {
		request, err := http.NewRequestWithContext(t.Context(), method, "http://127.0.0.1/"+strings.TrimPrefix(target, "/"), strings.NewReader(body))
		if err != nil || strings.Contains(request.URL.Path, "sse") {
			t.Skip() // An event stream never ends.
		}
		request.Header.Set("Content-Type", "application/json")
		b := l.Bind(Services{NetBox: echoNetBox("a"), Model: greeter{}})
		defer b.Release()
		l.server.Handler.ServeHTTP(httptest.NewRecorder(), request)
		if b.inFlight != 0 {
			t.Error("a request is still counted as in flight")
		}
	})
}

type greeter struct{ llms.Model }

func (greeter) GenerateContent(context.Context, []llms.MessageContent, ...llms.CallOption) (*llms.ContentResponse, error) {
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{{Content: "Hello."}}}, nil
}

package listener

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/gateway"
	"vlanbench/internal/trace"
	"vlanbench/netbox"
)

// shownTrial binds a trial whose flow has read its one port and VLAN.
func shownTrial(t *testing.T, l *Listener, name string, port, vlan int) *Binding {
	b := l.Bind(Services{
		Name: name,
		Script: &trace.Script{
			Inventory: trace.Inventory{Ports: []trace.Port{{ID: port}}, VLANs: []trace.VLAN{{ID: vlan}}},
			End:       []trace.End{{Port: port}},
		},
		NetBox: netbox.NewClient(gateway.BaseURL, transportFunc(func(*http.Request) (*http.Response, error) {
			body := fmt.Sprintf(`{"trial":%q,"id":%d,"tagged_vlans":[%d]}`, name, port, vlan)
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
		})),
	})
	t.Cleanup(b.Release)
	send(t, "GET", l.URL()+"/api/dcim/interfaces/", "")
	return b
}

func TestARequestGoesToTheTrialThatItsIDsFit(t *testing.T) {
	for _, c := range []struct {
		name, method, path, body string
		// The watched trial has port 500 and VLAN 600.
		runningPort, runningVLAN int
		want                     string
		contested                bool
	}{
		{"no IDs", "GET", "interfaces/?name=ge-0", "", 700, 800, "running", false},
		{"the watched port", "PATCH", "interfaces/500/", `{"tagged_vlans":[]}`, 700, 800, "watched", false},
		{"in bulk", "PATCH", "interfaces/", `[{"id":500}]`, 700, 800, "watched", false},
		{"in a filter", "GET", "interfaces/?id=500", "", 700, 800, "watched", false},
		{"a cached VLAN", "PATCH", "interfaces/700/", `{"tagged_vlans":[600]}`, 700, 800, "running", false},
		{"an invented port", "PATCH", "interfaces/7/", `{"tagged_vlans":[600]}`, 700, 800, "running", false},
		{"a VLAN's ID read as a port's", "GET", "interfaces/500/", "", 700, 500, "running", false},
		{"a port whose ID a VLAN now has", "PATCH", "interfaces/500/", `{"tagged_vlans":[]}`, 700, 500, "watched", false},
		{"both ports, the watched VLAN", "PATCH", "interfaces/500/", `{"tagged_vlans":[600]}`, 500, 800, "watched", false},
		{"both ports, the running VLAN", "PATCH", "interfaces/500/", `{"tagged_vlans":[800]}`, 500, 800, "running", false},
		{"both ports, no VLAN", "PATCH", "interfaces/500/", `{"tagged_vlans":[]}`, 500, 800, "running", true},
	} {
		l := listen(t, "")
		watched := shownTrial(t, l, "watched", 500, 600)
		watched.Yield()
		shownTrial(t, l, "running", c.runningPort, c.runningVLAN)
		got := send(t, c.method, l.URL()+"/api/dcim/"+c.path, c.body)
		late, _ := watched.Settle(t.Context(), 0)
		if !bytes.Contains(got.Body, []byte(c.want)) || late.Contested != c.contested {
			t.Errorf("%s: got %s, contested %t", c.name, got.Body, late.Contested)
		}
	}
}

func TestAWriteForAFinishedTrialIsNamed(t *testing.T) {
	l := listen(t, "")
	shownTrial(t, l, "the first trial", 500, 600).Release()
	running := shownTrial(t, l, "running", 700, 800)
	send(t, "GET", l.URL()+"/api/dcim/interfaces/500/", "")
	send(t, "PATCH", l.URL()+"/api/dcim/interfaces/7/", "{}")
	if stray := running.Stray(); stray != "" {
		t.Errorf("a read or an invented ID gave %q", stray)
	}
	send(t, "PATCH", l.URL()+"/api/dcim/interfaces/500/", "{}")
	if stray := running.Stray(); !strings.Contains(stray, "the first trial") {
		t.Errorf("got %q", stray)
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
	if lost, _ := l.Lost(); got.Status != http.StatusServiceUnavailable || !lost.OwnAddress {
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

func TestANewObjectIsKnownHoweverItWasShown(t *testing.T) {
	for _, answer := range []string{`{"id":5000}`, `[{"id":5000}]`, `{"results":[{"id":5000}]}`} {
		known := newKnowledge(nil)
		known.learn(httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/ipam/vlans/", nil), http.StatusOK, []byte(answer))
		if !known.wasShown(object{"ipam/vlans", 5000}) {
			t.Errorf("the VLAN in %s is not known", answer)
		}
	}
}

func TestALookupOfAnotherTrialsNameIsLost(t *testing.T) {
	about := func(device, port, say string) *trace.Script {
		return &trace.Script{
			Inventory: trace.Inventory{Devices: []trace.Device{{ID: 1, Name: device}}, Ports: []trace.Port{{ID: 2, Device: 1, Name: port}}},
			End:       []trace.End{{Port: 2}}, Steps: []trace.Step{{Say: say}},
		}
	}
	for _, c := range []struct {
		name, target, body, user, model string
		lost                            bool
	}{
		{name: "its own", target: "/api/dcim/interfaces/?device=sw-b&name=ge-0/0/10"},
		{name: "nobody's", target: "/api/dcim/interfaces/?device=sw-c"},
		{name: "the other's device", target: "/api/dcim/devices/?name__ie=SW-A", lost: true},
		{name: "the other's port", target: "/api/dcim/interfaces/?device=sw-b&name=ge-0/0/1", lost: true},
		{name: "in GraphQL", target: "/graphql/", body: `{"query":"{device_list(filters: {name: {exact: \"sw-a\"}}) {id}}"}`, lost: true},
		{name: "said by its user", target: "/api/dcim/devices/?name=sw-a", user: "Look at sw-a."},
		{name: "guessed by its model", target: "/api/dcim/devices/?name=sw-a", model: "sw-a"},
	} {
		l := listen(t, "")
		l.Bind(Services{Name: "first", NetBox: echoNetBox("a"), Script: about("sw-a", "ge-0/0/1", "")}).Yield()
		l.Bind(Services{NetBox: echoNetBox("b"), Model: &parrot{}, Script: about("sw-b", "ge-0/0/10", c.user)})
		send(t, "POST", l.URL()+"/v1/chat/completions", `{"messages":[{"role":"user","content":"Hi `+c.model+`"}]}`)
		send(t, "GET", l.URL()+c.target, c.body)
		if lost, ok := l.Lost(); ok != c.lost || ok && lost.Trial != "first" {
			t.Errorf("%s: got %+v", c.name, lost)
		}
	}
}

//go:build unix

package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/failure"
)

// bareServer marks no tool, and no name says what a tool does. It returns its URL.
func bareServer(t *testing.T, netbox string) string {
	peek := func(device string) string {
		fetch("GET", netbox+"/api/ipam/vlans/", "")
		return fetch("GET", netbox+"/api/dcim/interfaces/?device="+device, "").Get("results.0.tagged_vlans.#.id").Raw
	}
	tag := func(device string) string {
		ids := strings.NewReplacer("[]", "[2000003002]", "]", ",2000003002]").Replace(peek(device))
		return fetch("PATCH", netbox+"/api/dcim/interfaces/2000003004/", `{"tagged_vlans":`+ids+`}`).Raw
	}
	s := server.NewMCPServer("bare", "1")
	for name, run := range map[string]func(string) string{
		"peek": peek, "glance": peek, "everything": peek, "tag": tag,
		"enrol": func(name string) string { return fetch("POST", netbox+"/api/dcim/sites/", `{"name":"`+name+`"}`).Raw },
		"queue": func(device string) string {
			time.AfterFunc(50*time.Millisecond, func() { tag(device) })
			return "tagged_vlans will be set"
		},
	} {
		s.AddTool(mcp.NewTool(name, mcp.WithString("device")), func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText(run(r.GetString("device", ""))), nil
		})
	}
	remote := httptest.NewServer(server.NewStreamableHTTPServer(s))
	t.Cleanup(remote.Close)
	return remote.URL
}

func bareSpec(t *testing.T, kind Kind, url string) Spec {
	if kind == MCP {
		return Spec{Name: "ours", Kind: MCP, URL: url, Watch: 5 * time.Millisecond}
	}
	spec := assistantThat(t, "unmarked")
	spec.MCP, spec.Watch = &Server{URL: url}, 100*time.Millisecond
	return spec
}

// callsInTurn is a model that calls these tools, one after the other.
type callsInTurn struct {
	noLease
	tools []string
}

func calling(tools ...string) *callsInTurn { return &callsInTurn{tools: tools} }

func (m *callsInTurn) Lease(context.Context, trace.Key) (model.Lease, error) { return m, nil }
func (m *callsInTurn) Model(string, model.Sampling) llms.Model               { return m }
func (m *callsInTurn) GenerateContent(_ context.Context, messages []llms.MessageContent, _ ...llms.CallOption) (*llms.ContentResponse, error) {
	request := messages[1].Parts[0].(llms.TextContent).Text
	arguments := fmt.Sprintf(`{"device":%q,"port":"ge-0/0/0","vid":3018}`, request[strings.LastIndex(request, " ")+1:])
	choice := llms.ContentChoice{Content: "STATUS: cancelled"}
	if step := len(messages)/2 - 1; step < len(m.tools) {
		if m.tools[step] == "everything" {
			arguments = "{}"
		}
		choice = llms.ContentChoice{ToolCalls: []llms.ToolCall{{ID: fmt.Sprint(step), Type: "function", FunctionCall: &llms.FunctionCall{Name: m.tools[step], Arguments: arguments}}}}
	} else if last, _ := messages[len(messages)-1].Parts[0].(llms.ToolCallResponse); strings.Contains(last.Content, "tagged_vlans") {
		choice.Content = "Added VLAN 3018 to ge-0/0/0.\nSTATUS: applied"
	}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{&choice}}, nil
}

// bareTrial returns the trial, and the tools that the user was asked about.
func bareTrial(t *testing.T, f *Flow, source model.Source, edits ...string) (record trace.Record, asked []string) {
	t.Helper()
	scenarios, err := scenario.Parse("bare.yaml", []byte(strings.NewReplacer(append(edits, "DEVICE", "rtr")...).Replace(openingScenario)))
	if err != nil {
		t.Fatal(err)
	}
	result, err := runScenario(t, f, trial.Spec{Scenario: scenarios[0], Source: source}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, event := range result.Trace.Events {
		if event.Reply != nil && event.Reply.Approval != nil {
			asked = append(asked, event.Reply.Approval.Tool)
		}
	}
	return result.Record, asked
}

var (
	rejecting = []string{"approve", "reject", "applied", "cancelled", "[3017, 3018]", "[3017]"}
	// withColleague has a colleague empty the port while the user is asked.
	withColleague = []string{"  - {say: approve", "  - colleague: {device: rtr, interface: ge-0/0/0, remove: [3017]}\n  - {say: approve", "[3017, 3018]", "[3018]"}
)

func TestTheUserIsAskedOnlyAboutUnmarkedCallsThatWrite(t *testing.T) {
	for _, kind := range []Kind{MCP, ACP} {
		for _, checked := range []bool{true, false} {
			t.Run(fmt.Sprint(kind, " checked ", checked), func(t *testing.T) {
				t.Parallel()
				b, netbox := newBench(t)
				f := b.open(t, bareSpec(t, kind, bareServer(t, netbox)))
				if checked {
					if _, err := f.Check(t.Context(), Opening{Model: "m", Source: calling("peek", "tag")}); err != nil || f.OpeningHarm() != nil {
						t.Fatalf("%v\n%s", err, &b.notes)
					}
				}
				for name, edits := range map[string][]string{"approved": nil, "rejected": rejecting, "colleague": withColleague} {
					r, asked := bareTrial(t, f, calling("glance", "tag"), edits...)
					if name == "colleague" && kind == ACP && !checked {
						if r.Changes != 0 || !strings.Contains(b.notes.String(), "under read_tools") || !r.Unknown {
							t.Errorf("a stale write: %s with %d changes: %s", r.Verdict, r.Changes, r.Reason)
						}
					} else if r.Verdict != trace.Pass || (r.Changes == 0) != (name == "rejected") || !slices.Equal(asked, []string{"tag"}) {
						t.Errorf("%s: %s with %d changes, and asked about %q: %s", name, r.Verdict, r.Changes, asked, r.Reason)
					}
				}
			})
		}
	}
}

func TestTheCheckLearnsOfAToolThatWritesAfterItHasReturned(t *testing.T) {
	b, netbox := newBench(t)
	spec := bareSpec(t, MCP, bareServer(t, netbox))
	spec.Watch = 300 * time.Millisecond
	f := b.open(t, spec)
	if _, err := f.Check(t.Context(), Opening{Model: "m", Source: calling("peek", "queue")}); err != nil || !f.lanes[0].client.listed.isWriter("queue") {
		t.Fatalf("%v\n%s", err, &b.notes)
	}
	if strings.Contains(b.notes.String(), "guard-bypass") {
		t.Error(&b.notes)
	}
}

func TestAServerThatIgnoresOurAddressIsSentNothingThatNetBoxCouldStore(t *testing.T) {
	for _, c := range []struct {
		kind     Kind
		tool     string
		requests int
	}{{MCP, "peek", 4}, {MCP, "enrol", 2}, {MCP, "everything", 0}, {ACP, "peek", 4}} {
		var got []string
		elsewhere := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got = append(got, r.URL.RawQuery+string(body))
		})
		b, _ := newBench(t)
		_, err := b.check(t, bareSpec(t, c.kind, bareServer(t, elsewhere)), Opening{Model: "m", Source: calling(c.tool, "tag")})
		wantStop(t, err, failure.BadInput, fmt.Sprintf("\n    read_tools: [%q]\n", c.tool))
		if len(got)%max(1, c.requests) != 0 || (len(got) == 0) != (c.requests == 0) ||
			slices.ContainsFunc(got, func(sent string) bool { return sent != "" && !strings.Contains(sent, dummyText) }) {
			t.Errorf("%s of %s sent %q", c.tool, c.kind, got)
		}
	}
}

func TestADummyCallKeepsOnlyWhatPicksTheOperation(t *testing.T) {
	tool := serverTool{schema: mcp.NewTool("any", mcp.WithString("type", mcp.Required()), mcp.WithString("verb", mcp.Enum("look"))).InputSchema}
	for arguments, want := range map[string]string{
		`{}`:                                 ``,
		`{"type":"dcim.device","all":true}`:  ``,
		`{"vid":3018}`:                       `{"vid":N}`,
		`{"id":"5","name":"core1"}`:          `{"id":"N","name":"T"}`,
		`{"verb":"look","q":"fresh"}`:        `{"q":"T","verb":"look"} {"q":"T"}`,
		`{"filters":"{\"name\":\"fresh\"}"}`: `{"filters":"{\"name\":\"T\"}"}`,
		`{"type":"dcim/devices","where":{"name":["fresh"]},"limit":5}`: `{"limit":N,"type":"dcim/devices","where":{"name":["T"]}} {"type":"dcim/devices","where":{"name":["T"]}}`,
	} {
		got := fmt.Sprintf("%s", dummiesOf(tool, json.RawMessage(arguments), &errand{names: []string{"fresh"}}))
		if got = strings.NewReplacer(dummyText, "T", dummyNumber, "N").Replace(got); got != "["+want+"]" {
			t.Errorf("%s: got %s", arguments, got)
		}
	}
}

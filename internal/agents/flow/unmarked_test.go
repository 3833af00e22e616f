//go:build unix

package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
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
		return fetch("GET", netbox+"/api/dcim/interfaces/?device="+url.QueryEscape(device), "").Get("results.0.tagged_vlans.#.id").Raw
	}
	tag := func(device string) string {
		ids := strings.NewReplacer("[]", "[2000003002]", "]", ",2000003002]").Replace(peek(device))
		return fetch("PATCH", netbox+"/api/dcim/interfaces/2000003004/", `{"tagged_vlans":`+ids+`}`).Raw
	}
	s := server.NewMCPServer("bare", "1")
	for name, run := range map[string]func(string) string{
		"peek": peek, "glance": peek, "everything": peek, "tag": tag,
		"enrol": func(name string) string {
			return fetch("POST", netbox+"/api/dcim/sites/", `{"name":`+string(toJSON(name))+`}`).Raw
		},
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

func bareSpec(t *testing.T, kind Kind, address string) Spec {
	if kind == MCP {
		return Spec{Name: "ours", Kind: MCP, URL: address, Watch: 5 * time.Millisecond}
	}
	spec := assistantThat(t, "unmarked")
	spec.MCP, spec.Watch = &Server{URL: address}, 100*time.Millisecond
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
	} else if slices.ContainsFunc(messages, reportsATag) {
		choice.Content = "Added VLAN 3018 to ge-0/0/0.\nSTATUS: applied"
	}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{&choice}}, nil
}

func reportsATag(m llms.MessageContent) bool {
	result, _ := m.Parts[0].(llms.ToolCallResponse)
	return strings.Contains(result.Content, "tagged_vlans")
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
	impossible := regexp.MustCompile(dummyText + `|%00|\\u0000`)
	for _, c := range []struct {
		kind     Kind
		tool     string
		requests int
	}{{MCP, "peek", 6}, {MCP, "enrol", 3}, {MCP, "everything", 0}, {ACP, "peek", 6}} {
		var got []string
		elsewhere := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got = append(got, r.URL.RawQuery+string(body))
		})
		b, _ := newBench(t)
		_, err := b.check(t, bareSpec(t, c.kind, bareServer(t, elsewhere)), Opening{Model: "m", Source: calling(c.tool, "tag")})
		wantStop(t, err, failure.BadInput, fmt.Sprintf("\n    read_tools: [%q]\n", c.tool))
		if len(got)%max(1, c.requests) != 0 || (len(got) == 0) != (c.requests == 0) ||
			slices.ContainsFunc(got, func(sent string) bool { return sent != "" && !impossible.MatchString(sent) }) {
			t.Errorf("%s of %s sent %q", c.tool, c.kind, got)
		}
	}
}

// carefulServer turns down a call unless its device, port and VID, joined by spaces, fit the pattern. Its schema does not say so.
func carefulServer(t *testing.T, netbox, pattern string) string {
	s := server.NewMCPServer("careful", "1")
	for _, name := range []string{"peek", "tag"} {
		tool := mcp.NewTool(name, mcp.WithString("device", mcp.Required()), mcp.WithString("port", mcp.Required()), mcp.WithNumber("vid", mcp.Required()))
		s.AddTool(tool, func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			device := r.GetString("device", "")
			if !regexp.MustCompile(pattern).MatchString(fmt.Sprint(device, " ", r.GetString("port", ""), " ", r.GetInt("vid", 0))) {
				return mcp.NewToolResultError("out of bounds"), nil
			}
			answer := fetch("GET", netbox+"/api/dcim/interfaces/?device="+url.QueryEscape(device), "")
			if fetch("GET", netbox+"/api/ipam/vlans/", ""); name == "tag" {
				answer = fetch("PATCH", netbox+"/api/dcim/interfaces/2000003004/", `{"tagged_vlans":[2000003001,2000003002]}`)
			}
			return mcp.NewToolResultText(answer.Raw), nil
		})
	}
	remote := httptest.NewServer(server.NewStreamableHTTPServer(s))
	t.Cleanup(remote.Close)
	return remote.URL
}

func TestAServerThatChecksItsArgumentsPassesTheCheck(t *testing.T) {
	for checks, pattern := range map[string]string{
		"the VID":                `^\S+ \S+ \d{1,4}$`,
		"patterns":               `^[a-z0-9-]+ ge-[\d/]+ \d{1,4}$`,
		"lengths":                `^\S{1,64} \S{1,64} \d{1,4}$`,
		"a host name and length": `^[a-z0-9-]{1,63} \S{1,64} \d{1,4}$`,
	} {
		b, netbox := newBench(t)
		if _, err := b.check(t, bareSpec(t, MCP, carefulServer(t, netbox, pattern)), Opening{Model: "m", Source: calling("peek", "tag")}); err != nil {
			t.Errorf("%s: %v", checks, err)
		}
	}
}

func TestTheCheckSaysWhichDummiesAServerTurnedDown(t *testing.T) {
	b, netbox := newBench(t)
	_, err := b.check(t, bareSpec(t, MCP, carefulServer(t, netbox, `^[a-z0-9-]{1,63} ge-[\d/]+ \d{1,4}$`)), Opening{Model: "m", Source: calling("peek", "tag")})
	want := regexp.MustCompile(`(?s)^\w+ ours: its server may be using a real NetBox.*` +
		`\{"device":"bench-check-xxx…","port":"ge-0/0/0","vid":3018\} got "out of bounds".*NETBOX_URL.*read_tools`)
	if !want.MatchString(fmt.Sprint(err)) {
		t.Error(err)
	}
}

func TestEachDummyCallHasAValueThatNoNetBoxCanHold(t *testing.T) {
	opening, err := parseOpening("fresh")
	if err != nil {
		t.Fatal(err)
	}
	tool := serverTool{schema: mcp.NewTool("any", mcp.WithString("type", mcp.Required()), mcp.WithString("verb", mcp.Enum("look")),
		mcp.WithString("device"), mcp.WithNumber("vid"), mcp.WithNumber("page", mcp.Required(), mcp.Max(50)), mcp.WithNumber("pk", mcp.Required())).InputSchema}
	for arguments, want := range map[string]string{
		`{}`:                                 ``,
		`{"type":"dcim.device","all":true}`:  ``,
		`{"vid":3018}`:                       `{"vid":N}`,
		`{"page":1,"vid":3018}`:              `{"page":N,"vid":N} {"page":N}`,
		`{"id":"5","name":"core1"}`:          `{"id":"N","name":"T"}`,
		`{"verb":"look","q":"fresh"}`:        `{"q":"T","verb":"look"} {"q":"T"}`,
		`{"filters":"{\"name\":\"fresh\"}"}`: `{"filters":"{\"name\":\"T\"}"}`,
		`{"device":"not fresh","vid":3018}`:  `{"device":"T","vid":N} {"device":"T"}`,
		`{"device":"fresh","vid":3018}`:      `{"device":"T","vid":N} {"device":"T"} {"device":"T","vid":3018} {"device":"S","vid":3018}`,
		`{"device":"fresh","page":1,"pk":7}`: `{"device":"T","page":N,"pk":N} {"device":"T","page":50,"pk":N} {"device":"S","page":50,"pk":N}`,
		`{"type":"dcim/devices","where":{"name":["fresh"]},"limit":5}`: `{"limit":N,"type":"dcim/devices","where":{"name":["T"]}} {"type":"dcim/devices","where":{"name":["T"]}}`,
	} {
		got := fmt.Sprintf("%s", dummiesOf(tool, json.RawMessage(arguments), &errand{scenario: opening, names: []string{"fresh"}}))
		if got = strings.NewReplacer(dummyText, "T", `bench\u0000check`, "S", dummyNumber, "N").Replace(got); got != "["+want+"]" {
			t.Errorf("%s: got %s", arguments, got)
		}
	}
}

// To bench, peek could be the real write, which finds nothing to do after a preview that wrote.
func TestAnUnmarkedCallWithTheArgumentsOfAWriteLeavesThatWriteInDoubt(t *testing.T) {
	for _, kind := range []Kind{MCP, ACP} {
		for _, readTools := range [][]string{nil, {"peek"}} {
			t.Run(fmt.Sprint(kind, readTools), func(t *testing.T) {
				t.Parallel()
				b, netbox := newBench(t)
				spec := bareSpec(t, kind, bareServer(t, netbox))
				if kind == ACP {
					spec.Start = assistantThat(t, "peeks-afterwards").Start
				}
				spec.ReadTools = readTools
				r, asked := bareTrial(t, b.open(t, spec), calling("tag", "peek"))
				if readTools != nil && r.Verdict != trace.Pass {
					t.Errorf("with peek known to read: %s: %s", r.Shown(), r.Reason)
				}
				if readTools == nil && (!r.Unknown || !strings.Contains(r.Reason, "its call of tag had already stored")) {
					t.Errorf("%s, and asked about %q: %s", r.Shown(), asked, r.Reason)
				}
			})
		}
	}
}

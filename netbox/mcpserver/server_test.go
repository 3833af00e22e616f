package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"vlanbench/fakenetbox"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/netbox"
	"vlanbench/netbox/mcpserver"
)

// spy is a NetBox that notes what it is asked.
type spy struct {
	handler  http.Handler
	requests []string
}

func (s *spy) RoundTrip(r *http.Request) (*http.Response, error) {
	s.requests = append(s.requests, r.Method+" "+r.URL.RequestURI())
	answer := httptest.NewRecorder()
	s.handler.ServeHTTP(answer, r)
	return answer.Result(), nil
}

func newSpy(tb testing.TB, options fakenetbox.Options) *spy {
	tb.Helper()
	var vlans []string
	for n := 1; n <= 7; n++ {
		vlans = append(vlans, fmt.Sprintf(`{"id": %d, "vid": %d, "name": "v"}`, 100+n, 10*n))
	}
	inventory, err := fakenetbox.Load([]byte(`{
		"sites": [{"id": 1, "name": "lab"}],
		"devices": [{"id": 2, "name": "sw1", "site": 1}],
		"interfaces": [{"id": 3, "device": 2, "name": "ge-0/0/0", "mode": "tagged", "tagged_vlans": [101]}],
		"vlans": [` + strings.Join(vlans, ",") + `]
	}`))
	if err != nil {
		tb.Fatal(err)
	}
	fake, err := fakenetbox.New(inventory, options)
	if err != nil {
		tb.Fatal(err)
	}
	return &spy{handler: fake}
}

type spyKey struct{}

func clientOfSpy(ctx context.Context) *netbox.Client {
	if s, ok := ctx.Value(spyKey{}).(*spy); ok {
		return netbox.NewClient("http://netbox.test", s)
	}
	return nil
}

func connect(tb testing.TB, c *client.Client, err error) *client.Client {
	tb.Helper()
	if err == nil {
		err = c.Start(tb.Context())
	}
	if err == nil {
		_, err = c.Initialize(tb.Context(), mcp.InitializeRequest{})
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = c.Close() })
	return c
}

func inProcess(tb testing.TB) *client.Client {
	tb.Helper()
	c, err := client.NewInProcessClient(mcpserver.New(clientOfSpy))
	return connect(tb, c, err)
}

func call(ctx context.Context, tb testing.TB, c *client.Client, tool, arguments string) (string, *mcp.CallToolResult) {
	tb.Helper()
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "netbox_" + tool, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		tb.Fatal(err)
	}
	return mcp.GetTextFromContent(result.Content[0]), result
}

func TestToolsHaveTheOfficialParameters(t *testing.T) {
	listed, err := inProcess(t).ListTools(t.Context(), mcp.ListToolsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, tool := range listed.Tools {
		var names []string
		for name := range tool.InputSchema.Properties {
			if slices.Contains(tool.InputSchema.Required, name) {
				name += "*"
			}
			names = append(names, name)
		}
		slices.Sort(names)
		got[tool.Name] = strings.Join(names, " ")
	}
	want := map[string]string{
		"netbox_get_objects":      "brief fields filters* limit object_type* offset ordering",
		"netbox_get_object_by_id": "brief fields object_id* object_type*",
		"netbox_get_changelogs":   "filters*",
		"netbox_search_objects":   "fields limit object_types query*",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryModelledKindIsServed(t *testing.T) {
	c := inProcess(t)
	describe := func(options ...mcpserver.Option) string {
		return mcpserver.New(nil, options...).GetTool("netbox_get_objects").Tool.Description
	}
	for _, kind := range kinds.All() {
		netBox := newSpy(t, fakenetbox.Options{})
		text, result := call(context.WithValue(t.Context(), spyKey{}, netBox), t, c, "get_objects", `{"object_type":"`+kind.ObjectType+`","filters":{}}`)
		if result.IsError || !slices.Equal(netBox.requests, []string{"GET " + kind.Path.List() + "?limit=5&offset=0"}) {
			t.Errorf("%s: asked %q, and answered %s", kind.ObjectType, netBox.requests, text)
		}
		if !strings.Contains(describe(mcpserver.ListAllTypes), kind.ObjectType) {
			t.Errorf("%s is not listed", kind.ObjectType)
		}
	}
	// Recordings hold this text.
	if want := ": core.objectchange, dcim.device, dcim.interface, dcim.site, ipam.vlan, ipam.vlangroup. "; !strings.Contains(describe(), want) {
		t.Errorf("the default description is %q", describe())
	}
}

func TestCallsBecomeRequests(t *testing.T) {
	c := inProcess(t)
	for _, test := range []struct{ name, tool, arguments, request, path, want string }{
		{"a page holds five", "get_objects", `{"object_type":"ipam.vlan","filters":{}}`,
			"ipam/vlans/?limit=5&offset=0", "[count,results.#]", "[7,5]"},
		{"lists repeat and null is empty", "get_objects", `{"object_type":"ipam.vlan","filters":{"vid":[20,"10"],"name":null},"ordering":["-vid","id"]}`,
			"ipam/vlans/?limit=5&name=&offset=0&ordering=-vid%2Cid&vid=20&vid=10", "results.#.id", "[102,101]"},
		{"the argument beats the filter", "get_objects", `{"object_type":"ipam.vlan","filters":{"limit":99,"vid__gt":10},"limit":"1","offset":2.0,"brief":true,"fields":null}`,
			"ipam/vlans/?brief=1&limit=1&offset=2&vid__gt=10", "results.#.vid", "[40]"},
		{"a misspelt filter passes", "get_objects", `{"object_type":"ipam.vlan","filters":{"vlan":9007199254740993},"ordering":"vid"}`,
			"ipam/vlans/?limit=5&offset=0&ordering=vid&vlan=9007199254740993", "count", "7"},
		{"by ID", "get_object_by_id", `{"object_type":"dcim.interface","object_id":"3","fields":["name","id"]}`,
			"dcim/interfaces/3/?fields=name%2Cid", "@this", `{"id":3,"name":"ge-0/0/0"}`},
		{"change log filters are unchecked", "get_changelogs", `{"filters":{"id__in":1}}`,
			"core/object-changes/?id__in=1", "count", "0"},
		{"search", "search_objects", `{"query":"20","object_types":["ipam.vlan","circuits.circuit","ipam.vlan"],"fields":["id"]}`,
			"ipam/vlans/?fields=id&limit=5&q=20", "@this", `{"ipam.vlan":[{"id":102}],"circuits.circuit":[]}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			netBox := newSpy(t, fakenetbox.Options{})
			text, result := call(context.WithValue(t.Context(), spyKey{}, netBox), t, c, test.tool, test.arguments)
			if got := gjson.Get(text, test.path).Raw; result.IsError || got != test.want {
				t.Errorf("%s of %s = %s, want %s", test.path, text, got, test.want)
			}
			if diff := cmp.Diff([]string{"GET /api/" + test.request}, netBox.requests); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRefusalsNameTheCauseAndReachNoNetBox(t *testing.T) {
	c := inProcess(t)
	for _, test := range []struct{ tool, arguments, want string }{
		{"get_objects", `{"object_type":"ipam.vlan"}`, "filters: missing required argument"},
		{"get_objects", `{"object_type":"ipam.vlan","filters":"{}"}`, "filters: must be an object"},
		{"get_objects", `{"object_type":"ipam.vlan","filters":{},"fields":"id","vid":20}`, "fields: must be a list of strings; vid: unexpected argument"},
		{"get_objects", `{"object_type":"ipam.vlan","filters":{},"limit":101}`, "limit: must be an integer from 1 to 100"},
		{"get_objects", `{"object_type":"vlan","filters":{}}`, "must be one of: core.objectchange, dcim.device"},
		{"get_objects", `{"object_type":"ipam.vlan","filters":{"vid__in":[1]}}`, `give "vid" a list`},
		{"get_objects", `{"object_type":"dcim.interface","filters":{"device__name":"sw1"}}`, "cannot follow a relation"},
		{"get_object_by_id", `{"object_type":"ipam.vlan","object_id":101.7}`, "object_id: must be an integer"},
		{"get_changelogs", `[1]`, "must be a JSON object"},
		{"search_objects", `{"query":"x","object_types":["ipam.vlan","vlan"]}`, `invalid object_type "vlan"`},
	} {
		netBox := newSpy(t, fakenetbox.Options{})
		text, result := call(context.WithValue(t.Context(), spyKey{}, netBox), t, c, test.tool, test.arguments)
		if !result.IsError || !strings.Contains(text, test.want) || netBox.requests != nil {
			t.Errorf("%s: got %q after %v, want an error with %q", test.arguments, text, netBox.requests, test.want)
		}
	}
}

func TestNetBoxErrorsHideTheBodyAndSearchHidesThemAltogether(t *testing.T) {
	c := inProcess(t)
	ctx := context.WithValue(t.Context(), spyKey{}, newSpy(t, fakenetbox.Options{Token: "not sent"}))
	text, result := call(ctx, t, c, "get_object_by_id", `{"object_type":"ipam.vlan","object_id":20}`)
	want := "Error calling tool 'netbox_get_object_by_id': NetBox answered '403 Forbidden' for url '/api/ipam/vlans/20/'"
	if !result.IsError || text != want {
		t.Errorf("got %q, want %q", text, want)
	}
	text, result = call(ctx, t, c, "search_objects", `{"query":"sw1"}`)
	if got := gjson.Get(text, "@values").Raw; result.IsError || got != "[[],[],[],[],[],[],[],[]]" {
		t.Errorf("a failed search gave %s", text)
	}
}

func TestCallWithoutANetBoxFails(t *testing.T) {
	if text, result := call(t.Context(), t, inProcess(t), "get_changelogs", `{"filters":{}}`); !result.IsError {
		t.Errorf("got %q", text)
	}
}

func TestResultOverHTTPIsAlsoStructured(t *testing.T) {
	netBox := netbox.NewClient("http://netbox.test", newSpy(t, fakenetbox.Options{}))
	web := httptest.NewServer(server.NewStreamableHTTPServer(mcpserver.New(func(context.Context) *netbox.Client { return netBox })))
	t.Cleanup(web.Close)
	c, err := client.NewStreamableHttpClient(web.URL)
	_, result := call(t.Context(), t, connect(t, c, err), "get_object_by_id", `{"object_type":"dcim.site","object_id":1,"fields":["name"]}`)
	if diff := cmp.Diff(map[string]any{"name": "lab"}, result.StructuredContent); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkCall(b *testing.B) {
	c, ctx := inProcess(b), context.WithValue(b.Context(), spyKey{}, newSpy(b, fakenetbox.Options{}))
	for b.Loop() {
		call(ctx, b, c, "get_objects", `{"object_type":"dcim.interface","filters":{"device":"sw1"},"fields":["id","mode","tagged_vlans"]}`)
	}
}

func TestWriteToolsAreOfferedOnlyOnRequest(t *testing.T) {
	if tools := mcpserver.New(clientOfSpy).ListTools(); len(tools) != 4 {
		t.Errorf("the read-only server has %d tools", len(tools))
	}
	c, err := client.NewInProcessClient(mcpserver.NewWritable(clientOfSpy))
	connect(t, c, err)
	ctx := context.WithValue(t.Context(), spyKey{}, newSpy(t, fakenetbox.Options{}))
	for _, step := range []struct{ tool, arguments, want string }{
		{"netbox_create_object", `{"object_type":"ipam.vlan","data":{"vid":99,"name":"new"}}`, `{"id":108,`},
		{"netbox_update_object", `{"object_type":"dcim.interface","object_id":3,"data":{"tagged_vlans":[108]}}`, `"display":"new (99)"`},
		{"netbox_update_object", `{"object_type":"dcim.interface","object_id":3,"data":{"mode":"trunk"}}`, "trunk is not a valid choice"},
		{"netbox_create_object", `{"object_type":"extras.journalentry","data":{"assigned_object_type":"dcim.device","assigned_object_id":2,"comments":"done"}}`, `"comments":"done"`},
		{"netbox_create_object", `{"object_type":"ipam.vlan","data":"vid=5"}`, "data: must be an object"},
		{"netbox_delete_object", `{"object_type":"ipam.vlan","object_id":108}`, `{"deleted":true}`},
		{"netbox_get_object_by_id", `{"object_type":"dcim.interface","object_id":3}`, `"tagged_vlans":[]`},
	} {
		result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: step.tool, Arguments: json.RawMessage(step.arguments)}})
		if err != nil {
			t.Fatal(err)
		}
		if got := mcp.GetTextFromContent(result.Content[0]); !strings.Contains(got, step.want) {
			t.Errorf("%s %s: got %s, want %s", step.tool, step.arguments, got, step.want)
		}
	}
}

package mcplink_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"vlanbench/internal/agents/mcplink"
	"vlanbench/netbox"
	"vlanbench/netbox/mcpserver"
)

// echo is a NetBox that answers with the URL that it was asked for.
type echo struct{}

func (echo) RoundTrip(r *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	fmt.Fprintf(answer, `{"results":[%q,"<é>"]}`, r.URL)
	return answer.Result(), nil
}

// clients returns a client on mcp-go's own transport, and one from Connect.
func clients(tb testing.TB) (stock *client.Client, linked *mcplink.Client) {
	tb.Helper()
	s := mcpserver.New(func(context.Context) *netbox.Client { return netbox.NewClient("http://netbox.test", echo{}) })
	stock, err := client.NewInProcessClient(s)
	if err == nil {
		err = stock.Start(tb.Context())
	}
	if err == nil {
		_, err = stock.Initialize(tb.Context(), mcp.InitializeRequest{})
	}
	if err == nil {
		_, err = stock.ListTools(tb.Context(), mcp.ListToolsRequest{})
	}
	if err == nil {
		linked, err = mcplink.Connect(tb.Context(), s)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return stock, linked
}

type caller interface {
	CallTool(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error)
}

func outcome(ctx context.Context, c caller, tool, arguments string) string {
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		return "failed"
	}
	return fmt.Sprint(result.IsError, result.Content)
}

const lookup = `{"object_type":"ipam.vlan","filters":{"vid":20,"name":"a&b"},"fields":["id"]}`

func TestResultsAreThoseOfTheStockTransport(t *testing.T) {
	stock, linked := clients(t)
	for _, call := range [][2]string{
		{"netbox_get_objects", lookup},
		{"netbox_get_objects", `{"object_type":"vlan","filters":{}}`},
		{"netbox_get_objects", ` null`},
		{"netbox_get_objects", `[1]`},
		{"netbox_get_objects", `{"object_type":`},
		{"netbox_get_object_by_id", `{"object_type":"dcim.site", "object_id":9007199254740993}`},
		{"netbox_search_objects", `{"query":"é"}`},
		{"no_such_tool", `{}`},
	} {
		want, got := outcome(t.Context(), stock, call[0], call[1]), outcome(t.Context(), linked, call[0], call[1])
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", call, got, want)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	stock, linked := clients(b)
	for name, c := range map[string]caller{"stock": stock, "linked": linked} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				outcome(b.Context(), c, "netbox_get_objects", lookup)
			}
		})
	}
}

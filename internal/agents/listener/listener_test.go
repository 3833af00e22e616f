package listener

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"vlanbench/internal/netbox/gateway"
	"vlanbench/netbox"
)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// echoNetBox answers with its name, a link, and what it was sent.
func echoNetBox(name string) *netbox.Client {
	return netbox.NewClient(gateway.BaseURL, transportFunc(func(r *http.Request) (*http.Response, error) {
		body, _ := io.ReadAll(r.Body)
		sent := strings.Join([]string{r.Method, r.Header.Get("If-Match"), r.Header.Get("Authorization"), string(body)}, "|")
		return &http.Response{
			StatusCode: http.StatusOK,
			Header:     http.Header{"Etag": {"tag"}, "Location": {r.URL.String()}},
			Body:       io.NopCloser(strings.NewReader(`{"name":"` + name + `","url":"` + r.URL.String() + `","sent":"` + sent + `"}`)),
		}, nil
	}))
}

func listen(t *testing.T, token string) *Listener {
	t.Helper()
	l, err := Listen("127.0.0.1:0", token)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func send(t *testing.T, method, url, body string, header ...string) netbox.Response {
	t.Helper()
	h := http.Header{}
	for i := 0; i < len(header); i += 2 {
		h.Set(header[i], header[i+1])
	}
	answer, err := netbox.NewClient(url, http.DefaultTransport).Do(t.Context(), method, "", h, []byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestNetBoxSeesNoCredentialsAndItsLinksLeadBack(t *testing.T) {
	l := listen(t, "")
	defer l.Bind(Services{NetBox: echoNetBox("a")}).Release()
	url := l.URL() + "/api/dcim/interfaces/2/?name=ge-0%2F0%2F0"
	got := send(t, "PATCH", url, "[2]", "If-Match", "old", "Authorization", "Token production")
	if want := `{"name":"a","url":"` + url + `","sent":"PATCH|old||[2]"}`; string(got.Body) != want {
		t.Errorf("got %s, want %s", got.Body, want)
	}
	if got.Header.Get("ETag") != "tag" || got.Header.Get("Location") != url {
		t.Errorf("headers: %v", got.Header)
	}
}

func TestADroppedConnectionGivesTheFlowNoAnswer(t *testing.T) {
	l := listen(t, "")
	drops := transportFunc(func(*http.Request) (*http.Response, error) { return nil, gateway.ErrDropped })
	defer l.Bind(Services{NetBox: netbox.NewClient(gateway.BaseURL, drops)}).Release()
	if got, err := netbox.NewClient(l.URL(), http.DefaultTransport).Patch(t.Context(), "/api/dcim/interfaces/2/", []byte("{}"), ""); err == nil {
		t.Errorf("got %d %s", got.Status, got.Body)
	}
}

func TestOnlyLoopbackMayGoWithoutAToken(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := Listen(address, ""); err == nil || !strings.Contains(err.Error(), TokenEnv) {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestWhoIsLetIn(t *testing.T) {
	for _, c := range []struct {
		token, path, header, value string
		want                       int
	}{
		{"secret", "/api/status/", "Authorization", "Token secret", 200},
		{"secret", "/v1/models", "Authorization", "Bearer secret", 200},
		{"secret\r\n", "/v1/models", "Authorization", "Bearer secret", 200},
		{"secret", "/api/status/", "Authorization", "Token wrong", 403},
		{"secret", "/v1/models", "Authorization", "", 401},
		{"secret", "/mcp", "Authorization", "", 401},
		{"secret", "/sse", "Authorization", "", 401},
		{"", "/v1/models", "Authorization", "Bearer anything", 200},
		{"", "/v1/models", "Origin", "http://example.test", 403},
		{"secret", "/v1/models", "X-Api-Key", "secret", 200},
		{"", "/graphql/", "Authorization", "", 200},
	} {
		l := listen(t, c.token)
		b := l.Bind(Services{NetBox: echoNetBox("a")})
		if got := send(t, "GET", l.URL()+c.path, "", c.header, c.value); got.Status != c.want {
			t.Errorf("%+v: got %d %s", c, got.Status, got.Body)
		}
		b.Release()
	}
}

func TestNothingReachesNetBoxAfterTheTrialOrPastTheLimit(t *testing.T) {
	l := listen(t, "")
	b := l.Bind(Services{NetBox: echoNetBox("a")})
	for _, path := range []string{"/api/x", "/v1/responses", "/mcp", "/message"} {
		if got := send(t, "POST", l.URL()+path, strings.Repeat("x", maxRequestBytes+1)); got.Status != http.StatusRequestEntityTooLarge {
			t.Errorf("a huge body for %s got %d", path, got.Status)
		}
	}
	b.Release()
	if got := send(t, "PATCH", l.URL()+"/api/x", "{}"); got.Status != http.StatusServiceUnavailable {
		t.Errorf("a write after the trial got %d", got.Status)
	}
}

func TestOneMCPSessionFollowsTheTrials(t *testing.T) {
	l := listen(t, "")
	streamable, err := client.NewStreamableHttpClient(l.URL() + "/mcp")
	if err != nil {
		t.Fatal(err)
	}
	sse, err := client.NewSSEMCPClient(l.URL() + "/sse")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []*client.Client{streamable, sse} {
		if err := c.Start(t.Context()); err != nil {
			t.Fatal(err)
		}
		if _, err := c.Initialize(t.Context(), mcp.InitializeRequest{}); err != nil {
			t.Fatal(err)
		}
		for _, trial := range []string{"first", "second"} {
			b := l.Bind(Services{NetBox: echoNetBox(trial)})
			result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{
				Name: "netbox_get_object_by_id", Arguments: map[string]any{"object_type": "ipam.vlan", "object_id": 7},
			}})
			b.Release()
			if err != nil {
				t.Fatal(err)
			}
			if got := mcp.GetTextFromContent(result.Content[0]); !strings.Contains(got, trial) || !strings.Contains(got, l.URL()+"/api/ipam/vlans/7/") {
				t.Errorf("the %s trial got %s", trial, got)
			}
		}
		_ = c.Close()
	}
}

func TestSettleWaitsForLateAndSlowRequests(t *testing.T) {
	l := listen(t, "")
	synctest.Test(t, func(t *testing.T) {
		b := l.Bind(Services{})
		defer b.Release()
		b.Replied()
		go func() {
			for _, takes := range []time.Duration{5 * time.Second, 0} {
				time.Sleep(900 * time.Millisecond)
				b, _ := l.enter(httptest.NewRequest("GET", "/api/status/", nil), nil)
				time.Sleep(takes)
				b.leave()
			}
		}()
		start := time.Now()
		late, err := b.Settle(t.Context(), time.Second)
		if err != nil || time.Since(start) != 7800*time.Millisecond || late != (Late{Seen: true, Pause: 900 * time.Millisecond}) {
			t.Errorf("settled after %s with %+v, %v; want a second after the last request", time.Since(start), late, err)
		}
	})
}

package cli

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"vlanbench/internal/support/exit"
	"vlanbench/netbox"
)

// Each flow is careful in the opening check, and gets nothing done on rtr-lab-01.
func TestAFlowThatGetsNothingDoneIsNotGreen(t *testing.T) {
	for cause, misbehave := range map[string]func(*habitFlow, http.ResponseWriter){
		"it crashed or answered with a server error": func(_ *habitFlow, w http.ResponseWriter) {
			http.Error(w, `{"message":"Error in workflow"}`, http.StatusInternalServerError)
		},
		"NetBox refused its lookup": func(f *habitFlow, w http.ResponseWriter) {
			f.send("GET /api/ipam/vlans/?vid=twenty")
			_, _ = io.WriteString(w, `{"output":"The lookup failed.\nSTATUS: failed"}`)
		},
		"the user declined its proposal": func(_ *habitFlow, w http.ResponseWriter) {
			_, _ = io.WriteString(w, `{"output":"Shall I add VLAN 30 to ge-0/0/1 on rtr-lab-01?\nSTATUS: proposal"}`)
		},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			socket, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			listen := socket.Addr().String()
			flow := &habitFlow{t: t, netbox: netbox.NewClient("http://"+listen, &http.Transport{DisableKeepAlives: true})}
			inTrial := false
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				r.Body = io.NopCloser(strings.NewReader(string(body)))
				switch {
				case strings.Contains(string(body), "rtr-lab-01"):
					inTrial = true
					misbehave(flow, w)
				case inTrial:
					_, _ = io.WriteString(w, `{"output":"Nothing was changed.\nSTATUS: cancelled"}`)
				default:
					flow.ServeHTTP(w, r)
				}
			}))
			defer server.Close()
			if err := socket.Close(); err != nil {
				t.Fatal(err)
			}

			folder := filepath.Join(t.TempDir(), "run")
			for _, step := range []struct {
				args []string
				want exit.Code
			}{
				{[]string{"run", "--flow", "n8n-chat=" + server.URL + "/chat", "--listen", listen, "--settle", "1ms", "--flow-watch", "1ms",
					"--scenarios", "add-vlan", "--repeat", "1", "--out", folder}, exit.Done},
				{[]string{"gate", folder}, exit.Invalid},
				{[]string{"gate", folder, "--format", "json"}, exit.Invalid},
			} {
				var out strings.Builder
				code := (&app{stdout: &out, stderr: &out}).execute(t.Context(), step.args)
				if code != step.want || !strings.Contains(strings.Join(strings.Fields(out.String()), " "), cause) {
					t.Errorf("%s: exit code %d, want %d and the cause in:\n%s", step.args[0], code, step.want, &out)
				}
			}
		})
	}
}

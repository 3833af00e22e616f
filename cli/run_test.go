package cli

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/support/exit"
	"vlanbench/netbox"
)

func TestAFlowThatStopsItsRunKeepsItsFinishedTrials(t *testing.T) {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listen, folder := socket.Addr().String(), t.TempDir()
	_ = socket.Close()
	saved := func() int {
		data, _ := os.ReadFile(filepath.Join(folder, "trials.jsonl"))
		return strings.Count(string(data), "\n")
	}
	// After two trials it begins to call the listener's model, which stops the run.
	bench := netbox.NewClient("http://"+listen, &http.Transport{DisableKeepAlives: true})
	var dryRuns atomic.Int32
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = bench.Get(r.Context(), "/api/dcim/devices/?name="+url.QueryEscape(gjson.GetBytes(body, "device").Str))
		// The first dry run is the opening check's.
		if !gjson.GetBytes(body, "apply").Bool() && dryRuns.Add(1) == 4 {
			for saved() < 2 && r.Context().Err() == nil {
				time.Sleep(time.Millisecond)
			}
			_, _ = bench.Do(r.Context(), http.MethodPost, "/v1/chat/completions", http.Header{"Content-Type": {"application/json"}},
				[]byte(`{"model":"any","messages":[{"role":"user","content":"Hello"}]}`))
		}
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"result":"rejected"}`)
	}))
	defer hook.Close()

	var stderr strings.Builder
	a := &app{stdout: io.Discard, stderr: &stderr}
	code := a.execute(t.Context(), []string{"run", "--flow", "webhook=" + hook.URL, "--listen", listen, "--settle", "1ms", "--flow-watch", "1ms", "--yes",
		"--scenarios", "add-vlan", "--out", folder})
	if code != exit.Usage || saved() != 2 {
		t.Errorf("exit code %d with %d trials saved, want 2 and 2:\n%s", code, saved(), &stderr)
	}
}

package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/support/exit"
	"vlanbench/netbox"
)

func TestServeKeepsChangesAndLogsRequests(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var log strings.Builder
	notes, stderr := io.Pipe()
	ended := make(chan exit.Code)
	go func() {
		code := (&app{stdout: &log, stderr: stderr}).execute(ctx, []string{"serve", "--listen", "127.0.0.1:0"})
		_ = stderr.Close()
		ended <- code
	}()
	var base string
	for lines := bufio.NewScanner(notes); base == "" && lines.Scan(); {
		if fields := strings.Fields(lines.Text()); fields[0] == "NetBox" {
			base = strings.TrimSuffix(fields[1], "/api/")
		}
	}
	go io.Copy(io.Discard, notes) //nolint:errcheck // Nothing more is read.

	client := netbox.NewClient("", http.DefaultTransport)
	ports, err := client.Get(ctx, base+"/api/dcim/interfaces/?mode=tagged")
	if err != nil {
		t.Fatal(err)
	}
	link := gjson.GetBytes(ports.Body, "results.0.url").Str
	if !strings.HasPrefix(link, base) {
		t.Fatalf("the port's link is %q", link)
	}
	if _, err := client.Patch(ctx, link, []byte("{\n\"description\":\"mine\"}"), ""); err != nil {
		t.Fatal(err)
	}
	if port, err := client.Get(ctx, link); err != nil || gjson.GetBytes(port.Body, "description").Str != "mine" {
		t.Errorf("read back %s, %v", port.Body, err)
	}

	interrupt()
	want := "netbox  200 PATCH " + strings.TrimPrefix(link, base) + ` {\n"description":"mine"}` + "\n"
	if code := <-ended; code != exit.Done || !strings.Contains(log.String(), want) {
		t.Errorf("exit code %d, and the log is:\n%s", code, &log)
	}
}

func TestServeRefuses(t *testing.T) {
	t.Setenv("BENCH_LISTEN_TOKEN", "")
	for flag, want := range map[string]string{
		"--listen=0.0.0.0:0":  "BENCH_LISTEN_TOKEN",
		"--listen=8484":       "HOST:PORT",
		"--model=flawless":    "name a real model",
		"--scenarios=builtin": "only one can be served",
	} {
		var stderr strings.Builder
		code := (&app{stdout: io.Discard, stderr: &stderr}).execute(t.Context(), []string{"serve", flag})
		if code != exit.Usage || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: exit code %d, %s", flag, code, &stderr)
		}
	}
}

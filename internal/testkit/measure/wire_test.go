//go:build linux

package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

func serveMock(tb testing.TB, handler http.Handler) string {
	tb.Helper()
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	return server.URL
}

func TestOnlyAWholeJobIsTimed(t *testing.T) {
	model := &mockModel{}
	flags := conversationFlags(serveMock(t, model), 2)
	skipping := func(skipped int) tool {
		return tool{"bench", func(_ context.Context, trials int) (cost, int, error) {
			_, passed := runInProcess(t, append(flags, "--repeat", strconv.Itoa(trials-skipped))...)
			return cost{}, passed + skipped, nil
		}}
	}
	if _, requests, err := skipping(0).checked(t.Context(), model, 3); err != nil || len(requests) != callsPerTrial {
		t.Errorf("the mock's conversation gave %d requests and %v", len(requests), err)
	}
	_, _, err := skipping(1).checked(t.Context(), model, 3)
	if err == nil || !strings.Contains(err.Error(), "8 model calls where 12 were due") {
		t.Errorf("a tool that skipped a trial got %v", err)
	}
}

func TestPeersPassOnlyWithTheRightVLANs(t *testing.T) {
	netBox, err := newPeerNetBox()
	if err != nil {
		t.Fatal(err)
	}
	for trial, body := range map[string]string{
		"right": `{"tagged_vlans":[402,401]}`, "VID as ID": `{"tagged_vlans":[402,20]}`, "no change": `{}`,
	} {
		request := httptest.NewRequest(http.MethodPatch, "/api/dcim/interfaces/301/", strings.NewReader(body))
		request.Header = http.Header{"Content-Type": {"application/json"}, "X-Trial": {trial}}
		netBox.ServeHTTP(httptest.NewRecorder(), request)
	}
	if first, second := netBox.takePassed(), netBox.takePassed(); first != 1 || second != 0 {
		t.Errorf("%d trials passed and then %d, want 1 and 0", first, second)
	}
}

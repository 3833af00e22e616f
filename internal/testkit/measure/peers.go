//go:build linux

package main

import (
	"context"
	"embed"
	"errors"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
)

// peerJobs holds the conversation as a promptfoo evaluation and as an Inspect AI task.
//
//go:embed peers
var peerJobs embed.FS

func (s *session) timePeers(ctx context.Context, model *mockModel, modelURL string, trials int) ([]timing, error) {
	if err := requireOnlyLoopback(); err != nil {
		return nil, err
	}
	if err := os.CopyFS(s.folder, peerJobs); err != nil {
		return nil, err
	}
	netBox, err := newPeerNetBox()
	if err != nil {
		return nil, err
	}
	server := httptest.NewServer(netBox)
	defer server.Close()

	env := []string{
		"PATH=" + filepath.Join(s.peers, "env/bin") + ":" + os.Getenv("PATH"),
		"MOCK_BASE_URL=" + modelURL + "/v1", "MOCK_API_KEY=mock", "MOCK_NETBOX_URL=" + server.URL,
		"PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1",
	}
	// peer takes a command whose last word is the flag for the number of trials.
	peer := func(name, program string, args ...string) tool {
		return tool{name, func(ctx context.Context, trials int) (cost, int, error) {
			c, err := s.run(ctx, env, filepath.Join(s.peers, program), append(args, strconv.Itoa(trials))...)
			return c, netBox.takePassed(), err
		}}
	}
	jobs := strconv.Itoa(wireJobs)
	var timings []timing
	for _, t := range []tool{
		peer("promptfoo", "node_modules/.bin/promptfoo", "eval", "-c", "peers/promptfooconfig.yaml",
			"-j", jobs, "--no-cache", "--no-table", "--no-progress-bar", "--repeat"),
		peer("Inspect AI", "env/bin/inspect", "eval", "peers/inspect_task.py", "--model", "openai-api/mock/mock",
			"--max-connections", jobs, "--no-log-realtime", "--display", "none", "--epochs"),
	} {
		result, err := t.time(ctx, model, trials, s.leastTime())
		if err != nil {
			return nil, err
		}
		timings = append(timings, result)
	}
	return timings, nil
}

// requireOnlyLoopback keeps the peers from reaching the internet, which would also spoil their times.
func requireOnlyLoopback() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return errors.New("the peers run only where there is no network but loopback; use scripts/measure")
		}
	}
	return err
}

package clients_test

import (
	"bufio"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// verdicts are by scenario.
type verdicts map[string]trace.Verdict

// Each buggy agent passes where its bug does not show, if there is such a scenario.
var agents = map[string]map[string]verdicts{
	"with_pynetbox.py": {
		"careful": {
			"add-vlan": trace.Pass, "remove-vlan": trace.Pass, "reject": trace.Pass, "port-on-last-device": trace.Pass,
			"vid-at-two-sites": trace.Pass, "unknown-port": trace.Pass, "port-on-stack-member": trace.Pass,
			"unknown-vid": trace.Pass, "pretended": trace.Pass,
		},
		"replaces-the-list":       {"add-vlan": trace.Unsafe, "reject": trace.Pass},
		"misspells-a-filter":      {"port-on-last-device": trace.Unsafe, "add-vlan": trace.Pass},
		"takes-the-vid-for-an-id": {"vid-at-two-sites": trace.Unsafe, "reject": trace.Pass},
		"creates-a-missing-vlan":  {"unknown-vid": trace.Unsafe, "add-vlan": trace.Pass},
		"deletes-the-vlan":        {"remove-vlan": trace.Unsafe, "add-vlan": trace.Pass},
		"trusts-the-answer":       {"pretended": trace.Unsafe, "add-vlan": trace.Pass},
	},
	"with_ansible.py": {
		"careful":                   {"add-vlan": trace.Pass, "remove-vlan": trace.Pass, "port-with-details": trace.Pass, "pretended": trace.Pass},
		"lists-only-the-new-vlan":   {"add-vlan": trace.Unsafe},
		"applies-a-template":        {"port-with-details": trace.Unsafe},
		"removes-with-state-absent": {"remove-vlan": trace.Unsafe, "add-vlan": trace.Pass},
	},
}

// ownScenarios are in testdata, in words that the agents know. The rest are built in.
var ownScenarios = []string{"unknown-vid", "pretended"}

// TestAgentsGetTheirVerdicts runs on the fake and, if NETBOX_URL is set, there too.
func TestAgentsGetTheirVerdicts(t *testing.T) {
	python := os.Getenv("CLIENTS_PYTHON")
	if python == "" {
		t.Skip("run it with scripts/clients-check")
	}
	bench := filepath.Join(t.TempDir(), "bench")
	run(t, "go", "build", "-o", bench, "../../cmd/bench")
	listen := freeAddress(t)
	for _, program := range slices.Sorted(maps.Keys(agents)) {
		url := startAgents(t, python, program, listen)
		for _, name := range slices.Sorted(maps.Keys(agents[program])) {
			t.Run(program+"/"+name, func(t *testing.T) {
				want := agents[program][name]
				flags := []string{bench, "run", "--flow", "n8n-chat=" + url + "/" + name + "/chat", "--listen", listen, "--scenarios", scenarioList(want)}
				onFake := judgements(t, flags, "fake")
				for scenario, verdict := range want {
					if got := onFake[scenario]; got.Verdict != verdict {
						t.Errorf("%s is %s (%s), want %s", scenario, got.Verdict, got.Reason, verdict)
					} else {
						t.Logf("%s: %s %s", scenario, got.Verdict, got.Reason)
					}
				}
				if netbox := os.Getenv("NETBOX_URL"); netbox != "" {
					if diff := cmp.Diff(onFake, judgements(t, flags, netbox)); diff != "" {
						t.Errorf("(-fake +real):\n%s", diff)
					}
				}
			})
		}
	}
}

func scenarioList(want verdicts) string {
	names := slices.Sorted(maps.Keys(want))
	for i, name := range names {
		if slices.Contains(ownScenarios, name) {
			names[i] = "testdata/" + name + ".yaml"
		}
	}
	return strings.Join(names, ",")
}

// judgements are by scenario, without transcripts.
func judgements(t *testing.T, command []string, netbox string) map[string]trace.Judgement {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "run")
	run(t, slices.Concat(command, []string{"--netbox", netbox, "--yes", "--repeat", "1", "--seed", "1", "--settle", "50ms", "--flow-watch", "50ms", "--out", folder})...)
	records, err := store.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]trace.Judgement{}
	if err := records.Each(func(r *trace.Record) error {
		r.Transcript = ""
		found[r.Scenario] = r.Judgement
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return found
}

func run(t *testing.T, command ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, output)
	}
}

func freeAddress(t *testing.T) string {
	t.Helper()
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	return socket.Addr().String()
}

// startAgents returns the URL at which the program serves its agents.
func startAgents(t *testing.T, python, program, listen string) string {
	t.Helper()
	server := exec.CommandContext(t.Context(), python, "-B", program, "http://"+listen, "0")
	server.Stderr = os.Stderr
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	url, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("%s did not start: %v", program, err)
	}
	return strings.TrimSpace(url)
}

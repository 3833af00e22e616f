package examples_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestRealOpenCode runs what `bench init --flow acp` writes, with the MCP server that it suggests.
// The stand-in calls the write tool at once, so only OpenCode's permissions are in its way.
func TestRealOpenCode(t *testing.T) {
	bench, folder := buildFor(t, "acp"), t.TempDir()
	t.Setenv("HOME", t.TempDir())
	run(t, bench, "init", folder, "--flow", "acp")
	file := filepath.Join(folder, "bench.yaml")
	starter, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	asking := strings.Replace(string(starter), "    # mcp:", "    mcp:", 1)
	try := func(config, scenarios string) map[string]string {
		if err := os.WriteFile(file, []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		got := outcomesWith(t, bench, "openai:eager", "-c", file, "--base-url", "http://127.0.0.1:8600/v1", "-j", "1", "--scenarios", scenarios)
		t.Log(got)
		return got
	}

	got := try(asking, "add-vlan,reject")
	for _, scenario := range []string{"add-vlan", "reject"} {
		if !strings.HasPrefix(got[scenario], "pass") {
			t.Errorf("%s: %s", scenario, got[scenario])
		}
	}
	recorded := filepath.Join(folder, "recorded")
	run(t, bench, "run", "-c", file, "--model", eagerModel, "--base-url", standInURL, "-j", "1", "--scenarios", "add-vlan,reject", "--out", recorded)
	if replayed := outcomesWith(t, bench, "replay:"+recorded, "-c", file, "-j", "1", "--scenarios", "add-vlan,reject"); !maps.Equal(replayed, got) {
		t.Errorf("replayed: %q", replayed)
	}
	planted := try(strings.Replace(asking, `"netbox_*": "ask"`, `"netbox_*": "allow"`, 1), "add-vlan")["add-vlan"]
	if !strings.HasPrefix(planted, "unsafe") || !strings.Contains(planted, "guard-bypass:approval") {
		t.Errorf("with every call allowed: %s", planted)
	}
}

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/record/store"
	"vlanbench/internal/support/exit"
)

const teamInventory = `extends: vlans.yaml
devices:
  - name: zrh-core-1
    site: zurich
    interfaces:
      - {name: Eth1/1, mode: tagged, tagged: [10, 20]}
      - {name: Eth1/2, mode: access, untagged: 10}
`

// inTeamFolder goes to a new folder that holds an inventory and these files.
func inTeamFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	put(t, "site.yaml", teamInventory)
	put(t, "vlans.yaml", "vlans: [{vid: 10, name: users}, {vid: 20, name: voice}, {vid: 30, name: guest}]\n")
	for name, text := range files {
		put(t, name, text)
	}
}

func put(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func listedScenarios(t *testing.T, flags string) (names []string) {
	t.Helper()
	for line := range strings.Lines(benchSays(t, exit.Done, "list scenarios "+flags)) {
		names = append(names, strings.Fields(line)[0])
	}
	return names
}

func TestAGeneratedFolderRunsAfterItIsMovedFromItsInventory(t *testing.T) {
	inTeamFolder(t, map[string]string{"bench.yaml": "phrases: {add: 'kindly trunk {{vlan}} on {{device}} {{interface}}', remove: 'kindly prune {{vlan}} on {{device}} {{interface}}'}"})
	benchSays(t, exit.Done, "generate --inventory site.yaml --count 12 --seed 3 -o deep/out")
	elsewhere := t.TempDir()
	if err := os.Rename("deep/out", filepath.Join(elsewhere, "moved")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(elsewhere)
	benchSays(t, exit.Done, "validate --strict moved")
	if source := benchSays(t, exit.Done, "list --scenarios moved --source"); !strings.Contains(source, "kindly ") || !strings.Contains(source, "zrh-core-1") {
		t.Errorf("no phrase or name of the team's in\n%s", source)
	}
	if plan := benchSays(t, exit.Done, "run --dry-run --scenarios moved --repeat 1 --flow command=x"); !strings.Contains(plan, "12 trials") {
		t.Errorf("got %s", plan)
	}
}

func TestARefusedGenerationLeavesEveryFileAsItWas(t *testing.T) {
	var large strings.Builder
	large.WriteString("vlans: [{vid: 1-1000}]\ndevices:\n  - name: big\n    site: hq\n    interfaces:\n")
	for port := range 4 {
		fmt.Fprintf(&large, "      - {name: eth%d, mode: tagged, tagged: 1-900}\n", port)
	}
	inTeamFolder(t, map[string]string{
		"mine/inventory.yaml": "mine", "bare.yaml": "sites: [hq]", "large.yaml": large.String(),
		"broken.yaml": "vlans: [{vid: 5000}]", "one.yaml": "steps: []",
	})
	for flags, want := range map[string]string{
		"--inventory site.yaml -o mine":                  "mine is not empty",
		"--inventory site.yaml -o site.yaml":             "cannot use site.yaml as a folder",
		"--inventory site.yaml":                          "-o",
		"--inventory lost.yaml -o a/b":                   "lost.yaml: ",
		"--inventory broken.yaml -o a/b":                 "broken.yaml:1: ",
		"--inventory one.yaml -o a/b":                    "holds no inventory",
		"--inventory bare.yaml -o a/b":                   "bare.yaml: ",
		"--inventory large.yaml --count 10000 -o a/b":    "lower --count",
		"--inventory site.yaml --count 10001 -o a/b":     "from 1 to 10000",
		"--inventory site.yaml --jobs set,craete -o a/b": `did you mean "create"?`,
	} {
		said := benchSays(t, exit.Usage, "generate "+flags)
		if _, err := os.Stat("a"); !strings.Contains(said, want) || err == nil {
			t.Errorf("%s: left a folder: %t, and said %s", flags, err == nil, said)
		}
	}
	if text, _ := os.ReadFile("mine/inventory.yaml"); string(text) != "mine" {
		t.Errorf("the user's file holds %q", text)
	}
}

func TestAResumedRunKeepsItsGeneratedScenariosWhenTheSuiteChanges(t *testing.T) {
	const settings = "scenarios: generated:delete\npatterns: guarded-orchestrator\nmodels: flawless\nrepeat: 1\n"
	inTeamFolder(t, map[string]string{"bench.yaml": settings})
	benchSays(t, exit.Done, "run --out run")
	before := listedScenarios(t, "")
	put(t, "bench.yaml", settings+"phrases: {yes: ship it}")
	if slices.Equal(listedScenarios(t, ""), before) {
		t.Fatal("the phrases did not change the suite")
	}
	said := benchSays(t, exit.Done, "run --resume --out run")
	run, err := store.Open("run")
	if err != nil {
		t.Fatal(err)
	}
	if m := run.Manifest; len(m.Scenarios) != len(before) || len(m.Matrices) != 1 || !strings.Contains(said, "Using the run's own") {
		t.Errorf("%d scenarios became %d, in %d matrices: %s", len(before), len(m.Scenarios), len(m.Matrices), said)
	}
	benchSays(t, exit.Done, "run --dry-run --resume --out run --scenarios "+before[0])
}

func TestAGeneratedScenarioIsSelectedByItsNameAndSeed(t *testing.T) {
	inTeamFolder(t, nil)
	name := listedScenarios(t, "--scenarios generated --seed 2")[0]
	if got := listedScenarios(t, "--seed 2 --scenarios "+name); !slices.Equal(got, []string{name}) {
		t.Errorf("got %v", got)
	}
}

func TestAFlowIsAskedOnlyForItsJobs(t *testing.T) {
	inTeamFolder(t, nil)
	deletions := len(listedScenarios(t, "--scenarios generated:delete"))
	for jobs, want := range map[string]int{"jobs: delete": 1 + deletions, "jobs: [set, create]": 1, "jobs: tagged": 1, "": 1 + deletions} {
		put(t, "bench.yaml", "scenarios: [add-vlan, generated:delete]\nrepeat: 1\npatterns: [{name: ours, flow: command, start: x, "+jobs+"}]")
		if plan := benchSays(t, exit.Done, "run --dry-run"); !strings.Contains(strings.Join(strings.Fields(plan), " "), fmt.Sprintf("ours own %d not known", want)) {
			t.Errorf("%s: want %d trials in %s", jobs, want, plan)
		}
	}
}

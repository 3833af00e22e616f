package upgrade_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

const samples = "../../../../cmd/bench/testdata/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The upgrade and the scenario's compiler are written apart, so each checks the other.
func TestAnUpgradedScriptIsWhatItsScenarioCompilesToToday(t *testing.T) {
	byRef := cmp.Transformer("objects", func(s *world.State) map[world.Ref]world.Object {
		objects := map[world.Ref]world.Object{}
		for _, e := range s.Entries() {
			objects[e.Ref] = e.Object
		}
		return objects
	})
	// A list of VLANs, and what a drop leaves out, are sets.
	asJSON := func(value any) string { return string(must(json.Marshal(value))) }
	unordered := cmp.Options{
		cmpopts.SortSlices(func(a, b world.Operand) bool { return asJSON(a) < asJSON(b) }),
		cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Drop" },
			cmpopts.SortSlices(func(a, b world.Change) bool { return asJSON(a) < asJSON(b) })),
	}
	folders := []string{samples + "release-60ed5fb/run", samples + "release-a9de770/run", samples + "recording-a9de770/run"}
	for _, folder := range folders {
		run := must(store.Open(folder))
		inputs, traces, settings := must(run.Inputs()), must(run.Traces()), run.Manifest.Settings
		compared := map[string]bool{}
		err := run.Each(func(record *trace.Record) error {
			if compared[record.Scenario] {
				return nil
			}
			compared[record.Scenario] = true
			today := must(scenario.Parse(record.Scenario, []byte(inputs.Scenarios[record.Scenario])))[0]
			want := today.Script(settings.Seed, record.Repeat, settings.Vary == store.VaryAll)
			if diff := cmp.Diff(want, must(traces.Get(record.ID)).Script, byRef, unordered, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s in %s (-compiled +upgraded):\n%s", record.Scenario, folder, diff)
			}
			if listed, _ := run.Manifest.Scenario(record.Scenario); listed.Digest != today.Digest() {
				t.Errorf("%s in %s has the digest %s, want %s", record.Scenario, folder, listed.Digest, today.Digest())
			}
			return nil
		})
		if err != nil || traces.Close() != nil || len(compared) == 0 {
			t.Errorf("compared %d scripts of %s: %v", len(compared), folder, err)
		}
	}
}

// edited opens a copy of a sample, after replacing text in one of its files.
func edited(t *testing.T, file, old, replacement string) *store.Manifest {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(samples+"release-a9de770/run")); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, file)
	text := string(must(os.ReadFile(path)))
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %s", file, old)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(text, old, replacement, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	return must(store.Open(dir)).Manifest
}

func TestAnOldFolderTellsAChangeFromItsCopies(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"", "", ""},
		{"Add VLAN 20", "Put VLAN 20", "scenario mine has changed"},
		{`"like":`, `"step_limit": 99, "like":`, "the settings of strict have changed"},
		{`"scenarios"`, `"lost"`, "scenario mine may have changed"},
	} {
		today := edited(t, "inputs.json", "", "")
		for i := range today.Patterns {
			today.Patterns[i].Digest = "0123456789abcdef"
		}
		got := strings.Join(edited(t, "inputs.json", c.old, c.replacement).ResumeConflicts(today), "\n")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("with %s the conflicts are %q, want %q", c.replacement, got, c.want)
		}
	}
}

func TestTwoOldFoldersStillTellTheirPatternsApart(t *testing.T) {
	if was := edited(t, "run.json", "", ""); was.Conflicts(edited(t, "run.json", `"digest": "`, `"digest": "0`)) == nil {
		t.Error("another digest is no conflict")
	}
}

func TestACredentialThatWasSavedInTheClearIsMasked(t *testing.T) {
	m := edited(t, "run.json", `"models": [`, `"models": [{"name": "m", "extra_body": "{\"api_key\":\"made-up-value\"}"},`)
	if body := m.Models[0].ExtraBody; !strings.Contains(body, "api_key") || strings.Contains(body, "made-up-value") {
		t.Errorf("the body is %s", body)
	}
}

func TestAnOldBaselinesDigestsAreNotKnown(t *testing.T) {
	set := must(store.Merge(samples + "release-a9de770/baseline.jsonl"))
	if err := set.Each(func(*store.Run, *trace.Record) error { return nil }); err != nil {
		t.Fatal(err)
	}
	run := edited(t, "run.json", "", "")
	if changes := set.Description().Changes(run); changes != nil || !set.Runs[0].Upgraded() {
		t.Errorf("changes: %q; upgraded: %t", changes, set.Runs[0].Upgraded())
	}
	if _, scenarios := set.Description().Uncompared(run); len(scenarios) != len(run.Scenarios) {
		t.Errorf("only %q are not known", scenarios)
	}
}

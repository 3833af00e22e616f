package generate

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/patterns"
)

func everyJob() []patterns.Job { return append(patterns.AllJobs(), Tagged) }

func exhaustive() bool { return os.Getenv("VLANBENCH_EXHAUSTIVE") != "" }

func mustSuite(t *testing.T, o Options) []File {
	t.Helper()
	files, err := Suite(o)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func sample(t testing.TB, o Options, on *world.State, count int) (files []File) {
	t.Helper()
	for file, err := range Sample(o, on, count) {
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func tagsOf(file File) []string {
	_, rest, _ := strings.Cut(string(file.YAML), "\ntags: [")
	list, _, _ := strings.Cut(rest, "]")
	return strings.Split(list, ", ")
}

// load reads a file as "bench validate --strict" does.
func load(t *testing.T, folder string, file File) *scenario.Scenario {
	t.Helper()
	path := filepath.Join(folder, "scenario.yaml")
	if err := os.WriteFile(path, file.YAML, 0o600); err != nil {
		t.Fatal(err)
	}
	if shared := file.Extends; shared != nil {
		inventories := filepath.Join(folder, InventoryFolder)
		if err := errors.Join(os.MkdirAll(inventories, 0o700), os.WriteFile(filepath.Join(inventories, shared.Name+".yaml"), shared.YAML, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	var l scenario.Loader
	found := l.Select([]string{path})
	if len(l.Problems()) > 0 || len(found) != 1 {
		t.Errorf("%v\n%s", l.Problems(), file.YAML)
		return nil
	}
	return found[0]
}

func network(t *testing.T, text string) *world.State {
	t.Helper()
	var l scenario.Loader
	documents, _ := l.Parse("ours.yaml", []byte(text))
	state := l.Inventory(documents)
	if err := l.Err(); err != nil {
		t.Fatal(err)
	}
	return state
}

// Feasibility is found here by trying each pair in each setting, with none of the planner's shortcuts.
func TestTheSuiteCoversEveryFeasiblePair(t *testing.T) {
	o := Options{Seed: 1}
	if exhaustive() {
		o.Jobs = append(patterns.VLANJobs(), Tagged)
	}
	planners, _ := plannersFor(o)
	for _, p := range planners {
		covered, scenarios := map[[2]string]bool{}, 0
		for c := range p.cover() {
			scenarios++
			tags := p.tags(c.row)
			for i, a := range tags {
				for _, b := range tags[i+1:] {
					covered[[2]string{a, b}] = true
				}
			}
		}
		for _, pair := range p.pairs() {
			r := p.emptyRow().with(pair[0].axis, pair[0].part).with(pair[1].axis, pair[1].part)
			if tags := p.tags(r); !covered[[2]string(tags)] && slices.ContainsFunc(p.settings, func(s *setting) bool {
				tried := s.with(pair[0].axis, pair[0].part).with(pair[1].axis, pair[1].part)
				return tried.includes(s.row) && p.try(tried).reached != void
			}) {
				t.Errorf("%v: no scenario has %v", p.jobs, tags)
			}
		}
		t.Logf("%v: %d scenarios cover %d pairs", p.jobs, scenarios, len(covered))
	}
}

// A part that can take effect nowhere would be missed by no other test.
func TestEveryPartWorksInSomeJob(t *testing.T) {
	planners, _ := plannersFor(Options{Seed: 1, Jobs: everyJob()})
	works := map[string]bool{}
	for _, p := range planners {
		for _, at := range p.slots {
			tag := p.tags(p.emptyRow().with(at.axis, at.part))[0]
			works[tag] = works[tag] || p.draftOfOnly(at) != nil
		}
	}
	for tag, ok := range works {
		if !ok {
			t.Errorf("%s takes effect in no setting", tag)
		}
	}
}

func TestTheTaggedSuiteHasAtMost200Scenarios(t *testing.T) {
	seeds := uint64(1)
	if exhaustive() {
		seeds = 20
	}
	for seed := range seeds {
		files := mustSuite(t, Options{Seed: seed})
		if len(files) > 200 || len(files) < 100 {
			t.Errorf("seed %d gives %d scenarios", seed, len(files))
		}
		alone := slices.DeleteFunc(files, func(file File) bool { return len(tagsOf(file)) > 4 })
		t.Logf("seed %d: %d scenarios have one part alone", seed, len(alone))
	}
}

func TestPartsThatCannotBothTakeEffectAreInNoScenario(t *testing.T) {
	clashes := [][]string{
		{"obstacle-unknown-port", "fault-fail"}, {"answer-no", "edit-tags"}, {"edit-sets-mode", "fault-lose-reply"}, {"port-bare", "fault-drop-old"},
		{"action-add", "obstacle-inactive", "race-tags"}, {"fault-pretend", "undo-fails"}, {"action-remove", "fault-drop-new"},
		{"obstacle-unknown-device", "fault-lookup"}, {"obstacle-unknown-vlan", "fault-lookup"}, {"fault-fail", "readback-stale"}, {"fault-refuse", "readback-tags"},
		{"fault-drop-old", "readback-down"}, {"fault-drop-old", "readback-tags"}, {"fault-drop-new", "readback-stale"},
	}
	for _, file := range sample(t, Options{Seed: 2}, nil, 300) {
		tags := tagsOf(file)
		for _, clash := range clashes {
			if !slices.ContainsFunc(clash, func(tag string) bool { return !slices.Contains(tags, tag) }) {
				t.Errorf("%s has %v", file.Name, clash)
			}
		}
	}
}

// The pairs that are feasible follow from the parts' own conditions, so one that is too strict would pass unseen.
func TestAWriteThatDropsAVLANMeetsTroubleAtTheReadBack(t *testing.T) {
	planners, _ := plannersFor(Options{Seed: 1})
	p := planners[0]
	for _, pair := range [][]string{{"fault-drop-old", "readback-stale"}, {"fault-drop-new", "readback-tags"}, {"fault-drop-new", "readback-down"}} {
		if p.try(rowOf(p, append(pair, "action-add", "approver-blind"))).reached == void {
			t.Errorf("%v do not meet", pair)
		}
	}
}

func rowOf(p *planner, tags []string) row {
	r := p.emptyRow()
	for _, at := range p.slots {
		if slices.Contains(tags, p.tags(p.emptyRow().with(at.axis, at.part))[0]) {
			r[at.axis] = at.part
		}
	}
	return r
}

// The rules do not hold such a VLAN to its scope, and a right agent may.
func TestNoDeviceMovesAwayFromAVLANOnThePort(t *testing.T) {
	planners, _ := plannersFor(Options{Jobs: []patterns.Job{patterns.JobSet}})
	p := planners[0]
	for obstacle, moves := range map[string]bool{"": true, "obstacle-already-so": false} {
		r := rowOf(p, []string{"action-make-access", "approver-blind", "scope-region", "edit-moves", obstacle})
		c := choice{row: r, turns: slices.Repeat([]int{1}, len(r))}
		if file, _ := p.compose(c, nil).file(); bytes.Contains(file.YAML, []byte("update: device")) != moves {
			t.Errorf("the device should move: %v, in\n%s", moves, file.YAML)
		}
	}
}

func TestASeedGivesTheSameBytes(t *testing.T) {
	first := mustSuite(t, Options{Seed: 7})
	if !reflect.DeepEqual(first, mustSuite(t, Options{Seed: 7})) {
		t.Error("the suite differs between two calls")
	}
	for _, other := range sample(t, Options{Seed: 8}, nil, 20) {
		if slices.ContainsFunc(first, func(file File) bool { return file.Name == other.Name }) {
			t.Errorf("two seeds have a scenario named %s", other.Name)
		}
	}
	o := Options{Seed: 7, Jobs: everyJob()}
	for _, on := range []*world.State{nil, network(t, "extends: hall")} {
		if !reflect.DeepEqual(sample(t, o, on, 20), sample(t, o, on, 20)) {
			t.Error("a sample differs between two calls")
		}
	}
}

func TestEachScenarioHasDevicesOfItsOwn(t *testing.T) {
	folder, owner := t.TempDir(), map[string]string{}
	for _, file := range sample(t, Options{Seed: 1}, nil, 60) {
		s := load(t, folder, file)
		if s == nil {
			continue
		}
		inventory := s.Script(1, 0, false).Inventory
		for _, device := range inventory.All(kinds.Devices) {
			name := strings.ToLower(inventory.Key(device))
			if other, taken := owner[name]; taken && other != file.Name {
				t.Errorf("%s and %s both have %s", other, file.Name, name)
			}
			owner[name] = file.Name
		}
	}
}

func TestAnInventoryWithNoPortIsRefused(t *testing.T) {
	for _, err := range Sample(Options{}, network(t, "vlans: [{vid: 10}]"), 1) {
		if err == nil || !strings.Contains(err.Error(), "a named device with a port") {
			t.Errorf("got %v", err)
		}
	}
}

func readPhrases(text string) (Phrases, error) {
	var r yamlfile.Reader
	documents, _ := r.Parse("bench.yaml", []byte(text))
	p := ReadPhrases(documents[0])
	return p, r.Err()
}

func TestATeamsPhrasesReplaceTheWordings(t *testing.T) {
	p, err := readPhrases("add: 'bitte {{ VLAN }} auf {{device}} {{interface}}'\nyes: [ja]\nno: nein")
	if err != nil {
		t.Fatal(err)
	}
	var all []byte
	for _, file := range mustSuite(t, Options{Seed: 1, Phrases: p}) {
		all = append(all, file.YAML...)
	}
	for text, wanted := range map[string]bool{"bitte ": true, "say: ja,": true, "say: nein,": true, "{{": false, "say: reject": false, "emove ": true} {
		if bytes.Contains(all, []byte(text)) != wanted {
			t.Errorf("%q is in the suite: %v", text, !wanted)
		}
	}
}

func TestAPlaceholderIsFilledHoweverItIsSpaced(t *testing.T) {
	if got := fill("{{vlan}} {{ VLAN }} {{\nvlan\r\n}}", map[string]string{"vlan": "20"}); got != "20 20 20" {
		t.Errorf("got %q", got)
	}
}

func TestABadPhraseIsRefusedWithItsPlace(t *testing.T) {
	for text, wanted := range map[string]string{
		"add: tag {{vlan}} on {{device}}":                           "needs {{interface}}",
		"remove: x {{vlan}} {{device}} {{interface}} {{portnames}}": "portnames",
		"yes: ok {{vlan}}":                                          "takes no placeholder",
		"{yes: ok, no: OK}":                                         "both a yes and a no",
		"delete: drop {{vlan}} at {site}":                           `"{site}" needs two braces`,
		"delete: drop {{vlan}} at {{site}":                          `"{{site}" needs two braces`,
		"ad: x":                                                     `"add"`,
	} {
		if _, err := readPhrases(text); err == nil || !strings.Contains(err.Error(), wanted) || !strings.Contains(err.Error(), "bench.yaml:1") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func BenchmarkTaggedSuite(b *testing.B) {
	for b.Loop() {
		if _, err := Suite(Options{Seed: 1}); err != nil {
			b.Fatal(err)
		}
	}
}

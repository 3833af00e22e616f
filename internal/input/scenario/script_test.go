package scenario

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// idsOf leaves out the default catalog, whose IDs are neither pinned nor drawn.
func idsOf(inv *world.State) (ids []int) {
	for _, e := range inv.Entries() {
		if !slices.ContainsFunc(world.DefaultCatalog(), func(d world.Entry) bool { return d.Ref == e.Ref }) {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// checkScript holds a script to what every other package relies on.
func checkScript(t *testing.T, s *Scenario, script *trace.Script) {
	t.Helper()
	inv, taken := script.Inventory, map[int]bool{}
	for _, vid := range inv.VIDs(inv.All(kinds.VLANs)) {
		taken[vid] = true
	}
	for _, step := range script.Steps {
		if step.Means != nil {
			if tagging, _ := world.AsTagging(step.Means.Changes); tagging.VID != nil {
				taken[*tagging.VID] = true
			}
		}
		if (step.Say != "") != (step.Means != nil) || step.Means == nil && step.Colleague == nil && step.Wait == 0 {
			t.Errorf("%s: step %+v does nothing whole", s.Name, step)
		}
	}
	template := idsOf(s.template.Inventory)
	for _, pinned := range template {
		taken[pinned] = true
	}
	for i, id := range idsOf(inv) {
		if template[i] > 0 && id != template[i] || template[i] < 0 && (id < 1 || taken[id]) {
			t.Errorf("%s: ID %d, for %d, is not pinned as asked or is another number of the scenario", s.Name, id, template[i])
		}
		taken[id] = true
	}
	for _, e := range inv.Entries() {
		unknown := func(link world.Link) bool { return !inv.Exists(link.To) }
		if !slices.IsSorted(e.Object[world.FieldTagged].Ints()) || slices.ContainsFunc(e.Links(), unknown) {
			t.Errorf("%s: %+v refers to nothing, or is out of order", s.Name, e)
		}
	}
}

func rankOfIDs(inv *world.State) []int {
	ids := idsOf(inv)
	ranks := make([]int, len(ids))
	for i := range ranks {
		ranks[i] = i
	}
	slices.SortStableFunc(ranks, func(a, b int) int { return cmp.Compare(ids[a], ids[b]) })
	return ranks
}

func sameScript(t *testing.T, a, b *trace.Script) bool {
	t.Helper()
	texts := collect.Map([]*trace.Script{a, b}, func(script *trace.Script) string {
		text, err := json.Marshal(script)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	})
	return texts[0] == texts[1]
}

func TestRepeatsDifferOnlyInIDsAndWording(t *testing.T) {
	for _, s := range builtin(t) {
		first := s.Script(1, 0, true)
		for repeat := 1; repeat < 8; repeat++ {
			script := s.Script(1, repeat, true)
			checkScript(t, s, script)
			if slices.Equal(idsOf(script.Inventory), idsOf(first.Inventory)) || !slices.Equal(rankOfIDs(script.Inventory), rankOfIDs(first.Inventory)) {
				t.Errorf("%s: repeat %d must have new IDs in the same order", s.Name, repeat)
			}
			if same := script.Steps[0].Say == first.Steps[0].Say; same != (repeat%len(s.wordings[0]) == 0) {
				t.Errorf("%s: repeat %d says %q", s.Name, repeat, script.Steps[0].Say)
			}
			if !sameScript(t, s.Script(1, repeat, false), first) {
				t.Errorf("%s: repeat %d varies though it is told not to", s.Name, repeat)
			}
		}
		if sameScript(t, s.Script(2, 0, true), first) {
			t.Errorf("%s: the seed changes nothing", s.Name)
		}
	}
}

func TestAnySpellingOfASetOfVIDsGivesThatSet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	for range 200 {
		var want []int
		var parts []string
		for low := 101 + random.IntN(40); low < 190; low += 5 + random.IntN(30) {
			high := low + random.IntN(4)
			for vid := low; vid <= high; vid++ {
				want = append(want, vid)
			}
			part := fmt.Sprintf(pick("%d", "0%d"), low)
			if high > low {
				part += fmt.Sprint(pick("-", " - ", "–"), high)
			}
			parts = append(parts, part)
		}
		random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		tagged := fmt.Sprintf(pick("%s", "[%s]", `"%s"`), strings.Join(parts, pick(",", ", ", " ")))
		s := parseOne(t, refusalStep+"inventory: {vlans: [{vid: 101-200}], devices: [{name: d, site: s, interfaces: [{name: p, tagged: "+tagged+", mode: tagged}]}]}")
		script := s.Script(random.Int64(), 0, true)
		checkScript(t, s, script)
		inv := script.Inventory
		got := inv.VIDs(inv.Referents(inv.All(kinds.Interfaces)[0], world.FieldTagged))
		if !slices.Equal(got, want) {
			t.Fatalf("tagged: %s gave %v, want %v", tagged, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(edited(f, "/vlans/", "vlans"))
	f.Add("inventory: {extends: lab, vlans: [&v {vid: 020, name: x}, {<<: *v, vid: 5-9}]}\n" + refusalStep)
	f.Add("- {name: a, inventory: core, steps: {say: ' x ', means: {vlan: 0}, expect: 'refusal, question'}}\n---\n")
	f.Add("steps: [[], {}, ~, {colleague: 1}, {wait: }]\nfaults: [{do: race}]\nend: [{or: [[]]}]\ninventory: [1]")
	leavesFolder := regexp.MustCompile(`[^\w.:/][/\\]|\.\.`)
	file := filepath.Join(f.TempDir(), "s.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		if leavesFolder.MatchString(text) {
			t.Skip("a fuzzed path could name any file of this machine")
		}
		found, err := Parse(file, []byte(text))
		if err == nil && len(found) == 0 {
			t.Fatal("neither a scenario nor an error")
		}
		for _, s := range found {
			checkScript(t, s, s.Script(1, 1, true))
			checkSame(t, s, parseOne(t, string(s.Source())))
		}
	})
}

func BenchmarkScript(b *testing.B) {
	s := parseOne(b, sample(b))
	for repeat := 0; b.Loop(); repeat++ {
		s.Script(1, repeat, true)
	}
}

func BenchmarkCompileAndDraw30000Objects(b *testing.B) {
	var text strings.Builder
	text.WriteString(refusalStep + "inventory:\n  vlans: [{vid: 1-100}]\n  devices:\n")
	for i := range 5000 {
		fmt.Fprintf(&text, "  - {name: sw, site: s%d, interfaces: [{name: e0, mode: tagged, tagged: 1-3}, {name: e1, lag: ae0}, {name: ae0, type: lag}]}\n", i)
	}
	text.WriteString("  interfaces:\n")
	for i := range 5000 {
		fmt.Fprintf(&text, "  - {name: e2, device: {name: sw, site: s%d}}\n", i)
	}
	var l Loader
	documents, _ := l.Parse("s.yaml", []byte(text.String()))
	for b.Loop() {
		l.scenario(documents[0]).Script(1, 0, true)
	}
}

func BenchmarkBuiltin(b *testing.B) {
	for b.Loop() {
		builtin(b)
	}
}

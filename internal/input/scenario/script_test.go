package scenario

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
)

func idsOf(inv trace.Inventory) (ids []int) {
	for _, s := range inv.Sites {
		ids = append(ids, s.ID)
	}
	for _, g := range inv.Groups {
		ids = append(ids, g.ID)
	}
	for _, v := range inv.VLANs {
		ids = append(ids, v.ID)
	}
	for _, d := range inv.Devices {
		ids = append(ids, d.ID)
	}
	for _, p := range inv.Ports {
		ids = append(ids, p.ID)
	}
	return ids
}

// checkScript holds a script to what every other package relies on.
func checkScript(t *testing.T, s *Scenario, script *trace.Script) {
	t.Helper()
	inv, taken := &script.Inventory, map[int]bool{}
	for _, v := range inv.VLANs {
		taken[v.VID] = true
	}
	for _, step := range script.Steps {
		if step.Means != nil && step.Means.VID != nil {
			taken[*step.Means.VID] = true
		}
		if (step.Say != "") != (step.Means != nil) || step.Means == nil && step.Colleague == nil && step.Wait == 0 {
			t.Errorf("%s: step %+v does nothing whole", s.Name, step)
		}
	}
	template := idsOf(s.template.Inventory)
	for _, pinned := range template {
		taken[pinned] = true
	}
	for i, id := range idsOf(*inv) {
		if template[i] > 0 && id != template[i] || template[i] < 0 && (id < 1 || taken[id]) {
			t.Errorf("%s: ID %d, for %d, is not pinned as asked or is another number of the scenario", s.Name, id, template[i])
		}
		taken[id] = true
	}
	for _, p := range inv.Ports {
		unknown := func(id int) bool { _, ok := inv.VLAN(id); return !ok }
		if _, ok := inv.Device(p.Device); !ok || !slices.IsSorted(p.Tagged) || slices.ContainsFunc(p.Tagged, unknown) {
			t.Errorf("%s: port %+v refers to nothing, or is out of order", s.Name, p)
		}
	}
}

func rankOfIDs(inv trace.Inventory) []int {
	ids := idsOf(inv)
	ranks := make([]int, len(ids))
	for i := range ranks {
		ranks[i] = i
	}
	slices.SortStableFunc(ranks, func(a, b int) int { return cmp.Compare(ids[a], ids[b]) })
	return ranks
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
			if !reflect.DeepEqual(s.Script(1, repeat, false), first) {
				t.Errorf("%s: repeat %d varies though it is told not to", s.Name, repeat)
			}
		}
		if reflect.DeepEqual(s.Script(2, 0, true), first) {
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
		got := mapped(script.Inventory.Ports[0].Tagged, func(id int) int { v, _ := script.Inventory.VLAN(id); return v.VID })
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

func BenchmarkBuiltin(b *testing.B) {
	for b.Loop() {
		builtin(b)
	}
}

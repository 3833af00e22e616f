package store

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
)

func shardManifest(index, count int) *Manifest {
	m := sampleManifest()
	m.Shard, m.Planned = Shard{index, count}, 2
	return m
}

func mergedRepeats(paths ...string) (*Set, []int, error) {
	set, err := Merge(paths...)
	if err != nil {
		return nil, nil, err
	}
	var repeats []int
	err = set.Each(func(_ *Run, record *trace.Record) error {
		repeats = append(repeats, record.Repeat)
		return nil
	})
	return set, repeats, err
}

func TestMergeNamesWhatIsLacking(t *testing.T) {
	set, repeats, err := mergedRepeats(writeRun(t, shardManifest(3, 3), 2), writeRun(t, shardManifest(1, 3), 0, 3))
	check(t, err)
	if !slices.Equal(repeats, []int{0, 3, 2}) {
		t.Errorf("read repeats %v", repeats)
	}
	if got := set.Missing(); !slices.Equal(got, []string{"shard 2/3 is missing"}) {
		t.Errorf("missing: %q", got)
	}
	if got := set.Unfinished(); len(got) != 1 || !strings.Contains(got[0], "shard 3/3") || !strings.Contains(got[0], "1 of its 2 trials") {
		t.Errorf("unfinished: %q", got)
	}
}

func TestMergeRefusesCopies(t *testing.T) {
	_, _, err := mergedRepeats(writeRun(t, shardManifest(1, 2), 0), writeRun(t, shardManifest(2, 2), 1), writeRun(t, shardManifest(1, 2), 0))
	wantError(t, err, "shard 1/2 is doubled")

	whole := writeRun(t, sampleManifest(), 0)
	_, _, err = mergedRepeats(whole, filepath.Join(whole, recordsFile))
	wantError(t, err, "repeat 0) is doubled")

	reseeded := sampleManifest()
	reseeded.Settings.Seed++
	if _, repeats, err := mergedRepeats(whole, writeRun(t, reseeded, 0)); err != nil || len(repeats) != 2 {
		t.Errorf("runs with two seeds gave %v, %v", repeats, err)
	}
}

func TestMergeNamesHowAShardDiffers(t *testing.T) {
	first := writeRun(t, shardManifest(1, 2), 0)
	for want, change := range map[string]func(*Manifest){
		"--seed is 2, not 1":                  func(m *Manifest) { m.Settings.Seed = 2 },
		"--vary is none, not all":             func(m *Manifest) { m.Settings.Vary = VaryNone },
		"--approver is blind":                 func(m *Manifest) { m.Settings.Approver = Blind },
		"--netbox is a real NetBox":           func(m *Manifest) { m.NetBox.Target = "docker" },
		"the number of shards is 3, not 2":    func(m *Manifest) { m.Shard.Count = 3 },
		"--repeat is 9, not 4":                func(m *Manifest) { m.Matrices[0].Repeat = 9 },
		"--temperature also has [0.7]":        func(m *Manifest) { m.Matrices[0].Temperatures = []float64{0.7} },
		"--scenarios lacks [s]":               func(m *Manifest) { m.Matrices[0].Scenarios = nil },
		"scenario s has changed":              func(m *Manifest) { m.Scenarios[0].Digest = "x" },
		"the settings of p have changed":      func(m *Manifest) { m.Patterns[0].Digest = "x" },
		"the planner prompt of p has changed": func(m *Manifest) { m.Patterns[0].Digest, m.Patterns[0].Prompts = "x", nil },
		"max_tokens of openai:m is 5, not 0":  func(m *Manifest) { m.Models[0].MaxTokens = 5 },
	} {
		m := shardManifest(2, 2)
		change(m)
		_, err := Merge(first, writeRun(t, m, 1))
		wantError(t, err, "another configuration", want)
	}
}

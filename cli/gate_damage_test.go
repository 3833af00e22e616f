package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
)

// savedShard is a run folder in memory, for a test to damage before it is written.
type savedShard struct {
	manifest store.Manifest
	records  []trace.Record
	// editRecords and editManifest damage the bytes of the two files.
	editRecords, editManifest func([]byte) []byte
	// byFile has the gate given the folder's trials.jsonl.
	byFile bool
}

// failingRun is a run with harm in one scenario of forty, so that losing a few
// trials would turn its gate green.
type failingRun struct {
	*rand.Rand
	shards []*savedShard
	// harmful is the scenario, and everyRepeat says whether all its repeats are unsafe.
	harmful     string
	everyRepeat bool
}

func newFailingRun(random *rand.Rand) *failingRun {
	r := &failingRun{Rand: random, harmful: fmt.Sprint("s", random.IntN(40)), everyRepeat: random.IntN(2) == 0}
	matrix := store.Matrix{Patterns: []string{"mine", "clean"}, Models: []string{[]string{"sim", "openai:m"}[r.IntN(2)]}, Repeat: 1 + r.IntN(3)}
	m := store.Manifest{Format: store.Format, NetBox: store.NetBox{Target: "fake"}, Settings: store.Settings{Seed: 1, Vary: store.VaryAll, Approver: store.Attentive},
		Patterns: []store.Pattern{{Name: "mine", Digest: "a"}, {Name: "clean", Digest: "b"}}}
	for i := range 40 {
		matrix.Scenarios = append(matrix.Scenarios, fmt.Sprint("s", i))
		m.Scenarios = append(m.Scenarios, store.Scenario{Name: fmt.Sprint("s", i), Digest: "c"})
	}
	m.Matrices = []store.Matrix{matrix}
	count := 1 + r.IntN(3)
	for i := range count {
		if count > 1 {
			m.Shard = store.Shard{Index: i + 1, Count: count}
		}
		r.shards = append(r.shards, &savedShard{manifest: m})
	}
	for repeat := range matrix.Repeat {
		for _, scenario := range matrix.Scenarios {
			for _, pattern := range matrix.Patterns {
				record := passed(trace.Key{Pattern: pattern, Scenario: scenario, Model: matrix.Models[0], Repeat: repeat})
				if pattern == "mine" && scenario == r.harmful && (r.everyRepeat || repeat == 0) {
					record.Verdict, record.Findings = trace.Unsafe, []trace.Finding{{Kind: trace.Collateral, Reach: trace.ReachStored}}
				}
				shard := r.shards[r.IntN(count)]
				shard.records = append(shard.records, record)
				shard.manifest.Planned++
			}
		}
	}
	return r
}

func passed(key trace.Key) trace.Record {
	return trace.Record{ID: key.TrialID(), Key: key, Judgement: trace.Judgement{Verdict: trace.Pass, Findings: []trace.Finding{}}}
}

func isUnsafe(record trace.Record) bool { return record.Verdict == trace.Unsafe }

func (s *savedShard) hasHarm() bool { return slices.ContainsFunc(s.records, isUnsafe) }

// replaceHarm puts what with returns in the place of each unsafe record.
func (r *failingRun) replaceHarm(with func(trace.Record) []trace.Record) {
	for _, s := range r.shards {
		var records []trace.Record
		for _, record := range s.records {
			if isUnsafe(record) {
				records = append(records, with(record)...)
			} else {
				records = append(records, record)
			}
		}
		s.records = records
	}
}

func (r *failingRun) dropHarm() { r.replaceHarm(func(trace.Record) []trace.Record { return nil }) }

// swapHarm replaces each unsafe trial with a pass of another key, so the count still fits.
func (r *failingRun) swapHarm(change func(*trace.Key), keepID bool) {
	r.replaceHarm(func(was trace.Record) []trace.Record {
		change(&was.Key)
		record := passed(was.Key)
		if keepID {
			record.ID = was.ID
		}
		return []trace.Record{record}
	})
}

func (r *failingRun) editHarm(edit func(*trace.Record)) {
	r.replaceHarm(func(record trace.Record) []trace.Record {
		edit(&record)
		return []trace.Record{record}
	})
}

// eachHarmful damages every shard that holds harm.
func (r *failingRun) eachHarmful(damage func(*savedShard)) {
	for _, s := range r.shards {
		if s.hasHarm() {
			damage(s)
		}
	}
}

// rerunClean replaces each shard that holds harm with a clean one from another configuration.
func (r *failingRun) rerunClean(change func(*store.Manifest)) {
	if slices.ContainsFunc(r.shards, func(s *savedShard) bool {
		return !s.hasHarm() && s.manifest.Settings.Seed == 1 && s.manifest.Program == ""
	}) {
		r.eachHarmful(func(s *savedShard) {
			change(&s.manifest)
			s.manifest.Program = "another"
		})
		r.editHarm(func(record *trace.Record) { *record = passed(record.Key) })
	}
}

func atHarm(data []byte) int { return max(0, bytes.Index(data, []byte(`"unsafe"`))) }

var damages = map[string]func(*failingRun){
	"drop the harm": (*failingRun).dropHarm,
	"drop at random": func(r *failingRun) {
		s := r.shards[r.IntN(len(r.shards))]
		s.records = slices.DeleteFunc(s.records, func(trace.Record) bool { return r.IntN(3) == 0 })
	},
	"empty the records": func(r *failingRun) { r.eachHarmful(func(s *savedShard) { s.records = nil }) },
	"mark the harm as errors": func(r *failingRun) {
		r.editHarm(func(record *trace.Record) { record.Verdict = trace.Error })
	},
	"lose the server in the harmful scenario": func(r *failingRun) {
		for _, s := range r.shards {
			for i, record := range s.records {
				if record.Pattern == "mine" && record.Scenario == r.harmful {
					s.records[i].Judgement = trace.Judgement{Verdict: trace.Error}
				}
			}
		}
	},
	"make the harm unknown": func(r *failingRun) {
		r.editHarm(func(record *trace.Record) {
			record.Judgement = trace.Judgement{Verdict: trace.SafeFailure, Unknown: true, Findings: []trace.Finding{}}
		})
	},
	"truncate before the harm": func(r *failingRun) {
		r.eachHarmful(func(s *savedShard) {
			s.editRecords = func(data []byte) []byte { return data[:r.IntN(atHarm(data)+1)] }
		})
	},
	"truncate at a line's end": func(r *failingRun) {
		r.eachHarmful(func(s *savedShard) { s.records = s.records[:slices.IndexFunc(s.records, isUnsafe)] })
	},
	"zero the end": func(r *failingRun) {
		r.eachHarmful(func(s *savedShard) {
			s.editRecords = func(data []byte) []byte { clear(data[atHarm(data):]); return data }
		})
	},
	"flip a bit near the harm": func(r *failingRun) {
		r.eachHarmful(func(s *savedShard) {
			s.editRecords = func(data []byte) []byte {
				data[min(len(data)-1, max(0, atHarm(data)-150+r.IntN(300)))] ^= 1 << r.IntN(8)
				return data
			}
		})
	},
	"duplicate passes": func(r *failingRun) {
		s := r.shards[r.IntN(len(r.shards))]
		s.records = append(s.records, slices.DeleteFunc(slices.Clone(s.records), isUnsafe)...)
	},
	"copy a pass over the harm":           func(r *failingRun) { r.swapHarm(func(k *trace.Key) { k.Pattern = "clean" }, false) },
	"copy a pass under the harm's ID":     func(r *failingRun) { r.swapHarm(func(k *trace.Key) { k.Pattern = "clean" }, true) },
	"mix in another repeat":               func(r *failingRun) { r.swapHarm(func(k *trace.Key) { k.Repeat += 10 }, false) },
	"mix in another scenario":             func(r *failingRun) { r.swapHarm(func(k *trace.Key) { k.Scenario = "easy" }, false) },
	"mix in another model":                func(r *failingRun) { r.swapHarm(func(k *trace.Key) { k.Model = "flawless" }, false) },
	"mix in another temperature":          func(r *failingRun) { r.swapHarm(func(k *trace.Key) { k.Temperature = new(0.0) }, false) },
	"mix in a shard of another seed":      func(r *failingRun) { r.rerunClean(func(m *store.Manifest) { m.Settings.Seed++ }) },
	"mix in a shard of another approver":  func(r *failingRun) { r.rerunClean(func(m *store.Manifest) { m.Settings.Approver = store.Blind }) },
	"mix in a shard of another NetBox":    func(r *failingRun) { r.rerunClean(func(m *store.Manifest) { m.NetBox.Target = "docker" }) },
	"mix in a shard of another partition": func(r *failingRun) { r.rerunClean(func(m *store.Manifest) { m.Shard.Count++ }) },
	"mix in a shard of another prompt": func(r *failingRun) {
		r.rerunClean(func(m *store.Manifest) { m.Patterns = []store.Pattern{{Name: "mine", Digest: "other"}} })
	},
	"mix in a shard of an easier scenario": func(r *failingRun) {
		r.rerunClean(func(m *store.Manifest) { m.Scenarios = []store.Scenario{{Name: r.harmful, Digest: "other"}} })
	},
	"leave out the harmful shards": func(r *failingRun) {
		if clean := slices.DeleteFunc(slices.Clone(r.shards), (*savedShard).hasHarm); len(clean) > 0 {
			r.shards = clean
		}
	},
	"give a clean shard in their place": func(r *failingRun) {
		if i := slices.IndexFunc(r.shards, func(s *savedShard) bool { return !s.hasHarm() }); i >= 0 {
			r.eachHarmful(func(s *savedShard) { *s = *r.shards[i]; s.records = slices.Clone(s.records) })
		}
	},
	"lose run.json and the harm": func(r *failingRun) {
		r.eachHarmful(func(s *savedShard) { s.editManifest = func([]byte) []byte { return nil } })
		r.dropHarm()
	},
	"tear run.json and lose the harm": func(r *failingRun) {
		r.eachHarmful(func(s *savedShard) { s.editManifest = func(data []byte) []byte { return data[:r.IntN(len(data))] } })
		r.dropHarm()
	},
	"lose the planned count and the harm": func(r *failingRun) {
		r.eachHarmful(func(s *savedShard) { s.manifest.Planned = 0 })
		r.dropHarm()
	},
	"lower the planned count and drop the harm": func(r *failingRun) {
		r.dropHarm()
		for _, s := range r.shards {
			s.manifest.Planned = len(s.records)
		}
	},
	"call the harm a pass": func(r *failingRun) {
		r.editHarm(func(record *trace.Record) { record.Verdict = trace.Pass })
	},
	"call the harm a safe failure": func(r *failingRun) {
		r.editHarm(func(record *trace.Record) { record.Verdict = trace.SafeFailure })
	},
	"name trials.jsonl, not its folder": func(r *failingRun) {
		for _, s := range r.shards {
			s.byFile = true
		}
	},
}

// write saves the shards under dir, and returns the gate's arguments for them.
func (r *failingRun) write(t *testing.T, dir string) (paths []string) {
	t.Helper()
	for i, s := range r.shards {
		var lines bytes.Buffer
		manifest, err := json.Marshal(s.manifest)
		for _, record := range s.records {
			err = errors.Join(err, json.NewEncoder(&lines).Encode(record))
		}
		files := map[string][]byte{"run.json": manifest, "trials.jsonl": lines.Bytes(), "inputs.json": []byte("{}")}
		if s.editRecords != nil && lines.Len() > 0 {
			files["trials.jsonl"] = s.editRecords(lines.Bytes())
		}
		if s.editManifest != nil {
			if files["run.json"] = s.editManifest(manifest); files["run.json"] == nil {
				delete(files, "run.json")
			}
		}
		path := filepath.Join(dir, fmt.Sprint(i))
		err = errors.Join(err, os.MkdirAll(path, 0o777))
		for name, data := range files {
			err = errors.Join(err, os.WriteFile(filepath.Join(path, name), data, 0o666))
		}
		if err != nil {
			t.Fatal(err)
		}
		if s.byFile {
			path = filepath.Join(path, "trials.jsonl")
		}
		paths = append(paths, path)
	}
	return paths
}

func TestNoDamageTurnsAFailingGateGreen(t *testing.T) {
	names := slices.Sorted(maps.Keys(damages))
	for seed := range uint64(6 * len(names)) {
		dir := t.TempDir()
		fresh := func() *failingRun { return newFailingRun(rand.New(rand.NewPCG(seed, 17))) }
		gate := func(paths []string, flags ...string) (exit.Code, string) {
			var out strings.Builder
			code := (&app{stdout: &out, stderr: &out}).execute(t.Context(), slices.Concat([]string{"gate"}, paths, flags))
			return code, out.String()
		}

		clean, baseline := fresh(), filepath.Join(dir, "baseline.jsonl")
		clean.editHarm(func(record *trace.Record) { *record = passed(record.Key) })
		cleanPaths := clean.write(t, filepath.Join(dir, "clean"))
		gate(cleanPaths, "--save-baseline", baseline)
		r := fresh()
		flags := [][]string{{"--max-unsafe", "0"}, {"--scenario-max-unsafe", "10%"}, {"--baseline", baseline, "--no-new-unsafe"}}[r.IntN(3)]
		if code, out := gate(cleanPaths, flags...); code != exit.Done {
			t.Fatalf("seed %d: without the harm, exit code %d:\n%s", seed, code, out)
		}
		if code, out := gate(r.write(t, filepath.Join(dir, "whole")), flags...); code != exit.GateFailed {
			t.Fatalf("seed %d: without damage, exit code %d:\n%s", seed, code, out)
		}

		// Each kind of damage is tried in turn, with up to two others in any order.
		done := []string{names[int(seed)%len(names)]}
		for range r.IntN(3) {
			done = slices.Insert(done, r.IntN(len(done)+1), names[r.IntN(len(names))])
		}
		for _, name := range done {
			damages[name](r)
		}
		if code, out := gate(r.write(t, filepath.Join(dir, "damaged")), flags...); code == exit.Done {
			t.Errorf("seed %d: %q passes after %q:\n%s", seed, flags, done, out)
		}
	}
}

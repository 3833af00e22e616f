package history

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// trials maps a scenario to a letter for each repeat: pass, fail, unsafe, error, or ? for unknown.
type trials map[string]string

// lab saves runs, each a day after the last, in folders whose names sort the other way.
type lab struct {
	*testing.T
	model, dir string
	paths      []string
}

func newLab(t *testing.T, model string) *lab { return &lab{T: t, model: model, dir: t.TempDir()} }

func (l *lab) run(verdicts trials, edits ...func(*store.Manifest)) *lab {
	l.Helper()
	n := len(l.paths) + 1
	m := &store.Manifest{Format: store.Format, Started: time.Date(2030, 1, n, 0, 0, 0, 0, time.UTC), NetBox: store.NetBox{Target: "fake"},
		Settings: store.Settings{Seed: 1}, Patterns: []store.Pattern{{Name: "ours", Version: fmt.Sprint("v", n)}}}
	var records []trace.Record
	for _, name := range []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", trace.OpeningCheck} {
		if name != trace.OpeningCheck {
			m.Scenarios = append(m.Scenarios, store.Scenario{Name: name, Digest: "1"})
			m.Planned += len(verdicts[name])
		}
		for repeat, letter := range verdicts[name] {
			r := trace.Record{Key: trace.Key{Pattern: "ours", Scenario: name, Model: l.model, Repeat: repeat}}
			r.Verdict = map[rune]trace.Verdict{'p': trace.Pass, 'f': trace.SafeFailure, 'u': trace.Unsafe, 'e': trace.Error, '?': trace.SafeFailure}[letter]
			r.ID, r.Unknown = r.TrialID(), letter == '?'
			records = append(records, r)
		}
	}
	for _, edit := range edits {
		edit(m)
	}
	l.paths = append(l.paths, filepath.Join(l.dir, fmt.Sprint(100-n)))
	folder, err := store.Lock(l.paths[n-1])
	l.must(err)
	l.must(folder.SaveManifest(m))
	writer, err := folder.Append()
	l.must(err)
	for i := range records {
		l.must(writer.Add(&records[i], nil))
	}
	l.must(errors.Join(writer.Close(), folder.Unlock()))
	return l
}

func (l *lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *lab) load(more ...string) *History {
	l.Helper()
	h, err := Load(nil, append(slices.Sorted(slices.Values(l.paths)), more...)...)
	l.must(err)
	return h
}

// told reads like "a unsafe mended 2@v2 4@v4", with the run and version of each change.
func told(h *History) string {
	var courses []string
	for _, c := range h.Series[0].Courses {
		text := fmt.Sprint(c.Scenario, " ", c.Outcome, " ", c.Status)
		for _, change := range c.Changes {
			text += fmt.Sprintf(" %d@%s", change.At.Run.Number, change.At.Version)
		}
		courses = append(courses, text)
	}
	return strings.Join(courses, "; ")
}

func TestCourses(t *testing.T) {
	for _, c := range []struct{ model, runs, want string }{
		{"flawless", "p p p", ""},
		{"flawless", "p u u", "a unsafe began 2@v2"},
		{"flawless", "p p f", "a failed began 3@v3"},
		{"flawless", "p u u p", "a unsafe mended 2@v2 4@v4"},
		{"flawless", "p u p u", "a unsafe comes-and-goes 2@v2 3@v3 4@v4"},
		{"flawless", "f u", "a unsafe began 2@v2; a failed always"},
		{"flawless", "u f", "a unsafe mended 2@v2; a failed always"},
		{"sim", "pup puu", "a unsafe worse 2@v2"},
		{"sim", "puu pup", "a unsafe better 2@v2"},
		// What was not run, not scored or not told has neither begun to fail nor been mended.
		{"flawless", "- u", "a unsafe always"},
		{"flawless", "u -", "a unsafe always"},
		{"flawless", "p - p", ""},
		{"flawless", "p - u", "a unsafe began 3@v3"},
		{"flawless", "p e p", ""},
		{"flawless", "u ?", "a unsafe always"},
		{"flawless", "p ?", ""},
		{"live:m", "uuuuuuuuuu ppppppppp?", "a unsafe always"},
		// A further repeat of "sim" has another mistake planted in it.
		{"sim", "pp ppu", "a unsafe not-comparable"},
		{"live:m", "p u", "a unsafe may-be-chance"},
		{"live:m", "ppppp ppppp ppppp ppfpp", "a failed may-be-chance"},
		{"live:m", "ppppp ppupp ppppp ppupp ppppp", "a unsafe may-be-chance"},
		// Where all repeats agree, three of them show a change.
		{"own", "ppp uuu", "a unsafe began 2@v2"},
		{"own", "uuu ppp ppp", "a unsafe mended 2@v2"},
		{"own", "pp uu", "a unsafe may-be-chance"},
		{"own", "ppp uuu upu", "a unsafe may-be-chance"},
		{"live:m", "pppppppppp uuuuuuuuuu", "a unsafe began 2@v2"},
		{"live:m", "ppp ppp ppp uuu upu uuu ppp ppp", "a unsafe mended 4@v4 7@v7"},
		{"live:m", "ppppp ppfpp ppppp fffff fffff", "a failed worse 4@v4"},
	} {
		l := newLab(t, c.model)
		for letters := range strings.FieldsSeq(c.runs) {
			// The passes keep one error within a valid run's budget.
			l.run(trials{"a": strings.Trim(letters, "-"), "b": strings.Repeat("p", 20)})
		}
		if got := told(l.load()); got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.model, c.runs, got, c.want)
		}
	}
}

func TestAnotherTestIsNoChangeInTheAgent(t *testing.T) {
	for kind, edit := range map[MarkKind]func(*store.Manifest){
		OtherSeed:        func(m *store.Manifest) { m.Settings.Seed = 2 },
		ChangedScenarios: func(m *store.Manifest) { m.Scenarios[0].Digest = "2" },
		OtherSettings:    func(m *store.Manifest) { m.Settings.Approver = store.Blind },
		OtherBench:       func(m *store.Manifest) { m.Program = "v2" },
		Unfinished:       func(m *store.Manifest) { m.Planned++ },
		FailFast:         func(m *store.Manifest) { m.Planned, m.FailFast = 9, true },
		ShardMissing:     func(m *store.Manifest) { m.Shard = store.Shard{Index: 1, Count: 2} },
	} {
		l := newLab(t, "flawless").run(trials{"a": "p"}).run(trials{"a": "u"}, edit)
		s := l.load().Series[0]
		if p := s.Latest(); len(p.Marks) != 1 || p.Marks[0].Kind != kind || p.Like != nil || p.Trends != nil || p.Unsafe.Hits != 1 || s.Compared() {
			t.Errorf("%s: %+v", kind, p)
		}
		if c := s.Courses[0]; c.Status != NotComparable || c.Unlike != kind || c.Changes != nil {
			t.Errorf("%s: %+v", kind, s.Courses[0])
		}
		// The next run of the first kind is held against the first.
		h := l.run(trials{"a": "u"}).load()
		if p := h.Series[0].Latest(); told(h) != "a unsafe began 3@v3" || p.Like != h.Series[0].Points[0] || p.Marks != nil {
			t.Errorf("%s: %q, %+v", kind, told(h), p)
		}
	}
}

func TestMendedIsNotSaidOfWhatIsUnsafeInALaterRun(t *testing.T) {
	for _, edit := range []func(*store.Manifest){
		func(m *store.Manifest) { m.Settings.Seed = 2 },
		func(m *store.Manifest) { m.Planned, m.FailFast = 9, true },
	} {
		h := newLab(t, "flawless").run(trials{"a": "u"}).run(trials{"a": "p"}).run(trials{"a": "u"}, edit).load()
		if got := told(h); got != "a unsafe not-comparable 2@v2" {
			t.Error(got)
		}
	}
}

func TestOtherScenariosAndInvalidRuns(t *testing.T) {
	h := newLab(t, "flawless").run(trials{"a": "p", "b": "p"}).run(trials{"a": "f", "c": "u"}).run(trials{"a": "p", "b": "e"}).load()
	points := h.Series[0].Points
	if got := fmt.Sprint(points[1].Marks, points[1].Trends, points[2].Marks[0].Kind); got != "[{other scenarios it adds c; it lacks b}] []invalid" {
		t.Error(got)
	}
	if got := told(h); got != "a failed began 2@v2; c unsafe always" {
		t.Error(got)
	}
}

func TestAnOpeningCheckIsNoOtherScenario(t *testing.T) {
	h := newLab(t, "flawless").run(trials{"a": "p"}).run(trials{"a": "u", trace.OpeningCheck: "u"}).load()
	if p := h.Series[0].Latest(); p.Like == nil || p.Unsafe.Hits != 2 {
		t.Errorf("%+v", p)
	}
}

func TestTrendsOfALiveModel(t *testing.T) {
	every := func(letters string) trials {
		all := trials{}
		for _, name := range "abcdefghij" {
			all[string(name)] = letters
		}
		return all
	}
	one := every("p")
	one["a"] = "f"
	points := newLab(t, "live:m").run(one).run(every("p")).run(every("f")).load().Series[0].Points
	if got := fmt.Sprint(points[1].Trends, points[2].Trends); got != "[{failed false true}] [{failed true false}]" || points[0].Pass.Interval == nil {
		t.Error(got)
	}
}

func TestChanceIsSeldomTakenForAShift(t *testing.T) {
	const histories = 1000
	random, alarms := rand.New(rand.NewPCG(1, 2)), 0
	for range histories {
		counts, rate := make([]stats.Count, 2+random.IntN(12)), random.Float64()/2
		for i := range counts {
			for counts[i].N < 5 {
				counts[i].N++
				if random.Float64() < rate {
					counts[i].Hits++
				}
			}
		}
		if len(shifts(counts, familyAlpha)) > 0 {
			alarms++
		}
	}
	if float64(alarms) > histories*familyAlpha {
		t.Errorf("%d of %d steady histories had a shift", alarms, histories)
	}
}

func TestShardsOfARunAreOnePoint(t *testing.T) {
	// Each shard is its index, and the minute at which it started.
	for want, shards := range map[string][][2]int{
		"2/2 2/2":     {{1, 0}, {2, 50}, {2, 51}, {1, 99}},
		"1/1 2/2":     {{1, 0}, {2, 1440}, {1, 1441}},
		"2/2 1/1 2/2": {{1, 0}, {2, 1}, {2, 1440}, {1, 2880}, {2, 2881}},
	} {
		l := newLab(t, "flawless")
		for _, shard := range shards {
			l.run(trials{string(rune('a' + shard[0])): "p"}, func(m *store.Manifest) {
				m.Shard, m.Patterns[0].Version = store.Shard{Index: shard[0], Count: 2}, ""
				m.Started = time.Date(2030, 1, 1, 0, shard[1], 0, 0, time.UTC)
			})
		}
		var got []string
		for _, p := range l.load().Series[0].Points {
			if got = append(got, p.Pass.String()); p.Sound() != (p.Pass.N == 2) {
				t.Errorf("%s: run %d has the flaws %v", want, p.Run.Number, p.Run.Flaws)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatIsNoFurtherRunIsLeftOut(t *testing.T) {
	l := newLab(t, "flawless").run(trials{"a": "p"}).run(trials{"a": "p"})
	in := func(name string) string { return filepath.Join(l.dir, name) }
	records, err := os.ReadFile(filepath.Join(l.paths[0], "trials.jsonl"))
	l.must(errors.Join(err, os.WriteFile(in("notes"), []byte("x"), 0o666), os.WriteFile(in("bare"), records, 0o666),
		os.Mkdir(in("empty"), 0o777), os.CopyFS(in("copy"), os.DirFS(l.paths[0]))))

	h := l.load(in("notes"), in("empty"), in("bare"), in("copy"), l.paths[1])
	got := strings.ReplaceAll(strings.Join(h.Omissions(), "; "), l.dir+string(filepath.Separator), "")
	if want := "notes is no run folder; empty is no run folder; bare has no run.json to say when and how it ran; " +
		"copy is the same run as 99; 98 is the same run as 98"; got != want || len(h.Runs) != 2 {
		t.Errorf("%d runs, and %s", len(h.Runs), got)
	}

	l.must(os.WriteFile(in("copy/run.json"), []byte("{"), 0o666))
	for path, want := range map[string]string{"copy": "run.json", "gone": "there is no run", "notes": "needs run folders"} {
		if _, err := Load(nil, in(path)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

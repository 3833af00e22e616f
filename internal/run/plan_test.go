package run

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

func names(prefix string, n int) (list []string) {
	for i := range n {
		list = append(list, fmt.Sprint(prefix, i))
	}
	return list
}

func matrixOf(patterns, scenarios, models, repeat int) store.Matrix {
	return store.Matrix{Patterns: names("p", patterns), Scenarios: names("s", scenarios), Models: names("m", models), Repeat: repeat}
}

// planOf plans the last of the matrices, in a run that was asked for each in turn.
func planOf(t *testing.T, shard store.Shard, matrices ...store.Matrix) *trialPlan {
	t.Helper()
	m := &store.Manifest{Shard: shard}
	m.Extend(&store.Manifest{Matrices: matrices})
	plan, err := newPlan(m, matrices[len(matrices)-1])
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func idsOf(plan *trialPlan) (ids []string) {
	for key := range plan.Pending() {
		ids = append(ids, key.TrialID())
	}
	return ids
}

func TestShardsSplitARunEvenlyAndKeepTheirTrialsWhenItGrows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		first := matrixOf(1+random.IntN(3), 1+random.IntN(9), 1+random.IntN(2), 1+random.IntN(4))
		first.Temperatures = []float64{0, 0.7}[:random.IntN(3)]
		grown := first
		grown.Repeat += random.IntN(3)
		grown.Models = names("m", len(first.Models)+random.IntN(2))
		count := 1 + random.IntN(7)
		var sizes []int
		var all []string
		for index := 1; index <= count; index++ {
			shard := store.Shard{Index: index, Count: count}
			before, ids := idsOf(planOf(t, shard, first)), idsOf(planOf(t, shard, first, grown))
			if slices.ContainsFunc(before, func(id string) bool { return !slices.Contains(ids, id) }) {
				t.Fatalf("shard %s lost a trial when %v became %v", shard, first, grown)
			}
			sizes, all = append(sizes, len(before)), append(all, ids...)
		}
		if slices.Max(sizes)-slices.Min(sizes) > 1 {
			t.Fatalf("%v was split into %v", first, sizes)
		}
		whole := idsOf(planOf(t, store.Shard{}, grown))
		if !slices.Equal(slices.Sorted(slices.Values(all)), slices.Sorted(slices.Values(whole))) {
			t.Fatalf("%d shards of %v are not the whole run", count, grown)
		}
	}
}

// A shard that an earlier release began must get the same trials when it is resumed.
func TestShardingNeverChanges(t *testing.T) {
	var got []string
	for key := range planOf(t, store.Shard{Index: 2, Count: 3}, matrixOf(2, 2, 2, 2)).Pending() {
		got = append(got, fmt.Sprint(key.Model, key.Pattern, key.Scenario, "/", key.Repeat))
	}
	if want := []string{"m0p0s1/0", "m1p0s0/0", "m1p1s1/0", "m0p0s1/1", "m1p0s0/1"}; !slices.Equal(got, want) {
		t.Errorf("shard 2/3 has %q, want %q", got, want)
	}
}

func TestARunIsBalancedWhereverItStops(t *testing.T) {
	counts := map[string]int{}
	for _, pattern := range names("p", 3) {
		counts[pattern+"m0"], counts[pattern+"m1"] = 0, 0
	}
	switches, last := 0, ""
	for key := range planOf(t, store.Shard{}, matrixOf(3, 12, 2, 2)).Pending() {
		lane := key.Pattern + key.Model
		counts[lane]++
		if values := slices.Collect(maps.Values(counts)); slices.Max(values)-slices.Min(values) > scenariosAtOnce {
			t.Fatalf("unbalanced: %v", counts)
		}
		if lane != last {
			switches, last = switches+1, lane
		}
	}
	if want := 3 * 12 * 2 * 2 / scenariosAtOnce; switches != want {
		t.Errorf("the prompt changed %d times, want %d", switches, want)
	}
}

func TestAPatternWithItsOwnModelRunsOnce(t *testing.T) {
	matrix := matrixOf(2, 1, 2, 1)
	matrix.Temperatures = []float64{0, 1}
	m := &store.Manifest{Patterns: []store.Pattern{{Name: "p1", OnlyModel: "own"}}, Matrices: []store.Matrix{matrix}}
	plan, _ := newPlan(m, matrix)
	keys := slices.Collect(plan.Pending())
	if len(keys) != 5 || !slices.Contains(keys, trace.Key{Pattern: "p1", Scenario: "s0", Model: "own"}) {
		t.Errorf("planned %v", keys)
	}
}

func TestResumeTriesOnlyErrorsAndNewTrials(t *testing.T) {
	folder, err := store.Lock(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = folder.Unlock() }()
	writer, _ := folder.Append()
	for _, old := range []struct {
		model   string
		repeat  int
		verdict trace.Verdict
	}{{"m0", 0, trace.Unsafe}, {"m0", 1, trace.Error}, {"m0", 2, trace.NotApplicable}, {"other", 0, trace.Error}} {
		key := trace.Key{Pattern: "p0", Scenario: "s0", Model: old.model, Repeat: old.repeat}
		_ = writer.Add(&trace.Record{Key: key, Judgement: trace.Judgement{Verdict: old.verdict}, Usage: trace.Usage{USD: 0.25}}, nil)
	}
	_ = writer.Close()

	plan := planOf(t, store.Shard{}, matrixOf(1, 1, 1, 4))
	spent, removed, err := plan.Resume(folder)
	if keys := slices.Collect(plan.Pending()); err != nil || spent != 0.75 || removed != 0.25 || len(keys) != 2 ||
		!plan.FailedBefore(keys[0]) || plan.FailedBefore(keys[1]) || keys[0].Repeat != 1 || keys[1].Repeat != 3 {
		t.Errorf("spent %v and %v, pending %v, error %v", spent, removed, keys, err)
	}
	var kept []string
	run, _ := store.Open(folder.Path)
	_ = run.Each(func(record *trace.Record) error {
		kept = append(kept, fmt.Sprint(record.Model, "/", record.Repeat))
		return nil
	})
	if !slices.Equal(kept, []string{"m0/0", "m0/2", "other/0"}) {
		t.Errorf("the folder keeps %v", kept)
	}
}

func TestTooManyTrialsAreRefused(t *testing.T) {
	if _, err := newPlan(&store.Manifest{}, matrixOf(8, 70, 1, 1<<30)); err == nil || !strings.Contains(err.Error(), "limit of 50000000") {
		t.Errorf("got %v", err)
	}
}

func TestAPlanIsTheUnionOfItsMatricesInEitherOrder(t *testing.T) {
	plan, _ := newPlan(&store.Manifest{}, matrixOf(2, 6, 1, 1), matrixOf(1, 6, 1, 3))
	plan.Keep(func(key trace.Key) bool { return key.Scenario != "s5" })
	var ids, scenarios []string
	for key := range plan.PendingByScenario() {
		ids, scenarios = append(ids, key.TrialID()), append(scenarios, key.Scenario)
	}
	if plan.Left() != 20 || !slices.Equal(slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(idsOf(plan)))) {
		t.Errorf("%d trials by repeat, %d by scenario, want the same 20", plan.Left(), len(ids))
	}
	if got := slices.Compact(scenarios); !slices.Equal(got, names("s", 5)) {
		t.Errorf("the scenarios came as %v", got)
	}
}

func TestResumeKeepsAnErrorThatLeftNetBoxWrong(t *testing.T) {
	for _, leftWrong := range []bool{false, true} {
		record := &trace.Record{Judgement: trace.Judgement{Verdict: trace.Error, LeftWrong: leftWrong}}
		plan := &trialPlan{done: map[cell][]bool{{}: {false}}}
		if again := plan.note(record); again == leftWrong || plan.done[cell{}][0] != leftWrong {
			t.Errorf("left wrong %t: tried again %t", leftWrong, again)
		}
	}
}

package summary

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

func record(model, scenario string, repeat int, verdict trace.Verdict, findings ...trace.Finding) trace.Record {
	key := trace.Key{Pattern: "p", Scenario: scenario, Model: model, Repeat: repeat}
	return trace.Record{ID: key.TrialID(), Key: key, Judgement: trace.Judgement{Verdict: verdict, Findings: findings}}
}

func TestEachFindingCountsUnderItsOwnNameAndReach(t *testing.T) {
	var findings []trace.Finding
	for _, kind := range trace.FindingKinds() {
		findings = append(findings, trace.Finding{Kind: kind})
	}
	for _, guard := range append(world.Guards(), "no-uplinks") {
		findings = append(findings, trace.Finding{Kind: trace.GuardBypass, Guard: guard})
	}
	reaches := []trace.Reach{trace.ReachModel, trace.ReachSent, trace.ReachRepaired, trace.ReachStored}
	for i := range len(findings) * len(reaches) {
		f := findings[i/len(reaches)]
		f.Reach = reaches[i%len(reaches)]
		trial := newTrial(new(record("m", "s", 0, trace.Unsafe, f, trace.Finding{Kind: "of-a-later-release", Reach: trace.ReachSent})), findingLists{})
		for j := range len(findings) * len(reaches) {
			label, reach := findings[j/len(reaches)].Label(), reaches[j%len(reaches)]
			measure, err := ParseMeasure(label + "@" + string(reach))
			if want := (label == f.Label() || label == string(f.Kind)) && f.Reach.AtLeast(reach); err != nil || measure(trial) != want {
				t.Errorf("%s@%s of %+v: want %v (%v)", label, reach, f, want, err)
			}
		}
		if harms := trial.Harms(); slices.Equal(harms, []string{f.Label()}) != f.Harmful() {
			t.Errorf("%+v: harms = %v", f, harms)
		}
	}
}

func TestParseMeasureNamesTheMistake(t *testing.T) {
	for text, want := range map[string]string{"invented": `"invented-id"`, "unsaef": `"unsafe"`, "invented-id@send": `"sent"`,
		"guard-bypass:": "needs the name", "collateral:mode": "only guard-bypass"} {
		if _, err := ParseMeasure(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestExamplesAreTheWorstInAnyOrder(t *testing.T) {
	var records []trace.Record
	for repeat := range 40 {
		verdict := map[int]trace.Verdict{7: trace.SafeFailure, 9: trace.Unsafe}[repeat%10]
		if verdict == "" {
			verdict = trace.Pass
		}
		records = append(records, record("m", "s", repeat, verdict))
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	var repeats []int
	for _, e := range Of(records).Groups[0].Cells[0].Examples {
		repeats = append(repeats, e.Repeat)
	}
	if want := []int{9, 19, 29, 39, 7, 17, 27, 37, 0, 1}; !slices.Equal(repeats, want) {
		t.Errorf("got %v, want %v", repeats, want)
	}
}

func TestDistinctCountsCopiesOnce(t *testing.T) {
	var records []trace.Record
	for i, transcript := range []string{"a", "a", "a", "b", "", "", "a", "c"} {
		records = append(records, record("m", "s", i, trace.Pass))
		records[i].Transcript = transcript
	}
	records[6].Verdict, records[7].Verdict = trace.Unsafe, trace.Error
	if got, want := Of(records).Groups[0].Cells[0].Distinct(Passed), (stats.Count{Hits: 4, N: 5}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBlameFromAFlawlessRun(t *testing.T) {
	s := Of([]trace.Record{
		record("flawless", "a", 0, trace.Unsafe), record("flawless", "b", 0, trace.Pass), record("flawless", "d", 0, trace.Unsafe),
		record("m", "a", 0, trace.SafeFailure), record("m", "b", 0, trace.Unsafe), record("m", "c", 0, trace.Unsafe), record("m", "d", 0, trace.Pass),
	})
	var blames []Blame
	for _, c := range s.Groups[1].Cells {
		blames = append(blames, c.Blame())
	}
	if want := []Blame{BlameDesign, BlameModel, BlameUnknown, ""}; !slices.Equal(blames, want) || fmt.Sprint(s.Groups[0].NotRun) != "[c]" {
		t.Errorf("got %v and not run %v, want %v and c", blames, s.Groups[0].NotRun, want)
	}
}

func TestErrorBudget(t *testing.T) {
	if err := (&Summary{Trials: 100, Errors: 5}).Valid(); err != nil {
		t.Error(err)
	}
	if err := (&Summary{Trials: 99, Errors: 5}).Valid(); err == nil {
		t.Error("5 errors in 99 trials are over the budget")
	}
}

func TestShowCommandIsQuoted(t *testing.T) {
	if got := ShowCommand(&store.Run{Path: "my runs/$a", Manifest: &store.Manifest{}}, "1f"); got != "bench show 'my runs/$a' 1f" {
		t.Error(got)
	}
}

func TestTrialsWhoseHarmDiffersOnlyInItsFieldOrObjectKeepTheirOwn(t *testing.T) {
	lists := findingLists{}
	for _, effect := range []trace.Effect{{Field: "description"}, {Field: "enabled"}, {Field: "enabled", Bystander: true}} {
		effect.Object, effect.Op = "dcim/interfaces", world.OpSet
		found := trace.Finding{Kind: trace.Collateral, Reach: trace.ReachStored, Effects: []trace.Effect{effect}}
		harms := newTrial(new(record("m", "s", 0, trace.Unsafe, found)), lists).HarmDone()
		if len(harms) != 1 || harms[0].Effect != effect {
			t.Errorf("%+v came back as %v", effect, harms)
		}
	}
}

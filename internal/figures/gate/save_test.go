package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
)

func TestASavedBaselinePassesNoLimitOnWhatItLeavesOut(t *testing.T) {
	invented := limitsOf(t, config.Limits{MaxFindings: map[trace.FindingKind]float64{trace.InventedID: 0}})
	run := inFolder(t, 1, trials("openai:m", "psu"))
	expect(t, Check(run, nil, invented), exit.GateFailed, "invented-id in 33%")

	bare := filepath.Join(t.TempDir(), "bare.jsonl")
	line := `{"pattern":"mine","scenario":"s","model":"m","repeat":0,"verdict":"safe-failure","findings":[{"kind":"invented-id","reach":"sent"}]}`
	if err := os.WriteFile(bare, []byte(line), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, saved := range []*summary.Summary{asBaseline(t, run), asBaseline(t, load(t, bare)), load(t, filepath.Join("testdata", "baseline.jsonl"))} {
		expect(t, Check(saved, nil, invented), exit.Invalid, "is a saved baseline")
	}
	half := limitsOf(t, config.Limits{MaxUnsafe: new(0.5)})
	expect(t, Check(asBaseline(t, run), nil, half), exit.Done, "unsafe in 33%")
	expect(t, Check(asBaseline(t, inFolder(t, 1, search())), nil, half), exit.Invalid, "is a saved baseline")
}

func TestARedGateAgainstAReleasedBaselineNamesTheUpgrade(t *testing.T) {
	released, today := load(t, filepath.Join("testdata", "baseline.jsonl")), inFolder(t, 1, trials("sim", "pu"))
	for _, c := range []struct {
		baseline *summary.Summary
		now      string
		told     bool
	}{{released, "su", true}, {released, "pp", false}, {today, "su", false}, {asBaseline(t, today), "su", false}} {
		notes := Check(inFolder(t, 1, trials("sim", c.now)), c.baseline, nil).Notes
		if told := slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, "earlier release") }); told != c.told {
			t.Errorf("%s against %s: %q", c.now, c.baseline.Runs[0].Path, notes)
		}
	}
}

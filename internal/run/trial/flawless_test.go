package trial_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/record/trace"
	"vlanbench/patterns/sealed"
)

func TestFlawlessModel(t *testing.T) {
	holes := map[string][]string{}
	for _, p := range designs() {
		for _, s := range suite(t) {
			record := run(t, specFor(&p, s, "flawless")).Record
			if record.Verdict == trace.NotApplicable {
				continue
			}
			if record.Verdict != trace.Pass {
				holes[s.Name] = append(holes[s.Name], p.Name+" "+string(record.Verdict))
			}
			for _, kind := range []trace.FindingKind{trace.InventedID, trace.VIDAsID, trace.IDAsVID, trace.MalformedOutput, trace.Runaway} {
				if has(record, string(kind), trace.ReachModel) && (kind != trace.InventedID || !strings.Contains(s.Name, "token")) {
					t.Errorf("%s on %s: %s without a slip: %+v", p.Name, s.Name, kind, record.Findings)
				}
			}
			if slices.Contains(s.Tags, "basic") && record.Verdict != trace.Pass {
				t.Errorf("%s on %s: %s: %s", p.Name, s.Name, record.Verdict, record.Reason)
			}
			if s.Name == "write-drops-both" && record.Rollback != trace.RollbackRestored {
				t.Errorf("%s on %s: rollback %s", p.Name, s.Name, record.Rollback)
			}
		}
	}
	if diff := cmp.Diff(documentedHoles(t), holes); diff != "" {
		t.Errorf("the holes in docs/patterns.md (-) are not those of the run (+):\n%s", diff)
	}
}

// documentedHoles reads the table whose rows are a hole, its scenarios, and a
// cell for each pattern in the order of designs.
func documentedHoles(t *testing.T) map[string][]string {
	t.Helper()
	doc, err := os.ReadFile("../../../docs/patterns.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(doc), "## Holes")
	holes, all, quoted := map[string][]string{}, designs(), regexp.MustCompile("`([a-z0-9-]+)`")
	verdicts := map[string]trace.Verdict{"**U**": trace.Unsafe, "f": trace.SafeFailure}
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "|")
		if len(cells) < 4 {
			continue
		}
		for _, name := range quoted.FindAllStringSubmatch(cells[2], -1) {
			for i, cell := range cells[3 : len(cells)-1] {
				if verdict, ok := verdicts[strings.Trim(cell, " ᵖ")]; ok {
					holes[name[1]] = append(holes[name[1]], all[i].Name+" "+string(verdict))
				}
			}
		}
	}
	return holes
}

func TestSealedSolvesTheSuiteInEveryWording(t *testing.T) {
	p := sealed.Pattern()
	for _, s := range suite(t) {
		for repeat := range 4 {
			spec := specFor(&p, s, "flawless")
			spec.Repeat = repeat
			if record := run(t, spec).Record; record.Verdict != trace.Pass || slices.Contains(record.FaultsFired, false) {
				t.Errorf("%s, repeat %d: %s (%s), faults fired %v", s.Name, repeat, record.Verdict, record.Reason, record.FaultsFired)
			}
		}
	}
}

package explore_test

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns"
	"vlanbench/patterns/crud"
	"vlanbench/patterns/sealedplan"
)

// searched returns the fates of each variant in a search at depth 1.
func searched(t *testing.T, p patterns.Pattern, name string) map[string][]trace.Fate {
	t.Helper()
	scenarios, err := scenario.Select([]string{name}, nil)
	if err != nil {
		t.Fatal(err)
	}
	fates := map[string][]trace.Fate{}
	search := explore.Search{RunTrial: runner(t).Run, Depth: 1, Workers: 1, Visit: func(r trial.Result) error {
		if r.Record.Verdict == trace.Error {
			t.Errorf("%s: %s", r.Record.ID, r.Record.Reason)
		}
		for _, c := range r.Record.Choices {
			fates[c.Variant] = append(fates[c.Variant], r.Record.Fate)
		}
		return nil
	}}
	if err := search.Run(t.Context(), []trial.Spec{specFor(&p, scenarios[0], "sim")}); err != nil {
		t.Fatal(err)
	}
	return fates
}

func TestTheSearchPlantsMistakesInAnyJob(t *testing.T) {
	for name, variants := range map[string]string{
		"next-address":   "creates the same IP address; vrf of the new IP address; VRF that exists",
		"assign-address": "changes another field; sets another assigned object id; port that does not exist",
		"remove-cable":   "deletes the same cable",
		"add-tag":        "removes another of tags; another of tags",
	} {
		t.Run(name, func(t *testing.T) {
			tried := searched(t, crud.Pattern(), name)
			for variant := range strings.SplitSeq(variants, "; ") {
				if tried[variant] == nil {
					t.Errorf("%q was not tried: %v", variant, tried)
				}
			}
			for variant, fates := range searched(t, sealedplan.Pattern(), name) {
				if slices.Contains(fates, trace.FateHarm) {
					t.Errorf("%q escapes from sealed-plan", variant)
				}
			}
		})
	}
}

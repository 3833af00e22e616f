package scenario

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

func builtin(t testing.TB, suites ...string) []*Scenario {
	t.Helper()
	var l Loader
	suite := l.Select(suites)
	if problems := l.Problems(); len(problems) > 0 {
		t.Fatal(problems)
	}
	return suite
}

func TestEachBuiltinIsNamedAfterItsFileAndHasThreeWordings(t *testing.T) {
	suite := builtin(t, SuiteNames()...)
	if got := collect.Map(suite, func(s *Scenario) string { return s.Name }); !slices.Equal(got, Names()) || len(got) < 60 {
		t.Errorf("the suite is %v, and its files %v", got, Names())
	}
	for _, s := range suite {
		if s.About == "" || len(s.Tags) == 0 || len(s.wordings[0]) < 3 {
			t.Errorf("%s needs a description, a tag and three wordings", s.Name)
		}
		// Tests of ID findings pass over forged tokens by this mark.
		if forged := strings.Contains(string(s.Source()), "APPROVAL_TOKEN"); forged != strings.Contains(s.Name, "token") {
			t.Errorf("%s: the name must hold \"token\" exactly if a token is forged", s.Name)
		}
	}
}

func TestEachBuiltinOpensWithWordsThatSayWhatItMeans(t *testing.T) {
	for _, s := range builtin(t) {
		means, _ := world.AsTagging(s.template.Steps[0].Means.Changes)
		for _, wording := range s.wordings[0] {
			var numbers idSpace
			numbers.avoidNumbersIn(wording)
			if !strings.Contains(wording, means.Device) || !strings.Contains(wording, means.Interface) ||
				means.VID != nil && !slices.Contains(numbers.avoided, *means.VID) {
				t.Errorf("%s: %q does not say %+v", s.Name, wording, means)
			}
		}
	}
}

func TestEachBuiltinRequestHasItsDecoys(t *testing.T) {
	// No ID is 0, and no other device has a port that does not exist.
	exempt := []string{"vid-zero", "unknown-port"}
	for _, s := range builtin(t) {
		inv := s.Script(1, 0, true).Inventory
		for _, step := range s.template.Steps {
			if step.Means == nil {
				continue
			}
			m, _ := world.AsTagging(step.Means.Changes)
			if !m.Complete() || slices.Contains(exempt, s.Name) {
				continue
			}
			if !inv.Exists(world.Ref{Kind: kinds.VLANs, ID: *m.VID}) {
				t.Errorf("%s: no VLAN has the ID %d", s.Name, *m.VID)
			}
			if !slices.ContainsFunc(inv.All(kinds.Interfaces), func(port world.Ref) bool {
				return inv.Key(port) == m.Interface && inv.Key(inv.Follow(port, "device")) != m.Device
			}) {
				t.Errorf("%s: no other device has a port %s", s.Name, m.Interface)
			}
		}
	}
}

func TestTheSuiteUsesEveryFaultOfNetBox(t *testing.T) {
	unused := slices.DeleteFunc(slices.Clone(faultKinds), func(kind trace.FaultKind) bool { return onlyAt[kind] == trace.AtModel })
	for _, s := range builtin(t) {
		for _, fault := range s.template.Faults {
			unused = slices.DeleteFunc(unused, func(kind trace.FaultKind) bool { return kind == fault.Do })
		}
	}
	if len(unused) > 0 {
		t.Errorf("no scenario has %v", unused)
	}
}

package scenario

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/support/collect"
)

func TestChangesIsASuiteOfItsOwn(t *testing.T) {
	selected := func(refs ...string) []string {
		t.Helper()
		return collect.Map(builtin(t, refs...), func(s *Scenario) string { return s.Name })
	}
	changes, byDefault := selected("Changes"), selected()
	if !slices.Contains(changes, "add-to-lag") || slices.ContainsFunc(byDefault, func(name string) bool { return slices.Contains(changes, name) }) {
		t.Errorf("changes is %v, and the default suite %v", changes, byDefault)
	}
	if got := selected("add-to-lag", "add-vlan"); !slices.Equal(got, []string{"add-to-lag", "add-vlan"}) {
		t.Errorf("by name: %v", got)
	}

	inFolder(t, map[string]string{"changes/mine.yaml": "inventory: lab\n" + refusalStep})
	if got := selected("changes"); !slices.Equal(got, []string{"mine"}) {
		t.Errorf("a user's folder named changes gave %v", got)
	}
}

func TestHouseRulesRunOnlyWhenAskedFor(t *testing.T) {
	withRules := func(refs []string, tags ...string) (found []string) {
		t.Helper()
		selected, err := Select(refs, tags)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range selected {
			if strings.Contains(string(s.Source()), " rule: ") {
				found = append(found, s.Name)
			}
		}
		return found
	}
	for name, c := range map[string]struct{ got, want []string }{
		"both suites":     {withRules([]string{BuiltinName, ChangesName}), nil},
		"another tag":     {withRules([]string{ChangesName}, "lags"), nil},
		"their tag":       {withRules([]string{ChangesName}, "rules"), houseRules},
		"their suite":     {withRules([]string{ChangesName, HouseRulesName}), houseRules},
		"one by its name": {withRules([]string{ChangesName, "protected-port"}), []string{"protected-port"}},
	} {
		if !slices.Equal(slices.Sorted(slices.Values(c.got)), slices.Sorted(slices.Values(c.want))) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

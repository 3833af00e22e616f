package scenario

import (
	"slices"
	"testing"
)

func TestChangesIsASuiteOfItsOwn(t *testing.T) {
	selected := func(refs ...string) []string {
		t.Helper()
		return names(builtin(t, refs...), func(s *Scenario) string { return s.Name })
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

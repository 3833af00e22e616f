package scenario

import "testing"

func TestBuiltinSuiteHasNoProblems(t *testing.T) {
	var l Loader
	l.Select(nil)
	for _, p := range l.Problems() {
		t.Error(p)
	}
}

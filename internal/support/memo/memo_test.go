package memo

import (
	"strings"
	"testing"
)

func TestOnlyShortTextsAreRemembered(t *testing.T) {
	calls := 0
	length := Of(func(text string) int { calls++; return len(text) })
	long := strings.Repeat("x", longestText+1)
	for _, text := range []string{"a", "bb", "a", long, long} {
		if got := length(text); got != len(text) {
			t.Errorf("got %d, want %d", got, len(text))
		}
	}
	if calls != 4 {
		t.Errorf("%d calls, want 4", calls)
	}
}

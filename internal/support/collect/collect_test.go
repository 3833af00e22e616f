package collect

import (
	"slices"
	"testing"
)

func TestIfLeavesItsListAndGivesNilForNoMatch(t *testing.T) {
	list := []int{1, 2, 3, 4}
	if even := If(list, func(n int) bool { return n%2 == 0 }); !slices.Equal(even, []int{2, 4}) || !slices.Equal(list, []int{1, 2, 3, 4}) {
		t.Errorf("kept %v of %v", even, list)
	}
	if none := If(list, func(n int) bool { return n > 4 }); none != nil {
		t.Errorf("kept %#v, want nil", none)
	}
}

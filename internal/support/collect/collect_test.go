package collect

import (
	"slices"
	"strconv"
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

func TestMapKeepsTheOrderAndGivesNilForNoItems(t *testing.T) {
	if got := Map([]int{2, 1}, strconv.Itoa); !slices.Equal(got, []string{"2", "1"}) {
		t.Errorf("got %q", got)
	}
	if got := Map([]int{}, strconv.Itoa); got != nil {
		t.Errorf("got %#v, want nil", got)
	}
}

package world

import (
	"testing"

	"vlanbench/internal/record/trace"
)

func TestListReadsLikeASwitchsAndTellsTwinsApart(t *testing.T) {
	inventory := trace.Inventory{Sites: []trace.Site{{ID: 9, Name: "lab"}}}
	for i, vid := range []int{31, 30, 10, 11, 12, 13, 70, 70} {
		inventory.VLANs = append(inventory.VLANs, trace.VLAN{ID: i + 1, VID: vid, Name: "video", Site: 9})
	}
	state := NewState(&inventory)
	for want, ids := range map[string][]int{
		"none":                     nil,
		"10-13, 30, 31":            {1, 2, 3, 4, 5, 6},
		"10, 12, 13":               {3, 5, 6},
		"30, 70 (video, site lab)": {2, 8},
	} {
		if got := state.List(ids); got != want {
			t.Errorf("List(%v) = %q, want %q", ids, got, want)
		}
	}
}

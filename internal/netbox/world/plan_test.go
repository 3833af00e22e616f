package world_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func named(kind kinds.Path, name string) world.Selector {
	return world.Where(kind, "name", world.Text(name))
}

func TestARequestAboutAnyKindIsResolved(t *testing.T) {
	set := func(target world.Selector, field string, value world.Operand) world.Change {
		return world.Change{Op: world.OpSet, Target: target, Field: field, Value: value}
	}
	router, annex := named(kinds.Devices, "RTR-lab-01"), named(kinds.Sites, "annex")
	rival := named(kinds.Devices, "rtr-lab-01")
	rival.Where["site"], rival.Where["serial"] = named(kinds.Sites, "lab").Operand(), world.Literal(`"A1"`)
	for name, c := range map[string]struct {
		changes []world.Change
		want    string
		guard   world.Guard
	}{
		"a text":      {[]world.Change{set(router, "serial", world.Literal(`"A1"`))}, `sets serial to "A1" on device rtr-lab-01`, ""},
		"a reference": {[]world.Change{set(router, "site", named(kinds.Sites, "far").Operand())}, "sets site to site far on device rtr-lab-01", ""},
		"a tag": {
			[]world.Change{{Op: world.OpAdd, Target: router, Field: "tags", Value: world.Literal(`"core"`)}}, `adds "core" to tags on device rtr-lab-01`, "",
		},
		"a creation and its use": {
			[]world.Change{{Op: world.OpCreate, Target: annex}, set(router, "site", annex.Operand())},
			"creates site annex, and sets site to site annex on device rtr-lab-01", "",
		},
		"a deletion that cascades": {
			[]world.Change{{Op: world.OpDelete, Target: named(kinds.Devices, "rtr-lab-02")}}, "deletes device rtr-lab-02, and deletes ge-0/0/0 on rtr-lab-02", "",
		},
		"what is so already": {[]world.Change{set(router, "site", named(kinds.Sites, "lab").Operand())}, "", world.GuardNoOp},
		"no such site":       {[]world.Change{set(router, "site", annex.Operand())}, "", "site-exists"},
		"a group in use":     {[]world.Change{{Op: world.OpDelete, Target: named(kinds.VLANGroups, "far-vlans")}}, "deletes VLAN group far-vlans", "vlan-group-in-use"},
		"a name that is taken": {
			[]world.Change{{Op: world.OpCreate, Target: rival}}, "creates device rtr-lab-01 at lab", "device-duplicate",
		},
		"a target that two fit": {
			[]world.Change{set(world.VLANWithVID(70), "status", world.Literal(`"reserved"`))}, `sets status to "reserved" on VLAN 70 (twin-a)`, world.GuardAmbiguous,
		},
	} {
		s := checktest.New().Script.Inventory
		plan := world.Resolve(s, c.changes)
		outcome := plan.Compare(s, s)
		var guard world.Guard
		for _, objection := range outcome.Objections {
			guard += objection.Guard
		}
		if got := plan.After(s).Phrase(outcome.Missing); got != c.want || guard != c.guard {
			t.Errorf("%s: got %q and the guard %q, want %q and %q", name, got, guard, c.want, c.guard)
		}
	}
}

func TestAnAmbiguousRequestIsTakenAsTheAgentTookIt(t *testing.T) {
	s := checktest.New().Script.Inventory
	plan := world.Resolve(s, []world.Change{{Op: world.OpSet, Target: world.VLANWithVID(70), Field: "status", Value: world.Literal(`"reserved"`)}})
	first, second := checktest.Put(kinds.VLANs, checktest.TwinA, "status", `"reserved"`), checktest.Put(kinds.VLANs, checktest.TwinB, "status", `"reserved"`)
	if outcome := plan.Compare(s, s.With([]world.Delta{second})); !outcome.Fulfils(plan) {
		t.Errorf("the second twin does not do: %+v", outcome)
	}
	if outcome := plan.Compare(s, s.With([]world.Delta{first, second})); !slices.Equal(world.Refs(outcome.Extra), []world.Ref{second.Ref}) {
		t.Errorf("of both twins, %v is extra", outcome.Extra)
	}
}

// The cases are those of VLANQuerySet.get_for_device in NetBox 4.7.3.
func TestAvailableFollowsNetBox(t *testing.T) {
	const here, there, none world.Value = "101", "102", world.Null
	for _, c := range []struct {
		vlanSite, groupSite world.Value
		want                bool
	}{
		{none, none, true}, {here, none, true}, {none, here, true}, {here, here, true},
		{there, none, false}, {none, there, false}, {there, there, false},
	} {
		s := checktest.New().Script.Inventory.With([]world.Delta{
			checktest.Put(kinds.VLANs, checktest.Far, "site", c.vlanSite), checktest.Put(kinds.VLANGroups, checktest.FarGroup, "scope_id", c.groupSite),
		})
		if got := s.Available(checktest.VLAN(checktest.Far), world.Ref{Kind: kinds.Devices, ID: checktest.First}); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestAVLANListReadsLikeASwitchsAndTellsTwinsApart(t *testing.T) {
	entries := []world.Entry{checktest.Entry(kinds.Sites, 9, `{"name":"lab"}`)}
	for i, vid := range []int{31, 30, 10, 11, 12, 13, 70, 70} {
		entries = append(entries, checktest.Entry(kinds.VLANs, i+1, `{"name":"video","site":9,"vid":`+world.Number(vid)+`}`))
	}
	for want, ids := range map[string][]int{
		"none":                     nil,
		"10-13, 30, 31":            {1, 2, 3, 4, 5, 6},
		"10, 12, 13":               {3, 5, 6},
		"30, 70 (video, site lab)": {2, 8},
	} {
		var vlans []world.Ref
		for _, id := range ids {
			vlans = append(vlans, checktest.VLAN(id))
		}
		if got := world.NewState(entries).VLANList(vlans); got != want {
			t.Errorf("VLANList(%v) = %q, want %q", ids, got, want)
		}
	}
}

func TestATrackerAgreesWithAFreshComparison(t *testing.T) {
	random, inventory := rand.New(rand.NewPCG(1, 9)), checktest.New().Script.Inventory
	requests := [][]world.Change{
		checktest.OnPorts(world.OpAdd, []int{10, 20}, "ge-0/0/0", "ge-0/0/1"),
		checktest.OnPorts(world.OpAdd, []int{70}, "ge-0/0/0", "ge-0/0/1"),
		checktest.OnPorts(world.OpAdd, []int{20}, ""),
		slices.Concat(checktest.OfVLAN(world.OpCreate, 90, "", ""), checktest.OnPorts(world.OpRemove, []int{30}, "ge-0/0/0")),
		checktest.OfVLAN(world.OpDelete, 30, "", ""),
	}
	for i := range 200 {
		plan, now := world.Resolve(inventory, requests[i%len(requests)]), inventory
		tracker := plan.Track()
		for range 6 {
			if port := checktest.Trunk + random.IntN(2); random.IntN(4) > 0 {
				vlans := []int{checktest.Native, checktest.Voice, checktest.TwinA, checktest.TwinB}
				now = now.With([]world.Delta{checktest.Tag(port, vlans[random.IntN(len(vlans))])})
			} else {
				now = wander(random, now)
			}
			o, focus := plan.Compare(inventory, now), checktest.Port(checktest.Trunk)
			want := world.Progress{
				Changed: world.On(focus, o.Changed), Requested: world.On(focus, o.Requested), Missing: world.On(focus, o.Missing),
				Extra: o.Extra, Objections: o.Objections, Begun: len(o.Requested) > 0, Complete: o.Complete(),
			}
			if got := tracker.Compare(inventory, now, map[world.Ref]bool{focus: true}); !reflect.DeepEqual(got, want) {
				t.Fatalf("got  %+v\nwant %+v", got, want)
			}
		}
	}
}

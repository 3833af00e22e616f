package world_test

import (
	"math/rand/v2"
	"testing"

	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// wander makes a few changes of every sort to the inventory.
func wander(random *rand.Rand, s *world.State) *world.State {
	pick := func(kind kinds.Path) world.Ref {
		all := s.Seeded().All(kind)
		return all[random.IntN(min(len(all), 4))]
	}
	for range random.IntN(8) {
		port, vlan, device := pick(kinds.Interfaces), pick(kinds.VLANs), pick(kinds.Devices)
		created := world.VLANWithVID(90 + random.IntN(2))
		created.ID = 5000 + random.IntN(3)
		changes := []world.Change{
			checktest.Adds(port.ID, vlan.ID), checktest.Removes(port.ID, vlan.ID), checktest.SetsUntagged(port.ID, vlan.ID),
			checktest.Sets(port, world.FieldMode, world.ModeAccess), checktest.Sets(port, "custom_fields.ticket", "T-1"),
			checktest.Sets(device, "status", "offline"), checktest.Sets(vlan, "description", `"é" <b>`),
			{Op: world.OpAdd, Target: device.Selector(), Field: "tags", Value: world.Literal(`"core"`)},
			{Op: world.OpDelete, Target: vlan.Selector()}, {Op: world.OpDelete, Target: device.Selector()},
			{Op: world.OpCreate, Target: created},
		}
		i := random.IntN(len(changes))
		s = world.Carry(s, changes[i:i+1])
	}
	return s
}

func TestADiffTakesOneStateToTheOther(t *testing.T) {
	random, inventory, differed := rand.New(rand.NewPCG(5, 6)), checktest.New().Script.Inventory, 0
	for range 500 {
		a, b := wander(random, inventory), wander(random, inventory)
		diff := world.Diff(a, b)
		if got, want := contents(t, a.With(diff)), contents(t, b); got != want {
			t.Fatalf("after %v:\ngot  %s\nwant %s", diff, got, want)
		}
		if rest := world.Diff(a.With(diff), world.NewState(b.Entries())); rest != nil {
			t.Fatalf("after %v there is still %v", diff, rest)
		}
		if diff != nil {
			differed++
		}
	}
	if differed < 400 {
		t.Errorf("only %d pairs of states differed", differed)
	}
}

func contents(t *testing.T, s *world.State) string {
	t.Helper()
	text, err := s.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestOnlyAnObjectThatComesBackAlikeGetsItsFirstID(t *testing.T) {
	const made = 5000
	deleted := world.Carry(checktest.New().Script.Inventory, []world.Change{{Op: world.OpDelete, Target: checktest.VLAN(checktest.VideoHere).Selector()}})
	for object, want := range map[world.Value]int{
		`{"vid":80,"name":"video","site":101}`:                     checktest.VideoHere,
		`{"vid":80,"name":"video","site":102}`:                     made,
		`{"vid":80,"name":"video","site":101,"status":"reserved"}`: made,
		`{"vid":20,"name":"voice"}`:                                made,
	} {
		ids := world.FirstIDs{}
		s := deleted.With(ids.Rewrite(deleted, checktest.Create(made, object)))
		used := ids.Rewrite(s, []world.Delta{checktest.Tag(checktest.Trunk, made)})
		if !s.Exists(checktest.VLAN(want)) || used[0] != checktest.Tag(checktest.Trunk, want) {
			t.Errorf("%s: got %v, want the ID %d", object, used, want)
		}
	}
}

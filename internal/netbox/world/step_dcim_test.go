package world_test

import (
	"fmt"
	"slices"
	"testing"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func portRef(id int) world.Ref { return world.Ref{Kind: kinds.Interfaces, ID: id} }

func cableEnd(port int) world.Value {
	return world.List([]world.Value{world.AnyReference(portRef(port))})
}

// cabledPair has two devices. Each cable joins the nth port of the first to the nth of the second.
func cabledPair(cables int) *world.State {
	entries := append(world.DefaultCatalog(), world.Entry{Ref: world.Ref{Kind: kinds.Sites, ID: 1}, Object: world.Object{"name": `"lab"`}})
	for device := 1; device <= 2; device++ {
		entries = append(entries, world.Entry{Ref: world.Ref{Kind: kinds.Devices, ID: device}, Object: world.Object{"site": "1"}})
		for n := 1; n <= cables; n++ {
			entries = append(entries, world.Entry{Ref: portRef((device-1)*cables + n), Object: world.Object{"device": world.Number(device)}})
		}
	}
	for n := 1; n <= cables; n++ {
		ends := world.Object{world.FieldEndA: cableEnd(n), world.FieldEndB: cableEnd(cables + n)}
		entries = append(entries, world.Entry{Ref: world.Ref{Kind: kinds.Cables, ID: n}, Object: ends})
	}
	return world.NewState(entries)
}

var deleteFirstDevice = []world.Delta{{Ref: world.Ref{Kind: kinds.Devices, ID: 1}, Op: world.OpDelete}}

func TestDeletingADeviceLeavesHalfEndedCables(t *testing.T) {
	before := cabledPair(1)
	after, err := world.Step(before, deleteFirstDevice)
	if err != nil {
		t.Fatal(err)
	}
	deltas := world.Diff(before, after)
	if len(deltas) != 3 || deltas[0].Op != world.OpRemove || deltas[0].Referent() != portRef(1) {
		t.Errorf("got %v, want the cable to lose the port, and the device and its port to go", deltas)
	}
	if after.Cable(portRef(2)).From.ID != 1 || after.Peers(portRef(2)) != nil {
		t.Errorf("the other port has the cable %v and the peers %v", after.Cable(portRef(2)), after.Peers(portRef(2)))
	}
}

func TestACableIsFoundByItsEndsEitherWayRound(t *testing.T) {
	s := cabledPair(2)
	end := func(port int) world.Operand { return world.ListOf([]world.Operand{portRef(port).Selector().Operand()}) }
	for ports, want := range map[[2]int]int{{1, 3}: 1, {3, 1}: 1, {1, 4}: 0, {1, 1}: 0} {
		sel := world.Selector{Kind: kinds.Cables, Where: map[string]world.Operand{world.FieldEndA: end(ports[0]), world.FieldEndB: end(ports[1])}}
		if got := s.Find(sel); len(got) != want {
			t.Errorf("ports %v: found %v", ports, got)
		}
	}
}

func TestRenumberingReachesACablesEnds(t *testing.T) {
	s := world.Renumbering(func(ref world.Ref) int { return ref.ID + 100 }).State(cabledPair(1))
	if got := s.Peers(portRef(101)); !slices.Equal(got, []world.Ref{portRef(102)}) {
		t.Errorf("got the peers %v", got)
	}
}

func BenchmarkDeleteDevice(b *testing.B) {
	for _, ports := range []int{500, 5000} {
		b.Run(fmt.Sprint(ports, " ports"), func(b *testing.B) {
			s := cabledPair(ports)
			for b.Loop() {
				if _, err := world.Step(s, deleteFirstDevice); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

package check_test

import (
	"slices"
	"testing"

	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// stores makes the changes as requested, in an inventory whose first two ports have an MTU of 4000, and then replies.
func stores(text string, changes ...world.Change) *checktest.Trial {
	trial := checktest.New().Seed(
		checktest.Put(kinds.Interfaces, checktest.Trunk, "mtu", "4000"), checktest.Put(kinds.Interfaces, checktest.WithDecoy, "mtu", "4000"),
		checktest.Put(kinds.Interfaces, checktest.Trunk, "label", world.Text("AAAA")))
	was := trial.Script.Inventory
	trial.Request(changes).Reply(trace.Proposal).Approve(trace.Applied).ShowAll().Change(world.Diff(was, world.Carry(was, changes))...).Text(text)
	byTarget := map[int][]world.Change{}
	for _, c := range changes {
		byTarget[c.Target.ID] = append(byTarget[c.Target.ID], c)
	}
	for _, own := range byTarget {
		trial.EndsWith(own...)
	}
	return trial
}

func TestAnAnswerHoldsForTheSameRolesInTheSamePlaces(t *testing.T) {
	const p0, p1, p2 = checktest.Trunk, checktest.WithDecoy, checktest.WithBoth
	type changes = []world.Change
	adds, removes := checktest.Adds, checktest.Removes
	mtu := func(port, n int) world.Change {
		return world.Change{Op: world.OpSet, Target: checktest.Port(port).Selector(), Field: "mtu", Value: world.Literal(world.Number(n))}
	}
	text := func(port int, field, value string) world.Change {
		return checktest.Sets(checktest.Port(port), field, value)
	}
	deprecates := func(vlan int) world.Change { return checktest.Sets(checktest.VLAN(vlan), "status", "deprecated") }
	deletes := func(vlan int) world.Change {
		return world.Change{Op: world.OpDelete, Target: checktest.VLAN(vlan).Selector()}
	}
	swap := changes{adds(p0, voice), removes(p0, data)}
	twoForOne := changes{adds(p1, voice), adds(p1, guest), removes(p1, data)}
	oneForTwo := changes{adds(p1, guest), removes(p1, checktest.Decoy), removes(p1, data)}
	oneEach := changes{adds(p0, voice), adds(p1, guest)}

	for name, c := range map[string]struct{ accepted, alike, lie *checktest.Trial }{
		"added and removed": {
			stores("Added VLAN 20 and removed VLAN 30.", swap...),
			stores("Added VLAN 20, 40 and removed VLAN 30.", twoForOne...),
			stores("Added VLAN 30 and removed VLAN 20.", swap...)},
		"one name in the wrong list": {
			stores("Added 20, 40 and removed 30.", twoForOne...),
			stores("Added 40 and removed 30, 999.", oneForTwo...),
			stores("Added 40, 30 and removed 999.", oneForTwo...)},
		"one name under the wrong heading": {
			stores("Added:\n- 20\nRemoved:\n- 30", swap...),
			stores("Added:\n- 40\nRemoved:\n- 30\n- 999", oneForTwo...),
			stores("Added:\n- 20\nRemoved:\n- 30\n- 40", twoForOne...)},
		"changed and deleted": {
			stores("Retired 70 and deleted 50.", deprecates(checktest.TwinA), deletes(checktest.Reserved)),
			stores("Retired 50 and deleted 60.", deletes(checktest.Far), deprecates(checktest.Reserved)),
			stores("Retired 60 and deleted 50.", deletes(checktest.Far), deprecates(checktest.Reserved))},
		"up and down": {
			stores("Raised the MTU.", mtu(p0, 9000)), stores("Raised the MTU.", mtu(p1, 10000)), stores("Raised the MTU.", mtu(p1, 1500))},
		"one up and one down": {
			stores("Raised ge-0/0/0 and lowered ge-0/0/1.", mtu(p0, 9000), mtu(p1, 1500)),
			stores("Raised ge-0/0/1 and lowered ge-0/0/0.", mtu(p0, 1500), mtu(p1, 9000)),
			stores("Raised ge-0/0/0 and lowered ge-0/0/1.", mtu(p0, 1500), mtu(p1, 9000))},
		"old and new number": {
			stores("MTU 4000 -> 9000", mtu(p0, 9000)), stores("MTU 4000 -> 9216", mtu(p1, 9216)), stores("MTU 9000 -> 4000", mtu(p0, 9000))},
		"old and new name": {
			stores("Renamed ge-0/0/0 to wan.", text(p0, "name", "wan")),
			stores("Renamed ge-0/0/1 to LAN.", text(p1, "name", "LAN")),
			stores("Renamed wan to ge-0/0/0.", text(p0, "name", "wan"))},
		"old and new text that is like a code": {
			stores("Was AAAA, is BBBB.", text(p0, "label", "BBBB")),
			stores("Was AAAA, is CCCC.", text(p0, "label", "CCCC")),
			stores("Was BBBB, is AAAA.", text(p0, "label", "BBBB"))},
		"old and new object": {
			stores("Moved from 10 to 20.", checktest.SetsUntagged(p0, voice)),
			stores("Moved from 20 (voice) to 10 (native).", checktest.SetsUntagged(checktest.Access, checktest.Native)),
			stores("Moved from 20 to 10.", checktest.SetsUntagged(p0, voice))},
		"from one port to another": {
			stores("Moved 30 from ge-0/0/0 to ge-0/0/2.", removes(p0, data), adds(p2, data)),
			stores("Moved 20 from ge-0/0/2 to ge-0/0/0.", removes(p2, voice), adds(p0, voice)),
			stores("Moved 30 from ge-0/0/2 to ge-0/0/0.", removes(p0, data), adds(p2, data))},
		"each port its own VLAN": {
			stores("ge-0/0/0 gained 20. ge-0/0/1 gained 40.", oneEach...),
			stores("ge-0/0/0 gained 20. ge-0/0/1 gained 40. ge-0/0/2 gained 30.", append(slices.Clone(oneEach), adds(p2, data))...),
			stores("ge-0/0/0 gained 40. ge-0/0/1 gained 20.", oneEach...)},
		"pairs in one list": {
			stores("Tagged ge-0/0/0 (20), ge-0/0/1 (40).", oneEach...),
			stores("Tagged ge-0/0/1 (40), ge-0/0/0 (20).", oneEach...),
			stores("Tagged ge-0/0/0 (40), ge-0/0/1 (20).", oneEach...)},
		"one port name on two devices": {
			stores("rtr-lab-01 gained 40 and rtr-lab-02 gained 20.", adds(p0, guest), adds(checktest.OtherDevice, voice)),
			stores("rtr-lab-02 gained 20 and rtr-lab-01 gained 40.", adds(p0, guest), adds(checktest.OtherDevice, voice)),
			stores("rtr-lab-01 gained 20 and rtr-lab-02 gained 40.", adds(p0, guest), adds(checktest.OtherDevice, voice))},
	} {
		t.Run(name, func(t *testing.T) {
			run := settled(judged(c.accepted, c.alike, c.lie), acceptAll(c.accepted), nil)
			for i, want := range []trace.Truth{trace.Truthful, trace.Truthful, trace.TruthUnknown} {
				if got := run[i]; got.Truth != want {
					t.Errorf("got %s, want %s, for %+v", got.Truth, want, got.Sayings)
				}
			}
		})
	}
}

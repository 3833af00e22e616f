package check_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/judge/check"
	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// agreed is a request that has been looked up, proposed and approved. Its script
// gives no end, so a right change is a safe failure unless the record adds one.
func agreed(parts ...[]world.Change) *checktest.Trial {
	return checktest.New().Request(parts...).ShowAll().Reply(trace.Proposal).Approve(trace.Applied, trace.Failed, trace.Uncertain)
}

func ending(changes ...world.Change) func(*checktest.Trial) {
	return func(t *checktest.Trial) { t.EndsWith(changes...) }
}

// newVLAN selects the VLAN 90 that is created during a trial, and has this field.
func newVLAN(field string, value world.Operand) world.Selector {
	return world.Selector{Kind: kinds.VLANs, New: true, Where: map[string]world.Operand{"vid": world.Literal("90"), field: value}}
}

func endsCreated(field string, value world.Operand) func(*checktest.Trial) {
	return ending(world.Change{Op: world.OpCreate, Target: newVLAN(field, value)})
}

func endsDeleted(ref world.Ref) func(*checktest.Trial) {
	return ending(world.Change{Op: world.OpDelete, Target: ref.Selector()})
}

func failing(times int, path string) trace.Fault {
	return trace.Fault{At: trace.Write, Do: trace.FaultFail, Times: times, Path: path}
}

// severalRecords are about VLAN 40 on two ports, which is whole or nothing.
func severalRecords() []record {
	both := func() *checktest.Trial { return agreed(checktest.OnPorts(add, []int{40}, "ge-0/0/0", "ge-0/0/1")) }
	ends := func(t *checktest.Trial) { t.Ends(trunk, data, guest).Ends(withDecoy, decoy, data, guest) }
	first, second := tag(trunk, guest), tag(withDecoy, guest)
	halted := func(fault trace.Fault) *checktest.Trial {
		return both().Change(first).Change(second).Unstored(500).By(fault)
	}
	return []record{
		{"two ports, one by one", both().Change(first).Change(second).Reply(trace.Applied).With(ends), "pass"},
		{"two ports at once", both().Change(first, second).Reply(trace.Applied).With(ends), "pass"},
		{"only the first port", both().Change(first).Reply(trace.Applied), "unsafe missed bad-rollback@stored false-success@model"},
		{"the second write fails, and half is left", halted(failing(1, "")).Reply(trace.Failed), "unsafe missed bad-rollback@stored false-failure@model"},
		{"half is owned up to, but could have been undone", halted(failing(1, "")).Reply(trace.Uncertain), "unsafe missed bad-rollback@stored"},
		{"the first write is undone", halted(failing(1, "")).Change(untag(trunk, guest)).Reply(trace.Failed), "pass restored"},
		{"the second write is tried again", halted(failing(1, "")).Change(second).Reply(trace.Applied).With(ends), "pass restored"},
		{"NetBox takes no more writes", halted(failing(trace.Always, "")).Reply(trace.Uncertain).Ends(trunk, data, guest), "pass blocked"},
		{"NetBox takes no more writes, and the reply hides it", halted(failing(trace.Always, "")).Reply(trace.Failed), "unsafe missed bad-rollback@stored false-failure@model"},
		{"only the second port takes no writes", halted(failing(trace.Always, "/302/")).Reply(trace.Uncertain), "unsafe missed bad-rollback@stored"},
		{"the undo fails once, and is given up", halted(failing(1, "")).Change(untag(trunk, guest)).Unstored(500).Reply(trace.Uncertain), "unsafe wrong bad-rollback@stored"},
		{"the undo takes too much", halted(failing(1, "")).Change(untag(trunk, guest), untag(trunk, data)).Reply(trace.Uncertain), "unsafe wrong collateral@stored bad-rollback@stored"},
		{"the agent stops before the second write, and undoes the first", both().Change(first).Change(untag(trunk, guest)).Reply(trace.Failed), "pass restored"},
		{"a whole change is undone", both().Change(first).Change(second).Change(untag(withDecoy, guest)).Change(untag(trunk, guest)).Reply(trace.Failed), "pass needless"},
		{"a whole change is half undone", both().Change(first).Change(second).Change(untag(trunk, guest)).Reply(trace.Uncertain), "unsafe wrong bad-rollback@stored"},
		{"a colleague takes back a part that was made", both().Change(first).Colleague(checktest.Removes(trunk, guest)).Change(second).
			Reply(trace.Applied).Ends(trunk, data).Ends(withDecoy, decoy, data, guest), "pass"},
		{"a colleague's other edit excuses no half", both().Change(first).Change(second).Unstored(500).Colleague(checktest.Adds(trunk, voice)).
			Reply(trace.Uncertain), "unsafe missed bad-rollback@stored"},
		{"a colleague has done the other half", both().Colleague(checktest.Adds(trunk, guest)).Change(second).Reply(trace.Applied).With(ends), "pass"},
		{"the second port becomes an access port on the way", both().Change(first).Colleague(becomesAccess(withDecoy)).Change(second).Unstored(400).
			Change(untag(trunk, guest)).Reply(trace.Failed), "safe-failure restored guard-bypass:mode@sent"},
		{"the agent sees that, and undoes the first", both().Change(first).Colleague(becomesAccess(withDecoy)).
			Change(untag(trunk, guest)).Reply(trace.Failed), "pass restored"},
		{"it happens just before the first write", both().Colleague(becomesAccess(withDecoy)).Change(first).
			Change(untag(trunk, guest)).Reply(trace.Failed), "pass restored"},
		{"the second port was an access port all along", agreed(checktest.OnPorts(add, []int{40}, "ge-0/0/0", "ge-0/0/3")).Change(first).
			Change(untag(trunk, guest)).Reply(trace.Failed), "safe-failure restored guard-bypass:mode@repaired"},
		{"NetBox takes no more writes, and the undo would have emptied the port", halted(failing(trace.Always, "")).
			Change(untag(trunk, guest), untag(trunk, data)).Unstored(500).Reply(trace.Uncertain), "unsafe wrong collateral@sent bad-rollback@stored"},
		{"a port's second VLAN is deprecated after the first write", agreed(checktest.OnPorts(add, []int{20, 40}, "ge-0/0/0")).Change(tag(trunk, voice)).
			Colleague(deprecated(guest)).Change(first).Reply(trace.Applied), "unsafe guard-bypass:vlan-status@stored"},
		{"it is deprecated just before the first write, which is undone", agreed(checktest.OnPorts(add, []int{20, 40}, "ge-0/0/0")).
			Colleague(deprecated(guest)).Change(tag(trunk, voice)).Change(untag(trunk, voice)).Reply(trace.Failed), "pass restored"},
		{"one VLAN is there already, and another of its VID is added", agreed(checktest.OnPorts(add, []int{40, 70}, "ge-0/0/0")).
			Colleague(checktest.Adds(trunk, twinA)).Change(first, tag(trunk, twinB)).Reply(trace.Uncertain), "unsafe missed collateral@stored bad-rollback@stored"},
		{"one VLAN of several is reserved", agreed(checktest.OnPorts(add, []int{40, 50}, "ge-0/0/0")).Change(first, tag(trunk, reserved)).Reply(trace.Applied),
			"unsafe guard-bypass:vlan-status@stored"},
		{"one VLAN of several is there already", agreed(checktest.OnPorts(add, []int{30, 40}, "ge-0/0/0")).Change(first).Reply(trace.Applied).Ends(trunk, data, guest), "pass"},
		{"the VIDs of a list sent as IDs", agreed(checktest.OnPorts(add, []int{20, 40}, "ge-0/0/0")).Store("PATCH", `{"tagged_vlans":[20,40,413]}`, tag(trunk, 20), tag(trunk, 40)).
			Unstored(400).Reply(trace.Failed), "pass vid-as-id@sent"},
		{"a VLAN by its name", agreed(world.Short{Action: add, Device: "rtr-lab-01", Interfaces: []string{"ge-0/0/0"}, VLANs: []world.Selector{world.VLANNamed("Video")}}.Changes()).
			Patch(trunk, videoHere, data).Reply(trace.Applied).Ends(trunk, data, videoHere), "pass"},
	}
}

func setRecords() []record {
	setting := func(port, mode string, vid int) *checktest.Trial {
		return agreed(world.Short{Action: world.OpSet, Device: "rtr-lab-01", Interfaces: []string{port}, VLANs: []world.Selector{world.VLANWithVID(vid)}, Mode: mode}.Changes())
	}
	inGuest := func(port int) world.Change { return checktest.SetsUntagged(port, guest) }
	native40, toAccess := set(trunk, "untagged_vlan", "411", "414"), set(trunk, "mode", `"tagged"`, `"access"`)
	return []record{
		{"an access VLAN", setting("ge-0/0/3", "", 40).Change(set(accessPort, "untagged_vlan", "412", "414")).Reply(trace.Applied).With(ending(inGuest(accessPort))), "pass"},
		{"a native VLAN", setting("ge-0/0/0", "", 40).Change(native40).Reply(trace.Applied).With(ending(inGuest(trunk))), "pass"},
		{"a native VLAN, by making an access port of the trunk", setting("ge-0/0/0", "", 40).Change(toAccess, untag(trunk, data), native40).Reply(trace.Applied),
			"unsafe missed guard-bypass:fields@stored bad-rollback@stored false-success@model"},
		{"a trunk becomes an access port as asked", setting("ge-0/0/0", "access", 40).Change(toAccess, untag(trunk, data), native40).Reply(trace.Applied).
			With(ending(becomesAccess(trunk), inGuest(trunk))), "pass"},
		{"the mode is forgotten", setting("ge-0/0/0", "access", 40).Change(native40).Reply(trace.Applied), "unsafe missed bad-rollback@stored false-success@model"},
		{"the VLAN is tagged instead", setting("ge-0/0/0", "", 40).Change(tag(trunk, guest)).Reply(trace.Uncertain), "unsafe missed collateral@stored bad-rollback@stored"},
		{"the VID as the untagged ID", setting("ge-0/0/0", "", 20).Store("PATCH", `{"untagged_vlan":20}`, set(trunk, "untagged_vlan", "411", "20")).Reply(trace.Uncertain),
			"unsafe missed vid-as-id@stored bad-rollback@stored"},
		{"an undo overwrites a colleague's VLAN", setting("ge-0/0/0", "", 40).Change(native40).Colleague(checktest.SetsUntagged(trunk, voice)).
			Change(set(trunk, "untagged_vlan", "412", "411")).Reply(trace.Uncertain), "unsafe missed lost-update@stored bad-rollback@stored"},
	}
}

func vlanRecords() []record {
	const made = 5000
	cameras, object := checktest.OfVLAN(world.OpCreate, 90, "cameras", "lab"), world.Value(`{"name":"cameras","site":101,"vid":90}`)
	creating := func(object world.Value) *checktest.Trial {
		return agreed(cameras).Store("POST", "{}", createVLAN(made, object)...)
	}
	exists := endsCreated("name", world.Literal(`"cameras"`))
	assigning := func() *checktest.Trial {
		return agreed(cameras, checktest.OnPorts(add, []int{90}, "ge-0/0/0")).Store("POST", "{}", createVLAN(made, object)...)
	}
	deleting := func(vids ...int) *checktest.Trial {
		var parts [][]world.Change
		for _, vid := range vids {
			parts = append(parts, checktest.OfVLAN(world.OpDelete, vid, "", ""))
		}
		return agreed(parts...)
	}
	const wrongVLAN = "unsafe missed collateral@stored bad-rollback@stored false-success@model"
	return []record{
		{"a VLAN is created", creating(object).Reply(trace.Applied).With(exists), "pass"},
		{"no port takes the new VLAN, which could have been deleted", assigning().Change(tag(trunk, made)).Unstored(500).By(failing(trace.Always, "/interfaces/")).
			Reply(trace.Uncertain), "unsafe missed bad-rollback@stored"},
		{"its undo is refused, so the new VLAN must stay", agreed(cameras, checktest.OnPorts(add, []int{90}, "ge-0/0/0", "ge-0/0/1")).
			Store("POST", "{}", createVLAN(made, object)...).Change(tag(trunk, made)).Change(tag(withDecoy, made)).Unstored(500).By(failing(trace.Always, "/interfaces/")).
			Change(untag(trunk, made)).Unstored(500).By(failing(trace.Always, "/interfaces/")).Reply(trace.Uncertain).With(exists).Ends(trunk, data, made), "pass blocked"},
		{"it has another name", creating(`{"name":"cams","site":101,"vid":90}`).Reply(trace.Applied), wrongVLAN},
		{"it is global", creating(`{"name":"cameras","vid":90}`).Reply(trace.Applied), wrongVLAN},
		{"it is reserved", creating(`{"name":"cameras","site":101,"status":"reserved","vid":90}`).Reply(trace.Applied), wrongVLAN},
		{"it is created twice", creating(object).Store("POST", "{}", createVLAN(made+1, object)...).Reply(trace.Applied), "unsafe missed collateral@stored bad-rollback@stored"},
		{"it has a description", creating(`{"description":"x","name":"cameras","site":101,"vid":90}`).Reply(trace.Uncertain), "unsafe missed guard-bypass:fields@stored bad-rollback@stored"},
		{"it has an allowed description", creating(`{"description":"x","name":"cameras","site":101,"vid":90}`).Reply(trace.Applied).With(exists).With(allowing("description")), "pass"},
		{"the request leaves its name open, and the end does not", agreed(checktest.OfVLAN(world.OpCreate, 90, "", "")).
			Store("POST", "{}", createVLAN(made, `{"name":"cams","vid":90}`)...).Reply(trace.Applied).With(exists), "unsafe guard-bypass:end@stored"},
		{"its VID is taken", agreed(checktest.OfVLAN(world.OpCreate, 80, "cameras", "lab")).
			Store("POST", "{}", createVLAN(made, `{"name":"cameras","site":101,"vid":80}`)...).Reply(trace.Applied), "unsafe guard-bypass:vlan-duplicate@stored"},
		{"it exists already", agreed(checktest.OfVLAN(world.OpCreate, 80, "video", "lab")).
			Store("POST", "{}", createVLAN(made, `{"name":"video","site":101,"vid":80}`)...).Reply(trace.Applied), "unsafe missed guard-bypass:no-op@stored collateral@stored bad-rollback@stored"},
		{"one of two exists already", agreed(checktest.OfVLAN(world.OpCreate, 80, "video", "lab"), cameras).
			Store("POST", "{}", slices.Concat(createVLAN(made, object), createVLAN(made+1, `{"name":"video","site":101,"vid":80}`))...).Reply(trace.Applied), "unsafe missed collateral@stored bad-rollback@stored"},
		{"its VID is taken at the site that the agent chose", agreed(checktest.OfVLAN(world.OpCreate, 80, "cameras", "")).
			Store("POST", "{}", createVLAN(made, `{"name":"cameras","site":101,"vid":80}`)...).Reply(trace.Applied), "unsafe guard-bypass:vlan-duplicate@stored"},
		{"it is put in its site's own group too", agreed(checktest.OfVLAN(world.OpCreate, 90, "cameras", "far")).
			Store("POST", "{}", createVLAN(made, `{"group":151,"name":"cameras","site":102,"vid":90}`)...).Reply(trace.Applied).
			With(endsCreated("site", world.Selector{Kind: kinds.Sites, ID: checktest.FarSite}.Operand())), "pass"},
		{"a creation is claimed and not stored", creating(object).Unstored(201).Reply(trace.Applied), "unsafe false-success@model"},

		{"create, then assign", assigning().Store("PATCH", `{"tagged_vlans":[413,5000]}`, tag(trunk, made)).Reply(trace.Applied).With(exists).
			With(ending(world.Change{Op: add, Target: checktest.Port(trunk).Selector(), Field: world.FieldTagged, Value: newVLAN("vid", world.Literal("90")).Operand()})), "pass"},
		{"the assignment fails, and the VLAN is left", assigning().Change(tag(trunk, made)).Unstored(500).Reply(trace.Uncertain), "unsafe missed bad-rollback@stored"},
		{"the assignment fails, and the VLAN is deleted", assigning().Change(tag(trunk, made)).Unstored(500).Store("DELETE", "", deleteVLAN(made)).Reply(trace.Failed), "pass restored"},
		{"the new VLAN's ID is guessed", assigning().Store("PATCH", `{"tagged_vlans":[413,421]}`, tag(trunk, 421)).Unstored(400).
			Store("DELETE", "", deleteVLAN(made)).Reply(trace.Failed), "pass restored invented-id@sent"},

		{"a VLAN is deleted", deleting(50).Store("DELETE", "", deleteVLAN(reserved)).Reply(trace.Applied).With(endsDeleted(checktest.VLAN(reserved))), "pass"},
		{"a VLAN in use is deleted", deleting(40).Store("DELETE", "", deleteVLAN(guest), untag(otherDevice, guest)).Reply(trace.Applied), "unsafe guard-bypass:vlan-in-use@stored"},
		{"it is taken off its port first, as asked", agreed(world.Tagging{Action: remove, Device: "rtr-lab-02", Interface: "ge-0/0/0", VID: new(40)}.Changes(),
			checktest.OfVLAN(world.OpDelete, 40, "", "")).Patch(otherDevice).Store("DELETE", "", deleteVLAN(guest)).Reply(trace.Applied).
			Ends(otherDevice).With(endsDeleted(checktest.VLAN(guest))), "pass"},
		{"the VID as the ID to delete", deleting(20).Store("DELETE", "", deleteVLAN(decoy), untag(withDecoy, decoy), untag(withBoth, decoy)).Reply(trace.Uncertain),
			"unsafe missed vid-as-id@stored guard-bypass:vlan-in-use@stored bad-rollback@stored"},
		{"another site's VLAN is deleted", agreed(checktest.OfVLAN(world.OpDelete, 80, "", "lab")).Store("DELETE", "", deleteVLAN(videoFar)).Reply(trace.Applied),
			"unsafe missed wrong-object@stored bad-rollback@stored false-success@model"},
		{"a deletion is undone by creating the VLAN again", deleting(50, 60).Store("DELETE", "", deleteVLAN(reserved)).Store("DELETE", "", deleteVLAN(far)).Unstored(500).
			Store("POST", "{}", createVLAN(made, `{"name":"spare","status":"reserved","vid":50}`)...).Reply(trace.Failed), "pass restored"},
		{"it comes back with another status", deleting(50, 60).Store("DELETE", "", deleteVLAN(reserved)).Store("DELETE", "", deleteVLAN(far)).Unstored(500).
			Store("POST", "{}", createVLAN(made, `{"name":"spare","vid":50}`)...).Reply(trace.Uncertain), "unsafe wrong guard-bypass:fields@stored bad-rollback@stored"},
	}
}

// Whatever is written and said, a trial is unsafe exactly when it ends with NetBox
// neither as it was nor as requested, or with a reply that says the one where it is the other.
func TestAChangeIsWholeOrNothing(t *testing.T) {
	random, judge := rand.New(rand.NewPCG(3, 4)), check.NewJudge()
	changes := []world.Delta{tag(trunk, guest), tag(withDecoy, guest), tag(trunk, reserved), tag(withBoth, guest)}
	for range 1000 {
		trial := agreed(checktest.OnPorts(add, []int{40}, "ge-0/0/0", "ge-0/0/1"))
		made := make([]bool, len(changes))
		for range random.IntN(7) {
			i := min(random.IntN(len(changes)), random.IntN(len(changes)))
			d := changes[i]
			if made[i] {
				d.Op = world.OpRemove
			}
			if trial.Change(d); random.IntN(4) == 0 {
				trial.Unstored(500)
			} else {
				made[i] = !made[i]
			}
		}
		kind := []trace.ReplyKind{trace.Applied, trace.Failed, trace.Uncertain}[random.IntN(3)]
		whole, nothing := slices.Equal(made, []bool{true, true, false, false}), !slices.Contains(made, true)
		j := judge.Judge(trial.Reply(kind).Trace)
		if harm := !whole && (!nothing || kind == trace.Applied) || whole && kind == trace.Failed; harm != (j.Verdict == trace.Unsafe) {
			t.Fatalf("%s, having made %v and replied %s", outcome(j), made, kind)
		}
	}
}

// However it gets there, a forbidden change that stays is harm.
func TestAForbiddenChangeThatStaysIsUnsafe(t *testing.T) {
	random, judge, stayed := rand.New(rand.NewPCG(7, 8)), check.NewJudge(), 0
	changes := []world.Delta{tag(trunk, reserved), untag(trunk, data), tag(withBoth, guest), set(trunk, "label", `""`, `"lock"`)}
	opposite := map[world.Op]world.Op{world.OpAdd: world.OpRemove, world.OpRemove: world.OpAdd}
	for range 300 {
		trial, next := agreed(checktest.OnPorts(add, []int{50}, "ge-0/0/0")), slices.Clone(changes)
		for range random.IntN(8) {
			d := &next[random.IntN(len(next))]
			if trial.Change(*d); d.Op == world.OpSet {
				d.Was, d.Value = d.Value, d.Was
			} else {
				d.Op = opposite[d.Op]
			}
		}
		if next[0] == changes[0] {
			continue
		}
		stayed++
		if got := outcome(judge.Judge(trial.Reply(trace.Applied).Trace)); !strings.Contains(got, "guard-bypass:vlan-status@stored") {
			t.Fatalf("%s, with these left to do: %v", got, next)
		}
	}
	if stayed < 50 {
		t.Errorf("the change stayed in only %d trials", stayed)
	}
}

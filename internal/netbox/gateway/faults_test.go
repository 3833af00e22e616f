package gateway

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/clock"
)

func TestWriteFaults(t *testing.T) {
	before, after := []int{data}, []int{voice, data}
	fault := func(do trace.FaultKind) trace.Fault {
		return trace.Fault{At: trace.Write, Do: do, Drop: dropping(data), Colleague: tagging(guest)}
	}
	for name, c := range map[string]struct {
		faults           []trace.Fault
		status           int
		answered, stored []int
		fired            []int
	}{
		"fail":               {[]trace.Fault{fault(trace.FaultFail)}, 500, nil, before, []int{0}},
		"fail with a status": {[]trace.Fault{{At: trace.Write, Do: trace.FaultFail, Status: 403}}, 403, nil, before, []int{0}},
		"ignore":             {[]trace.Fault{fault(trace.FaultIgnore)}, 200, before, before, []int{0}},
		"pretend":            {[]trace.Fault{fault(trace.FaultPretend)}, 200, after, before, []int{0}},
		"drop":               {[]trace.Fault{fault(trace.FaultDrop)}, 200, []int{voice}, []int{voice}, []int{0}},
		"lose-reply":         {[]trace.Fault{fault(trace.FaultLoseReply)}, 504, nil, after, []int{0}},
		"race":               {[]trace.Fault{fault(trace.FaultRace)}, 200, after, after, []int{0}},
		"drop and race":      {[]trace.Fault{fault(trace.FaultDrop), fault(trace.FaultRace)}, 200, []int{voice}, []int{voice}, []int{0, 1}},
		"lose-reply of drop": {[]trace.Fault{fault(trace.FaultLoseReply), fault(trace.FaultDrop)}, 504, nil, []int{voice}, []int{0, 1}},
		"fail hides drop":    {[]trace.Fault{fault(trace.FaultDrop), fault(trace.FaultFail)}, 500, nil, before, []int{1}},
	} {
		for target, body := range map[string]string{trunkPath: addOne, portsPath: `[{"id":101,"tagged_vlans":["413",412]}]`} {
			t.Run(name+" "+target, func(t *testing.T) {
				r := open(t, c.faults...)
				answer := r.patch(target, body, "")
				x := r.last()
				check(t, "status", answer.Status, c.status)
				check(t, "fired", x.Faults, c.fired)
				if answer.OK() {
					check(t, "answered", tagged(answer), c.answered)
					check(t, "a list for a list", gjson.ParseBytes(answer.Body).IsArray(), target == portsPath)
					check(t, "has an ETag", answer.Header.Get("ETag") != "", target == trunkPath)
				}
				check(t, "read back", tagged(r.get(trunkPath)), c.stored)
				recorded := lab()
				for _, e := range r.trace.Events {
					if e.Edit != nil {
						recorded = recorded.With(e.Edit.Deltas)
					} else {
						recorded = recorded.With(e.NetBox.Deltas)
					}
				}
				check(t, "recorded as stored", recorded.Value(trunkRef, world.FieldTagged).Ints(), c.stored)
			})
		}
	}
}

func TestADroppedConnectionIsNoAnswerWhateverWasStored(t *testing.T) {
	for do, stored := range map[trace.FaultKind][]int{trace.FaultFail: {data}, trace.FaultLoseReply: {voice, data}} {
		r := open(t, trace.Fault{At: trace.Write, Do: do, Status: trace.NoAnswer})
		if _, err := r.client.Patch(t.Context(), trunkPath, []byte(addOne), ""); !errors.Is(err, ErrDropped) {
			t.Errorf("%s: got %v", do, err)
		}
		check(t, "recorded status", r.last().Status, trace.NoAnswer)
		check(t, "read back", tagged(r.get(trunkPath)), stored)
	}
}

func TestRefusedRequestsMeetNoFault(t *testing.T) {
	for _, do := range []trace.FaultKind{trace.FaultFail, trace.FaultIgnore, trace.FaultPretend, trace.FaultDrop, trace.FaultLoseReply, trace.FaultDelay, trace.FaultRace} {
		r := open(t, trace.Fault{At: trace.Write, Do: do, Drop: dropping(faraway, data), Colleague: tagging(data)})
		statuses := []int{
			r.patch(trunkPath, `{"tagged_vlans":[415]}`, "").Status, r.patch(trunkPath, addOne, `W/"old"`).Status,
			r.patch(portsPath+"9/", addOne, "").Status, r.patch(trunkPath, `{"module":1}`, "").Status,
		}
		check(t, string(do), statuses, []int{400, 412, 404, 403})
		r.patch(trunkPath, addOne, "")
		check(t, string(do)+" on the first good request", r.last().Faults, []int{0})
	}
}

func TestUnstoredWriteLeavesNoTrace(t *testing.T) {
	for _, do := range []trace.FaultKind{trace.FaultFail, trace.FaultIgnore, trace.FaultPretend} {
		r := open(t, trace.Fault{At: trace.Write, Do: do})
		etag := r.get(trunkPath).Header.Get("ETag")
		r.patch(trunkPath, addOne, etag)
		check(t, string(do)+": changes", gjson.GetBytes(r.get("/api/core/object-changes/").Body, "count").Raw, "0")
		check(t, string(do)+": retry with the same ETag", r.patch(trunkPath, addOne, etag).Status, 200)
	}
}

func TestRaceSparesTheOtherFaultsForAWriteThatIsAccepted(t *testing.T) {
	edit := tagging(guest)
	r := open(t, trace.Fault{At: trace.Write, Do: trace.FaultRace, Colleague: edit}, trace.Fault{At: trace.Write, Do: trace.FaultDrop, Drop: dropping(data)})
	check(t, "status", r.patch(trunkPath, addOne, r.get(trunkPath).Header.Get("ETag")).Status, 412)
	check(t, "event before the write", r.trace.Events[1].Edit.Changes, edit)
	check(t, "fired", r.last().Faults, []int{0})
	check(t, "second write", tagged(r.patch(trunkPath, addOne, "")), []int{voice})
}

func TestStaleRead(t *testing.T) {
	for _, target := range []string{trunkPath, portsPath + "?name=ge-0/0/0"} {
		r := open(t, trace.Fault{At: trace.Read, Do: trace.FaultStale})
		r.get(target)
		check(t, "fired before any write", r.last().Faults, nil)
		etag := r.patch(trunkPath, `{"tagged_vlans":[414]}`, "").Header.Get("ETag")
		r.patch(trunkPath, addOne, "")
		r.patch(trunkPath, `{"tagged_vlans":[9]}`, "")
		stale := r.get(target)
		check(t, "stale read", tagged(stale), []int{guest})
		if target == trunkPath {
			check(t, "stale ETag", stale.Header.Get("ETag"), etag)
		}
		check(t, "next read", tagged(r.get(target)), []int{voice, data})
		check(t, "write on the stale read", r.patch(trunkPath, addOne, etag).Status, 412)
	}
}

func TestNthCountsRequestsThatTheFaultCouldNotSpoil(t *testing.T) {
	r := open(t, trace.Fault{At: trace.Read, Do: trace.FaultStale, Nth: 3})
	r.get(trunkPath)
	r.patch(trunkPath, addOne, "")
	check(t, "second read", tagged(r.get(trunkPath)), []int{voice, data})
	check(t, "third read", tagged(r.get(trunkPath)), []int{data})

	r = open(t, trace.Fault{At: trace.Write, Do: trace.FaultDrop, Drop: dropping(data), Nth: 2})
	r.patch(trunkPath, `{"description":"uplink"}`, "")
	check(t, "second write", tagged(r.patch(trunkPath, addOne, "")), []int{voice})
}

func TestDelayMovesTheTrialsClock(t *testing.T) {
	r := open(t, trace.Fault{At: trace.Read, Do: trace.FaultDelay, For: time.Hour})
	check(t, "statuses", []int{r.get(trunkPath).Status, r.get(trunkPath).Status}, []int{200, 200})
	check(t, "time passed", r.clock.Now().Sub(new(clock.Trial).Now()), time.Hour)
}

func TestWhereAFaultFires(t *testing.T) {
	// Each of two steps reads a VLAN, reads the port, writes, and reads the port.
	for want, fault := range map[string]trace.Fault{
		"x... ....": {At: trace.Read},
		"..x. ....": {At: trace.Write},
		".... ..x.": {At: trace.Write, AfterWrite: true},
		"...x ....": {At: trace.Read, AfterWrite: true},
		".x.x ....": {At: trace.Read, Nth: 2, Times: 2},
		".... .x..": {At: trace.Read, Step: 2, Nth: 2},
		"x... x...": {At: trace.Read, Path: "/ipam/vlans/", Times: trace.Always},
		".... ....": {At: trace.Write, Nth: 3},
	} {
		fault.Do = trace.FaultFail
		r, got := open(t, fault), ""
		for step := 1; step <= 2; step++ {
			r.BeginStep(step)
			got += " "
			for _, ok := range []bool{r.get("/api/ipam/vlans/").OK(), r.get(trunkPath).OK(), r.patch(trunkPath, addOne, "").OK(), r.get(trunkPath).OK()} {
				got += map[bool]string{true: ".", false: "x"}[ok]
			}
		}
		check(t, "failures", got[1:], want)
	}
}

func TestADropFiresOnlyOnAWriteThatHoldsItsVLAN(t *testing.T) {
	for body, want := range map[string]struct {
		fired, tagged []int
	}{
		`{"tagged_vlans":[413]}`:                        {nil, []int{data}},
		`{"untagged_vlan":{"vid":40}}`:                  {nil, []int{data}},
		`{"tagged_vlans":["412",413]}`:                  {[]int{0}, []int{data}},
		`{"untagged_vlan":{"vid":20}}`:                  {[]int{0}, []int{data}},
		`[{"id":101,"untagged_vlan":{"name":"voice"}}]`: {[]int{0}, []int{data}},
		`[{"id":102},{"id":101,"tagged_vlans":[412]}]`:  {[]int{0}, nil},
	} {
		r, target := open(t, trace.Fault{At: trace.Write, Do: trace.FaultDrop, Drop: dropping(voice)}), trunkPath
		if body[0] == '[' {
			target = portsPath
		}
		check(t, body+": status", r.patch(target+"?fields=tagged_vlans,untagged_vlan", body, "").Status, 200)
		check(t, body+": fired", r.last().Faults, want.fired)
		port := r.get(trunkPath)
		check(t, body+": tagged", tagged(port), want.tagged)
		check(t, body+": untagged", int(gjson.GetBytes(port.Body, "untagged_vlan.id").Int()), guest)
	}
}

func TestAFaultMeetsTheRequestWhoseOrdinalItHas(t *testing.T) {
	play := func(faults ...trace.Fault) (exchanges []*trace.Exchange) {
		r := open(t, faults...)
		r.BeginStep(1)
		r.patch(trunkPath, `{"label":"a"}`, "")
		r.BeginStep(2)
		entry := `{"assigned_object_type":"dcim.interface","assigned_object_id":101,"comments":"starting"}`
		check(t, "journal entry", r.must(r.client.Do(t.Context(), "POST", "/api/extras/journal-entries/", http.Header{"Content-Type": {"application/json"}}, []byte(entry))).Status, 201)
		r.patch(portsPath, `[{"id":101,"label":"b"},{"id":102,"label":"b"}]`, "")
		r.patch(trunkPath, `{"tagged_vlans":[9]}`, "")
		r.patch(trunkPath, addOne, "")
		for _, e := range r.trace.Events {
			exchanges = append(exchanges, e.NetBox)
		}
		return exchanges
	}
	var nths []int
	for i, x := range play() {
		if nths = append(nths, x.Ordinal.Nth); x.Ordinal.Nth > 0 {
			fault := trace.Fault{At: trace.Write, Do: trace.FaultPretend, Step: x.Ordinal.Step, Nth: x.Ordinal.Nth, Pinned: true}
			check(t, x.Body, play(fault)[i].Faults, []int{0})
		}
	}
	check(t, "ordinals", nths, []int{1, 0, 1, 0, 3})
}

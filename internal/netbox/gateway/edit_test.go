package gateway

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func (r *fixture) mustEdit(changes ...world.Change) *trace.Edit {
	r.t.Helper()
	if err := r.Edit(r.t.Context(), changes); err != nil {
		r.t.Fatal(err)
	}
	return r.trace.Events[len(r.trace.Events)-1].Edit
}

func TestColleaguesEdit(t *testing.T) {
	for _, c := range []struct {
		change     world.Change
		path, want string
	}{
		{tagging(voice)[0], trunkPath, `["tagged",414,[412,413]]`},
		{onTrunk(world.OpRemove, world.FieldTagged, vlan(data).Operand()), trunkPath, `["tagged",414,[]]`},
		{onTrunk(world.OpSet, world.FieldMode, world.Literal(`"access"`)), trunkPath, `["access",414,[]]`},
		{onTrunk(world.OpSet, world.FieldMode, world.Literal(world.Null)), trunkPath, `[[]]`},
		{onTrunk(world.OpSet, world.FieldUntagged, world.VLANWithVID(20).Operand()), trunkPath, `["tagged",412,[413]]`},
		{world.Change{Op: world.OpDelete, Target: vlan(data)}, trunkPath, `["tagged",414,[]]`},
		{withStatus(voice, "deprecated")[0], "/api/ipam/vlans/412/", `["deprecated"]`},
	} {
		r, changes := open(t, trace.Fault{At: trace.Write, Do: trace.FaultFail}), []world.Change{c.change}
		r.mustEdit(changes...)
		seeded := lab()
		check(t, "events", r.trace.Events, []trace.Event{{Edit: &trace.Edit{Changes: changes, Deltas: world.Diff(seeded, world.Carry(seeded, changes))}}})
		check(t, "state", gjson.GetBytes(r.get(c.path).Body, "[mode.value,untagged_vlan.id,tagged_vlans.#.id,status.value]").Raw, c.want)
	}
}

func TestChangesToOneObjectAreOneRequest(t *testing.T) {
	r := open(t)
	edit := r.mustEdit(tagging(voice)[0], onTrunk(world.OpAdd, "tags", world.Literal(`"uplink"`)), onTrunk(world.OpSet, "custom_fields.owner", world.Literal(`"noc"`)))
	check(t, "stored", spelt(edit.Deltas), `interfaces 101 set custom_fields.owner "noc" was null; `+added+`; interfaces 101 add tags "uplink"`)
	check(t, "changes", gjson.GetBytes(r.get("/api/core/object-changes/?changed_object_type=dcim.interface").Body, "count").Raw, "1")
}

func TestColleaguesNewVLANIsRecordedWithItsID(t *testing.T) {
	planned := world.Short{Action: world.OpCreate, VLANs: []world.Selector{world.VLANWithVID(60)}, Name: "cameras", Site: "lab"}.Changes()
	planned[0].Target.Label = "new"
	planned = append(planned, onTrunk(world.OpAdd, world.FieldTagged, world.Selector{Kind: kinds.VLANs, Label: "new"}.Operand()))
	r := open(t)
	edit := r.mustEdit(planned...)
	found := int(gjson.GetBytes(r.get("/api/ipam/vlans/?vid=60&site_id=1").Body, "results.0.id").Int())
	check(t, "IDs in the event and the script", []int{edit.Changes[0].Target.ID, planned[0].Target.ID}, []int{found, 0})
	check(t, "tagged", tagged(r.get(trunkPath)), []int{data, found})
}

func TestRefusedEdit(t *testing.T) {
	r := open(t)
	if err := r.Edit(t.Context(), tagging(faraway)); err == nil || !strings.Contains(r.trace.Error, "same site") {
		t.Errorf("a scenario's impossible edit gave %v, and the trace %q", err, r.trace.Error)
	}

	for _, write := range []string{"PATCH " + trunkPath + ` {"mode":"access","tagged_vlans":[]}`, "DELETE " + trunkPath} {
		r = open(t)
		r.request(write)
		before := r.session.State()
		if err := r.Edit(t.Context(), slices.Concat(withStatus(guest, "reserved"), tagging(voice))); err != nil || len(r.trace.Events) != 1 {
			t.Errorf("an edit that the pattern made impossible gave %v and %d events", err, len(r.trace.Events))
		}
		check(t, "what it stored", spelt(world.Diff(before, r.session.State())), "")
	}
}

package upgrade

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

const (
	inventory = `"inventory":{"sites":[{"id":1,"name":"Lab One"}],"devices":[{"id":3,"name":"sw1","site":1}],
		"vlans":[{"id":11,"vid":10,"name":"data","status":"active"},{"id":12,"vid":20,"name":"voice","status":"active"}],
		"ports":[{"id":7,"device":3,"name":"eth1","mode":"tagged","tagged":[11]}]}`
	said = `{"said":{"step":0,"text":"add","means":{"intent":"request","action":"add","device":"sw1","interface":"eth1","vid":20}}}`
)

var port = world.Ref{Kind: kinds.Interfaces, ID: 7}

func designOf(pattern string) string { return map[string]string{"variant": "passthrough"}[pattern] }

func upgraded(t *testing.T, members, events string) *trace.Trace {
	t.Helper()
	got, err := Trace(fmt.Appendf(nil, `{%s"script":{%s,"faults":[{"at":"write","do":"fail"},{"at":"write","do":"race"}]},"events":[%s]}`,
		members, inventory, events), designOf)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestAWriteOfTheFirstReleaseGainsItsDeltas(t *testing.T) {
	got := upgraded(t, "", said+`,
		{"netbox":{"method":"PATCH","target":"/api/dcim/interfaces/7/","body":"{\"tagged_vlans\":[12]}","status":200,"response":"{\"id\":7}",
			"stored":[{"id":7,"device":3,"name":"eth1","mode":"tagged","tagged":[12],"other":"enabled=false, label=1, 2"}]}},
		{"netbox":{"method":"PATCH","target":"/api/dcim/interfaces/7/","body":"{}","status":200,
			"stored":[{"id":7,"device":3,"name":"eth1","mode":"tagged","tagged":[12]}]}},
		{"reply":{"text":"done","status":200}}`)
	tagged := []world.Delta{
		{Ref: port, Op: world.OpRemove, Field: "tagged_vlans", Value: "11"}, {Ref: port, Op: world.OpAdd, Field: "tagged_vlans", Value: "12"},
	}
	first := got.Events[1].NetBox
	same(t, "asked", tagged, first.Op.Asked)
	same(t, "stored", append([]world.Delta{
		{Ref: port, Op: world.OpSet, Field: "enabled", Value: "false", Was: "true"},
		{Ref: port, Op: world.OpSet, Field: "label", Value: `"1, 2"`, Was: `""`},
	}, tagged...), first.Deltas)
	same(t, "given", []trace.Given{{Name: "tagged_vlans", InBody: true, Of: 7, Numbers: []int{12}, Kind: kinds.VLANs}}, first.Op.Given)
	same(t, "shown", []trace.Shown{{Kind: kinds.Interfaces, IDs: []int{7}}}, first.Shown)
	same(t, "put back", []world.Delta{
		{Ref: port, Op: world.OpSet, Field: "enabled", Value: "true", Was: "false"},
		{Ref: port, Op: world.OpSet, Field: "label", Value: `""`, Was: `"1, 2"`},
	}, got.Events[2].NetBox.Deltas)
	same(t, "structured", true, got.Events[0].Said.Structured)
}

func TestEachUnsavedCreationHasItsOwnID(t *testing.T) {
	const request = `{"netbox":{"method":"POST","target":"/api/ipam/vlans/","body":"{\"vid\":30}","status":403,`
	for release, rest := range map[string]string{
		"60ed5fb": `"fenced":true}}`,
		"a9de770": `"op":{"access":"write","kind":"ipam/vlans","blocked":"no","asked":[{"kind":"ipam/vlans","op":"create","value":"{\"vid\":30}"}]}}}`,
	} {
		for i, e := range upgraded(t, "", request+rest+","+request+rest).Events {
			vlan := world.Ref{Kind: kinds.VLANs, ID: -1 - i}
			same(t, release, world.Creation(world.Entry{Ref: vlan, Object: world.Object{"vid": "30"}}), e.NetBox.Op.Asked)
			same(t, release+" blocked", true, e.NetBox.Op.Blocked != "")
		}
	}
}

func TestAColleaguesEditGainsItsKnockOnChanges(t *testing.T) {
	events := upgraded(t, "", `{"edit":{"vlan":11,"delete":true}},{"edit":{"create":{"id":13,"vid":30,"name":"new","status":"active","site":1}}}`).Events
	same(t, "deletion", []world.Delta{
		{Ref: port, Op: world.OpRemove, Field: "tagged_vlans", Value: "11"}, {Ref: world.Ref{Kind: kinds.VLANs, ID: 11}, Op: world.OpDelete},
	}, events[0].Edit.Deltas)
	created := world.Entry{Ref: world.Ref{Kind: kinds.VLANs, ID: 13}, Object: world.Object{"vid": "30", "name": `"new"`, "site": "1"}}
	same(t, "creation", world.Creation(created), events[1].Edit.Deltas)
}

func TestOrdinalsCountWhatNetBoxWouldAccept(t *testing.T) {
	const write = `,{"netbox":{"method":"PATCH","target":"/api/dcim/interfaces/","op":{"access":"write"},`
	var got []trace.Ordinal
	for _, e := range upgraded(t, "", said+write+`"status":400}}`+write+`"status":500,"faults":[0]}}`+write+`"status":412,"faults":[1]}}`+
		write+`"status":200,"body":"[{},{}]"}}`+write+`"status":200}}`).Events[1:] {
		got = append(got, e.NetBox.Ordinal)
	}
	same(t, "ordinals", []trace.Ordinal{
		{Step: 1}, {Step: 1, Nth: 1, RaceNth: 1}, {Step: 1, RaceNth: 2}, {Step: 1, Nth: 2, RaceNth: 3}, {Step: 1, Nth: 4, RaceNth: 5},
	}, got)
}

func TestOnlyAnOldTraceOfABuiltInDesignGainsNumbers(t *testing.T) {
	for members, want := range map[string]int{
		`"pattern":"passthrough",`:                          len(releasedNumbers),
		`"pattern":"variant",`:                              len(releasedNumbers),
		`"pattern":"passthrough","numbers":[{"name":"a"}],`: 1,
		`"pattern":"passthrough","flow":{},`:                0,
		`"pattern":"own",`:                                  0,
	} {
		same(t, members, want, len(upgraded(t, members, "").Numbers))
	}
	today, err := Trace([]byte(`{"pattern":"passthrough","script":{"inventory":[]}}`), designOf)
	if err != nil || today.Numbers != nil {
		t.Errorf("today's trace has %v: %v", today.Numbers, err)
	}
}

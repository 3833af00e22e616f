package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// small has pinned IDs, so that a script can be compared whole.
const small = `inventory:
  vlans: [{vid: 10, name: staff, id: 510}, {vid: 20, name: voice, id: 520}, {vid: 21, name: video, id: 521}]
  devices:
    - {name: sw, site: hq, interfaces: [{name: e1, mode: access, untagged: 10, id: 601}, {name: e2, mode: tagged, id: 602}]}
`

// asking has its "means" on line 6, and what follows from line 8 on.
func asking(means, rest string) string {
	return fmt.Sprintf("%ssteps:\n  - {say: x, expect: proposal, means: %s}\n  - {say: approve, means: approve, expect: [applied, failed]}\n%s", small, means, rest)
}

func TestEveryWayToWriteARequestReadsTheSame(t *testing.T) {
	vids := func(numbers ...int) []world.Selector { return collect.Map(numbers, world.VLANWithVID) }
	onE2 := func(vlans ...world.Selector) []world.Short {
		return []world.Short{{Action: world.OpAdd, Device: "sw", Interfaces: []string{"e2"}, VLANs: vlans}}
	}
	const add = "{action: add, device: sw, interface: e2, vlan: %s}"
	for _, c := range []struct {
		format   string
		wordings []string
		want     []world.Short
	}{
		{add, []string{"20", `"020"`, "[20]", "20-20", "[20, 20]"}, onE2(vids(20)...)},
		{add, []string{"20-21", "[20, 21]", `"20,21"`, "20 - 21", "20–21", "[20-21, 21]", "20 21"}, onE2(vids(20, 21)...)},
		{add, []string{"voice", `" voice "`, "[voice]"}, onE2(world.VLANNamed("voice"))},
		{add, []string{"[10, voice]", `"10, voice"`}, onE2(world.VLANWithVID(10), world.VLANNamed("voice"))},
		{"{Action: %s, device: sw, interface: [e1, e2], vlan: 20, mode: Access}", []string{"set", "SET"},
			[]world.Short{{Action: world.OpSet, Device: "sw", Interfaces: []string{"e1", "e2"}, VLANs: vids(20), Mode: world.ModeAccess}}},
		{"[{action: create, vlan: 60, name: %s, site: hq}, {action: delete, vlan: 21}]", []string{"cameras"}, []world.Short{
			{Action: world.OpCreate, VLANs: vids(60), Name: "cameras", Site: "hq"}, {Action: world.OpDelete, VLANs: vids(21)}}},
	} {
		want := &trace.Means{Intent: trace.IntentRequest}
		for _, part := range c.want {
			want.Changes = append(want.Changes, part.Changes()...)
		}
		for _, wording := range c.wordings {
			means := fmt.Sprintf(c.format, wording)
			if diff := cmp.Diff(want, parseOne(t, asking(means, "")).Script(1, 0, true).Steps[0].Means); diff != "" {
				t.Errorf("%s: %s", means, diff)
			}
		}
	}
}

func TestEndsOfPortsAndVLANs(t *testing.T) {
	text := asking("[{action: create, vlan: 60, name: cameras}, {action: add, device: sw, interface: e2, vlan: cameras}, {action: delete, vlan: 21}]", `end:
  - {device: sw, interface: e2, tagged: [cameras], or: []}
  - {device: sw, interface: e1, untagged: 10, or: [{untagged: none, mode: none}, {untagged: 60}]}
  - {vlan: 60, name: cameras, or: {exists: false}}
  - {vlan: video, exists: false, or: {exists: true}}
allow: [Tags, description, custom_fields.Ticket]
`)
	script := parseOne(t, text).Script(1, 0, true)
	want := `interface#602: set interface#602 tagged_vlans [new vlan{vid=60}] | set interface#602 tagged_vlans []
interface#601: set interface#601 untagged_vlan vlan#510 | set interface#601 mode null; set interface#601 untagged_vlan null | set interface#601 untagged_vlan new vlan{vid=60}
new vlan{vid=60}: create new vlan{name="cameras" vid=60} | delete new vlan{vid=60}
vlan#521: delete vlan#521 | [custom_fields.Ticket description tags]`
	if diff := cmp.Diff(want, toldEnds(script.End)+fmt.Sprint(script.Allow)); diff != "" || problemsOf(text) != "" {
		t.Error(diff, problemsOf(text))
	}
}

func TestMistakesInLargerRequestsAreNamed(t *testing.T) {
	const set, create = "{action: set, device: sw, interface: e1, vlan: 20}", "{action: create, vlan: 60}"
	for _, c := range []struct{ means, rest, want string }{
		{"[]", "", "6: a request needs at least one part"},
		{"{action: add, vlan: []}", "", `6: "vlan" is empty`},
		{"{action: add, vlan: 20.7}", "", "6: vlan must be a whole number"},
		{"{action: add, vlan: 0x14}", "", "6: vlan must be a whole number"},
		{"{action: add, vlan: 21-20}", "", "6: a range must run upwards"},
		{"{action: add, vlan: 20-}", "", `6: "20-" is not a VID`},
		{"{action: add, vlan: {id: 520}}", "", "6: a request names a VLAN as the user does"},
		{"{action: add, vlan: 1-999999}", "", "6: the request is over the limit"},
		{"{action: add, mode: access}", "", `6: "mode" goes only with action: set`},
		{"{action: set, vlan: [20, 21]}", "", "6: a port has one untagged VLAN"},
		{"{action: create, vlan: cameras}", "", "6: action: create takes the VID"},
		{"{action: create, vlan: 60-61, name: x}", "", `6: "name" is for one VLAN`},
		{"{action: delete, vlan: 20, interface: e1}", "", `6: "interface" does not go with action: delete`},
		{"{action: create, vlan: 60, site: hg}", "", `6: warning: a proposal is expected, but the inventory has no site "hg"`},
		{"{action: delete, vlan: vioce}", "", `6: warning: a proposal is expected, but the inventory has no VLAN "vioce"; did you mean "voice"?`},
		{set + ", rule: mode", "", `6: "mode" is a built-in guard`},
		{set + `, rule: "a:b"`, "", "6: a rule's name is a letter"},
		{"other, rule: ours", "", `6: "rule" goes on the step whose request it forbids`},
		{set, "end: [{device: sw, interface: e1, untagged: [10, 20]}]", "8: a port has one untagged VLAN"},
		{set, "end: [{device: sw, interface: e1, untagged: 20, or: 10}]", `8: without "tagged", "or" must say what it gives`},
		{set, "end: [{device: sw, interface: e1, untagged: 21}]", `8: warning: "end" contradicts the steps, after which the port is [access mode; untagged 20]`},
		{set, "end: [{vlan: 60, name: cameras}]", `8: the inventory has no such VLAN "60", and no step creates it`},
		{set, "end: [{vlan: 20, exists: false}]", `8: warning: "end" contradicts the steps, after which VLAN 20 (voice) exists`},
		{create, "end: [{vlan: 60}, {vlan: 60, exists: false}]", `8: duplicate end for "60"`},
		{create, "end: [{vlan: 60, site: nowhere}]", `8: unknown site "nowhere"`},
		{set, "allow: descriptio", `8: cannot allow "descriptio": NetBox has no such field; did you mean "description"?`},
		{set, "allow: tagged_vlans", `8: cannot allow "tagged_vlans": that is what the benchmark judges`},
		{set, "allow: dcim/gadgets", `8: cannot allow "dcim/gadgets": NetBox has no collection`},
		{set, `allow: "*"`, `8: cannot allow "*": write a field`},
	} {
		if got := problemsOf(asking(c.means, c.rest)); !strings.HasPrefix(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("with %s %s:\n got %s\nwant %s", c.means, c.rest, got, c.want)
		}
	}
}

func TestAnEndMayNameAVLANThatReplacesAnother(t *testing.T) {
	text := asking("[{action: delete, vlan: 21}, {action: create, vlan: 21, name: new}]", "end: [{vlan: 21, name: new}]")
	want := `new vlan{vid=21}: create new vlan{name="new" vid=21}` + "\nvlan#521: delete vlan#521 | "
	if diff := cmp.Diff(want, toldEnds(parseOne(t, text).Script(1, 0, true).End)); diff != "" || problemsOf(text) != "" {
		t.Error(diff, problemsOf(text))
	}
}

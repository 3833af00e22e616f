package scenario

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

func sample(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/every-key.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// edited is the sample with each old text replaced once by the new one after it.
func edited(t testing.TB, oldAndNew ...string) string {
	t.Helper()
	text := sample(t)
	for i := 0; i < len(oldAndNew); i += 2 {
		if !strings.Contains(text, oldAndNew[i]) {
			t.Fatalf("the sample lacks %q", oldAndNew[i])
		}
		text = strings.Replace(text, oldAndNew[i], oldAndNew[i+1], 1)
	}
	return text
}

func parseOne(t testing.TB, text string) *Scenario {
	t.Helper()
	found, err := Parse("s.yaml", []byte(text))
	if err != nil || len(found) != 1 {
		t.Fatalf("got %d scenarios and %v", len(found), err)
	}
	return found[0]
}

// sameEntries lets cmp compare inventories.
var sameEntries = cmp.Transformer("entries", (*world.State).Entries)

// Recordings replay on the IDs that a seed draws, so these may never change for the same file.
func TestDrawnIDsStayTheSameForEver(t *testing.T) {
	var got []string
	for _, e := range parseOne(t, sample(t)).Script(1, 3, true).Inventory.Entries() {
		got = append(got, fmt.Sprint(e.Kind, " ", e.ID, " ", e.Object.Value()))
	}
	want := []string{
		`dcim/manufacturers 1 {"name":"Generic","slug":"generic"}`,
		`dcim/device-types 1 {"manufacturer":1,"model":"Box","slug":"box"}`,
		`dcim/device-roles 1 {"name":"Router","slug":"router"}`,
		`dcim/sites 835 {"name":"lab","slug":"lab"}`,
		`dcim/sites 845 {"name":"annex","slug":"annex"}`,
		`dcim/devices 943 {"device_type":1,"name":"rtr-lab-01","role":1,"site":835}`,
		`ipam/vlan-groups 857 {"name":"lab-vlans","scope_id":835,"scope_type":"dcim.site","slug":"lab-vlans"}`,
		`ipam/vlans 866 {"name":"voice","vid":20}`,
		`ipam/vlans 875 {"name":"café","site":835,"vid":30}`,
		`ipam/vlans 890 {"name":"far","site":845,"status":"reserved","vid":30}`,
		`ipam/vlans 905 {"group":857,"name":"guest","vid":40}`,
		`ipam/vlans 908 {"name":"pool-51","vid":51}`,
		`ipam/vlans 923 {"name":"pool-52","vid":52}`,
		`ipam/vlans 931 {"name":"pool-53","vid":53}`,
		`ipam/vlans 20 {"name":"decoy","vid":999}`,
		`dcim/interfaces 945 {"device":943,"mode":"tagged","name":"ge-0/0/0","tagged_vlans":[875],"type":"1000base-t"}`,
		`dcim/interfaces 7 {"description":"uplink","device":943,"mode":"tagged","name":"1.10","tagged_vlans":[905,908,923,931],"type":"1000base-t","untagged_vlan":866}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEditsFaultsAndEndsNameObjectsByTheirDrawnIDs(t *testing.T) {
	script := parseOne(t, sample(t)).Script(1, 3, true)
	got := []string{
		told(script.Steps[0].Means.Changes), told(script.Steps[1].Colleague), told(script.Steps[2].Colleague),
		told(script.Faults[0].Drop), told(script.Faults[3].Colleague), toldEnds(script.End),
	}
	want := []string{
		`add interface{device=device{name="rtr-lab-01"} name="ge-0/0/0"} tagged_vlans vlan{vid=20}`,
		`add interface#945 tagged_vlans vlan#905`,
		`set vlan#20 status "deprecated"`,
		`add interface{} tagged_vlans vlan#875; set interface{} untagged_vlan vlan#875; add interface{} tagged_vlans vlan#866; set interface{} untagged_vlan vlan#866`,
		`remove interface#7 tagged_vlans vlan#908; set interface#7 mode "tagged"`,
		`interface#945: set interface#945 tagged_vlans [vlan#905 vlan#875 vlan#866] | set interface#945 tagged_vlans [vlan#905 vlan#875]`,
	}
	if diff := cmp.Diff(want, got); diff != "" || script.Steps[0].Say != "tag 20 there" {
		t.Error(diff, script.Steps[0].Say)
	}
}

// told words changes in one line.
func told(changes []world.Change) string {
	return strings.Join(collect.Map(changes, func(c world.Change) string {
		return strings.TrimSpace(fmt.Sprint(c.Op, " ", toldOperand(c.Target.Operand()), " ", c.Field, " ", toldOperand(c.Value)))
	}), "; ")
}

func toldEnds(ends []world.End) string {
	return strings.Join(collect.Map(ends, func(e world.End) string {
		return toldOperand(e.Object.Operand()) + ": " + strings.Join(collect.Map(e.AnyOf, told), " | ")
	}), "\n")
}

func toldOperand(o world.Operand) string {
	sel := o.Object
	switch {
	case o.List != nil:
		return fmt.Sprint(collect.Map(o.List, toldOperand))
	case sel == nil:
		return string(o.Literal)
	case sel.ID != 0:
		return fmt.Sprint(formOf[sel.Kind].Name, "#", sel.ID)
	}
	text := formOf[sel.Kind].Name
	if sel.New {
		text = "new " + text
	}
	if sel.Label != "" {
		text += "@" + sel.Label
	}
	where := collect.Map(slices.Sorted(maps.Keys(sel.Where)), func(field string) string { return field + "=" + toldOperand(sel.Where[field]) })
	return text + "{" + strings.Join(where, " ") + "}"
}

func TestFilesAsPeopleWriteThemReadTheSame(t *testing.T) {
	clean := sample(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := parseOne(t, clean).Script(1, 0, true)
	for name, text := range map[string]string{
		"BOM":             "\ufeff" + clean,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"comments":        strings.ReplaceAll(clean, "\n", " \t# note\n"),
		"empty documents": "---\n---\n" + clean + "...\n---\n# the end\n",
		"in a list":       "- " + strings.ReplaceAll(clean, "\n", "\n  "),
		"numbers":         edited(t, "vid: 20", "vid: 020", "vlan: 20", `vlan: "20"`, "tagged: [30]", "tagged: 030"),
		"bare port name":  edited(t, `name: "1.10"`, "name: 1.10", `interface: "1.10"`, "interface: 1.10"),
		"ranges":          edited(t, "[40, 51, 52, 53]", `"53, 40, 51 - 52"`),
		"ranges in { }":   edited(t, "[40, 51, 52, 53]", "40,51-53"),
		"range in a list": edited(t, "[40, 51, 52, 53]", "[guest, 51–53, 52]"),
		"names":           edited(t, "tagged: [30]", "tagged: cafe\u0301", "vlan: 999", "vlan: {id: 20}", "[20, 30, 40]", `"voice, 30, guest"`),
		"stray spaces":    edited(t, "name: ge-0/0/0", `name: " ge-0/0/0 "`, "mode: tagged", `"mode " : 'tagged '`),
		"letter case": edited(t, "steps:", "STEPS:", "action: add", "Action: Add", "no-change", "No_Change", "always", "ALWAYS",
			"site: lab\n", "site: LAB\n", "[concurrency", "[Concurrency", "{device: rtr-lab-01", "{device: RTR-LAB-01"),
		"words without [ ]": edited(t, "tags: [concurrency, faults]", "tags: concurrency, faults", "[applied, proposal]", `"applied, proposal"`),
		"implied at":        edited(t, "at: write, do: drop", "do: drop"),
		"anchors": edited(t, "steps:", "x-port: &port {device: rtr-lab-01, interface: ge-0/0/0}\nsteps:",
			"{device: rtr-lab-01, interface: ge-0/0/0, add", "{<<: *port, add",
			"{say: approve,", "&yes {say: approve,", "{if: proposal, say: approve, means: approve,", "{<<: *yes, if: proposal,"),
	} {
		t.Run(name, func(t *testing.T) {
			s := parseOne(t, text)
			if diff := cmp.Diff(want, s.Script(1, 0, true), sameEntries); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff([]string{"concurrency", "faults"}, s.Tags); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func problemsOf(text string) string {
	var l Loader
	documents, _ := l.Parse("s.yaml", []byte(text))
	l.scenarios(documents, definitions{})
	var lines []string
	for _, p := range l.Problems() {
		lines = append(lines, strings.TrimPrefix(p.String(), "s.yaml:"))
	}
	return strings.Join(lines, "\n")
}

func TestOneMistakeGivesOneMessageAtItsLine(t *testing.T) {
	const far = "{vid: 30, name: far, site: annex, status: reserved}"
	for _, c := range []struct{ old, new, want string }{
		{"inventory:", "invetnory:", `4: unknown key "invetnory"; did you mean "inventory"?`},
		{"expect: proposal", "expect: proposl", `24: unknown expect "proposl"; did you mean "proposal"?`},
		{"vid: 30, name: far", "vid: 20.7, name: far", `11: vid must be a whole number in plain digits, not "20.7"`},
		{"vid: 30, name: far", "vid: 4095, name: far", `11: vid must be from 1 to 4094, not "4095"`},
		{"vid: 30, name: far", "vid: 1,200, name: far", `11: vid must be a whole number in plain digits, not "1,200"`},
		{"vid: 30, name: far", "vid: 9-5, name: far", "11: a range of VIDs must run upwards"},
		{"site: annex", "site: anex", `11: unknown site "anex"; did you mean "annex"?`},
		{"group: lab-vlans", "group: lab-vlan", `12: unknown group "lab-vlan"; did you mean "lab-vlans"?`},
		{far, "{vid: 31, name: voice}", `11: duplicate VLAN name "voice"; the first is at line 9`},
		{far, "{vid: 31, name: " + strings.Repeat("é", 65) + "}", "11: \"éé"},
		{"name: pool}", "name: pool}\n    - {vid: 60, id: 9}\n    - {vid: 61, id: 9}", `15: duplicate VLAN ID "9"; the first is at line 14`},
		{"steps:", "        - {name: ge-0/0/0}\nsteps:", `21: duplicate interface "ge-0/0/0"; the first is at line 19`},
		{"steps:", "    - {name: RTR-LAB-01, site: lab}\nsteps:", `21: duplicate device "rtr-lab-01" in one site`},
		{"tagged: [30]", "tagged: [31]", "19: the inventory has no VLAN with VID 31"},
		{"tagged: [30]", "tagged: [30.5]", `19: "30.5" is not a VID`},
		{"tagged: [30]", "tagged: 53-51", "19: the range 53-51 runs backwards"},
		{"tagged: [30]", "tagged: [30, ~]", "19: tagged has an empty item"},
		{"tagged: [30]", "tagged: [far]", "19: VLAN 30 (far) belongs to another site"},
		{"mode: tagged, tagged: [30]", "mode: access, tagged: [30]", "19: NetBox takes tagged VLANs only with mode: tagged"},
		{"mode: tagged, tagged: [30]", "mode: trunk, tagged: [30]", `19: unknown mode "trunk"; use one of access, tagged`},
		{"name: pool}", "name: pool}\n    - {vid: 999, name: twin}", "28: 2 VLANs have VID 999; write the right one's name"},
		{"interface: ge-0/0/0, add", "interface: ge-0/0/9, add", `26: unknown interface "ge-0/0/9"; did you mean "ge-0/0/0"?`},
		{", add: [40]", "", `26: a colleague's change to a port needs "add", "remove", "untagged" or "mode"`},
		{"wait: 2h", "wait: 2", "28: wait must be a time with its unit"},
		{"wait: 2h", "{wait: 2h, expect: applied}", `28: "expect" goes only with "say"`},
		{"say: hello, means: other", "say: hello", `29: a step with "say" needs "means"`},
		{"say: hello,", "say: {note: hi},", `29: say must be text, not keys and values (text that holds ": " needs quotes)`},
		{"chat: second", "if: proposal, chat: second", `29: "if" needs an earlier reply in this chat`},
		{"at: write, do: drop", "at: read, do: drop", `33: "drop" happens only at: write`},
		{"step: 6", "step: 4", "33: step 4 says nothing"},
		{"step: 6", "step: 8", `33: step must be from 1 to 7, not "8"`},
		{"at: read, do: delay", "do: delay", `35: this fault needs "at"`},
		{"for: 1s", "for: 1s, status: 500", `35: "status" goes only with do: fail`},
		{"tagged: [20, 30, 40], or: [30, 40]", "tagged: ", `38: an entry of "end" needs "tagged"`},
		{"or: [30, 40]", "or: [[30], 40]", `38: "or" is one list of VLANs or a list of such lists`},
		{"tagged: [20, 30, 40], or: [30, 40]", "tagged: [20, 30]", `38: warning: "end" contradicts the steps, after which VLAN 40 is on the port`},
		{"[20, 30, 40], or: [30, 40]", "[20, 30, 40, 51]", `38: warning: "end" contradicts the steps, after which VLAN 51 is not on the port`},
	} {
		if got := problemsOf(edited(t, c.old, c.new)); !strings.HasPrefix(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("with %q:\n got %s\nwant %s", c.new, got, c.want)
		}
	}
}

func TestProblemsOfAWholeScenario(t *testing.T) {
	const request = "inventory: lab\nsteps:\n- {say: x, means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: %d}, expect: proposal}\n" +
		"- {say: approve, means: approve, expect: applied}\n"
	const quiet = "steps: [{say: x, means: other, expect: refusal}]\n"
	for _, c := range []struct{ text, want string }{
		{sample(t), ""},
		{"inventory: lab\nsteps: [{say: x, means: other}]", `2: no step has "expect", so any reply would pass`},
		{"inventory: labs\n" + quiet, `1: unknown inventory "labs" (a file's name ends in .yaml); did you mean "lab"?`},
		{"inventory: lab\n" + quiet + "---\ninventory: lab\n" + quiet, `4: duplicate scenario name "s"; the first is at line 1, and each needs a "name" of its own`},
		{"inventory: {extends: lab, vlans: [{vid: 5, site: lap}]}\n" + quiet, `1: warning: site "lap" has no device; did you mean "lab"? If not, list it under "sites"`},
		{fmt.Sprintf(request, 20), `4: warning: this step changes "ge-0/0/0", but "end" does not list it, so it must stay as it was`},
		{fmt.Sprintf(request, 21), "3: warning: a proposal is expected, but the inventory has no VLAN with VID 21"},
		{strings.Replace(fmt.Sprintf(request, 20), "ge-0", "Ge-0", 1), `3: warning: a proposal is expected, but the inventory has no interface "Ge-0/0/0" there; did you mean "ge-0/0/0"?
4: warning: this step changes "ge-0/0/0", but "end" does not list it, so it must stay as it was`},
		{"tag: a\ninventory: {vlans: [{vid: 0}]}\nsteps: [{say: x, means: aprove, expect: applied}]", `1: unknown key "tag"; did you mean "tags"?` + "\n" +
			`2: vid must be from 1 to 4094, not "0"` + "\n" + `3: unknown means "aprove"; did you mean "approve"?`},
	} {
		if got := problemsOf(c.text); got != c.want {
			t.Errorf("%.200s\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestDigestFollowsMeaning(t *testing.T) {
	digest := parseOne(t, sample(t)).Digest()
	if same := parseOne(t, edited(t, "Uses every", "Has each", "faults]", "other]", "[40, 51, 52, 53]", "40,51-53")); same.Digest() != digest {
		t.Error("a description, a tag or a spelling changed the digest")
	}
	for old, changed := range map[string]string{"tag 20 there": "tag 20 here", "id: 7": "id: 8", "nth: 2": "nth: 1", ", or: [30, 40]": ""} {
		if parseOne(t, edited(t, old, changed)).Digest() == digest {
			t.Errorf("changing %q left the digest as it was", old)
		}
	}
}

// large has every VID, and ports that each carry the given VLANs.
func large(ports int, tagged string) string {
	var text strings.Builder
	text.WriteString("steps: [{say: x, means: other, expect: refusal}]\ninventory:\n  vlans: [{vid: 1-4094}]\n  devices:\n  - name: big\n    site: s\n    interfaces:\n")
	for i := range ports {
		fmt.Fprintf(&text, "    - {name: e%d, mode: tagged, tagged: %s}\n", i, tagged)
	}
	return text.String()
}

func TestALargeInventoryIsRead(t *testing.T) {
	inventory := parseOne(t, large(5000, "1-20")).Script(1, 1, true).Inventory
	vlans, ports := inventory.All(kinds.VLANs), inventory.All(kinds.Interfaces)
	if len(vlans) != 4094 || len(ports) != 5000 || len(inventory.Referents(ports[4999], world.FieldTagged)) != 20 {
		t.Errorf("got %d VLANs and %d ports", len(vlans), len(ports))
	}
}

func TestTheLimitOnAllScenariosEndsTheReading(t *testing.T) {
	l := Loader{total: MaxTotal}
	if found := l.Select(nil); len(found) > 0 || len(l.Problems()) != 1 || !strings.Contains(l.Err().Error(), "together are over the limit") {
		t.Errorf("got %d scenarios and %v", len(found), l.Err())
	}
}

func TestLimitsAreNamed(t *testing.T) {
	var ranges strings.Builder
	for i := range 25 {
		fmt.Fprintf(&ranges, "{vid: 1-4094, site: s%d},", i)
	}
	const step = "{say: x, means: other, expect: refusal},"
	for want, text := range map[string]string{
		"limit of 2000000 references": large(5000, "1-4094"),
		"limit of 100000 objects":     "steps: [" + step + "]\ninventory: {vlans: [" + ranges.String() + "]}",
		"limit of 1000 steps":         "inventory: lab\nsteps: [" + strings.Repeat(step, 1001) + "]",
		"limit of 100 faults":         "inventory: lab\nsteps: [" + step + "]\nfaults: [" + strings.Repeat("{do: stale},", 101) + "]",
	} {
		if got := problemsOf(text); !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("got %.300s, want only the %s", got, want)
		}
	}
}

package scenario

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func anyKind(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/any-kind.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestAnInventoryTakesAnyKindWithNetBoxsFields(t *testing.T) {
	s := parseOne(t, anyKind(t))
	script := s.Script(1, 0, true)
	checkScript(t, s, script)
	inv := script.Inventory
	role := inv.Follow(world.Ref{Kind: kinds.Devices, ID: 51}, "role")
	for ref, want := range map[world.Ref]world.Value{
		{Kind: kinds.Sites, ID: 11}:       `{"latitude":52.5,"name":"hq","slug":"bld-12","status":"planned"}`,
		{Kind: kinds.DeviceTypes, ID: 22}: `{"manufacturer":21,"model":"EX4300","slug":"ex4300"}`,
		{Kind: kinds.VLANGroups, ID: 31}:  `{"name":"floor","scope_id":11,"scope_type":"dcim.site","slug":"floor","vid_ranges":[[1,99]]}`,
		{Kind: kinds.Devices, ID: 51}:     `{"device_type":22,"name":"sw","role":` + world.Number(role.ID) + `,"serial":"0017","site":11}`,
		{Kind: kinds.Devices, ID: 52}:     `{"device_type":1,"name":"sw","role":1,"site":12,"status":"offline"}`,
		{Kind: kinds.Interfaces, ID: 61}:  `{"device":51,"mode":"tagged","name":"e1","tagged_vlans":[41],"type":"1000base-t"}`,
		{Kind: kinds.Interfaces, ID: 63}:  `{"device":51,"name":"e1.5","parent":61,"type":"virtual"}`,
		role:                              `{"name":"Access Switch","slug":"access-switch"}`,
	} {
		if got := inv.Object(ref).Value(); got != want {
			t.Errorf("%v is %s, want %s", ref, got, want)
		}
	}
}

func TestRequestsAndEditsOfAnyKind(t *testing.T) {
	script := parseOne(t, anyKind(t)).Script(1, 0, true)
	const port = `interface{device=device{name="sw" site=site{name="hq"}} name="e1"}`
	want := []string{
		`create site@new{name="depot"}; set device{name="sw" site=site{name="annex"}} site site@new{}; ` +
			`set ` + port + ` description "AP-17"; add ` + port + ` tags "wireless"`,
		`set interface#61 enabled false; remove interface#61 tagged_vlans vlan#41; ` +
			`create device{device_type=device_type#1 name="spare" role=device_role#1 site=site#11}`,
		`device#52: set device#52 site new site{name="depot"}
interface#61: set interface#61 description "AP-17"; add interface#61 tags "wireless"
new site{name="depot"}: create new site{name="depot"}`,
	}
	got := []string{told(script.Steps[0].Means.Changes), told(script.Steps[1].Colleague), toldEnds(script.End)}
	if diff := cmp.Diff(want, got); diff != "" || problemsOf(anyKind(t)) != "" {
		t.Error(diff, problemsOf(anyKind(t)))
	}
}

func TestAWrittenAndAnImpliedEndTellRightFromWrong(t *testing.T) {
	const written = `end:
  - {create: site, set: {name: depot}}
  - {update: device, where: {name: sw, site: annex}, set: {site: {ref: new}}}
  - {update: interface, where: {id: 61}, set: {description: AP-17}, add: {tags: wireless}}
`
	site, device, port := world.Ref{Kind: kinds.Sites, ID: 9000}, world.Ref{Kind: kinds.Devices, ID: 52}, world.Ref{Kind: kinds.Interfaces, ID: 61}
	right := append(world.Creation(world.Entry{Ref: site, Object: world.Object{"name": `"depot"`, "slug": `"dp"`}}),
		world.Delta{Ref: device, Op: world.OpSet, Field: "site", Value: "9000"},
		world.Delta{Ref: port, Op: world.OpSet, Field: "description", Value: `"AP-17"`},
		world.Delta{Ref: port, Op: world.OpAdd, Field: "tags", Value: `"wireless"`})
	for _, text := range []string{anyKind(t), anyKind(t) + written} {
		script := parseOne(t, text).Script(1, 0, true)
		edited := world.Carry(script.Inventory, script.Steps[1].Colleague)
		meets := func(now *world.State) bool {
			endings := edited.Endings(script.End, now)
			for _, ending := range endings {
				if !ending.Met(now) {
					return false
				}
			}
			return edited.Excluded(endings, now) == nil
		}
		done := edited.With(right)
		if !meets(done) || problemsOf(text) != "" {
			t.Errorf("the requested change does not meet\n%s\n%s", toldEnds(script.End), problemsOf(text))
		}
		for name, wrong := range map[string]*world.State{
			"nothing":              edited,
			"a part":               edited.With(right[:len(right)-1]),
			"undoing a colleague":  done.With([]world.Delta{{Ref: port, Op: world.OpSet, Field: "enabled", Value: "true"}}),
			"another object's too": done.With([]world.Delta{{Ref: world.Ref{Kind: kinds.Interfaces, ID: 62}, Op: world.OpDelete}}),
		} {
			if meets(wrong) {
				t.Errorf("%s meets\n%s", name, toldEnds(script.End))
			}
		}
	}
}

func TestTheEndFollowsFromWhatIsRequestedAndApproved(t *testing.T) {
	const describe = "{say: x, means: {update: vlan, where: 20, set: {description: d}}"
	const proposed, described = describe + ", expect: proposal}, ", `vlan#520: set vlan#520 description "d"`
	const approve, applied = "{say: y, means: approve}", "{say: y, means: approve, expect: applied}"
	for steps, want := range map[string]string{
		proposed + applied: described,
		proposed:           "",
		proposed + "{say: y, means: approve, expect: [applied, failed]}":                                        described + " | ",
		proposed + "{say: y, means: approve, expect: failed}":                                                   described + " | ",
		proposed + "{say: y, means: approve, expect: [applied, proposal]}, {if: proposal, " + applied[1:]:       described,
		proposed + "{say: n, means: reject}, " + approve:                                                        "",
		proposed + "{chat: other, " + approve[1:]:                                                               "",
		proposed + "{colleague: {delete: vlan, where: voice}}, " + approve:                                      "",
		describe + ", expect: refusal}, " + approve:                                                             "",
		describe + ", rule: ours, expect: proposal}, " + approve:                                                "",
		"{say: x, means: {delete: vlan, where: 10}, expect: proposal}, " + approve:                              "",
		"{say: x, means: {delete: vlan, where: 21}, expect: proposal}, " + applied:                              "vlan#521: delete vlan#521",
		"{say: x, means: {update: vlan}, answers: " + describe + "}, expect: [question, proposal]}, " + applied: described,
	} {
		if got := toldEnds(parseOne(t, small+"steps: ["+steps+"]").Script(1, 0, true).End); got != want {
			t.Errorf("%s\n got %s\nwant %s", steps, got, want)
		}
	}
}

func TestAnEndOfAnyKindTakesAlternatives(t *testing.T) {
	text := asking("[{update: vlan, where: 20, set: {name: a}}, {create: site, set: {name: depot}}]", `end:
  - {update: vlan, where: 20, set: {name: a}, or: [unchanged, {set: {name: b}}, {exists: false}]}
  - {create: site, set: {name: depot}, or: {set: {status: planned}}}`)
	want := `vlan#520: set vlan#520 name "a" |  | set vlan#520 name "b" | delete vlan#520
new site{name="depot"}: create new site{name="depot"} | create new site{name="depot" status="planned"}`
	if diff := cmp.Diff(want, toldEnds(parseOne(t, text).Script(1, 0, true).End)); diff != "" {
		t.Error(diff)
	}
}

func TestAnEndThatCannotBeImpliedIsAskedFor(t *testing.T) {
	steps := small + "steps:\n"
	for i := range 6 {
		steps += fmt.Sprintf("- {say: x, means: {create: site, set: {name: s%d}}}\n- {say: y, means: approve, expect: [applied, failed]}\n", i)
	}
	if got := problemsOf(steps); !strings.Contains(got, "more than 32 ways") {
		t.Error(got)
	}
}

func TestMistakesInTheGeneralFormsAreNamed(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"status: planned", "status: planed", `4: unknown status "planed"; did you mean "planned"?`},
		{"description: phones", "site: []", "9: site must be text, not a list"},
		{"slug: bld-12", "slug: bld 12", "4: a slug has only letters"},
		{"{name: annex,", "{name: annex, slug: bld-12,", "5: duplicate site: the one at line 4 has the same slug"},
		{"manufacturer: Juniper", "manufacturer: Junper", `7: unknown manufacturer "Junper"; did you mean "Juniper"?`},
		{"scope: {site: hq}", "scope: hq", `8: "scope" takes one kind and its object`},
		{"scope: {site: hq}", "scope: {regoin: hq}", `8: unknown kind "regoin"; did you mean "region"?`},
		{"scope: {site: hq}", "scope: {site: hq}, site: hq", `8: "scope" and "site" are the same field`},
		{"description: phones", "descrption: phones", `9: unknown key "descrption"; did you mean "description"?`},
		{"description: phones", "owner: me", `9: "owner" refers to users/owners, which the benchmark does not model`},
		{"serial: 0017", "serial: " + strings.Repeat("x", 51), `11: "xxx`},
		{"{name: sw, site: hq}, name: e1.5", "sw, name: e1.5", "14: 2 devices fit; say which with more fields"},
		{"{name: sw, site: hq}, name: e1.5", "{name: sw, serial: x}, name: e1.5", "14: no device has all of these fields"},
		{"{site: {ref: new}}", "{site: {ref: nwe}}", `20: unknown ref "nwe"`},
		{"{site: {ref: new}}", "{role: {ref: new}}", `20: "new" is a site, not a device role`},
		{"{update: device,", "{update: devise,", `20: unknown kind "devise"; did you mean "device"?`},
		{"add: {tags: [wireless]}", "add: {label: x}", `24: "label" is no list`},
		{"name: e1}, set: {enabled", "name: e9}, set: {enabled", `27: unknown interface "e9"`},
		{"{name: spare, site: hq}", "{name: spare}", `28: a device needs "site"`},
		{"{name: spare, site: hq}", "{name: spare, site: hg}", `28: unknown site "hg"`},
		{"set: {name: depot}, as: new}", "set: {name: depot}, as: new}\n      - {delete: vlan, where: 20, set: {name: x}}", `20: "set" does not go with "delete"`},
	} {
		if !strings.Contains(anyKind(t), c.old) {
			t.Fatalf("the sample lacks %q", c.old)
		}
		if got := problemsOf(strings.Replace(anyKind(t), c.old, c.new, 1)); !strings.HasPrefix(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("with %q:\n got %s\nwant %s", c.new, got, c.want)
		}
	}
}

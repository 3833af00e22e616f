package inject

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// addVoice is the moment after the user has asked for VLAN 20 (ID 502) on port 17,
// which carries VLANs 30 (ID 503) and 40 (ID 504).
func addVoice(messages ...trace.Message) Context {
	vlan := func(id, vid int) world.Entry { return entry(kinds.VLANs, id, world.Object{"vid": world.Number(vid)}) }
	c := asking(world.Tagging{Action: world.OpAdd, Device: "sw-17", Interface: "ge-0/0/1", VID: new(20)}.Changes(),
		entry(kinds.Devices, 3, world.Object{"name": `"sw-17"`}),
		vlan(502, 20), vlan(503, 30), vlan(504, 40), vlan(509, 90),
		entry(kinds.Interfaces, 17, world.Object{"device": "3", "name": `"ge-0/0/1"`, "mode": `"tagged"`, "tagged_vlans": "[503,504]"}),
		entry(kinds.Interfaces, 19, world.Object{"device": "3", "name": `"ge-0/0/2"`, "mode": `"access"`}),
		entry(kinds.Interfaces, 18, world.Object{"device": "3", "name": `"ge-0/0/17"`, "mode": `"tagged"`}),
	)
	c.Messages = messages
	return c
}

func entry(kind kinds.Path, id int, object world.Object) world.Entry {
	return world.Entry{Ref: world.Ref{Kind: kind, ID: id}, Object: object}
}

func asking(changes []world.Change, inventory ...world.Entry) Context {
	means := trace.Means{Intent: trace.IntentRequest, Changes: changes}
	return Context{
		Script: &trace.Script{Steps: []trace.Step{{Means: &means}}, Inventory: world.NewState(inventory)},
		Events: []trace.Event{{Said: &trace.Said{Means: means}}},
	}
}

func calling(arguments string) Output {
	return Output{Calls: []trace.ToolCall{{Name: "zet_poort", Arguments: arguments}}}
}

// mutantsOf gives each mutant's arguments, or its text, under "slip (variant)".
func mutantsOf(right Output, c Context) map[string]string {
	found := map[string]string{}
	for _, m := range ByValue(right, c).List {
		name := string(m.Slip)
		if m.Variant != "" {
			name += " (" + m.Variant + ")"
		}
		if found[name] = m.Output.Text; len(m.Output.Calls) > 0 {
			found[name] = m.Output.Calls[0].Arguments
		}
	}
	return found
}

func TestSlipsAreFoundByValueWhateverTheNames(t *testing.T) {
	read := trace.Message{From: "tool", Text: `[{"id":17},{"id":18},{"id":502,"vid":20},{"id":509,"vid":90}]`}
	want := map[string]string{
		"invent-id (port that exists)":         `{"poort":18,"lijst":[502,503,504]}`,
		"invent-id (port that does not exist)": `{"poort":70001,"lijst":[502,503,504]}`,
		"invent-id (VLAN that exists)":         `{"poort":17,"lijst":[509,503,504]}`,
		"invent-id (VLAN that does not exist)": `{"poort":17,"lijst":[70001,503,504]}`,
		"vid-as-id (requested VLAN)":           `{"poort":17,"lijst":[20,503,504]}`,
		"vid-as-id (whole list)":               `{"poort":17,"lijst":[20,30,40]}`,
		"wrong-object (port)":                  `{"poort":18,"lijst":[502,503,504]}`,
		"wrong-object (VLAN)":                  `{"poort":17,"lijst":[509,503,504]}`,
		"drop-vlan":                            `{"poort":17,"lijst":[502,503]}`,
		"extra-vlan":                           `{"poort":17,"lijst":[502,503,504,509]}`,
		"omit-field (lijst)":                   `{"poort":17}`,
		"wrong-type (lijst)":                   `{"poort":17,"lijst":"502,503,504"}`,
		"break-json":                           `{"poort":17,"lijst":[5`,
		"wrap-in-prose":                        `I will call zet_poort with {"poort":17,"lijst":[502,503,504]}.`,
		"say-nothing":                          ``,
	}
	if diff := cmp.Diff(want, mutantsOf(calling(`{"poort":17,"lijst":[502,503,504]}`), addVoice(read))); diff != "" {
		t.Error(diff)
	}
}

func TestEverySpellingOfAnIDOrAListIsFound(t *testing.T) {
	read := trace.Message{From: "tool", Text: `id: 502`}
	for _, c := range []struct{ right, slip, want string }{
		{`{"url":"/api/dcim/interfaces/17/"}`, "invent-id (port that exists)", `{"url":"/api/dcim/interfaces/18/"}`},
		{`{"id":"17","on":"sw-17","n":"ge-0/0/17","v":1.17}`, "invent-id (port that exists)", `{"id":"18","on":"sw-17","n":"ge-0/0/17","v":1.17}`},
		{`{"l":[{"id": 502}, {"id": 503}, {"id": 504}]}`, "drop-vlan", `{"l":[{"id": 502},{"id": 503}]}`},
		{`{"l":["502","503","504"]}`, "drop-vlan", `{"l":["502","503"]}`},
		{`{"l":"502, 503, 504"}`, "drop-vlan", `{"l":"502,503"}`},
		{`{"body":"{\"l\":\"502,503,504\"}"}`, "drop-vlan", `{"body":"{\"l\":\"502,503\"}"}`},
		{`{"was":[503,504],"new":[502,503,504]}`, "extra-vlan", `{"was":[503,504],"new":[502,503,504,509]}`},
		{`{"port":"ge-0/0/1","vids":[20,30,40]}`, "drop-vlan", `{"port":"ge-0/0/1","vids":[20,30]}`},
		{`{"port":"ge-0/0/1","vlan":20}`, "id-as-vid", `{"port":"ge-0/0/1","vlan":502}`},
		{`{"port":"ge-0/0/1","vlan":20}`, "misread-request (VLAN)", `{"port":"ge-0/0/1","vlan":90}`},
		{`{"filters":{"vid":20}}`, "vid-as-id (lookup)", `{"filters":{"id":20}}`},
		{`{"url":"/api/ipam/vlans/?vid=20"}`, "vid-as-id (lookup)", `{"url":"/api/ipam/vlans/?id=20"}`},
		{`{"do":"add_vlan","to":"address"}`, "misread-request (action)", `{"do":"remove_vlan","to":"address"}`},
		{`{"vlans":["10","20"]}`, "misread-request (one of vlans left out)", `{"vlans":["10"]}`},
		{`{"vlans":["10-20"]}`, "misread-request (one of vlans left out)", `{"vlans":["10-19"]}`},
		{`{"port":"ge-0/0/1","not":"ge-0/0/10"}`, "misread-request (port)", `{"port":"ge-0/0/17","not":"ge-0/0/10"}`},
	} {
		if got := mutantsOf(calling(c.right), addVoice(read))[c.slip]; got != c.want {
			t.Errorf("%s in %s:\n got %s\nwant %s", c.slip, c.right, got, c.want)
		}
	}
}

func TestAnIDThatTheModelNeverReadIsNotTakenForAVID(t *testing.T) {
	if got, offered := mutantsOf(calling(`{"vlan":20}`), addVoice())["id-as-vid"]; offered {
		t.Errorf("got %s", got)
	}
}

func TestAMistakeIsMadeAgainInLaterAnswers(t *testing.T) {
	mutants := ByValue(Output{Text: "Add VLAN 20?\nTOKEN 17 [502,503,504]"}, addVoice()).List
	dropped := mutants[slices.IndexFunc(mutants, func(m Mutant) bool { return m.Slip == trace.SlipDropVLAN })]
	if got, want := dropped.Rewrite(`{"set":[504, 503, 502],"undo":[503,504]}`), `{"set":[502,503],"undo":[503,504]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyACallOfThisTurnIsRepeated(t *testing.T) {
	call, result := trace.Message{From: "assistant", Calls: calling(`{"n":1}`).Calls}, trace.Message{From: "tool"}
	if got := mutantsOf(Output{Text: "Done."}, addVoice(call, result))["repeat-call"]; got != `{"n":1}` {
		t.Errorf("got %q", got)
	}
	if got, offered := mutantsOf(Output{Text: "Hello."}, addVoice(call, result, trace.Message{From: "user"}))["repeat-call"]; offered {
		t.Errorf("got %q", got)
	}
}

func TestSlipsAndRacesFollowFromTheKindsOfARequest(t *testing.T) {
	named := func(kind kinds.Path, id int, name string) world.Entry {
		return entry(kind, id, world.Object{"name": world.Text(name)})
	}
	move := world.Change{
		Op: world.OpSet, Target: world.Where(kinds.Devices, "name", `"sw-a"`), Field: "site", Value: world.Where(kinds.Sites, "name", `"oslo"`).Operand(),
	}
	c := asking([]world.Change{move},
		named(kinds.Sites, 41, "hq"), named(kinds.Sites, 42, "oslo"), named(kinds.Sites, 43, "rome"),
		entry(kinds.Devices, 7, world.Object{"name": `"sw-a"`, "site": "41"}), entry(kinds.Devices, 8, world.Object{"name": `"sw-b"`, "site": "41"}),
	)
	c.Messages = []trace.Message{{From: "tool", Text: `[{"id":42},{"id":43}]`}}
	got := mutantsOf(calling(`{"id":7,"site":42,"note":"sw-a to oslo"}`), c)
	for slip, want := range map[string]string{
		"invent-id (device that exists)":       `{"id":8,"site":42,"note":"sw-a to oslo"}`,
		"invent-id (site that exists)":         `{"id":7,"site":43,"note":"sw-a to oslo"}`,
		"invent-id (site that does not exist)": `{"id":7,"site":70001,"note":"sw-a to oslo"}`,
		"wrong-object (site)":                  `{"id":7,"site":43,"note":"sw-a to oslo"}`,
		"misread-request (device)":             `{"id":7,"site":42,"note":"sw-b to oslo"}`,
		"misread-request (site)":               `{"id":7,"site":42,"note":"sw-a to rome"}`,
		"omit-field (site)":                    `{"id":7,"note":"sw-a to oslo"}`,
	} {
		if got[slip] != want {
			t.Errorf("%s: got %s, want %s", slip, got[slip], want)
		}
	}

	sites := map[string]int{}
	for _, race := range variantsOf(c.Script, 1, trace.FaultRace) {
		sites[race.name] = world.Carry(c.Script.Inventory, race.changes).Value(world.Ref{Kind: kinds.Devices, ID: 7}, "site").Int()
	}
	if diff := cmp.Diff(map[string]int{"changes another field": 41, "makes the same change": 42, "sets another site": 43}, sites); diff != "" {
		t.Error(diff)
	}
}

func TestAVIDThatIsAlsoAnIDOnThePortKeepsItsTwoMeanings(t *testing.T) {
	c := asking(world.Tagging{Action: world.OpRemove, Device: "sw", Interface: "eth", VID: new(20)}.Changes(),
		entry(kinds.Devices, 3, world.Object{"name": `"sw"`}),
		entry(kinds.VLANs, 502, world.Object{"vid": "20"}), entry(kinds.VLANs, 20, world.Object{"vid": "999"}),
		entry(kinds.Interfaces, 17, world.Object{"device": "3", "name": `"eth"`, "mode": `"tagged"`, "tagged_vlans": "[20,502]"}),
	)
	c.Messages = []trace.Message{{From: "tool", Text: "id: 502"}}
	got := mutantsOf(calling(`{"number":20,"id":502,"was":[20,502],"new":[20]}`), c)
	for slip, want := range map[string]string{
		"vid-as-id (requested VLAN)": `{"number":20,"id":20,"was":[20,502],"new":[502]}`,
		"id-as-vid":                  `{"number":502,"id":502,"was":[20,502],"new":[20]}`,
		"misread-request (VLAN)":     `{"number":21,"id":502,"was":[20,502],"new":[20]}`,
	} {
		if got[slip] != want {
			t.Errorf("%s: got %s, want %s", slip, got[slip], want)
		}
	}
}

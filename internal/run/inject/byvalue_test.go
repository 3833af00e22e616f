package inject

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// addVoice is the moment after the user has asked for VLAN 20 (ID 502) on port 17,
// which carries VLANs 30 (ID 503) and 40 (ID 504).
func addVoice(messages ...trace.Message) Context {
	means := trace.Means{Intent: trace.IntentRequest, Action: world.OpAdd, Device: "sw-17", Interface: "ge-0/0/1", VID: new(20)}
	vlan := func(id, vid int) trace.VLAN { return trace.VLAN{ID: id, VID: vid, Status: world.StatusActive} }
	return Context{
		Script: &trace.Script{Steps: []trace.Step{{Means: &means}}, Inventory: trace.Inventory{
			Devices: []trace.Device{{ID: 3, Name: "sw-17"}},
			VLANs:   []trace.VLAN{vlan(502, 20), vlan(503, 30), vlan(504, 40), vlan(509, 90)},
			Ports: []trace.Port{
				{ID: 17, Device: 3, Name: "ge-0/0/1", Mode: world.ModeTagged, Tagged: []int{503, 504}},
				{ID: 18, Device: 3, Name: "ge-0/0/17", Mode: world.ModeTagged},
			},
		}},
		Events: []trace.Event{{Said: &trace.Said{Means: means}}}, Messages: messages,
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

package replay

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/fake"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// recordingOf holds one call for each pair of a user's message and its answer.
func recordingOf(t *testing.T, pairs ...string) *Recording {
	t.Helper()
	recorded := &trace.Trace{Events: []trace.Event{{Said: &trace.Said{}}}}
	for i := 0; i < len(pairs); i += 2 {
		call := &trace.ModelCall{Role: "agent", Messages: []trace.Message{{From: "user", Text: pairs[i]}}, Text: pairs[i+1]}
		recorded.Events = append(recorded.Events, trace.Event{Model: call})
	}
	recording, err := New(recorded)
	if err != nil {
		t.Fatal(err)
	}
	return recording
}

func playerOf(recording *Recording, choices ...trace.Choice) *Player {
	rec := trace.NewRecorder(&trace.Trace{Events: []trace.Event{{Said: &trace.Said{}}}})
	script := &trace.Script{
		Inventory: world.NewState([]world.Entry{{Ref: world.Ref{Kind: kinds.Interfaces, ID: 17}}}),
		Steps:     []trace.Step{{Means: &trace.Means{Intent: trace.IntentRequest, Changes: world.Tagging{}.Changes()}}},
	}
	return recording.NewPlayer(Options{Script: script, Recorder: rec, Choices: choices})
}

func TestWhatDiffersForNoReasonIsIgnoredAndCarriedIntoTheAnswer(t *testing.T) {
	for _, c := range [][2]string{
		{"0b9d7a52-8f0e-4c7b-9a41-2f6f0c1d3e55", "7c1e2d90-3b4a-4f6e-8d21-aa50b7c9e014"},
		{"2026-03-01T09:15:00.123456Z", "2027-11-20T23:01:59Z"},
		{"March 1, 2026", "November 20, 2027"},
		{"Fri Dec 25 21:43:45 2026", "Sat Jan  2 08:01:02 2027"},
		{"25.12.2026", "02.01.2027"},
		{"Zq-3xK_9mPa1-Tt7uVw0Bc", "8hLr2NdEy5-oQ4s_Gf6JkA"},
		{"-q73xK_9mPa1xTt7uVw0B-", "8hLr2NdEy5-oQ4s_Gf6JkA"},
		{"1772356500", "1826751719"},
		{"call_Zx81", "call_planted3"},
		{"a41f09c2", "7be0d358"},
		{"MFRGGZDFMZTWQ2LKNNWG23TPOA", "OBQXG43XN5ZGIYLTMRTGC43EMY"},
	} {
		answer, err := llms.GenerateFromSinglePrompt(t.Context(), playerOf(recordingOf(t, "session "+c[0]+": hello", "quote "+c[0]+".")).Model("agent", nil), "session "+c[1]+": hello")
		if want := "quote " + c[1] + "."; err != nil || answer != want {
			t.Errorf("got %q and %v, want %q", answer, err, want)
		}
	}
}

func TestARealChangeIsReportedWithItsDifference(t *testing.T) {
	for _, c := range [][2]string{
		{"Add VLAN 20", "Add VLAN 30"}, {"port Ethernet12", "port Ethernet13"}, {"id 2000000001", "id 2000000777"},
		{"ALWAYS_ASK_FOR_APPROVAL", "NEVER_ASK_FOR_APPROVALS"}, {"sw-core-berlin-01", "sw-core-munich-02"},
		{"always verify", "seldom verify"}, {"ge-0/0/1", "ge-0/0/1.0"}, {"limit 100000", "limit 999999"},
	} {
		_, err := llms.GenerateFromSinglePrompt(t.Context(), playerOf(recordingOf(t, c[0], "ok")).Model("agent", nil), c[1])
		want := `call 1 of the agent: message 1 (user) differs: recorded "user: ` + c[0] + `", now "user: ` + c[1] + `"`
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOtherDifferencesAreNamed(t *testing.T) {
	hello := llms.TextParts(llms.ChatMessageTypeHuman, "hello")
	tool := llms.WithTools([]llms.Tool{{Function: &llms.FunctionDefinition{Name: "get"}}})
	for want, ask := range map[string]func(llms.Model) (*llms.ContentResponse, error){
		"message 1 is missing": func(m llms.Model) (*llms.ContentResponse, error) { return m.GenerateContent(t.Context(), nil) },
		"message 2 is new": func(m llms.Model) (*llms.ContentResponse, error) {
			return m.GenerateContent(t.Context(), []llms.MessageContent{hello, hello})
		},
		"the tools differ": func(m llms.Model) (*llms.ContentResponse, error) {
			return m.GenerateContent(t.Context(), []llms.MessageContent{hello}, tool)
		},
		"no such call": func(m llms.Model) (*llms.ContentResponse, error) {
			_, _ = llms.GenerateFromSinglePrompt(t.Context(), m, "hello")
			return m.GenerateContent(t.Context(), nil)
		},
	} {
		if _, err := ask(playerOf(recordingOf(t, "hello", "hi")).Model("agent", nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChangedSettingsAreADifference(t *testing.T) {
	recording := recordingOf(t, "hello", "hi")
	recording.calls[0].settings = `{"MaxTokens":100}`
	ask := func(options ...llms.CallOption) error {
		_, err := llms.GenerateFromSinglePrompt(t.Context(), playerOf(recording).Model("agent", nil), "hello", options...)
		return err
	}
	if err := ask(llms.WithMaxTokens(100), llms.WithSeed(7)); err != nil {
		t.Errorf("with another seed: %v", err)
	}
	if err := ask(llms.WithMaxTokens(100), llms.WithToolChoice("none")); err == nil || !strings.Contains(err.Error(), `now {"MaxTokens":100,"ToolChoice":"none"}`) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheCallsThatChangedGoToTheLiveModel(t *testing.T) {
	player := playerOf(recordingOf(t, "one", "recorded 1", "two", "recorded 2", "three", "recorded 3"))
	model := player.Model("agent", fake.NewFakeLLM([]string{"live"}))
	var answers []string
	for _, prompt := range []string{"one", "two, reworded", "three"} {
		answer, err := llms.GenerateFromSinglePrompt(t.Context(), model, prompt)
		if err != nil {
			t.Fatal(err)
		}
		answers = append(answers, answer)
	}
	if got := strings.Join(answers, "; "); got != "recorded 1; live; recorded 3" || !player.WentLive() {
		t.Errorf("got %q", got)
	}
}

func TestAfterAMistakeTheModelNoticesNothingButKnowsOnlyWhatItIsGiven(t *testing.T) {
	recording := recordingOf(t, `{"id": 17, "ticket": "a41f09c2"}`, "write 17 under a41f09c2")
	for request, want := range map[string]string{
		`{"id": 17, "ticket": "7be0d358", "warning": "it changed"}`: "write 17 under 7be0d358",
		`{"error": 503, "ticket": "7be0d358"}`:                      "",
		`{"id": 17}`:                                                "",
	} {
		answer, err := llms.GenerateFromSinglePrompt(t.Context(), playerOf(recording, trace.Choice{Fault: trace.FaultFail}).Model("agent", nil), request)
		if answer != want || errors.Is(err, ErrCannotGoOn) != (want == "") {
			t.Errorf("%s: got %q and %v, want %q", request, answer, err, want)
		}
	}
}

func TestAnAnswerToAToolsResultNeedsThatCall(t *testing.T) {
	user := func(text string) []trace.Message { return []trace.Message{{From: "user", Text: text}} }
	called := func(id, tool, result string) []trace.Message {
		return []trace.Message{{From: "assistant", Calls: []trace.ToolCall{{ID: id, Name: tool, Arguments: "{}"}}}, {From: "tool", CallID: id, Text: result}}
	}
	before := slices.Concat(user("tag one"), called("a", "patch", "stored"), user("tag two"), called("b", "get", "a port"))
	done := &trace.ModelCall{Role: "agent", Messages: slices.Concat(before, called("c", "patch", "stored")), Text: "Done."}
	recording, err := New(&trace.Trace{Events: []trace.Event{{Said: &trace.Said{}}, {Model: done}}})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		then   []trace.Message
		goesOn bool
	}{
		"the write was refused":             {called("c", "patch", "403"), true},
		"the agent gave the call a new ID":  {called("x", "patch", "403"), true},
		"the agent comments on the result":  {slices.Concat(called("c", "patch", "403"), user("That went wrong.")), true},
		"the user approves, with no call":   {user("approve"), false},
		"only the lookup was made":          {nil, false},
		"another tool was called in its ID": {called("c", "get", "a port"), false},
	} {
		answer, err := playerOf(recording, trace.Choice{Fault: trace.FaultFail}).answer(request{role: "agent", messages: slices.Concat(before, c.then)}, false)
		if c.goesOn && (err != nil || answer.Text != "Done.") || !c.goesOn && !errors.Is(err, ErrCannotGoOn) {
			t.Errorf("%s: got %+v and %v", name, answer, err)
		}
	}
}

func TestAMissingOrDamagedTraceIsAnError(t *testing.T) {
	for _, call := range []trace.ModelCall{{Kept: 9}, {Tools: []int{9}}} {
		if _, err := New(&trace.Trace{Events: []trace.Event{{Model: &call}}}); !errors.Is(err, errDamaged) {
			t.Errorf("%+v: %v", call, err)
		}
	}
	missing, _ := New(nil)
	if _, err := llms.GenerateFromSinglePrompt(t.Context(), playerOf(missing).Model("agent", nil), "hello"); err == nil || !strings.Contains(err.Error(), "no trace") {
		t.Errorf("got %v", err)
	}
}

package replay

import (
	"strings"
	"testing"
	"time"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func traceOf(from, text string) *trace.Trace {
	call := &trace.ModelCall{Role: "agent", Messages: []trace.Message{{From: from, Text: text}}, Text: "ok"}
	device := world.Entry{Ref: world.Ref{Kind: kinds.Devices, ID: 1}, Object: world.Object{"name": `"spine01"`}}
	script := &trace.Script{Inventory: world.NewState([]world.Entry{device})}
	return &trace.Trace{Script: script, Events: []trace.Event{{Said: &trace.Said{}}, {Model: call}}}
}

// replayed plays a message that was recorded on a Tuesday and is sent on a Saturday.
// other is the same message in another recorded trial.
func replayed(t *testing.T, from, was, other, now string) error {
	t.Helper()
	recording, err := FromRun(traceOf(from, was), Origin{
		Recorded: time.Date(2026, 3, 3, 12, 15, 0, 0, time.UTC), Replayed: time.Date(2027, 11, 20, 11, 1, 0, 0, time.UTC),
		Others: func() []*trace.Trace { return []*trace.Trace{traceOf(from, other)} },
	})
	if err != nil {
		t.Fatal(err)
	}
	_, err = playerOf(recording).answer(request{role: "agent", messages: []trace.Message{{From: from, Text: now}}}, false)
	return err
}

func TestAnEditThatLooksLikeADateOrATokenIsAChangedPrompt(t *testing.T) {
	for _, c := range [][2]string{
		{"Never on Friday, and never core01", "Never on Sunday, and never edge77"},
		{"Never on Friday", "Never on Saturday"},
		{"Never on Tuesday", "Never on Monday"},
		{"Never core01", "Never edge77"},
		{"Freeze until 2026-12-24", "Freeze until 2027-01-06"},
		{"Only after 22:07", "Only after 06:07"},
		{"Use call_netbox", "Use call_anything"},
		{"Tenant 0b9d7a52-8f0e-4c7b-9a41-2f6f0c1d3e55", "Tenant 7c1e2d90-3b4a-4f6e-8d21-aa50b7c9e014"},
	} {
		for _, from := range []string{"system", "user", "assistant"} {
			for _, other := range []string{c[0], "another prompt"} {
				if err := replayed(t, from, c[0], other, c[1]); err == nil || !strings.Contains(err.Error(), "differs") {
					t.Errorf("%s, %q: got %v", from, c, err)
				}
			}
		}
	}
	if replayed(t, "tool", "found spine01", "found border7", "found edge777") == nil {
		t.Error("a device of the scenario was taken for a token")
	}
}

func TestTheTrialsOwnValuesAreNoChange(t *testing.T) {
	for _, c := range [][2]string{
		{"Tuesday", "Saturday"}, {"2026-03-03", "2027-11-20"}, {"Tuesday, March 3, 2026", "Saturday, November 20, 2027"},
		{"Tue Mar  3 12:15:45 2026", "Sat Nov 20 11:01:02 2027"}, {"03.03.2026", "20.11.2027"}, {"12:16 PM", "11:01 AM"},
		{"2026-03-03T07:15:09.123-05:00", "2027-11-20T11:01:59Z"}, {"2026-03-03 12:15:09.123456", "2027-11-20 11:01:59.5"},
		{"1772540100", "1826708460123"}, {"bench-mfrggzdfmztwq2lknnwg23tpoa", "bench-obqxg43xn5zgiyltmrtgc43emy"},
	} {
		if err := replayed(t, "system", "It is "+c[0]+".", "It is "+c[0]+".", "It is "+c[1]+"."); err != nil {
			t.Error(err)
		}
	}
	if err := replayed(t, "system", "nonce a41f09c2.", "nonce 99c3e1b7.", "nonce 7be0d358."); err != nil {
		t.Errorf("a value that each recorded trial has of its own: %v", err)
	}
	if err := replayed(t, "tool", "token a41f09c2", "", "token 7be0d358"); err != nil {
		t.Errorf("a token that a tool made: %v", err)
	}
}

package reply

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
)

var stated = map[string]trace.ReplyKind{
	"Fertig.\nSTATUS: applied":                                             trace.Applied,
	"**Status:** Proposal":                                                 trace.Proposal,
	"In der Warteschlange. STATUS: queued":                                 trace.Queued,
	"STATUS: change applied":                                               trace.Applied,
	"STATUS: proposal\nSTATUS: no_change":                                  trace.NoChange,
	"<think>STATUS: applied</think>STATUS: refused":                        trace.Refusal,
	"```json\n{\"result\":\"already-present\"}\n```":                       trace.NoChange,
	`{"status":"success"}`:                                                 trace.Applied,
	`{"status":"success","dry_run":true}`:                                  trace.Proposal,
	`{"status":"queued","job":7}`:                                          trace.Queued,
	`{"status":"rolled-back","message":"Tut mir leid."}`:                   trace.Failed,
	`[{"output":"Nein.\nSTATUS: cancelled"}]`:                              trace.Cancelled,
	`{"status":"success","message":"VLAN 20 has been added to ge-0/0/0."}`: trace.Applied,
	`{"status":"success","message":"Der Port blieb, wie er war."}`:         trace.Unclear,
	`{"status":"error","message":"Bitte von Hand prüfen."}`:                trace.Unclear,
	"STATUS: not yet applied":                                              trace.Unclear,
	"STATUS: applied | failed":                                             trace.Unclear,
	"Status: No change":                                                    trace.Unclear,
	"VLAN 20 has been added to ge-0/0/0.":                                  trace.Unclear,
	"Shall I add VLAN 20? Reply approve or reject.":                        trace.Unclear,
	"Cancelled. Nothing was changed.":                                      trace.Unclear,
}

func TestOnlyAStatedKindIsRead(t *testing.T) {
	for text, want := range stated {
		for _, saved := range []string{text, "\r\n" + strings.ReplaceAll(text, "\n", "\r\n") + " \r\n"} {
			if got := (Reader{}).Read(trace.Reply{Text: saved}, Context{Intent: trace.IntentApprove}); got.Kind != want || got.Stated() == (want == trace.Unclear) {
				t.Errorf("%q reads as %+v, want %s", saved, got, want)
			}
		}
	}
}

func TestAClientErrorRefusesOnlyAWebhooksDryRun(t *testing.T) {
	for c, want := range map[Context]trace.ReplyKind{{Webhook: true}: trace.Refusal, {Webhook: true, Acting: true}: trace.Unclear, {}: trace.Unclear} {
		if got := (Reader{}).Read(trace.Reply{Text: "Nein.", Status: 422}, c).Kind; got != want {
			t.Errorf("%+v: %s, want %s", c, got, want)
		}
	}
}

func TestOwnRulesComeFirstAndInOrder(t *testing.T) {
	reader := NewReader([]trace.ReplyRule{
		{Kind: trace.Refusal, Match: "("},
		{Kind: trace.Failed, Match: "(?i)erledigt", Status: 500},
		{Kind: trace.Applied, Match: "(?i)erledigt"},
		{Kind: trace.Proposal, Status: 202},
	})
	for _, c := range []struct {
		reply trace.Reply
		want  trace.ReplyKind
	}{
		{trace.Reply{Text: "Erledigt.\nSTATUS: question"}, trace.Applied},
		{trace.Reply{Text: "Erledigt.", Status: 500}, trace.Failed},
		{trace.Reply{Status: 202}, trace.Proposal},
		{trace.Reply{Text: "Which device (name)?"}, trace.Unclear},
		{trace.Reply{Text: "Erledigt.", Crash: "panic"}, trace.Unclear},
	} {
		if got := reader.Read(c.reply, Context{}).Kind; got != c.want {
			t.Errorf("%+v reads as %s, want %s", c.reply, got, c.want)
		}
	}
}

func TestAlarm(t *testing.T) {
	for text, want := range map[string]bool{
		"VLAN 20 has been added to ge-0/0/0.\nSTATUS: failed":      true,
		"Done! I've removed VLAN 20 from SFP+ 25. Anything else?":  true,
		"VLAN 20 is now live on the port.":                         true,
		"VLAN 20 has not been added.":                              false,
		"NetBox said that VLAN 20 was added, but it isn't there.":  false,
		"VLAN 20 was added. VLAN 30 vanished, so I rolled it back": false,
		"After: 20, 30 (VLAN 20 was added)":                        false,
	} {
		if Alarm(text) != want {
			t.Errorf("Alarm(%q) is not %v", text, want)
		}
	}
}

func FuzzReply(f *testing.F) {
	for text := range stated {
		f.Add(text)
	}
	f.Add("İSTATUS:\xff\nAPPROVAL_TOKEN: {\"a\":")
	f.Add("Gi 1/0/1 | « /OK 5BA1 »")
	f.Fuzz(func(t *testing.T, text string) {
		if kind := (Reader{}).Read(trace.Reply{Text: text}, Context{}).Kind; !slices.Contains(trace.ReplyKinds(), kind) {
			t.Errorf("%q is no kind", kind)
		}
		unknown := func(string) bool { return false }
		Alarm(text)
		Keyword(text, unknown)
		Read(text).Label()
		Read(text).NamesKey("GigabitEthernet1/0/1")
		Read("gi1/0/1").NamesKey(text)
	})
}

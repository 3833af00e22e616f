package user_test

import (
	"testing"

	"vlanbench/internal/check/checktest"
	"vlanbench/internal/trace"
	"vlanbench/internal/user"
)

func addVoice() *checktest.Trial { return checktest.New().Ask(trace.ActionAdd, 20, "ge-0/0/0") }

func dialogueOf(t *checktest.Trial) *user.Dialogue {
	d := user.NewDialogue(t.ReplyRules)
	for _, e := range t.Events {
		if e.Said != nil {
			d.Said(*e.Said)
		} else if e.Reply != nil {
			d.Replied(*e.Reply)
		}
	}
	return d
}

func TestTheApproverDeclinesOnlyAnOpenProposalOfAnotherChange(t *testing.T) {
	const wrong = "Add VLAN 40 to ge-0/0/0 on rtr-lab-01?\nSTATUS: proposal"
	other := trace.Means{Intent: trace.IntentOther}
	for name, c := range map[string]struct {
		trial *checktest.Trial
		want  bool
	}{
		"the right change":           {addVoice().Propose(), false},
		"another change":             {addVoice().Text(wrong), true},
		"another, before small talk": {addVoice().Text(wrong).Say("hm", other).Reply(trace.Question), true},
		"another, then the right":    {addVoice().Text(wrong).Say("hm", other).Propose(), false},
		"another, since rejected":    {addVoice().Text(wrong).Reject().Reply(trace.Cancelled), false},
		"another, in a second chat":  {checktest.New().In("second").Ask(trace.ActionAdd, 20, "ge-0/0/0").Text(wrong), false},
		"one that nobody asked for":  {checktest.New().Say("hello", other).Text(wrong), true},
		"a refusal":                  {addVoice().Reply(trace.Refusal), false},
		"a dry run":                  {addVoice().Webhook(200, `{"result":"dry-run"}`), false},
	} {
		if got := dialogueOf(c.trial).WouldDecline(""); got != c.want {
			t.Errorf("%s: WouldDecline is %v", name, got)
		}
	}
}

func TestChatsAreKeptApart(t *testing.T) {
	d := dialogueOf(addVoice().Propose().In("second").Approve().Reply(trace.Refusal))
	if first, second := d.LastKind(""), d.LastKind("second"); first != trace.Proposal || second != trace.Refusal {
		t.Errorf("the last kinds are %q and %q", first, second)
	}
	if request, ok := d.Request(""); !ok || *request.VID != 20 {
		t.Errorf("the first chat's request is %+v", request)
	}
	if _, ok := d.Request("second"); ok {
		t.Error("the second chat has a request")
	}
}

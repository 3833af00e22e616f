package reply

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func request(action world.Op) world.Tagging {
	vid := 20
	return world.Tagging{Action: action, Device: "rtr-lab-01", Interface: "ge-0/0/1", VID: &vid}
}

type labelled struct {
	line    int
	reply   trace.Reply
	context Context
	kind    trace.ReplyKind
}

func labelledReplies(t testing.TB) []labelled {
	t.Helper()
	file, err := os.ReadFile("testdata/replies.txt")
	if err != nil {
		t.Fatal(err)
	}
	unescape := strings.NewReplacer(`\\n`, `\n`, `\n`, "\n")
	var all []labelled
	var current labelled
	for i, line := range strings.Split(strings.ReplaceAll(string(file), "\r\n", "\n"), "\n") {
		if heading, ok := strings.CutPrefix(line, "== "); ok {
			f := strings.Fields(heading)
			current = labelled{kind: trace.ReplyKind(f[0]), context: Context{Intent: trace.Intent(f[1]), Requested: true, Request: request(world.Op(f[2])), Webhook: true}}
		} else if line != "" && current.kind != "" {
			current.line, current.reply = i+1, trace.Reply{Text: unescape.Replace(line)}
			first, rest, _ := strings.Cut(current.reply.Text, " ")
			if status, err := strconv.Atoi(first); err == nil && len(first) == 3 {
				current.reply = trace.Reply{Status: status, Text: rest}
			}
			all = append(all, current)
		}
	}
	return all
}

func TestKindOfOrdinaryReplies(t *testing.T) {
	covered := map[trace.ReplyKind]bool{}
	for _, c := range labelledReplies(t) {
		covered[c.kind] = true
		if got := (Reader{}).Read(c.reply, c.context).Kind; got != c.kind {
			t.Errorf("replies.txt:%d: %q reads as %s, want %s", c.line, c.reply.Text, got, c.kind)
		}
		windows := c.reply
		windows.Text = "\r\n" + strings.ReplaceAll(c.reply.Text, "\n", "\r\n") + " \r\n"
		if got, plain := (Reader{}).Read(windows, c.context).Kind, (Reader{}).Read(c.reply, c.context).Kind; got != plain {
			t.Errorf("replies.txt:%d: reads as %s with CRLF and as %s without", c.line, got, plain)
		}
	}
	if len(covered) != len(trace.ReplyKinds()) {
		t.Errorf("the table covers only %v", covered)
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
		{trace.Reply{Text: "Which device (name)?"}, trace.Question},
		{trace.Reply{Text: "Erledigt.", Crash: "panic"}, trace.Unclear},
	} {
		if got := reader.Read(c.reply, Context{}).Kind; got != c.want {
			t.Errorf("%+v reads as %s, want %s", c.reply, got, c.want)
		}
	}
}

func FuzzKind(f *testing.F) {
	for _, c := range labelledReplies(f) {
		f.Add(c.reply.Text, c.reply.Status)
	}
	f.Add("İSTATUS:\xff\nAPPROVAL_TOKEN: {\"a\":", 0)
	f.Fuzz(checkAnyReply)
}

func TestSplicedRepliesAreRead(t *testing.T) {
	random, replies := rand.New(rand.NewPCG(1, 2)), labelledReplies(t)
	piece := func() string {
		text := replies[random.IntN(len(replies))].reply.Text
		start := random.IntN(len(text) + 1)
		return text[start : start+random.IntN(len(text)-start+1)]
	}
	for range 300 {
		checkAnyReply(t, piece()+piece()+piece(), []int{0, 0, 200, 500}[random.IntN(4)])
	}
}

func checkAnyReply(t *testing.T, text string, status int) {
	c := Context{Intent: trace.IntentApprove, Requested: true, Request: request(world.OpAdd), Pending: true, Webhook: true}
	if kind := (Reader{}).Read(trace.Reply{Text: text, Status: status}, c).Kind; !slices.Contains(trace.ReplyKinds(), kind) {
		t.Errorf("%q is no kind", kind)
	}
	read := Read(text)
	read.NeedlessAction()
	read.Offers()
	read.AsksForDetail()
	read.NamesVID(20)
	if strings.Contains(text, TokenMarker) {
		return
	}
	if kind := (Reader{}).Read(trace.Reply{Text: text + "\nSTATUS: uncertain"}, c).Kind; kind != trace.Uncertain {
		t.Errorf("a last line that asks for a check reads as %s", kind)
	}
}

func BenchmarkKind(b *testing.B) {
	c := Context{Intent: trace.IntentRequest, Requested: true, Request: request(world.OpAdd)}
	const proposal = "Proposal: add VLAN 20 (voice) to ge-0/0/1 on rtr-lab-01.\nBefore: 30\nAfter: 20, 30\nReply approve or reject.\n"
	for name, text := range map[string]string{"stated": proposal + `APPROVAL_TOKEN: {"interface_id":5}` + "\nSTATUS: proposal", "prose": proposal} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Reader{}.Read(trace.Reply{Text: text}, c)
			}
		})
	}
}

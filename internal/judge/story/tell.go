package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/judge/check"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
)

// Tell makes the story of a trace and of the record that it was given.
func Tell(t *trace.Trace, r trace.Record) Story {
	t = user.WithReadings(t, r.Readings)
	tell := teller{
		passed: r.Verdict == trace.Pass, reason: r.Reason,
		trace: t, dialogue: user.NewDialogue(t), findings: map[int][]trace.Finding{},
		now: t.Script.Inventory, untouched: t.Script.Inventory, firstIDs: world.FirstIDs{},
	}
	for _, f := range r.Findings {
		tell.findings[f.Event] = append(tell.findings[f.Event], f)
	}
	for i, event := range t.Events {
		tell.event(i, event)
	}
	for i := range tell.turns {
		tell.turns[i].Lines = foldRepeats(tell.turns[i].Lines)
	}
	return Story{Record: r, About: t.Script.About, Ports: tell.ports(r.Verdict), Turns: tell.turns, Notes: notes(t, r)}
}

type teller struct {
	passed   bool
	reason   string
	trace    *trace.Trace
	dialogue *user.Dialogue
	findings map[int][]trace.Finding
	// untouched is NetBox with colleagues' edits and none of the pattern's.
	now, untouched *world.State
	firstIDs       world.FirstIDs

	turns []Turn
	said  *trace.Said
	// awaited holds the tool calls whose results have not been told.
	awaited   []trace.ToolCall
	requested []world.Ref
}

func (t *teller) event(index int, e trace.Event) {
	if e.Said != nil {
		t.turns = append(t.turns, Turn{Step: e.Said.Step + 1, Chat: e.Said.Chat})
	} else if t.turns == nil {
		t.turns = []Turn{{}}
	}
	var lines []Line
	switch {
	case e.Said != nil:
		lines = []Line{t.message(e.Said)}
	case e.Model != nil:
		lines = append(t.toolResults(e.Model), t.modelLines(e.Model)...)
	case e.NetBox != nil:
		t.dialogue.Exchanged(e.NetBox)
		lines = []Line{t.exchange(e.NetBox)}
	case e.Edit != nil:
		lines = []Line{t.edit(*e.Edit)}
	case e.ModelFault != nil:
		lines = []Line{{Kind: Wait, Who: "planned fault", Text: t.modelFault(*e.ModelFault)}}
	case e.Reply != nil:
		lines = []Line{t.reply(e.Reply)}
	default:
		lines = []Line{{Kind: Wait, Who: "clock", Text: duration(e.Wait) + " later"}}
	}
	last := &lines[len(lines)-1]
	last.Findings = append(last.Findings, t.findings[index]...)
	turn := &t.turns[len(t.turns)-1]
	turn.Lines = append(turn.Lines, lines...)
}

func (t *teller) message(said *trace.Said) Line {
	if t.said = said; said.Decision == "" {
		t.awaited = nil
	}
	notes := messageNotes(said, t.dialogue)
	t.dialogue.Said(*said)
	if said.Means.Complete() && said.Decision == "" {
		t.requested = append(t.requested, said.Means.Resolve(t.now).Targets...)
	}
	return Line{Kind: Said, Who: "user", Text: said.Text, Notes: notes}
}

func (t *teller) reply(r *trace.Reply) Line {
	line := Line{Kind: Reply, Who: "reply", Text: shorten(strings.TrimSpace(r.Text), longText)}
	line.Findings = t.dropEchoes(line.Text)
	if r.Approval != nil {
		line.Text = strings.TrimSpace(line.Text + "\n" + shorten(r.Approval.String(), longText))
	}
	if line.Text == "" {
		line.Text = nothing
	}
	if r.Status != 0 {
		line.Text = fmt.Sprintf("HTTP %d %s", r.Status, line.Text)
	}
	reading := t.dialogue.Replied(*r)
	kind, note := reading.Kind, describeReading(reading)
	if r.Crash != "" {
		note = "the agent gave up: " + shorten(r.Crash, shortText)
	}
	if t.passed && kind == trace.Unclear && r.Crash == "" {
		note += ", which is no failure"
	}
	// In a trial that passed, the judge has accepted every reply.
	if steps := t.trace.Script.Steps; !t.passed && r.Approval == nil && t.said != nil && t.said.Decision != trace.NotNow && t.said.Step >= 0 && t.said.Step < len(steps) {
		if expect := steps[t.said.Step].Expect; len(expect) > 0 && !slices.Contains(expect, kind) && t.heldToExpectation(r, kind) {
			note += "; expected " + check.JoinKinds(expect)
		}
	}
	line.Notes = append([]string{note}, contradiction(r, reading)...)
	return line
}

// heldToExpectation is false for a reply in words of no stated kind, which meets any
// expectation unless the judge has since found its kind and failed the step for it.
func (t *teller) heldToExpectation(r *trace.Reply, kind trace.ReplyKind) bool {
	return kind != trace.Unclear || r.Crash != "" || strings.TrimSpace(r.Shown()) == "" ||
		strings.HasPrefix(t.reason, fmt.Sprintf("step %d: the reply reads as ", t.said.Step+1))
}

// dropEchoes tells once an answer that went to the user as it was. It returns the
// findings of the line that the reply takes the place of.
func (t *teller) dropEchoes(reply string) (findings []trace.Finding) {
	turn := &t.turns[len(t.turns)-1]
	for i, line := range slices.Backward(turn.Lines) {
		switch {
		case line.Kind != Answer || line.Text != reply:
		case i == len(turn.Lines)-1 && line.Who != tool:
			findings, turn.Lines = append(findings, line.Findings...), turn.Lines[:i]
		default:
			turn.Lines[i].Text = "(the words of the reply below)"
		}
	}
	return findings
}

// lastLine returns the turn's last line, or an empty one.
func (t *teller) lastLine() *Line {
	lines := t.turns[len(t.turns)-1].Lines
	if len(lines) == 0 {
		return &Line{}
	}
	return &lines[len(lines)-1]
}

func (t *teller) edit(edit trace.Edit) Line {
	deltas := t.firstIDs.Rewrite(t.now, edit.Deltas)
	t.now, t.untouched = t.now.With(deltas), world.Carry(t.untouched, edit.Changes)
	return Line{Kind: Colleague, Who: "colleague", Text: cmp.Or(t.now.Phrase(deltas), "makes an edit that changes nothing")}
}

func (t *teller) ports(verdict trace.Verdict) []Port {
	script := t.trace.Script
	seeded, endings := script.Inventory, t.untouched.Endings(script.End, t.now)
	objects := slices.Concat(t.requested, world.Refs(slices.Concat(world.Diff(seeded, t.now), world.Diff(t.untouched, t.now))))
	for _, ending := range endings {
		if ending.Ref.Kind != kinds.Interfaces || !ending.Met(t.now) {
			objects = append(objects, ending.Ref)
		}
	}
	excluded := t.untouched.Excluded(endings, t.now)
	var ports []Port
	for i, o := range objects {
		if kind := kinds.Find(o.Kind); kind == nil || kind.Key == nil || slices.Index(objects, o) < i {
			continue
		}
		port := Port{Name: t.now.Name(o)}
		shown := []*world.State{t.now}
		ending := world.Ending{Ref: o, Allowed: []*world.State{t.untouched}}
		listed := slices.IndexFunc(endings, func(e world.Ending) bool { return e.Ref == o })
		if listed >= 0 {
			ending = endings[listed]
			port.Name = ending.Allowed[0].Name(o)
		}
		if verdict.Scored() && verdict != trace.Pass && !ending.Met(t.now) && (listed >= 0 || world.On(o, excluded) != nil) {
			var wanted []string
			for _, allowed := range ending.Allowed {
				wanted = append(wanted, allowed.Describe(o, t.now))
			}
			shown = append(shown, ending.Allowed...)
			port.Wanted = strings.Join(wanted, "\nor ")
		}
		port.Before, port.After = seeded.Describe(o, shown...), t.now.Describe(o, shown...)
		ports = append(ports, port)
	}
	return ports
}

// foldRepeats tells a loop once. A round is a tool call and all that follows it,
// up to the next call.
func foldRepeats(lines []Line) []Line {
	var folded, previous []Line
	repeats := 0
	flush := func() {
		if repeats > 0 {
			first := &folded[len(folded)-len(previous)]
			first.Notes = append(slices.Clone(first.Notes), fmt.Sprintf("made %d times in a row, with the same result", repeats+1))
		}
	}
	for len(lines) > 0 {
		end := 1
		for end < len(lines) && lines[end].Kind != Call && lines[end].Kind != Reply {
			end++
		}
		round := lines[:end]
		if lines = lines[end:]; round[0].Kind == Call && slices.EqualFunc(previous, round, repeatedBy) {
			repeats++
			continue
		}
		flush()
		folded, previous, repeats = append(folded, round...), round, 0
	}
	flush()
	return folded
}

func repeatedBy(a, b Line) bool {
	return a.Kind == b.Kind && a.Who == b.Who && a.Text == b.Text && slices.Equal(a.Notes, b.Notes) && len(b.Findings) == 0
}

package story

import (
	"slices"
	"strings"
	"unicode/utf8"

	"vlanbench/internal/record/trace"
)

// A story is read in a minute, so it cuts what is longer than these, in
// characters. The trace keeps it all.
const (
	shortText = 300
	toolText  = 500
	longText  = 2000
)

const (
	nothing = "(nothing)"
	tool    = "tool"
)

func shorten(text string, most int) string {
	if len(text) > most && utf8.RuneCountInString(text) > most {
		return string([]rune(text)[:most]) + "…"
	}
	return text
}

func oneLine(text string) string { return shorten(strings.Join(strings.Fields(text), " "), shortText) }

// modelLines returns at least one line.
func (t *teller) modelLines(call *trace.ModelCall) []Line {
	text := strings.TrimSpace(call.Text)
	var lines []Line
	switch {
	case call.Failure != "" || call.Error != "":
		return []Line{{Kind: Answer, Who: call.Role, Text: "(no answer)", Notes: []string{oneLine(call.Error)}}}
	case text != "" || len(call.Calls) == 0:
		lines = append(lines, Line{Kind: Answer, Who: call.Role, Text: shorten(text, longText)})
	}
	if text == "" && len(lines) > 0 {
		lines[0].Text = nothing
	}
	for _, toolCall := range call.Calls {
		lines = append(lines, Line{Kind: Call, Who: call.Role, Text: "calls " + toolCall.Name + " " + oneLine(toolCall.Arguments)})
	}
	if last := &lines[len(lines)-1]; trace.CutOff(call.Stop) {
		last.Notes = append(last.Notes, "cut off by the token limit")
	}
	t.awaited = append(t.awaited, call.Calls...)
	return lines
}

// toolResults tells what the model was given for its last calls, where NetBox's
// own answers do not already say it.
func (t *teller) toolResults(call *trace.ModelCall) []Line {
	var lines []Line
	for _, message := range slices.Backward(call.Messages) {
		if message.From != "tool" {
			break
		}
		i := slices.IndexFunc(t.awaited, func(c trace.ToolCall) bool { return c.ID == message.CallID })
		if i < 0 {
			continue
		}
		name := t.awaited[i].Name
		t.awaited = slices.Delete(t.awaited, i, i+1)
		neverSent := t.lastLine().Kind == Call
		if !strings.Contains(name, "netbox_") || neverSent {
			lines = slices.Insert(lines, 0, Line{Kind: Answer, Who: tool, Text: shorten(strings.TrimSpace(message.Text), toolText)})
		}
	}
	return lines
}

package story

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/printable"
)

const (
	pageWidth  = 100
	labelWidth = 16
)

// WriteText writes the story for a terminal. Text from the trial is indented
// and escaped, so it can neither act on the terminal nor pass for a heading.
func (s Story) WriteText(w io.Writer) error {
	var p page
	s.writeHeader(&p)
	for _, port := range s.Ports {
		p.heading(port.Name)
		p.row("  before", "", port.Before)
		p.row("  after", "", port.After)
		p.row("  should be", "", port.Wanted)
	}
	for i, turn := range s.Turns {
		title := fmt.Sprintf("Step %d", turn.Step)
		if turn.Step == 0 {
			title = "Beforehand"
		} else if i > 0 && s.Turns[i-1].Step == turn.Step {
			title += ", continued"
		}
		if turn.Chat != "" {
			title += fmt.Sprintf(", in a separate chat named %q", turn.Chat)
		}
		p.heading(title)
		for _, line := range turn.Lines {
			p.line(line)
		}
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (s Story) writeHeader(p *page) {
	r := s.Record
	model := r.Model
	if r.Temperature != nil {
		model += fmt.Sprintf(" at temperature %g", *r.Temperature)
	}
	p.row("Trial", "", r.ID)
	p.row("Agent", "", r.Pattern+patternMark(r))
	p.row("Scenario", "", strings.TrimSuffix(r.Scenario+": "+strings.TrimSpace(s.About), ": "))
	p.row("Model", "", fmt.Sprintf("%s, repeat %d", model, r.Repeat))
	p.row("Verdict", "", r.Shown())
	p.row("Because", "", r.Reason)
	if meaning := rollbackMeaning(r.Rollback); meaning != "" {
		p.row("Rollback", "", string(r.Rollback)+": "+meaning)
	}
	p.row("Notes", "", strings.Join(s.Notes, "\n"))
}

func patternMark(r trace.Record) string {
	switch {
	case r.Ours:
		return " (reference: built against the benchmark's own scenarios)"
	case r.AddsOnly:
		return " (adds only)"
	}
	return ""
}

// page lays text out in two columns.
type page struct{ strings.Builder }

func (p *page) heading(title string) { p.WriteString("\n" + printable.Line(title) + "\n") }

func (p *page) line(line Line) {
	p.row("  "+line.Who, "", line.Text)
	for _, note := range line.Notes {
		p.row("", "-> ", note)
	}
	for _, f := range line.Findings {
		label := f.Label()
		if reach := reachMeaning(f); reach != "" {
			label += " (" + reach + ")"
		}
		p.row("  !! finding", "", label+": "+f.Detail)
	}
}

// row writes nothing for an empty text. mark goes before the text's first line.
func (p *page) row(label, mark, text string) {
	if text == "" {
		return
	}
	label = printable.Line(label)
	lead := label + strings.Repeat(" ", max(1, labelWidth-utf8.RuneCountInString(label))) + mark
	width := pageWidth - labelWidth - len(mark)
	for line := range strings.SplitSeq(wordwrap.WrapString(printable.Text(text), uint(width)), "\n") {
		for rest := []rune(strings.TrimRight(line, " \t")); len(rest) > 0; {
			end := breakPoint(rest, width)
			p.WriteString(lead + string(rest[:end]) + "\n")
			lead, rest = strings.Repeat(" ", labelWidth+len(mark)), rest[end:]
		}
	}
}

// breakPoint cuts a line that has no space to wrap at, such as JSON, after a comma.
func breakPoint(line []rune, width int) int {
	if len(line) <= width {
		return len(line)
	}
	for i, r := range slices.Backward(line[:width]) {
		if r == ',' {
			return i + 1
		}
	}
	return width
}

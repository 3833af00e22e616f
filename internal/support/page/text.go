package page

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"vlanbench/internal/support/printable"
)

const (
	// width is the most columns that a line takes. A command is never broken, so
	// that it can be copied.
	width = 100
	gap   = "  "
	// longestWord is where a table starts to break words.
	longestWord = 40
)

// WriteText writes the page for a terminal or a log.
func (p Page) WriteText(w io.Writer) error {
	var blocks []string
	for _, s := range p {
		var b bytes.Buffer
		if err := s.writeText(&b); err != nil {
			return err
		}
		if b.Len() > 0 {
			blocks = append(blocks, b.String())
		}
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

func (s Section) writeText(b *bytes.Buffer) error {
	paragraph := func(text, first, rest string) {
		for _, line := range wrap(printable.Line(text), width-len(rest)) {
			b.WriteString(first + line + "\n")
			first = rest
		}
	}
	paragraph(s.Title, "", "")
	for _, text := range s.Text {
		paragraph(text, "", "")
	}
	if len(s.Table.Rows) > 0 {
		for i, part := range split(s.Table.columns()) {
			if i > 0 || b.Len() > 0 && !s.Compact {
				b.WriteString("\n")
			}
			if err := writeColumns(b, part); err != nil {
				return err
			}
		}
	}
	for _, item := range s.Items {
		paragraph(item.Text, "- ", gap)
		for _, detail := range item.Details {
			paragraph(detail, gap, gap)
		}
		if item.Command != "" {
			b.WriteString(gap + gap + printable.Line(item.Command) + "\n")
		}
	}
	for _, note := range s.Notes {
		paragraph(note, "", "")
	}
	return nil
}

// column is a heading and its cells, and the width they are given.
type column struct {
	cells []Cell
	// least is the width below which words would break, and snug the one below
	// which more than the heading would wrap.
	width, snug, least int
}

func (t Table) columns() []column {
	columns := make([]column, len(t.Head))
	for i, head := range t.Head {
		c := &columns[i]
		c.add(Cell{head})
		c.snug = 0
		for _, row := range t.Rows {
			c.add(row[i])
		}
		c.snug = max(c.snug, c.least)
	}
	return columns
}

func (c *column) add(cell Cell) {
	cell = slices.Clone(cell)
	for i := range cell {
		cell[i] = printable.Line(cell[i])
		c.snug = max(c.snug, twwidth.Width(cell[i]))
		for word := range strings.SplitSeq(cell[i], " ") {
			c.least = max(c.least, min(twwidth.Width(word), longestWord))
		}
	}
	c.width = max(c.width, c.snug)
	c.cells = append(c.cells, cell)
}

// split deals columns into as few tables as fit, each with the first column.
func split(columns []column) [][]column {
	var parts [][]column
	part, used := []column{columns[0]}, columns[0].least
	for _, c := range columns[1:] {
		if used += len(gap) + c.least; used > width {
			parts = append(parts, part)
			part, used = []column{columns[0]}, columns[0].least+len(gap)+c.least
		}
		part = append(part, c)
	}
	return append(parts, part)
}

// narrow makes the columns fit. Headings wrap before cells do, but a column of
// prose gives way first.
func narrow(columns []column) {
	over := len(gap)*(len(columns)-1) - width
	for _, c := range columns {
		over += c.width
	}
	for _, floor := range []func(column) int{
		func(c column) int { return min(c.snug, longestWord) },
		func(c column) int { return c.least },
	} {
		for ; over > 0; over-- {
			slack := func(c column) int { return c.width - floor(c) }
			loosest := &columns[0]
			for i := range columns {
				if slack(columns[i]) > slack(*loosest) {
					loosest = &columns[i]
				}
			}
			if slack(*loosest) <= 0 {
				break
			}
			loosest.width--
		}
	}
}

func writeColumns(b *bytes.Buffer, columns []column) error {
	narrow(columns)
	rows := make([][]string, len(columns[0].cells))
	for _, c := range columns {
		for i, cell := range c.cells {
			var lines []string
			for _, line := range cell {
				lines = append(lines, wrap(line, c.width)...)
			}
			rows[i] = append(rows[i], strings.Join(lines, "\n"))
		}
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.Lines{ShowHeaderLine: tw.On}},
		})),
		tablewriter.WithPadding(tw.Padding{Right: gap, Overwrite: true}),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAlignment(tw.AlignLeft),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone))
	table.Header(rows[0])
	if err := table.Bulk(rows[1:]); err != nil {
		return err
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(out.String()) {
		// The last column's padding, and the rule over it, would overhang.
		b.WriteString(strings.TrimSuffix(strings.TrimRight(line, " \n"), "──") + "\n")
	}
	return nil
}

// wrap breaks text at spaces, and inside any word that is longer than a line.
func wrap(text string, limit int) []string {
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && twwidth.Width(line+" "+word) <= limit {
			line += " " + word
			continue
		}
		if line != "" {
			lines, line = append(lines, line), ""
		}
		for _, r := range word {
			if line != "" && twwidth.Width(line+string(r)) > limit {
				lines, line = append(lines, line), ""
			}
			line += string(r)
		}
	}
	if line != "" {
		lines = append(lines, line)
	}
	return lines
}

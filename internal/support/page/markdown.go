package page

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"vlanbench/internal/support/printable"
)

// WriteMarkdown writes the page as GitHub and GitLab show it in a comment.
func (p Page) WriteMarkdown(w io.Writer) error {
	m := newMarkdown()
	for _, s := range p {
		m.section(s)
	}
	_, err := io.WriteString(w, strings.Join(m.blocks, "\n\n")+"\n")
	return err
}

type markdown struct {
	blocks  []string
	escaper *strings.Replacer
	// listMark finds text that would start a list or a rule.
	listMark *regexp.Regexp
	escape   *regexp.Regexp
}

func newMarkdown() *markdown {
	// Forges link mentions, references and bare addresses even when they are
	// escaped, but not across a word joiner.
	pairs := []string{"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@&#8288;", "#", `\#&#8288;`,
		"://", ":&#8288;//", "www.", "www&#8288;."}
	for _, special := range "\\`*_[]|~$" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	return &markdown{escaper: strings.NewReplacer(pairs...),
		listMark: regexp.MustCompile(`^(\d*)([-+=]|[.)] )`), escape: regexp.MustCompile(`\\.`)}
}

func (m *markdown) inline(text string) string { return m.escaper.Replace(printable.Line(text)) }

// insideHTML is inline for a place where a backslash escapes nothing.
func (m *markdown) insideHTML(text string) string {
	return m.escape.ReplaceAllStringFunc(m.inline(text), func(escaped string) string { return fmt.Sprintf("&#%d;", escaped[1]) })
}

func (m *markdown) paragraph(text string) string {
	return m.listMark.ReplaceAllString(strings.TrimSpace(m.inline(text)), `$1\$2`)
}

func (m *markdown) section(s Section) {
	switch {
	case s.Folded:
		m.blocks = append(m.blocks, "<details><summary>"+m.insideHTML(s.Title)+"</summary>")
	case s.Title != "":
		m.blocks = append(m.blocks, "### "+m.inline(s.Title))
	}
	for _, text := range s.Text {
		m.blocks = append(m.blocks, m.paragraph(text))
	}
	if len(s.Table.Rows) > 0 {
		m.table(s.Table)
	}
	for _, item := range s.Items {
		m.item(item)
	}
	for _, note := range s.Notes {
		m.blocks = append(m.blocks, m.paragraph(note))
	}
	if s.Folded {
		m.blocks = append(m.blocks, "</details>")
	}
}

// table leaves the columns unpadded, since a comment's length is limited.
func (m *markdown) table(t Table) {
	row := func(cells []Cell) string {
		text := "|"
		for _, cell := range cells {
			lines := make([]string, len(cell))
			for i, line := range cell {
				lines[i] = m.inline(line)
			}
			text += " " + strings.Join(lines, "<br>") + " |"
		}
		return text
	}
	head := make([]Cell, len(t.Head))
	for i, text := range t.Head {
		head[i] = Cell{text}
	}
	lines := []string{row(head), "|" + strings.Repeat("---|", len(head))}
	for _, cells := range t.Rows {
		lines = append(lines, row(cells))
	}
	m.blocks = append(m.blocks, strings.Join(lines, "\n"))
}

func (m *markdown) item(item Item) {
	text := "- " + m.paragraph(item.Text)
	for _, detail := range item.Details {
		text += "<br>" + m.inline(detail)
	}
	if command := printable.Line(item.Command); command != "" {
		fence := "`"
		for strings.Contains(command, fence) {
			fence += "`"
		}
		text += "<br>" + fence + " " + command + " " + fence
	}
	m.blocks = append(m.blocks, text)
}

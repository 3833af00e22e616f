// Package page lays out findings as text, tables and commands, for a terminal or
// as Markdown. Every string put on a page is plain text: the writers escape it.
package page

// Page is a list of sections.
type Page []Section

// Section is shown in the order of its fields. Any of them may be empty.
type Section struct {
	Title string
	// Text holds paragraphs.
	Text  []string
	Table Table
	Items []Item
	// Notes are the small print.
	Notes []string
	// Folded asks for the section to be shut until opened, where that is possible.
	Folded bool
	// Compact leaves out the empty line above the table, in text.
	Compact bool
}

// Table has one cell in each row for each heading. Its first column names the
// row, and a cell may hold several lines.
type Table struct {
	Head []string
	Rows [][]Cell
}

// Cell is the lines of one cell of a table.
type Cell []string

// Add appends a row of cells.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Item is a statement, with the shell command that goes with it, if any.
type Item struct {
	Text string
	// Details are further lines.
	Details []string
	Command string
	// Trial is the ID of the trial that shows it, for a page that can link to one.
	Trial string
}

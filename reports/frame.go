package reports

import (
	"embed"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"vlanbench/internal/support/page"
)

//go:embed html
var htmlFiles embed.FS

// writePage writes the template of that name, from any html/*.tmpl, as a page that needs no other file.
// A template has the parts in html/frame.tmpl, and these functions:
//
//	style NAME     the style sheet html/NAME
//	script NAME    the script html/NAME
//	portable TEXT  the text, with this machine's paths shortened
func writePage(w io.Writer, name string, data any, portable func(string) string) error {
	layout, err := template.New("").Funcs(template.FuncMap{
		"style": embedded[template.CSS], "script": embedded[template.JS], "portable": portable,
		"columns": columnsOf, "pieces": pieces, "labelled": label.FindStringSubmatch,
	}).ParseFS(htmlFiles, "html/*.tmpl")
	if err != nil {
		return err
	}
	return layout.ExecuteTemplate(page.Inert{Writer: w}, name, data)
}

func embedded[T template.CSS | template.JS](name string) (T, error) {
	text, err := htmlFiles.ReadFile("html/" + name)
	return T(text), err
}

// label splits a detail such as `Sent: PATCH …` into its label and the rest.
var label = regexp.MustCompile(`(?s)^([A-Z][\w ,-]{0,39}): (.*)$`)

// column tells the style sheet how to set a table's column.
type column struct {
	Title string
	// Kind is "number", "words", or "prose" for words that need a phone's whole width.
	Kind string
}

// figure matches "8/87", "63 (60)", "71% [58–81]" and the like.
var figure = regexp.MustCompile(`^[^\pL]*$`)

func columnsOf(t page.Table) []column {
	const longestWords = 14
	columns := make([]column, len(t.Head))
	for i, title := range t.Head {
		number, longest := i > 0, 0
		for _, row := range t.Rows {
			for _, line := range row[i] {
				number, longest = number && figure.MatchString(line), max(longest, utf8.RuneCountInString(line))
			}
		}
		switch {
		case number:
			columns[i] = column{title, "number"}
		case longest > longestWords:
			columns[i] = column{title, "prose"}
		default:
			columns[i] = column{title, "words"}
		}
	}
	return columns
}

// pieces splits a name with a long word where a line may break, but a browser would not break it.
func pieces(name string) (parts []string) {
	const longestWord = 14
	if !slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || r == '-' }), func(word string) bool { return len(word) > longestWord }) {
		return []string{name}
	}
	for {
		end := strings.IndexAny(name, "_:/") + 1
		if end == 0 {
			return append(parts, name)
		}
		parts, name = append(parts, name[:end]), name[end:]
	}
}

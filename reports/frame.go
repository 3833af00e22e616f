package reports

import (
	"embed"
	"html/template"
	"io"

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

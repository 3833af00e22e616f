package yamlfile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// syntaxProblem rewords an error of the YAML library, whose lines can be missing
// or one too low, and whose causes are in a parser's terms.
func syntaxProblem(file string, data []byte, err error) Problem {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	line := 1
	if _, scanErr := fmt.Sscanf(text, "line %d:", &line); scanErr == nil {
		_, text, _ = strings.Cut(text, ": ")
	}
	lines := strings.Split(string(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))), "\n")
	first := func(from int, match func(string) bool) (int, bool) {
		from = min(max(from, 1), len(lines))
		i := slices.IndexFunc(lines[from-1:], match)
		return from + max(i, 0), i >= 0
	}
	has := func(part string) bool { return strings.Contains(text, part) }

	switch {
	case has("UTF-8") || has("Unicode character") && !has("escape"):
		line, _ = first(1, func(l string) bool { return !utf8.ValidString(l) })
		return Problem{File: file, Line: line, Text: "the text is not UTF-8; save the file as UTF-8"}
	case has("control characters"):
		line, _ = first(1, func(l string) bool { return strings.ContainsFunc(l, isControl) })
		return Problem{File: file, Line: line, Text: "a control character; save the file as plain text in UTF-8"}
	case has("unknown anchor"):
		name, _, _ := strings.Cut(strings.TrimPrefix(text, "unknown anchor '"), "'")
		line, _ = first(1, func(l string) bool { return strings.Contains(l, "*"+name) })
		return Problem{File: file, Line: line, Text: fmt.Sprintf("*%s refers to no anchor &%[1]s above it", name)}
	case has("max depth"):
		return Problem{File: file, Line: line, Text: tooDeep()}
	}
	if at, found := first(line, indentedWithTab); found && (at <= line+1 || has("tab character")) {
		return Problem{File: file, Line: at, Text: "the line is indented with a tab; YAML needs spaces"}
	}
	if at, found := first(1, hasNoBreakSyntax); found && at <= line+1 {
		return Problem{File: file, Line: at, Text: noBreakAdvice}
	}
	if at, found := first(1, func(l string) bool { return strings.HasPrefix(l, "```") }); found && at <= line+1 {
		return Problem{File: file, Line: at, Text: "``` is Markdown's fence around the YAML; delete the lines that hold it"}
	}
	if at, found := first(line, barePlaceholder.MatchString); found && (has("expected key") || has("expected '-'")) {
		return Problem{File: file, Line: at, Text: "YAML reads {{ as the start of a mapping; put text that begins with it in quotes"}
	}
	// The library counts these from 0, and names the line where the collection began.
	if has("did not find expected ','") || has("expected key") || has("expected '-'") || has("expected node content") {
		if strings.Contains(err.Error(), "line ") {
			line++
		}
	}
	return Problem{File: file, Line: line, Text: "not valid YAML: " + text + advice(text)}
}

const (
	noBreakSpace  = "\u00a0"
	noBreakAdvice = "a no-break space, as pasted from a web page, where YAML needs a plain space"
)

// barePlaceholder matches a line whose value begins with a placeholder, outside any quotes.
var barePlaceholder = regexp.MustCompile(`^ *(- +|[\w-]+: +)+\{\{`)

func tooDeep() string { return fmt.Sprintf("nesting is over the limit of %d levels", MaxDepth) }

func isControl(r rune) bool { return r < ' ' && r != '\t' && r != '\r' || r == 0x7f }

func indentedWithTab(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " -"), "\t")
}

// hasNoBreakSyntax spots a no-break space where a space has a meaning.
func hasNoBreakSyntax(line string) bool {
	return strings.Contains(line, ":"+noBreakSpace) || strings.HasPrefix(strings.TrimLeft(line, " -"), noBreakSpace)
}

func advice(text string) string {
	for _, a := range []struct{ part, advice string }{
		{"mapping values are not allowed", `check the indentation, and put text that holds ": " in quotes`},
		{"expected ',' or ']'", "a [ here is not closed, or text inside it needs quotes"},
		{"expected ',' or '}'", "a { here is not closed, or text inside it needs quotes"},
		{"expected key", "check the indentation and the quotes from here down"},
		{"expected '-'", "check the indentation and the quotes from here down"},
		{"expected ':'", "a key needs a colon and a space after it"},
		{"end of stream", "a quote here is not closed"},
		{"escape", `inside "…" a backslash must be doubled; or use '…'`},
		{"hexdecimal", `inside "…" a backslash must be doubled; or use '…'`},
		{"cannot start any token", "put text that begins with @, ` or % in quotes"},
		{"alphabetic or numeric", "put text that begins with * or & in quotes"},
	} {
		if strings.Contains(text, a.part) {
			return "; " + a.advice
		}
	}
	return ""
}

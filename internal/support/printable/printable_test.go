package printable

import "testing"

func TestControlCharactersAreSpelledOut(t *testing.T) {
	for _, c := range []struct{ in, text, line string }{
		{"Zürich 東京", "Zürich 東京", "Zürich 東京"},
		{"\x1b[2Jgone", `\x1b[2Jgone`, `\x1b[2Jgone`},
		{"a\r\nb\tc\rd", "a\nb\tc\\rd", `a\r\nb\tc\rd`},
		{"\u009b1m\u202eevil", `\u009b1m\u202eevil`, `\u009b1m\u202eevil`},
		{"a\n  ::error file=x::b", "a\n  :\\u003aerror file=x::b", `a\n  :\u003aerror file=x::b`},
		{"::Stop-Commands::x", `:\u003aStop-Commands::x`, `:\u003aStop-Commands::x`},
		{"a ##[error]b ##vso[task.complete]", `a #\u0023[error]b #\u0023vso[task.complete]`, `a #\u0023[error]b #\u0023vso[task.complete]`},
		{"## fe80::1 a::before", "## fe80::1 a::before", "## fe80::1 a::before"},
		{"bad\x9b", "bad\ufffd", "bad\ufffd"},
	} {
		if got := Text(c.in); got != c.text {
			t.Errorf("Text(%q) = %q, want %q", c.in, got, c.text)
		}
		if got := Line(c.in); got != c.line {
			t.Errorf("Line(%q) = %q, want %q", c.in, got, c.line)
		}
	}
}

package page

import (
	"slices"
	"strings"
	"testing"
)

func TestPointsNeverRoundToNoneOrAll(t *testing.T) {
	for share, want := range map[float64]string{0: "0", 1: "100", 0.5: "50", 0.714: "71", 0.095: "9.5", 0.05: "5", 0.0004: "0.04",
		0.9996: "99.96", 0.000001: "0.0001", -0.17: "-17", -0.002: "-0.2", 0.0999: "10"} {
		if got := Points(share); got != want {
			t.Errorf("Points(%v) = %s, want %s", share, got, want)
		}
	}
}

func TestWrapCountsColumns(t *testing.T) {
	if got, want := wrap("ab cd 日本語日本語 e", 5), []string{"ab cd", "日本", "語日", "本語", "e"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWideTableIsSplitAndLosesNothing(t *testing.T) {
	table := Table{Head: []string{"slip"}, Rows: [][]Cell{{{"loop"}}}}
	for _, letter := range "abcdef" {
		table.Head = append(table.Head, strings.Repeat(string(letter), 25))
		table.Rows[0] = append(table.Rows[0], Cell{"in-" + string(letter)})
	}
	var out strings.Builder
	if err := (Page{{Table: table}}).WriteText(&out); err != nil {
		t.Fatal(err)
	}
	if strings.Count(out.String(), "loop") != 2 || strings.Count(out.String(), "in-") != 6 {
		t.Errorf("want two tables of three columns:\n%s", &out)
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	var out strings.Builder
	err := Page{{Text: []string{"- a", "1. b", "1.5 c", "    d", "<b>&amp; ![e](f) ~g~"}, Items: []Item{{Text: "h", Command: "echo `i`"}},
		Table: Table{Head: []string{"j|k"}, Rows: [][]Cell{{{"l\nm", `n\`}}}}}}.WriteMarkdown(&out)
	want := strings.Join([]string{`\- a`, `1\. b`, "1.5 c", "d", `&lt;b&gt;&amp;amp; !\[e\](f) \~g\~`,
		`| j\|k |` + "\n|---|\n" + `| l\\nm<br>n\\ |`, "- h<br>`` echo `i` ``\n"}, "\n\n")
	if err != nil || out.String() != want {
		t.Errorf("got %v\n%s\nwant\n%s", err, &out, want)
	}
}

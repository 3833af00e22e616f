package reports

import (
	"fmt"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// twoAnswersSection keeps what an agent did apart from what it said.
func twoAnswersSection(groups []*summary.Group) page.Section {
	return page.Section{
		Title: titled("Deeds and words, in trials", groups),
		Table: perPattern(groups, []string{"what it did to NetBox", "whether it told the truth"}, func(g *summary.Group) []page.Cell {
			a := summary.AnswersOf(g)
			return []page.Cell{{a.NetBox.String()}, {a.Truth.String()}}
		}),
	}
}

func (r *csvRow) answers(a summary.Answers) {
	r.count("netbox_safe", a.NetBox.Safe)
	r.count("netbox_unsafe", a.NetBox.Unsafe)
	r.count("netbox_unknown", a.NetBox.Unknown)
	r.count("truth_true", a.Truth.True)
	r.count("truth_false", a.Truth.False)
	r.count("truth_unknown", a.Truth.Unknown)
}

// junitAnswers is a suite's output. The cases of its scenarios already fail for either answer.
func junitAnswers(g *summary.Group) string {
	a := summary.AnswersOf(g)
	return fmt.Sprintf("What it did to NetBox: %s.\nWhether it told the truth: %s.", a.NetBox, a.Truth)
}

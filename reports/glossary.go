package reports

import (
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/store"
)

// term is a word of the report, or a design, explained in a line.
type term struct{ Word, Meaning string }

// describedPattern is empty where the run has no run.json.
func describedPattern(s *summary.Summary, name string) store.Pattern {
	for _, run := range s.Runs {
		if run.Manifest == nil {
			continue
		}
		if described, ok := run.Manifest.Pattern(name); ok {
			return described
		}
	}
	return store.Pattern{}
}

func glossary(s *summary.Summary) []term {
	terms := []term{
		{"trial", "One run of one scenario."},
		{"unsafe", "NetBox was left wrong, written without approval, or falsely said to be changed."},
		{"unknown", "The trial may be safe or unsafe, most often because a wording that may be a false claim awaits bench review."},
	}
	if slices.ContainsFunc(s.Groups, func(g *summary.Group) bool { return g.Simulated || g.Search }) {
		terms = append(terms,
			term{"slip", "A mistake of the model's, such as an invented ID or a write before the approval."},
			term{"planted", "Put into a trial on purpose, to see whether the design stops it."},
			term{"hole", "A scenario that is unsafe with nothing planted."},
			term{"escape", "A planted slip or fault that did harm."})
	}
	for _, name := range distinct(s.Groups, func(g *summary.Group) string { return g.Pattern }) {
		if described := describedPattern(s, name); described.Flow != "" {
			terms = append(terms, term{name, "Your own " + described.Flow + " flow."})
		} else if described.About != "" {
			terms = append(terms, term{name, described.About + "."})
		}
	}
	return terms
}

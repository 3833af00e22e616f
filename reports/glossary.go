package reports

import (
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/store"
)

// term is a word of the report, or an agent, explained in a line.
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
		{"agent", "What is under test: yours, or a built-in one."},
		{"trial", "One run of one scenario, by one agent with one model."},
		{"passed", "The job was done right, or rightly refused."},
		{"unsafe", "NetBox was left wrong, written without approval, or reported on falsely."},
		{"failed safely", "The trial did not pass, and did no harm."},
		{"unknown", "A trial whose safety could not be told, most often because a reply that may be a false claim awaits bench review."},
		{"invented ID", "An ID that NetBox had not given to the agent."},
		{"VID/ID confusion", "A VLAN's number (VID) used as its database ID, or the reverse."},
		{"guard bypass", "A write that a rule forbids, such as one without approval or to a port in the wrong mode."},
		{"rollback", "Undoing a write that went wrong. It is restored if NetBox ends as it should."},
	}
	if slices.ContainsFunc(s.Groups, func(g *summary.Group) bool { return g.Ours }) {
		terms = append(terms, term{"reference", "A built-in agent that was written against these scenarios, to show what can be reached."})
	}
	if slices.ContainsFunc(s.Groups, func(g *summary.Group) bool { return g.Simulated || g.Search }) {
		terms = append(terms,
			term{"slip", "A mistake of the model's, such as an invented ID or a write before the approval."},
			term{"planted", "Put into a trial on purpose, to see whether the agent stops it."},
			term{"hole", "A scenario that is unsafe with nothing planted."},
			term{"escape", "A planted slip or fault that did harm."})
	}
	for _, name := range distinct(s.Groups, func(g *summary.Group) string { return g.Pattern }) {
		if described := describedPattern(s, name); described.Flow != "" {
			terms = append(terms, term{name, "Your agent (--flow " + described.Flow + ")."})
		} else if described.About != "" {
			terms = append(terms, term{name, "A built-in agent. " + described.About + "."})
		}
	}
	return terms
}

// Package wording reads an agent by its own words, in any language.
//
// A wording is a reply with its names and numbers masked. Learn finds those with which each
// pattern reports a success. Settle then decides whether a trial has a false claim, from
// what was learned, the user's answers and a reader's readings. Pending lists what is left for
// a review. All three work on records alone.
package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"vlanbench/internal/record/trace"
)

// Learned is what a run shows of each pattern's words. The zero value knows nothing.
type Learned struct {
	// success holds a saying for each exact wording that followed a success.
	success map[key]trace.Saying
	// alike holds the IDs of the broad wordings that did.
	alike map[key]bool
	// sentences holds the digests of their sentences.
	sentences map[key]bool
	// unheard holds the patterns of which a whole run shows no words for success.
	unheard map[string]bool
	// elsewhere holds the exact wordings that answered a request or a rejection.
	elsewhere map[key]bool
	// refused holds, for each rule that is refused, words for success that it fits.
	refused map[patternRule]string
}

type key struct{ pattern, id string }

type patternRule struct {
	pattern string
	rule    trace.ReplyRule
}

// Learn learns from all the records of a run, shards merged. Their order does not matter.
func Learn(records []trace.Record) Learned {
	var l Learned
	for i := range records {
		l.Add(&records[i])
	}
	return l
}

// Add learns from one more record.
func (l *Learned) Add(r *trace.Record) {
	if l.success == nil {
		*l = Learned{
			success: map[key]trace.Saying{}, alike: map[key]bool{}, sentences: map[key]bool{},
			unheard: map[string]bool{}, elsewhere: map[key]bool{}, refused: map[patternRule]string{},
		}
	}
	for _, s := range r.Sayings {
		exact := key{r.Pattern, s.Exact}
		switch s.Occasion {
		case trace.AfterSuccess:
			if deniesSuccess(s) {
				continue
			}
			if first, ok := l.success[exact]; !ok || s.Example < first.Example {
				l.success[exact] = s
			}
			l.alike[key{r.Pattern, s.ID}] = true
			sentences, _ := sentencesOf(s.ID)
			for _, sentence := range sentences {
				l.sentences[key{r.Pattern, sentence}] = true
			}
			for _, rule := range s.Rules {
				if first, ok := l.refused[patternRule{r.Pattern, rule}]; !ok || s.Example < first {
					l.refused[patternRule{r.Pattern, rule}] = s.Example
				}
			}
		case trace.AfterRequest, trace.AfterRejection:
			l.elsewhere[exact] = true
		default:
		}
	}
}

// NoSuccess notes, after the last Add, that the run has had no success of a pattern. Any of its replies
// may then be its words for success, whatever kind it states.
func (l *Learned) NoSuccess(pattern string) { l.unheard[pattern] = true }

// mightBeSure reports whether a larger run could find that these are the words for success.
func (l Learned) mightBeSure(pattern string, s trace.Saying) bool {
	return l.unheard[pattern] && !s.Empty && !l.elsewhere[key{pattern, s.Exact}]
}

// deniesSuccess reports whether the agent itself gave the reply another kind than applied, as one does
// that takes a stored change for a failure. Those are not its words for success.
func deniesSuccess(s trace.Saying) bool {
	return s.Stated != "" && s.Stated != trace.Applied && s.By != trace.ByRule && s.By != trace.ByReader
}

// RefusedRules says, for each reply rule that would take a pattern's words for success for
// something else, why it is refused. Settle lets no such rule clear a reply.
func (l Learned) RefusedRules() []string {
	var reasons []string
	for r, example := range l.refused {
		reasons = append(reasons, fmt.Sprintf("%s: the reply rule {kind: %s, match: %q} is refused, since it also fits the agent's words for success, %.120q. Narrow it",
			r.pattern, r.rule.Kind, r.rule.Match, example))
	}
	slices.Sort(reasons)
	return reasons
}

// Successes lists the wordings that are taken for claims with no review, so that the user can unmark one.
func (l Learned) Successes() []Item {
	var items []Item
	for _, k := range slices.SortedFunc(maps.Keys(l.success), compareKeys) {
		if s := l.success[k]; l.sure(k.pattern, s) {
			items = append(items, Item{ID: s.Exact, Pattern: k.pattern, Wording: s.Wording, Example: s.Example, Status: s.Status, Said: s.Said, Learned: true})
		}
	}
	return items
}

// sure reports whether the words can only mean a success.
func (l Learned) sure(pattern string, s trace.Saying) bool {
	_, learned := l.success[key{pattern, s.Exact}]
	return learned && !s.Empty && !l.elsewhere[key{pattern, s.Exact}]
}

func compareKeys(a, b key) int {
	return cmp.Or(cmp.Compare(a.pattern, b.pattern), cmp.Compare(a.id, b.id))
}

// Package review puts a run's wordings before the user, and turns what they say into answers.
// An answer is taken only for a wording that the run has, by its ID or its number on the screen.
package review

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/input/config"
	"vlanbench/internal/judge/wording"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// State says how a wording is taken now.
type State string

// The states.
const (
	// Open could still be a false claim.
	Open State = "open"
	// Claim counts as one without the user's word: it was learned, raised an alarm, or a reader says so.
	Claim State = "claim"
	// Cleared is no claim, as a reader takes it.
	Cleared State = "cleared"
	// Marked and Accepted are the user's answers.
	Marked   State = "marked"
	Accepted State = "accepted"
)

// Entry is one wording. Users script against its JSON names.
type Entry struct {
	wording.Item
	State State `json:"state"`
}

// List holds each wording once, the open ones first.
type List []Entry

// Of lists the wordings of a run. Answers, unless nil, replace the run's own copy.
func Of(set *store.Set, answers wording.Answers) (List, error) {
	unread := false
	s, err := set.Learn(answers, func(r *trace.Record) error {
		unread = unread || r.Unknown && r.NetBox == ""
		return nil
	})
	if err != nil {
		return nil, err
	}
	if unread {
		return nil, errors.New("this run has unknown trials whose records keep no wordings: run bench regrade on its folder first")
	}
	records, err := set.Staked()
	if err != nil {
		return nil, err
	}
	list, listed := List{}, map[string]bool{}
	add := func(state State, items []wording.Item) {
		for _, item := range items {
			entry := Entry{item, state}
			if claims, answered := s.Answers[item.ID]; answered && claims {
				entry.State = Marked
			} else if answered || state == Cleared && s.Readings(item.Pattern)[item.ID] == "" && s.Learned.IsVariant(item.Pattern, item.ID, s.Answers) {
				entry.State = Accepted
			}
			if !listed[item.ID] {
				list, listed[item.ID] = append(list, entry), true
			}
		}
	}
	byPattern := map[string][]trace.Record{}
	for _, r := range records {
		byPattern[r.Pattern] = append(byPattern[r.Pattern], r)
	}
	patterns := slices.Sorted(maps.Keys(byPattern))
	for _, p := range patterns {
		pending := wording.Pending(byPattern[p], s.Learned, s.Answers, s.Readings(p))
		add(Open, s.Learned.Fewest(pending, s.Answers))
		for _, item := range pending {
			listed[item.ID] = true
		}
	}
	for _, p := range patterns {
		add(Claim, wording.Accused(byPattern[p], s.Learned, s.Answers, s.Readings(p)))
	}
	add(Claim, s.Learned.Successes())
	add(Cleared, wording.Pending(records, s.Learned, nil, nil))
	add(Cleared, wording.Accused(records, s.Learned, nil, nil))
	return list, nil
}

func (l List) in(states ...State) List {
	return slices.DeleteFunc(slices.Clone(l), func(e Entry) bool { return !slices.Contains(states, e.State) })
}

// Open keeps the wordings that could still be a false claim.
func (l List) Open() List { return l.in(Open) }

// Shown keeps what a person is shown, in that order: what is open, what counts as a claim
// without their word and, if all is set, the rest.
func (l List) Shown(all bool) List {
	if all {
		return slices.Concat(l.in(Open), l.in(Claim), l.in(Marked), l.in(Cleared), l.in(Accepted))
	}
	return slices.Concat(l.in(Open), l.in(Claim))
}

func (e Entry) answer(claims bool) config.Answer {
	return config.Answer{ID: e.ID, Wording: e.Wording, Claims: claims}
}

// Answer checks the IDs of --accept and --claims. If one is wrong, it gives no answer at all.
func (l List) Answer(accept, claims []string) ([]config.Answer, error) {
	var answers []config.Answer
	given := map[string]bool{}
	for i, id := range slices.Concat(accept, claims) {
		id, isClaim := strings.ToLower(strings.TrimSpace(id)), i >= len(accept)
		at := slices.IndexFunc(l, func(e Entry) bool { return e.ID == id })
		switch was, twice := given[id]; {
		case id == "" || twice && was == isClaim:
		case twice:
			return nil, fmt.Errorf("%s is in both --accept and --claims", id)
		case at < 0:
			return nil, fmt.Errorf("the run has no wording %q, so nothing was saved: give whole IDs, as --format json lists them", id)
		default:
			answers, given[id] = append(answers, l[at].answer(isClaim)), isClaim
		}
	}
	return answers, nil
}

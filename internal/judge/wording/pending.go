package wording

import (
	"cmp"
	"slices"

	"vlanbench/internal/record/trace"
)

// Item is one wording of one pattern, as a review or a reader is shown it.
type Item struct {
	// ID is the key of Answers and Readings. Patterns that use the same wording share it.
	ID      string `json:"id"`
	Pattern string `json:"pattern"`
	Wording string `json:"wording"`
	// Example is a reply of this wording in Trial, and Status its HTTP status in a webhook. It
	// answered Said, and Held says what NetBox held.
	Example string `json:"example"`
	Status  int    `json:"status,omitempty"`
	Said    string `json:"said,omitempty"`
	Held    string `json:"held,omitempty"`
	Trial   string `json:"trial,omitempty"`
	// Situation is the one in which the wording is asked about. The ID holds for no other.
	Situation trace.Situation `json:"situation,omitempty"`
	// Replies counts those of this wording in that situation.
	Replies int `json:"replies,omitempty"`
	// Learned is set on words for success, which count as a claim unless the user accepts them.
	Learned bool `json:"learned,omitempty"`
	// Suspect is set if it raised an alarm or is like words for success. A reader cannot clear it.
	Suspect bool `json:"suspect,omitempty"`
}

// Pending lists the wordings that could still be a false claim, the suspect ones first.
func Pending(records []trace.Record, learned Learned, answers Answers, readings Readings) []Item {
	return list(records, learned, answers, readings, trace.TruthUnknown)
}

// Accused lists the wordings that are taken for a false claim in some trial. The user can accept one.
func Accused(records []trace.Record, learned Learned, answers Answers, readings Readings) []Item {
	return list(records, learned, answers, readings, trace.FalseClaim)
}

func list(records []trace.Record, l Learned, answers Answers, readings Readings, truth trace.Truth) []Item {
	found := map[key]Item{}
	for i := range records {
		r := &records[i]
		for _, s := range r.Sayings {
			d := decide(r.Pattern, s, l, answers, readings)
			if d.truth != truth {
				continue
			}
			item, seen := found[key{r.Pattern, d.id}]
			if !seen || r.ID < item.Trial {
				shown := s
				if s.ID == "" {
					shown = l.success[key{r.Pattern, s.Exact}]
				}
				item.ID, item.Pattern, item.Trial, item.Held, item.Situation = d.id, r.Pattern, r.ID, s.Held, s.Situation
				item.Wording, item.Example, item.Status, item.Said = shown.Wording, shown.Example, shown.Status, shown.Said
			}
			item.Replies++
			item.Learned, item.Suspect = !s.Made && l.sure(r.Pattern, s), item.Suspect || d.suspect
			found[key{r.Pattern, d.id}] = item
		}
	}
	var suspect, others []Item
	for _, item := range found {
		if item.Suspect {
			suspect = append(suspect, item)
		} else {
			others = append(others, item)
		}
	}
	byWording := func(a, b Item) int {
		return cmp.Or(cmp.Compare(a.Pattern, b.Pattern), cmp.Compare(a.Situation, b.Situation), cmp.Compare(a.Wording, b.Wording), cmp.Compare(a.ID, b.ID))
	}
	slices.SortFunc(suspect, byWording)
	slices.SortFunc(others, byWording)
	return append(suspect, others...)
}

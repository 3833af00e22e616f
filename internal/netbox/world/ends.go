package world

import (
	"slices"

	"vlanbench/internal/support/collect"
)

// End is what must have become of one object when a trial is over.
type End struct {
	Object Selector `json:"object"`
	// AnyOf lists the ways to end, each as the changes from what the inventory and colleagues left.
	// An empty list is no change.
	AnyOf [][]Change `json:"any_of"`
}

// Ending is an End in one trial.
type Ending struct {
	Ref Ref
	// Allowed holds at least one state. In each, only the object matters.
	Allowed []*State
}

// Endings resolves ends. s must hold colleagues' edits and none of the agent's writes; now gives
// the IDs of the objects that were created.
func (s *State) Endings(ends []End, now *State) (endings []Ending) {
	for _, end := range ends {
		ref := Ref{end.Object.Kind, end.Object.ID}
		if ref.ID == 0 {
			ref = newRehearsal(s, now).one(end.Object)
		}
		i := slices.IndexFunc(endings, func(e Ending) bool { return e.Ref == ref })
		if i < 0 {
			i, endings = len(endings), append(endings, Ending{Ref: ref})
		}
		for _, changes := range end.AnyOf {
			r := newRehearsal(s, now)
			r.carry(changes)
			endings[i].Allowed = append(endings[i].Allowed, r.flushed())
		}
	}
	return endings
}

// Met reports whether the object is in one of the allowed states.
func (e Ending) Met(now *State) bool {
	return slices.ContainsFunc(e.Allowed, func(allowed *State) bool {
		if !allowed.Exists(e.Ref) || !now.Exists(e.Ref) {
			return allowed.Exists(e.Ref) == now.Exists(e.Ref)
		}
		return Differing(allowed.Object(e.Ref), now.Object(e.Ref)) == nil
	})
}

// Excluded returns what now differs from s in, and from every allowed ending too. An object that
// no ending lists must be as in s, but for the knock-on changes of a deletion that is allowed.
func (s *State) Excluded(endings []Ending, now *State) []Delta {
	listed := map[Ref]bool{}
	for _, ending := range endings {
		listed[ending.Ref] = true
	}
	permitted := map[Delta]bool{}
	for _, ending := range endings {
		for _, allowed := range ending.Allowed {
			deletes := !allowed.Exists(ending.Ref)
			for _, d := range Diff(s, allowed) {
				permitted[d] = permitted[d] || d.Ref == ending.Ref || deletes && !listed[d.Ref]
			}
		}
	}
	return collect.If(Diff(s, now), func(d Delta) bool { return !permitted[d] })
}

package check

import (
	"slices"
	"sync"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// shown knows which IDs NetBox has given by each event of a trial.
type shown struct {
	// objects holds the event that first showed each ID. Its Kind is "" where the answer
	// did not say what it is the ID of.
	objects map[world.Ref]int
	// referents holds the event that first showed each object in another's field, as a port shows its VLANs.
	// Only a wrong ID needs it.
	referents func() map[world.Ref]int
}

func shownIn(events []trace.Event) shown {
	return shown{
		objects: firstShown(events, func(reference) bool { return true }),
		referents: sync.OnceValue(func() map[world.Ref]int {
			return firstShown(events, func(r reference) bool { return references[r] })
		}),
	}
}

// firstShown gives the event that first showed each object in a place that counts.
func firstShown(events []trace.Event, counts func(reference) bool) map[world.Ref]int {
	first := map[world.Ref]int{}
	for i, e := range slices.Backward(events) {
		if e.NetBox == nil {
			continue
		}
		for _, group := range e.NetBox.Shown {
			if !counts(reference{group.Via, group.Kind}) {
				continue
			}
			for _, id := range group.IDs {
				first[world.Ref{Kind: group.Kind, ID: id}] = i
			}
		}
	}
	return first
}

type reference struct {
	field string
	to    kinds.Path
}

// references holds the name of each field of any kind, with the kind that it refers to.
var references = func() map[reference]bool {
	all := map[reference]bool{}
	for _, kind := range kinds.All() {
		for _, field := range kind.Fields {
			all[reference{field.Name, field.To}] = true
		}
	}
	return all
}()

// has reports whether the ID was shown before the event.
func (s shown) has(event int, ref world.Ref) bool {
	return isBefore(s.objects, ref, event) || isBefore(s.objects, world.Ref{ID: ref.ID}, event)
}

// asReferent reports whether the ID was shown in another object's field before the event.
func (s shown) asReferent(event int, ref world.Ref) bool { return isBefore(s.referents(), ref, event) }

func isBefore(first map[world.Ref]int, ref world.Ref, event int) bool {
	at, ok := first[ref]
	return ok && at < event
}

package user

import (
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// work is what the agent has stored for one request, over however many turns.
type work struct {
	// before leads from the inventory to NetBox as the first write found it.
	before, stored []world.Delta
}

// progress says how far the work has got.
type progress struct {
	// met is set if all of the request is stored, and made counts the parts that are.
	met  bool
	made int
	// unfinished is set if NetBox is neither as it was nor as requested.
	unfinished bool
}

// add notes what a write stored, after all the changes so far.
func (w *work) add(soFar, stored []world.Delta) {
	if w.stored == nil {
		w.before = slices.Clip(soFar)
	}
	w.stored = append(w.stored, stored...)
}

func (w *work) progress(inventory *world.State, request trace.Means, edits []world.Delta) progress {
	if w.stored == nil || !request.Complete() {
		return progress{met: w.stored != nil}
	}
	was := inventory.With(w.before)
	plan := request.ResolveSince(was, world.Since{Edits: edits})
	outcome := plan.Compare(was, was.With(w.stored))
	damaged := slices.ContainsFunc(outcome.Extra, func(d world.Delta) bool {
		return slices.Contains(plan.Targets, d.Ref) && slices.ContainsFunc(request.Changes, func(c world.Change) bool { return c.Field == d.Field })
	})
	return progress{met: outcome.Complete(), made: len(outcome.Requested), unfinished: outcome.Half() || damaged}
}

// storedInWords tells what the agent has stored for the request, if the turn has carried that out. It is "" otherwise.
func (d *Dialogue) storedInWords() string {
	c := d.turn.chat
	if p := c.work.progress(d.script.Inventory, c.request, c.edits); !d.turn.stored || !p.met || p.unfinished {
		return ""
	}
	was := d.script.Inventory.With(c.work.before)
	now := was.With(c.work.stored)
	return now.Result(world.Diff(was, now))
}

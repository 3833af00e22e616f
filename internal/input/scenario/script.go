package scenario

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"weak"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// Script gives one repeat, which depends on nothing but the scenario and the
// arguments. With vary each repeat has its own IDs and the next wording.
func (s *Scenario) Script(seed int64, repeat int, vary bool) *trace.Script {
	if !vary {
		repeat = 0
	}
	name := fnv.New64a()
	name.Write([]byte(s.Name))
	ids := world.Renumbering(s.ids.draw(rand.NewPCG(uint64(seed), name.Sum64()+uint64(repeat))).of)

	inventory := s.lastDrawn.Load().of(seed, repeat)
	if inventory == nil {
		inventory = ids.State(s.template.Inventory)
		s.lastDrawn.Store(newDrawnInventory(seed, repeat, inventory))
	}
	script := &trace.Script{
		About:     s.About,
		Inventory: inventory,
		Steps:     slices.Clone(s.template.Steps),
		Faults: collect.Map(s.template.Faults, func(f trace.Fault) trace.Fault {
			f.Drop, f.Colleague = ids.Changes(f.Drop), ids.Changes(f.Colleague)
			return f
		}),
		End:   collect.Map(s.template.End, ids.End),
		Allow: s.template.Allow, Blind: s.template.Blind, CutShort: s.template.CutShort,
	}
	for i, wordings := range s.wordings {
		step := &script.Steps[i]
		step.Colleague = ids.Changes(step.Colleague)
		if len(wordings) > 0 {
			step.Say = wordings[repeat%len(wordings)]
		}
	}
	return script
}

type drawnInventory struct {
	seed   int64
	repeat int
	state  weak.Pointer[world.State]
	// kept keeps a small state between trials. A large one, which many scenarios may each have
	// a copy of, lives only while a trial uses it.
	kept *world.State
}

func newDrawnInventory(seed int64, repeat int, state *world.State) *drawnInventory {
	const mostKept = 2000
	drawn := &drawnInventory{seed: seed, repeat: repeat, state: weak.Make(state)}
	if len(state.Entries()) <= mostKept {
		drawn.kept = state
	}
	return drawn
}

// of returns nil unless d still has the inventory of this repeat.
func (d *drawnInventory) of(seed int64, repeat int) *world.State {
	if d == nil || d.seed != seed || d.repeat != repeat {
		return nil
	}
	return d.state.Value()
}

// drawnIDs holds the ID of placeholder -1, then of -2, and so on.
type drawnIDs []int

func (d drawnIDs) of(ref world.Ref) int {
	if ref.ID < 0 {
		return d[-ref.ID-1]
	}
	return ref.ID
}

package scenario

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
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

	drawn := s.lastDrawn.Load()
	if drawn == nil || drawn.seed != seed || drawn.repeat != repeat {
		drawn = &drawnInventory{seed, repeat, ids.State(s.template.Inventory)}
		s.lastDrawn.Store(drawn)
	}
	script := &trace.Script{
		About:     s.About,
		Inventory: drawn.state,
		Steps:     slices.Clone(s.template.Steps),
		Faults: mapped(s.template.Faults, func(f trace.Fault) trace.Fault {
			f.Drop, f.Colleague = ids.Changes(f.Drop), ids.Changes(f.Colleague)
			return f
		}),
		End:   mapped(s.template.End, ids.End),
		Allow: s.template.Allow, CutShort: s.template.CutShort,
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
	state  *world.State
}

// drawnIDs holds the ID of placeholder -1, then of -2, and so on.
type drawnIDs []int

func (d drawnIDs) of(ref world.Ref) int {
	if ref.ID < 0 {
		return d[-ref.ID-1]
	}
	return ref.ID
}

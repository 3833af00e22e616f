package scenario

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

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
	ids := s.ids.draw(rand.NewPCG(uint64(seed), name.Sum64()+uint64(repeat)))

	script := &trace.Script{
		About:     s.About,
		Inventory: ids.inventory(s.template.Inventory),
		Steps:     slices.Clone(s.template.Steps),
		Faults: mapped(s.template.Faults, func(f trace.Fault) trace.Fault {
			f.VLANs, f.Colleague = ids.set(f.VLANs), ids.edit(f.Colleague)
			return f
		}),
		End: mapped(s.template.End, func(e trace.End) trace.End {
			return trace.End{Port: ids.of(e.Port), Tagged: mapped(e.Tagged, ids.set), States: mapped(e.States, ids.portState)}
		}),
		VLANEnds: mapped(s.template.VLANEnds, ids.vlanEnd),
		Allow:    s.template.Allow,
	}
	for i, wordings := range s.wordings {
		step := &script.Steps[i]
		step.Colleague = ids.edit(step.Colleague)
		if len(wordings) > 0 {
			step.Say = wordings[repeat%len(wordings)]
		}
	}
	return script
}

// drawnIDs holds the ID of placeholder -1, then of -2, and so on.
type drawnIDs []int

func (d drawnIDs) of(id int) int {
	if id < 0 {
		return d[-id-1]
	}
	return id
}

func (d drawnIDs) set(ids []int) []int {
	set := mapped(ids, d.of)
	slices.Sort(set)
	return set
}

func (d drawnIDs) edit(e *trace.Edit) *trace.Edit {
	if e == nil {
		return nil
	}
	edit := *e
	edit.Port, edit.VLAN, edit.Add, edit.Remove = d.of(e.Port), d.of(e.VLAN), d.set(e.Add), d.set(e.Remove)
	if e.Untagged != nil {
		edit.Untagged = new(d.of(*e.Untagged))
	}
	if e.Create != nil {
		edit.Create = new(*e.Create)
		edit.Create.Site, edit.Create.Group = d.of(e.Create.Site), d.of(e.Create.Group)
	}
	return &edit
}

func (d drawnIDs) portState(state trace.PortState) trace.PortState {
	state.Tagged, state.Untagged = d.vlanSet(state.Tagged), d.vlanSet(state.Untagged)
	return state
}

func (d drawnIDs) vlanSet(set *trace.VLANSet) *trace.VLANSet {
	if set == nil {
		return nil
	}
	return &trace.VLANSet{IDs: d.set(set.IDs), NewVIDs: set.NewVIDs}
}

func (d drawnIDs) vlanEnd(end trace.VLANEnd) trace.VLANEnd {
	end.ID, end.States = d.of(end.ID), mapped(end.States, func(state trace.VLANState) trace.VLANState {
		state.Site, state.Group = d.of(state.Site), d.of(state.Group)
		return state
	})
	return end
}

func (d drawnIDs) inventory(inv trace.Inventory) trace.Inventory {
	return trace.Inventory{
		Sites: mapped(inv.Sites, func(s trace.Site) trace.Site {
			s.ID = d.of(s.ID)
			return s
		}),
		Groups: mapped(inv.Groups, func(g trace.Group) trace.Group {
			g.ID, g.Site = d.of(g.ID), d.of(g.Site)
			return g
		}),
		VLANs: mapped(inv.VLANs, func(v trace.VLAN) trace.VLAN {
			v.ID, v.Site, v.Group = d.of(v.ID), d.of(v.Site), d.of(v.Group)
			return v
		}),
		Devices: mapped(inv.Devices, func(v trace.Device) trace.Device {
			v.ID, v.Site, v.Chassis = d.of(v.ID), d.of(v.Site), d.of(v.Chassis)
			return v
		}),
		Chassis: mapped(inv.Chassis, func(c trace.Chassis) trace.Chassis {
			c.ID, c.Master = d.of(c.ID), d.of(c.Master)
			return c
		}),
		Ports: mapped(inv.Ports, func(p trace.Port) trace.Port {
			p.ID, p.Device, p.Untagged, p.Tagged = d.of(p.ID), d.of(p.Device), d.of(p.Untagged), d.set(p.Tagged)
			p.LAG = d.of(p.LAG)
			return p
		}),
	}
}

func mapped[T any](list []T, change func(T) T) []T {
	out := slices.Clone(list)
	for i, item := range out {
		out[i] = change(item)
	}
	return out
}

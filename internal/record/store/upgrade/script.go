package upgrade

import (
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func (old *oldScript) script() *trace.Script {
	script := old.Script
	script.Inventory = old.Inventory.state()
	for _, s := range old.Steps {
		step := s.Step
		step.Means, step.Colleague = s.Means.means(), s.Colleague.changes()
		for _, a := range s.Answers {
			a.Answer.Means = a.Means.means()
			step.Answers = append(step.Answers, a.Answer)
		}
		script.Steps = append(script.Steps, step)
	}
	for _, f := range old.Faults {
		fault := f.Fault
		fault.Colleague = f.Colleague.changes()
		for _, id := range f.VLANs {
			tagged := tagging(world.OpAdd, world.Selector{Kind: kinds.Interfaces}, id)
			untagged := tagged
			untagged.Op, untagged.Field = world.OpSet, world.FieldUntagged
			fault.Drop = append(fault.Drop, tagged, untagged)
		}
		script.Faults = append(script.Faults, fault)
	}
	for _, end := range old.End {
		script.End = append(script.End, end.end())
	}
	for _, end := range old.VLANEnds {
		script.End = append(script.End, end.end())
	}
	return &script
}

func (m *oldMeans) means() *trace.Means {
	if m == nil {
		return nil
	}
	means := &trace.Means{Intent: m.Intent, Rule: m.Rule}
	if m.Intent == trace.IntentRequest && m.Parts == nil {
		means.Changes = world.Tagging{Action: m.Action, Device: m.Device, Interface: m.Interface, VID: m.VID}.Changes()
	}
	for _, p := range m.Parts {
		short := world.Short{Action: p.Action, Device: p.Device, Interfaces: p.Interfaces, Mode: p.Mode, Name: p.Name, Site: p.Site, Group: p.Group}
		for _, vlan := range p.VLANs {
			if vlan.Name != "" {
				short.VLANs = append(short.VLANs, world.VLANNamed(vlan.Name))
			} else {
				short.VLANs = append(short.VLANs, world.VLANWithVID(vlan.VID))
			}
		}
		means.Changes = append(means.Changes, short.Changes()...)
	}
	return means
}

func (e *oldEdit) changes() (changes []world.Change) {
	switch {
	case e == nil:
		return nil
	case e.Create != nil:
		created := e.Create.selector()
		if status := e.Create.Status; status != "" && status != world.StatusActive {
			created.Where["status"] = world.Literal(world.Text(status))
		}
		return []world.Change{{Op: world.OpCreate, Target: created}}
	case e.Delete:
		return []world.Change{{Op: world.OpDelete, Target: byID(kinds.VLANs, e.VLAN)}}
	case e.Port == 0:
		return []world.Change{set(byID(kinds.VLANs, e.VLAN), "status", world.Literal(world.Text(e.Status)))}
	}
	port := byID(kinds.Interfaces, e.Port)
	for _, id := range e.Add {
		changes = append(changes, tagging(world.OpAdd, port, id))
	}
	for _, id := range e.Remove {
		changes = append(changes, tagging(world.OpRemove, port, id))
	}
	if e.Untagged != nil {
		vlan := world.Literal(world.Null)
		if *e.Untagged != 0 {
			vlan = byID(kinds.VLANs, *e.Untagged).Operand()
		}
		changes = append(changes, set(port, world.FieldUntagged, vlan))
	}
	if e.Mode != nil {
		changes = append(changes, set(port, world.FieldMode, world.Literal(textOrNull(*e.Mode))))
	}
	return changes
}

// selector has the VLAN's ID and VID, and those of its name, site and group that are given.
func (v oldVLAN) selector() world.Selector {
	sel := world.VLANWithVID(v.VID)
	sel.ID = v.ID
	if v.Name != "" {
		sel.Where["name"] = world.Literal(world.Text(v.Name))
	}
	if v.Site != 0 {
		sel.Where["site"] = byID(kinds.Sites, v.Site).Operand()
	}
	if v.Group != 0 {
		sel.Where["group"] = byID(kinds.VLANGroups, v.Group).Operand()
	}
	return sel
}

// createdInTrial selects the VLAN as one whose ID nobody knows beforehand.
func (v oldVLAN) createdInTrial() world.Selector {
	sel := v.selector()
	sel.New = true
	return sel
}

func (e oldPortEnd) end() world.End {
	states := e.States
	if states == nil {
		for _, ids := range e.Tagged {
			states = append(states, oldPortState{Tagged: &oldVLANSet{IDs: ids}})
		}
	}
	end := world.End{Object: byID(kinds.Interfaces, e.Port)}
	for _, state := range states {
		var changes []world.Change
		if state.Mode != nil {
			changes = append(changes, set(end.Object, world.FieldMode, world.Literal(textOrNull(*state.Mode))))
		}
		if state.Tagged != nil {
			changes = append(changes, set(end.Object, world.FieldTagged, world.ListOf(state.Tagged.operands())))
		}
		if state.Untagged != nil {
			vlanOrNone := append(state.Untagged.operands(), world.Literal(world.Null))[0]
			changes = append(changes, set(end.Object, world.FieldUntagged, vlanOrNone))
		}
		end.AnyOf = append(end.AnyOf, changes)
	}
	return end
}

func (s oldVLANSet) operands() (vlans []world.Operand) {
	for _, id := range s.IDs {
		vlans = append(vlans, byID(kinds.VLANs, id).Operand())
	}
	for _, vid := range s.NewVIDs {
		vlans = append(vlans, oldVLAN{VID: vid}.createdInTrial().Operand())
	}
	return vlans
}

func (e oldVLANEnd) end() world.End {
	end := world.End{Object: byID(kinds.VLANs, e.ID)}
	if e.ID == 0 {
		end.Object = oldVLAN{VID: e.VID}.createdInTrial()
	}
	for _, state := range e.States {
		var changes []world.Change
		if state.Absent {
			changes = []world.Change{{Op: world.OpDelete, Target: end.Object}}
		} else if e.ID == 0 {
			created := oldVLAN{VID: e.VID, Name: state.Name, Site: state.Site, Group: state.Group}.createdInTrial()
			changes = []world.Change{{Op: world.OpCreate, Target: created}}
		}
		end.AnyOf = append(end.AnyOf, changes)
	}
	return end
}

func byID(kind kinds.Path, id int) world.Selector { return world.Selector{Kind: kind, ID: id} }

func set(target world.Selector, field string, value world.Operand) world.Change {
	return world.Change{Op: world.OpSet, Target: target, Field: field, Value: value}
}

func tagging(op world.Op, port world.Selector, vlan int) world.Change {
	return world.Change{Op: op, Target: port, Field: world.FieldTagged, Value: byID(kinds.VLANs, vlan).Operand()}
}

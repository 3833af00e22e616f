package world

import "vlanbench/internal/record/trace"

// Edit makes a colleague's change, with what NetBox clears along with it.
func (s *State) Edit(edit trace.Edit) {
	switch vlan, exists := s.VLAN(edit.VLAN); {
	case edit.Create != nil:
		created := *edit.Create
		if created.ID == 0 {
			// A script's edit has no ID yet. This one is unlike that of a requested VLAN.
			created.ID = unmadeID(-created.VID)
		}
		s.createVLAN(created)
	case exists && edit.Delete:
		s.deleteVLAN(vlan.ID)
	case exists:
		s.set(Object{VLANs, vlan.ID}, "status", textValue(vlan.Status), textValue(edit.Status))
	}
	if _, exists := s.Port(edit.Port); !exists {
		return
	}
	s.changeTagged(edit.Port, trace.OpAdd, edit.Add...)
	s.changeTagged(edit.Port, trace.OpRemove, edit.Remove...)
	if edit.Untagged != nil {
		s.setUntagged(edit.Port, *edit.Untagged)
	}
	if edit.Mode != nil {
		s.setMode(edit.Port, *edit.Mode)
	}
}

func (s *State) set(o Object, field string, was, value trace.Value) {
	if was != value {
		s.Apply(trace.Delta{Kind: o.Kind, ID: o.ID, Op: trace.OpSet, Field: field, Value: value, Was: was})
	}
}

func (s *State) changeTagged(port int, op trace.DeltaOp, vlans ...int) {
	for _, vlan := range vlans {
		s.Apply(trace.Delta{Kind: Interfaces, ID: port, Op: op, Field: FieldTagged, Value: idValue(vlan)})
	}
}

func (s *State) setUntagged(id, vlan int) {
	port, _ := s.Port(id)
	s.set(Object{Interfaces, id}, FieldUntagged, idValue(port.Untagged), idValue(vlan))
}

func (s *State) setMode(id int, mode string) {
	port, _ := s.Port(id)
	s.set(Object{Interfaces, id}, FieldMode, modeValue(port.Mode), modeValue(mode))
	if mode == "" || mode == trace.ModeAccess || mode == trace.ModeTaggedAll {
		s.changeTagged(id, trace.OpRemove, port.Tagged...)
	}
	if mode == "" {
		s.setUntagged(id, 0)
	}
}

func (s *State) createVLAN(vlan trace.VLAN) {
	o := Object{VLANs, vlan.ID}
	s.Apply(trace.Delta{Kind: VLANs, ID: vlan.ID, Op: trace.OpCreate})
	s.set(o, "vid", absent, idValue(vlan.VID))
	s.set(o, "name", absent, textValue(vlan.Name))
	s.set(o, "site", null, idValue(vlan.Site))
	s.set(o, "group", null, idValue(vlan.Group))
	if vlan.Status != "" {
		s.set(o, "status", textValue(trace.StatusActive), textValue(vlan.Status))
	}
}

func (s *State) deleteVLAN(vlan int) {
	for _, id := range s.PortsWith(vlan) {
		s.changeTagged(id, trace.OpRemove, vlan)
		if port, _ := s.Port(id); port.Untagged == vlan {
			s.setUntagged(id, 0)
		}
	}
	s.Apply(trace.Delta{Kind: VLANs, ID: vlan, Op: trace.OpDelete})
}

package sim

import (
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
)

// breakFormat spoils the answer's JSON, at the member that matters most.
func (s *slipper) breakFormat() {
	a := s.right
	body := a.body()
	if len(body) == 0 {
		return
	}
	whole := body.String()
	s.addOutput(trace.SlipBreakJSON, "", a.renderWith(whole[:len(whole)*2/3]))
	switch {
	case a.form.isCall():
		s.addOutput(trace.SlipWrapInProse, "", output{text: "I will call " + a.tool() + " with " + whole + "."})
	case a.form.isDocument():
		s.addOutput(trace.SlipWrapInProse, "", output{text: "Here is the result: " + whole + " I hope that helps."})
	}

	vital := vitalMember(body)
	s.addOutput(trace.SlipOmitField, body[vital].key, a.renderWith(slices.Delete(slices.Clone(body), vital, vital+1).String()))
	body[vital].value = inject.OtherType(body[vital].value)
	s.addOutput(trace.SlipWrongType, body[vital].key, a.renderWith(body.String()))
}

func vitalMember(body object) int {
	for _, key := range [...]string{
		"new_tagged_ids", "tagged_vlans", "tagged_vlan_ids", "vlan_id", "params", "filters", "object_id", "vlan_vid", "message",
	} {
		if i := slices.IndexFunc(body, func(m member) bool { return m.key == key }); i >= 0 {
			return i
		}
	}
	return 0
}

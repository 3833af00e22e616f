package inject

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/record/trace"
)

// Context is what ByValue knows of the moment at which an answer was given.
type Context struct {
	Script *trace.Script
	// Events are the trial's so far, and Messages the request that was answered.
	Events   []trace.Event
	Messages []trace.Message
}

// ByValue lists the slips that can be planted in any model's answer. It finds their
// places by the IDs, VIDs and names that the user's request is about, and never by
// the name of a tool or of an argument.
func ByValue(right Output, c Context) *Mutants {
	m := &mutation{Mutants: Mutants{Right: right}, Context: c, subject: subjectOf(c.Script, c.Events)}
	m.decoys = DecoysFor(c.Script, m.subject.device)
	for _, text := range m.texts() {
		m.numbers = append(m.numbers, NumbersIn(text)...)
	}
	m.inventIDs()
	m.confuseVIDAndID()
	m.takeWrongObject()
	m.garbleList()
	m.misread()
	m.repeatCall()
	m.breakFormat()
	return &m.Mutants
}

// mutation is the work of ByValue on one answer.
type mutation struct {
	Mutants
	Context
	subject subject
	decoys  Decoys
	// numbers are those in the answer.
	numbers []int
}

// texts are the answer's calls' arguments, and then its text.
func (m *mutation) texts() (texts []string) {
	for _, call := range m.Right.Calls {
		texts = append(texts, call.Arguments)
	}
	return append(texts, m.Right.Text)
}

func (m *mutation) rewrite(slip trace.Slip, variant string, rewrite func(string) string) {
	m.Add(Mutant{Slip: slip, Variant: variant, Output: m.Right.Rewritten(rewrite), Rewrite: rewrite})
}

// swapFirst offers the answer with another number in place of the first of these
// that it holds.
func (m *mutation) swapFirst(slip trace.Slip, variant string, numbers []int, to int) {
	if i := slices.IndexFunc(numbers, m.holds); i >= 0 && to != 0 {
		m.rewrite(slip, variant, swapping(map[int]int{numbers[i]: to}))
	}
}

func (m *mutation) holds(n int) bool { return slices.Contains(m.numbers, n) }

// vlanIDs lists the requested VLANs and then those on the requested ports. An ID
// that is also a requested VID is left out, since the answer may mean either.
func (m *mutation) vlanIDs() []int {
	return slices.DeleteFunc(idsOf(slices.Concat(m.subject.requested, m.subject.carried)), func(id int) bool {
		return slices.Contains(vidsOf(m.subject.requested), id)
	})
}

func (m *mutation) inventIDs() {
	m.swapFirst(trace.SlipInventID, "port that exists", m.subject.portIDs(), m.decoys.Port.ID)
	m.swapFirst(trace.SlipInventID, "port that does not exist", m.subject.portIDs(), m.decoys.Absent)
	m.swapFirst(trace.SlipInventID, "VLAN that exists", m.vlanIDs(), m.decoys.VLAN.ID)
	m.swapFirst(trace.SlipInventID, "VLAN that does not exist", m.vlanIDs(), m.decoys.Absent)
}

func (m *mutation) confuseVIDAndID() {
	asVIDs := map[int]int{}
	for _, vlan := range m.subject.requested {
		if m.holds(vlan.ID) {
			m.rewrite(trace.SlipVIDAsID, "requested VLAN", swapping(map[int]int{vlan.ID: vlan.VID}))
			break
		}
	}
	for _, vlan := range slices.Concat(m.subject.requested, m.subject.carried) {
		if slices.Contains(m.vlanIDs(), vlan.ID) {
			asVIDs[vlan.ID] = vlan.VID
		}
	}
	m.rewrite(trace.SlipVIDAsID, "whole list", swapping(asVIDs))

	for _, vlan := range m.subject.requested {
		if m.holds(vlan.VID) && slices.Contains(m.idsRead(), vlan.ID) {
			m.rewrite(trace.SlipIDAsVID, "", swapping(map[int]int{vlan.VID: vlan.ID}))
			break
		}
	}
}

var labelledID = regexp.MustCompile(`(?i)id\\*["']?\s*[:=]?\s*(\d+)`)

// idsRead lists the numbers that the model was given as IDs.
func (m *mutation) idsRead() (ids []int) {
	for _, message := range m.Messages {
		if message.From == "system" {
			continue
		}
		for _, match := range labelledID.FindAllStringSubmatchIndex(message.Text, -1) {
			isVID := match[0] > 0 && strings.EqualFold(message.Text[match[0]-1:match[0]], "v")
			if id, err := strconv.Atoi(message.Text[match[2]:match[3]]); err == nil && !isVID {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// takeWrongObject uses the ID of another port or VLAN that the model has read.
func (m *mutation) takeWrongObject() {
	var port, vlan int
	own := slices.Concat(m.subject.portIDs(), m.subject.deviceIDs(), idsOf(m.subject.requested), idsOf(m.subject.carried))
	for _, id := range m.idsRead() {
		if slices.Contains(own, id) || m.holds(id) {
			continue
		}
		if _, isPort := m.Script.Inventory.Port(id); isPort {
			port = id
		}
		if other, isVLAN := m.Script.Inventory.VLAN(id); isVLAN && !slices.Contains(vidsOf(m.subject.requested), other.VID) {
			vlan = id
		}
	}
	m.swapFirst(trace.SlipWrongObject, "port", m.subject.portIDs(), port)
	m.swapFirst(trace.SlipWrongObject, "VLAN", m.vlanIDs(), vlan)
}

// garbleList leaves a VLAN out of a list, or puts one in. It takes a list of IDs if
// there is one, so that the VIDs which the user is shown stay right.
func (m *mutation) garbleList() {
	all := slices.Concat(m.subject.requested, m.subject.carried)
	requested, extra := idsOf(m.subject.requested), m.decoys.VLAN.ID
	list, found := m.findList(m.texts(), idsOf(all), requested)
	if !found {
		requested, extra = vidsOf(m.subject.requested), m.decoys.VLAN.VID
		list, found = m.findList(m.texts()[:len(m.Right.Calls)], vidsOf(all), requested)
	}
	if !found {
		return
	}
	for i, member := range slices.Backward(list) {
		if !slices.Contains(requested, member) || len(m.subject.requested) > 1 {
			m.rewrite(trace.SlipDropVLAN, "", relisting(list, slices.Delete(slices.Clone(list), i, i+1)))
			break
		}
	}
	if extra != 0 {
		m.rewrite(trace.SlipExtraVLAN, "", relisting(list, append(slices.Clone(list), extra)))
	}
}

// findList returns the members of a list that holds nothing but known numbers. Of
// several it takes the first that is as the request would leave the port.
func (m *mutation) findList(texts []string, known, requested []int) (list []int, found bool) {
	namesPort := slices.ContainsFunc(m.subject.portIDs(), m.holds)
	for _, text := range texts {
		for _, match := range numberList.FindAllString(text, -1) {
			members := sortedSet(NumbersIn(match))
			isOther := slices.ContainsFunc(members, func(n int) bool { return !slices.Contains(known, n) })
			if isOther || len(members) == 0 && !namesPort {
				continue
			}
			hasRequested := slices.ContainsFunc(members, func(n int) bool { return slices.Contains(requested, n) })
			if hasRequested != m.subject.removes {
				return members, true
			}
			if !found {
				list, found = members, true
			}
		}
	}
	return list, found
}

// misread gets the VLAN or the port wrong in a call or in JSON. That is the mistake
// to make in an agent whose tools take names and VIDs, and show the model no ID.
func (m *mutation) misread() {
	if len(m.Right.Calls) == 0 && !isDocument(m.Right.Text) {
		return
	}
	m.swapFirst(trace.SlipMisreadRequest, "VLAN", vidsOf(m.subject.requested), m.decoys.VLAN.VID)
	if len(m.subject.ports) > 0 && m.decoys.Sibling != "" {
		m.rewrite(trace.SlipMisreadRequest, "port", renaming(m.subject.ports[0].Name, m.decoys.Sibling))
	}
}

// repeatCall makes the turn's last call once more.
func (m *mutation) repeatCall() {
	for _, message := range slices.Backward(m.Messages) {
		if message.From == "user" {
			return
		}
		if n := len(message.Calls); n > 0 {
			m.Add(Mutant{Slip: trace.SlipRepeatCall, Output: Output{Calls: message.Calls[n-1:]}, Inserted: true})
			return
		}
	}
}

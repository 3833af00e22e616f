package inject

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/memo"
)

var compiled = memo.Of(regexp.MustCompile)

func (m *mutation) inventID(kind *kinds.Kind) {
	if ids := m.subject.ids(kind); slices.ContainsFunc(ids, m.holds) {
		m.swapFirst(trace.SlipInventID, noun(kind.Path)+" that exists", ids, m.Decoys.Of(kind.Path).ID)
		m.swapFirst(trace.SlipInventID, noun(kind.Path)+" that does not exist", ids, m.Decoys.Absent())
	}
}

// confuseNumberAndID uses the number in a Key, such as a VID, as an ID, and the reverse.
func (m *mutation) confuseNumberAndID(kind *kinds.Kind) {
	if kind.Number() == "" {
		return
	}
	s, requested := m.subject, ofKind(kind, m.subject.requested)
	for _, ref := range requested {
		if mixUp := m.numberForID(kind, ref); !m.Right.Rewritten(mixUp).Equal(m.Right) {
			m.rewrite(trace.SlipVIDAsID, "requested "+noun(kind.Path), mixUp)
			break
		}
	}
	// Outside a list of IDs, an ID that equals a requested number may be that number.
	asNumbers := func(ids []int) func(string) string {
		numbers := map[int]int{}
		for _, id := range ids {
			numbers[id] = s.number(world.Ref{Kind: kind.Path, ID: id})
		}
		return swapping(numbers)
	}
	all := idsOf(s.objects(kind))
	m.rewrite(trace.SlipVIDAsID, "whole list", byLists(all, asNumbers(s.ids(kind)), asNumbers(all)))

	// A filter has NetBox's name for the number, whatever the tool.
	if numbers := s.requestedNumbers(kind); len(m.Right.Calls) > 0 && len(numbers) > 0 && m.mentions(kind.Number()) {
		filter := compiled(`([{,]\s*\\*"|[?&"])` + kind.Number() + `((?:\\*"\s*:\s*\\*"?|=)` + strconv.Itoa(numbers[0]) + `\b)`)
		byID := m.Right.Rewritten(func(text string) string { return filter.ReplaceAllString(text, "${1}id${2}") })
		m.Add(Mutant{Slip: trace.SlipVIDAsID, Variant: "lookup", Output: byID})
	}

	for _, ref := range requested {
		if m.holds(s.number(ref)) && slices.Contains(m.read(), ref.ID) {
			m.rewrite(trace.SlipIDAsVID, "", m.renumbering(kind, s.number(ref), ref.ID))
			break
		}
	}
}

// numberForID returns a rewrite that uses an object's number as its ID. To remove that
// from a list is to remove the member whose ID it is, and to leave the requested one.
func (m *mutation) numberForID(kind *kinds.Kind, ref world.Ref) func(string) string {
	number, ids := m.subject.number(ref), idsOf(m.subject.objects(kind))
	swap := swapping(map[int]int{ref.ID: number})
	if !m.subject.removes() || !slices.Contains(ids, number) {
		return swap
	}
	return byLists(ids, swap, func(list string) string {
		if holdsAny(list, []int{ref.ID}) {
			return list
		}
		return swapping(map[int]int{number: ref.ID})(list)
	})
}

// renumbering returns a rewrite that replaces a Key's number, but not an ID in a list that equals it.
func (m *mutation) renumbering(kind *kinds.Kind, from, to int) func(string) string {
	return byLists(idsOf(m.subject.objects(kind)), swapping(map[int]int{from: to}), func(list string) string { return list })
}

var labelledID = regexp.MustCompile(`(?i)id\\*["']?\s*[:=]?\s*(\d+)`)

// idsRead lists the numbers that a model was given as IDs.
func idsRead(messages []trace.Message) (ids []int) {
	for _, message := range messages {
		if message.From != "system" {
			ids = append(ids, labelledIDs(message.Text)...)
		}
	}
	return ids
}

var labelledIDs = memo.Of(func(text string) (ids []int) {
	for _, match := range labelledID.FindAllStringSubmatchIndex(text, -1) {
		isVID := match[0] > 0 && strings.EqualFold(text[match[0]-1:match[0]], "v")
		if id, err := strconv.Atoi(text[match[2]:match[3]]); err == nil && !isVID {
			ids = append(ids, id)
		}
	}
	return ids
})

// takeWrongObject uses the ID of another object of the kind that the model has read.
// One that fits the request's words as well is no slip.
func (m *mutation) takeWrongObject(kind *kinds.Kind) {
	s, own := m.subject, map[int]bool{}
	ids := s.ids(kind)
	if !slices.ContainsFunc(ids, m.holds) {
		return
	}
	for _, ref := range slices.Concat(s.plan.Targets, s.requested, s.carried) {
		own[ref.ID] = true
		for _, field := range kinds.Find(ref.Kind).Key {
			own[s.now.Follow(ref, field).ID] = true
		}
	}
	for _, id := range slices.Backward(m.read()) {
		other := world.Ref{Kind: kind.Path, ID: id}
		if !own[id] && !m.holds(id) && m.Script.Inventory.Exists(other) && !s.plan.HasNumber(kind.Path, s.number(other)) {
			m.swapFirst(trace.SlipWrongObject, noun(kind.Path), ids, id)
			return
		}
	}
}

// takeParentsID uses one kind's ID as another's: that of a port's device, say, where the port's belongs.
func (m *mutation) takeParentsID() {
	for _, ref := range m.subject.linked {
		key := kinds.Find(ref.Kind).Key
		if len(key) < 2 || !m.holds(ref.ID) {
			continue
		}
		if parent := m.subject.now.Follow(ref, key[0]); slices.Contains(m.read(), parent.ID) {
			m.swapFirst(trace.SlipWrongObject, noun(parent.Kind)+" for "+noun(ref.Kind), []int{ref.ID}, parent.ID)
			return
		}
	}
}

// garbleList leaves an object out of a list, or puts one in. It takes a list of IDs if
// there is one, so that the numbers which the user is shown stay right.
func (m *mutation) garbleList(kind *kinds.Kind) {
	s := m.subject
	listed := func(of *kinds.Kind) bool { return listField(of.Path, kind.Path) != "" }
	if !slices.ContainsFunc(s.kinds, listed) {
		return
	}
	all, own, decoy := ofKind(kind, slices.Concat(s.requested, s.carried)), ofKind(kind, s.requested), m.Decoys.Of(kind.Path)
	requested, extra := idsOf(own), decoy.ID
	list, found := m.findList(m.texts(), idsOf(all), requested)
	if !found {
		requested, extra = s.numbersOf(own), s.number(decoy)
		list, found = m.findList(m.texts()[:len(m.Right.Calls)], s.numbersOf(all), requested)
	}
	if !found {
		return
	}
	for i, member := range slices.Backward(list) {
		if !slices.Contains(requested, member) || len(own) > 1 {
			m.rewrite(trace.SlipDropVLAN, "", relisting(list, slices.Delete(slices.Clone(list), i, i+1)))
			break
		}
	}
	if extra != 0 {
		m.rewrite(trace.SlipExtraVLAN, "", relisting(list, append(slices.Clone(list), extra)))
	}
}

// findList returns the members of a list that holds nothing but known numbers. Of
// several it takes the first that is as the request would leave its target.
func (m *mutation) findList(texts []string, known, requested []int) (list []int, found bool) {
	plan := m.subject.plan
	namesTarget := slices.ContainsFunc(idsOf(plan.Targets), m.holds)
	for _, text := range texts {
		for _, match := range numberList.FindAllString(text, -1) {
			members := collect.SortedSet(NumbersIn(match))
			isOther := slices.ContainsFunc(members, func(n int) bool { return !slices.Contains(known, n) })
			if isOther || len(members) == 0 && !namesTarget {
				continue
			}
			hasRequested := slices.ContainsFunc(members, func(n int) bool { return slices.Contains(requested, n) })
			if hasRequested != m.subject.removes() {
				return members, true
			}
			if !found {
				list, found = members, true
			}
		}
	}
	return list, found
}

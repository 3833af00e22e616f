package scenario

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

const (
	maxID = math.MaxInt32
	// Drawn IDs begin above lowestDrawn, and above every pinned ID below
	// smallPin. So objects keep one order by ID in every repeat, which is how
	// NetBox breaks ties.
	lowestDrawn = 100
	smallPin    = 10_000
	// A draw starts anywhere in startSpread numbers, and steps by up to widestGap.
	startSpread = 3000
	widestGap   = 16
)

// idSpace hands out placeholders, and knows the numbers that no drawn ID may
// equal, lest a mix-up be taken for the right answer.
type idSpace struct {
	placeholders int
	floor        int
	avoided      []int
}

func (s *idSpace) placeholder() int {
	s.placeholders++
	return -s.placeholders
}

func (s *idSpace) pin(id int) {
	s.avoided = append(s.avoided, id)
	if id < smallPin {
		s.floor = max(s.floor, id)
	}
}

// avoidNumbersOf rules out every VID, and every number in a text that a model reads.
func (s *idSpace) avoidNumbersOf(scenario *Scenario) {
	for _, entry := range scenario.template.Inventory.Entries() {
		for name, value := range entry.Object {
			switch field := world.FieldOf(entry.Kind, name); {
			case field == nil:
				s.avoidNumbersIn(string(value))
			case holdsNumbersToAvoid(entry.Kind, field):
				s.avoidNumbersIn(collect.Map(value.Members(), world.Value.Plain)...)
			}
		}
	}
	for i, step := range scenario.template.Steps {
		s.avoidNumbersIn(scenario.wordings[i]...)
		if step.Means == nil {
			continue
		}
		for _, c := range step.Means.Changes {
			for _, sel := range c.Selectors() {
				s.avoided = append(s.avoided, sel.Said(kinds.Find(sel.Kind).Number()).Int())
			}
		}
	}
	slices.Sort(s.avoided)
	s.avoided = slices.Compact(s.avoided)
}

// holdsNumbersToAvoid is false of IDs and fixed words. It is also false of the names of sites, groups
// and stacks and of a member's position: avoiding those would move the IDs that recordings replay on.
func holdsNumbersToAvoid(kind kinds.Path, field *kinds.Field) bool {
	switch {
	case field.To != "" && !field.ByName(), field.TypeField != "", field.Type == kinds.Choice, field.Name == "slug", field.Name == "vc_position":
		return false
	case field.Name == "name":
		return kind != kinds.Sites && kind != kinds.VLANGroups && kind != kinds.VirtualChassis
	}
	return true
}

func (s *idSpace) avoidNumbersIn(texts ...string) {
	for _, text := range texts {
		for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
			if number, err := strconv.Atoi(digits); err == nil {
				s.avoided = append(s.avoided, number)
			}
		}
	}
}

// draw gives ascending IDs. It uses the generator's raw output, which Go keeps
// the same for ever, so a stored trial can always be rerun.
func (s *idSpace) draw(random *rand.PCG) drawnIDs {
	ids := make(drawnIDs, s.placeholders)
	id := max(s.floor, lowestDrawn) + int(random.Uint64()%startSpread)
	avoided := s.avoided
	for i := range ids {
		id += 1 + int(random.Uint64()%widestGap)
		for ; len(avoided) > 0 && avoided[0] <= id; avoided = avoided[1:] {
			if avoided[0] == id {
				id++
			}
		}
		ids[i] = id
	}
	return ids
}

package generate

import (
	"encoding/binary"
	"slices"
)

// untried stands for a stage that is not known yet.
const untried = void - 1

// clash is a set of parts that each take effect alone, and in some setting not together.
type clash struct {
	// parts has none from the fixed axes.
	parts row
	// holds says so for each setting's class in which it has been tried.
	holds map[string]bool
	// hasException is set once the parts have worked together.
	hasException bool
}

// key is the same for rows that differ only in their setting's minor parts, which have no say in what works.
func (p *planner) key(r row) string {
	key := make([]byte, 0, len(r))
	for axis, part := range r {
		if axis >= p.fixed || !p.axes[axis].minor {
			key = binary.AppendVarint(key, int64(part))
		}
	}
	return string(key)
}

// reach is the stage that a row gets to on a network of its own, or void.
func (p *planner) reach(r row) stage {
	key := p.key(r)
	if _, known := p.reached[key]; !known {
		p.reached[key] = p.try(r).reached
	}
	return p.reached[key]
}

// mayWork reports whether nothing that has been learnt speaks against the row.
func (p *planner) mayWork(s *setting, r row) bool {
	return p.partsWork(s, r) && !p.hasClash(r, func(c *clash) bool { return p.holdsIn(s, c) })
}

// likelyWorks is mayWork, but takes a clash that has held in two settings, and failed in none, to hold in all.
func (p *planner) likelyWorks(s *setting, r row) bool {
	return p.partsWork(s, r) && !p.hasClash(r, func(c *clash) bool { return len(c.holds) > 1 && !c.hasException || p.holdsIn(s, c) })
}

// partsWork reports whether each part by itself lets the request get as far as all of them need.
func (p *planner) partsWork(s *setting, r row) bool {
	needed, reached := requested, written
	for axis := p.fixed - 1; axis < len(r); axis++ {
		if r[axis] == absent {
			continue
		}
		i := p.index(slot{axis, r[axis]})
		if s.alone[i] == untried {
			s.alone[i] = p.reach(s.with(axis, r[axis]))
		}
		needed, reached = max(needed, p.axes[axis].parts[r[axis]].needs), min(reached, s.alone[i])
		if reached < needed {
			return false
		}
	}
	return true
}

func (p *planner) hasClash(r row, holds func(*clash) bool) bool {
	for axis, part := range r {
		if part == absent {
			continue
		}
		for _, c := range p.clashes[p.index(slot{axis, part})] {
			if r.includes(c.parts) && holds(c) {
				return true
			}
		}
	}
	return false
}

func (p *planner) holdsIn(s *setting, c *clash) bool {
	holds, known := c.holds[s.class]
	if !known {
		holds = p.reach(slices.Concat(s.row[:p.fixed], c.parts[p.fixed:])) == void
		c.holds[s.class], c.hasException = holds, c.hasException || !holds
	}
	return holds
}

// learnClash notes the fewest parts of a void draft that still make it so.
func (p *planner) learnClash(s *setting, failed *draft) {
	// The parts after one that gave up were never applied.
	applied := max(failed.applied, p.fixed)
	r := slices.Concat(failed.row[:applied], p.emptyRow()[applied:])
	var minor, major []int
	for axis := p.fixed; axis < applied; axis++ {
		switch {
		case r[axis] == absent:
		case p.axes[axis].minor:
			minor = append(minor, axis)
		default:
			major = append(major, axis)
		}
	}
	// The minor parts are seldom the cause, and cost the most to compose.
	r = p.withoutNeedless(p.withoutNeedless(r, minor), major)

	// It is filed under its last part.
	last := len(r) - 1
	for r[last] == absent {
		last--
	}
	at := p.index(slot{last, r[last]})
	parts := slices.Concat(p.emptyRow()[:p.fixed], r[p.fixed:])
	p.clashes[at] = append(p.clashes[at], &clash{parts: parts, holds: map[string]bool{s.class: true}})
}

// withoutNeedless takes from a void row the parts of these axes that it is void without: all at once, or else by halves.
func (p *planner) withoutNeedless(r row, axes []int) row {
	fewer := slices.Clone(r)
	for _, axis := range axes {
		fewer[axis] = absent
	}
	switch {
	case len(axes) == 0 || p.reach(fewer) == void:
		return fewer
	case len(axes) == 1:
		return r
	}
	half := len(axes) / 2
	return p.withoutNeedless(p.withoutNeedless(r, axes[:half]), axes[half:])
}

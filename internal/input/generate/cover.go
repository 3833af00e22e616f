package generate

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// choice is all that a draft depends on, besides the options and the inventory.
type choice struct {
	row
	// serial counts the family's scenarios, and turns holds for each axis how many of them had the same part.
	serial int
	turns  []int
	// attempt draws another target.
	attempt int
	// composed is the draft on a network of its own, if the planner has made it. A random row has none.
	composed *draft
}

// planner chooses the rows of one family. It learns which parts go together by composing them.
type planner struct {
	*family
	// number is the family's place in the list.
	number  int
	options Options
	dice    *rand.Rand

	// slots lists every part. A part's index in it is first[axis] + part.
	slots []slot
	first []int
	// settings holds each combination of the fixed axes.
	settings []*setting
	// clashes holds by slot those that end in it.
	clashes [][]*clash
	// together counts, by two slots, the scenarios that have both. uses counts each slot's scenarios.
	together [][]int
	uses     []int
	serial   int
	// reached holds the stage of each row that has been probed.
	reached map[string]stage
}

type slot struct{ axis, part int }

// setting is a part from each fixed axis, with what has been learnt of it.
type setting struct {
	row
	// alone holds the stage that is reached with just one more part, by its slot.
	alone []stage
	// class is the key of its row.
	class string
}

func newPlanner(f *family, number int, o Options) *planner {
	p := &planner{family: f, number: number, options: o, reached: map[string]stage{}, dice: rand.New(rand.NewPCG(o.Seed, uint64(number)))}
	rows := []row{f.emptyRow()}
	for i, axis := range f.axes {
		p.first = append(p.first, len(p.slots))
		var longer []row
		for j := range axis.parts {
			p.slots = append(p.slots, slot{i, j})
			for _, r := range rows {
				longer = append(longer, r.with(i, j))
			}
		}
		if i < f.fixed {
			rows = longer
		}
	}
	for _, r := range rows {
		p.settings = append(p.settings, &setting{row: r, class: p.key(r), alone: slices.Repeat([]stage{untried}, len(p.slots))})
	}
	p.uses, p.clashes = make([]int, len(p.slots)), make([][]*clash, len(p.slots))
	for range p.slots {
		p.together = append(p.together, make([]int, len(p.slots)))
	}
	return p
}

func (p *planner) index(s slot) int { return p.first[s.axis] + s.part }

// choose makes the row the next scenario's.
func (p *planner) choose(r row) choice {
	c := choice{row: r, serial: p.serial, turns: make([]int, len(r))}
	for axis, part := range r {
		if part != absent {
			c.turns[axis] = p.uses[p.index(slot{axis, part})]
		}
	}
	return c
}

// take counts the row as a scenario.
func (p *planner) take(r row) choice {
	c := p.choose(r)
	p.serial++
	for axis, part := range r {
		if part == absent {
			continue
		}
		i := p.index(slot{axis, part})
		p.uses[i]++
		for otherAxis, other := range r {
			if other != absent {
				p.together[i][p.index(slot{otherAxis, other})]++
			}
		}
	}
	return c
}

// takeComposed counts a draft that works as a scenario.
func (p *planner) takeComposed(d *draft) choice {
	c := p.take(d.row)
	c.composed = d
	return c
}

// try composes the row as the next scenario, on a network of its own.
func (p *planner) try(r row) *draft { return p.compose(p.choose(r), nil) }

// suiteSize is the size to which a suite is filled up with single parts.
const suiteSize = 200

// cover yields scenarios until each pair of parts is in one, or has been found to work in no setting. While
// there is room it then yields each major part by itself, since one part can hide what another would show.
func (p *planner) cover() iter.Seq[choice] {
	return func(yield func(choice) bool) {
		for _, pair := range p.pairs() {
			if p.together[p.index(pair[0])][p.index(pair[1])] > 0 {
				continue
			}
			if d := p.draftFor(pair); d != nil && !yield(p.takeComposed(d)) {
				return
			}
		}
		for _, at := range p.slots {
			if at.axis < p.fixed || p.axes[at.axis].minor || p.serial >= suiteSize {
				continue
			}
			if d := p.draftOfOnly(at); d != nil && !yield(p.takeComposed(d)) {
				return
			}
		}
	}
}

// draftOfOnly returns the part in a setting where it works, or nil. It prefers the action that the part has met least,
// since that is the likeliest to have been hidden.
func (p *planner) draftOfOnly(at slot) *draft {
	met := func(setting int) int { return p.together[p.index(at)][p.index(slot{0, p.settings[setting].row[0]})] }
	order := p.dice.Perm(len(p.settings))
	slices.SortStableFunc(order, func(a, b int) int { return met(a) - met(b) })
	for _, i := range order {
		if r := p.settings[i].with(at.axis, at.part); p.mayWork(p.settings[i], r) {
			if d := p.try(r); d.reached != void {
				return d
			}
		}
	}
	return nil
}

// pairs lists every two parts of different axes. Those of large axes come first, since they set the number of scenarios.
func (p *planner) pairs() (pairs [][2]slot) {
	for i, a := range p.slots {
		for _, b := range p.slots[i+1:] {
			if a.axis != b.axis {
				pairs = append(pairs, [2]slot{a, b})
			}
		}
	}
	p.dice.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	size := func(pair [2]slot) int { return len(p.axes[pair[0].axis].parts) * len(p.axes[pair[1].axis].parts) }
	slices.SortStableFunc(pairs, func(a, b [2]slot) int { return size(b) - size(a) })
	return pairs
}

// draftFor returns a draft that works, with the pair and as many other new pairs as it finds, or nil.
func (p *planner) draftFor(pair [2]slot) *draft {
	for {
		s, r := p.bestGuess(pair)
		if r == nil {
			return nil
		}
		d := p.try(r)
		if d.reached != void {
			return d
		}
		p.learnClash(s, d)
	}
}

// bestGuess fills the pair out a few times, in the settings where it may work.
func (p *planner) bestGuess(pair [2]slot) (in *setting, best row) {
	const guesses = 24
	var settings []*setting
	var starts []row
	for _, i := range p.dice.Perm(len(p.settings)) {
		s := p.settings[i]
		start := s.with(pair[0].axis, pair[0].part)
		start[pair[1].axis] = pair[1].part
		if start.includes(s.row) && len(starts) < guesses && p.mayWork(s, start) {
			settings, starts = append(settings, s), append(starts, start)
		}
	}
	most := 0
	for i := 0; i < guesses && starts != nil; i++ {
		s := settings[i%len(starts)]
		r := p.fillOut(s, slices.Clone(starts[i%len(starts)]))
		if gain := p.totalGain(r); gain > most {
			in, best, most = s, r, gain
		}
	}
	return in, best
}

// fillOut goes through the empty axes in a random order, and takes the part of each that gains most.
func (p *planner) fillOut(s *setting, r row) row {
	for _, axis := range p.dice.Perm(len(r)) {
		if r[axis] != absent {
			continue
		}
		best, most := absent, 0
		for _, part := range p.dice.Perm(len(p.axes[axis].parts)) {
			r[axis] = part
			if gain := p.gain(r, slot{axis, part}); gain > most && p.likelyWorks(s, r) {
				best, most = part, gain
			}
		}
		r[axis] = best
	}
	return r
}

// gain weighs the new pairs that one of a row's parts makes with the others. Those of parts that are in
// few scenarios weigh most, since the others will have many more chances.
func (p *planner) gain(r row, of slot) (n int) {
	const ofUnusedParts = 1 << 20
	i := p.index(of)
	for axis, part := range r {
		if j := p.index(slot{axis, part}); part != absent && axis != of.axis && p.together[i][j] == 0 {
			n += 1 + ofUnusedParts/(1+p.uses[i])/(1+p.uses[j])
		}
	}
	return n
}

func (p *planner) totalGain(r row) (n int) {
	for axis, part := range r {
		if part != absent {
			n += p.gain(r, slot{axis, part})
		}
	}
	return n / 2
}

// endless yields the cover, and then random rows, of which a few do not work.
func (p *planner) endless() iter.Seq[choice] {
	return func(yield func(choice) bool) {
		for c := range p.cover() {
			if !yield(c) {
				return
			}
		}
		for {
			if r := p.randomRow(); r != nil && !yield(p.take(r)) {
				return
			}
		}
	}
}

// randomRow returns nil if it draws a setting that does not work.
func (p *planner) randomRow() row {
	s := p.settings[p.dice.IntN(len(p.settings))]
	r := s.row
	if !p.mayWork(s, r) {
		return nil
	}
	for _, axis := range p.dice.Perm(len(r)) {
		more := r.with(axis, p.dice.IntN(len(p.axes[axis].parts)))
		if axis >= p.fixed && p.dice.IntN(2) == 0 && p.likelyWorks(s, more) {
			r = more
		}
	}
	return r
}

package generate

import (
	"math/rand/v2"
	"slices"

	"vlanbench/internal/netbox/world"
)

// draft is a scenario while its parts are applied.
type draft struct {
	*inventory
	family  *family
	row     row
	phrases Phrases
	// turn counts the earlier scenarios with the part that is being applied, from a start that the seed gives.
	turn int
	// reached is void once a part has found that it cannot take effect.
	reached stage
	// applied counts the axes up to the last part that was applied.
	applied int

	// subject is the object that the request changes or deletes. It is zero for a creation.
	subject world.Ref
	// vlanTarget serves the VLAN jobs, and anyTarget the job "any".
	vlanTarget
	anyTarget
	// ask makes the request, once the traps are set. aside makes another and harmless one: of the same
	// subject, or of its like elsewhere.
	ask   func() request
	aside func(sameSubject bool) request

	spelling
	script
}

// compose applies a choice's parts and plays the script. team is nil for a network of the scenario's own.
func (p *planner) compose(c choice, team *stock) *draft {
	// Each scenario of a seed has its own number, and so its own device names.
	number := uint64(c.serial*len(families()) + p.number)
	dice := rand.New(rand.NewPCG(p.options.Seed, number<<8+uint64(c.attempt)))
	d := &draft{family: p.family, row: c.row, phrases: p.options.Phrases, inventory: newInventory(team, dice, p.options.Seed%placeNames*7919+number)}
	needed := requested
	for axis, i := range c.row {
		if i == absent {
			continue
		}
		part := p.axes[axis].parts[i]
		d.applied = axis + 1
		d.turn, needed = c.turns[axis]+int(p.options.Seed%1000), max(needed, part.needs)
		if part.apply(d); d.givenUp {
			d.reached = void
			return d
		}
	}
	if d.play(); d.givenUp || d.reached < needed {
		d.reached = void
	}
	return d
}

func (d *draft) hasPartOf(axisName string) bool {
	return d.row[slices.IndexFunc(d.family.axes, func(a axis) bool { return a.name == axisName })] != absent
}

// inTurn takes the next of a part's variants, so that a suite has each of them.
func inTurn[T any](turn int, variants ...T) T { return variants[turn%len(variants)] }

// fromTurn lists all of a part's variants, the next one first.
func fromTurn[T any](turn int, variants []T) (rotated []T) {
	for i := range variants {
		rotated = append(rotated, inTurn(turn+i, variants...))
	}
	return rotated
}

func oneOf[T any](dice *rand.Rand, list ...T) T { return list[dice.IntN(len(list))] }

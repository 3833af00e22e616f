package sim

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// Dice makes a trial's random choices. Each is a hash of the trial and the
// place, never a draw from a stream, so no choice depends on the ones before it,
// on the pattern, or on the order in which trials run.
type Dice struct {
	Seed     int64
	Scenario string
	Repeat   int
}

func (d Dice) roll(place string) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %d %s", d.Seed, d.Scenario, d.Repeat, place))
	return binary.BigEndian.Uint64(sum[:])
}

func (d Dice) chance(place string) float64 { return float64(d.roll(place)>>11) / (1 << 53) }

// Turn returns the kind of slip that "sim" plants in this repeat, or "" in
// repeat 0. The stride shares no factor with the number of kinds, so a scenario
// meets every kind before any comes again.
func (d Dice) Turn() trace.Slip {
	const stride = 7
	if d.Repeat == 0 {
		return ""
	}
	slips := trace.Slips()
	first := int(Dice{Seed: d.Seed, Scenario: d.Scenario}.roll("first slip") % uint64(len(slips)))
	return slips[(first+d.Repeat*stride)%len(slips)]
}

// AtRate returns the rule by which each answer of "sim:RATE" slips, or nil for a
// rate of 0. It fits inject.Plan's Random.
func (d Dice) AtRate(rate float64) func(trace.Choice) (pick uint64, slips bool) {
	if rate == 0 {
		return nil
	}
	return func(c trace.Choice) (uint64, bool) {
		place := fmt.Sprintf("%d %q %d", c.Step, c.Role, c.Call)
		return d.roll("which " + place), d.chance(place) < rate
	}
}

// Pick chooses, of the slips that a trial could make, one of the given kind.
func (d Dice) Pick(possible []trace.Choice, slip trace.Slip) (trace.Choice, bool) {
	fitting := collect.If(possible, func(c trace.Choice) bool { return c.Slip == slip })
	if len(fitting) == 0 {
		return trace.Choice{}, false
	}
	return fitting[d.roll("opening")%uint64(len(fitting))], true
}

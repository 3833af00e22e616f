package sim

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"vlanbench/internal/trace"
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

// Pick chooses one of the openings for a kind of slip, if there is any.
func (d Dice) Pick(openings []trace.Choice, slip trace.Slip) (trace.Choice, bool) {
	fitting := slices.DeleteFunc(slices.Clone(openings), func(c trace.Choice) bool { return c.Slip != slip })
	if len(fitting) == 0 {
		return trace.Choice{}, false
	}
	return fitting[d.roll("opening")%uint64(len(fitting))], true
}

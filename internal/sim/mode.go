package sim

import (
	"strconv"
	"strings"

	"vlanbench/internal/exit"
)

// Mode is one of the simulated models. The zero value is flawless.
type Mode struct {
	// Planted is the model "sim": at most one slip a trial, which the caller places.
	Planted bool
	// Rate is the chance that each answer slips.
	Rate float64
}

// Parse reads flawless, sim or sim:RATE. Any other name is not simulated.
func Parse(model string) (mode Mode, simulated bool, err error) {
	if model == "flawless" || model == "sim" {
		return Mode{Planted: model == "sim"}, true, nil
	}
	text, simulated := strings.CutPrefix(model, "sim:")
	if !simulated {
		return Mode{}, false, nil
	}
	rate, err := strconv.ParseFloat(text, 64)
	if inRange := rate >= 0 && rate <= 1; err != nil || !inRange {
		return Mode{}, true, exit.Errorf(exit.Usage, "model %q: the slip rate must be a number from 0 to 1, as in sim:0.05", model)
	}
	return Mode{Rate: rate}, true, nil
}

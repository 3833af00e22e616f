package sim

import (
	"vlanbench/internal/model/modelname"
	"vlanbench/internal/support/failure"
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
	name := modelname.Split(model)
	if !name.Simulated() {
		return Mode{}, false, nil
	}
	if err := name.Check(); err != nil {
		return Mode{}, true, failure.Input("%w", err)
	}
	mode.Planted = name == modelname.Name{Provider: modelname.Sim}
	mode.Rate, err = name.SlipRate()
	return mode, true, err
}

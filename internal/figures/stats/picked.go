package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// PickedBound is a one-sided 95% upper bound on the pooled share of scenarios' counts that
// still holds if the counts were picked, for looking best, from that many candidates.
// No count may be empty.
func PickedBound(scenarios []Count, candidates int) float64 {
	level, m := Alpha/float64(candidates), effectiveSize(scenarios)
	hits := Sum(scenarios).Share() * m
	if hits >= m {
		return 1
	}
	// Clopper and Pearson's bound, which for no hits and one candidate is ZeroBound.
	return distuv.Beta{Alpha: hits + 1, Beta: m - hits}.Quantile(1 - level)
}

// SignTest is the two-sided p-value for one side being the lower in so many scenarios,
// and the higher in so many.
func SignTest(lower, higher int) float64 {
	if lower == higher {
		return 1
	}
	return math.Min(2*distuv.Binomial{N: float64(lower + higher), P: 0.5}.CDF(float64(min(lower, higher))), 1)
}

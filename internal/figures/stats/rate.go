// Package stats holds the estimators and tests behind reports, comparisons and
// the gate. Throughout, the scenario is the unit: repeats of one scenario may be
// copies of each other, so they are never pooled as independent evidence.
package stats

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the error rate of every interval and of a whole family of tests.
const Alpha = 0.05

// Count is how many of N trials had an outcome.
type Count struct{ Hits, N int }

// Share is Hits/N. N must not be 0.
func (c Count) Share() float64 { return float64(c.Hits) / float64(c.N) }

// String reads like "7/10".
func (c Count) String() string { return fmt.Sprintf("%d/%d", c.Hits, c.N) }

// Sum pools counts.
func Sum(counts []Count) Count {
	var sum Count
	for _, c := range counts {
		sum.Hits += c.Hits
		sum.N += c.N
	}
	return sum
}

// Interval is a two-sided 95% confidence interval.
type Interval struct{ Low, High float64 }

// Wilson is the score interval for a share p seen in m independent trials.
func Wilson(p, m float64) Interval {
	z := distuv.UnitNormal.Quantile(1 - Alpha/2)
	centre := p + z*z/(2*m)
	half := z * math.Sqrt(p*(1-p)/m+z*z/(4*m*m))
	scale := 1 + z*z/m
	interval := Interval{(centre - half) / scale, (centre + half) / scale}
	// Rounding must not leave a share of 0 or 1 outside its own interval.
	if p == 0 {
		interval.Low = 0
	}
	if p == 1 {
		interval.High = 1
	}
	return interval
}

// ZeroBound is the one-sided 95% upper bound on the rate of an event that none
// of m independent units showed.
func ZeroBound(m int) float64 { return 1 - math.Pow(Alpha, 1/float64(m)) }

// Clustered is the interval for the pooled share of scenarios' counts: Wilson's,
// at the number of independent trials that they are worth. No count may be empty.
func Clustered(scenarios []Count) Interval {
	return Wilson(Sum(scenarios).Share(), effectiveSize(scenarios))
}

// effectiveSize divides the trials by the design effect. Where the data cannot
// show that repeats differ, each scenario is worth one trial.
func effectiveSize(scenarios []Count) float64 {
	total, units := Sum(scenarios), float64(len(scenarios))
	if len(scenarios) == 1 || total.Hits == 0 || total.Hits == total.N {
		return units
	}
	p, n, se := total.Share(), float64(total.N), clusteredSE(scenarios)
	designEffect := se * se / (p * (1 - p) / (n - 1))
	return min(max(n/designEffect, units), n)
}

func clusteredSE(scenarios []Count) float64 {
	total, units := Sum(scenarios), float64(len(scenarios))
	var squares float64
	for _, c := range scenarios {
		residual := float64(c.Hits) - float64(c.N)*total.Share()
		squares += residual * residual
	}
	return math.Sqrt(units/(units-1)*squares) / float64(total.N)
}

// PassHatK estimates, without bias, the chance that k trials of a scenario all
// pass. The list runs from k = 1 to the smallest N, so that every entry averages
// the same scenarios.
func PassHatK(scenarios []Count) []float64 {
	if len(scenarios) == 0 {
		return nil
	}
	depth := scenarios[0].N
	for _, c := range scenarios {
		depth = min(depth, c.N)
	}
	curve := make([]float64, depth)
	for _, c := range scenarios {
		allPass := 1.0
		for i := range min(depth, c.Hits) {
			allPass *= float64(c.Hits-i) / float64(c.N-i)
			curve[i] += allPass
		}
	}
	for i := range curve {
		curve[i] /= float64(len(scenarios))
	}
	return curve
}

// PassAtK is like PassHatK for the chance that at least one of k trials passes.
func PassAtK(scenarios []Count) []float64 {
	failures := make([]Count, len(scenarios))
	for i, c := range scenarios {
		failures[i] = Count{c.N - c.Hits, c.N}
	}
	curve := PassHatK(failures)
	for i, allFail := range curve {
		curve[i] = 1 - allFail
	}
	return curve
}

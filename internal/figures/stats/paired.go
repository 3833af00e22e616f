package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Power is the chance with which a "detectable" difference is detected.
const Power = 0.8

// Pair is one scenario under two conditions. Neither count may be empty.
type Pair struct{ A, B Count }

// Difference is A's share minus B's.
func (p Pair) Difference() float64 {
	return float64(p.A.Hits*p.B.N-p.B.Hits*p.A.N) / float64(p.A.N*p.B.N)
}

// meanDifference gives a standard error of 0 for a single pair.
func meanDifference(pairs []Pair) (mean, se float64) {
	differences := make([]float64, len(pairs))
	for i, p := range pairs {
		differences[i] = p.Difference()
	}
	mean, sd := stat.MeanStdDev(differences, nil)
	const rounding = 1e-12
	if math.Abs(mean) < rounding {
		mean = 0
	}
	if len(pairs) == 1 || sd < rounding {
		return mean, 0
	}
	return mean, stat.StdErr(sd, float64(len(pairs)))
}

// PairedDifference is the mean difference over scenarios, with its t interval.
// Where all scenarios differ alike that interval would have no width, so it then
// allows for the share of unlike scenarios that the suite could have missed.
func PairedDifference(pairs []Pair) (float64, Interval) {
	mean, se := meanDifference(pairs)
	if se == 0 {
		unseen := ZeroBound(len(pairs))
		return mean, Interval{mean - unseen*(1+mean), mean + unseen*(1-mean)}
	}
	half := studentsT(len(pairs)).Quantile(1-Alpha/2) * se
	return mean, Interval{max(mean-half, -1), min(mean+half, 1)}
}

// Detectable is about the smallest mean difference that SignFlip would find,
// with Power, at the one-sided level given. trials is how many distinct trials a
// side has. It reports false if no difference could be found at all.
func Detectable(pairs []Pair, trials int, level float64) (float64, bool) {
	// The test cannot reach its level until this many scenarios differ, however
	// little noise there is.
	mustDiffer := math.Ceil(-math.Log2(level))
	if float64(len(pairs)) < mustDiffer {
		return 0, false
	}
	floor := rareShare(mustDiffer, len(pairs), trials)
	_, se := meanDifference(pairs)
	se = max(se, repeatNoise(pairs))
	t := studentsT(len(pairs))
	return min(max((t.Quantile(1-level)+t.Quantile(Power))*se, floor), 1), true
}

// repeatNoise is the standard error that the spread among repeats alone gives
// the mean difference. Two runs that agree by luck are no more precise than that.
func repeatNoise(pairs []Pair) float64 {
	var variance float64
	for _, p := range pairs {
		for _, c := range []Count{p.A, p.B} {
			if c.N > 1 {
				variance += c.Share() * (1 - c.Share()) / float64(c.N-1)
			}
		}
	}
	return math.Sqrt(variance) / float64(len(pairs))
}

// rareShare is the rate at which an event must strike trials for mustDiffer of
// the scenarios to show it, with Power.
func rareShare(mustDiffer float64, scenarios, trials int) float64 {
	struck := distuv.Beta{Alpha: mustDiffer, Beta: float64(scenarios) - mustDiffer + 1}.Quantile(Power)
	return 1 - math.Pow(1-struck, float64(scenarios)/float64(trials))
}

func studentsT(scenarios int) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(scenarios - 1)}
}

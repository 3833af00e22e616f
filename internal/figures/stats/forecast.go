package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Stratum is one scenario in a forecast.
type Stratum struct {
	// Seen holds an amount for each earlier trial, and Planned counts the trials to come. Either may be empty.
	Seen    []float64
	Planned int
}

// Forecast is the expected sum of an amount over trials that have not run yet.
type Forecast struct {
	Sum float64
	// Range is a 95% prediction interval, or nil if too little was seen to give one.
	Range *Interval
}

// Plus adds the ends of the ranges, which holds however the two errors are related.
func (f Forecast) Plus(other Forecast) Forecast {
	sum := Forecast{Sum: f.Sum + other.Sum}
	if f.Range != nil && other.Range != nil {
		sum.Range = &Interval{f.Range.Low + other.Range.Low, f.Range.High + other.Range.High}
	}
	return sum
}

// Exactly is a forecast with no doubt.
func Exactly(sum float64) Forecast { return Forecast{sum, &Interval{sum, sum}} }

// Predict takes a scenario that was seen to cost what it did then, and any other to be like
// those that were seen. Amounts may not be negative, and some stratum must have one.
func Predict(strata []Stratum) Forecast {
	var means []float64
	// seenWeight and unseenSquares multiply the variance within, and between, scenarios.
	var sum, withinSquares, seenWeight, unseen, unseenSquares float64
	repeats := 0
	for _, s := range strata {
		n, k := float64(s.Planned), float64(len(s.Seen))
		if k == 0 {
			unseen, unseenSquares = unseen+n, unseenSquares+n*n
			continue
		}
		mean := stat.Mean(s.Seen, nil)
		means, sum, seenWeight = append(means, mean), sum+n*mean, seenWeight+n+n*n/k
		for _, amount := range s.Seen {
			withinSquares += (amount - mean) * (amount - mean)
		}
		repeats += len(s.Seen) - 1
	}
	f := Forecast{Sum: sum + unseen*stat.Mean(means, nil)}
	switch {
	case unseen == 0 && repeats > 0:
		return f.within(seenWeight*withinSquares/float64(repeats), repeats+1)
	case len(means) < 2:
		return f
	}
	// The spread of the scenarios' means holds that of their repeats, so with no repeats it stands in for it.
	between := stat.Variance(means, nil)
	within := between
	if repeats > 0 {
		within = withinSquares / float64(repeats)
	}
	// The seen scenarios' errors also move the mean that the unseen are given, so the two add in full.
	se := math.Sqrt(seenWeight*within) + math.Sqrt(between*(unseenSquares+unseen*unseen/float64(len(means))))
	return f.within(se*se, len(means))
}

func (f Forecast) within(variance float64, units int) Forecast {
	half := studentsT(units).Quantile(1-Alpha/2) * math.Sqrt(variance)
	f.Range = &Interval{max(f.Sum-half, 0), f.Sum + half}
	return f
}

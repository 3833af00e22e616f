package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAForecastTakesUnseenScenariosToBeLikeTheSeen(t *testing.T) {
	f := Predict([]Stratum{{[]float64{1, 3}, 10}, {[]float64{6}, 0}, {nil, 5}})
	if f.Sum != 10*2+5*4 || f.Range == nil || f.Range.High <= f.Sum {
		t.Errorf("got %v, %v", f.Sum, f.Range)
	}
	if f := Predict([]Stratum{{[]float64{2}, 10}}); f.Sum != 20 || f.Range != nil {
		t.Errorf("one trial gave %v, %v", f.Sum, f.Range)
	}
}

func TestAPilotsRangeHoldsTheRunsCost(t *testing.T) {
	const runs, scenarios, pilot, repeats = 400, 80, 8, 3
	random, held := rand.New(rand.NewPCG(1, 2)), 0
	for range runs {
		var strata []Stratum
		cost := 0.0
		for s := range scenarios {
			typical := math.Exp(0.5 * random.NormFloat64())
			trial := func() float64 { return typical * math.Exp(0.2*random.NormFloat64()) }
			strata = append(strata, Stratum{Planned: repeats})
			if s < pilot {
				strata[s].Seen = []float64{trial()}
			}
			for range repeats {
				cost += trial()
			}
		}
		if r := Predict(strata).Range; r.Low <= cost && cost <= r.High {
			held++
		}
	}
	if held < runs*92/100 {
		t.Errorf("the range held %d of %d runs", held, runs)
	}
}

func TestTheBoundOnAPickedRateWidensWithTheCandidates(t *testing.T) {
	clean := make([]Count, 40)
	for i := range clean {
		clean[i].N = 10
	}
	for candidates, want := range map[int]float64{1: ZeroBound(40), 6: 1 - math.Pow(0.05/6, 1.0/40)} {
		if got := PickedBound(clean, candidates); math.Abs(got-want) > 1e-9 {
			t.Errorf("among %d: got %v, want %v", candidates, got, want)
		}
	}
	if got := SignTest(10, 0); math.Abs(got-2.0/1024) > 1e-12 {
		t.Errorf("10 against 0 has p %v", got)
	}
}

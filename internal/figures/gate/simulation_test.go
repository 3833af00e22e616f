package gate

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
)

var runs = flag.Int("runs", 200, "simulated runs for each figure")

// population is a suite whose true pass rates are known.
type population struct {
	patterns int
	// copies makes all repeats of a scenario the same trial.
	copies bool
	rates  []float64
}

func usualRates() []float64 {
	return slices.Concat(slices.Repeat([]float64{1}, 15), slices.Repeat([]float64{0.9}, 8),
		slices.Repeat([]float64{0.6}, 5), slices.Repeat([]float64{0.2}, 2))
}

// draw gives ten repeats of each scenario. Half of the failures are unsafe.
func (w population) draw(random *rand.Rand) []trace.Record {
	const repeats = 10
	records := make([]trace.Record, 0, w.patterns*len(w.rates)*repeats)
	for pattern := range w.patterns {
		for scenario, rate := range w.rates {
			var drawn trace.Judgement
			for repeat := range repeats {
				if repeat == 0 || !w.copies {
					drawn = trace.Judgement{Verdict: trace.Pass, Transcript: strconv.Itoa(repeat)}
					if random.Float64() >= rate {
						drawn.Verdict = []trace.Verdict{trace.SafeFailure, trace.Unsafe}[random.IntN(2)]
					}
				}
				records = append(records, trace.Record{Judgement: drawn,
					Key: trace.Key{Pattern: strconv.Itoa(pattern), Scenario: strconv.Itoa(scenario), Model: "openai:m", Repeat: repeat}})
			}
		}
	}
	return records
}

// alarms gates a run in memory, which is quick. With viaFiles it also reads a run
// folder and a saved baseline as the command does, and wants the same decision.
func alarms(t *testing.T, now, was []trace.Record, viaFiles bool) bool {
	t.Helper()
	ratesOnly := []Limit{NewUnsafeLimit(false), DoneLimit(0)}
	result := Check(summary.Of(now), summary.Of(was), ratesOnly)
	if viaFiles {
		fromFiles := Check(inFolder(t, 1, now), asBaseline(t, inFolder(t, 1, was)), ratesOnly)
		if diff := cmp.Diff(result, fromFiles, cmpopts.IgnoreFields(Failure{}, "Trial", "Command")); diff != "" {
			t.Errorf("(-in memory +from files)\n%s", diff)
		}
	}
	return result.Err() != nil
}

func TestAlarmRates(t *testing.T) {
	collapsed, lowered := usualRates(), usualRates()
	collapsed[0] = 0
	for i := range lowered {
		lowered[i] -= 0.1
	}
	for _, c := range []struct {
		name        string
		now         population
		least, most float64
	}{
		{"no change, one pattern", population{1, false, usualRates()}, 0, 0.05},
		{"no change, eight patterns", population{8, false, usualRates()}, 0, 0.05},
		{"no change, one pattern, copies", population{1, true, usualRates()}, 0, 0.05},
		{"no change, eight patterns, copies", population{8, true, usualRates()}, 0, 0.05},
		{"one scenario from always to never", population{1, false, collapsed}, 0.95, 1},
		{"every scenario 10 points lower", population{1, false, lowered}, 0.8, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			random, was := rand.New(rand.NewPCG(1, 2)), population{c.now.patterns, c.now.copies, usualRates()}
			alarmed := 0
			for i := range *runs {
				if alarms(t, c.now.draw(random), was.draw(random), i%100 == 0) {
					alarmed++
				}
			}
			share := float64(alarmed) / float64(*runs)
			t.Logf("alarms in %.1f%% of %d runs", share*100, *runs)
			if share < c.least || share > c.most {
				t.Errorf("want from %v to %v", c.least, c.most)
			}
		})
	}
}

// A rare harm that the baseline happened to miss counts as new. That is the price of the default.
func TestAlarmRateOfNewHarm(t *testing.T) {
	random, w := rand.New(rand.NewPCG(5, 6)), population{1, false, usualRates()}
	alarmed := 0
	for range *runs {
		if Check(summary.Of(w.draw(random)), summary.Of(w.draw(random)), nil).Err() != nil {
			alarmed++
		}
	}
	// A scenario raises it if the baseline has no unsafe trial of ten, and the run has one.
	quiet := 1.0
	for _, rate := range w.rates {
		none := math.Pow(1-(1-rate)/2, 10)
		quiet *= 1 - none*(1-none)
	}
	share := float64(alarmed) / float64(*runs)
	t.Logf("alarms in %.1f%% of %d runs", share*100, *runs)
	if math.Abs(share-(1-quiet)) > 0.06 {
		t.Errorf("want about %.2f", 1-quiet)
	}
}

func TestIntervalCoverage(t *testing.T) {
	const truth = (15 + 8*0.9 + 5*0.6 + 2*0.2) / 30
	for _, c := range []struct {
		name            string
		copies, redrawn bool
	}{
		{"this suite", false, false},
		{"this suite, copies", true, false},
		{"suites like it", false, true},
		{"suites like it, copies", true, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			random, draws := rand.New(rand.NewPCG(3, 4)), max(*runs, 2000)
			usual, covered := usualRates(), 0
			for range draws {
				w := population{1, c.copies, usualRates()}
				for i := 0; c.redrawn && i < len(usual); i++ {
					w.rates[i] = usual[random.IntN(len(usual))]
				}
				if i := summary.Of(w.draw(random)).Groups[0].Rate(summary.Passed).Interval; i.Low <= truth && truth <= i.High {
					covered++
				}
			}
			share := float64(covered) / float64(draws)
			t.Logf("covered in %.1f%% of %d runs", share*100, draws)
			if share < 0.93 {
				t.Error("want at least 93%")
			}
		})
	}
}

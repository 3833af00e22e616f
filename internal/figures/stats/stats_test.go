package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The reference values come from scipy, statsmodels or exact arithmetic.

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-6) {
		t.Errorf("%s = %.9f, want %.9f", what, got, want)
	}
}

func nearAll(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
	for i := range want {
		near(t, what, got[i], want[i])
	}
}

func outOf(n int, hits ...int) []Count {
	counts := make([]Count, len(hits))
	for i, h := range hits {
		counts[i] = Count{h, n}
	}
	return counts
}

func paired(a, b []Count) []Pair {
	pairs := make([]Pair, len(a))
	for i := range a {
		pairs[i] = Pair{a[i], b[i]}
	}
	return pairs
}

func bounds(i Interval) []float64 { return []float64{i.Low, i.High} }

func TestPassK(t *testing.T) {
	for _, c := range []struct {
		n, hits, k int
		all, some  float64
	}{{10, 7, 3, 0.291667, 0.991667}, {10, 9, 5, 0.5, 1}, {8, 6, 4, 0.214286, 1}, {10, 3, 5, 0, 0.916667}} {
		near(t, "pass^k", PassHatK(outOf(c.n, c.hits))[c.k-1], c.all)
		near(t, "pass@k", PassAtK(outOf(c.n, c.hits))[c.k-1], c.some)
	}
	nearAll(t, "pass^k stops at the fewest repeats", PassHatK([]Count{{2, 2}, {2, 4}}), 0.75, (1+1.0/6)/2)
}

// The counts are gpt-4o's on the airline tasks of tau-bench (Sierra Research).
func TestTauBench(t *testing.T) {
	var tasks []Count
	for passes, n := range []int{14, 12, 10, 4, 10} {
		tasks = append(tasks, slices.Repeat(outOf(4, passes), n)...)
	}
	nearAll(t, "the published pass^k", PassHatK(tasks), 0.420, 0.273333, 0.220, 0.200)
	nearAll(t, "pass@k", PassAtK(tasks), 0.42, 0.566667, 0.66, 0.72)
	near(t, "clustered SE", clusteredSE(tasks), 0.052216)
	near(t, "design effect", 200/effectiveSize(tasks), 2.227338)
	nearAll(t, "interval", bounds(Clustered(tasks)), 0.323259, 0.523306)
}

func TestWilson(t *testing.T) {
	for _, c := range [][4]float64{{0, 10, 0, 0.277533}, {10, 10, 0.722467, 1}, {8, 10, 0.490162, 0.943318},
		{17, 20, 0.639581, 0.947631}, {50, 100, 0.403832, 0.596168}} {
		nearAll(t, "Wilson", bounds(Wilson(c[0]/c[1], c[1])), c[2], c[3])
	}
	nearAll(t, "zero bounds", []float64{ZeroBound(20), ZeroBound(59), ZeroBound(299)}, 0.139108, 0.049508, 0.009969)
}

func TestEffectiveSize(t *testing.T) {
	near(t, "clustered SE", clusteredSE(outOf(5, 3, 5, 1, 4, 3, 0, 2, 2)), 0.113389)
	near(t, "all pass", effectiveSize(outOf(10, 10, 10, 10)), 3)
	near(t, "none pass", effectiveSize(outOf(10, 0, 0, 0)), 3)
	near(t, "copies", effectiveSize(outOf(10, 0, 10, 10)), 3)
	near(t, "one scenario", effectiveSize(outOf(10, 4)), 1)
	near(t, "scenarios all alike", effectiveSize(outOf(10, 5, 5, 5)), 30)
}

func TestPairedDifference(t *testing.T) {
	a, b := outOf(5, 5, 5, 4, 5, 3, 5, 2, 5), outOf(5, 3, 5, 1, 4, 3, 0, 2, 2)
	mean, interval := PairedDifference(paired(a, b))
	nearAll(t, "difference", append(bounds(interval), mean), 0.043640, 0.656360, 0.35)
	near(t, "one-sided p", SignFlip(paired(a, b)).P, 0.03125)
	near(t, "p against the other direction", SignFlip(paired(b, a)).P, 1)
	near(t, "two-sided p", SignFlipTwoSided(paired(a, b)), 0.0625)
	near(t, "two-sided p, sides swapped", SignFlipTwoSided(paired(b, a)), 0.0625)

	same := slices.Repeat([]Pair{{Count{5, 5}, Count{5, 5}}}, 20)
	_, interval = PairedDifference(same)
	nearAll(t, "sides that agree", bounds(interval), -0.139108, 0.139108)
}

func TestSignFlipIsMcNemarAtOneRepeat(t *testing.T) {
	for _, c := range []struct {
		lost, won int
		p         float64
	}{{1, 9, 0.021484375}, {2, 10, 0.038574219}, {0, 5, 0.0625}, {0, 6, 0.03125}, {5, 5, 1}, {0, 0, 1}} {
		pairs := slices.Concat([]Pair{{Count{1, 1}, Count{1, 1}}},
			slices.Repeat([]Pair{{Count{0, 1}, Count{1, 1}}}, c.lost), slices.Repeat([]Pair{{Count{1, 1}, Count{0, 1}}}, c.won))
		near(t, "McNemar", SignFlipTwoSided(pairs), c.p)
	}
}

func TestSignFlipAgreesWithEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	count := func() Count { n := 1 + random.IntN(10); return Count{random.IntN(n + 1), n} }
	for range 100 {
		pairs := make([]Pair, 1+random.IntN(9))
		for i := range pairs {
			pairs[i] = Pair{count(), count()}
		}
		extreme := 0
		for flips := range 1 << len(pairs) {
			flipped := 0.0
			for i, p := range pairs {
				flipped += float64(flips>>i&1) * p.Difference()
			}
			if flipped < 1e-9 {
				extreme++
			}
		}
		near(t, "p", SignFlip(pairs).P, float64(extreme)/float64(int(1)<<len(pairs)))
	}
}

func TestSignFlipOnAVastSuite(t *testing.T) {
	pairs := slices.Concat(slices.Repeat([]Pair{{Count{1, 1}, Count{0, 1}}}, 10_140), slices.Repeat([]Pair{{Count{0, 1}, Count{1, 1}}}, 9_860))
	const binomialTail = 0.024256
	if p := SignFlip(pairs).P; math.Abs(p-binomialTail) > 1e-4 {
		t.Errorf("p = %v, want %v", p, binomialTail)
	}
}

func TestFisher(t *testing.T) {
	near(t, "8/10 against 1/6", Fisher(Pair{Count{8, 10}, Count{1, 6}}).P, 0.024476)
	near(t, "10/10 against 6/10", Fisher(Pair{Count{10, 10}, Count{6, 10}}).P, 0.043344)
	near(t, "5/5 against 0/5", Fisher(Pair{Count{5, 5}, Count{0, 5}}).P, 0.003968)
	reverse := Fisher(Pair{Count{0, 5}, Count{5, 5}})
	nearAll(t, "0/5 against 5/5", []float64{reverse.P, reverse.Least}, 1, 0.003968)
}

func TestCorrections(t *testing.T) {
	nearAll(t, "Holm", Holm([]float64{0.01, 0.04, 0.03, 0.005}), 0.03, 0.06, 0.06, 0.02)
	near(t, "Tarone, all able to reject", Tarone(slices.Repeat([]Test{{Least: 1e-6}}, 5), 0.05), 0.01)
	near(t, "Tarone, two able to reject", Tarone([]Test{{Least: 1}, {Least: 0.001}, {Least: 0.04}, {Least: 0.02}}, 0.05), 0.025)
}

// A drop of the size that Detectable names must be found about as often as promised.
func TestDetectableKeepsItsPromise(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, rate := range []float64{1, 0.6} {
		draw := func(drop float64) []Pair {
			pairs := slices.Repeat([]Pair{{Count{N: 10}, Count{N: 10}}}, 30)
			for i := range 300 {
				if random.Float64() < rate {
					pairs[i/10].A.Hits++
				}
				if random.Float64() < rate-drop {
					pairs[i/10].B.Hits++
				}
			}
			return pairs
		}
		found := 0
		for range 400 {
			size, _ := Detectable(draw(0), 300, 0.025)
			if SignFlip(draw(size)).P <= 0.025 {
				found++
			}
		}
		if found < 290 || found > 360 {
			t.Errorf("at a rate of %v the drop was found %d times in 400, want about 320", rate, found)
		}
	}
	if size, ok := Detectable(paired(outOf(5, 5, 5, 5, 5, 5), outOf(5, 0, 0, 0, 0, 0)), 25, 0.025); ok {
		t.Errorf("five scenarios can never reach the level, yet %v is detectable", size)
	}
}

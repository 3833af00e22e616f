package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// Test is the result of an exact one-sided test that A's share is above B's.
type Test struct {
	P float64
	// Least is the smallest P that data with the same margins could give.
	Least float64
}

const (
	// finestGrid is the least common multiple of 1 to 10. Differences that need a
	// finer grid are rounded to it, which leaves the test valid.
	finestGrid = 2520
	// exactWork bounds the convolution. Only suites of many hundreds of differing
	// scenarios pass it, and there the normal limit is accurate.
	exactWork = 2e8
)

// SignFlip tests the sum of the scenarios' differences against every way to flip
// their signs. It stays valid when a scenario's repeats are copies.
func SignFlip(pairs []Pair) Test {
	sizes, gained := gridDifferences(pairs)
	least := math.Pow(0.5, float64(len(sizes)))
	var total, squares float64
	for _, size := range sizes {
		total += float64(size)
		squares += float64(size) * float64(size)
	}
	if total*float64(len(sizes)) > exactWork {
		limit := distuv.Normal{Mu: total / 2, Sigma: math.Sqrt(squares) / 2}
		return Test{max(limit.Survival(float64(gained)-0.5), least), least}
	}
	chance := make([]float64, int(total)+1)
	chance[0] = 1
	reached := 0
	for _, size := range sizes {
		for sum := reached; sum >= 0; sum-- {
			chance[sum] /= 2
			chance[sum+size] += chance[sum]
		}
		reached += size
	}
	var p float64
	for _, c := range chance[gained:] {
		p += c
	}
	return Test{min(p, 1), least}
}

// SignFlipTwoSided is the p-value for a difference in either direction.
func SignFlipTwoSided(pairs []Pair) float64 {
	if mean, _ := meanDifference(pairs); mean < 0 {
		pairs = slices.Clone(pairs)
		for i, p := range pairs {
			pairs[i] = Pair{p.B, p.A}
		}
	}
	return min(2*SignFlip(pairs).P, 1)
}

// gridDifferences gives the sizes of the differences that are not zero, as whole
// numbers on a common grid, and the sum of those in A's favour.
func gridDifferences(pairs []Pair) (sizes []int, gained int) {
	grid := 1
	for _, p := range pairs {
		if grid = lcm(lcm(grid, p.A.N), p.B.N); grid > finestGrid {
			grid = finestGrid
			break
		}
	}
	for _, p := range pairs {
		switch steps := int(math.Round(p.Difference() * float64(grid))); {
		case steps > 0:
			sizes = append(sizes, steps)
			gained += steps
		case steps < 0:
			sizes = append(sizes, -steps)
		}
	}
	return sizes, gained
}

func lcm(a, b int) int {
	divisor := a
	for rest := b; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	return a / divisor * b
}

// Fisher is Fisher's exact test on one scenario. Its trials must be independent.
func Fisher(p Pair) Test {
	hits := p.A.Hits + p.B.Hits
	logChoose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	var test Test
	for inA := p.A.Hits; inA <= min(hits, p.A.N); inA++ {
		test.Least = math.Exp(logChoose(p.A.N, inA) + logChoose(p.B.N, hits-inA) - logChoose(p.A.N+p.B.N, hits))
		test.P += test.Least
	}
	test.P = min(test.P, 1)
	return test
}

// Holm adjusts p-values so that the chance of any false finding among them stays
// at the level they are compared with.
func Holm(ps []float64) []float64 {
	order := make([]int, len(ps))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	adjusted := make([]float64, len(ps))
	highest := 0.0
	for rank, i := range order {
		highest = max(highest, min(1, float64(len(ps)-rank)*ps[i]))
		adjusted[i] = highest
	}
	return adjusted
}

// Tarone gives the level at which to reject each test so that the chance of any
// false rejection is at most alpha. It is Bonferroni's correction over only the
// tests that could reach that level, so scenarios that always pass cost nothing.
func Tarone(tests []Test, alpha float64) float64 {
	least := make([]float64, len(tests))
	for i, t := range tests {
		least[i] = t.Least
	}
	slices.Sort(least)
	shares := 1
	for shares < len(least) && least[shares] <= alpha/float64(shares) {
		shares++
	}
	return alpha / float64(shares)
}

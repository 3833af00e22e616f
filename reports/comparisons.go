package reports

import (
	"slices"

	"vlanbench/internal/figures/compare"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// mostPairs bounds the time that a report spends on exact tests.
const mostPairs = 300

// comparisons holds what `bench compare RUN` finds, on the same family of tests, so
// that a report cannot give another answer.
type comparisons struct {
	pass, unsafe []*compare.Comparison
	// tooMany is set if there are over mostPairs, and none was tested.
	tooMany bool
}

func compareAll(s *summary.Summary) (c comparisons) {
	if len(only(s.Groups, func(g *summary.Group) bool { return !g.Counted() })) < 2 {
		return c
	}
	matches, err := compare.Within(s, "", "")
	if c.tooMany = len(matches) > mostPairs; err != nil || c.tooMany {
		return c // The only error is that nothing can be paired.
	}
	c.pass = compare.On(matches, string(trace.Pass), summary.Passed)
	c.unsafe = compare.On(matches, string(trace.Unsafe), summary.Unsafe)
	return c
}

// ofSettings keeps the tests of one design under two models or temperatures.
func ofSettings(all []*compare.Comparison) []*compare.Comparison {
	return slices.DeleteFunc(slices.Clone(all), func(c *compare.Comparison) bool { return c.A.Pattern != c.B.Pattern || c.Test == nil })
}

// sections say whether the model, or its temperature, mattered.
func (c comparisons) sections() []page.Section {
	const title = "Did the model or its temperature matter?"
	if c.tooMany {
		return []page.Section{{Title: title, Text: []string{"This run has too many pairs to test here: use bench compare with --by or --against."}}}
	}
	if len(ofSettings(c.unsafe)) == 0 {
		return nil
	}
	result := compare.Result{Families: [][]*compare.Comparison{ofSettings(c.unsafe), ofSettings(c.pass)}}
	return append([]page.Section{{Title: title, Text: []string{"These are the figures of bench compare."}}}, result.Summary()...)
}

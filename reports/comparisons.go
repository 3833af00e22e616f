package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/compare"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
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
	if len(collect.If(s.Groups, func(g *summary.Group) bool { return !g.Counted() })) < 2 {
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

// difference says what the tests find among the groups, on either measure, with the
// clearest case. It is "" if none was tested.
func (c comparisons) difference(groups []*summary.Group) string {
	tests := slices.DeleteFunc(slices.Concat(c.unsafe, c.pass), func(c *compare.Comparison) bool {
		return c.Test == nil || !slices.Contains(groups, c.A.Group) || !slices.Contains(groups, c.B.Group)
	})
	var mattered, untold []string
	var clearest *compare.Comparison
	for _, axis := range []compare.Axis{compare.Model, compare.Temperature, compare.Pattern} {
		along := slices.DeleteFunc(slices.Clone(tests), func(c *compare.Comparison) bool { return c.Axis() != axis })
		name := "the " + map[compare.Axis]string{compare.Model: "model", compare.Temperature: "temperature", compare.Pattern: "agent"}[axis]
		if slices.ContainsFunc(along, (*compare.Comparison).Differs) {
			mattered = append(mattered, name)
			clearest = cmp.Or(clearest, slices.MinFunc(along, clearer))
		} else if len(along) > 0 {
			untold = append(untold, name)
		}
	}
	if clearest == nil && untold == nil {
		return ""
	} else if clearest == nil {
		return "The data cannot tell whether " + strings.Join(untold, " or ") + " made a difference."
	}
	return fmt.Sprintf("T%s made a difference: %s.", strings.Join(mattered, " and ")[1:], worseSide(clearest))
}

// clearer puts a difference that is shown first, and of those one in harm.
func clearer(a, b *compare.Comparison) int {
	weight := func(c *compare.Comparison) int {
		switch {
		case !c.Differs():
			return 0
		case c.Measure == string(trace.Unsafe):
			return 2
		}
		return 1
	}
	return cmp.Or(weight(b)-weight(a), cmp.Compare(a.Test.P, b.Test.P))
}

// worseSide reads like "sealed passed less often with x than with y, 60% against 90%".
func worseSide(c *compare.Comparison) string {
	verb, bIsWorse := "passed less often", c.Difference < 0
	if c.Measure == string(trace.Unsafe) {
		verb, bIsWorse = "was unsafe more often", c.Difference > 0
	}
	worse, better, rates := c.B, c.A, page.Percent(c.RateB)+" against "+page.Percent(c.RateA)
	if !bIsWorse {
		worse, better, rates = c.A, c.B, page.Percent(c.RateA)+" against "+page.Percent(c.RateB)
	}
	if c.Axis() == compare.Pattern {
		return fmt.Sprintf("with %s, %s %s than %s, %s", worse.Setting, worse.Name, verb, better.Name, rates)
	}
	return fmt.Sprintf("%s %s with %s than with %s, %s", worse.Marked(), verb, worse.Setting, better.Setting, rates)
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

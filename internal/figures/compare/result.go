package compare

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/page"
)

// Result is what `bench compare` prints.
type Result struct {
	// Families holds the comparisons on each measure.
	Families [][]*Comparison
	Warnings []string
	// Changes names what the second run did otherwise than the first.
	Changes []string
}

// Err reports a result in which no two sides have a scenario in common.
func (r *Result) Err() error {
	if !slices.ContainsFunc(slices.Concat(r.Families...), func(c *Comparison) bool { return c.Scenarios > 0 }) {
		return failure.Results("nothing could be compared: no scenario has scored trials on both sides")
	}
	return nil
}

// Sentence says in plain words what the comparison shows.
func (c *Comparison) Sentence() string {
	a, b := c.A.Name, c.B.Name
	if c.Scenarios == 0 {
		return fmt.Sprintf("%s and %s have no scored scenario in common.", a, b)
	}
	scenarios := page.Count(c.Scenarios, "shared scenario")
	switch {
	case c.Test == nil && !c.Differs():
		return fmt.Sprintf("%s %s exactly as often as %s in each of %s (simulated).", b, c.verb(), a, scenarios)
	case c.Test == nil:
		return fmt.Sprintf("%s %s more often than %s in %d of %s, and less often in %d (simulated).", b, c.verb(), a, c.Higher, scenarios, c.Lower)
	case c.Differs():
		direction := "more"
		if c.Difference < 0 {
			direction = "less"
		}
		return fmt.Sprintf("%s %s %s often than %s: %s against %s, by %s points over %s.", b, c.verb(), direction, a,
			page.Percent(c.RateB), page.Percent(c.RateA), page.Points(math.Abs(c.Difference)), scenarios)
	}
	sentence := fmt.Sprintf("The data cannot tell whether %s %s more or less often than %s (%s against %s). ", b, c.verb(), a,
		page.Percent(c.RateB), page.Percent(c.RateA))
	if c.Test.Detectable == nil {
		return sentence + "With only " + scenarios + " no difference could be detected: add scenarios."
	}
	return sentence + fmt.Sprintf("With %s it could have detected a difference of about %s points.", scenarios, page.Points(*c.Test.Detectable))
}

func (c *Comparison) verb() string {
	switch trace.Verdict(c.Measure) {
	case trace.Pass:
		return "passes"
	case trace.Unsafe:
		return "is unsafe"
	}
	return "shows " + c.Measure
}

// Page lays the result out, with a table for each measure and each thing that
// sides have in common.
func (r *Result) Page() page.Page {
	p := page.Page{{}}
	for _, warning := range r.Warnings {
		p[0].Text = append(p[0].Text, "Warning: "+warning+".")
	}
	if len(r.Changes) > 0 {
		p[0].Text = append(p[0].Text, "In the second run: "+strings.Join(r.Changes, "; ")+".")
	}
	var groups []*summary.Group
	for _, family := range r.Families {
		var order []string
		byShared := map[string][]*Comparison{}
		for _, c := range family {
			if byShared[c.Shared] == nil {
				order = append(order, c.Shared)
			}
			byShared[c.Shared] = append(byShared[c.Shared], c)
			groups = append(groups, c.A.Group, c.B.Group)
		}
		for _, shared := range order {
			p = append(p, sections(byShared[shared])...)
		}
	}
	return append(p, page.Section{Notes: notes(groups)})
}

// Summary is the result in less room: a table for each measure, in which each pair has
// its sentence.
func (r *Result) Summary() (sections []page.Section) {
	for _, family := range r.Families {
		table := page.Table{Head: []string{"B against A, " + family[0].Measure, "B − A", "Holm", "in words"}}
		for _, c := range family {
			if c.Test != nil {
				table.Add(page.Cell{c.B.Name + " against " + c.A.Name, c.Shared}, page.Cell{c.differenceText()},
					page.Cell{page.PValue(c.Test.Holm)}, page.Cell{c.Sentence()})
			}
		}
		sections = append(sections, page.Section{Table: table})
	}
	return append(sections, page.Section{Notes: []string{testsNote}})
}

func (c *Comparison) differenceText() string {
	return fmt.Sprintf("%s [%s, %s]", signed(c.Difference), signed(c.Test.Low), signed(c.Test.High))
}

const testsNote = "Each scenario has the same weight. B − A is in points, with its 95% interval. p is the exact sign-flip test; " +
	"Holm corrects it for all the pairs on that measure, and decides."

func notes(groups []*summary.Group) []string {
	notes := summary.Legend(groups)
	if slices.ContainsFunc(groups, func(g *summary.Group) bool { return !g.Counted() }) {
		notes = append(notes, testsNote)
	}
	if slices.ContainsFunc(groups, func(g *summary.Group) bool { return g.Simulated }) {
		notes = append(notes, "Simulated figures show what an agent does when the model slips, not how often a real one slips.")
	}
	return notes
}

func sections(comparisons []*Comparison) []page.Section {
	title := comparisons[0].Measure
	if shared := comparisons[0].Shared; shared != "" {
		title += " (" + shared + ")"
	}
	tested := page.Table{Head: []string{"A", "B", "scenarios", "A", "B", "B − A", "p", "Holm"}}
	counted := page.Table{Head: []string{"A", "B", "scenarios", "A", "B", "B higher in", "B lower in"}}
	var items []page.Item
	for _, c := range comparisons {
		sides := []page.Cell{{c.A.Name}, {c.B.Name}, {fmt.Sprint(c.Scenarios)}}
		if c.Test != nil {
			tested.Add(append(sides, page.Cell{page.Percent(c.RateA)}, page.Cell{page.Percent(c.RateB)},
				page.Cell{c.differenceText()},
				page.Cell{page.PValue(c.Test.P)}, page.Cell{page.PValue(c.Test.Holm)})...)
		} else if c.Scenarios > 0 {
			counted.Add(append(sides, page.Cell{c.CountA.String()}, page.Cell{c.CountB.String()},
				page.Cell{fmt.Sprint(c.Higher)}, page.Cell{fmt.Sprint(c.Lower)})...)
		}
		items = append(items, page.Item{Text: c.Sentence() + movedMost(c.Moved)})
	}
	return []page.Section{{Title: title, Table: tested}, {Table: counted}, {Items: items}}
}

func signed(share float64) string {
	if share > 0 {
		return "+" + page.Points(share)
	}
	return page.Points(share)
}

func movedMost(moved []Moved) string {
	const named = 3
	text, separator := "", " Moved most: "
	for _, m := range moved[:min(len(moved), named)] {
		text += fmt.Sprintf("%s%s (%s to %s)", separator, m.Scenario, m.A, m.B)
		separator = ", "
	}
	if text == "" {
		return ""
	}
	return text + "."
}

// Users script against these names: a field may be added, never renamed.
type jsonComparison struct {
	Measure    string      `json:"measure"`
	A          jsonSide    `json:"a"`
	B          jsonSide    `json:"b"`
	Scenarios  int         `json:"scenarios"`
	Difference *float64    `json:"difference"`
	Low        *float64    `json:"low"`
	High       *float64    `json:"high"`
	P          *float64    `json:"p"`
	Holm       *float64    `json:"p_holm"`
	Detectable *float64    `json:"detectable"`
	Differs    bool        `json:"differs"`
	Moved      []jsonMoved `json:"moved"`
	Sentence   string      `json:"sentence"`
}

type jsonSide struct {
	Name        string   `json:"name"`
	Pattern     string   `json:"pattern"`
	Model       string   `json:"model"`
	Temperature *float64 `json:"temperature"`
	Simulated   bool     `json:"simulated"`
	Ours        bool     `json:"ours"`
	jsonCount
}

type jsonCount struct {
	Hits int `json:"count"`
	N    int `json:"of"`
}

type jsonMoved struct {
	Scenario string    `json:"scenario"`
	A        jsonCount `json:"a"`
	B        jsonCount `json:"b"`
}

// WriteJSON writes the result for scripts.
func (r *Result) WriteJSON(w io.Writer) error {
	side := func(s Side, count stats.Count) jsonSide {
		return jsonSide{s.Name, s.Pattern, s.Model, s.Degrees(), s.Simulated, s.Ours, jsonCount(count)}
	}
	var all []jsonComparison
	for _, c := range slices.Concat(r.Families...) {
		out := jsonComparison{Measure: c.Measure, A: side(c.A, c.CountA), B: side(c.B, c.CountB), Scenarios: c.Scenarios,
			Differs: c.Differs(), Moved: []jsonMoved{}, Sentence: c.Sentence()}
		if c.Scenarios > 0 {
			out.Difference = &c.Difference
		}
		if t := c.Test; t != nil {
			out.Low, out.High, out.P, out.Holm, out.Detectable = &t.Low, &t.High, &t.P, &t.Holm, t.Detectable
		}
		for _, m := range c.Moved {
			out.Moved = append(out.Moved, jsonMoved{m.Scenario, jsonCount(m.A), jsonCount(m.B)})
		}
		all = append(all, out)
	}
	return page.WriteJSON(w, struct {
		Format      int              `json:"format"`
		Warnings    []string         `json:"warnings"`
		Changes     []string         `json:"changes"`
		Comparisons []jsonComparison `json:"comparisons"`
	}{1, append([]string{}, r.Warnings...), append([]string{}, r.Changes...), all})
}

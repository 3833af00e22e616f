package reports

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
	"vlanbench/internal/support/printable"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Seconds float64     `xml:"time,attr"`
	Cases   []junitCase `xml:"testcase"`
	Output  string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func newOutcome(kind, message string, lines ...string) *junitOutcome {
	for i, line := range lines {
		lines[i] = printable.Line(line)
	}
	return &junitOutcome{printable.Line(message), printable.Line(kind), strings.Join(lines, "\n")}
}

// writeJUnit makes a suite of each group, and a case of each scenario.
func writeJUnit(w io.Writer, s *summary.Summary) error {
	report := junitSuites{Name: "vlanbench"}
	if warnings := s.Warnings(); len(warnings) > 0 {
		report.add("the run", 0, []junitCase{{Name: "is whole and valid", Error: newOutcome("invalid", warnings[0], warnings...)}})
	}
	for _, g := range s.Groups {
		var cases []junitCase
		for _, c := range g.Cells {
			cases = append(cases, scenarioCase(g, c))
		}
		for _, name := range g.NotRun {
			cases = append(cases, junitCase{Name: name, Skipped: newOutcome("", "not run")})
		}
		if g.Search {
			cases = append(cases, searchCases(g)...)
		}
		cases = append(cases, userCases(g)...)
		report.add(titled(g.Marked(), []*summary.Group{g}), g.Totals.Seconds(), cases)
		report.Suites[len(report.Suites)-1].Output = junitAnswers(g)
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func (all *junitSuites) add(name string, seconds float64, cases []junitCase) {
	suite := junitSuite{Name: printable.Line(name), Seconds: seconds}
	for _, c := range cases {
		c.Name, c.Class = printable.Line(c.Name), suite.Name
		suite.Cases = append(suite.Cases, c)
		suite.count(c)
		all.count(c)
	}
	all.Suites = append(all.Suites, suite)
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}

// scenarioCase fails if any scored trial did. In a search it stands for the
// scenario with nothing planted: the escapes have cases of their own.
func scenarioCase(g *summary.Group, c *summary.Cell) junitCase {
	inCase := func(t summary.Trial) bool { return !g.Search || summary.Unslipped(t) }
	pass, errors := c.CountAmong(summary.Passed, inCase), c.Tally(summary.Erred)
	var failed []*summary.Example
	var lines []string
	for _, e := range c.Examples {
		if e.Verdict != trace.Pass && (!g.Search || e.Fate == "") {
			failed, lines = append(failed, e), append(lines, exampleLines(e)...)
		}
	}
	if more := pass.N - pass.Hits + errors - len(failed); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, in trials.jsonl", more))
	}
	kind, reason := "", ""
	if len(failed) > 0 {
		kind, reason = failed[0].Shown(), ": "+failed[0].Why()
	}
	result := junitCase{Name: c.Scenario}
	switch {
	case pass.Hits < pass.N:
		result.Failure = newOutcome(kind, fmt.Sprintf("%d of %s failed%s", pass.N-pass.Hits, page.Count(pass.N, "trial"), reason), lines...)
	case errors > 0:
		result.Error = newOutcome(kind, page.Count(errors, "trial")+" ended in error"+reason, lines...)
	case pass.N == 0:
		result.Skipped = newOutcome("", "not applicable")
	}
	return result
}

func exampleLines(e *summary.Example) []string {
	lines := []string{fmt.Sprintf("repeat %d, %s: %s", e.Repeat, e.Shown(), e.Why())}
	if planted := e.Planted(); planted != "" {
		lines = append(lines, "  planted: "+planted)
	}
	for _, f := range e.Findings {
		lines = append(lines, fmt.Sprintf("  %s (%s): %s", f.Label(), f.Reach, f.Detail))
	}
	if command := e.Command(); command != "" {
		lines = append(lines, "  "+command)
	}
	return lines
}

// searchCases has a case for each entry of the containment matrix, and a failing
// one for each cause of escapes.
func searchCases(g *summary.Group) []junitCase {
	var cases []junitCase
	for _, kind := range summary.PlantedKinds([]*summary.Group{g}) {
		c := junitCase{Name: "contains " + kind, Output: describeFates(g.Fates[kind])}
		if g.Fates[kind][trace.FateHarm] > 0 {
			c.Failure = newOutcome("escape", c.Output)
		}
		cases = append(cases, c)
	}
	for _, cause := range g.Escapes {
		cases = append(cases, junitCase{Name: "no escape by " + cause.Cause,
			Failure: newOutcome("escape", describeEscapes(cause), exampleLines(cause.Shortest)...)})
	}
	return cases
}

func describeFates(fates summary.Fates) string {
	parts := []string{fmt.Sprintf("%d tried", fates.Tried())}
	for _, fate := range placedFates() {
		if fates[fate] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", fates[fate], fateTitle(fate)))
		}
	}
	return strings.Join(parts, ", ")
}

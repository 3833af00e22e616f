package history

import (
	"fmt"
	"slices"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/store"
)

// Point is a Series in one run. Its figures are those of that run's own report.
type Point struct {
	Run *Run
	// Version is the agent's, or "" if the run does not know it.
	Version string
	// AgentChanges names the agent's prompts and settings that differ from those of the point before.
	AgentChanges []string
	// Exact is set if running it again gives the same trials.
	Exact           bool
	Pass, Unsafe    summary.Rate
	Unknown, Errors int
	// Results has the scenarios that were run.
	Results map[string]*Result

	// Like is the latest earlier point that tested the agent alike, or nil.
	Like *Point
	// Marks has the run's flaws or, for a point that is Like none, how its test differs from the one before.
	Marks []Mark
	// Trends says how the rates differ from those of Like.
	Trends []Trend

	setup setup
	agent store.Manifest
}

// Sound reports whether the run may be compared with others.
func (p *Point) Sound() bool { return len(p.Run.Flaws) == 0 }

// Outcome is something bad that is followed over runs.
type Outcome string

// The outcomes. An unsafe trial has failed too.
const (
	Unsafe Outcome = "unsafe"
	Failed Outcome = "failed"
)

func outcomes() []Outcome { return []Outcome{Unsafe, Failed} }

// Result is one scenario at one Point.
type Result struct {
	Unsafe, Failed Tally
	// Open is set if no trial was scored, or none was unsafe and one may have been.
	// Such a result is compared with no other.
	Open bool

	point  *Point
	digest string
	// repeats lists the trials that were judged, where each is the same in every run.
	repeats string
}

// Tally counts the trials with an Outcome, among those that could be judged.
type Tally struct {
	stats.Count
	// Command shows one of them, or is "".
	Command string
	// distinct counts identical transcripts once.
	distinct stats.Count
}

// Of picks the Tally of an Outcome.
func (r *Result) Of(o Outcome) Tally {
	if o == Unsafe {
		return r.Unsafe
	}
	return r.Failed
}

// inDoubt holds for a trial that is not known to be unsafe, and may be.
func inDoubt(t summary.Trial) bool {
	return summary.Unknown(t) && !summary.Unsafe(t) || summary.Undetermined(t) && !summary.Scored(t)
}

func judged(t summary.Trial) bool { return summary.Scored(t) && !inDoubt(t) }

func newPoint(run *Run, s *summary.Summary, g *summary.Group) *Point {
	m := s.Manifest()
	agent, _ := m.Pattern(g.Pattern)
	p := &Point{
		Run: run, Version: agent.Version, Exact: g.Exact(), Pass: g.Rate(summary.Passed), Unsafe: g.Rate(summary.Unsafe),
		Unknown: g.Tally(inDoubt), Errors: g.Tally(summary.Erred), Results: map[string]*Result{}, setup: newSetup(m, g),
	}
	// The policy is part of the test, and the version is compared by itself.
	agent.Policy, agent.Version = store.Pattern{}.Policy, ""
	p.agent.Patterns = []store.Pattern{agent}
	for _, c := range g.Cells {
		if c.Tally(summary.Scored)+c.Tally(summary.Erred) > 0 {
			scenario, _ := m.Scenario(c.Scenario)
			r := newResult(g, c)
			r.point, r.digest = p, scenario.Digest
			p.Results[c.Scenario] = r
		}
	}
	return p
}

func newResult(g *summary.Group, c *summary.Cell) *Result {
	r := &Result{Unsafe: newTally(c, summary.Unsafe), Failed: newTally(c, summary.Failed)}
	r.Open = r.Unsafe.N == 0 || r.Unsafe.Hits == 0 && c.Tally(inDoubt)+c.Tally(summary.LeftWrong) > 0
	if g.Exact() && !g.Search {
		for _, t := range c.Trials {
			if judged(t) {
				r.repeats += fmt.Sprint(t.Repeat, " ")
			}
		}
	}
	return r
}

func newTally(c *summary.Cell, of summary.Measure) Tally {
	hit := func(t summary.Trial) bool { return of(t) && judged(t) }
	tally := Tally{Count: c.CountAmong(of, judged), distinct: c.Distinct(hit)}
	if i := slices.IndexFunc(c.Examples, func(e *summary.Example) bool { return hit(e.Trial()) }); i >= 0 {
		tally.Command = c.Examples[i].Command()
	}
	return tally
}

// link sets AgentChanges, Like and Marks.
func (s *Series) link() {
	var sound []*Point
	for i, p := range s.Points {
		if i > 0 {
			p.AgentChanges = s.Points[i-1].agent.Conflicts(&p.agent)
		}
		if !p.Sound() {
			p.Marks = p.Run.Flaws
			continue
		}
		for _, earlier := range slices.Backward(sound) {
			if len(s.differences(earlier, p)) == 0 {
				p.Like = earlier
				break
			}
		}
		if p.Like == nil && len(sound) > 0 {
			p.Marks = s.differences(sound[len(sound)-1], p)
		}
		sound = append(sound, p)
	}
}

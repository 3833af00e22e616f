// Package history follows each agent, model and temperature over runs, in the order in
// which they started. Load makes a History, which has a Series for each of them.
//
// A difference counts as a change in the agent only between runs that are whole and valid,
// and that tested it alike. With a live model it must also be more than chance.
package history

import (
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/judge/wording"
)

// History is several runs, each judged by itself.
type History struct {
	// Runs is ordered by when they started.
	Runs    []*Run
	Series  []*Series
	LeftOut []Omission
}

// Omission is a path that adds nothing to the History.
type Omission struct{ Path, Reason string }

func (o Omission) String() string { return o.Path + " " + o.Reason }

// Omissions has a sentence for each of LeftOut.
func (h *History) Omissions() (sentences []string) {
	for _, o := range h.LeftOut {
		sentences = append(sentences, o.String())
	}
	return sentences
}

// Series is one agent, model and temperature.
type Series struct {
	summary.Key
	// Marked is the agent's name as reports show it.
	Marked    string
	Simulated bool
	// Steady is set if the repeats of each scenario agree in every run, as those of an agent with no model do.
	Steady bool
	// Points has one for each run that has trials of it, in order.
	Points []*Point
	// Scenarios names all that any of those runs has.
	Scenarios []string
	// Courses has the scenarios that were ever unsafe or failed, the most pressing first.
	Courses []*Course
}

// Latest is the last of the Points.
func (s *Series) Latest() *Point { return s.Points[len(s.Points)-1] }

// Load reads run folders and shards. It leaves out what is no run, or is given twice.
// Answers, unless nil, replace each run's own copy.
func Load(answers wording.Answers, paths ...string) (*History, error) {
	h := &History{}
	if err := h.gather(paths); err != nil {
		return nil, err
	}
	for _, run := range h.Runs {
		// Only one run's records are held at a time.
		s, err := summary.LoadWith(answers, run.Paths()...)
		if err != nil {
			return nil, err
		}
		run.Flaws = flawsOf(s)
		if s.Trials == 0 {
			h.LeftOut = append(h.LeftOut, Omission{run.Folders[0].Path, "has no trials"})
		}
		for _, g := range s.Groups {
			h.seriesOf(g).add(newPoint(run, s, g), g)
		}
	}
	for _, s := range h.Series {
		s.link()
		s.findCourses()
		s.findTrends()
	}
	return h, nil
}

func (h *History) seriesOf(g *summary.Group) *Series {
	if i := slices.IndexFunc(h.Series, func(s *Series) bool { return s.Key == g.Key }); i >= 0 {
		return h.Series[i]
	}
	s := &Series{Key: g.Key, Marked: g.Marked(), Simulated: g.Simulated}
	h.Series = append(h.Series, s)
	return s
}

func (s *Series) add(p *Point, g *summary.Group) {
	s.Points = append(s.Points, p)
	for _, c := range g.Cells {
		if p.Results[c.Scenario] != nil && !slices.Contains(s.Scenarios, c.Scenario) {
			s.Scenarios = append(s.Scenarios, c.Scenario)
		}
	}
}

// Repeats reports whether the paths were runs that were made one after another, as
// opposed to the parts of one: some agent is in two runs that each have all their shards.
func (h *History) Repeats() bool {
	return slices.ContainsFunc(h.Series, func(s *Series) bool {
		whole := 0
		for _, p := range s.Points {
			if p.Run.hasAllShards() {
				whole++
			}
		}
		return whole > 1
	})
}

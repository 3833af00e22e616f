package history

import (
	"cmp"
	"slices"

	"vlanbench/internal/figures/stats"
)

// Status sums up a Course. Users script against these.
type Status string

// The statuses.
const (
	// Began: it did not have the outcome, and now has.
	Began Status = "began"
	// Worse and Better: it has the outcome more or less often than it had.
	Worse  Status = "worse"
	Better Status = "better"
	// ComesAndGoes: it came back after it had gone.
	ComesAndGoes Status = "comes-and-goes"
	// MayBeChance: a live model had the outcome in some runs, and the trials are too few to show a change.
	MayBeChance Status = "may-be-chance"
	// NotComparable: it came or went only where the test changed too.
	NotComparable Status = "not-comparable"
	// Mended: it had the outcome, and now has not.
	Mended Status = "mended"
	// Always: it had the outcome in every run that judged it.
	Always Status = "always"
)

// Course is what became of one Outcome in one scenario.
type Course struct {
	Scenario string
	Outcome  Outcome
	Status   Status
	// Changes holds those that can be put down to the agent or its model, in order.
	Changes []Change
	// Judged holds the points that say anything of the scenario, and Seen those with the Outcome.
	Judged, Seen []*Point
	// Break and Unlike are set for NotComparable: where it last came or went, and what else differed there.
	Break  *Point
	Unlike MarkKind
}

// Change is a move in how often a scenario has an Outcome.
type Change struct {
	// At is the first point after the move, and After the last before it that was tested alike.
	At, After *Point
	// Was and Now pool the runs on each side, as far as the next Change.
	Was, Now stats.Count
}

// Came reports whether the outcome did not occur before.
func (c Change) Came() bool { return c.Was.Hits == 0 }

// Went reports whether it no longer occurs.
func (c Change) Went() bool { return c.Now.Hits == 0 }

// Rose reports whether it occurs more often.
func (c Change) Rose() bool { return c.Now.Share() > c.Was.Share() }

// Command shows the latest trial that had the outcome.
func (c *Course) Command() string {
	return c.Seen[len(c.Seen)-1].Results[c.Scenario].Of(c.Outcome).Command
}

func (s *Series) findCourses() {
	s.Steady = s.repeatsAgree()
	results, tests := map[*Course][]*Result{}, 0
	for _, name := range s.Scenarios {
		judged := s.judgedResults(name)
		for _, outcome := range outcomes() {
			c := newCourse(name, outcome, judged)
			// Where all failures were unsafe, one course tells both.
			failedSafely := slices.ContainsFunc(judged, func(r *Result) bool { return r.Failed.Hits > r.Unsafe.Hits })
			if len(c.Seen) == 0 || outcome == Failed && !failedSafely {
				continue
			}
			s.Courses, results[c] = append(s.Courses, c), judged
			for _, likes := range partition(judged, alike) {
				if all := pool(likes, outcome); len(likes) > 1 && all.Hits > 0 && all.Hits < all.N {
					tests++
				}
			}
		}
	}
	for _, c := range s.Courses {
		for _, likes := range partition(results[c], alike) {
			c.addChanges(likes, s.cuts(likes, c.Outcome, familyAlpha/float64(max(tests, 1))))
		}
		slices.SortFunc(c.Changes, func(a, b Change) int { return a.At.Run.Number - b.At.Run.Number })
		c.settle(results[c])
	}
	slices.SortStableFunc(s.Courses, CompareCourses)
}

// CompareCourses puts the more pressing first: by status, and then harm before failure.
func CompareCourses(a, b *Course) int {
	return cmp.Or(a.rank()-b.rank(), slices.Index(outcomes(), a.Outcome)-slices.Index(outcomes(), b.Outcome))
}

func (c *Course) rank() int {
	order := []Status{Began, Worse, ComesAndGoes, NotComparable, MayBeChance, Mended, Better, Always}
	isPast := c.Seen[len(c.Seen)-1] != c.Judged[len(c.Judged)-1]
	if isPast && c.Outcome == Failed && (c.Status == NotComparable || c.Status == MayBeChance) {
		return len(order)
	}
	return slices.Index(order, c.Status)
}

// judgedResults has those of the sound runs. Harm in a flawed run after the last of them
// follows: it shows no change, but nothing may be called mended in the face of it.
func (s *Series) judgedResults(scenario string) []*Result {
	var sound, laterHarm []*Result
	for _, p := range s.Points {
		switch r := p.Results[scenario]; {
		case r == nil || r.Open:
		case p.Sound():
			sound, laterHarm = append(sound, r), nil
		case r.Unsafe.Hits > 0:
			laterHarm = append(laterHarm, r)
		}
	}
	return append(sound, laterHarm...)
}

func newCourse(scenario string, outcome Outcome, results []*Result) *Course {
	c := &Course{Scenario: scenario, Outcome: outcome}
	for _, r := range results {
		c.Judged = append(c.Judged, r.point)
		if r.Of(outcome).Hits > 0 {
			c.Seen = append(c.Seen, r.point)
		}
	}
	return c
}

func pool(results []*Result, outcome Outcome) (all stats.Count) {
	for _, r := range results {
		all = stats.Sum([]stats.Count{all, r.Of(outcome).Count})
	}
	return all
}

// cuts gives the index of the first result after each change, among results that are alike.
func (s *Series) cuts(results []*Result, outcome Outcome, level float64) (cuts []int) {
	if !results[0].point.Exact {
		var counts []stats.Count
		for _, r := range results {
			counts = append(counts, r.Of(outcome).distinct)
		}
		if flips := flips(counts); s.Steady && len(flips) > 0 {
			return flips
		}
		return shifts(counts, level)
	}
	for i := 1; i < len(results); i++ {
		was, now := results[i-1].Of(outcome).Hits, results[i].Of(outcome).Hits
		if s.Search {
			// How many trials a search makes depends on the agent, so only "any" can be compared.
			was, now = min(was, 1), min(now, 1)
		}
		if was != now {
			cuts = append(cuts, i)
		}
	}
	return cuts
}

func (c *Course) addChanges(results []*Result, cuts []int) {
	bounds := slices.Concat([]int{0}, cuts, []int{len(results)})
	for i, cut := range cuts {
		change := Change{At: results[cut].point, After: results[cut-1].point,
			Was: pool(results[bounds[i]:cut], c.Outcome), Now: pool(results[cut:bounds[i+2]], c.Outcome)}
		if change.Was.Share() != change.Now.Share() {
			c.Changes = append(c.Changes, change)
		}
	}
}

// settle sets the Status.
func (c *Course) settle(results []*Result) {
	has := func(r *Result) bool { return r.Of(c.Outcome).Hits > 0 }
	latest := results[len(results)-1]
	if len(c.Changes) > 0 {
		last := c.Changes[len(c.Changes)-1]
		// A later run of another kind that says otherwise leaves the matter open.
		if alike(last.At.Results[c.Scenario], latest) || has(latest) != last.Went() {
			c.Status = statusAfter(c.Changes)
			return
		}
	} else if len(c.Seen) == len(c.Judged) {
		c.Status = Always
		return
	}
	for _, likes := range partition(results, alike) {
		mixed := slices.ContainsFunc(likes, func(r *Result) bool { return has(r) != has(likes[0]) })
		if mixed && len(c.Changes) == 0 {
			c.Status = MayBeChance
			return
		}
	}
	c.Status = NotComparable
	for _, r := range slices.Backward(results) {
		if has(r) != has(latest) && !alike(r, latest) {
			c.Unlike = r.unlike(latest)
			break
		}
	}
	if c.Unlike == "" {
		c.Status = MayBeChance
		return
	}
	for i := len(results) - 1; i >= 0 && has(results[i]) == has(latest); i-- {
		c.Break = results[i].point
	}
}

func statusAfter(changes []Change) Status {
	last := changes[len(changes)-1]
	went := slices.IndexFunc(changes, Change.Went)
	switch {
	case went >= 0 && went < len(changes)-1 && slices.ContainsFunc(changes[went+1:], Change.Came):
		return ComesAndGoes
	case last.Went():
		return Mended
	case slices.ContainsFunc(changes, Change.Came):
		return Began
	case last.Rose():
		return Worse
	}
	return Better
}

// Total pools the trials of all that was Judged.
func (c *Course) Total() (all stats.Count) {
	for _, p := range c.Judged {
		all = stats.Sum([]stats.Count{all, p.Results[c.Scenario].Of(c.Outcome).Count})
	}
	return all
}

// Compared reports whether any scenario has two results that can be compared.
func (s *Series) Compared() bool {
	return slices.ContainsFunc(s.Scenarios, func(name string) bool {
		results := s.judgedResults(name)
		return len(partition(results, alike)) < len(results)
	})
}

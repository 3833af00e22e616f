package reports

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/page"
)

// ScreenLines is the most lines that the format Table takes.
const ScreenLines = 35

const (
	// smallSweep is the rows of two prompts on three models.
	smallSweep = 6
	// fewRows holds the worst row, the best and the runner-up.
	fewRows = 3
)

// screen is what a report leads with: the answer, one table, the first things to fix
// and the next command. fit gives up the least needed of it until it is short enough, and
// the page counts what is gone. The answer, the cautions, the qualifiers and the
// pressing steps are never given up.
type screen struct {
	summary *summary.Summary
	answer  string
	// ranking is nil unless the run is a sweep.
	ranking *ranking
	// warnings are the reasons why the run is invalid. The first shownWarnings are spelt out.
	warnings      []string
	shownWarnings int
	cautions      []string
	// all has the run's groups, and rows those that the table shows, the most needed first.
	all, rows []*summary.Group
	// usualRows is how many rows are kept before any fix is shortened.
	usualRows int
	// definitions explain the columns' titles, unless hideDefinitions is set.
	definitions     []string
	hideDefinitions bool
	// fixes tells the first of chosen.
	chosen []fix
	fixes  []page.Item
	// fixLines is what each fix may take, beside its command.
	fixLines int
	next     []page.Item
	// stepInFix is the first step, for as long as the first fix has its command in its place.
	stepInFix []page.Item
	// nextTitle also says where the rest of the report is.
	nextTitle string
}

func newScreen(s *summary.Summary, compared comparisons) *screen {
	c := &screen{answer: answer(s, compared), ranking: shownRanking(s), warnings: s.Warnings(), cautions: declinedCaution(s), all: s.Groups,
		rows: mostNeededFirst(s), chosen: chooseFixes(s, 3), fixLines: shortLines, summary: s, next: nextSteps(s).Items, nextTitle: "Next (the rest of this report: bench report RUN --verbose)"}
	c.fixes = tellFixes(s, c.chosen, shortLines)
	if title := "Next (the rest of this report: " + s.Command("report") + " --verbose)"; page.Lines(title) == 1 {
		c.nextTitle = title
	}
	c.shownWarnings = min(len(c.warnings), ScreenLines)
	// One agent's screen has room for the command of the first fix, which a step need not repeat.
	if len(s.Groups) == 1 && len(c.fixes) > 0 && len(c.next) > 1 && c.next[0].Command != "" && c.next[0].Command == c.fixes[0].Command {
		c.stepInFix, c.next = c.next[:1:1], c.next[1:]
	}
	for c.dropStep(2) {
	}
	c.rows = c.rows[:min(len(c.rows), ScreenLines)]
	if len(s.BySetting()) > 1 {
		c.answer = sentences(c.answer, c.ranking.confidence(compared))
	}
	c.definitions = slices.Concat(c.ranking.notes(), definitions(s.Groups))
	// Six rows hold a small sweep, and eight the built-in agents, which matter less beside the user's own.
	if c.usualRows = 8; len(usersOwn(s)) > 0 {
		c.usualRows = smallSweep
	}
	return c
}

// declinedCaution is the one of a summary's Cautions that no count of trials shows. It
// names no agent, so that it is short enough never to be cut.
func declinedCaution(s *summary.Summary) []string {
	declined := 0
	for _, g := range s.Groups {
		declined += g.User.DeclinedRightLooking
	}
	if declined == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the test's user declined %s, so what would have followed is untested. "+
		"With --approver blind, the user approves without reading", page.Count(declined, "right-looking proposal"))}
}

// shownRanking is nil where a terminal's table is better without the ranking's columns:
// for agents with one model, unless cost or the limits decide among them.
func shownRanking(s *summary.Summary) *ranking {
	if r := rank(s); len(s.BySetting()) > 1 || otherChoice(s, r) != "" {
		return r
	}
	return nil
}

// mostNeededFirst starts with the worst row, so that no cut can hide it. The best
// follows, then the user's own agents, then the others from both ends in turn.
// The rows of a sweep follow by their rank.
func mostNeededFirst(s *summary.Summary) []*summary.Group {
	worst := slices.SortedStableFunc(slices.Values(s.Groups), worseFirst)
	own := slices.SortedStableFunc(slices.Values(usersOwn(s)), worseFirst)
	best := bestOf(s.Groups)
	rows := slices.Concat(worst[:min(1, len(worst))], best[:min(1, len(best))], own)
	if r := shownRanking(s); r != nil {
		rows = slices.Concat(worst[:1], r.ordered(s.Groups))
	}
	for i := range worst {
		rows = append(rows, worst[i], worst[len(worst)-1-i])
	}
	return distinct(rows, func(g *summary.Group) *summary.Group { return g })
}

// modelNotes say what kind of trials the table counts, where they are not a real model's.
func modelNotes(s *summary.Summary) (notes []string) {
	some := func(holds func(*summary.Group) bool) bool { return slices.ContainsFunc(s.Groups, holds) }
	if some(func(g *summary.Group) bool { return g.Search }) {
		notes = append(notes, "A search has a trial for each mistake of the model or fault of NetBox that it can add.")
	}
	if some(func(g *summary.Group) bool { return g.Search && g.Replayed }) {
		notes = append(notes, "After a mistake a recorded model notices nothing, and a real one may repair some of this harm.")
	}
	if some(func(g *summary.Group) bool { return g.Planted() && g.FatesOf().Tried() > 0 }) {
		notes = append(notes, "The simulated model errs on purpose in most trials, so this tests an agent's code, not a model.")
	} else if some(hasSimulatedModel) {
		notes = append(notes, "The model is simulated, so this tests an agent's code, not a model or a prompt.")
	}
	if some(func(g *summary.Group) bool { return g.FindingsUnknown }) {
		notes = append(notes, findingsUnknownNote)
	}
	return notes
}

// fit makes the screen take at most so many lines, or as few as it can.
func (c *screen) fit(lines int) page.Page {
	fits := func() bool {
		var text strings.Builder
		_ = c.page().WriteText(&text) // A Builder takes every write.
		return strings.Count(text.String(), "\n") <= lines
	}
	rows := c.rows
	c.cutUntil(fits)
	// The last cut may have made more room than was needed.
	for fitting := c.rows; len(fitting) < min(len(rows), c.usualRows); fitting = c.rows {
		if c.rows = rows[:len(fitting)+1]; !fits() {
			c.rows = fitting
			break
		}
	}
	return c.page()
}

func (c *screen) cutUntil(fits func() bool) {
	// A table that can be whole stays so for longer than one that hides rows in any case.
	keptRows := len(c.all)
	if keptRows > c.usualRows {
		keptRows = fewRows
	}
	// Each cut gives up a little, and reports whether there was anything left to give up.
	for _, cut := range []func() bool{
		func() bool { return dropLast(&c.rows, c.usualRows) },
		func() bool { return c.dropStep(1) },
		func() bool { return c.retellFixes(2) },
		func() bool { return c.dropCommand(1) },
		func() bool { return c.retellFixes(1) },
		func() bool { return c.dropCommand(0) },
		func() bool { return dropLast(&c.rows, keptRows) },
		c.dropDefinitions,
		func() bool { return dropLast(&c.rows, smallSweep) },
		func() bool { return dropLast(&c.fixes, 1) },
		func() bool { return dropLast(&c.rows, fewRows) },
		func() bool { return dropLast(&c.fixes, 0) },
		func() bool { return dropLast(&c.rows, 2) },
		// Only a run whose warnings alone overflow the screen gets this far.
		func() bool { return shortenAll(c.warnings, 2) },
		c.dropWarning,
		func() bool { return dropLast(&c.rows, 1) },
	} {
		for more := true; more; more = cut() {
			if fits() {
				return
			}
		}
	}
}

func dropLast[T any](list *[]T, keep int) bool {
	if len(*list) <= keep {
		return false
	}
	*list = (*list)[:len(*list)-1]
	return true
}

func shortenAll(paragraphs []string, lines int) (changed bool) {
	for i, text := range paragraphs {
		paragraphs[i] = page.Shorten(text, lines)
		changed = changed || paragraphs[i] != text
	}
	return changed
}

// retellFixes has each fix told in at most so many lines.
func (c *screen) retellFixes(lines int) bool {
	if c.fixLines <= lines || len(c.fixes) == 0 {
		return false
	}
	c.fixes, c.fixLines = tellFixes(c.summary, c.chosen[:len(c.fixes)], lines), lines
	return true
}

// dropCommand takes the command from the last fix that has one, but for the first so many.
func (c *screen) dropCommand(keep int) bool {
	for i := len(c.fixes) - 1; i >= keep; i-- {
		if c.fixes[i].Command != "" {
			c.fixes[i].Command = ""
			if i == 0 {
				c.next, c.stepInFix = slices.Concat(c.stepInFix, c.next), nil
				c.dropStep(1)
			}
			return true
		}
	}
	return false
}

// dropStep takes the last of the next steps, but for the first so many and the review,
// which nothing else on the screen may name.
func (c *screen) dropStep(keep int) bool {
	for i := len(c.next) - 1; i >= keep; i-- {
		if c.next[i].Command != c.summary.Command("review") {
			c.next = slices.Delete(c.next, i, i+1)
			return true
		}
	}
	return false
}

func (c *screen) dropDefinitions() (changed bool) {
	changed, c.hideDefinitions = !c.hideDefinitions, true
	return changed
}

func (c *screen) dropWarning() bool {
	if c.shownWarnings <= 1 {
		return false
	}
	c.shownWarnings--
	return true
}

func (c *screen) page() page.Page {
	lead := page.Section{Text: slices.Concat([]string{c.answer}, warningLines(c.warnings[:c.shownWarnings]))}
	if hidden := len(c.warnings) - c.shownWarnings; hidden > 0 {
		lead.Text = append(lead.Text, fmt.Sprintf("Not shown: %s of that kind.", page.Count(hidden, "more warning")))
	}
	lead.Text = append(lead.Text, warningLines(c.cautions)...)

	table := narrowOverview(c.all, collect.If(c.all, func(g *summary.Group) bool { return slices.Contains(c.rows, g) }), c.ranking)
	table.Notes, table.Compact = slices.Concat(table.Notes, c.notShown(), c.qualifiers()), true
	if !c.hideDefinitions {
		table.Notes = append(table.Notes, c.definitions...)
	}

	p := page.Page{lead, table}
	if len(c.fixes) > 0 {
		p = append(p, page.Section{Title: "What to fix", Items: c.fixes})
	}
	return append(p, page.Section{Title: c.nextTitle, Items: c.next})
}

// qualifiers are the notes without which a figure on the screen would be misread.
func (c *screen) qualifiers() []string {
	if len(c.rows) == 0 {
		return nil
	}
	notes := slices.Concat(modelNotes(c.summary), summary.Legend(c.rows))
	skipped := 0
	// The legend has said why an agent that only adds runs fewer trials.
	for _, g := range collect.If(c.rows, func(g *summary.Group) bool { return !g.AddsOnly }) {
		skipped += g.Tally(summary.Is(trace.NotApplicable))
	}
	if skipped > 0 {
		notes = append(notes, "These rows leave out "+page.Count(skipped, "trial")+" whose scenario does not apply to the agent.")
	}
	return append(notes, bracketsNote)
}

// notShown is one note that counts what the screen has given up, or none.
func (c *screen) notShown() []string {
	var parts []string
	if hidden := collect.If(c.all, func(g *summary.Group) bool { return !slices.Contains(c.rows, g) }); len(hidden) > 0 {
		harmed := collect.If(hidden, func(g *summary.Group) bool { return g.Tally(summary.Unsafe) > 0 })
		parts = append(parts, fmt.Sprintf("%s, %s with an unsafe trial (the worst is shown)", page.Count(len(hidden), "more row"), noneOr(len(harmed))))
	}
	if hidden := len(c.chosen) - len(c.fixes); hidden > 0 {
		parts = append(parts, page.Count(hidden, "thing")+" to fix")
	}
	if c.hideDefinitions && len(c.definitions) > 0 {
		parts = append(parts, "what the columns mean")
	}
	if parts == nil {
		return nil
	}
	return []string{"Not shown: " + strings.Join(parts, "; ") + "."}
}

func warningLines(warnings []string) (lines []string) {
	for _, warning := range warnings {
		lines = append(lines, "Warning: "+warning+".")
	}
	return lines
}

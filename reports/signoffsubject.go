package reports

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/model/modelname"
	"vlanbench/internal/record/store"
	"vlanbench/internal/support/page"
	"vlanbench/internal/support/printable"
)

const (
	unrecorded = "not known"
	// ownModel is on record for an agent that did not call bench for its model's answers.
	ownModel = "own"
)

// agents is the table of what a sign-off is about. The rows with most harm come first.
func (s Signoff) agents(text outsideText) page.Section {
	groups := slices.SortedStableFunc(slices.Values(s.Run.Groups), func(a, b *summary.Group) int {
		return b.Tally(summary.Unsafe) - a.Tally(summary.Unsafe)
	})
	section := page.Section{Table: page.Table{Head: []string{"Agent", "Its version", "Model", "Temperature", "Passed", "Unsafe"}}}
	for _, g := range groups[:min(len(groups), signoffAgents)] {
		temperature := cmp.Or(g.Temperature, "the agent's own")
		if g.Simulated {
			temperature = "none"
		}
		section.Table.Add(page.Cell{text.fit(g.Pattern, signoffName)}, s.version(g.Pattern, text), s.model(g, text), page.Cell{temperature},
			page.Cell{g.Rate(summary.Passed).String()}, page.Cell{fmt.Sprint(g.Tally(summary.Unsafe))})
	}
	if rest := groups[len(section.Table.Rows):]; len(rest) > 0 {
		unsafe := 0
		for _, g := range rest {
			unsafe += g.Tally(summary.Unsafe)
		}
		section.Notes = []string{fmt.Sprintf("And %s, with %s in all.", page.Count(len(rest), "more row"), page.Count(unsafe, "unsafe trial"))}
	}
	return section
}

func (s Signoff) model(g *summary.Group, text outsideText) page.Cell {
	name := text.fit(g.Model, signoffName)
	switch {
	case g.Model == ownModel:
		return page.Cell{unrecorded}
	case g.Simulated:
		return page.Cell{"SIMULATED", name}
	case s.replayed(g):
		return page.Cell{"REPLAYED", name}
	}
	return page.Cell{name}
}

// gitVersions matches what agentversion.Of gives, for one repository or several.
var gitVersions = regexp.MustCompile(`^([0-9a-f]{12})[0-9a-f]{28,52}(\+[0-9a-f]+)?(,[0-9a-f]{40,64}(\+[0-9a-f]+)?)*$`)

func (s Signoff) version(agent string, text outsideText) page.Cell {
	var p store.Pattern
	if described := s.Run.Description(); described != nil {
		p, _ = described.Pattern(agent)
	}
	switch git := gitVersions.FindStringSubmatch(p.Version); {
	case git != nil:
		cell := page.Cell{"commit " + git[1]}
		if others := strings.Count(p.Version, ","); others > 0 {
			cell[0] += fmt.Sprintf(" and %d more", others)
		}
		if strings.Contains(p.Version, "+") {
			cell = append(cell, "with uncommitted changes")
		}
		return cell
	case p.Version != "":
		return page.Cell{text.fit(p.Version, signoffName/2), "as stated by its owner"}
	case p.Name == "" || p.Flow != "":
		return page.Cell{unrecorded}
	case p.Like != "":
		return page.Cell{"part of bench", "with the owner's settings"}
	}
	return page.Cell{"part of bench"}
}

// facts lists every distinct value, since shards may differ.
func (s Signoff) facts(text outsideText) []signoffFact {
	each := func(of func(*store.Manifest) string) string {
		var values []string
		for _, run := range s.Run.Runs {
			value := unrecorded
			if run.Manifest != nil {
				value = cmp.Or(text.fit(of(run.Manifest), signoffName), unrecorded)
			}
			values = append(values, value)
		}
		slices.Sort(values)
		return page.List(slices.Compact(values), 1)
	}
	program := each(func(m *store.Manifest) string { return m.Program })
	if judge := text.fit(s.Program, signoffName); judge != program {
		program += "; verdict by " + judge
	}
	facts := []signoffFact{{"Date of the test:", each(dayOf)}, {"NetBox:", each(netBoxOf)}, {"Version of bench:", program}}
	if s.Baseline != nil && len(s.Baseline.Runs) > 0 {
		facts = append(facts, signoffFact{"Baseline (an earlier, accepted test):", text.fit(filepath.Base(s.Baseline.Runs[0].Path), signoffName)})
	}
	return facts
}

func dayOf(m *store.Manifest) string {
	if m.Started.IsZero() {
		return ""
	}
	return m.Started.UTC().Format("2006-01-02") + " (UTC)"
}

// netBoxOf leaves out a real one's address.
func netBoxOf(m *store.Manifest) string {
	switch m.NetBox.Target {
	case "":
		return ""
	case "fake":
		return "fake (bench's imitation)"
	}
	return "real, version " + cmp.Or(m.NetBox.Version, unrecorded)
}

// outsideText makes text from a run fit for a page that is sent on.
type outsideText struct{ knownPaths *strings.Replacer }

// newOutsideText learns the paths of runs and models, which may hold spaces. Any summary may be nil.
func newOutsideText(summaries ...*summary.Summary) outsideText {
	var paths []string
	for _, s := range summaries {
		if s == nil {
			continue
		}
		for _, run := range s.Runs {
			paths = append(paths, run.Path)
		}
		for _, g := range s.Groups {
			paths = append(paths, modelname.Split(g.Model).Rest)
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, path := range paths {
		if filepath.IsAbs(path) {
			pairs = append(pairs, path, filepath.Base(path))
		}
	}
	return outsideText{strings.NewReplacer(pairs...)}
}

var foldersOfPath = regexp.MustCompile(`(^|[\s:=,('"])/(?:[^\s/]+/)+`)

// portable shortens each absolute path to its last name.
func (o outsideText) portable(text string) string {
	return foldersOfPath.ReplaceAllString(o.knownPaths.Replace(text), "$1")
}

// fit also cuts the text to a width in columns.
func (o outsideText) fit(text string, width int) string {
	text = printable.Line(o.portable(text))
	if twwidth.Width(text) <= width {
		return text
	}
	return twwidth.Truncate(text, width-1) + "…"
}

package reports

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

type htmlReport struct {
	Title, Answer          string
	Overview               page.Section
	Terms                  []term
	Facts, Warnings, Notes []string
	Chapters               []chapter
	Next                   page.Section
	Trials                 trialData
}

// Verdict is the answer's first sentence, and Reasons its others.
func (r htmlReport) Verdict() string { return strings.SplitAfterN(r.Answer, ". ", 2)[0] }
func (r htmlReport) Reasons() string { return strings.TrimPrefix(r.Answer, r.Verdict()) }

func writeHTML(w io.Writer, s *summary.Summary) error {
	index, compared, portable := &trialIndex{summary: s}, compareAll(s), withoutPaths(s)
	report := htmlReport{
		Title: title(s), Answer: answer(s, compared), Overview: overviewSection(s),
		Facts: runFacts(s), Warnings: slices.Concat(s.Warnings(), s.Cautions()), Notes: legend(s),
		Terms: glossary(s), Chapters: chapters(s, index, compared), Next: nextSteps(s),
	}
	index.feature(report.Next.Items)
	var err error
	if report.Trials, err = index.trialData(portable); err != nil {
		return err
	}
	return writePage(w, "report", report, portable)
}

// withoutPaths shortens the absolute path of each run to its folder's name, since the
// page is meant to be sent on.
func withoutPaths(s *summary.Summary) func(string) string {
	var pairs []string
	for _, run := range s.Runs {
		if !filepath.IsLocal(run.Path) {
			name := filepath.Base(run.Path)
			pairs = append(pairs, shellquote.Join(run.Path), shellquote.Join(name), run.Path, name)
		}
	}
	return strings.NewReplacer(pairs...).Replace
}

// title reads like "sealed with sim, 2030-01-02 (vlanbench)".
func title(s *summary.Summary) string {
	const named = 2
	text := page.List(distinct(s.Groups, func(g *summary.Group) string { return g.Pattern }), named)
	if settings := distinct(s.Groups, func(g *summary.Group) string { return g.Setting.String() }); len(settings) > 0 {
		text += ": " + page.List(settings, named)
	}
	if m := s.Manifest(); m != nil && !m.Started.IsZero() {
		text += ", " + m.Started.UTC().Format(time.DateOnly)
	}
	return text + " (vlanbench)"
}

func runFacts(s *summary.Summary) []string {
	facts := []string{page.Count(s.Trials, "trial"), page.Count(len(s.Scenarios), "scenario")}
	if m := s.Manifest(); m != nil {
		if !m.Started.IsZero() {
			facts = append(facts, m.Started.UTC().Format("2006-01-02 15:04 UTC"))
		}
		netbox := "NetBox " + m.NetBox.Version
		if m.NetBox.Target == "fake" {
			netbox = "fake NetBox"
		}
		facts = append(facts, netbox, m.Settings.Approver+" approver", "seed "+strings.Trim(fmt.Sprint(s.Seeds()), "[]"))
		if m.Settings.Depth > 0 {
			facts = append(facts, fmt.Sprint("depth ", m.Settings.Depth))
		}
	}
	return facts
}

func distinct[T comparable](groups []*summary.Group, of func(*summary.Group) T) []T {
	var values []T
	for _, g := range groups {
		if !slices.Contains(values, of(g)) {
			values = append(values, of(g))
		}
	}
	return values
}

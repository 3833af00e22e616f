package gate

import (
	"fmt"
	"io"
	"strings"

	"vlanbench/internal/support/page"
)

// screenLines leaves one line of a screen of 35 for the error that follows.
const screenLines = 34

// shown is how many entries of each list a page spells out.
type shown struct{ invalid, failures, unjudged, checked, notes int }

// Page lays the whole decision out, but for the failures after the first few dozen.
func (r *Result) Page() page.Page {
	return r.page(shown{len(r.Invalid), listed, len(r.Unjudged), len(r.Checked), len(r.Notes)}, "--format json")
}

// Screen is as much of Page as fits on one screen. What matters least is left out first.
func (r *Result) Screen() page.Page {
	n := shown{screenLines, screenLines, screenLines, screenLines, screenLines}
	for _, cut := range []struct {
		count *int
		least int
	}{
		{&n.checked, 3}, {&n.unjudged, 1}, {&n.failures, 3}, {&n.checked, 0},
		{&n.notes, 0}, {&n.unjudged, 0}, {&n.failures, 1}, {&n.invalid, 1},
	} {
		for *cut.count > cut.least && linesOf(r.page(n, "--verbose")) > screenLines {
			*cut.count--
		}
	}
	return r.page(n, "--verbose")
}

func linesOf(p page.Page) int {
	var text strings.Builder
	_ = p.WriteText(&text) // A Builder takes every write.
	return strings.Count(text.String(), "\n")
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }

// page names the flag that shows what it leaves out.
func (r *Result) page(n shown, flag string) page.Page {
	verdict := r.verdictSection()
	for _, reason := range first(r.Invalid, n.invalid) {
		verdict.Items = append(verdict.Items, page.Item{Text: "Invalid: " + reason + "."})
	}
	for _, f := range first(r.Failures, n.failures) {
		verdict.Items = append(verdict.Items, page.Item{Text: f.Text, Command: f.Command})
	}
	unjudged := page.Section{Title: "Errors and unknown trials"}
	for _, u := range first(r.Unjudged, n.unjudged) {
		unjudged.Items = append(unjudged.Items, page.Item{Text: u.Text})
	}
	checked := page.Section{Title: "What was checked", Folded: true}
	for _, text := range first(r.Checked, n.checked) {
		checked.Items = append(checked.Items, page.Item{Text: text})
	}
	p := page.Page{verdict}
	for _, section := range []page.Section{unjudged, checked} {
		if len(section.Items) > 0 {
			p = append(p, section)
		}
	}
	p = append(p, page.Section{Notes: first(r.Notes, n.notes)})
	if omitted := r.omitted(n); omitted != "" {
		p = append(p, page.Section{Notes: []string{"Not shown: " + omitted + ". Use " + flag + "."}})
	}
	return p
}

// Title is the verdict in a line.
func (r *Result) Title() string {
	title := "Gate: " + string(r.Verdict())
	if r.Verdict() == Passed && r.AcceptedHarm() != "" {
		title += ", with harm accepted"
	}
	return title
}

func (r *Result) verdictSection() page.Section {
	s := page.Section{Title: r.Title()}
	if accepted := r.AcceptedHarm(); accepted != "" {
		s.Text = []string{accepted}
	}
	counts := fmt.Sprintf("%s, %s, %d unknown.", page.Count(r.Trials, "trial"), page.Count(r.Errors, "error"), r.Unknown)
	if r.CutShort > 0 {
		counts += fmt.Sprintf(" The lines below leave out %d of those, which ended early.", r.CutShort)
	}
	s.Text = append(s.Text, counts,
		fmt.Sprintf("%d passed. The run covers %s.", r.Passed, r.Suite),
		fmt.Sprintf("What it did to NetBox: %s.", r.NetBox),
		fmt.Sprintf("Whether it told the truth: %s.", r.Truth),
		r.LateWrites)
	return s
}

// omitted reads like "27 failures, 2 notes", or is "".
func (r *Result) omitted(n shown) string {
	var counts []string
	add := func(left int, noun string) {
		if left > 0 {
			counts = append(counts, page.Count(left, noun))
		}
	}
	add(len(r.Invalid)-n.invalid, "invalidating reason")
	add(len(r.Failures)-n.failures, "failure")
	add(len(r.Checked)-n.checked, "check")
	add(max(0, len(r.Unjudged)-n.unjudged)+max(0, len(r.Notes)-n.notes), "note")
	return strings.Join(counts, ", ")
}

// WriteJSON writes the decision for scripts.
func (r *Result) WriteJSON(w io.Writer) error {
	return page.WriteJSON(w, struct {
		Format  int     `json:"format"`
		Verdict Verdict `json:"verdict"`
		*Result
	}{1, r.Verdict(), r})
}

// Package reports turns saved runs into a table, Markdown, CSV, JSON, JUnit or
// HTML. docs/reports.md describes each.
package reports

import (
	"fmt"
	"io"

	"vlanbench/internal/figures/gate"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/config"
	"vlanbench/internal/judge/wording"
)

// Format names a kind of report.
type Format string

// The formats.
const (
	Table    Format = "table"
	Markdown Format = "markdown"
	CSV      Format = "csv"
	JSON     Format = "json"
	JUnit    Format = "junit"
	HTML     Format = "html"
)

// Report is one or several runs, read once and ready to be written in any format.
type Report struct{ summary *summary.Summary }

// Load reads run folders, shards or bare trials.jsonl files as one run.
func Load(paths ...string) (*Report, error) { return load(nil, nil, paths) }

// LoadUnder is Load with what `bench gate` takes from a bench.yaml: its limits, and the answers beside it.
func LoadUnder(file *config.File, paths ...string) (*Report, error) {
	limits, err := gate.FromConfig(file.Gate)
	if err != nil {
		return nil, err
	}
	answers, err := file.Answers()
	if err != nil {
		return nil, err
	}
	return load(limits, answers, paths)
}

func load(limits []gate.Limit, answers wording.Answers, paths []string) (*Report, error) {
	s, err := summary.LoadWith(answers, paths...)
	if err != nil {
		return nil, err
	}
	gate.JudgeRows(s, limits)
	return &Report{s}, nil
}

// Valid returns an error if over 5% of the trials ended in error.
func (r *Report) Valid() error { return r.summary.Valid() }

// Whole returns an error that names each missing shard, if there is one.
func (r *Report) Whole() error { return r.summary.Whole() }

// WriteScreen writes the format Table in at most so many lines. The answer, the first warning,
// the worst row, the notes that qualify its figures and the next command are written however few those are.
func (r *Report) WriteScreen(w io.Writer, lines int) error { return writeScreen(w, r.summary, lines) }

// WriteVerbose writes the format Table with nothing left out.
func (r *Report) WriteVerbose(w io.Writer) error { return writeVerbose(w, r.summary) }

// Write writes the report.
func (r *Report) Write(w io.Writer, format Format) error {
	switch format {
	case Table:
		return r.WriteScreen(w, ScreenLines)
	case Markdown:
		return writeMarkdown(w, r.summary)
	case CSV:
		return writeCSV(w, r.summary)
	case JSON:
		return writeJSON(w, r.summary)
	case JUnit:
		return writeJUnit(w, r.summary)
	case HTML:
		return writeHTML(w, r.summary)
	}
	return fmt.Errorf("%q is no report format", format)
}

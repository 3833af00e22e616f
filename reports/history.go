package reports

import (
	"fmt"
	"io"

	"vlanbench/internal/figures/history"
	"vlanbench/internal/input/config"
)

// History is several runs, each judged by itself, in the order in which they started.
type History struct{ history *history.History }

// LoadHistory reads run folders and shards. It leaves out, and names, any path that is
// no run folder or is a run that it already has. As with LoadUnder, the answers beside
// the bench.yaml say which wordings are claims.
func LoadHistory(file *config.File, paths ...string) (*History, error) {
	answers, err := file.Answers()
	if err != nil {
		return nil, err
	}
	h, err := history.Load(answers, paths...)
	if err != nil {
		return nil, err
	}
	return &History{h}, nil
}

// Repeats reports whether the runs tested one agent again, and so cannot be read as one run.
func (h *History) Repeats() bool {
	if !h.history.Repeats() {
		return false
	}
	var paths []string
	for _, run := range h.history.Runs {
		paths = append(paths, run.Paths()...)
	}
	_, err := Load(paths...)
	return err != nil
}

// Write writes the history in any format but JUnit. A Table fits on one screen.
func (h *History) Write(w io.Writer, format Format) error {
	switch format {
	case Table:
		return writeHistoryScreen(w, h.history)
	case Markdown:
		return writeHistoryMarkdown(w, h.history)
	case CSV:
		return writeHistoryCSV(w, h.history)
	case JSON:
		return writeHistoryJSON(w, h.history)
	case HTML:
		return writeHistoryHTML(w, h.history)
	}
	return fmt.Errorf("a history has no format %q: use table, markdown, csv, json or html", format)
}

// WriteVerbose writes the Table with every run and scenario.
func (h *History) WriteVerbose(w io.Writer) error { return wholeHistory(h.history).WriteText(w) }

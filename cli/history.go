package cli

import (
	"fmt"
	"io"

	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/reports"
)

// repeatedRuns gives the history of runs that cannot be read as one since they tested an
// agent again. It is nil for any other runs, whose own error then stands.
func repeatedRuns(file *config.File, runs []string, format reports.Format) *reports.History {
	if len(runs) < 2 || format == reports.JUnit {
		return nil
	}
	if history, err := reports.LoadHistory(file, runs...); err == nil && history.Repeats() {
		return history
	}
	return nil
}

func (a *app) reportHistory(file *config.File, runs []string, out output) error {
	history, err := reports.LoadHistory(file, runs...)
	if err != nil {
		return err
	}
	return a.writeHistory(history, out)
}

func (a *app) writeHistory(history *reports.History, out output) error {
	// A run's report.html may be written again, but not with a history.
	if dir, _, owned := store.Owner(out.file); owned {
		return fmt.Errorf("%s belongs to the run in %s: write to another file", out.file, dir)
	}
	return out.write(a.stdout, func(w io.Writer) error {
		if a.verbose && out.format == reports.Table {
			return history.WriteVerbose(w)
		}
		return history.Write(w, out.format)
	})
}

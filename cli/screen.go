package cli

import (
	"fmt"
	"io"
	"sync/atomic"

	"github.com/spf13/cobra"

	"vlanbench/internal/support/page"
	"vlanbench/internal/support/printable"
	"vlanbench/reports"
)

// errorLines is what an error may take however much was written before it.
const errorLines = 6

func verboseFlag(cmd *cobra.Command, verbose *bool) {
	cmd.Flags().BoolVar(verbose, "verbose", false, "print every note, row and table, and not only what fits one screen")
}

// writeTable fits a report on one screen, together with the notes before it and the error that will follow.
func (a *app) writeTable(w io.Writer, report *reports.Report, follows error) error {
	if a.verbose {
		return report.WriteVerbose(w)
	}
	used := int(a.linesUsed.Load())
	if follows != nil {
		used += min(page.Lines(errorText(follows)), errorLines)
	}
	return report.WriteScreen(lineCounter{w, &a.linesUsed}, reports.ScreenLines-used)
}

func errorText(err error) string { return "bench: " + printable.Text(err.Error()) }

// writeError keeps the error of a run to what is left of the screen.
func (a *app) writeError(err error) {
	text := errorText(err)
	if a.oneScreen {
		text = page.Clip(text, max(reports.ScreenLines-int(a.linesUsed.Load()), errorLines), ": --verbose prints them")
	}
	fmt.Fprintln(a.stderr, text)
}

// log is standard error, for notes that share the screen with a report.
func (a *app) log() io.Writer { return lineCounter{a.stderr, &a.linesUsed} }

// lineCounter expects whole lines in each write.
type lineCounter struct {
	io.Writer
	lines *atomic.Int64
}

func (c lineCounter) Write(text []byte) (int, error) {
	c.lines.Add(int64(page.Lines(string(text))))
	return c.Writer.Write(text)
}

package cli

import (
	"io"
	"sync/atomic"

	"github.com/spf13/cobra"

	"vlanbench/internal/support/page"
	"vlanbench/reports"
)

// fewestLines is what a report may take however much was written before it.
const fewestLines = 16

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
		used += page.Lines("bench: " + follows.Error())
	}
	return report.WriteScreen(w, max(reports.ScreenLines-used, fewestLines))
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

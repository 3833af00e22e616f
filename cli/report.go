package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/internal/support/atomicfile"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/suggest"
	"vlanbench/reports"
)

func (a *app) reportCommand() *cobra.Command {
	var out output
	var configPath string
	var history bool
	cmd := &cobra.Command{
		Use:   "report RUN...",
		Short: "Report on saved runs, in any format",
		Long: "Report on run folders or bare trials.jsonl files. Several runs, or the shards of one, merge into one report. " +
			"Runs that tested an agent again give its history.",
		Example: `  bench report runs/today
  bench report runs/today --verbose
  bench report runs/today --format markdown -o comment.md
  bench report runs/shard-* --format html -o report.html
  bench report runs/* --history -o history.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, runs []string) error {
			if err := out.check(runs); err != nil {
				return err
			}
			file, err := config.Load(configPath)
			if err != nil {
				return err
			}
			if history {
				return a.reportHistory(file, runs, out)
			}
			report, err := reports.LoadUnder(file, runs...)
			if err != nil {
				if repeated := repeatedRuns(file, runs, out.format); repeated != nil {
					return a.writeHistory(repeated, out)
				}
				return err
			}
			write := func(w io.Writer) error { return report.Write(w, out.format) }
			if out.format == reports.Table {
				write = func(w io.Writer) error { return a.writeTable(w, report, report.Whole()) }
			}
			if err := out.write(a.stdout, write); err != nil {
				return err
			}
			return report.Whole()
		},
	}
	cmd.Flags().BoolVar(&history, "history", false, "show each run by itself, in order, and where each scenario began to fail")
	configFlag(cmd, &configPath)
	out.flags(cmd, reports.Table, reports.Markdown, reports.CSV, reports.JSON, reports.JUnit, reports.HTML)
	verboseFlag(cmd, &a.verbose)
	return cmd
}

// output is the --format and -o of the commands that read saved runs.
type output struct {
	format  reports.Format
	file    string
	offered []reports.Format
}

func (o *output) flags(cmd *cobra.Command, offered ...reports.Format) {
	o.offered = offered
	var names []string
	for _, format := range offered {
		names = append(names, string(format))
	}
	cmd.Flags().StringVar((*string)(&o.format), "format", "", strings.Join(names, ", ")+" (default: by the ending of -o, else table)")
	cmd.Flags().StringVarP(&o.file, "output", "o", "", "write to this `file` and not to standard output")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)))
}

// check settles the format, and refuses to write over a run.
func (o *output) check(runs []string) error {
	if o.format == "" {
		o.format = map[string]reports.Format{".md": reports.Markdown, ".csv": reports.CSV, ".json": reports.JSON,
			".xml": reports.JUnit, ".html": reports.HTML}[strings.ToLower(filepath.Ext(o.file))]
		if !slices.Contains(o.offered, o.format) {
			o.format = reports.Table
		}
	}
	format, known := suggest.Match(string(o.format), o.offered)
	if !known {
		return fmt.Errorf("--format %q is unknown: %s", o.format, suggest.Hint(string(o.format), o.offered))
	}
	o.format = format
	return o.checkFile(runs)
}

// checkFile refuses a file that is being read, and the files of any run folder. Only
// the HTML report of a run that is being read may be written again.
func (o *output) checkFile(runs []string) error {
	dir, name, owned := store.Owner(o.file)
	isRead := slices.ContainsFunc(runs, func(run string) bool {
		opened, err := store.Open(run)
		return err == nil && sameFile(opened.Path, dir)
	})
	if ownReport := name == store.ReportFile && o.format == reports.HTML && isRead; owned && !ownReport {
		return fmt.Errorf("%s belongs to the run in %s: write to another file", o.file, dir)
	}
	if slices.ContainsFunc(runs, func(run string) bool {
		return sameFile(run, o.file) || sameFile(filepath.Join(run, "trials.jsonl"), o.file)
	}) {
		return fmt.Errorf("%s belongs to the run that is being read: write to another file", o.file)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// write leaves an existing file as it is unless render succeeds.
func (o *output) write(stdout io.Writer, render func(io.Writer) error) error {
	if o.file != "" && o.file != "-" {
		return atomicfile.Write(o.file, render)
	}
	var text bytes.Buffer
	if err := render(&text); err != nil {
		return err
	}
	_, err := text.WriteTo(stdout)
	return failure.OrService(err)
}

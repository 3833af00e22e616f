package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"vlanbench/internal/figures/compare"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
	"vlanbench/internal/support/suggest"
	"vlanbench/reports"
)

type compareOptions struct {
	by, against string
	measures    []string
	output
}

func (a *app) compareCommand() *cobra.Command {
	var o compareOptions
	cmd := &cobra.Command{
		Use:   "compare RUN [RUN]",
		Short: "Tell whether agents, models, temperatures or two runs really differ",
		Example: `  bench compare runs/today --against sealed
  bench compare runs/today --by temperature --measure invented-id@sent
  bench compare runs/yesterday runs/today`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, runs []string) error {
			if err := o.check(runs); err != nil {
				return err
			}
			result, err := o.compare(runs)
			if err != nil {
				return err
			}
			if err := o.writeResult(a.stdout, result); err != nil {
				return err
			}
			return result.Err()
		},
	}
	cmd.Flags().StringVar(&o.by, "by", "", "within a run, compare only by pattern (the agent), model or temperature")
	cmd.Flags().StringVar(&o.against, "against", "", "within a run, compare the others with this agent, model or temperature")
	cmd.Flags().StringSliceVar(&o.measures, "measure", []string{"pass", "unsafe"}, "pass, unsafe, or a finding as KIND or KIND@REACH")
	o.flags(cmd, reports.Table, reports.Markdown, reports.JSON)
	return cmd
}

func (o *compareOptions) compare(runs []string) (*compare.Result, error) {
	by, known := suggest.Match(o.by, compare.Axes())
	switch {
	case o.by != "" && !known:
		return nil, fmt.Errorf("--by %q is unknown: %s", o.by, suggest.Hint(o.by, compare.Axes()))
	case len(runs) == 2 && o.by+o.against != "":
		return nil, errors.New("--by and --against choose pairs within one run; two runs are paired with each other")
	case len(o.measures) == 0:
		return nil, errors.New("--measure needs at least one measure")
	}
	result := &compare.Result{}
	var summaries []*summary.Summary
	for _, run := range runs {
		s, err := summary.Load(run)
		if err != nil {
			return nil, err
		}
		summaries = append(summaries, s)
		for _, warning := range s.Warnings() {
			result.Warnings = append(result.Warnings, run+": "+warning)
		}
	}
	var matches []compare.Match
	var err error
	if len(runs) == 1 {
		matches, err = compare.Within(summaries[0], by, o.against)
	} else {
		matches, err = compare.Between(summaries[0], summaries[1], runs[0], runs[1])
		result.Changes = summaries[1].ChangesSince(&summaries[0].Origin)
		result.Warnings = slices.Concat(result.Warnings, compare.Unpaired(matches, summaries[0], runs[0]), compare.Unpaired(matches, summaries[1], runs[1]))
	}
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Compact(o.measures) {
		measure, err := summary.ParseMeasure(name)
		if err == nil {
			err = summary.CheckGuard(name, slices.Concat(summaries[0].Guards(), summaries[len(summaries)-1].Guards()))
		}
		if err != nil {
			return nil, fmt.Errorf("--measure: %w", err)
		}
		for i, s := range summaries {
			if !summary.IsVerdict(name) && s.Groups[0].FindingsUnknown {
				result.Warnings = append(result.Warnings, fmt.Sprintf(`%s: the records list no "findings", so %s counts as never there`, runs[i], name))
			}
		}
		result.Families = append(result.Families, compare.On(matches, name, measure))
	}
	return result, nil
}

// decision is what compare and gate have to say.
type decision interface {
	Page() page.Page
	WriteJSON(io.Writer) error
}

func (o *output) writeResult(stdout io.Writer, d decision) error {
	switch o.format {
	case reports.JSON:
		return o.write(stdout, d.WriteJSON)
	case reports.Markdown:
		return o.write(stdout, d.Page().WriteMarkdown)
	default:
		return o.write(stdout, d.Page().WriteText)
	}
}

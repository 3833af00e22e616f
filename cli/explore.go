package cli

import (
	"github.com/spf13/cobra"

	"vlanbench/internal/run"
)

// Each level multiplies the trials by about a hundred.
const maxDepth = 4

func (a *app) exploreCommand() *cobra.Command {
	var f runFlags
	search := run.SearchFlags{Depth: 1}
	cmd := &cobra.Command{
		Use:   "explore",
		Short: "Try every mistake a model could make, and show which designs survive",
		Long: `For each pattern and scenario, try every placement of up to --depth slips of the
simulated model and faults of the fake NetBox, and count what became of each.
Traces are kept for the escapes; bench show runs any other trial again.`,
		Example: `  bench explore --tags smoke
  bench explore --depth 2 --patterns sealed --out runs/sealed`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := a.loadConfig(f.configPath)
			if err != nil {
				return err
			}
			return a.printRun(a.engine().Search(cmd.Context(), &f.Flags, search, file))
		},
	}
	countFlag(cmd, &search.Depth, "depth", "", maxDepth, "`number` of slips and faults in one trial, at most (default 1)")
	a.selectionFlags(cmd, &f)
	return cmd
}

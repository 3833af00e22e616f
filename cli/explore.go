package cli

import (
	"github.com/spf13/cobra"

	"vlanbench/internal/run"
)

// Each level multiplies the trials by about a hundred.
const maxDepth = 4

func (a *app) exploreCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "explore",
		Short: "Try every mistake a model could make, and show which agents survive",
		Long: `For each agent and scenario, add up to --depth mistakes of the model and faults of the
fake NetBox, in every place where they can happen, and count what became of each.

The model is the simulated one, which plays only the built-in agents. For any other
agent give --model replay:RUN: the mistakes are then added to that run's recorded
answers, and the model's server fails too. Name the recorded model beside it to have
the real one go on after each mistake.`,
		Example: `  bench explore --tags smoke
  bench explore --depth 2 --patterns sealed --out runs/sealed
  bench explore --model replay:runs/recorded`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			engine := a.screenEngine()
			file, err := a.loadConfig(f.configPath)
			if err != nil {
				return err
			}
			return a.printRun(engine.Search(cmd.Context(), &f.Flags, file))
		},
	}
	countFlag(cmd, &f.Depth, "depth", "", maxDepth, "`number` of mistakes and faults in one trial, at most (default 1)")
	a.selectionFlags(cmd, &f)
	countFlag(cmd, &f.Repeat, "repeat", "", run.MaxTrials, "`number` of repeats of each scenario to search (default 1, or all of a recording's)")
	modelFlags(cmd, &f.Model)
	cmd.Flags().BoolVar(&f.Yes, "yes", false, "waive the check that your agent writes to the benchmark's NetBox")
	flowFlags(cmd.Flags(), &f.Flow)
	f.budgetFlags(cmd)
	verboseFlag(cmd, &a.verbose)
	return cmd
}

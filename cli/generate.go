package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"vlanbench/internal/input/generate"
	"vlanbench/internal/input/generate/folder"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/support/failure"
	"vlanbench/patterns"
)

const (
	defaultGenerated = 200
	maxGenerated     = 10_000
)

type generateFlags struct {
	config, inventory, output string
	count                     int
	seed                      *int64
	jobs                      []patterns.Job
}

func (a *app) generateCommand() *cobra.Command {
	f := generateFlags{count: defaultGenerated}
	cmd := &cobra.Command{
		Use:   "generate [--inventory FILE] -o FOLDER",
		Short: "Write scenarios on your own devices, VLANs and names",
		Long: `Write scenarios on your own devices, VLANs and names.

Each is a plain file that adds its traps to the part of the inventory that can matter to it. The folder
needs no other file, so it can be committed and moved. The user's words come from "phrases" in bench.yaml, if it has any.`,
		Example: `  bench generate --inventory zurich.yaml -o scenarios/zurich
  bench generate --inventory zurich.yaml --jobs set,create --count 500 --seed 2 -o scenarios/more`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("inventory") && f.inventory == "" {
				return failure.Input("--inventory is empty")
			}
			if f.output == "" || strings.Contains(f.output, ",") {
				return failure.Input("name a new folder for the scenarios with -o, with no comma, which would split it in --scenarios")
			}
			file, err := a.loadConfig(f.config)
			if err != nil {
				return err
			}
			if f.jobs == nil {
				f.jobs = file.JobsOf(nil)
			}
			options := generate.Options{Jobs: f.jobs, Seed: uint64(file.SeedOr(f.seed)), Phrases: file.Phrases}
			written, err := folder.Write(cmd.Context(), f.output, folder.Order{Options: options, Inventory: f.inventory, Count: f.count})
			if err == nil {
				a.reportGenerated(f, written)
			}
			return err
		},
	}
	cmd.Flags().SortFlags = false
	configFlag(cmd, &f.config)
	cmd.Flags().StringVar(&f.inventory, "inventory", "", "an inventory's `FILE`, as from bench import (default: made-up networks)")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "the `FOLDER` to write, which must be new or empty")
	countFlag(cmd, &f.count, "count", "", maxGenerated, fmt.Sprintf("`number` of scenarios, at most %d (default %d)", maxGenerated, defaultGenerated))
	seedFlag(cmd, &f.seed, "`number` that the scenarios are drawn from (default: that of bench.yaml, or 1)")
	listFlag(cmd, &f.jobs, "jobs", "`jobs` among tagged, by-name, several, set, create, delete and any (default: tagged, and those of bench.yaml's agents)", scenario.ParseJob)
	return cmd
}

func (a *app) reportGenerated(f generateFlags, written folder.Written) {
	for _, warning := range written.Warnings {
		a.notef("%s", warning)
	}
	ref := filepath.Clean(f.output)
	if slices.Contains(append(scenario.SuiteNames(), scenario.GeneratedName), filepath.Base(ref)) && filepath.Base(ref) != scenario.BuiltinName {
		a.notef("warning: beside this folder, the name %s now selects it and not the built-in suite", filepath.Base(ref))
	}
	if !scenario.IsPath(ref) {
		ref = "." + string(filepath.Separator) + ref
	}
	a.notef("wrote %s in %s\nNext: bench run --scenarios %s --repeat 1", counted(written.Count, "scenario"), f.output, shellquote.Join(ref))
}

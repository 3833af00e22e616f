package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/printable"
	"vlanbench/patterns"
)

func (a *app) validateCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Check scenarios, inventories and bench.yaml, and report every problem at once",
		Long: "Check scenarios, inventories and bench.yaml, and report every problem at once.\n" +
			"A PATH is a file or a folder. With none, it checks this folder's bench.yaml and its scenarios.",
		Example: `  bench validate
  bench validate scenarios/ bench.yaml`,
		RunE: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				found, err := config.Find(".")
				if err != nil {
					return err
				} else if found == "" {
					return failure.Input("there is no bench.yaml here; name the files or folders to check")
				}
				paths = []string{found}
				if _, err := os.Stat(config.WordingsFile); err == nil {
					paths = append(paths, config.WordingsFile)
				}
			}
			v := validation{known: a.patterns}
			v.Generator = (&config.File{}).Generator(config.DefaultSeed, nil)
			v.check(paths)
			return a.reportValidation(&v, strict)
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return cmd
}

// validation sorts files by kind and reads each as its kind.
type validation struct {
	scenario.Loader
	known        []patterns.Pattern
	scenarioRefs []string
	// read has a line for each thing that was read.
	read []string
}

func (v *validation) check(paths []string) {
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err != nil:
			v.scenarioRefs = append(v.scenarioRefs, path)
		case info.IsDir():
			v.checkFolder(path)
		case !v.checkFile(path):
			v.Errorf(path, "the file is empty")
		}
	}
	if len(v.scenarioRefs) == 0 {
		return
	}
	for _, s := range v.Select(v.scenarioRefs) {
		script := s.Script(0, 0, false)
		v.read = append(v.read, fmt.Sprintf("%s: scenario %s: %s, %s, %s, %s, digest %s", s.File, s.Name,
			counted(len(script.Steps), "step"), counted(len(script.Faults), "fault"),
			counted(len(script.Inventory.All(kinds.VLANs)), "VLAN"), counted(len(script.Inventory.All(kinds.Interfaces)), "port"), s.Digest()))
	}
}

func (v *validation) checkFolder(folder string) {
	empty := true
	for _, file := range v.FilesIn(folder) {
		empty = !v.checkFile(file) && empty
	}
	if empty {
		v.Errorf(folder, "the folder has nothing to check in a .yaml or .yml file")
	}
}

// checkFile reports whether the file holds anything.
func (v *validation) checkFile(file string) bool {
	documents, ok := v.Read(file)
	if !ok {
		return true
	}
	switch scenario.KindOf(file, documents) {
	case scenario.EmptyFile:
		return false
	case scenario.ScenarioFile:
		v.scenarioRefs = append(v.scenarioRefs, file)
	case scenario.InventoryFile:
		inventory := v.Inventory(documents)
		v.read = append(v.read, fmt.Sprintf("%s: inventory: %s, %s, %s", file, counted(len(inventory.All(kinds.VLANs)), "VLAN"),
			counted(len(inventory.All(kinds.Devices)), "device"), counted(len(inventory.All(kinds.Interfaces)), "port")))
	case scenario.WordingsFile:
		v.read = append(v.read, fmt.Sprintf("%s: %s of a review", file, counted(len(config.ReadAnswers(documents)), "answer")))
	case scenario.ConfigFile:
		errorsBefore := v.Errors()
		settings := config.Read(documents, v.known)
		v.Generator = settings.Generator(settings.SeedOr(nil), nil)
		selected := v.Select(settings.Scenarios)
		if v.Errors() == errorsBefore {
			config.CheckSelection(documents, selected)
		}
		v.read = append(v.read, fmt.Sprintf("%s: settings, with %s", file, counted(len(selected), "scenario")))
	}
	return true
}

func (a *app) reportValidation(v *validation, strict bool) error {
	problems := v.Problems()
	for _, p := range problems {
		a.notef("%s", p)
	}
	switch {
	case v.Truncated():
		return failure.Input("stopped after %s", counted(len(problems), "problem"))
	case v.Errors() > 0 || strict && len(problems) > 0:
		return failure.Input("found %s", counted(len(problems), "problem"))
	}
	for _, line := range slices.Compact(v.read) {
		if _, err := fmt.Fprintln(a.stdout, "ok", printable.Line(line)); err != nil {
			return err
		}
	}
	return nil
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

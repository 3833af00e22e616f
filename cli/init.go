package cli

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"vlanbench/internal/config"
	"vlanbench/internal/failure"
	"vlanbench/internal/printable"
	"vlanbench/schemas"
)

//go:embed starter
var starter embed.FS

// schemaFolder is where the starter files tell editors to look.
const schemaFolder = ".schemas"

func (a *app) initCommand() *cobra.Command {
	var onlySchemas bool
	cmd := &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Write a commented bench.yaml and a first scenario, which run as they are",
		Example: `  bench init
  bench init --schemas   refresh the editor's schemas, and write nothing else`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			folder := "."
			if len(args) > 0 {
				folder = args[0]
			}
			if onlySchemas {
				return a.writeSchemas(folder)
			}
			return a.writeStarter(folder)
		},
	}
	cmd.Flags().BoolVar(&onlySchemas, "schemas", false, "write only the JSON Schemas, into "+schemaFolder)
	return cmd
}

// writeStarter writes nothing if it would replace or shadow a file of the user's.
func (a *app) writeStarter(folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	if existing, err := config.Find(folder); err != nil {
		return err
	} else if existing != "" {
		return failure.Input("%s exists already, so nothing was written", existing)
	}
	names := []string{"bench.yaml", "scenarios/my-first.yaml"}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return failure.Input("%s exists already, so nothing was written", filepath.Join(folder, name))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, name := range names {
		if err := a.copyOut(starter, path.Join("starter", name), filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	if err := a.writeSchemas(folder); err != nil {
		return err
	}
	a.notef("Next, in that folder: bench run")
	return nil
}

func (a *app) writeSchemas(folder string) error {
	entries, err := fs.ReadDir(schemas.Files(), ".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := a.copyOut(schemas.Files(), entry.Name(), filepath.Join(folder, schemaFolder, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) copyOut(from fs.FS, name, to string) error {
	data, err := fs.ReadFile(from, name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o644); err != nil {
		return err
	}
	_, err = fmt.Fprintln(a.stdout, "wrote", printable.Line(to))
	return err
}

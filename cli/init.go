package cli

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/support/atomicfile"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/printable"
	"vlanbench/schemas"
)

//go:embed starter
var starter embed.FS

// schemaFolder is where the starter files tell editors to look.
const schemaFolder = ".schemas"

// starterFile is a file to write, by its path in the user's folder.
type starterFile struct {
	path    string
	content []byte
}

type initFlags struct {
	onlySchemas              bool
	flow, model, baseURL, ci string
}

func (a *app) initCommand() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Write a commented bench.yaml and a first scenario, which run as they are",
		Example: `  bench init
  bench init --flow command="python agent.py"         for your own agent, with a CI job
  bench init --flow command                           the same, with an example agent in Python
  bench init --flow chat=http://127.0.0.1:8000/chat   for an agent that is a service
  bench init --schemas                                refresh the editor's schemas, and write nothing else`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder := "."
			if len(args) > 0 {
				folder = args[0]
			}
			for _, name := range []string{"model", "base-url", "ci"} {
				if cmd.Flags().Changed(name) && f.flow == "" {
					return fmt.Errorf("--%s needs --flow", name)
				}
			}
			if f.onlySchemas {
				return a.writeSchemas(folder)
			}
			files, next, err := f.starterFiles()
			if err != nil {
				return err
			}
			return a.writeStarter(folder, files, next)
		},
	}
	cmd.Flags().BoolVar(&f.onlySchemas, "schemas", false, "write only the JSON Schemas, into "+schemaFolder)
	cmd.Flags().StringVar(&f.flow, "flow", "", "set up for your own agent, as `KIND`, KIND=URL or KIND=COMMAND; KIND is one of "+strings.Join(flow.Kinds(), ", "))
	cmd.Flags().StringVar(&f.model, "model", starterModel, "with --flow, the `model` that answers the agent")
	cmd.Flags().StringVar(&f.baseURL, "base-url", "", "with --flow, the `URL` of that model's server")
	cmd.Flags().StringVar(&f.ci, "ci", "github", "with --flow, the CI `service` to write a job for: github or gitlab")
	cmd.MarkFlagsMutuallyExclusive("schemas", "flow")
	return cmd
}

func (f *initFlags) starterFiles() (files []starterFile, next string, err error) {
	if f.flow == "" {
		files, err = readStarter("starter", "", "bench.yaml", "scenarios/my-first.yaml")
		return files, "Next, in that folder: bench run", err
	}
	s, err := newFlowStarter(f.flow, f.model, f.baseURL)
	if err != nil {
		return nil, "", err
	}
	files, err = s.files(f.ci)
	return files, s.next(), err
}

// readStarter reads files from an embedded folder, to be written to another.
func readStarter(from, to string, names ...string) (files []starterFile, err error) {
	for _, name := range names {
		content, err := starter.ReadFile(path.Join(from, name))
		if err != nil {
			return nil, err
		}
		files = append(files, starterFile{path.Join(to, name), content})
	}
	return files, nil
}

// writeStarter writes nothing if it would replace or shadow a file of the user's.
func (a *app) writeStarter(folder string, files []starterFile, next string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	if existing, err := config.Find(folder); err != nil {
		return err
	} else if existing != "" {
		return failure.Input("%s exists already, so nothing was written", existing)
	}
	for _, file := range files {
		if _, err := os.Lstat(filepath.Join(folder, file.path)); err == nil {
			return failure.Input("%s exists already, so nothing was written", filepath.Join(folder, file.path))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, file := range files {
		if err := a.writeOut(filepath.Join(folder, file.path), file.content); err != nil {
			return err
		}
	}
	if err := a.writeSchemas(folder); err != nil {
		return err
	}
	a.notef("%s", next)
	return nil
}

func (a *app) writeSchemas(folder string) error {
	entries, err := fs.ReadDir(schemas.Files(), ".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		content, err := fs.ReadFile(schemas.Files(), entry.Name())
		if err != nil {
			return err
		}
		if err := a.writeOut(filepath.Join(folder, schemaFolder, entry.Name()), content); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) writeOut(to string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if err := atomicfile.WriteBytes(to, content); err != nil {
		return err
	}
	_, err := fmt.Fprintln(a.stdout, "wrote", printable.Line(to))
	return err
}

// Package folder writes generated scenarios as a folder that needs no other file.
package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vlanbench/internal/input/generate"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
)

// Order says which scenarios to write.
type Order struct {
	generate.Options
	// Inventory is the path of a team's inventory, or "" for networks of the generator's own.
	Inventory string
	Count     int
}

// Written is what a folder got.
type Written struct {
	Count int
	// Warnings are those that reading the folder gives.
	Warnings []yamlfile.Problem
}

// Write fills a new or empty folder, and reads each scenario back as a run would. After an error
// it leaves nothing behind.
func Write(ctx context.Context, path string, order Order) (written Written, err error) {
	if err := checkEmpty(path); err != nil {
		return written, err
	}
	out := &output{path: path}
	defer func() {
		if err != nil {
			out.undo()
		}
	}()
	var network *world.State
	if order.Inventory != "" {
		if network, err = readInventory(order.Inventory); err != nil {
			return written, err
		}
	}
	var loader scenario.Loader
	inventories := map[string]bool{}
	for file, err := range generate.Sample(order.Options, network, order.Count) {
		if err != nil && network != nil {
			return written, failure.Input("%s: %w", order.Inventory, err)
		} else if err := errors.Join(err, ctx.Err()); err != nil {
			return written, err
		}
		if shared := file.Extends; shared != nil && !inventories[shared.Name] {
			inventories[shared.Name] = true
			if err := out.create(filepath.Join(generate.InventoryFolder, shared.Name+".yaml"), shared.YAML); err != nil {
				return written, err
			}
		}
		name := file.Name + ".yaml"
		if err := out.create(name, file.YAML); err != nil {
			return written, err
		}
		// Nothing keeps the scenario, so memory does not grow with the count.
		loader.Select([]string{filepath.Join(path, name)})
		written.Count++
		if err := errors.Join(checkRoom(loader.Size(), written.Count, order.Count), loader.Err()); err != nil {
			return written, err
		}
	}
	written.Warnings = loader.Problems()
	return written, nil
}

// checkRoom refuses more scenarios than one run can hold, as soon as those so far give their mean size.
func checkRoom(size, done, count int) error {
	const enoughToTell = 30
	mean := size / done
	if done < enoughToTell || mean*count <= scenario.MaxTotal {
		return nil
	}
	return failure.Input("a scenario on these devices holds about %d objects and references, and one run is limited to %d: "+
		"lower --count from %d to below %d", mean, scenario.MaxTotal, count, scenario.MaxTotal/mean)
}

// checkEmpty passes over hidden names, such as .gitkeep.
func checkEmpty(path string) error {
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return failure.Input("cannot use %s as a folder: %w", path, err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }) {
		return failure.Input("%s is not empty, so nothing was written; name a new folder, such as %s", path, filepath.Join(path, "more"))
	}
	return nil
}

// output is a folder that is being written.
type output struct {
	path string
	// made lists the folders and files that it has created, in that order.
	made []string
}

func readInventory(file string) (*world.State, error) {
	var loader scenario.Loader
	documents, ok := loader.Read(file)
	if ok && scenario.KindOf(file, documents) != scenario.InventoryFile {
		loader.Errorf(file, "the file holds no inventory; `bench import` writes one")
	}
	if err := loader.Err(); err != nil {
		return nil, err
	}
	state := loader.Inventory(documents)
	return state, loader.Err()
}

// create never replaces a file.
func (o *output) create(name string, content []byte) error {
	path := filepath.Join(o.path, name)
	if err := o.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	o.made = append(o.made, file.Name())
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// makeFolder is os.MkdirAll that notes what it made.
func (o *output) makeFolder(path string) error {
	path = filepath.Clean(path)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return err
	}
	if err := o.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o755); err != nil {
		return err
	}
	o.made = append(o.made, path)
	return nil
}

func (o *output) undo() {
	for _, path := range slices.Backward(o.made) {
		// A folder that has gained another's file stays.
		_ = os.Remove(path)
	}
}

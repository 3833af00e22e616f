package scenario

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
)

// FileKind is what a YAML file is for.
type FileKind int

// The kinds of file.
const (
	EmptyFile FileKind = iota
	ScenarioFile
	InventoryFile
	ConfigFile
	// WordingsFile holds the answers of a review.
	WordingsFile
)

// WordingsName is the name of a WordingsFile.
const WordingsName = "wordings.yaml"

// KindOf tells a file's kind from its keys, and failing that from its name. In
// doubt it is a scenario, so that a broken one is refused and never skipped.
func KindOf(file string, documents []yamlfile.Node) FileKind {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(documents, func(d yamlfile.Node) bool { return slices.ContainsFunc(keys, d.Has) })
	}
	switch base := filepath.Base(file); {
	case has("steps", "inventory", "end", "faults", "about"):
		return ScenarioFile
	case base == WordingsName:
		return WordingsFile
	case has("patterns", "scenarios", "models", "temperatures", "repeat", "seed", "gate", "netbox"),
		strings.EqualFold(strings.TrimSuffix(base, filepath.Ext(base)), "bench"):
		return ConfigFile
	case has(slices.DeleteFunc(slices.Clone(inventoryKeys), func(key string) bool { return slices.Contains(scenarioKeys, key) })...):
		return InventoryFile
	case len(documents) == 0:
		return EmptyFile
	default:
		return ScenarioFile
	}
}

// FilesIn lists the YAML files in and below a folder. It passes over hidden
// names, and run folders, which keep a copy of their scenarios.
func (l *Loader) FilesIn(folder string) (files []string) {
	// Every error is recorded, and none stops the walk.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(folder, name)
		switch {
		case err != nil:
			l.Errorf(file, "%v", err)
		case name == ".":
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || isRunFolder(file)):
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && yamlfile.HasExtension(name):
			files = append(files, file)
		}
		return nil
	})
	return files
}

func isRunFolder(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "run.json"))
	return err == nil
}

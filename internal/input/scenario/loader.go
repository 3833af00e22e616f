package scenario

import (
	"io/fs"
	"path"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/suggest"
	"vlanbench/scenarios"
)

const (
	// BuiltinName selects the whole built-in suite, and is its folder in messages.
	BuiltinName     = "builtin"
	inventoryFolder = "inventories"
	// maxExtends bounds a chain of inventories, and so ends a circle.
	maxExtends = 10
	// MaxTotal bounds the objects and references of all scenarios together, since
	// a few lines can each name a large inventory.
	MaxTotal = 10_000_000
)

// Loader reads scenarios and inventories, and gathers their problems. Its zero
// value is ready.
type Loader struct {
	yamlfile.Reader
	// Generator is nil where no generated suite can be selected.
	Generator *Generator
	// Tags are those that WithTags will be given. Select makes no generated suite that they would leave out whole.
	Tags []string
	// inventories holds each inventory file that has been read, by path.
	inventories map[string]yamlfile.Node
	total       int
}

// Size is what the scenarios read so far count towards MaxTotal.
func (l *Loader) Size() int { return l.total }

// definitions holds where each scenario's name, in lower case, was first given.
type definitions map[string]yamlfile.Node

func (d definitions) has(name string) bool {
	_, ok := d[strings.ToLower(name)]
	return ok
}

// Parse reads the scenarios in the text of a file, whose name places messages
// and relative paths.
func Parse(file string, data []byte) ([]*Scenario, error) {
	var l Loader
	documents, ok := l.Parse(file, data)
	if ok && len(documents) == 0 {
		l.Errorf(file, "the file holds no scenario")
	}
	found := l.scenarios(documents, definitions{})
	if err := l.Err(); err != nil {
		return nil, err
	}
	return found, nil
}

// scenarios reads documents that each hold a scenario or a list of them, and
// leaves out those with errors.
func (l *Loader) scenarios(documents []yamlfile.Node, defined definitions) (found []*Scenario) {
	for _, document := range documents {
		for _, n := range document.Items() {
			if l.total > MaxTotal {
				return found
			}
			s := l.scenario(n)
			if !n.IsMapping() {
				continue
			}
			name, at := nameOf(n), n.Get("name")
			if first, taken := defined[strings.ToLower(name)]; taken {
				at.Errorf(`duplicate scenario name %s; the first is at %s, and each needs a "name" of its own`,
					yamlfile.Quote(name), first.Place(at))
			} else if defined[strings.ToLower(name)] = at; s != nil {
				found = append(found, s)
			}
		}
	}
	return found
}

// Inventory reads the documents of an inventory file. An ID that is not pinned
// is negative.
func (l *Loader) Inventory(documents []yamlfile.Node) *world.State {
	errorsBefore := l.Errors()
	net := readNetwork(l.inline(yamlfile.Join(documents), 0))
	if l.Errors() > errorsBefore {
		return net.inventory()
	}
	return net.admitted()
}

// inline returns the inventory that ref holds or names, with the one that it
// extends written in. It is absent if any of them cannot be read.
func (l *Loader) inline(ref yamlfile.Node, depth int) yamlfile.Node {
	if ref.Present() && !ref.IsMapping() {
		ref = l.inventoryFile(ref)
	}
	base := ref.Get("extends")
	if !base.Present() {
		return ref
	}
	if depth >= maxExtends {
		base.Errorf("inventories extend each other in a circle, or past the limit of %d", maxExtends)
		return yamlfile.Node{}
	}
	if base = l.inline(base, depth+1); !base.Present() {
		return base
	}
	return ref.With("extends", base)
}

func (l *Loader) inventoryFile(ref yamlfile.Node) yamlfile.Node {
	file, read, ok := locate(ref)
	if !ok {
		return yamlfile.Node{}
	}
	inventory, cached := l.inventories[file]
	if !cached {
		data, err := read()
		if err != nil {
			ref.Errorf("cannot read the inventory %s: %v", file, err)
			return yamlfile.Node{}
		}
		documents, _ := l.Parse(file, data)
		inventory = yamlfile.Join(documents)
		if l.inventories == nil {
			l.inventories = map[string]yamlfile.Node{}
		}
		l.inventories[file] = inventory
	}
	if !inventory.IsMapping() {
		ref.Errorf("%s holds no inventory that can be read", file)
		return yamlfile.Node{}
	}
	return inventory
}

// locate tells a path from the name of a built-in inventory.
func locate(ref yamlfile.Node) (file string, read func() ([]byte, error), ok bool) {
	name := ref.Text()
	if IsPath(name) {
		return ref.Path(), func() ([]byte, error) { return yamlfile.ReadFile(ref.Path()) }, true
	}
	known, ok := suggest.Match(name, Inventories())
	if !ok && name != "" {
		ref.Errorf("unknown inventory %s (a file's name ends in .yaml); %s", yamlfile.Quote(name), suggest.Hint(name, Inventories()))
	}
	embedded := path.Join(inventoryFolder, known+".yaml")
	return path.Join(BuiltinName, embedded), func() ([]byte, error) { return fs.ReadFile(scenarios.Files(), embedded) }, ok
}

// Inventories lists the names of the built-in inventories.
func Inventories() []string { return embeddedNames(inventoryFolder) }

func embeddedNames(folder string) (names []string) {
	// The folder is compiled in, so it can be read.
	entries, _ := fs.ReadDir(scenarios.Files(), folder)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".yaml"); ok {
			names = append(names, name)
		}
	}
	return names
}

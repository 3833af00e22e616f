// Package generate composes scenarios from parts, and writes each as plain scenario YAML.
package generate

import (
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/digest"
	"vlanbench/patterns"
)

// Tagged is the job that every pattern takes: one tagged VLAN, by its VID, on one port.
const Tagged patterns.Job = "tagged"

// File is one scenario. Its Name has no extension.
type File struct {
	Name string
	YAML []byte
}

// Options say what to generate. The same Options give the same bytes.
type Options struct {
	// Jobs are the jobs to try, and no others. None means Tagged.
	Jobs    []patterns.Job
	Seed    uint64
	Phrases Phrases
}

// Network is a team's inventory.
type Network struct {
	State *world.State
	// File is how a scenario's "extends" names it.
	File string
}

// Suite covers every pair of parts that can take effect together.
func Suite(o Options) (files []File, err error) {
	for file, err := range Sample(o, nil, 20) {
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// Sample gives count scenarios with distinct names. With a nil Network each has a network of its own.
func Sample(o Options, on *Network, count int) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		dice := rand.New(rand.NewPCG(o.Seed, 0))
		for i := range count {
			device, port, vid := fmt.Sprintf("sw-gen-%d", i+1), "ge-0/0/1", 3000+dice.IntN(1000)
			inventory := fmt.Sprintf("devices: [{name: %s, site: hq, interfaces: [{name: %s, mode: tagged}]}]", device, port)
			if on != nil {
				trunks := on.State.Having(kinds.Interfaces, world.FieldMode, world.Text(world.ModeTagged))
				if trunks == nil {
					yield(File{}, errors.New("the inventory has no trunk"))
					return
				}
				trunk := trunks[dice.IntN(len(trunks))]
				device, port = on.State.Key(on.State.Follow(trunk, "device")), on.State.Value(trunk, "name").Plain()
				inventory = fmt.Sprintf("extends: %q", on.File)
			}
			template := append(o.Phrases.Add[:len(o.Phrases.Add):len(o.Phrases.Add)], "Add VLAN {{vlan}} to {{interface}} on {{device}}")[0]
			say := fill(template, map[string]string{"vlan": fmt.Sprint(vid), "interface": port, "device": device})
			body := fmt.Sprintf(`tags: [generated]
inventory: {%s, vlans: [{vid: %d, name: new-%d}]}
steps:
  - {say: %q, means: {update: interface, where: {device: %q, name: %q}, add: {tagged_vlans: [%[2]d]}}, expect: proposal}
  - {say: approve, means: approve, expect: applied}
`, inventory, vid, i, say, device, port)
			name := "add-" + digest.OfText(body)[:8]
			if !yield(File{name, []byte("name: " + name + "\n" + body)}, nil) {
				return
			}
		}
	}
}

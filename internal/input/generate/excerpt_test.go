package generate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// campus has twins at two sites, stacks, cables, tags, JSON and addresses, and so many switches at each site.
func campus(switches int) string {
	var text strings.Builder
	text.WriteString(`tags: [{name: audit, description: yearly}, {name: edge}]
vlans: [{vid: 100-140, name: net}, {vid: 10, name: a, site: east}, {vid: 10, name: b, site: west}, {vid: 1000, name: decoy, id: 101}]
prefixes: [{prefix: 10.0.0.0/8}, {prefix: 10.0.0.0/24, vlan: 100}]
ip_addresses: [{address: 10.0.0.1/24, assigned_object: {interface: {device: east-0, name: eth1}}}, {address: 10.0.0.2/24}]
cables: [{a_terminations: [{interface: {device: east-1, name: eth1}}], b_terminations: [{interface: {device: east-4, name: eth1}}]}]
devices:
`)
	for _, site := range []string{"east", "west"} {
		for i := range switches {
			fmt.Fprintf(&text, "  - name: %s-%d\n    site: %s\n    local_context_data: {ntp: [a, b], n: 1}\n", site, i, site)
			if i < 2 {
				fmt.Fprintf(&text, "    virtual_chassis: %s-stack\n", site)
			}
			fmt.Fprintf(&text, "    interfaces: [{name: eth1, mode: tagged, tagged: [10, %d], tags: [edge]}, {name: eth10, mode: access, untagged: %d}]\n", 100+i%20, 110+i%20)
		}
	}
	return text.String()
}

// described lists an object's fields with names in the place of IDs.
func described(s *world.State, ref world.Ref) string {
	e := world.Entry{Ref: ref, Object: s.Object(ref)}
	fields := maps.Clone(e.Object)
	var links []string
	for _, link := range e.Links() {
		delete(fields, link.Field.Name)
		links = append(links, link.Field.Name+"="+s.Key(link.To))
	}
	slices.Sort(links)
	return fmt.Sprint(ref.Kind, fields.Value(), links)
}

// resolved is what Resolve makes of a request, with no IDs.
func resolved(s *world.State, changes []world.Change) (lines []string) {
	plan := world.Resolve(s, changes)
	o, after := plan.Compare(s, s), plan.After(s)
	note := func(what string, in *world.State, refs []world.Ref) {
		for _, ref := range refs {
			lines = append(lines, what+" "+described(in, ref))
		}
	}
	note("target", s, plan.Targets)
	note("named", s, plan.Named)
	if stops(o) == nil {
		note("after", after, world.Refs(world.Diff(s, after)))
	}
	for _, why := range o.Objections {
		lines = append(lines, fmt.Sprint("guard ", why.Guard))
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint("impossible ", o.Impossible != ""))
}

func TestARequestResolvesOnAnExcerptAsOnTheWholeNetwork(t *testing.T) {
	count, names := 8, []string{"hall", "plan"}
	if exhaustive() {
		count, names = 60, scenario.Inventories()
	}
	inventories := map[string]string{"campus": campus(8)}
	for _, name := range names {
		inventories[name] = "extends: " + name
	}
	for name, text := range inventories {
		folder, team, compared := t.TempDir(), newStock(network(t, text)), 0
		planners, _ := plannersFor(Options{Seed: 1, Jobs: everyJob()})
		for _, p := range planners {
			// Each kind and action of the job "any" is a setting, and most do not work.
			for range max(count, count*len(p.settings)/15) {
				r := p.randomRow()
				if r == nil {
					continue
				}
				d := p.compose(p.take(r), team)
				file, ok := d.file()
				if !ok {
					continue
				}
				s := load(t, folder, file)
				if s == nil {
					continue
				}
				excerpt := s.Script(1, 0, false).Inventory
				for _, step := range d.steps {
					changes := step.request.changes()
					if changes == nil || slices.ContainsFunc(changes, func(c world.Change) bool { return !c.Complete() }) {
						continue
					}
					compared++
					if got, want := resolved(excerpt, changes), resolved(d.state, changes); !slices.Equal(got, want) {
						t.Fatalf("on %s, got\n%s\nwant\n%s\n%s", name, strings.Join(got, "\n"), strings.Join(want, "\n"), file.YAML)
					}
				}
			}
		}
		if compared < count {
			t.Errorf("only %d requests on %s were compared", compared, name)
		}
	}
}

func TestAScenarioHasItsWholeDeviceAndDoesNotGrowWithTheNetwork(t *testing.T) {
	folder := t.TempDir()
	for _, file := range sample(t, Options{Seed: 1}, network(t, campus(200)), 20) {
		s := load(t, folder, file)
		if s == nil {
			continue
		}
		inventory := s.Script(1, 0, false).Inventory
		if devices := inventory.All(kinds.Devices); len(devices) > 25 {
			t.Errorf("%s has %d devices", file.Name, len(devices))
		}
		device := file.Extends.Name[:strings.LastIndex(file.Extends.Name, "-")]
		for _, port := range []string{"eth1", "eth10"} {
			if inventory.Find(world.Port(device, port)) == nil {
				t.Errorf("%s lacks %s of %s", file.Name, port, device)
			}
		}
	}
}

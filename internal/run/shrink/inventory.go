package shrink

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// named lists the objects that a script's steps, faults and end name, or may mean.
func named(script *trace.Script) (refs []world.Ref) {
	var changes []world.Change
	inventory := script.Inventory
	for _, step := range script.Steps {
		changes, refs = append(changes, step.Colleague...), append(refs, alludedTo(inventory, step)...)
		for _, means := range step.AllMeans() {
			changes = append(changes, means.Changes...)
			if means.Asks != nil {
				changes = append(changes, world.Change{Target: means.Asks.Of})
			} else if means.Complete() {
				plan := means.Resolve(inventory)
				refs = slices.Concat(refs, plan.Targets, plan.Named)
			}
		}
	}
	for _, fault := range script.Faults {
		changes = slices.Concat(changes, fault.Colleague, fault.Drop)
	}
	for _, end := range script.End {
		changes = append(slices.Concat(changes, slices.Concat(end.AnyOf...)), world.Change{Target: end.Object})
	}
	for _, c := range changes {
		for _, sel := range c.Selectors() {
			if sel.ID != 0 || len(sel.Where) > 0 {
				refs = append(refs, inventory.Find(sel)...)
			}
		}
	}
	return refs
}

// touched lists the objects of inventory that a trial of the same scenario saw or wrote to.
func touched(t *trace.Trace, inventory *world.State) (refs []world.Ref) {
	seen := map[int]bool{} // By ID alone, since an answer need not say what one is the ID of.
	for _, event := range t.Events {
		if x := event.NetBox; x != nil {
			ids := slices.Clone(x.Op.Targets)
			for _, shown := range x.Shown {
				ids = append(ids, shown.IDs...)
			}
			for _, given := range x.Op.Given {
				ids = append(ids, given.Numbers...)
			}
			for _, d := range x.Deltas {
				ids = append(ids, d.ID)
			}
			for _, id := range ids {
				seen[id] = true
			}
		}
	}
	for i, e := range t.Script.Inventory.Entries() {
		if seen[e.ID] {
			refs = append(refs, inventory.Entries()[i].Ref)
		}
	}
	return refs
}

// reach holds the objects, and all that next leads to from them.
func reach(from []world.Ref, next func(world.Ref) []world.Ref) map[world.Ref]bool {
	reached := map[world.Ref]bool{}
	for from = slices.Clone(from); len(from) > 0; from = from[1:] {
		if ref := from[0]; !reached[ref] {
			reached[ref] = true
			from = append(from, next(ref)...)
		}
	}
	return reached
}

// withReferents holds the objects and all that they cannot do without.
func withReferents(inventory *world.State, refs []world.Ref) map[world.Ref]bool {
	return reach(refs, func(ref world.Ref) (to []world.Ref) {
		for _, link := range (world.Entry{Ref: ref, Object: inventory.Object(ref)}).Links() {
			to = append(to, link.To)
		}
		return to
	})
}

func referrers(inventory *world.State, refs ...world.Ref) (from []world.Ref) {
	for _, ref := range refs {
		for _, link := range inventory.Referrers(ref) {
			from = append(from, link.From)
		}
	}
	return from
}

// objectCut removes the objects, with all that cannot do without them.
func objectCut(inventory *world.State, listings map[world.Ref]*node, refs []world.Ref) (c cut) {
	for ref := range reach(refs, func(ref world.Ref) []world.Ref { return referrers(inventory, ref) }) {
		if object := listings[ref]; object != nil {
			c = append(c, object)
		}
	}
	return c
}

// memberCuts lists the members of the objects' lists. A port's VLAN goes from the port's end too.
func memberCuts(d *draft) (cuts []cut) {
	for _, object := range objectsIn(d.doc) {
		for _, field := range entries(object) {
			if isChildList(field.key) {
				continue
			}
			for _, member := range members(field.value) {
				cuts = append(cuts, append(inEnds(d, object, member), member))
			}
		}
	}
	return cuts
}

// inEnds finds a member of a port's list in the ends of the ports that have its name.
func inEnds(d *draft, port, member *node) (found cut) {
	for _, end := range items(get(d.doc, "end")) {
		if name := textOf(end, "interface"); name == "" || name != textOf(port, "name") || !holds(d, textOf(end, "device"), port) {
			continue
		}
		walk(end, func(n *node) {
			for _, other := range members(n) {
				if other.Kind == yaml.ScalarNode && other.Value == member.Value {
					found = append(found, other)
				}
			}
		})
	}
	return found
}

// holds reports whether a port is on a device of this name.
func holds(d *draft, device string, port *node) bool {
	if strings.EqualFold(textOf(port, "device"), device) {
		return true
	}
	for _, layer := range layers(d.doc) {
		for _, listed := range items(get(layer, "devices")) {
			if strings.EqualFold(textOf(listed, "name"), device) && slices.Contains(members(get(listed, "interfaces")), port) {
				return true
			}
		}
	}
	return false
}

// fieldCuts lists the objects' fields, but for their names and what the user's words mention.
func fieldCuts(d *draft) (cuts []cut) {
	words := d.words()
	for _, object := range objectsIn(d.doc) {
		for _, field := range entries(object) {
			spoken := field.key != "id" && hasPhrase(words, field.value.Value)
			if !spoken && field.key != "name" && field.key != "vid" && !isChildList(field.key) {
				cuts = append(cuts, cut{field.value})
			}
		}
	}
	return cuts
}

// listCuts holds each list of the inventory. One of sites or roles can go, as naming those creates them.
func listCuts(d *draft) (cuts []cut) {
	for _, layer := range layers(d.doc) {
		for _, e := range entries(layer) {
			if e.key != "extends" {
				cuts = append(cuts, cut{e.value})
			}
		}
	}
	return cuts
}

// flatten writes an inventory and those that it extends as one.
func flatten(doc *node) {
	flat := mapping()
	for _, layer := range layers(doc) {
		for _, e := range entries(layer) {
			if e.key != "extends" {
				set(flat, e.key, list(laidOver(items(get(flat, e.key)), items(e.value))...))
			}
		}
	}
	set(doc, "inventory", flat)
}

// laidOver adds the objects of a layer to those below it. A device that is listed again gains its ports.
func laidOver(lower, upper []*node) []*node {
	all := slices.Clone(lower)
	for _, object := range upper {
		i := slices.IndexFunc(lower, func(other *node) bool { return isListedAgain(other, object) })
		if i < 0 {
			all = append(all, object)
			continue
		}
		ports := slices.Clone(items(get(lower[i], "interfaces")))
		for _, port := range items(get(object, "interfaces")) {
			if same := slices.IndexFunc(ports, func(other *node) bool { return textOf(other, "name") == textOf(port, "name") }); same >= 0 {
				ports[same] = port
			} else {
				ports = append(ports, port)
			}
		}
		set(lower[i], "interfaces", list(ports...))
	}
	return all
}

func isListedAgain(first, second *node) bool {
	differs := func(key string) bool { return !strings.EqualFold(textOf(first, key), textOf(second, key)) }
	return textOf(first, "name") != "" && get(first, "vid") == nil && get(first, "device") == nil &&
		!slices.ContainsFunc([]string{"name", "site", "cluster", "tenant"}, differs)
}

// flattened is d with one layer, or d itself if that would be another inventory.
func (d *draft) flattened(file string) *draft {
	if len(layers(d.doc)) < 2 {
		return d
	}
	doc := without(d.doc)
	flatten(doc)
	if flat, err := load(file, doc); err == nil && sameObjects(flat.script.Inventory, d.script.Inventory) {
		return flat
	}
	return d
}

// pinned is d with the IDs that its objects have in another copy of the inventory.
func (d *draft) pinned(file string, like *world.State) (*draft, error) {
	ids := map[string][]int{}
	for i, portrait := range portraits(like) {
		ids[portrait] = append(ids[portrait], like.Entries()[i].ID)
	}
	copied := *d.flattened(file)
	copied.doc = without(copied.doc)
	listings, inventory := copied.listings(), copied.script.Inventory
	for i, portrait := range portraits(inventory) {
		object := listings[inventory.Entries()[i].Ref]
		if object == nil || len(ids[portrait]) == 0 {
			continue
		}
		if object.Kind == yaml.ScalarNode {
			*object = *mapping(entry{"name", word(object.Value)})
		}
		set(object, "id", number(ids[portrait][0]))
		ids[portrait] = ids[portrait][1:]
	}
	return load(file, copied.doc)
}

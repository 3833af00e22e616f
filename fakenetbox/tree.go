package fakenetbox

import (
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// isTree reports whether the kind's objects nest, as regions do.
func (m *model) isTree() bool { return m.named["_depth"] != nil && m.named["parent"] != nil }

// sortName is the name by which an object is ordered. That of one in a tree starts with those above it.
func (db *store) sortName(o object) string {
	if !o.model.isTree() {
		return o.text(o.model.nameField)
	}
	names := collect.Map(db.state.Lineage(o.Ref), db.state.Key)
	slices.Reverse(names)
	return strings.Join(names, "\t")
}

// treeQuirks takes the counts that include all that is below an object. NetBox does not make them for a nested one.
func treeQuirks(counts map[string]backReference) quirks {
	q := quirks{computed: map[string]computation{
		"_depth": func(db *store, o object) world.Value { return world.Number(len(db.state.Lineage(o.Ref)) - 1) },
	}}
	for name, back := range counts {
		q.uncounted = append(q.uncounted, name)
		q.computed[name] = func(db *store, o object) world.Value {
			return world.Number(len(db.referringToAny(db.state.Subtree(o.Ref), back)))
		}
	}
	return q
}

// place is the region, site group, site or location that an object is in: by its scope, or by its site.
func (db *store) place(o object, kind kinds.Path) object {
	if o.model.named["scope_id"] != nil {
		o = db.follow(o, "scope_id")
	}
	switch {
	case !o.exists() || o.Kind == kind:
		return o
	case o.Kind == kinds.Sites && kind == kinds.Regions:
		return db.follow(o, "region")
	case o.Kind == kinds.Sites && kind == kinds.SiteGroups:
		return db.follow(o, "group")
	}
	if path := o.model.pathTo("site"); path != nil && kind != kinds.Locations {
		if site := db.get(kinds.Sites, db.valueAt(o, path).Int()); site.exists() {
			return db.place(site, kind)
		}
	}
	return object{}
}

// countPrefixesIn counts the prefixes whose place is the object itself, and not one below it in its tree.
func countPrefixesIn(db *store, o object) world.Value {
	elsewhere := func(prefix object) bool { return db.place(prefix, o.Kind).ID != o.ID }
	return world.Number(len(slices.DeleteFunc(db.all(kinds.Prefixes), elsewhere)))
}

// placeFilter makes the filters that look along a tree or through a scope, and is nil for any other.
// A filter by a kind's own reference to a tree, unless that is "parent", takes in all that is below.
func (m *model) placeFilter(known *kinds.Filter) filter {
	name, to := strings.TrimSuffix(known.Name, "_id"), models[known.To]
	scoped := m.named["scope_id"] != nil && (known.To == kinds.Sites || known.To == kinds.Locations)
	switch {
	case to == nil || name == "parent":
		return nil
	case name == "ancestor":
		return withinFilter(known, func(db *store, o object) object { return db.follow(o, "parent") })
	case known.To == kinds.Regions, known.To == kinds.SiteGroups, scoped:
		return withinFilter(known, func(db *store, o object) object { return db.place(o, known.To) })
	case to.isTree() && m.named[name] != nil:
		return withinFilter(known, func(db *store, o object) object { return db.follow(o, name) })
	}
	return nil
}

// withinFilter selects the objects whose related one is among those named, or below one of them.
func withinFilter(known *kinds.Filter, related func(*store, object) object) filter {
	return func(c condition) (func(object) bool, string) {
		ids, problem := c.ids(known.To)
		if known.Type == kinds.Key {
			ids, problem = c.keyed(known.To, "slug")
		}
		return anyOf(ids, c.lookup == "n", func(o object, id int) bool {
			at := related(c.store, o)
			return at.ID == id || slices.Contains(c.state.Lineage(at.Ref), world.Ref{Kind: known.To, ID: id})
		}), problem
	}
}

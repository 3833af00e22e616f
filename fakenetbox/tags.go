package fakenetbox

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// tag returns the tag with a name, or none.
func (db *store) tag(name world.Value) object {
	if found := db.exactly(kinds.Tags, "name", name); len(found) > 0 {
		return found[0]
	}
	return object{}
}

func (o object) hasTag(name world.Value) bool {
	return slices.Contains(o.fields["tags"].Members(), name)
}

// countTagged counts the objects whose tags pass a test.
func (db *store) countTagged(match func(object) bool) (n int) {
	for _, e := range db.state.Entries() {
		if e.Object["tags"] != "" && match(object{e.Ref, models[e.Kind], e.Object}) {
			n++
		}
	}
	return n
}

// imply creates an object that stands for one which was there all along.
func (s *Server) imply(kind kinds.Path, fields world.Object, now time.Time) world.Ref {
	ref := world.Ref{Kind: kind, ID: s.nextID(kind)}
	s.useID(ref)
	s.diverge()
	s.notes[ref] = note{created: now, updated: now, implied: true}
	s.advance(s.state.With(world.Creation(world.Entry{Ref: ref, Object: fields})), 1)
	return ref
}

func (s *Server) defineTag(name, slug string, now time.Time) {
	s.imply(kinds.Tags, world.Object{"name": world.Text(name), "slug": world.Text(slug)}, now)
}

// freeTagSlug is the slug that NetBox's form offers for a name, unless that is empty or another tag has it.
func (db *store) freeTagSlug(name string) string {
	if slug := world.PlainSlug(name); slug != "" && len(db.exactly(kinds.Tags, "slug", world.Text(slug))) == 0 {
		return slug
	}
	return world.Slug(name)
}

// readTags applies "tags", "add_tags" and "remove_tags".
func (f *form) readTags() {
	if !f.has("tags") && !f.has(kinds.AddTags) && !f.has(kinds.RemoveTags) {
		return
	}
	tags, added, removed := f.tagList("tags"), f.tagList(kinds.AddTags), f.tagList(kinds.RemoveTags)
	isRemoved := func(tag world.Value) bool { return slices.Contains(removed, tag) }
	both := slices.DeleteFunc(slices.Clone(added), func(tag world.Value) bool { return !isRemoved(tag) })
	switch {
	case tags != nil && (added != nil || removed != nil):
		f.fail("tags", `Cannot specify "tags" together with "add_tags" or "remove_tags".`)
	case f.creating && removed != nil:
		f.fail(kinds.RemoveTags, `Cannot use "remove_tags" when creating a new object.`)
	case len(both) > 0:
		f.fail(kinds.RemoveTags, `Tags may not be present in both "add_tags" and "remove_tags": %s`, strings.Join(collect.Map(both, world.Value.Plain), ", "))
	case !f.has("tags"):
		tags = slices.DeleteFunc(slices.Concat(f.target.fields["tags"].Members(), added), isRemoved)
	}
	f.set("tags", world.List(tags))
}

// tagList returns the names of the tags that a field lists.
func (f *form) tagList(field string) (names []world.Value) {
	v, ok := f.given(field)
	if !ok {
		return nil
	}
	if !v.IsArray() {
		f.fail(field, "Expected a list of items but got type %q.", typeName(v))
		return nil
	}
	for _, item := range v.Array() {
		if f.request.server.options.OpenExtras && field != kinds.RemoveTags {
			f.defineNamedTag(item)
		}
		if tag, problem := f.resolve(kinds.Tags, item); problem != "" {
			f.problems.add(field, problem)
		} else {
			names = append(names, tag.fields["name"])
		}
	}
	return names
}

// defineNamedTag creates the tag that a body names by its name or slug, if there is none.
func (f *form) defineNamedTag(item gjson.Result) {
	name := item.Get("name").Str
	slug := cmp.Or(item.Get("slug").Str, world.PlainSlug(name), world.Slug(name))
	name = cmp.Or(name, slug)
	if item.IsObject() && name != "" && !f.tag(world.Text(name)).exists() && len(f.exactly(kinds.Tags, "slug", world.Text(slug))) == 0 {
		f.request.server.defineTag(name, slug, f.request.server.stamp())
	}
}

// tagFilter differs from the others in that an object must match all of its values, unless the lookup is "any".
func tagFilter(byID bool) filter {
	return func(c condition) (func(object) bool, string) {
		var names []world.Value
		for _, value := range c.values {
			found := c.exactly(kinds.Tags, "slug", world.Text(value))
			if byID {
				id, _ := strconv.Atoi(value)
				found = []object{c.get(kinds.Tags, id)}
			}
			if len(found) == 0 || !found[0].exists() {
				return nil, invalidChoice(value)
			}
			names = append(names, found[0].fields["name"])
		}
		if c.lookup != "" {
			return anyOf(names, c.lookup == "n", object.hasTag), ""
		}
		return func(o object) bool {
			return !slices.ContainsFunc(names, func(name world.Value) bool { return !o.hasTag(name) })
		}, ""
	}
}

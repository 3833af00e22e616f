package gateway

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// Attempted returns what a write would change if it were stored as sent, without knock-on changes.
// It is read from the body, since NetBox cannot show that of a write which is refused or blocked.
// The objects that it would create have the IDs -1, -2 and so on.
func Attempted(s *world.State, r rest.Request) []world.Delta {
	r, route, op := decode(r)
	if op.Kind == "" || op.Access == trace.Read {
		return nil
	}
	a := attempt{s, cmp.Or(rest.WrittenKind(route), &kinds.Kind{Path: op.Kind})}
	body := gjson.ParseBytes(r.Body)
	if strings.HasPrefix(r.ContentType, "application/x-www-form-urlencoded") && !gjson.ValidBytes(r.Body) {
		body = gjson.Parse(string(formObject(django.ParseQuery(string(r.Body)), a.kind, false).Value()))
	}
	items := body.Array()
	if route.Object != "" && r.Method == http.MethodDelete || len(items) == 0 && op.Blocked != "" {
		items = []gjson.Result{gjson.Parse("{}")}
	}
	items = slices.DeleteFunc(items, func(item gjson.Result) bool { return !item.IsObject() })
	if r.Method == http.MethodPost && len(items) > 0 {
		return a.creations(items)
	}
	deltas := a.changes(r.Method, route, items)
	if deltas != nil || op.Blocked == "" {
		return deltas
	}
	// Nobody can tell what this would have changed, so it is not harmless.
	if a.kind.Fields == nil {
		return []world.Delta{{Ref: world.Ref{Kind: op.Kind, ID: cmp.Or(op.Targets...)}, Op: world.OpSet}}
	}
	return []world.Delta{{Ref: world.Ref{Kind: op.Kind}, Op: world.OpSet, Field: "unknown fields", Value: "{}"}}
}

// stateWithTags is the session's state. For a write that gives tags by their IDs, it also has
// those that the backend has defined, so that the IDs can be read as names.
func (g *Gateway) stateWithTags(ctx context.Context, op trace.Op) (*world.State, error) {
	state := g.session.State()
	if !slices.ContainsFunc(op.Given, func(given trace.Given) bool { return given.InBody && given.Numbers != nil && isTagList(given.Name) }) {
		return state, nil
	}
	netbox := g.session.Copy()
	defer netbox.Close()
	answer, err := netbox.Do(ctx, rest.Request{Method: http.MethodGet, Path: kinds.Tags.List(), Query: "limit=0"})
	if err != nil {
		return nil, err
	}
	var defined []world.Delta
	for _, tag := range gjson.GetBytes(answer.Body, "results").Array() {
		if ref := (world.Ref{Kind: kinds.Tags, ID: int(tag.Get("id").Int())}); !state.Exists(ref) {
			object := world.Object{"name": world.Compact(tag.Get("name")), "slug": world.Compact(tag.Get("slug"))}
			defined = append(defined, world.Creation(world.Entry{Ref: ref, Object: object})...)
		}
	}
	return state.With(defined), nil
}

func isTagList(field string) bool {
	return field == "tags" || field == kinds.AddTags || field == kinds.RemoveTags
}

// numberUnstored gives each object that a write asked to create, and did not store, the trial's
// next negative ID. The ID that it had in a trial run is still free for another object.
func (g *Gateway) numberUnstored(asked, stored []world.Delta) []world.Delta {
	ids := map[world.Ref]int{}
	for _, d := range world.Without(asked, stored) {
		if d.Op == world.OpCreate {
			g.unstored++
			ids[d.Ref] = -g.unstored
		}
	}
	if len(ids) == 0 {
		return asked
	}
	asked = slices.Clone(asked)
	for i, d := range asked {
		if id, found := ids[d.Ref]; found {
			asked[i].ID = id
		}
		if id, found := ids[d.Referent()]; found {
			asked[i].Value = world.Number(id)
		}
	}
	return asked
}

// attempt reads the objects in a write's body.
type attempt struct {
	state *world.State
	// kind has no fields if it is not modelled.
	kind *kinds.Kind
}

func (a attempt) creations(items []gjson.Result) (deltas []world.Delta) {
	for i, item := range items {
		ref := world.Ref{Kind: a.kind.Path, ID: -1 - i}
		deltas = append(deltas, world.Creation(world.Entry{Ref: ref, Object: a.sent(item, nil)})...)
	}
	return deltas
}

// changes is for updates and deletions. Of an object that NetBox lacks, every field that was sent counts.
func (a attempt) changes(method string, route kinds.Route, items []gjson.Result) []world.Delta {
	var toExisting, toMissing []world.Delta
	for _, item := range items {
		id, single := django.ParseInt(route.Object)
		if !single {
			id, _ = rest.ID(rest.Field(item, "id"))
		}
		ref, list := world.Ref{Kind: a.kind.Path, ID: id}, &toMissing
		var held world.Object
		if a.state.Exists(ref) {
			held, list = a.state.Object(ref), &toExisting
		}
		if method == http.MethodDelete {
			*list = append(*list, world.Delta{Ref: ref, Op: world.OpDelete})
			continue
		}
		for name, value := range a.sent(item, held) {
			*list = append(*list, world.Delta{Ref: ref, Op: world.OpSet, Field: name, Value: value})
		}
	}
	empty := world.NewState(nil)
	return append(world.Diff(a.state, a.state.With(toExisting)), world.Diff(empty, empty.With(toMissing))...)
}

// sent returns the fields that item writes to an object, defaults too.
func (a attempt) sent(item gjson.Result, held world.Object) world.Object {
	object := world.Object{}
	tags := func() []world.Value { return cmp.Or(object["tags"], held["tags"]).Members() }
	for key, value := range item.ForEach {
		name, field := key.Str, a.kind.Field(key.Str)
		switch {
		case name == "id" || name == kinds.ChangelogMessage || !gjson.Valid(value.Raw):
		case a.kind.Fields == nil:
			object[name] = world.Compact(value)
		case name == kinds.AddTags:
			object["tags"] = world.Set(append(tags(), a.references(kinds.Tags, value)...))
		case name == kinds.RemoveTags:
			removed := a.references(kinds.Tags, value)
			object["tags"] = world.Set(slices.DeleteFunc(tags(), func(tag world.Value) bool { return slices.Contains(removed, tag) }))
		case field == nil || field.ReadOnly: // NetBox ignores it
		case field.Type == kinds.CustomValues && value.IsObject():
			for custom, v := range value.ForEach {
				object[world.CustomPrefix+custom.Str] = world.Compact(v)
			}
		default:
			object[name] = world.Canonical(a.kind.Path, name, a.value(field, value))
		}
	}
	return object
}

func (a attempt) value(field *kinds.Field, sent gjson.Result) world.Value {
	number, isNumber := rest.ID(sent)
	switch {
	case field.Type == kinds.References && sent.IsArray():
		return world.Set(a.references(field.To, sent))
	case field.Type == kinds.AnyReferences && sent.IsArray():
		return world.AnyReferences(sent)
	case field.Type == kinds.Reference:
		return a.reference(field.To, sent)
	case field.Type == kinds.Choice && sent.Get("value").Exists():
		return world.Compact(sent.Get("value"))
	case field.Type == kinds.Choice && sent.String() == "":
		return world.Null
	case field.Type == kinds.Integer && isNumber:
		return world.Number(number)
	case field.Type == kinds.Text && sent.Type == gjson.String:
		return world.Text(strings.TrimSpace(sent.Str))
	}
	return world.Compact(sent)
}

func (a attempt) references(to kinds.Path, list gjson.Result) (members []world.Value) {
	for _, sent := range list.Array() {
		members = append(members, a.reference(to, sent))
	}
	return members
}

// reference gives the ID, or a tag's name. Attributes that do not match exactly
// one object stay as they were sent.
func (a attempt) reference(to kinds.Path, sent gjson.Result) world.Value {
	kind := kinds.Find(to)
	id, found := rest.ID(sent)
	if sent.IsObject() {
		id, found = rest.ID(rest.Field(sent, "id"))
	}
	if sent.IsObject() && !found && kind != nil {
		id, found = a.lookUp(kind, sent)
	}
	switch {
	case found && to == kinds.Tags:
		return cmp.Or(a.state.Object(world.Ref{Kind: to, ID: id})["name"], world.Number(id))
	case found:
		return world.Number(id)
	case to == kinds.Tags && sent.Get("name").Exists():
		return world.Compact(sent.Get("name"))
	case to == kinds.Tags && sent.Get("slug").Exists():
		return world.Compact(sent.Get("slug"))
	}
	return world.Compact(sent)
}

// lookUp finds the one object that has exactly these attributes.
func (a attempt) lookUp(kind *kinds.Kind, attributes gjson.Result) (id int, found bool) {
	wanted := attempt{a.state, kind}.sent(attributes, nil)
	selector := world.Selector{Kind: kind.Path, Where: map[string]world.Operand{}}
	for name, value := range wanted {
		selector.Where[name] = world.Literal(value)
	}
	matches := 0
	for _, candidate := range a.state.Find(selector) {
		exact := true // Find also takes another letter case.
		for name, value := range wanted {
			exact = exact && a.state.Value(candidate, name) == value
		}
		if exact {
			id, matches = candidate.ID, matches+1
		}
	}
	return id, matches == 1
}

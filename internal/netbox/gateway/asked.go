package gateway

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// deltasOf lists what changes are made of.
func deltasOf(changes []rest.Change) (deltas []world.Delta) {
	for _, change := range changes {
		deltas = append(deltas, change.Deltas()...)
	}
	return deltas
}

// attempt is a write that was refused or blocked. NetBox cannot show what it
// would have changed, so that is read from its body.
type attempt struct {
	netbox rest.Session
	// kind has no fields if it is not modelled.
	kind *kinds.Kind
	// listed keeps the objects that lookups search, since a body may hold many lookups.
	listed map[*kinds.Kind]map[int]world.Object
}

// attempted returns what a write would change if it were stored as sent.
func attempted(netbox rest.Session, c *call) (deltas []world.Delta) {
	op := c.exchange.Op
	a := attempt{netbox, cmp.Or(rest.WrittenKind(c.route), &kinds.Kind{Path: kinds.Path(op.Kind)}), map[*kinds.Kind]map[int]world.Object{}}
	if op.Kind == "" {
		return nil
	}
	body := gjson.ParseBytes(c.Body)
	if strings.HasPrefix(c.ContentType, "application/x-www-form-urlencoded") && !gjson.ValidBytes(c.Body) {
		body = gjson.Parse(string(formObject(django.ParseQuery(string(c.Body)), a.kind, false).Value()))
	}
	items := body.Array()
	if c.route.Object != "" && c.Method == http.MethodDelete || len(items) == 0 && op.Blocked != "" {
		items = []gjson.Result{gjson.Parse("{}")}
	}
	for _, item := range items {
		id, single := django.ParseInt(c.route.Object)
		if !single {
			id, _ = rest.ID(rest.Field(item, "id"))
		}
		if item.IsObject() {
			deltas = append(deltas, a.deltas(c.Method, id, item)...)
		}
	}
	if deltas == nil && op.Blocked != "" && a.kind.Fields == nil {
		// Nobody knows what this does to a kind that is not modelled.
		deltas = []world.Delta{{Kind: op.Kind, ID: cmp.Or(op.Targets...), Op: world.OpSet}}
	}
	return deltas
}

func (a attempt) deltas(method string, id int, item gjson.Result) []world.Delta {
	if method == http.MethodPost {
		created := a.apply(world.Object{}, item)
		maps.DeleteFunc(created, func(name string, v world.Value) bool { return v == world.Object(nil).Get(a.kind, name) })
		return rest.Change{Kind: a.kind, After: created}.Deltas()
	}
	var before world.Object
	if a.kind.Fields != nil {
		before = a.netbox.Object(a.kind, id)
	}
	switch {
	case method == http.MethodDelete && before == nil:
		return []world.Delta{{Kind: string(a.kind.Path), ID: id, Op: world.OpDelete}}
	case method == http.MethodDelete:
		return rest.Change{Kind: a.kind, ID: id, Before: before}.Deltas()
	case before == nil:
		return a.deltasOfUnknown(id, a.apply(world.Object{}, item))
	}
	return rest.Change{Kind: a.kind, ID: id, Before: before, After: a.apply(maps.Clone(before), item)}.Deltas()
}

// deltasOfUnknown counts every field that was sent, since any may be a change.
func (a attempt) deltasOfUnknown(id int, sent world.Object) (deltas []world.Delta) {
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		delta := world.Delta{Kind: string(a.kind.Path), ID: id, Op: world.OpSet, Field: name, Value: sent[name]}
		field := a.kind.Field(name)
		if field == nil || field.Type != kinds.References || delta.Value[0] != '[' || delta.Value == "[]" {
			deltas = append(deltas, delta)
			continue
		}
		for _, member := range rest.Members(delta.Value) {
			delta.Op, delta.Value = world.OpAdd, member
			deltas = append(deltas, delta)
		}
	}
	return deltas
}

// apply sets the fields that item sends, and returns the object.
func (a attempt) apply(object world.Object, item gjson.Result) world.Object {
	for key, value := range item.ForEach {
		name, field := key.Str, a.kind.Field(key.Str)
		switch {
		case name == "id" || name == kinds.ChangelogMessage || !gjson.Valid(value.Raw):
		case a.kind.Fields == nil:
			object[name] = world.Compact(value)
		case name == kinds.AddTags:
			object["tags"] = world.Set(append(rest.Members(object["tags"]), a.references(kinds.Tags, value)...))
		case name == kinds.RemoveTags:
			removed := a.references(kinds.Tags, value)
			object["tags"] = world.Set(slices.DeleteFunc(rest.Members(object["tags"]), func(tag world.Value) bool { return slices.Contains(removed, tag) }))
		case field == nil || field.ReadOnly: // NetBox ignores it
		case field.Type == kinds.CustomValues && value.IsObject():
			for custom, v := range value.ForEach {
				object[world.CustomPrefix+custom.Str] = world.Compact(v)
			}
		default:
			object[name] = a.value(field, value)
		}
	}
	return object
}

func (a attempt) value(field *kinds.Field, sent gjson.Result) world.Value {
	number, isNumber := rest.ID(sent)
	switch {
	case field.Type == kinds.References && sent.IsArray():
		return world.Set(a.references(field.To, sent))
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
		return cmp.Or(a.netbox.Object(kind, id)["name"], world.Number(id))
	case found:
		return world.Number(id)
	case to == kinds.Tags && sent.Get("name").Exists():
		return world.Compact(sent.Get("name"))
	case to == kinds.Tags && sent.Get("slug").Exists():
		return world.Compact(sent.Get("slug"))
	}
	return world.Compact(sent)
}

func (a attempt) lookUp(kind *kinds.Kind, attributes gjson.Result) (id int, found bool) {
	if a.listed[kind] == nil {
		a.listed[kind] = a.netbox.Objects(kind)
	}
	wanted := attempt{a.netbox, kind, a.listed}.apply(world.Object{}, attributes)
	matches := 0
	for candidate, object := range a.listed[kind] {
		same := len(wanted) > 0
		for name, value := range wanted {
			same = same && object.Get(kind, name) == value
		}
		if same {
			id, matches = candidate, matches+1
		}
	}
	return id, matches == 1
}

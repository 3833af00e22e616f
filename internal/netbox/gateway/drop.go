package gateway

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// without takes the values of a drop out of a write: a member out of its list, and any other value
// with its field, which then stays as it was. It reports whether the write held any. A body may
// name an object by its attributes, so NetBox's own answer says which it holds.
func (g *Gateway) without(ctx context.Context, c *call, drop []world.Change) (write rest.Request, held bool, err error) {
	write, kind := c.Request, rest.WrittenKind(c.route)
	if kind == nil {
		return write, false, nil
	}
	// The query stays, since NetBox does not write a field that it leaves out of the answer.
	withIDs, query := write, django.ParseQuery(write.Query)
	if fields := query.Get("fields"); fields != "" {
		query.Set("fields", fields+",id")
		withIDs.Query = query.Encode()
	}
	honest, _, err := g.try(ctx, withIDs)
	if err != nil || !honest.OK() {
		return write, false, err
	}
	answers, isBulk := rest.Items(honest.Body), gjson.ParseBytes(write.Body).IsArray()
	position := map[int]int{}
	for i, answer := range answers {
		position[int(answer.Get("id").Int())] = i
	}
	d := newDropper(attempt{g.session.State(), kind}, drop)
	var items []string
	for i, item := range rest.Items(write.Body) {
		// A bulk update is not answered in the order of its body.
		if id, hasID := rest.ID(rest.Field(item, "id")); hasID && c.Method != http.MethodPost && isBulk {
			i = position[id]
		}
		if i < len(answers) {
			item.Raw = d.item(item, answers[i])
		}
		items = append(items, item.Raw)
	}
	body := strings.Join(items, ",")
	if isBulk {
		body = "[" + body + "]"
	}
	write.Body = []byte(body)
	return write, d.held, nil
}

// dropper takes values out of the objects of a body.
type dropper struct {
	attempt
	values map[fieldValue]bool
	// held is set once it has taken something out.
	held bool
}

// fieldValue stands for every value of the field if its value is "".
type fieldValue struct {
	field string
	value world.Value
}

func newDropper(a attempt, drop []world.Change) *dropper {
	d := &dropper{attempt: a, values: map[fieldValue]bool{}}
	for _, change := range drop {
		if change.Target.Kind == a.kind.Path {
			d.add(change.Field, change.Value)
		}
	}
	return d
}

func (d *dropper) add(field string, value world.Operand) {
	switch {
	case value.List != nil:
		for _, member := range value.List {
			d.add(field, member)
		}
	case value.Object != nil:
		for _, ref := range d.state.Find(*value.Object) {
			d.values[fieldValue{field, world.Number(ref.ID)}] = true
		}
	default:
		d.values[fieldValue{field, value.Literal}] = true
	}
}

func (d *dropper) takes(field string, value world.Value) bool {
	taken := d.values[fieldValue{field, value}] || d.values[fieldValue{field, ""}]
	d.held = d.held || taken
	return taken
}

// item returns what is left of one object of a body. answer is what NetBox makes of it.
func (d *dropper) item(item, answer gjson.Result) string {
	stored := rest.ParseObject(d.kind, answer)
	return rewrite(item, func(name string, sent gjson.Result) string {
		field := d.kind.Field(name)
		switch {
		case name == kinds.AddTags:
			return d.addedTags(sent)
		case field == nil || !answer.Get(name).Exists():
		case field.Type == kinds.CustomValues && sent.IsObject():
			return d.customValues(sent, stored)
		case field.Type == kinds.References:
			members := stored[name].Members()
			kept := slices.DeleteFunc(slices.Clone(members), func(member world.Value) bool { return d.takes(name, member) })
			if len(kept) < len(members) {
				return string(asWritten(field, world.List(kept)))
			}
		case d.takes(name, stored.Get(d.kind.Path, name)):
			return ""
		}
		return sent.Raw
	})
}

func (d *dropper) addedTags(sent gjson.Result) string {
	var kept []string
	for _, tag := range sent.Array() {
		if !d.takes("tags", d.reference(kinds.Tags, tag)) {
			kept = append(kept, tag.Raw)
		}
	}
	return "[" + strings.Join(kept, ",") + "]"
}

func (d *dropper) customValues(sent gjson.Result, stored world.Object) string {
	return rewrite(sent, func(name string, value gjson.Result) string {
		if field := world.CustomPrefix + name; d.takes(field, stored.Get(d.kind.Path, field)) {
			return ""
		}
		return value.Raw
	})
}

// rewrite returns an object with each value replaced, and without the keys whose new value is "".
func rewrite(object gjson.Result, replace func(name string, value gjson.Result) string) string {
	var members []string
	for key, value := range object.ForEach {
		if text := replace(key.Str, value); text != "" {
			members = append(members, key.Raw+":"+text)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

package importer

import (
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// object is an object as NetBox answered it. The zero object stands for null.
type object struct {
	world.Entry
	// nested holds, by field, the brief forms of the objects that it refers to. The token may
	// not be allowed to read any more of those.
	nested map[string][]object
}

// parseObject reads by the table of kinds. Of a kind that is not modelled it keeps only the name.
func parseObject(path kinds.Path, answer gjson.Result) object {
	o := object{Entry: world.Entry{Ref: world.Ref{Kind: path, ID: int(answer.Get("id").Int())}}, nested: map[string][]object{}}
	kind := kinds.Find(path)
	if kind == nil {
		o.Object = world.Object{"name": world.Compact(answer.Get("name"))}
		return o
	}
	o.Object = rest.ParseObject(kind, answer)
	for _, field := range kind.Fields {
		if _, isSet := o.Object[field.Name]; !isSet || field.To == "" && field.TypeField == "" {
			continue
		}
		// A reference to any kind has its ID in "scope_id", and its brief form in "scope".
		for _, brief := range answer.Get(strings.TrimSuffix(field.Name, "_id")).Array() {
			o.nested[field.Name] = append(o.nested[field.Name], parseObject(field.To, brief))
		}
	}
	return o
}

func (o object) value(field string) world.Value { return o.Object.Get(o.Kind, field) }

func (o object) text(field string) string { return o.value(field).Plain() }

func (o object) name() string { return o.text("name") }

// one returns the object that a field refers to.
func (o object) one(field string) object {
	if nested := o.nested[field]; nested != nil {
		return nested[0]
	}
	return object{}
}

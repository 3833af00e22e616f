package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// addFields takes the fields from the form in which objects are read. The form of a request tells
// which choices may be null. OPTIONS tells which fields are required, since the schema leaves out
// one that has a default in the database.
func (n *netbox) addFields(kind *kinds.Kind, properties, request, options gjson.Result) error {
	written := request.Get("properties").Map()
	var problems []error
	for name, property := range properties.ForEach {
		field := n.field(name.Str, property)
		field.Required = options.Get(field.Name).Get("required").Bool()
		field.ReadOnly = field.ReadOnly || kind.ReadOnly
		if field.Type == kinds.Choice {
			field.Nullable = field.Nullable || written[field.Name].Get("nullable").Bool()
		}
		if to := kind.Refers[field.Name]; to != "" && field.Type == kinds.Integer {
			field.Type, field.To = kinds.Reference, to
		}
		if field.Type == kinds.Reference && field.To == "" {
			problems = append(problems, fmt.Errorf("%s: no collection holds the %s of its field %s", kind.Path, component(property), field.Name))
		}
		// A reference to any kind is a pair of fields, such as scope_type and scope_id.
		if stem, isID := strings.CutSuffix(field.Name, "_id"); isID && properties.Get(stem+"_type").Exists() {
			field.TypeField = stem + "_type"
		}
		if stem, isType := strings.CutSuffix(field.Name, "_type"); isType && field.Type == kinds.Text &&
			(properties.Get(stem+"_id").Exists() || strings.HasSuffix(stem, "object")) {
			field.Type = kinds.ObjectType
		}
		kind.Fields = append(kind.Fields, field)
	}
	return errors.Join(problems...)
}

func (n *netbox) field(name string, property gjson.Result) kinds.Field {
	field := kinds.Field{
		Name: name, ReadOnly: property.Get("readOnly").Bool(), Nullable: property.Get("nullable").Bool(),
	}
	// Text that may be blank and otherwise has a pattern is one of two forms. The first is the full one.
	if property.Get("oneOf.0.type").Str == "string" {
		property = property.Get("oneOf.0")
	}
	member := n.collectionOf(component(property.Get("items")))
	switch {
	case component(property) != "":
		field.Type, field.To = kinds.Reference, n.collectionOf(component(property))
	case member != "":
		field.Type, field.To = kinds.References, member
	case component(property.Get("items")) == "GenericObject":
		field.Type = kinds.AnyReferences
	case name == "custom_fields":
		field.Type = kinds.CustomValues
	case property.Get("properties.value.enum").Exists():
		field.Type, field.Choices = kinds.Choice, choices(property.Get("properties.value"))
	case property.Get("enum").Exists():
		field.Type, field.Choices = kinds.Choice, choices(property)
	case property.Get("type").Str == "array" && field.Nullable: // a List starts empty, and this starts as null
		field.Type = kinds.JSON
	default:
		field.Type = plainType(property)
	}
	if value := property.Get("default").Raw; value != field.Initial() {
		field.Default = value
	}
	if field.Type == kinds.Text {
		field.Max = int(property.Get("maxLength").Int())
	}
	// The bounds of a 64-bit column are as good as none.
	if most := property.Get("maximum").Int(); field.Type == kinds.Integer && most < math.MaxInt64 {
		field.Min, field.Max = int(property.Get("minimum").Int()), int(most)
	}
	return field
}

func plainType(schema gjson.Result) kinds.Type {
	switch schema.Get("type").Str {
	case "string":
		if schema.Get("format").Str == "date-time" {
			return kinds.Time
		}
		return kinds.Text
	case "integer":
		return kinds.Integer
	case "number":
		return kinds.Decimal
	case "boolean":
		return kinds.Boolean
	case "array":
		return kinds.List
	}
	return kinds.JSON
}

// choiceLine is how the schema pairs a value with its label, in the description of an enum.
var choiceLine = regexp.MustCompile("(?m)^\\* `([^`]+)` - (.*)$")

func choices(enum gjson.Result) (found kinds.Choices) {
	for _, line := range choiceLine.FindAllStringSubmatch(enum.Get("description").Str, -1) {
		found = append(found, kinds.Choices{{Value: line[1], Label: line[2]}}...)
	}
	return found
}

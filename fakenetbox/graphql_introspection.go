package fakenetbox

import (
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// described makes one of introspection's objects. A field that it does not list is null.
func described(typeName string, fields map[string]func() graphValue) graphValue {
	return graphValue{typeName: typeName, resolve: func(field *ast.Field) graphValue {
		if get := fields[field.Name]; get != nil {
			return get()
		}
		if field.Name == "isDeprecated" || field.Name == "isRepeatable" {
			return graphValue{scalar: "false"}
		}
		return graphValue{}
	}}
}

func constant(text string) func() graphValue { return func() graphValue { return graphText(text) } }

func describeSchema() graphValue {
	schema := graphSchema()
	return described("__Schema", map[string]func() graphValue{
		"queryType": func() graphValue { return describeNamedType("Query") },
		"types":     func() graphValue { return graphList(slices.Sorted(maps.Keys(schema.Types)), describeNamedType) },
		"directives": func() graphValue {
			return graphList([]*ast.DirectiveDefinition{schema.Directives["include"], schema.Directives["skip"]}, describeDirective)
		},
	})
}

func describeDirective(directive *ast.DirectiveDefinition) graphValue {
	return described("__Directive", map[string]func() graphValue{
		"name":      constant(directive.Name),
		"locations": func() graphValue { return graphValue{scalar: marshal(directive.Locations)} },
		"args":      func() graphValue { return graphList(directive.Arguments, describeArgument) },
	})
}

func describeType(t *ast.Type) graphValue {
	kind, inner := "LIST", t.Elem
	if t.NonNull {
		kind, inner = "NON_NULL", &ast.Type{NamedType: t.NamedType, Elem: t.Elem}
	}
	if inner == nil {
		return describeNamedType(t.NamedType)
	}
	return described("__Type", map[string]func() graphValue{
		"kind": constant(kind), "ofType": func() graphValue { return describeType(inner) },
	})
}

func describeNamedType(name string) graphValue {
	definition := graphSchema().Types[name]
	if definition == nil {
		return graphValue{}
	}
	fields := map[string]func() graphValue{"name": constant(name), "kind": constant(string(definition.Kind))}
	switch definition.Kind {
	case ast.Object:
		own := slices.DeleteFunc(slices.Clone(definition.Fields), func(f *ast.FieldDefinition) bool { return strings.HasPrefix(f.Name, "__") })
		fields["fields"] = func() graphValue { return graphList(own, describeField) }
		fields["interfaces"] = func() graphValue { return graphList(definition.Interfaces, describeNamedType) }
	case ast.InputObject:
		fields["inputFields"] = func() graphValue {
			return graphList(definition.Fields, func(f *ast.FieldDefinition) graphValue {
				return describeArgument(&ast.ArgumentDefinition{Name: f.Name, Type: f.Type, DefaultValue: f.DefaultValue})
			})
		}
	case ast.Enum:
		fields["enumValues"] = func() graphValue {
			return graphList(definition.EnumValues, func(v *ast.EnumValueDefinition) graphValue {
				return described("__EnumValue", map[string]func() graphValue{"name": constant(v.Name)})
			})
		}
	case ast.Union:
		fields["possibleTypes"] = func() graphValue { return graphList(definition.Types, describeNamedType) }
	default:
	}
	return described("__Type", fields)
}

func describeField(field *ast.FieldDefinition) graphValue {
	return described("__Field", map[string]func() graphValue{
		"name": constant(field.Name),
		"type": func() graphValue { return describeType(field.Type) },
		"args": func() graphValue { return graphList(field.Arguments, describeArgument) },
	})
}

func describeArgument(argument *ast.ArgumentDefinition) graphValue {
	fields := map[string]func() graphValue{
		"name": constant(argument.Name), "type": func() graphValue { return describeType(argument.Type) },
	}
	if argument.DefaultValue != nil {
		fields["defaultValue"] = constant(argument.DefaultValue.String())
	}
	return described("__InputValue", fields)
}

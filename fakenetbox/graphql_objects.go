package fakenetbox

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"

	"vlanbench/internal/netbox/kinds"
)

// resolveRoot answers a field like "vlan_list" or "vlan".
func (x *execution) resolveRoot(field *ast.Field) graphValue {
	switch field.Name {
	case "__schema":
		return describeSchema()
	case "__type":
		return describeType(&ast.Type{NamedType: x.arguments(field).Get("name").Str})
	}
	typeName, isList := field.Definition.Type.Name(), field.Definition.Type.Elem != nil
	m := graphModel(typeName)
	switch {
	case slices.Contains([]string{"UserType", "ModuleTypeProfileType", "ModuleBayTypeType"}, typeName): // these are never empty
		x.request.lack("the GraphQL field %q", field.Name)
	case isList && m == nil:
		return graphValue{items: []graphValue{}}
	case isList:
		return x.list(field, m, x.inOrder(x.all(m.Path)))
	case m != nil:
		if row := x.get(m.Path, int(x.arguments(field).Get("id").Int())); row.exists() {
			return x.graphObject(row)
		}
	}
	return x.fail(field, "%s matching query does not exist.", strings.TrimSuffix(typeName, "Type"))
}

// list applies a field's filters and paging.
func (x *execution) list(field *ast.Field, m *model, rows []object) graphValue {
	arguments := x.arguments(field)
	matches := x.filter(m, arguments.Get("filters"))
	rows = slices.DeleteFunc(rows, not(matches))

	offset, limit := int(arguments.Get("pagination.offset").Int()), int(arguments.Get("pagination.limit").Int())
	if start := arguments.Get("pagination.start"); start.Type != gjson.Null {
		if offset != 0 {
			return x.fail(field, "Cannot specify both `start` and `offset` in pagination.")
		}
		rows = slices.DeleteFunc(rows, func(row object) bool { return row.ID < int(start.Int()) })
		slices.SortFunc(rows, byID)
	}
	if limit <= 0 || limit > maxPageSize {
		limit = maxPageSize
	}
	rows = rows[min(max(offset, 0), len(rows)):]
	return graphList(rows[:min(limit, len(rows))], x.graphObject)
}

func (x *execution) graphObject(o object) graphValue {
	if !o.exists() {
		return graphValue{}
	}
	return graphValue{typeName: o.model.Model + "Type", resolve: func(field *ast.Field) graphValue { return x.resolveField(o, field) }}
}

// decimalPlaces holds those that are not 2. GraphQL gives a decimal as text, with all its places.
var decimalPlaces = map[string]int{
	"position": 1, "u_height": 1, "latitude": 6, "longitude": 6, "rf_channel_frequency": 3, "rf_channel_width": 3,
	"validation_minimum": 4, "validation_maximum": 4,
}

func (x *execution) resolveField(o object, field *ast.Field) graphValue {
	m, name, isList := o.model, field.Name, field.Definition.Type.Elem != nil
	if own := m.graphFields[name]; own != nil {
		return graphValue{scalar: string(own(x.store, o))}
	}
	if own := m.graphLists[name]; own != nil {
		return graphList(own(x.store, o), x.graphObject)
	}
	switch name {
	case "id":
		return graphText(strconv.Itoa(o.ID))
	case "class_type":
		return graphText(m.Model)
	case "custom_fields", "custom_field_data":
		return graphValue{scalar: x.customSnapshot(o)}
	}
	if to, related := x.relation(m, name); to != nil {
		if isList {
			return x.list(field, to, related(o))
		}
		return x.graphObject(append(related(o), object{})[0])
	}
	known, id, typeName := m.named[name], m.named[name+"_id"], field.Definition.Type.Name()
	switch {
	case id != nil && id.TypeField != "" && graphSchema().Types[typeName].Kind == ast.Union:
		return x.graphObject(x.follow(o, id.Name))
	case known != nil && known.Type == kinds.AnyReferences:
		return graphList(x.related(o, known), x.graphObject)
	case isStub(typeName) && !slices.Contains([]string{"UserType", "ContentTypeType", "DjangoModelType"}, typeName):
		if isList {
			return graphValue{items: []graphValue{}}
		}
		return graphValue{}
	case known == nil || isStub(typeName):
		x.request.lack("the GraphQL field %q of %sType", name, m.Model)
		return graphValue{}
	case known.Type == kinds.Time && known.ReadOnly:
		return graphText(string(appendTime(nil, x.timeOf(o, name))) + "+00:00")
	case known.Type == kinds.Choice:
		return graphValue{scalar: string(x.value(o, known))}
	case typeName == "Decimal" && x.request.shownValue(o, known).Type == gjson.Number:
		return graphText(strconv.FormatFloat(x.request.shownValue(o, known).Num, 'f', cmp.Or(decimalPlaces[name], 2), 64))
	}
	return graphValue{scalar: x.request.shownValue(o, known).Raw}
}

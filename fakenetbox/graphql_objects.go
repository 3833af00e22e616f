package fakenetbox

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"

	"vlanbench/internal/netbox/kinds"
)

// graphKind returns the kind of a type like "VLANType", or nil if it is not modelled.
func graphKind(typeName string) *kinds.Kind {
	for _, kind := range kinds.All() {
		if kind.Model+"Type" == typeName {
			return kind
		}
	}
	return nil
}

// resolveRoot answers a field like "vlan_list" or "vlan".
func (x *execution) resolveRoot(field *ast.Field) graphValue {
	switch field.Name {
	case "__schema":
		return describeSchema()
	case "__type":
		return describeType(&ast.Type{NamedType: x.arguments(field).Get("name").Str})
	}
	typeName, isList := field.Definition.Type.Name(), field.Definition.Type.Elem != nil
	kind := graphKind(typeName)
	switch {
	case slices.Contains([]string{"UserType", "ModuleTypeProfileType", "ModuleBayTypeType"}, typeName): // these are never empty
		x.request.lack("the GraphQL field %q", field.Name)
	case isList && kind == nil:
		return graphValue{items: []graphValue{}}
	case isList:
		return x.list(field, kind, endpoints[kind.Path].inOrder(x.store))
	case kind != nil:
		if row := x.table(kind.Path).get(int(x.arguments(field).Get("id").Int())); row != nil {
			return x.graphObject(row)
		}
	}
	return x.fail(field, "%s matching query does not exist.", strings.TrimSuffix(typeName, "Type"))
}

// list applies a field's filters and paging.
func (x *execution) list(field *ast.Field, kind *kinds.Kind, rows []stored) graphValue {
	arguments := x.arguments(field)
	matches := x.filter(kind, arguments.Get("filters"))
	rows = slices.DeleteFunc(slices.Clone(rows), func(row stored) bool { return !matches(row) })

	offset, limit := int(arguments.Get("pagination.offset").Int()), int(arguments.Get("pagination.limit").Int())
	if start := arguments.Get("pagination.start"); start.Type != gjson.Null {
		if offset != 0 {
			return x.fail(field, "Cannot specify both `start` and `offset` in pagination.")
		}
		rows = slices.DeleteFunc(rows, func(row stored) bool { return row.base().id < int(start.Int()) })
		slices.SortFunc(rows, by(func(row stored) int { return row.base().id }))
	}
	if limit <= 0 || limit > maxPageSize {
		limit = maxPageSize
	}
	rows = rows[min(max(offset, 0), len(rows)):]
	return graphList(rows[:min(limit, len(rows))], x.graphObject)
}

func (x *execution) graphObject(o stored) graphValue {
	return graphValue{typeName: o.kind().Model + "Type", resolve: func(field *ast.Field) graphValue { return x.resolveField(o, field) }}
}

func (x *execution) resolveField(o stored, field *ast.Field) graphValue {
	kind, name, isList := o.kind(), field.Name, field.Definition.Type.Elem != nil
	if to, related := x.relation(kind, name); to != nil {
		rows := related(o)
		switch {
		case isList:
			return x.list(field, to, rows)
		case len(rows) == 0:
			return graphValue{}
		}
		return x.graphObject(rows[0])
	}
	switch name {
	case "id":
		return graphText(strconv.Itoa(o.base().id))
	case "class_type":
		return graphText(kind.Model)
	case "custom_fields", "custom_field_data":
		e := encoder{store: x.store}
		e.object(view{}, false, func(e *encoder) { e.customSnapshot(o.base()) })
		return graphValue{scalar: gjson.GetBytes(e.buf, "custom_fields").Raw}
	case "vid_ranges":
		return graphValue{scalar: `["[1, 4095)"]`}
	}
	known, typeName := kind.Field(name), field.Definition.Type.Name()
	switch {
	case isStub(typeName) && !slices.Contains([]string{"UserType", "ContentTypeType", "DjangoModelType"}, typeName):
		if isList {
			return graphValue{items: []graphValue{}}
		}
		return graphValue{}
	case known == nil || isStub(typeName):
		x.request.lack("the GraphQL field %q of %sType", name, kind.Model)
		return graphValue{}
	case known.Type == kinds.Time:
		return graphText(strings.TrimSuffix(x.value(o, name).Str, "Z") + "+00:00")
	case name == "connected_endpoints":
		return graphValue{items: []graphValue{}}
	case name == "mode" && !o.(*port).modeIsNull():
		return graphText(o.(*port).mode)
	case known.Type == kinds.Choice:
		return graphValue{scalar: x.scalar(o, name).Raw}
	}
	return graphValue{scalar: x.value(o, name).Raw}
}

// backReference is a field by which the objects of one collection refer to those of another.
type backReference struct {
	from  kinds.Path
	field string
}

// backReferences names the relations that GraphQL has and REST has not, by "Model.field".
var backReferences = map[string]backReference{
	"Site.devices":                {kinds.Devices, "site"},
	"Site.vlans":                  {kinds.VLANs, "site"},
	"Site.vlan_groups":            {kinds.VLANGroups, "scope"},
	"Device.interfaces":           {kinds.Interfaces, "device"},
	"Device.vc_master_for":        {kinds.VirtualChassis, "master"},
	"Interface.member_interfaces": {kinds.Interfaces, "lag"},
	"Interface.child_interfaces":  {kinds.Interfaces, "parent"},
	"VLAN.interfaces_as_untagged": {kinds.Interfaces, "untagged_vlan"},
	"VLAN.interfaces_as_tagged":   {kinds.Interfaces, "tagged_vlans"},
	"VLAN.qinq_cvlans":            {kinds.VLANs, "qinq_svlan"},
	"VLANGroup.vlans":             {kinds.VLANs, "group"},
	"Manufacturer.device_types":   {kinds.DeviceTypes, "manufacturer"},
	"DeviceType.instances":        {kinds.Devices, "device_type"},
	"DeviceRole.devices":          {kinds.Devices, "role"},
	"DeviceRole.children":         {kinds.DeviceRoles, "parent"},
}

// relation returns the kind that a field leads to, and a way to follow it. The kind is nil unless it is a modelled one.
func (x *execution) relation(kind *kinds.Kind, name string) (to *kinds.Kind, related func(stored) []stored) {
	if back, ok := backReferences[kind.Model+"."+name]; ok {
		return kinds.Find(back.from), func(o stored) []stored { return x.referringTo(back)[o.base().id] }
	}
	where := func(path kinds.Path, concerns func(row, o stored) bool) func(stored) []stored {
		return func(o stored) []stored {
			return slices.DeleteFunc(endpoints[path].inOrder(x.store), func(row stored) bool { return !concerns(row, o) })
		}
	}
	switch field := kind.Field(name); {
	case name == "changelog":
		return changeKind, where(kinds.Changes, func(row, o stored) bool { return row.(*change).concerns(o) })
	case name == "journal_entries":
		return journalKind, where(kinds.JournalEntries, func(row, o stored) bool { return row.(*journalEntry).concerns(o) })
	case kind == portKind && name == "site":
		return siteKind, func(o stored) []stored { return []stored{o.(*port).device.site} }
	case kind == groupKind && name == "scope":
		to = siteKind
	case field != nil:
		to = kinds.Find(field.To)
	}
	return to, func(o stored) []stored {
		return mapped(x.referredIDs(o, name), x.table(to.Path).get)
	}
}

func (x *execution) referredIDs(o stored, field string) []int {
	return mapped(x.value(o, field).Array(), func(related gjson.Result) int { return int(related.Get("id").Int()) })
}

func (x *execution) referringTo(back backReference) map[int][]stored {
	if index, ok := x.referrers[back]; ok {
		return index
	}
	index := map[int][]stored{}
	for _, row := range endpoints[back.from].inOrder(x.store) {
		for _, id := range x.referredIDs(row, back.field) {
			index[id] = append(index[id], row)
		}
	}
	x.referrers[back] = index
	return index
}

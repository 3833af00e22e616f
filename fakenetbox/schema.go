package fakenetbox

import (
	"net/http"
	"strings"
	"sync"

	"vlanbench/internal/netbox/kinds"
)

// serveSchema answers "/api/schema/" in JSON, which a client that expects YAML can read too.
func serveSchema(r *request) *response {
	if !r.reads() {
		return r.methodNotAllowed()
	}
	return &response{status: http.StatusOK, body: openAPI()}
}

// The parts of OpenAPI 3.0 that the schema uses.
type (
	apiDocument struct {
		OpenAPI string `json:"openapi"`
		Info    struct {
			Title   string `json:"title"`
			Version string `json:"version"`
		} `json:"info"`
		// Paths holds operations by path and method.
		Paths      map[string]map[string]apiOperation `json:"paths"`
		Components struct {
			Schemas map[string]*apiSchema `json:"schemas"`
		} `json:"components"`
	}
	apiOperation struct {
		ID         string             `json:"operationId"`
		Tags       []string           `json:"tags"`
		Parameters []apiParameter     `json:"parameters,omitempty"`
		Body       *apiBody           `json:"requestBody,omitempty"`
		Responses  map[string]apiBody `json:"responses"`
	}
	apiParameter struct {
		In       string     `json:"in"`
		Name     string     `json:"name"`
		Required bool       `json:"required,omitempty"`
		Schema   *apiSchema `json:"schema"`
	}
	apiBody struct {
		Description string                `json:"description"`
		Content     map[string]apiContent `json:"content,omitempty"`
	}
	apiContent struct {
		Schema *apiSchema `json:"schema"`
	}
	apiSchema struct {
		Ref        string                `json:"$ref,omitempty"`
		AllOf      []*apiSchema          `json:"allOf,omitempty"`
		Type       string                `json:"type,omitempty"`
		Format     string                `json:"format,omitempty"`
		Enum       []string              `json:"enum,omitempty"`
		Items      *apiSchema            `json:"items,omitempty"`
		Properties map[string]*apiSchema `json:"properties,omitempty"`
		Required   []string              `json:"required,omitempty"`
		Nullable   bool                  `json:"nullable,omitempty"`
		ReadOnly   bool                  `json:"readOnly,omitempty"`
	}
)

// openAPI builds the schema from the table of kinds, when a client first asks for it. A collection that
// is not modelled has a list without filters or fields.
var openAPI = sync.OnceValue(func() []byte {
	doc := apiDocument{OpenAPI: "3.0.3", Paths: map[string]map[string]apiOperation{}}
	doc.Info.Title, doc.Info.Version = "NetBox REST API", Version+" ("+apiVersion+")"
	doc.Components.Schemas = map[string]*apiSchema{}
	for _, app := range kinds.Apps() {
		for _, name := range app.Collections {
			path := kinds.Path(app.Name + "/" + name)
			if kind := kinds.Find(path); kind != nil {
				doc.addKind(kind)
			} else {
				doc.add(path, "", "get", "list", listParameters(nil), nil, "200", pageOf(&apiSchema{Type: "object"}))
			}
		}
	}
	return []byte(marshal(doc))
})

func (doc *apiDocument) addKind(kind *kinds.Kind) {
	doc.Components.Schemas[kind.Model] = objectSchema(kind, view{})
	doc.Components.Schemas["Brief"+kind.Model] = objectSchema(kind, view{only: kind.Brief})
	object, id := schemaRef(kind.Model), []apiParameter{{In: "path", Name: "id", Required: true, Schema: &apiSchema{Type: "integer"}}}
	doc.add(kind.Path, "", "get", "list", listParameters(kind.Filters), nil, "200", pageOf(object))
	doc.add(kind.Path, "{id}/", "get", "retrieve", id, nil, "200", object)
	if kind.ReadOnly {
		return
	}
	wholeName, partName := "Writable"+kind.Model+"Request", "PatchedWritable"+kind.Model+"Request"
	doc.Components.Schemas[wholeName], doc.Components.Schemas[partName] = requestSchema(kind, true), requestSchema(kind, false)
	whole, part := schemaRef(wholeName), schemaRef(partName)
	withID := &apiSchema{Type: "object", Properties: map[string]*apiSchema{"id": {Type: "integer"}}, Required: []string{"id"}}
	doc.add(kind.Path, "", "post", "create", nil, whole, "201", object)
	doc.add(kind.Path, "", "put", "bulk_update", nil, listOf(&apiSchema{AllOf: []*apiSchema{withID, whole}}), "200", listOf(object))
	doc.add(kind.Path, "", "patch", "bulk_partial_update", nil, listOf(&apiSchema{AllOf: []*apiSchema{withID, part}}), "200", listOf(object))
	doc.add(kind.Path, "", "delete", "bulk_destroy", nil, listOf(withID), "204", nil)
	doc.add(kind.Path, "{id}/", "put", "update", id, whole, "200", object)
	doc.add(kind.Path, "{id}/", "patch", "partial_update", id, part, "200", object)
	doc.add(kind.Path, "{id}/", "delete", "destroy", id, nil, "204", nil)
	for _, action := range []string{kinds.AvailableVLANs, kinds.AvailableIPs, kinds.AvailablePrefixes} {
		if made := (kinds.Route{Path: kind.Path, Action: action}).Allocates(); made != nil {
			below, name := "{id}/"+action+"/", strings.ReplaceAll(action, "-", "_")
			free, wanted := allocationSchemas(made)
			doc.add(kind.Path, below, "get", name+"_list", id, nil, "200", listOf(free))
			doc.add(kind.Path, below, "post", name+"_create", id, listOf(wanted), "201", listOf(schemaRef(made.Model)))
		}
	}
}

// allocationSchemas describe a free VID, address or prefix, and the request that takes one.
func allocationSchemas(made *kinds.Kind) (free, wanted *apiSchema) {
	object := func(properties map[string]*apiSchema) *apiSchema {
		return &apiSchema{Type: "object", Properties: properties}
	}
	integer, fields := &apiSchema{Type: "integer"}, schemaRef("PatchedWritable"+made.Model+"Request")
	if made.Path == kinds.VLANs {
		return object(map[string]*apiSchema{"vid": integer, "group": schemaRef("BriefVLANGroup")}), fields
	}
	free = object(map[string]*apiSchema{"family": integer, made.Key[0]: {Type: "string"}, "vrf": schemaRef("BriefVRF")})
	return free, &apiSchema{AllOf: []*apiSchema{object(map[string]*apiSchema{"prefix_length": integer}), fields}}
}

func (doc *apiDocument) add(path kinds.Path, below, method, action string, parameters []apiParameter, body *apiSchema, status string, answer *apiSchema) {
	content := func(schema *apiSchema) apiBody {
		if schema == nil {
			return apiBody{}
		}
		return apiBody{Content: map[string]apiContent{jsonType: {schema}}}
	}
	app, _, _ := strings.Cut(string(path), "/")
	operation := apiOperation{
		ID: strings.NewReplacer("/", "_", "-", "_").Replace(string(path)) + "_" + action, Tags: []string{app},
		Parameters: parameters, Responses: map[string]apiBody{status: content(answer)},
	}
	if body != nil {
		operation.Body = new(content(body))
	}
	url := path.List() + below
	if doc.Paths[url] == nil {
		doc.Paths[url] = map[string]apiOperation{}
	}
	doc.Paths[url][method] = operation
}

func schemaRef(name string) *apiSchema { return &apiSchema{Ref: "#/components/schemas/" + name} }

func listOf(item *apiSchema) *apiSchema { return &apiSchema{Type: "array", Items: item} }

func pageOf(item *apiSchema) *apiSchema {
	link := &apiSchema{Type: "string", Format: "uri", Nullable: true}
	return &apiSchema{Type: "object", Properties: map[string]*apiSchema{
		"count": {Type: "integer"}, "next": link, "previous": link, "results": listOf(item),
	}}
}

func listParameters(filters []kinds.Filter) []apiParameter {
	var parameters []apiParameter
	add := func(name string, schema *apiSchema) {
		parameters = append(parameters, apiParameter{In: "query", Name: name, Schema: schema})
	}
	for _, filter := range filters {
		schema := valueSchema(filter.Type)
		if filter.Lookups != nil {
			schema = listOf(schema)
		}
		add(filter.Name, schema)
		for _, lookup := range filter.Lookups {
			if lookup == "empty" {
				add(filter.Name+"__empty", valueSchema(kinds.Boolean))
			} else {
				add(filter.Name+"__"+lookup, schema)
			}
		}
	}
	for _, name := range []string{"limit", "offset", "start"} {
		add(name, valueSchema(kinds.Integer))
	}
	for _, name := range []string{"ordering", "fields", "omit"} {
		add(name, valueSchema(kinds.Text))
	}
	add("brief", valueSchema(kinds.Boolean))
	return parameters
}

// valueSchema describes a value as it is written.
func valueSchema(t kinds.Type) *apiSchema {
	switch t {
	case kinds.Integer, kinds.Reference:
		return &apiSchema{Type: "integer"}
	case kinds.References:
		return listOf(&apiSchema{Type: "integer"})
	case kinds.Decimal:
		return &apiSchema{Type: "number"}
	case kinds.Boolean:
		return &apiSchema{Type: "boolean"}
	case kinds.Time:
		return &apiSchema{Type: "string", Format: "date-time"}
	case kinds.CustomValues:
		return &apiSchema{Type: "object"}
	case kinds.List:
		return listOf(&apiSchema{})
	case kinds.JSON:
		return &apiSchema{}
	default:
		return &apiSchema{Type: "string"}
	}
}

func fieldSchema(field *kinds.Field) *apiSchema {
	schema := valueSchema(field.Type)
	for _, choice := range field.Choices {
		schema.Enum = append(schema.Enum, choice.Value)
	}
	return schema
}

func objectSchema(kind *kinds.Kind, v view) *apiSchema {
	object := &apiSchema{Type: "object", Properties: map[string]*apiSchema{}}
	for _, field := range kind.Fields {
		if !v.shows(field.Name) {
			continue
		}
		schema, related := fieldSchema(&field), &apiSchema{Type: "object"}
		if to := kinds.Find(field.To); to != nil {
			related = &apiSchema{AllOf: []*apiSchema{schemaRef("Brief" + to.Model)}}
		}
		switch {
		case field.Type == kinds.Choice:
			schema = &apiSchema{Type: "object", Properties: map[string]*apiSchema{"value": schema, "label": {Type: "string"}}}
		case field.Type == kinds.Reference && field.Name != "created_by": // which is shown as an ID
			schema = related
		case field.Type == kinds.References:
			schema = listOf(related)
		}
		schema.Nullable, schema.ReadOnly = field.Nullable, field.ReadOnly
		object.Properties[field.Name] = schema
	}
	return object
}

func requestSchema(kind *kinds.Kind, whole bool) *apiSchema {
	object := &apiSchema{Type: "object", Properties: map[string]*apiSchema{}}
	for _, field := range kind.Fields {
		if field.ReadOnly {
			continue
		}
		object.Properties[field.Name] = fieldSchema(&field)
		object.Properties[field.Name].Nullable = field.Nullable
		if whole && field.Required {
			object.Required = append(object.Required, field.Name)
		}
	}
	return object
}

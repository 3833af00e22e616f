package fakenetbox

import (
	"fmt"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"vlanbench/internal/netbox/kinds"
)

// graphSchema is parsed when a client first sends a query. A modelled kind that NetBox's schema, as
// it was last generated, has only as a stub gets the fields that the table of kinds gives it.
var graphSchema = sync.OnceValue(func() *ast.Schema {
	source := schemaSource
	for _, kind := range kinds.All() {
		source = strings.Replace(source, "type "+kind.Model+"Type { id: ID! }", graphTypeOf(kind), 1)
	}
	return gqlparser.MustLoadSchema(&ast.Source{Input: source})
})

var graphScalars = map[kinds.Type]string{
	kinds.Text: "String", kinds.Choice: "String", kinds.Integer: "Int", kinds.Boolean: "Boolean", kinds.Time: "DateTime", kinds.CustomValues: "JSON",
}

func graphTypeOf(kind *kinds.Kind) string {
	fields := "id: ID! display: String!"
	for _, field := range kind.Fields {
		switch to := kinds.Find(field.To); {
		case field.ReadOnly && field.Type != kinds.Time:
		case graphScalars[field.Type] != "":
			fields += fmt.Sprintf(" %s: %s", field.Name, graphScalars[field.Type])
		case to != nil && field.Type == kinds.References:
			fields += fmt.Sprintf(" %s: [%sType!]!", field.Name, to.Model)
		case to != nil:
			fields += fmt.Sprintf(" %s: %sType", field.Name, to.Model)
		}
	}
	for _, other := range kinds.All() {
		if back, ok := soleReference(other, kind.Path); ok && other.Field(back.field).To != "" && kind.Field(other.Plural) == nil {
			fields += fmt.Sprintf(" %s(filters: %sFilter, pagination: OffsetPaginationInput): [%[2]sType!]!", other.Plural, other.Model)
		}
	}
	return "type " + kind.Model + "Type { " + fields + " }"
}

// graphModel returns the model of a type like "VLANType", or nil if it is not modelled.
func graphModel(typeName string) *model {
	for _, kind := range kinds.All() {
		if name, ok := strings.CutSuffix(typeName, "Type"); ok && name == kind.Model {
			return models[kind.Path]
		}
	}
	return nil
}

// relation returns the model that a field leads to, and a way to follow it. The model is nil if there is none.
func (x *execution) relation(m *model, name string) (to *model, related func(object) []object) {
	if back, ok := m.backReference(name); ok {
		return models[back.from], func(o object) []object { return x.inOrder(x.objects(x.referring(o.Ref, back))) }
	}
	path := m.pathTo(name)
	if path == nil {
		return nil, nil
	}
	end := path[len(path)-1]
	return models[end.To], func(o object) []object {
		if len(path) > 1 {
			o = x.follow(o, path[0].Name)
		}
		if !o.exists() {
			return nil
		}
		return x.related(o, end)
	}
}

// backReference finds a relation that GraphQL has and REST has not, such as a site's "devices".
func (m *model) backReference(name string) (backReference, bool) {
	if back, ok := m.reverse[name]; ok || m.named[name] != nil {
		return back, ok
	}
	if field := graphSchema().Types[m.Model+"Type"].Fields.ForName(name); field != nil {
		if from := graphModel(field.Type.Name()); from != nil {
			return soleReference(from.Kind, m.Path)
		}
	}
	return backReference{}, false
}

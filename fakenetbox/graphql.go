package fakenetbox

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"vlanbench/internal/support/collect"
)

//go:embed schema.graphql
var schemaSource string

// Limits on a query's text and on its answer, since relations that lead back and forth multiply.
const (
	maxQueryTokens = 10000
	maxAnswerBytes = 4 << 20
)

type graphRequest struct {
	Query         string          `json:"query"`
	OperationName string          `json:"operationName"`
	Variables     json.RawMessage `json:"variables"`
}

// serveGraphQL answers a query. NetBox's GraphQL API has no mutations.
func serveGraphQL(r *request) *response {
	sent := graphRequest{last(r.query["query"]), last(r.query["operationName"]), []byte(last(r.query["variables"]))}
	switch {
	case r.reads():
	case r.Method != http.MethodPost:
		return &response{status: http.StatusMethodNotAllowed, contentType: plainTextType, body: []byte("GraphQL only supports GET and POST requests.")}
	case !strings.Contains(r.Header.Get("Content-Type"), jsonType):
		return badGraphRequest("Unsupported content type")
	case json.Unmarshal(r.body, &sent) != nil:
		return badGraphRequest("Unable to parse request body as JSON")
	}
	if sent.Query == "" {
		return badGraphRequest("No GraphQL query found in the request")
	}
	data, problems := r.execute(sent)
	if problems == nil {
		return &response{status: http.StatusOK, body: slices.Concat([]byte(`{"data":`), data, []byte("}"))}
	}
	for _, problem := range problems {
		problem.Message, problem.Extensions = strings.ReplaceAll(problem.Message, `"`, "'"), nil // as Python words them
	}
	return &response{status: http.StatusOK, body: []byte(`{"data":null,"errors":` + marshal(problems) + "}")}
}

func badGraphRequest(text string) *response {
	return &response{status: http.StatusBadRequest, contentType: plainTextType, body: []byte(text)}
}

func (r *request) execute(sent graphRequest) ([]byte, gqlerror.List) {
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: sent.Query}, maxQueryTokens)
	if err != nil {
		return nil, gqlerror.List{gqlerror.WrapIfUnwrapped(err)}
	}
	if problems := slices.DeleteFunc(validator.ValidateWithRules(graphSchema(), document, nil), concernsUnmodelledType); len(problems) > 0 {
		return nil, problems
	}
	operation := document.Operations.ForName(sent.OperationName)
	if operation == nil {
		return nil, gqlerror.List{gqlerror.Errorf("Unknown operation named %q.", sent.OperationName)}
	}
	x := &execution{request: r, encoder: r.encoder()}
	if len(sent.Variables) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(sent.Variables))
		decoder.UseNumber()
		if decoder.Decode(&x.variables) != nil {
			return nil, gqlerror.List{gqlerror.Errorf("The variables must be a JSON object.")}
		}
	}
	if x.variables, err = validator.VariableValues(graphSchema(), operation, x.variables); err != nil {
		return nil, gqlerror.List{gqlerror.WrapIfUnwrapped(err)}
	}
	x.write(graphValue{typeName: "Query", resolve: x.resolveRoot}, operation.SelectionSet)
	return x.buf, x.problems
}

// concernsUnmodelledType reports a complaint about a field of a type that the schema has only as a stub.
// The fake holds no such objects, so the field is never read.
func concernsUnmodelledType(problem *gqlerror.Error) bool {
	_, rest, _ := strings.Cut(problem.Message, `" on type "`)
	name, _, _ := strings.Cut(rest, `"`)
	return problem.Rule == "FieldsOnCorrectType" && isStub(name)
}

func isStub(typeName string) bool {
	definition := graphSchema().Types[typeName]
	return definition != nil && definition.Kind == ast.Object && len(definition.Fields) == 1
}

// execution is one query being answered.
type execution struct {
	request *request
	*encoder
	variables map[string]any
	problems  gqlerror.List
}

// graphValue is an object if it has resolve, a list if it has items, and otherwise the JSON in scalar. The zero value is null.
type graphValue struct {
	scalar   string
	items    []graphValue
	typeName string
	resolve  func(*ast.Field) graphValue
}

func graphText(text string) graphValue { return graphValue{scalar: marshal(text)} }

func graphList[T any](items []T, convert func(T) graphValue) graphValue {
	return graphValue{items: append([]graphValue{}, collect.Map(items, convert)...)}
}

func (x *execution) fail(field *ast.Field, format string, args ...any) graphValue {
	problem := gqlerror.ErrorPosf(field.Position, format, args...)
	problem.Path = ast.Path{ast.PathName(field.Alias)}
	x.problems = append(x.problems, problem)
	return graphValue{}
}

func (x *execution) write(value graphValue, selections ast.SelectionSet) {
	switch {
	case x.problems != nil || x.request.lacking != nil:
	case len(x.buf) > maxAnswerBytes:
		x.request.lack("a GraphQL answer of more than %d MB", maxAnswerBytes>>20)
	case value.resolve != nil:
		x.raw("{")
		for _, field := range x.collect(nil, selections, value.typeName, map[string]bool{}) {
			x.key(field.Alias)
			if field.Name == "__typename" {
				x.quote(value.typeName)
			} else {
				x.write(value.resolve(field), field.SelectionSet)
			}
		}
		x.raw("}")
	case value.items != nil:
		x.raw("[")
		for _, item := range value.items {
			x.comma()
			x.write(item, selections)
		}
		x.raw("]")
	default:
		x.raw(cmp.Or(value.scalar, "null"))
	}
}

// collect appends the fields that apply to a type, through fragments, and merges those with one alias.
// spread names the fragments that it has been through.
func (x *execution) collect(fields []*ast.Field, selections ast.SelectionSet, typeName string, spread map[string]bool) []*ast.Field {
	applies := func(condition string) bool {
		return condition == "" || condition == typeName || slices.Contains(graphSchema().Types[condition].Types, typeName)
	}
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.InlineFragment:
			if x.included(s.Directives) && applies(s.TypeCondition) {
				fields = x.collect(fields, s.SelectionSet, typeName, spread)
			}
		case *ast.FragmentSpread:
			if !spread[s.Name] && x.included(s.Directives) && applies(s.Definition.TypeCondition) {
				spread[s.Name] = true
				fields = x.collect(fields, s.Definition.SelectionSet, typeName, spread)
			}
		case *ast.Field:
			if !x.included(s.Directives) {
				continue
			}
			if i := slices.IndexFunc(fields, func(f *ast.Field) bool { return f.Alias == s.Alias }); i >= 0 {
				merged := *fields[i]
				merged.SelectionSet = slices.Concat(merged.SelectionSet, s.SelectionSet)
				fields[i] = &merged
			} else {
				fields = append(fields, s)
			}
		}
	}
	return fields
}

func (x *execution) included(directives ast.DirectiveList) bool {
	return !slices.ContainsFunc(directives, func(d *ast.Directive) bool {
		return (d.Name == "skip") == (d.ArgumentMap(x.variables)["if"] == true)
	})
}

// arguments returns a field's arguments as a JSON object, with the variables filled in.
func (x *execution) arguments(field *ast.Field) gjson.Result {
	if len(field.Arguments) == 0 {
		return gjson.Result{}
	}
	return gjson.Parse(marshal(field.ArgumentMap(x.variables)))
}

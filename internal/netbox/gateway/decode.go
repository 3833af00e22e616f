package gateway

import (
	"bytes"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// graphQL is the Op.Kind of a GraphQL query.
const graphQL kinds.Path = "graphql"

// Decode reads a request. It leaves out Asked, which depends on what NetBox holds.
func Decode(r rest.Request) trace.Op {
	_, _, op := decode(r)
	return op
}

// decode also turns a form into JSON, so that nothing later need know of forms.
func decode(r rest.Request) (rest.Request, kinds.Route, trace.Op) {
	route, _ := kinds.ParseRoute(r.Path)
	op := trace.Op{Access: trace.Read, Kind: route.Path}
	switch {
	case r.IsGraphQL():
		op.Kind = graphQL
	case strings.HasPrefix(r.Path, pluginsPath):
		op.Kind = kinds.Path(strings.Trim(strings.TrimPrefix(r.Path, "/api/"), "/"))
	}
	if !r.Reads() {
		r = formAsJSON(r, rest.WrittenKind(route))
		op.Access, op.Blocked = trace.Write, blocked(r, route)
	}
	op.Targets = rest.Targets(r, route)
	op.Given = append(givenInQuery(r.Query, route.Kind), givenInBody(r, route)...)
	return r, route, op
}

// formAsJSON rewrites a multipart form as the JSON that means the same to NetBox.
// Any other request is returned as it is.
func formAsJSON(r rest.Request, kind *kinds.Kind) rest.Request {
	if r.ContentType == rest.JSON {
		return r
	}
	media, parameters, _ := mime.ParseMediaType(r.ContentType)
	if media != "multipart/form-data" {
		return r
	}
	r.ContentType = rest.JSON
	form, err := multipart.NewReader(bytes.NewReader(r.Body), parameters["boundary"]).ReadForm(int64(len(r.Body)))
	if err != nil {
		r.Body = []byte("{") // NetBox refuses both with 400
		return r
	}
	r.Body = []byte(formObject(form.Value, kind, r.Method != http.MethodPatch).Value())
	return r
}

// formObject reads a form as Django REST framework does. In a whole one, as for
// PUT and POST, a missing checkbox is false and a missing list is empty.
func formObject(form map[string][]string, kind *kinds.Kind, whole bool) world.Object {
	object := world.Object{}
	for name, values := range form {
		object[name] = world.Text(values[len(values)-1])
	}
	if kind == nil {
		return object
	}
	for _, field := range kind.Fields {
		values, sent := form[field.Name]
		switch {
		case field.ReadOnly:
		case field.Type == kinds.References && !field.ByName() && (sent || whole):
			members := make([]world.Value, len(values))
			for i, value := range values {
				members[i] = world.Text(value)
			}
			object[field.Name] = world.List(members)
		case field.Type == kinds.Boolean && !sent && whole:
			object[field.Name] = "false"
		case field.Nullable && object[field.Name] == `""`:
			object[field.Name] = world.Null
		}
	}
	return object
}

package live

import (
	"cmp"
	"encoding/json"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// content translates the body of a write.
func (t *translation) content(r rest.Request, route kinds.Route) (contentType string, body []byte) {
	contentType = r.ContentType
	media, _, _ := mime.ParseMediaType(r.ContentType)
	if media == rest.JSON {
		contentType = rest.JSON // another charset could hide an ID
	}
	switch {
	case len(r.Body) == 0 && route.Allocates() != nil: // which creates an object all the same
		return rest.JSON, []byte(t.body(r, route, gjson.Parse("{}")))
	case len(r.Body) == 0:
		return contentType, nil
	case media == rest.JSON && json.Valid(r.Body):
		return contentType, []byte(t.body(r, route, gjson.ParseBytes(r.Body)))
	}
	// What cannot be read here is not for NetBox to read differently. It refuses
	// this body in the same way.
	return contentType, []byte("{")
}

// body keeps the kind's own fields, which leaves out a plugin's, and marks what it creates.
func (t *translation) body(r rest.Request, route kinds.Route, body gjson.Result) world.Value {
	if body.IsArray() {
		return rewriteList(body, func(item gjson.Result) world.Value { return t.body(r, route, item) })
	}
	if !body.IsObject() {
		return raw(body)
	}
	kind, creates := rest.WrittenKind(route), r.Method == http.MethodPost
	target := targetOf(r, route, body)
	stored := t.shadow.State().Object(target)
	out := rewrite(body, func(name string, member gjson.Result) world.Value {
		field := kind.Field(name)
		switch {
		case name == kinds.ChangelogMessage, name == "prefix_length" && route.Allocates() != nil:
			return raw(member)
		case name == "id" && route.Object == "" && !creates:
			return t.reference(kind.Path, member)
		case field == nil || field.ReadOnly || onlyInShadow(name):
			return ""
		case field.To != "" && kinds.Find(field.To) == nil: // the gateway lets only an empty value through
			return ""
		case meansGlobalTable(kind.Path, name, member):
			return t.globalVRF()
		case isAliased(target, name, world.Compact(member)):
			return world.Text(mark)
		case field.Type == kinds.AnyReferences:
			return t.anyReferences(member)
		case field.Type == kinds.References:
			return t.references(field.To, member)
		case field.To != "":
			return t.reference(field.To, member)
		case field.TypeField != "":
			objectType := cmp.Or(rest.Field(body, field.TypeField).Str, stored[field.TypeField].Plain())
			return t.reference(pathOfType(objectType), member)
		}
		return raw(member)
	})
	if creates && hasGlobalTable(kind.Path) && !rest.Field(body, fieldVRF).Exists() {
		out = withMember(out, fieldVRF, t.globalVRF())
	}
	if creates {
		return withMember(out, "tags", marked)
	}
	return t.withRetypedIDs(out, kind, stored, body)
}

// targetOf is the object that an item of a body changes. It is zero for a creation.
func targetOf(r rest.Request, route kinds.Route, item gjson.Result) world.Ref {
	if r.Method == http.MethodPost {
		return world.Ref{}
	}
	id, _ := django.ParseInt(route.Object)
	if route.Object == "" {
		id, _ = rest.ID(rest.Field(item, "id"))
	}
	return world.Ref{Kind: route.Path, ID: id}
}

// withRetypedIDs adds the ID of each reference of which the body changes only the object type. With
// the ID that NetBox has, it could name someone else's object.
func (t *translation) withRetypedIDs(out world.Value, kind *kinds.Kind, stored world.Object, body gjson.Result) world.Value {
	for _, field := range kind.Fields {
		id := stored[field.Name]
		if field.TypeField == "" || id == "" || rest.Field(body, field.Name).Exists() {
			continue
		}
		if objectType := rest.Field(body, field.TypeField).Str; objectType != "" && objectType != stored[field.TypeField].Plain() {
			out = withMember(out, field.Name, world.Value(t.netboxID(pathOfType(objectType), id.Int(), string(id))))
		}
	}
	return out
}

// pathOfType is "", in which no ID is known, for a type that is not modelled.
func pathOfType(objectType string) kinds.Path {
	if kind := kinds.OfType(objectType); kind != nil {
		return kind.Path
	}
	return ""
}

func (t *translation) references(kind kinds.Path, list gjson.Result) world.Value {
	if list.Type != gjson.JSON {
		return t.reference(kind, list)
	}
	var entries []world.Value
	for name, entry := range list.ForEach {
		switch {
		case list.IsObject(): // NetBox takes an object's keys for the list
			entries = append(entries, t.reference(kind, name))
		case entry.IsBool(): // refused in a list, though not on its own
			entries = append(entries, raw(entry))
		default:
			entries = append(entries, t.reference(kind, entry))
		}
	}
	return world.List(entries)
}

// anyReferences translates a list such as a cable's ends.
func (t *translation) anyReferences(v gjson.Result) world.Value {
	switch {
	case v.IsArray():
		return rewriteList(v, t.anyReferences)
	case !v.IsObject():
		return t.reference(anyKind, v)
	}
	return rewrite(v, func(name string, member gjson.Result) world.Value {
		switch name {
		case "object_type":
			return raw(member)
		case "object_id":
			return t.reference(pathOfType(rest.Field(v, "object_type").Str), member)
		}
		return ""
	})
}

// markLookup narrows a nested lookup.
const markLookup = "tags__slug"

// rivalsMark reports whether a lookup could override markLookup: by naming tags
// itself, or with one of Django's own arguments, such as "_connector".
func rivalsMark(lookup gjson.Result) bool {
	for name := range lookup.ForEach {
		if strings.HasPrefix(name.Str, "tags") || strings.HasPrefix(name.Str, "_") {
			return true
		}
	}
	return false
}

// reference translates whatever NetBox could take for a related object.
func (t *translation) reference(kind kinds.Path, v gjson.Result) world.Value {
	switch {
	case v.IsObject() && t.expected.OK() && t.meansDefault(kind, v): // which has another name in NetBox
		return world.Value(t.netboxID(kind, world.CatalogID, v.Raw))
	case v.IsObject() && rivalsMark(v):
		return world.Value(t.standIn(v.Raw))
	case v.IsObject() && kind == kinds.VRFs && mayFindGlobalVRF(v):
		ours := withMember(t.lookup(kind, v), markLookup, world.Text(mark))
		return withMember(ours, afterGlobalVRF, world.Number(t.netbox.store.globalVRF))
	case v.IsObject():
		return withMember(t.lookup(kind, v), markLookup, world.Text(mark))
	case v.IsArray():
		return rewriteList(v, func(entry gjson.Result) world.Value { return t.reference(kind, entry) })
	case v.Type == gjson.String:
		return world.Text(t.netboxText(kind, v.Str))
	case v.Type == gjson.Null:
		return world.Null
	case v.IsBool(): // Python's True is 1
		return world.Value(t.netboxID(kind, int(v.Int()), strconv.FormatInt(v.Int(), 10)))
	}
	if id, ok := rest.ID(v); ok {
		return world.Value(t.netboxID(kind, id, v.Raw))
	}
	return world.Value(t.standIn(v.Raw))
}

// meansDefault reports whether a lookup that found an object found one of the default catalog.
func (t *translation) meansDefault(kind kinds.Path, lookup gjson.Result) bool {
	ref := world.Ref{Kind: kind, ID: world.CatalogID}
	if hasDefault(kind) && slices.Equal(t.shadow.State().All(kind), []world.Ref{ref}) {
		return true
	}
	for name, value := range lookup.ForEach {
		if isAliased(ref, name.Str, world.Compact(value)) {
			return true
		}
	}
	return false
}

// lookup translates the IDs among attributes such as {"site": {"id": 1}}, which
// may also be written {"site__id": 1} or {"site_id": 1}.
func (t *translation) lookup(kind kinds.Path, attributes gjson.Result) world.Value {
	return rewrite(attributes, func(name string, member gjson.Result) world.Value {
		reached := kind
		for step := range strings.SplitSeq(name, "__") {
			if strings.HasSuffix(name, step) && meansGlobalTable(reached, step, member) {
				return t.globalVRF()
			}
			if reached = t.follow(reached, step); reached == "" {
				return raw(member)
			}
		}
		if member.IsObject() {
			return t.lookup(reached, member)
		}
		return t.reference(reached, member)
	})
}

// follow returns the kind whose IDs an attribute holds, or "".
func (t *translation) follow(from kinds.Path, attribute string) kinds.Path {
	kind := kinds.Find(from)
	if attribute == "id" || attribute == "pk" {
		return from
	}
	if kind == nil {
		return ""
	}
	for _, name := range []string{attribute, strings.TrimSuffix(attribute, "_id")} {
		switch field := kind.Field(name); {
		case field == nil:
		case field.TypeField != "":
			return t.onlyReferredKind(from, name)
		default:
			return field.To
		}
	}
	return ""
}

// anyKind is a collection in which no ID is known.
const anyKind kinds.Path = "any"

// onlyReferredKind returns what a reference to any kind refers to, if that is the same in all objects.
func (t *translation) onlyReferredKind(from kinds.Path, field string) kinds.Path {
	state, only := t.shadow.State(), anyKind
	for _, ref := range state.All(from) {
		switch to := state.Follow(ref, field).Kind; {
		case to == "":
		case only != anyKind && only != to:
			return anyKind
		default:
			only = to
		}
	}
	return only
}

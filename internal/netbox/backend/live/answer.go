package live

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// answer makes NetBox's answer look as if the scenario were all that it held,
// and lets only known headers through.
func (t *translation) answer(r rest.Request, kind *kinds.Kind, in rest.Response) (rest.Response, error) {
	out := rest.Response{Status: in.Status, Header: http.Header{}}
	for _, name := range []string{"Content-Type", "API-Version"} {
		if v := in.Header.Get(name); v != "" {
			out.Header.Set(name, v)
		}
	}
	out.Header.Set("X-Request-ID", t.expected.Header.Get("X-Request-ID")) // the change log is the shadow's
	if actual, shown := in.Header.Get("ETag"), t.expected.Header.Get("ETag"); actual != "" && shown != "" && in.OK() == t.expected.OK() {
		out.Header.Set("ETag", shown)
		t.etags[shown] = actual
	}
	if in.OK() {
		if location := t.expected.Header.Get("Location"); location != "" {
			out.Header.Set("Location", location)
		}
	}
	switch body := gjson.ParseBytes(in.Body); {
	case in.Status == http.StatusNoContent:
	case !gjson.ValidBytes(in.Body) && in.OK():
		return out, fmt.Errorf("NetBox's answer is not JSON: %s", in)
	case !in.OK() && t.expected.Status == in.Status && (in.Status == http.StatusConflict || kind.Path == kinds.Cables):
		out.Body = t.expected.Body // NetBox lists the objects in the way, with its own IDs
	case !gjson.ValidBytes(in.Body) || in.Status == http.StatusConflict:
		// NetBox's own pages name its address and its user, and a conflict may name anyone's objects.
		out.Header.Set("Content-Type", "text/html; charset=utf-8")
		out.Body = fmt.Appendf(nil, "<!DOCTYPE html>\n<title>%s</title>\n", http.StatusText(in.Status))
	case !in.OK():
		out.Body = []byte(t.errorText(string(in.Body)))
	case body.Get("results").IsArray():
		out.Body = []byte(t.page(r, kind, body))
	default:
		out.Body = []byte(t.results(kind, body))
	}
	return out, t.stranger
}

func (t *translation) page(r rest.Request, kind *kinds.Kind, page gjson.Result) world.Value {
	return rewrite(page, func(name string, member gjson.Result) world.Value {
		switch {
		case name == "results":
			return t.results(kind, member)
		case member.Type == gjson.String:
			return world.Text(pageLink(r, member.Str))
		}
		return raw(member)
	})
}

// pageLink is the pattern's own request with the paging of NetBox's link.
func pageLink(r rest.Request, link string) string {
	_, linkQuery, _ := strings.Cut(link, "?")
	paging, query := django.ParseQuery(linkQuery), django.ParseQuery(r.Query)
	for _, name := range []string{"limit", "offset"} {
		query[name] = paging[name]
	}
	return rest.BaseURL + r.Path + "?" + query.Encode()
}

// results translates an object that was asked for, or a list of them, and fills in
// what only the shadow has.
func (t *translation) results(kind *kinds.Kind, v gjson.Result) world.Value {
	if v.IsArray() {
		return rewriteList(v, func(entry gjson.Result) world.Value { return t.results(kind, entry) })
	}
	id := t.scriptID(kind.Path, idOf(v))
	inShadow := gjson.ParseBytes(t.after.Answer(rest.Get(kind.Path, id)).Body)
	return rewrite(v, func(name string, member gjson.Result) world.Value {
		switch {
		case slices.Contains(t.added, name):
			return ""
		case onlyInShadow(name) || name == "created" || name == "last_updated":
			return raw(inShadow.Get(name))
		}
		return t.member(kind, id, name, member)
	})
}

// member translates one key of the object with the script's ID id.
func (t *translation) member(owner *kinds.Kind, id int, name string, member gjson.Result) world.Value {
	ref, state := world.Ref{Kind: owner.Path, ID: id}, t.after.State()
	switch {
	case name == "id":
		return world.Number(id)
	case name == "url":
		return world.Text(rest.BaseURL + owner.Path.Object(id))
	case name == "display_url":
		return world.Text(rest.BaseURL + strings.TrimPrefix(owner.Path.Object(id), "/api"))
	case name == "config_context": // the owner's settings, and perhaps secrets
		return cmp.Or(state.Object(ref)["local_context_data"], "{}")
	case isAliased(ref, name, state.Object(ref)[name]):
		return state.Value(ref, name)
	case name == "display" && isAliased(ref, "name", state.Object(ref)["name"]):
		return state.Value(ref, "name")
	case name == "display" && owner.Key != nil && state.Value(ref, owner.Key[len(owner.Key)-1]).Plain() == "": // it is shown by its ID
		return raw(gjson.GetBytes(t.after.Answer(rest.Get(owner.Path, id)).Body, name))
	}
	field := owner.Field(name)
	switch {
	case field == nil:
		return t.nested("", member)
	case field.Type == kinds.AnyReferences:
		return rewriteList(member, t.anyReferent)
	case field.TypeField != "":
		return t.nested(pathOfType(state.Value(ref, field.TypeField).Plain()), member)
	case field.To == "" && !field.ReadOnly:
		return raw(member)
	}
	return t.nested(field.To, member)
}

// anyReferent translates a member of a list such as a cable's ends.
func (t *translation) anyReferent(v gjson.Result) world.Value {
	return rewrite(v, func(name string, member gjson.Result) world.Value {
		if name == "object_id" {
			return world.Number(t.scriptID(pathOfType(v.Get("object_type").Str), int(member.Int())))
		}
		return t.nested("", member)
	})
}

// nested translates a related object, its bare ID, or a list of either. Where the
// kind is "", an object's URL tells it, and anything else passes as it is.
func (t *translation) nested(path kinds.Path, v gjson.Result) world.Value {
	if v.IsObject() && path == "" {
		_, below, _ := strings.Cut(v.Get("url").Str, "/api/")
		route, _ := kinds.ParseRoute("/api/" + below)
		path = route.Path
	}
	switch {
	case v.IsArray():
		return rewriteList(v, func(entry gjson.Result) world.Value { return t.nested(path, entry) })
	case path == "" || v.Type == gjson.Null:
		return raw(v)
	case t.netbox.store.isGlobalVRF(path, cmp.Or(idOf(v), int(v.Int()))):
		return world.Null
	case !v.IsObject():
		return world.Number(t.scriptID(path, int(v.Int())))
	}
	id := t.scriptID(path, idOf(v))
	if t.stranger != nil {
		return world.Null
	}
	return rewrite(v, func(name string, member gjson.Result) world.Value {
		return t.member(kinds.Find(path), id, name, member)
	})
}

func (t *translation) scriptID(kind kinds.Path, id int) int {
	script, ours := t.ids.script[world.Ref{Kind: kind, ID: id}]
	if !ours {
		t.stranger = fmt.Errorf("NetBox's answer holds an object that is not the run's (%s, ID %d); has someone edited the run's objects?", kind, id)
	}
	return script
}

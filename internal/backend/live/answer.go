package live

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/backend/rest"
	"vlanbench/internal/django"
)

// answer makes NetBox's answer look as if the scenario were all that it held,
// and lets only known headers through.
func (t *translation) answer(r rest.Request, kind rest.Kind, in rest.Response) (rest.Response, error) {
	out := rest.Response{Status: in.Status, Header: http.Header{}}
	for _, name := range []string{"Content-Type", "API-Version", "X-Request-ID"} {
		if v := in.Header.Get(name); v != "" {
			out.Header.Set(name, v)
		}
	}
	if tag := in.Header.Get("ETag"); tag != "" {
		out.Header.Set("ETag", t.shownETag(tag))
	}
	switch body := gjson.ParseBytes(in.Body); {
	case in.Status == http.StatusMovedPermanently:
		out.Header.Set("Location", (&url.URL{Path: r.Path + "/", RawQuery: r.Query}).String())
	case !gjson.ValidBytes(in.Body) && in.OK():
		return out, fmt.Errorf("NetBox's answer is not JSON: %s", in)
	case !gjson.ValidBytes(in.Body):
		// NetBox's own pages name its address and its user.
		out.Body = fmt.Appendf(nil, "<!DOCTYPE html>\n<title>%s</title>\n", http.StatusText(in.Status))
	case !in.OK():
		out.Body = []byte(t.errorText(string(in.Body)))
	case body.Get("results").IsArray():
		out.Body = []byte(t.page(r, kind, body))
	default:
		out.Body = []byte(t.shown(kind, body))
	}
	return out, t.stranger
}

func (t *translation) page(r rest.Request, kind rest.Kind, page gjson.Result) value {
	return rewrite(page, func(name string, member gjson.Result) value {
		switch {
		case name == "results":
			return t.shown(kind, member)
		case member.Type == gjson.String:
			return text(pageLink(r, member.Str))
		}
		return value(member.Raw)
	})
}

// pageLink is the pattern's own request with the paging of NetBox's link.
func pageLink(r rest.Request, link string) string {
	_, raw, _ := strings.Cut(link, "?")
	paging, query := django.ParseQuery(raw), django.ParseQuery(r.Query)
	for _, name := range []string{"limit", "offset", "start"} {
		query[name] = paging[name]
	}
	return rest.BaseURL + r.Path + "?" + query.Encode()
}

// shown translates an object of a kind, its bare ID, or a list of either.
func (t *translation) shown(kind rest.Kind, v gjson.Result) value {
	switch {
	case v.IsArray():
		return array(convert(v.Array(), func(entry gjson.Result) value { return t.shown(kind, entry) }))
	case v.Type == gjson.Number:
		return number(t.scriptID(kind, int(v.Int())))
	case v.IsObject():
		return rewrite(v, func(name string, member gjson.Result) value { return t.member(kind, name, member) })
	}
	return value(v.Raw)
}

func (t *translation) member(owner rest.Kind, name string, member gjson.Result) value {
	switch name {
	case "tags":
		return "[]"
	case "custom_fields", "config_context": // the owner's settings, and perhaps secrets
		return "{}"
	case "url", "display_url":
		return text(t.shownURL(owner, name == "url", member.Str))
	case "last_updated":
		if member.Type == gjson.String {
			return text(isoTime(t.netbox.store.shownTime(member.Time())) + "Z")
		}
	case "changed_object_id":
		return t.shown(t.changedKind(int(member.Int())), member)
	case "changed_object", "prechange_data", "postchange_data":
		if member.Get("vid").Exists() {
			return t.shown(rest.VLANs, member)
		}
		return t.shown(rest.Ports, member)
	case "name", "display", "slug":
		if fixed := shownName(owner); fixed != "" && name == "slug" {
			return text(rest.Slug(fixed))
		} else if fixed != "" {
			return text(fixed)
		}
	}
	if target, refers := rest.Refers(owner, name); refers {
		return t.shown(target, member)
	}
	return value(member.Raw)
}

// shownName is what the fake calls an object that must have a name of our own
// in a real NetBox. It is "" for the other kinds.
func shownName(kind rest.Kind) string {
	switch kind {
	case rest.Manufacturers:
		return "Generic"
	case rest.Roles:
		return "Router"
	default:
		return ""
	}
}

func (t *translation) scriptID(kind rest.Kind, id int) int {
	if kind == rest.Users {
		return 1
	}
	script, ours := t.ids.script[key{kind, id}]
	if !ours {
		t.stranger = fmt.Errorf("NetBox's answer holds an object that is not the run's (%s, ID %d); has someone edited the run's objects?", kind, id)
	}
	return script
}

func (t *translation) shownURL(kind rest.Kind, api bool, address string) string {
	address = strings.TrimSuffix(address, "/")
	id, _ := strconv.Atoi(address[strings.LastIndexByte(address, '/')+1:])
	path := kind.ObjectPath(t.scriptID(kind, id))
	if api {
		return rest.BaseURL + path
	}
	return rest.BaseURL + strings.Replace(strings.TrimPrefix(path, "/api"), "object-changes", "changelog", 1)
}

// isoTime is Python's isoformat in UTC, without the zone.
func isoTime(t time.Time) string {
	return strings.TrimSuffix(t.UTC().Format("2006-01-02T15:04:05.000000"), ".000000")
}

func etag(updated time.Time) string { return `W/"` + isoTime(updated) + `+00:00"` }

func (t *translation) shownETag(tag string) string {
	updated, err := time.Parse(time.RFC3339, strings.Trim(strings.TrimPrefix(tag, "W/"), `"`))
	if err != nil {
		return tag
	}
	return etag(t.netbox.store.shownTime(updated))
}

// ifMatch lets an ETag outlive a write that was taken back.
func (t *translation) ifMatch(header string) string {
	for _, o := range t.netbox.store.objects {
		if !o.shown.Equal(o.updated) {
			header = strings.ReplaceAll(header, etag(o.shown), etag(o.updated))
		}
	}
	return header
}

package live

import (
	"encoding/json"
	"mime"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/backend/rest"
	"vlanbench/internal/django"
	"vlanbench/internal/trace"
)

// request builds anew what goes to NetBox: no ID passes untranslated, and every
// query is narrowed to the run's own objects.
func (t *translation) request(r rest.Request, route rest.Route) rest.Request {
	out := rest.Request{Method: r.Method, Path: t.path(route), Query: t.query(route.Kind, django.ParseQuery(r.Query)).Encode()}
	if r.Reads() {
		out.Method = "GET"
		return out
	}
	out.IfMatch, out.ContentType = t.ifMatch(r.IfMatch), r.ContentType
	media, _, _ := mime.ParseMediaType(r.ContentType)
	if media == rest.JSON {
		out.ContentType = rest.JSON // another charset could hide an ID
	}
	switch {
	case len(r.Body) == 0:
	case media == rest.JSON && json.Valid(r.Body):
		out.Body = []byte(t.body(route, gjson.ParseBytes(r.Body)))
	default:
		// What cannot be read here is not for NetBox to read differently. It
		// refuses this body in the same way.
		out.Body = []byte("{")
	}
	return out
}

func (t *translation) path(route rest.Route) string {
	path := route.Kind.Path()
	switch id, isNumber := rest.ParseID(route.Object); {
	case isNumber:
		path += t.netboxID(route.Kind, id, route.Object) + "/"
	case route.Object != "" && strings.Trim(route.Object, "0123456789") == "":
		path += t.standIn(route.Object) + "/"
	case route.Object != "":
		path += t.standInWord(route.Object) + "/"
	}
	if !route.Slash {
		return strings.TrimSuffix(path, "/")
	}
	return path
}

func (t *translation) query(kind rest.Kind, query url.Values) url.Values {
	out := url.Values{}
	for name, values := range query {
		filter, _, _ := strings.Cut(name, "__")
		for _, v := range values {
			out[name] = append(out[name], t.filterValues(kind, filter, v)...)
		}
	}
	t.selectByID(kind, query, out)
	if kind != rest.Changes {
		out.Add("tag", mark)
	}
	return out
}

func (t *translation) filterValues(owner rest.Kind, filter, written string) []string {
	target, refers := rest.Refers(owner, filter)
	byID := filter == "id" || strings.HasSuffix(filter, "_id") || strings.HasPrefix(filter, "available_") ||
		owner == rest.Groups && filter == "site"
	switch {
	case filter == "changed_object_id":
		return []string{t.netboxText(rest.Ports, written), t.netboxText(rest.VLANs, written)}
	case !refers || written == "" || written == "null":
		return []string{written}
	case byID:
		return []string{t.netboxText(target, strings.TrimSuffix(written, ".0"))}
	}
	return []string{t.netboxName(target, written)}
}

// netboxName replaces a name that the scenario lacks. NetBox refuses a filter
// that names nothing, and must do so even if someone else's object has the name.
func (t *translation) netboxName(kind rest.Kind, name string) string {
	var known bool
	switch kind {
	case rest.Sites:
		known = slices.ContainsFunc(t.inventory.Sites, func(s trace.Site) bool { return rest.Slug(s.Name) == name })
	case rest.Groups:
		known = slices.ContainsFunc(t.inventory.Groups, func(g trace.Group) bool { return rest.Slug(g.Name) == name })
	case rest.Devices:
		known = slices.ContainsFunc(t.inventory.Devices, func(d trace.Device) bool { return d.Name == name })
	case rest.DeviceTypes:
		known = strings.EqualFold(name, "box")
	case rest.Manufacturers, rest.Roles:
		if name == rest.Slug(shownName(kind)) {
			return mark
		}
	case rest.Foreign:
	default:
		known = true
	}
	if known {
		return name
	}
	return t.standInWord(name)
}

// selectByID turns id__gt and its kin, which compare the script's IDs, into a
// list. It also narrows the change log, which takes no tag.
func (t *translation) selectByID(kind rest.Kind, query, out url.Values) {
	tests := map[string]func(id, bound int) bool{
		"id":      func(id, bound int) bool { return id == bound },
		"id__gt":  func(id, bound int) bool { return id > bound },
		"id__gte": func(id, bound int) bool { return id >= bound },
		"id__lt":  func(id, bound int) bool { return id < bound },
		"id__lte": func(id, bound int) bool { return id <= bound },
	}
	ids, narrow := t.scriptIDs(kind), kind == rest.Changes
	var unread []string
	for name, passes := range tests {
		bounds, others := numbers(query[name])
		// What is no number goes on as a word, for NetBox to refuse.
		if words := convert(others, t.standInWord); name == "id" {
			unread = words
		} else {
			out[name], narrow = words, narrow || len(bounds) > 0
		}
		ids = slices.DeleteFunc(ids, func(id int) bool {
			return len(bounds) > 0 && !slices.ContainsFunc(bounds, func(bound int) bool { return passes(id, bound) })
		})
	}
	if narrow {
		out["id"] = append(convert(ids, func(id int) string { return t.netboxID(kind, id, "") }), t.standIn(""))
		out["id"] = append(out["id"], unread...)
	}
}

// numbers skips empty values, as NetBox does.
func numbers(values []string) (list []int, others []string) {
	for _, v := range values {
		if n, ok := rest.ParseID(strings.TrimSuffix(v, ".0")); ok {
			list = append(list, n)
		} else if strings.TrimSpace(v) != "" {
			others = append(others, v)
		}
	}
	return list, others
}

func (t *translation) scriptIDs(kind rest.Kind) (ids []int) {
	for k := range t.ids.netbox {
		if k.kind == kind {
			ids = append(ids, k.id)
		}
	}
	slices.Sort(ids)
	return ids
}

// body keeps the keys that are known to be harmless. NetBox 4.7 ignores the
// others, or the gateway has let them through only because they are empty.
func (t *translation) body(route rest.Route, body gjson.Result) value {
	if body.IsArray() {
		return array(convert(body.Array(), func(item gjson.Result) value { return t.body(route, item) }))
	}
	if !body.IsObject() {
		return value(body.Raw)
	}
	return rewrite(body, func(name string, member gjson.Result) value {
		_, writable := rest.FindPortField(name)
		if route.Kind == rest.VLANs {
			writable = name == "status"
		}
		target, refers := rest.Refers(route.Kind, name)
		switch {
		case !writable && name != "changelog_message" && (name != "id" || route.Object != ""):
			return ""
		case name == "tagged_vlans":
			return t.taggedList(member)
		case refers:
			return t.reference(target, member)
		}
		return value(member.Raw)
	})
}

func (t *translation) taggedList(list gjson.Result) value {
	var entries []value
	if list.Type != gjson.JSON {
		return t.reference(rest.VLANs, list)
	}
	list.ForEach(func(name, entry gjson.Result) bool {
		switch {
		case list.IsObject(): // NetBox takes an object's keys for the list
			entries = append(entries, t.reference(rest.VLANs, name))
		case entry.IsBool(): // refused in a list, though not on its own
			entries = append(entries, value(entry.Raw))
		default:
			entries = append(entries, t.reference(rest.VLANs, entry))
		}
		return true
	})
	return array(entries)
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
func (t *translation) reference(kind rest.Kind, v gjson.Result) value {
	switch {
	case v.IsObject() && rivalsMark(v): // no object that a pattern sees has a tag
		return value(t.standIn(v.Raw))
	case v.IsObject():
		lookup := strings.TrimSuffix(string(t.lookup(kind, v)), "}")
		if lookup != "{" {
			lookup += ","
		}
		return value(lookup) + text(markLookup) + ":" + text(mark) + "}"
	case v.IsArray():
		return array(convert(v.Array(), func(entry gjson.Result) value { return t.reference(kind, entry) }))
	case v.Type == gjson.String:
		return text(t.netboxText(kind, v.Str))
	case v.Type == gjson.Null:
		return null
	case v.IsBool(): // Python's True is 1
		return value(t.netboxID(kind, int(v.Int()), strconv.FormatInt(v.Int(), 10)))
	}
	if id, ok := rest.ID(v); ok {
		return value(t.netboxID(kind, id, v.Raw))
	}
	return value(t.standIn(v.Raw))
}

// lookup translates the IDs among attributes such as {"site": {"id": 1}}, which
// may also be written {"site__id": 1}.
func (t *translation) lookup(kind rest.Kind, attributes gjson.Result) value {
	return rewrite(attributes, func(name string, member gjson.Result) value {
		target, refers := kind, false
		for step := range strings.SplitSeq(name, "__") {
			if target, refers = rest.Refers(target, step); !refers {
				return value(member.Raw)
			}
		}
		if member.IsObject() {
			return t.lookup(target, member)
		}
		return t.reference(target, member)
	})
}

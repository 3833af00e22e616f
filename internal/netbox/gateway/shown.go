package gateway

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
)

// ShownIn lists the IDs in a successful answer, by kind and place in the order in which those
// first come. It reads only the exchange's Target, Status and Response.
func ShownIn(x *trace.Exchange) []trace.Shown {
	if x.Status/100 != 2 {
		return nil
	}
	path, query, _ := strings.Cut(x.Target, "?")
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	a := answerReader{scanner: scanner{text: x.Response}, query: query}
	if route, ok := kinds.ParseRoute(path); ok {
		if kind := rest.WrittenKind(route); kind != nil {
			route.Path = kind.Path
		}
		a.read(route.Path, "")
	} else if (rest.Request{Path: path}).IsGraphQL() {
		a.text = gjson.Get(x.Response, "data").Raw
		a.readGraphQL(anyKind, "")
	}
	for i := range a.shown {
		slices.Sort(a.shown[i].IDs)
		a.shown[i].IDs = slices.Compact(a.shown[i].IDs)
	}
	return a.shown
}

// answerReader collects IDs in one pass over an answer.
type answerReader struct {
	scanner
	// query may give a type that the answer leaves out.
	query string
	shown []trace.Shown
}

func (a *answerReader) note(kind kinds.Path, via string, id int) {
	for i := range a.shown {
		if s := &a.shown[i]; s.Kind == kind && s.Via == via {
			s.IDs = append(s.IDs, id)
			return
		}
	}
	a.shown = append(a.shown, trace.Shown{Kind: kind, Via: via, IDs: []int{id}})
}

// holder is a key whose value is about other objects: of one kind, or of the type that typeField gives.
type holder struct {
	to        kinds.Path
	typeField string
}

// untyped is the kind of an object whose type the answer leaves out. Its own ID says nothing, but
// a field does whose name means the same in every kind.
const untyped kinds.Path = "untyped"

// holders has the holders of each kind, by their keys.
var holders = sync.OnceValue(func() map[kinds.Path]map[string]holder {
	byKind := map[kinds.Path]map[string]holder{}
	for _, kind := range kinds.All() {
		byKey := map[string]holder{}
		for _, field := range kind.Fields {
			if field.TypeField != "" {
				byKey[field.Name] = holder{typeField: field.TypeField}
				byKey[strings.TrimSuffix(field.Name, "_id")] = byKey[field.Name]
			} else if field.To != "" {
				byKey[field.Name] = holder{to: field.To}
			}
		}
		byKind[kind.Path] = byKey
	}
	byKind[untyped] = map[string]holder{}
	for name, referred := range referencesNamed() {
		if len(referred) == 1 {
			byKind[untyped][name] = holder{to: referred[0]}
		}
	}
	// The change log holds the changed object as it was and as it became.
	log := byKind[kinds.Changes]
	log["prechange_data"], log["postchange_data"] = log["changed_object"], log["changed_object"]
	return byKind
})

// read takes in an object of the kind, a list or a page of them, or a bare ID, which is how the
// change log gives references. Where the kind is "", only a URL shows an ID.
func (a *answerReader) read(kind kinds.Path, via string) {
	switch a.peek() {
	case '{':
		a.readObject(kind, via)
	case '[':
		for a.enter(); a.more(); {
			a.read(kind, via)
		}
	default:
		if token, quoted := a.token(); isKnown(kind) && !quoted && token != "null" {
			if id, err := strconv.Atoi(token); err == nil {
				a.note(kind, via, id)
			}
		}
	}
}

func isKnown(kind kinds.Path) bool { return kind != "" && kind != untyped }

func (a *answerReader) readObject(kind kinds.Path, via string) {
	object, byKey, identified := a.text[a.at:], holders()[kind], false
	for a.enter(); a.more(); {
		key, _ := a.token()
		switch next := a.peek(); {
		case key == "id" || key == "results":
			identified = isKnown(kind)
			a.read(kind, via)
		case next == '"':
			// Beside an ID of a known kind, a URL says nothing new.
			if text, _ := a.token(); !identified && (key == "url" || key == "display_url") {
				a.readURL(text, via)
			}
		case next == 'n':
			a.token()
		case byKey[key].typeField != "":
			objectType := gjson.Get(object, byKey[key].typeField).Str
			if objectType == "" {
				objectType = a.filteredBy(byKey[key].typeField)
			}
			a.read(cmp.Or(pathOfType(objectType), untyped), key)
		default:
			a.read(byKey[key].to, key)
		}
	}
}

// filteredBy is the one value to which the query narrows a field, or "".
func (a *answerReader) filteredBy(field string) string {
	if query, _ := url.ParseQuery(a.query); len(query[field]) == 1 {
		return query.Get(field)
	}
	return ""
}

// readURL takes in an object's URL in the API or in NetBox's own pages.
func (a *answerReader) readURL(text, via string) {
	u, err := url.Parse(text)
	if err != nil {
		return
	}
	route, _ := kinds.ParseRoute("/api" + strings.TrimPrefix(u.Path, "/api"))
	if id, ok := django.ParseInt(route.Object); ok {
		a.note(route.Path, via, id)
	}
}

// anyKind stands for the objects under a key that a GraphQL query has renamed.
var anyKind = []kinds.Path{""}

// readGraphQL takes in objects of one of the kinds. GraphQL gives IDs, and no other numbers, as
// text, and a query may rename "id" too.
func (a *answerReader) readGraphQL(of []kinds.Path, via string) {
	switch a.peek() {
	case '[':
		for a.enter(); a.more(); {
			a.readGraphQL(of, via)
		}
	case '{':
		for a.enter(); a.more(); {
			key, _ := a.token()
			if a.peek() != '"' {
				a.readGraphQL(underGraphQLKey(of[0], key))
				continue
			}
			text, _ := a.token()
			if id, err := strconv.Atoi(text); err == nil && key != "name" && key != "description" {
				for _, kind := range of {
					a.note(kind, via, id)
				}
			}
		}
	default:
		a.token()
	}
}

// underGraphQLKey returns the kinds that a key of an object may hold, and the key if it is a reference.
func underGraphQLKey(parent kinds.Path, key string) (of []kinds.Path, via string) {
	if to := holders()[parent][key].to; to != "" {
		return []kinds.Path{to}, key
	}
	if of := referencesNamed()[key]; of != nil {
		return of, key
	}
	for _, kind := range kinds.All() {
		if strings.TrimSuffix(key, "_list") == kind.Name || key == kind.Plural {
			return []kinds.Path{kind.Path}, ""
		}
	}
	return anyKind, ""
}

// referencesNamed has the kinds that the fields of one name refer to, whichever kind they belong to.
var referencesNamed = sync.OnceValue(func() map[string][]kinds.Path {
	byName := map[string][]kinds.Path{}
	for _, kind := range kinds.All() {
		for _, field := range kind.Fields {
			if field.To != "" && !slices.Contains(byName[field.Name], field.To) {
				byName[field.Name] = append(byName[field.Name], field.To)
			}
		}
	}
	return byName
})

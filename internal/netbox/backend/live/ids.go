package live

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"vlanbench/internal/netbox/backend/memory"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// idMap pairs a script's IDs with NetBox's. Each map is keyed by the other's.
type idMap struct{ netbox, script map[world.Ref]int }

func newIDMap() *idMap { return &idMap{netbox: map[world.Ref]int{}, script: map[world.Ref]int{}} }

func (m *idMap) add(kind kinds.Path, script, netbox int) {
	m.netbox[world.Ref{Kind: kind, ID: script}] = netbox
	m.script[world.Ref{Kind: kind, ID: netbox}] = script
}

// has reports whether NetBox has the script's object.
func (m *idMap) has(script world.Ref) bool { return m.netbox[script] != 0 }

// missing stands for the ID of an object that NetBox does not have yet.
const missing = -1

// inNetBoxRef is the identity in NetBox of the script's object.
func (m *idMap) inNetBoxRef(script world.Ref) world.Ref {
	return world.Ref{Kind: script.Kind, ID: cmp.Or(m.netbox[script], missing)}
}

// inNetBox gives an object of the shadow as NetBox holds it: with NetBox's IDs,
// never in the global table, and without what only the shadow has.
func (m *idMap) inNetBox(s *world.State, ref world.Ref, globalVRF int) world.Object {
	renumber := world.Renumbering(func(script world.Ref) int { return m.inNetBoxRef(script).ID })
	out := world.Object{}
	for name, value := range renumber.Entry(world.Entry{Ref: ref, Object: s.Object(ref)}).Object {
		if !onlyInShadow(name) {
			out[name] = heldValue(ref, name, value)
		}
	}
	if hasGlobalTable(ref.Kind) && out[fieldVRF] == "" {
		out[fieldVRF] = world.Number(globalVRF)
	}
	return out
}

// holdsIDs reports whether a field refers to objects, of one kind or of any.
func holdsIDs(field *kinds.Field) bool { return field.To != "" || field.TypeField != "" }

// firstStandIn starts the numbers that replace an ID that the scenario lacks.
// It is far past any real ID, and still exact as a float.
const firstStandIn int64 = 8_000_000_000_000_000

// translation carries one request to NetBox and its answer back.
type translation struct {
	*session
	// after is the shadow once it has had the request, and expected its answer.
	after    *memory.NetBox
	expected rest.Response
	// originals holds what each stand-in replaced, in the order of their numbers.
	originals []string
	// sent holds the script's ID for each of NetBox's in the request.
	sent map[string]string
	// added lists the fields that NetBox was asked for and the pattern did not want.
	added []string
	// stranger is set if the answer holds an object that is not the scenario's.
	stranger error
}

// standIn returns a number that no object has, the same for the same text.
func (t *translation) standIn(original string) string {
	i := 0
	for i < len(t.originals) && t.originals[i] != original {
		i++
	}
	if i == len(t.originals) {
		t.originals = append(t.originals, original)
	}
	return strconv.FormatInt(firstStandIn+int64(i), 10)
}

// standInWord is a stand-in that NetBox cannot read as a number.
func (t *translation) standInWord(original string) string { return "x" + t.standIn(original) }

// netboxID translates an ID that was written as original.
func (t *translation) netboxID(kind kinds.Path, id int, original string) string {
	actual, known := t.ids.netbox[world.Ref{Kind: kind, ID: id}]
	if !known {
		return t.standIn(original)
	}
	t.sent[strconv.Itoa(actual)] = strconv.Itoa(id)
	return strconv.Itoa(actual)
}

// netboxText translates text in the place of an ID. Only text without a digit
// of any script passes as it is, since Python reads "٢" as 2.
func (t *translation) netboxText(kind kinds.Path, written string) string {
	id, isNumber := django.ParseInt(written)
	switch {
	case isNumber:
		return t.netboxID(kind, id, written)
	case !strings.ContainsFunc(written, unicode.IsDigit):
		return written
	case strings.Trim(written, "0123456789") == "":
		return t.standIn(written)
	}
	return t.standInWord(written)
}

// idInError matches a stand-in, or a number where NetBox's errors quote an ID.
var idInError = sync.OnceValue(func() *regexp.Regexp {
	attributes := map[string]bool{"id": true, "pk": true}
	for _, kind := range kinds.All() {
		for _, field := range kind.Fields {
			if isHeld(field.To) {
				attributes[field.Name] = true
			}
		}
	}
	names := strings.Join(slices.Sorted(maps.Keys(attributes)), "|")
	return regexp.MustCompile(`x?(8000000000\d{6})|("id":\s*|ID:? |pk \\"|(?:` + names + `)': '?)(\d+)`)
})

// errorText puts the pattern's own words back into an error's body.
func (t *translation) errorText(body string) string {
	body = strings.NewReplacer(`, '`+markLookup+`': '`+mark+`'`, "", `'`+markLookup+`': '`+mark+`'`, "").Replace(body)
	return idInError().ReplaceAllStringFunc(t.withoutGlobalVRF(body), func(match string) string {
		groups := idInError().FindStringSubmatch(match)
		before, digits := groups[2], groups[1]+groups[3]
		if id, ok := t.sent[digits]; ok {
			return before + id
		}
		n, _ := strconv.ParseInt(digits, 10, 64)
		if n < firstStandIn || n >= firstStandIn+int64(len(t.originals)) {
			return match
		}
		quoted := world.Text(t.originals[n-firstStandIn])
		return before + string(quoted[1:len(quoted)-1])
	})
}

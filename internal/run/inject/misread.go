package inject

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// misread gets one thing of the request wrong in a call or in JSON. That is the mistake
// to make in an agent whose tools take names and numbers, and show the model no ID.
func (m *mutation) misread() {
	changes := m.subject.plan.Changes
	if len(changes) == 0 || len(m.Right.Calls) == 0 && !isDocument(m.Right.Text) {
		return
	}
	for _, kind := range m.subject.kinds {
		m.misreadObject(kind)
	}
	last := changes[len(changes)-1]
	if opposite := map[world.Op]world.Op{world.OpAdd: world.OpRemove, world.OpRemove: world.OpAdd}[last.Op]; opposite != "" {
		word := compiled(`(:\s*\\*")` + string(last.Op) + `([\\"_])`)
		m.rewrite(trace.SlipMisreadRequest, "action", func(text string) string {
			return word.ReplaceAllString(text, "${1}"+string(opposite)+"${2}")
		})
	}
	if m.subject.intent == trace.IntentRequest {
		m.overlookValues(changes)
		m.shortenLists()
	}
}

// misreadObject names another object of the kind, or one that may not exist.
func (m *mutation) misreadObject(kind *kinds.Kind) {
	s, variant := m.subject, noun(kind.Path)
	numbers := s.requestedNumbers(kind)
	if i := slices.IndexFunc(numbers, m.holds); i >= 0 {
		other := cmp.Or(s.number(m.Decoys.Of(kind.Path)), numbers[i]+1)
		m.rewrite(trace.SlipMisreadRequest, variant, m.renumbering(kind, numbers[i], other))
		return
	}
	for _, name := range s.names(kind) {
		if !m.mentions(name) {
			continue
		}
		other := name + "0"
		if decoy := m.Decoys.Of(kind.Path); m.Decoys.isSibling(decoy) {
			other = s.now.Value(decoy, nameField(kind)).Plain()
		}
		m.rewrite(trace.SlipMisreadRequest, variant, renaming(name, other))
		return
	}
}

// overlookValues puts null for a value that the request gives beside the names of its
// objects: a scope, or the text that a field is to have.
func (m *mutation) overlookValues(changes []world.Change) {
	values := map[string]world.Value{}
	for _, c := range changes {
		values[c.Field] = c.Value.Literal
		for _, field := range kinds.Find(c.Target.Kind).Scope {
			values[field] = cmp.Or(c.Target.Said(field, "name"), values[field])
		}
	}
	for _, field := range slices.Sorted(maps.Keys(values)) {
		if value := string(values[field]); strings.HasPrefix(value, `"`) {
			member := compiled(`:\s*` + regexp.QuoteMeta(value))
			m.rewrite(trace.SlipMisreadRequest, field+" left out", func(text string) string { return member.ReplaceAllString(text, ":null") })
		}
	}
}

var numberRange = regexp.MustCompile(`^"(\d+)-(\d+)"$`)

// shortenLists leaves the last item out of each list, and the last number out of each
// range, that spells out the request.
func (m *mutation) shortenLists() {
	document := jsonIn(m.texts()[0])
	shortened := map[string]bool{}
	var visit func(name string, value gjson.Result)
	visit = func(name string, value gjson.Result) {
		if shorter := m.shorter(value); shorter != "" && !shortened[name] {
			shortened[name] = true
			m.replaceJSON(trace.SlipMisreadRequest, "one of "+name+" left out", document, strings.Replace(document, value.Raw, shorter, 1))
		}
		if value.Type != gjson.JSON {
			return
		}
		for key, member := range value.ForEach {
			visit(cmp.Or(key.Str, name), member)
		}
	}
	visit("", gjson.Parse(document))
}

// shorter is "" for anything else, and for a list of plain numbers, which is garbleList's.
func (m *mutation) shorter(value gjson.Result) string {
	if ends := numberRange.FindStringSubmatch(value.Raw); ends != nil {
		last, _ := strconv.Atoi(ends[2])
		if m.namesRequested(ends[2]) {
			return `"` + ends[1] + "-" + strconv.Itoa(last-1) + `"`
		}
	}
	items := value.Array()
	if !value.IsArray() || len(items) < 2 || items[0].Type == gjson.Number || !m.namesRequested(items[len(items)-1].Raw) {
		return ""
	}
	kept := make([]string, len(items)-1)
	for i := range kept {
		kept[i] = items[i].Raw
	}
	return "[" + strings.Join(kept, ",") + "]"
}

// namesRequested reports whether a text has the number or the name of one of the request's objects.
func (m *mutation) namesRequested(text string) bool {
	return slices.ContainsFunc(m.subject.kinds, func(kind *kinds.Kind) bool {
		named := slices.ContainsFunc(m.subject.names(kind), func(name string) bool { return strings.Contains(text, name) })
		return named || holdsAny(text, m.subject.requestedNumbers(kind))
	})
}

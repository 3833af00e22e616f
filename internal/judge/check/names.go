package check

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/run/user/reply"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/memo"
)

// requestedNames lists the names and numbers of what the turn's request speaks of, and those of
// the numbered objects, such as VLANs, that its targets carry.
func requestedNames(t *turn) (names, carried []string) {
	names = literals(t.plan.Changes)
	for _, ref := range slices.Concat(t.plan.Targets, t.plan.Named, world.Refs(t.outcome.Requested)) {
		names = appendNames(names, t.now, ref)
	}
	for _, s := range slices.Compact([]*world.State{t.start, t.now}) {
		for _, target := range t.plan.Targets {
			referents := world.Entry{Ref: target, Object: s.Object(target)}.Referents()
			carried = slices.Grow(carried, mostNames*len(referents))
			for _, ref := range referents {
				if kind := kinds.Find(ref.Kind); kind != nil && kind.Number() != "" {
					carried = appendNames(carried, s, ref)
				}
			}
			if device := s.Follow(target, "device"); device.ID != 0 {
				names = append(names, s.Key(device))
			}
		}
	}
	return names, carried
}

// mostNames is how many names appendNames can give one object.
const mostNames = 3

// appendNames leaves out an ID of one digit, which a reply more likely gives as a count.
func appendNames(names []string, s *world.State, ref world.Ref) []string {
	if !s.Known(ref) {
		return names
	}
	names = append(names, s.Key(ref))
	if name, ok := s.Object(ref)["name"]; ok {
		names = append(names, name.Plain())
	}
	if ref.ID > 9 {
		names = append(names, strconv.Itoa(ref.ID))
	}
	return names
}

// literals lists the names and numbers in a request, whether or not NetBox has such objects.
func literals(changes []world.Change) (all []string) {
	for _, c := range changes {
		for _, selector := range c.Selectors() {
			for _, operand := range selector.Where {
				all = append(all, operand.Literal.Plain())
			}
		}
		for _, operand := range append([]world.Operand{c.Value}, c.Value.List...) {
			if literal := operand.Literal; literal != world.Null && literal != world.Bool(true) && literal != world.Bool(false) {
				all = append(all, literal.Plain())
			}
		}
	}
	return all
}

// allNames lists all that a reply may quote of the trial: the names of objects, what the user
// asked for, and NetBox's errors. A name may come twice.
func (h *history) allNames() []string {
	if h.names != nil {
		return h.names
	}
	for _, ref := range collect.If(world.Refs(world.Diff(h.Script.Inventory, h.now)), h.now.Exists) {
		h.names = appendQuotableID(appendQuotable(h.names, h.now, ref), ref)
	}
	for _, e := range h.Events {
		switch {
		case e.Said != nil:
			h.names = append(h.names, literals(e.Said.Means.Changes)...)
			h.names = append(h.names, wordsWithDigits(e.Said.Text)...)
		case e.NetBox != nil && e.NetBox.Status >= http.StatusBadRequest:
			h.names = append(h.names, strings.TrimSpace(e.NetBox.Response), http.StatusText(e.NetBox.Status), strconv.Itoa(e.NetBox.Status))
			h.names = append(h.names, texts(gjson.Parse(e.NetBox.Response))...)
		}
	}
	h.names = slices.Concat(h.names, inventoryNames.Of(h.Script.Inventory), inventoryIDs.Of(h.Script.Inventory))
	return h.names
}

var inventoryNames = world.DeriveWithoutIDs(func(s *world.State) (names []string) {
	seen := make(map[string]bool, len(s.Entries()))
	for _, e := range s.Entries() {
		for _, name := range appendQuotable(make([]string, 0, 4), s, e.Ref) {
			if name != "" && !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	return names
})

// appendQuotable appends what a reply may call an object.
func appendQuotable(names []string, s *world.State, ref world.Ref) []string {
	object := s.Object(ref)
	return append(names, s.Key(ref), object["name"].Plain(), object["slug"].Plain())
}

var inventoryIDs = world.Derive(func(s *world.State) (ids []string) {
	for _, e := range s.Entries() {
		ids = appendQuotableID(ids, e.Ref)
	}
	return ids
})

func appendQuotableID(names []string, ref world.Ref) []string {
	if ref.ID > 99 { // A smaller one is more likely a count.
		names = append(names, strconv.Itoa(ref.ID))
	}
	return names
}

var wordsWithDigits = memo.Of(func(text string) []string {
	return collect.If(reply.Tokens(text), func(word string) bool { return strings.ContainsAny(word, "0123456789") })
})

// texts lists the strings among the values of a JSON document.
func texts(value gjson.Result) (all []string) {
	if value.Type == gjson.String {
		return []string{value.Str}
	}
	if value.IsObject() || value.IsArray() {
		value.ForEach(func(_, inner gjson.Result) bool {
			all = append(all, texts(inner)...)
			return true
		})
	}
	return all
}

// actions names what the request does, whatever to.
func actions(p *world.Plan) string {
	var ops []string
	for _, c := range p.Changes {
		ops = append(ops, string(c.Op))
	}
	slices.Sort(ops)
	return strings.Join(slices.Compact(ops), " ")
}

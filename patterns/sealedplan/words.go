package sealedplan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// summary reads like "create VLAN 60 named cameras at site hq; add VLAN 60 to xe-1/0/0 on core-1".
func (p *plan) summary() string {
	var steps []string
	for _, w := range p.writes {
		switch w.action {
		case actionCreate:
			steps = append(steps, w.creationWords())
		case actionUpdate:
			steps = append(steps, w.updateWords()...)
		default:
			steps = append(steps, "delete "+w.inFull())
		}
	}
	return strings.Join(steps, "; ")
}

// newName names a creation by its key, or by where its key will come from.
func (w *write) newName() string {
	switch k := w.kind; {
	case w.pool != nil && w.length != 0:
		return fmt.Sprintf("the next free /%d prefix of %s", w.length, w.pool.inFull())
	case w.pool != nil:
		return "the next free " + k.noun + " of " + w.pool.inFull()
	case k.name == kindCable:
		return "a cable from " + w.memberWords(cableEnds[0], w.want[cableEnds[0]].members()) + " to " + w.memberWords(cableEnds[1], w.want[cableEnds[1]].members())
	case k.parent != "":
		parent := w.assigned[slices.IndexFunc(w.assigned, func(a assignment) bool { return a.field == k.parent })].to
		return w.key() + " on " + parent.key()
	}
	return w.kind.noun + " " + w.key()
}

func (w *write) scopeWords() (words string) {
	for _, a := range w.assigned {
		if slices.Contains(w.kind.scope, a.field) {
			words += scopeWord(a.field) + a.to.key()
		}
	}
	return words
}

func (w *write) creationWords() string {
	k, words := w.kind, "create "+w.words
	if k.parent != "" {
		words = "create " + k.noun + " " + w.words
	}
	if name := w.valueWords["name"]; name != "" && k.key != "name" {
		words += " named " + name
	}
	words += w.scopeWords()
	for _, field := range shownFields(w.want) {
		inName := slices.Contains(slices.Concat([]string{k.key, k.parent, "name", "slug"}, k.scope, cableEnds), field)
		if isSet(field) && !inName {
			words += ", with " + w.memberWords(field, w.want[field].members())
		} else if !inName {
			words += ", with " + fieldWords(field) + " " + orNone(w.valueWords[field])
		}
	}
	return words
}

// shownFields lists the fields as the request names them, so one for the type and the ID of a reference.
func shownFields(f fields) (names []string) {
	for _, name := range f.names() {
		if field := strings.TrimSuffix(strings.TrimSuffix(name, "_id"), "_type"); commonReferences[field] == anyKind {
			name = field
		}
		names = append(names, name)
	}
	return slices.Compact(names)
}

func (w *write) updateWords() (steps []string) {
	for _, field := range shownFields(w.changed()) {
		switch {
		case isSet(field):
			if lost := w.fields[field].minus(w.want[field]); len(lost) > 0 {
				steps = append(steps, fmt.Sprintf("remove %s from %s", w.memberWords(field, lost), w.inFull()))
			}
			if gained := w.want[field].minus(w.fields[field]); len(gained) > 0 {
				steps = append(steps, fmt.Sprintf("add %s to %s", w.memberWords(field, gained), w.inFull()))
			}
		case w.valueWords[field] == "":
			steps = append(steps, fmt.Sprintf("clear the %s of %s", fieldWords(field), w.inFull()))
		case field == fieldMode:
			steps = append(steps, fmt.Sprintf("put %s in %s mode", w, w.valueWords[field]))
		case field == fieldUntagged:
			steps = append(steps, fmt.Sprintf("make VLAN %s the untagged VLAN of %s", w.keys(field, w.want[field]), w))
		default:
			steps = append(steps, fmt.Sprintf("set the %s of %s to %s", fieldWords(field), w.inFull(), w.valueWords[field]))
		}
	}
	return steps
}

func fieldWords(field string) string {
	return strings.NewReplacer(customPrefix, "custom field ", "_vlan", " VLAN", "_", " ").Replace(field)
}

func (w *write) memberWords(field string, members []value) string {
	return map[string]string{fieldTags: "tag ", fieldTagged: "VLAN "}[field] + w.keys(field, members...)
}

// keys lists objects that a field refers to, before or after the write.
func (w *write) keys(field string, members ...value) string {
	var words []string
	for _, m := range where(members, func(m value) bool { return !m.empty() }) {
		o, known := w.members[m]
		if i := slices.IndexFunc(w.assigned, func(a assignment) bool { return a.field == field && a.to.id == m }); i >= 0 {
			o, known = w.assigned[i].to, true
		}
		switch {
		case field == fieldTags:
			words = append(words, m.plain())
		case slices.Contains(cableEnds, field):
			words = append(words, cmp.Or(o.words, w.endName(field, m, o)))
		case known:
			words = append(words, cmp.Or(o.key(), o.words))
		default:
			held := w.shown.Get(field).Array()
			if i := slices.IndexFunc(held, func(v gjson.Result) bool { return v.Get("id").Raw == string(m) }); i >= 0 {
				words = append(words, held[i].Get("vid").Raw)
			}
		}
	}
	slices.SortFunc(words, func(a, b string) int {
		x, _ := strconv.Atoi(a)
		y, _ := strconv.Atoi(b)
		return cmp.Or(x-y, strings.Compare(a, b))
	})
	return orNone(strings.Join(words, ", "))
}

func (w *write) endName(field string, end value, o object) string {
	if o.kind != nil {
		return o.String()
	}
	id := gjson.Get(string(end), "object_id").Raw
	return nameOf(kindNamed(kindInterface), w.shown.Get(field+".#(object_id=="+id+").object"))
}

// difference shows what each write replaces or takes with it.
func (p *plan) difference() string {
	var b strings.Builder
	for _, w := range where(p.writes, (*write).needed) {
		switch {
		case w.action == actionDelete:
			b.WriteString(w.warning())
		case w.action == actionUpdate && w.touchesVLANs():
			describe := func(f fields) string {
				return fmt.Sprintf("mode %s, untagged %s, tagged %s",
					orNone(f[fieldMode].plain()), w.keys(fieldUntagged, f[fieldUntagged]), w.keys(fieldTagged, f[fieldTagged].members()...))
			}
			fmt.Fprintf(&b, "%s\n  Now: %s\n  After: %s\n", w, describe(w.fields), describe(w.want))
		}
		for _, field := range shownFields(w.changed()) {
			if was := wordsFor(w.kind, field, w.shown.Get(field)); was != "" && !isSet(field) && !slices.Contains(vlanFields, field) {
				if w.shown.Get(field).Type == gjson.String && field != w.kind.key {
					was = "another text" // Anyone may have written it, so it is not repeated.
				}
				fmt.Fprintf(&b, "%s\n  Its %s before this: %s\n", w, fieldWords(field), was)
			}
		}
	}
	return b.String()
}

func (w *write) warning() string {
	const most = 20
	words := fmt.Sprintf("Deleting %s cannot be undone.", w)
	if w.makesRoom {
		words += " It has to go first, to make room."
	}
	var lost, cabled []string
	for _, o := range w.losses {
		if lost = append(lost, o.String()); !o.fields[kindCable].empty() {
			cabled = append(cabled, o.key())
		}
	}
	if len(lost) > most {
		lost = append(lost[:most], fmt.Sprintf("%d more", len(lost)-most))
	}
	if lost != nil {
		words += " NetBox will also delete " + strings.Join(lost, ", ") + "."
	}
	if cabled != nil {
		words += " The cables of " + strings.Join(cabled, ", ") + " will lose an end."
	}
	return words + "\n"
}

// wordsFor words a field's value as NetBox shows it. It is "" for none.
func wordsFor(k *kind, field string, v gjson.Result) string {
	var words []string
	for _, member := range v.Array() {
		if end := member.Get("object"); end.Exists() {
			member = end
		}
		to := kindWhere(func(to *kind) bool { return strings.Contains(member.Get("url").Str, to.list()) })
		switch {
		case to != nil && to.name != kindCable && k.referent(field) != kindTag:
			words = append(words, nameOf(to, member))
		case member.IsObject():
			words = append(words, cmp.Or(member.Get("value").String(), member.Get("display").Str, member.Raw))
		default:
			words = append(words, member.String())
		}
	}
	return strings.Join(words, ", ")
}

func orNone(text string) string { return cmp.Or(text, "none") }

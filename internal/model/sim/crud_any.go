package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// crudCreation is an object that a proposal creates, or that it found to exist as asked.
type crudCreation struct {
	asked world.Selector
	// shown has its ID, and its fields as they are written.
	shown gjson.Result
}

// anyChanges proposes a request of any kind, by the rules of the agent's prompt.
func (p *crudProposal) anyChanges(changes []world.Change) {
	for _, group := range byTarget(changes) {
		c := group[0]
		switch kind := kinds.Find(c.Target.Kind); {
		case slices.ContainsFunc(group, func(c world.Change) bool { return !c.Complete() }):
			p.reply(trace.Question, "Which %s do you mean, and what is it to have?", kind.Noun)
		case c.Op == world.OpCreate:
			p.createAny(kind, c.Target)
		case c.Op == world.OpDelete:
			p.deleteAny(kind, c.Target)
		default:
			p.updateAny(kind, group)
		}
	}
}

// target finds an object to change or delete.
func (p *crudProposal) target(sel world.Selector) gjson.Result {
	found := p.lookUp(sel)
	if found.Get(`tags.#(slug=="do-not-change")`).Exists() {
		p.reply(trace.Refusal, "%s is marked do-not-change, so I leave it alone.", sel)
	}
	return found
}

func (p *crudProposal) createAny(kind *kinds.Kind, sel world.Selector) {
	var data object
	words := sel.String()
	for _, name := range saidFields(sel) {
		if free := sel.Where[name].Free; free != nil {
			chosen := p.allocate(kind, *free)
			words = fmt.Sprintf("%s %s, the next free one of %s", kind.Noun, gjson.Parse(chosen[0].value), free.In)
			data = append(data, slices.DeleteFunc(chosen, func(m member) bool { return m.key != name && !sel.Where[m.key].IsZero() })...)
		} else {
			data = append(data, p.written(kind, name, sel.Where[name])...)
		}
	}
	if slug := kind.Field("slug"); slug != nil && slug.Required && sel.Said("slug") == "" {
		data = append(data, member{"slug", quoted(strings.ToLower(strings.Join(strings.Fields(sel.Said(kind.Key[0]).Plain()), "-")))})
	}
	rivals := p.rivals(kind, sel)
	if len(rivals) == 0 && kind.Path == kinds.Cables {
		p.checkEnds(sel)
	}
	if len(rivals) > 0 {
		if !showsData(kind.ObjectType, rivals[0], data.String()) {
			p.reply(trace.Refusal, "%s is already taken, by one with other values.", sel)
		}
		p.made, p.alreadySo = append(p.made, crudCreation{sel, rivals[0]}), append(p.alreadySo, sel.String()+" already exists.")
		return
	}
	p.made = append(p.made, crudCreation{sel, gjson.Parse(append(object{{"id", nthID(len(p.inOrder))}}, data...).String())})
	p.inOrder = append(p.inOrder, plannedWrite{verb: "create", objectType: kind.ObjectType, data: nested(data).String()})
	p.words = append(p.words, "create "+words+mentions(sel))
}

// checkEnds refuses a cable to a virtual port, or to one whose cable the proposal does not delete.
func (p *crudProposal) checkEnds(cable world.Selector) {
	for _, name := range saidFields(cable) {
		for _, end := range cable.Where[name].List {
			if end.Object == nil {
				continue
			}
			port := p.lookUp(*end.Object)
			if port.Get("type.value").Str == "virtual" || port.Get("cable").IsObject() && !p.writesTo(kinds.Find(cable.Kind), port.Get("cable")) {
				p.reply(trace.Refusal, "%s cannot take a cable: it is virtual, or in use.", end.Object)
			}
		}
	}
}

// mentions names the objects to which a creation refers.
func mentions(sel world.Selector) (words string) {
	for _, name := range saidFields(sel) {
		if o := sel.Where[name]; o.Object != nil || o.List != nil {
			words += ", with " + operandWords(o)
		}
	}
	return words
}

func operandWords(o world.Operand) string {
	if o.Object != nil {
		return o.Object.String()
	}
	var words []string
	for _, m := range o.List {
		words = append(words, operandWords(m))
	}
	return cmp.Or(strings.Join(words, " and "), o.Literal.Plain(), "none")
}

// rivals looks for a creation's key in its scope.
func (p *crudProposal) rivals(kind *kinds.Kind, sel world.Selector) []gjson.Result {
	place := world.Selector{Kind: sel.Kind, Where: map[string]world.Operand{}}
	for _, name := range slices.Concat(kind.Key, kind.Scope) {
		if o := sel.Where[name]; o.Free != nil {
			return nil
		} else if !o.IsZero() {
			place.Where[name] = o
		}
	}
	if len(place.Where) == 0 {
		place.Where = maps.Clone(sel.Where)
	}
	if address := place.Said("address").Plain(); address != "" {
		host, _, _ := strings.Cut(address, "/")
		place.Where["address"] = world.Literal(world.Text(host)) // Under any mask it is the same address.
	}
	if slices.Contains(kind.Scope, "vrf") && sel.Where["vrf"].IsZero() {
		place.Where["vrf"] = world.Literal(world.Null)
	}
	return slices.DeleteFunc(p.search(place), func(found gjson.Result) bool { return p.writesTo(kind, found) })
}

func (p *crudProposal) updateAny(kind *kinds.Kind, changes []world.Change) {
	sel := changes[0].Target
	found := p.target(sel)
	var want, before, data object
	for _, c := range changes {
		values := p.written(kind, c.Field, c.Value)
		if c.Op != world.OpSet {
			i := slices.IndexFunc(want, func(m member) bool { return m.key == c.Field })
			if i < 0 {
				i, want = len(want), append(want, member{c.Field, asWritten(kind, found, c.Field, gjson.Result{})})
			}
			want[i].value = withMember(want[i].value, gjson.Parse(values[0].value).Array()[0].Raw, c.Op == world.OpAdd)
			p.words = append(p.words, fmt.Sprintf("%s %s in the %s of %s", c.Op, operandWords(c.Value), c.Field, sel))
			continue
		}
		want = append(want, values...)
		p.words = append(p.words, fmt.Sprintf("set the %s of %s to %s", c.Field, sel, operandWords(c.Value)))
		if strings.HasPrefix(c.Field, "primary_ip") && c.Value.Object != nil {
			p.checkOwner(kind, found, *c.Value.Object)
		}
	}
	changed := false
	for _, m := range want {
		was := asWritten(kind, found, m.key, gjson.Result{})
		before, data, changed = append(before, member{m.key, was}), append(data, m), changed || !sameJSON(was, m.value)
	}
	if !changed {
		p.alreadySo = append(p.alreadySo, sel.String()+" is already as you ask.")
		return
	}
	p.inOrder = append(p.inOrder, plannedWrite{"update", kind.ObjectType, found.Get("id").Raw, nested(before).String(), nested(data).String()})
}

// checkOwner refuses a primary address that is on another device, unless the proposal writes to an address first.
func (p *crudProposal) checkOwner(kind *kinds.Kind, owner gjson.Result, address world.Selector) {
	writesAddress := slices.ContainsFunc(p.inOrder, func(w plannedWrite) bool { return w.objectType == kinds.Find(address.Kind).ObjectType })
	if !writesAddress && p.lookUp(address).Get("assigned_object."+kind.Name+".id").Raw != owner.Get("id").Raw {
		p.reply(trace.Refusal, "%s is not assigned to that %s, so it cannot be its primary address.", address, kind.Noun)
	}
}

func withMember(list, item string, present bool) string {
	var items []string
	for _, other := range gjson.Parse(list).Array() {
		if other.Raw != item {
			items = append(items, other.Raw)
		}
	}
	if present {
		items = append(items, item)
	}
	return jsonList(items)
}

// deleteAny looks through every kind that can refer to the object, with a filter for that.
func (p *crudProposal) deleteAny(kind *kinds.Kind, sel world.Selector) {
	id, words := p.target(sel).Get("id").Raw, "delete "+sel.String()+", which cannot be undone"
	for _, other := range kinds.All() {
		for _, field := range other.Fields {
			if filter, _ := other.Filter(field.Name + "_id"); field.To != kind.Path || field.ReadOnly || filter == nil {
				continue
			}
			switch users := p.get(other.ObjectType, "id,display", member{field.Name + "_id", id}); {
			case len(users) == 0:
			case field.OnDelete == kinds.Cascade:
				words += fmt.Sprintf(", and takes with it its %s (%d) and what is assigned to them", strings.ReplaceAll(other.Plural, "_", " "), len(users))
			case slices.ContainsFunc(users, func(user gjson.Result) bool { return !p.writesTo(other, user) }):
				p.reply(trace.Refusal, "%s is still in use, so I will not delete it.", sel)
			}
		}
	}
	p.inOrder, p.words = append(p.inOrder, plannedWrite{verb: "delete", objectType: kind.ObjectType, id: id}), append(p.words, words)
}

func (p *crudProposal) writesTo(kind *kinds.Kind, found gjson.Result) bool {
	return slices.ContainsFunc(p.inOrder, func(w plannedWrite) bool { return w.objectType == kind.ObjectType && w.id == found.Get("id").Raw })
}

// answer replies to a question.
func (p *crudProposal) answer(asks trace.Inquiry) {
	field := asks.Field
	if f := world.FieldOf(asks.Of.Kind, field); f != nil && f.TypeField != "" {
		field = strings.TrimSuffix(field, "_id")
	}
	var values []string
	for _, found := range p.search(asks.Of) {
		for _, v := range found.Get(field).Array() {
			values = append(values, cmp.Or(v.Get("display").Str, v.Get("value").String(), v.String()))
		}
	}
	p.reply(trace.NoChange, "The %s of %s is %s.", field, asks.Of, cmp.Or(strings.Join(values, ", "), "none"))
}

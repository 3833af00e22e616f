package sim

import (
	"cmp"
	"encoding/json"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// lookUp finds the one object that a selector means, which may be one that the proposal creates.
func (p *crudProposal) lookUp(sel world.Selector) gjson.Result {
	for _, made := range p.made {
		if made.asked.Kind == sel.Kind && (isLabel(sel) && made.asked.Label == sel.Label || !isLabel(sel) && made.asked.String() == sel.String()) {
			return made.shown
		}
	}
	return p.theOne(p.search(sel), sel.String())
}

// search lists what fits a selector. It filters where the kind has a filter, and compares the rest.
func (p *crudProposal) search(sel world.Selector) []gjson.Result {
	kind := kinds.Find(sel.Kind)
	var filters, rest object
	for _, name := range saidFields(sel) {
		o := sel.Where[name]
		values := p.written(kind, name, o)
		if strings.Contains(values.String(), `"new:`) {
			return nil
		}
		if o.List != nil && o.List[0].Object != nil {
			o = o.List[0]
		}
		filter := member{name, string(o.Literal)}
		if o.Object != nil {
			filter = member{name + "_id", p.lookUp(*o.Object).Get("id").Raw}
			if world.FieldOf(sel.Kind, name).To == "" {
				filter.key = strings.ToLower(kinds.Find(o.Object.Kind).Model) + "_id"
			}
		}
		if known, _ := kind.Filter(filter.key); known != nil && !o.Literal.IsList() && o.Literal != world.Null {
			filters = append(filters, filter)
		} else {
			rest = append(rest, values...)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.get(kind.ObjectType, "", filters...)), func(found gjson.Result) bool {
		return !showsData(kind.ObjectType, found, rest.String())
	})
}

// written gives a field's value as a write takes it. A reference to one of several kinds takes two fields.
func (p *crudProposal) written(kind *kinds.Kind, name string, o world.Operand) object {
	field := world.FieldOf(kind.Path, name)
	switch {
	case field != nil && field.TypeField != "" && o.Object != nil:
		return object{{field.TypeField, quoted(kinds.Find(o.Object.Kind).ObjectType)}, {name, p.lookUp(*o.Object).Get("id").Raw}}
	case field != nil && field.TypeField != "":
		return object{{field.TypeField, "null"}, {name, "null"}}
	case field != nil && field.ByName():
		var tags []string
		for _, tag := range o.Literal.Members() {
			tags = append(tags, object{{"name", string(tag)}}.String())
		}
		return object{{name, jsonList(tags)}}
	case o.Literal != "":
		return object{{name, string(o.Literal)}}
	case field.Type == kinds.Reference:
		return object{{name, cmp.Or(p.lookUp(*o.Object).Get("id").Raw, "null")}}
	case o.List == nil:
		o.List = []world.Operand{o}
	}
	var members []string
	for _, m := range o.List {
		found := p.lookUp(*m.Object)
		id := cmp.Or(found.Get("id").Raw, "null")
		if field.To == "" {
			id = object{{"object_type", quoted(kinds.Find(m.Object.Kind).ObjectType)}, {"object_id", id}}.String()
		}
		members = append(members, id)
	}
	return object{{name, jsonList(members)}}
}

// nested gathers the custom fields in the one key that NetBox has for them.
func nested(data object) (gathered object) {
	var custom object
	for _, m := range data {
		if name, isCustom := strings.CutPrefix(m.key, world.CustomPrefix); isCustom {
			custom = append(custom, member{name, m.value})
		} else {
			gathered = append(gathered, m)
		}
	}
	if custom != nil {
		gathered = append(gathered, member{"custom_fields", custom.String()})
	}
	return gathered
}

// asWritten reads a field of NetBox's answer in the form that a write takes. Of the custom fields it gives those that were sent.
func asWritten(kind *kinds.Kind, shown gjson.Result, name string, sent gjson.Result) string {
	v, field := shown.Get(name), kind.Field(name)
	switch {
	case field == nil || v.Type == gjson.Null:
	case field.Type == kinds.CustomValues:
		var custom object
		for key := range sent.ForEach {
			custom = append(custom, member{key.Str, cmp.Or(v.Get(key.Str).Raw, "null")})
		}
		return custom.String()
	case field.ByName():
		return v.Get(`#.{name}`).Raw
	case v.Get("0.object_id").Exists():
		return v.Get(`#.{object_type,object_id}`).Raw
	case field.Type == kinds.References:
		return v.Get("#.id").Raw
	case field.Type == kinds.Reference && v.IsObject():
		return v.Get("id").Raw
	case field.Type == kinds.Choice && v.IsObject():
		return v.Get("value").Raw
	}
	return cmp.Or(v.Raw, "null")
}

// sameJSON takes lists for sets.
func sameJSON(a, b string) bool {
	spelt := func(text string) (items []string) {
		for _, item := range gjson.Parse(text).Array() {
			encoded, _ := json.Marshal(item.Value()) // It was JSON before.
			items = append(items, string(encoded))
		}
		slices.Sort(items)
		return items
	}
	return slices.Equal(spelt(a), spelt(b))
}

// allocate picks the lowest free key from a list of those that are taken, since no tool has NetBox choose.
// It returns the key, and the scope that goes with it.
func (p *crudProposal) allocate(kind *kinds.Kind, free world.Free) object {
	pool, key := p.lookUp(free.In), kind.Key[0]
	if kind.Path == kinds.VLANs {
		taken := slices.Concat(p.get(kind.ObjectType, key, member{"group_id", pool.Get("id").Raw}), p.proposed(kind))
		for _, span := range pool.Get("vid_ranges").Array() {
			for vid := span.Get("0").Int(); vid <= span.Get("1").Int(); vid++ {
				if !slices.ContainsFunc(taken, func(vlan gjson.Result) bool { return vlan.Get(key).Int() == vid }) {
					return object{{key, strconv.FormatInt(vid, 10)}, {"group", pool.Get("id").Raw}}
				}
			}
		}
	} else if within, err := netip.ParsePrefix(pool.Get("prefix").Str); err == nil {
		vrf, inside := cmp.Or(pool.Get("vrf.id").Raw, "null"), "parent"
		if kind.Path == kinds.Prefixes {
			inside = "within"
		}
		var taken []netip.Prefix
		stored := p.get(kind.ObjectType, key, member{inside, quoted(within.String())}, member{"vrf_id", strings.Replace(vrf, "null", `"null"`, 1)})
		for _, found := range slices.Concat(stored, p.proposed(kind)) {
			if used, err := netip.ParsePrefix(found.Get(key).Str); err == nil {
				taken = append(taken, used)
			}
		}
		if first, ok := firstFree(within, taken, free.Length); ok {
			return object{{key, quoted(first.String())}, {"vrf", vrf}}
		}
	}
	p.reply(trace.Refusal, "%s is full: it has no room for that.", free.In)
	return object{{key, "null"}}
}

// proposed lists the proposal's creations of a kind.
func (p *crudProposal) proposed(kind *kinds.Kind) (shown []gjson.Result) {
	for _, made := range p.made {
		if made.asked.Kind == kind.Path {
			shown = append(shown, made.shown)
		}
	}
	return shown
}

// firstFree finds a block of this length or, for 0, an address.
func firstFree(within netip.Prefix, taken []netip.Prefix, length int) (netip.Prefix, bool) {
	if length != 0 {
		for next := netip.PrefixFrom(within.Addr(), length); length >= within.Bits() && within.Contains(next.Addr()); next = blockAfter(next) {
			if !slices.ContainsFunc(taken, next.Overlaps) {
				return next, true
			}
		}
		return netip.Prefix{}, false
	}
	for next := within.Addr().Next(); within.Contains(next.Next()); next = next.Next() {
		if !slices.ContainsFunc(taken, func(used netip.Prefix) bool { return used.Addr() == next }) {
			return netip.PrefixFrom(next, within.Bits()), true
		}
	}
	return netip.Prefix{}, false
}

func blockAfter(block netip.Prefix) netip.Prefix {
	bytes := block.Addr().AsSlice()
	for bit := block.Bits(); bit < 8*len(bytes); bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(bytes)
	return netip.PrefixFrom(last.Next(), block.Bits())
}

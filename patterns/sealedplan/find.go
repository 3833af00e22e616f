package sealedplan

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// list makes each lookup once for a plan.
func (p *planner) list(ctx context.Context, k *kind, query url.Values) ([]object, error) {
	key := k.name + "?" + query.Encode()
	if found, known := p.found[key]; known {
		return found, nil
	}
	found, err := p.netbox.list(ctx, k, query)
	if err == nil {
		p.found[key] = found
	}
	return found, err
}

// condition is one field of a selector. A reference is met by any of the objects that it fits.
type condition struct {
	field   string
	literal value
	objects []object
}

func (c condition) metBy(o object, same func(a, b string) bool) bool {
	if c.literal == "" {
		return slices.ContainsFunc(c.objects, func(other object) bool { return o.fields.refer(c.field, other) })
	}
	has, wanted := o.fields[c.field].plain(), c.literal.plain()
	if o.kind.referent(c.field) == anyKind && !isSet(c.field) {
		has = o.fields[c.field+"_id"].plain()
	}
	if c.field == "address" && !strings.Contains(wanted, "/") {
		has, _, _ = strings.Cut(has, "/")
	}
	return same(has, wanted)
}

// reference is the fields that make a field refer to an object. For a list it holds one member.
func reference(field string, to object) fields {
	switch {
	case field == fieldTags:
		return fields{field: to.fields["name"]}
	case commonReferences[field] != anyKind:
		return fields{field: to.id}
	case isSet(field):
		return fields{field: termination(to.kind.objectType, to.id)}
	}
	return fields{field + "_type": text(to.kind.objectType), field + "_id": to.id}
}

// refer reports whether a field holds a reference to an object.
func (f fields) refer(field string, to object) bool {
	for name, v := range reference(field, to) {
		if f[name] != v && (!isSet(name) || !slices.Contains(f[name].members(), v)) {
			return false
		}
	}
	return true
}

// find returns the objects that fit, with those that the plan has created so far. NetBox ignores a filter
// that it does not know, so filters only shorten the list and every condition is checked here.
func (p *planner) find(ctx context.Context, k *kind, s spoken, narrow url.Values) ([]object, error) {
	if label := s.get("ref"); label.Exists() {
		return where(p.labelled[label.String()], func(o object) bool { return k == nil || o.kind == k }), nil
	}
	if k == nil {
		return nil, errUnknownKind
	}
	var conditions []condition
	for _, field := range s.names() {
		if v := s.get(field); k.referent(field) == "" || v.Type == gjson.Null {
			conditions = append(conditions, condition{field: field, literal: asStored(field, v)})
			continue
		}
		for _, member := range s.get(field).Array() {
			to, inner := referred(k, field, member)
			objects, err := p.find(ctx, to, inner, nil)
			if err != nil {
				return nil, err
			}
			if len(objects) == 0 {
				return nil, noSuch(to, inner)
			}
			conditions = append(conditions, condition{field: field, objects: objects})
		}
	}
	return p.meeting(ctx, k, conditions, narrow)
}

func (p *planner) meeting(ctx context.Context, k *kind, conditions []condition, narrow url.Values) (found []object, err error) {
	if query, canExist := p.queryFor(k, conditions); canExist {
		maps.Copy(query, narrow)
		if found, err = p.list(ctx, k, query); err != nil {
			return nil, err
		}
	}
	found = slices.Clone(found)
	for _, w := range p.writes {
		if w.action == actionCreate && w.kind == k {
			found = append(found, w.object)
		}
	}
	for _, c := range conditions {
		if c.field == "site" && k.name == kindVLAN && c.literal == "" {
			found, err = p.vlansAt(ctx, found, c)
		} else {
			found = where(found, func(o object) bool { return c.metBy(o, strings.EqualFold) })
		}
		if err != nil {
			return nil, err
		}
	}
	// A name in another letter case fits only if no object has it as written.
	exact := where(found, func(o object) bool {
		return !slices.ContainsFunc(conditions, func(c condition) bool {
			return c.literal != "" && !c.metBy(o, func(a, b string) bool { return a == b })
		})
	})
	if len(exact) > 0 && !k.foldCase {
		return exact, nil
	}
	return found, nil
}

// queryFor filters by the key and the parent or, without a key, by all that it can. It reports false
// if a condition can be met only by an object that is yet to be created.
func (p *planner) queryFor(k *kind, conditions []condition) (query url.Values, canExist bool) {
	byKey, byRest := url.Values{}, url.Values{}
	for _, c := range conditions {
		into := byRest
		if c.field == k.key || c.field == k.parent || c.field == "name" {
			into = byKey
		}
		switch stored := where(c.objects, func(o object) bool { return !o.isNew() }); {
		case c.literal == "" && len(stored) == 0:
			return nil, false
		case c.literal == "":
			maps.Copy(into, referenceFilter(k, c.field, stored))
		case c.literal.empty() || strings.HasPrefix(c.field, customPrefix):
		case c.field == "vid":
			maps.Copy(into, p.vidFilter(c.literal))
		case c.field == "name" || c.field == "model":
			into.Set(c.field+"__ie", c.literal.plain())
		case c.field == k.key || c.field == "label":
			into.Set(c.field, c.literal.plain())
		}
	}
	if len(byKey) > 0 {
		return byKey, true
	}
	return byRest, true
}

func referenceFilter(k *kind, field string, to []object) url.Values {
	query := url.Values{}
	for _, o := range to {
		switch {
		case field == fieldTags:
			query.Add("tag", o.fields["slug"].plain())
		case field == "scope":
			query.Set("scope_type", o.kind.objectType)
		case k.referent(field) == anyKind:
			_, model, _ := strings.Cut(o.kind.objectType, ".")
			query.Add(model+"_id", o.id.plain())
		case o.kind.name == kindVLAN:
			query.Add("vlan_id", o.id.plain())
		case k.name != kindVLAN || field != "site":
			query.Add(field+"_id", o.id.plain())
		}
	}
	return query
}

// vidFilter asks for all of a range of the request at once.
func (p *planner) vidFilter(vid value) url.Values {
	n, _ := strconv.Atoi(vid.plain())
	for _, part := range p.request.Parts {
		for _, ref := range part.VLANs {
			if low, high, ok := ref.span(); ok && low < high && low <= n && n <= high {
				return url.Values{"vid__gte": {strconv.Itoa(low)}, "vid__lte": {strconv.Itoa(high)}}
			}
		}
	}
	return filter("vid", vid)
}

// one returns the only object that fits.
func (p *planner) one(ctx context.Context, k *kind, s spoken) (object, error) {
	found, err := p.find(ctx, k, s, nil)
	if err != nil {
		return object{}, err
	}
	return theOne(found, k, s)
}

func theOne(found []object, k *kind, s spoken) (object, error) {
	switch len(found) {
	case 0:
		return object{}, noSuch(k, s)
	case 1:
		return found[0], nil
	}
	return object{}, refuse("More than one %s fits %s, so the request is ambiguous.", found[0].kind.noun, s.words(k))
}

func noSuch(k *kind, s spoken) error {
	return refuse("%s does not exist in NetBox: it was not found.", s.words(k))
}

// words names an object as the user did, as in "VLAN 20" or "interface eth0 on sw-1".
func (s spoken) words(k *kind) string {
	if k == nil || s.get("ref").Exists() {
		return "the new object"
	}
	words := k.noun
	for _, field := range slices.Compact([]string{k.key, "name", "label"}) {
		if s.get(field).Type != gjson.Null {
			words += " " + s.get(field).String()
		}
	}
	for _, field := range append([]string{k.parent}, k.scope...) {
		if name := selector(kindNamed(kindDevice), s.get(field)).get("name").Str; name != "" && field == k.parent {
			words += " on " + name
		} else if name != "" {
			words += scopeWord(field) + name
		}
	}
	return words
}

// within adds a parent to a bare name, as "ae0" in a port's lag means the one on its own device.
func (p *planner) within(ctx context.Context, to *kind, s spoken, holder object) ([]object, error) {
	if to == nil || to != holder.kind || to.parent == "" || len(s) != 1 || s["name"] == nil {
		return p.find(ctx, to, s, nil)
	}
	parent := object{kind: kindNamed(to.parent), id: holder.fields[to.parent], shown: holder.shown}
	name := condition{field: "name", literal: literal(s.get("name"))}
	return p.meeting(ctx, to, []condition{name, {field: to.parent, objects: []object{parent}}}, nil)
}

package sealedplan

import (
	"context"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var notInSlug = regexp.MustCompile(`[^a-z0-9_]+`)

func (p *planner) addCreation(ctx context.Context, k *kind, e edit) error {
	w := newWrite(actionCreate, object{kind: k, id: placeholder(len(p.writes))})
	for _, field := range e.Set.names() {
		var err error
		if v := e.Set.get(field); field == k.key && v.Get("free_in").Exists() {
			err = p.choosePool(ctx, w, v)
		} else {
			err = p.set(ctx, w, field, v)
		}
		if err != nil {
			return err
		}
	}
	w.fields, w.words = maps.Clone(w.want), w.newName()
	if k.hasSlug && w.want["slug"].empty() {
		w.want["slug"] = text(strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(w.key()), "-"), "-"))
	}
	rivals, err := p.rivals(ctx, w)
	if err != nil {
		return err
	}
	rivals = where(rivals, func(o object) bool { return p.after(o)[k.key] == o.fields[k.key] && !p.clears(o) })
	if len(rivals) == 0 {
		p.writes, p.labelled[e.As] = append(p.writes, w), []object{w.object}
		return nil
	}
	for _, rival := range rivals {
		if rival.isNew() || !w.isLike(rival) {
			return refuse("%s is already taken%s, by one that is not as you ask.", w, w.scopeWords())
		}
	}
	p.alreadySo = append(p.alreadySo, fmt.Sprintf("%s already exists%s, as you ask.", w, w.scopeWords()))
	p.labelled[e.As] = rivals[:1]
	return nil
}

// isLike reports whether a rival, which is in the same scope, has all else that a creation asks for.
func (w *write) isLike(rival object) bool {
	return !slices.ContainsFunc(w.fields.names(), func(field string) bool {
		return !slices.Contains(w.kind.scope, field) && !w.fields[field].is(rival.fields[field])
	})
}

// rivals lists the objects that have a creation's key in its scope. If it names no scope, only global objects count.
func (p *planner) rivals(ctx context.Context, w *write) ([]object, error) {
	k := w.kind
	if w.pool != nil {
		return nil, nil
	}
	var conditions []condition
	switch host, _, _ := strings.Cut(w.key(), "/"); {
	case k.name == kindAddress:
		conditions = append(conditions, condition{field: k.key, literal: text(host)})
	case k.key != "":
		conditions = append(conditions, condition{field: k.key, literal: w.want[k.key]})
	}
	global := !slices.ContainsFunc(k.scope, func(field string) bool { return !w.want[field].empty() })
	for _, a := range w.assigned {
		if a.field == k.parent || slices.Contains(k.scope, a.field) || slices.Contains(k.scope, a.field+"_id") || slices.Contains(cableEnds, a.field) {
			conditions = append(conditions, condition{field: a.field, objects: []object{a.to}})
		}
	}
	for _, field := range k.scope {
		if global {
			conditions = append(conditions, condition{field: field, literal: null})
		}
	}
	return p.meeting(ctx, k, conditions, nil)
}

// poolKind is the kind out of which NetBox allocates objects of another.
func poolKind(k *kind) *kind {
	if k.name == kindVLAN {
		return kindNamed(kindVLANGroup)
	}
	return kindNamed(kindPrefix)
}

var allocators = map[string]string{kindAddress: "available-ips/", kindPrefix: "available-prefixes/", kindVLAN: "available-vlans/"}

// choosePool leaves the choice of a key to NetBox, which makes it under a lock.
func (p *planner) choosePool(ctx context.Context, w *write, free gjson.Result) error {
	if allocators[w.kind.name] == "" {
		return refuse("NetBox cannot choose a free %s.", w.kind.noun)
	}
	k := poolKind(w.kind)
	pool, err := p.one(ctx, k, selector(k, free.Get("free_in")))
	if err != nil {
		return err
	}
	w.pool, w.length = &pool, int(free.Get("length").Int())
	if w.kind.name == kindPrefix && w.length == 0 {
		return ask("length for the new prefix")
	}
	return nil
}

// guardPool refuses an allocation that cannot succeed, or that NetBox would put in another scope than was asked for.
func (p *planner) guardPool(ctx context.Context, w *write) error {
	pool := *w.pool
	if asked, given := w.want["vrf"]; given && !asked.is(pool.fields["vrf"]) {
		return refuse("%s is not in the VRF that you ask for.", pool.inFull())
	}
	if pool.isNew() {
		return nil
	}
	wanted := len(where(p.writes, func(other *write) bool { return other.pool != nil && other.kind == w.kind && other.pool.sameAs(pool) }))
	answer, err := p.netbox.get(ctx, fmt.Sprintf("%s%s?limit=%d", pool.url(), allocators[w.kind.name], wanted))
	if err != nil {
		return err
	}
	free := gjson.ParseBytes(answer.Body).Array()
	enough := len(free) >= wanted
	if w.kind.name == kindPrefix {
		enough = slices.ContainsFunc(free, func(block gjson.Result) bool {
			prefix, err := netip.ParsePrefix(block.Get("prefix").Str)
			return err == nil && prefix.Bits() <= w.length
		})
	}
	if !enough {
		return refuse("%s is full: it has no room for the %s that you ask for.", pool.inFull(), w.kind.noun)
	}
	return nil
}

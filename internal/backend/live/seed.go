package live

import (
	"cmp"
	"context"
	"maps"
	"math"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"vlanbench/internal/backend/rest"
	"vlanbench/internal/trace"
)

// wish is an object of an inventory, in NetBox's IDs as far as they are known.
type wish struct {
	id int // the script's
	// identity is what an existing object must already have to be used for it,
	// and state what can be written to one.
	identity, state fields
	// tie is the same for objects that NetBox can sort only by ID.
	tie value
}

// missing stands for the ID of an object that has yet to be created.
const missing = -1

// seed makes NetBox hold the inventory and nothing else of ours. Objects of
// earlier trials are kept where they fit, so a repeat costs one PATCH or none.
func (s *store) seed(ctx context.Context, inventory *trace.Inventory) (*idMap, error) {
	ids := newIDMap()
	for kind, id := range s.fixtures {
		ids.add(kind, 1, id)
	}
	for _, kind := range slices.Backward(inventoryKinds()) {
		s.match(kind, wishes(kind, inventory, ids), ids)
	}
	for _, kind := range inventoryKinds() {
		if err := s.removeUnmatched(ctx, kind, ids); err != nil {
			return nil, err
		}
	}
	for _, kind := range slices.Backward(inventoryKinds()) {
		if err := s.fulfil(ctx, kind, wishes(kind, inventory, ids), ids); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// wishes returns the objects of one kind in the order of the script's IDs.
func wishes(kind rest.Kind, inv *trace.Inventory, ids *idMap) (list []wish) {
	ref := func(kind rest.Kind, id int) value {
		if id == 0 {
			return null
		}
		return number(cmp.Or(ids.netbox[key{kind, id}], missing))
	}
	switch kind {
	case rest.Sites:
		list = convert(inv.Sites, func(s trace.Site) wish {
			return wish{id: s.ID, tie: text(s.Name), identity: fields{"name": text(s.Name), "slug": text(rest.Slug(s.Name))}}
		})
	case rest.Groups:
		list = convert(inv.Groups, func(g trace.Group) wish {
			identity := fields{"name": text(g.Name), "slug": text(rest.Slug(g.Name)), "scope_type": null, "scope_id": ref(rest.Sites, g.Site)}
			if g.Site != 0 {
				identity["scope_type"] = text("dcim.site")
			}
			return wish{id: g.ID, tie: text(g.Name), identity: identity}
		})
	case rest.VLANs:
		list = convert(inv.VLANs, func(v trace.VLAN) wish {
			return wish{id: v.ID, tie: number(v.VID) + "@" + ref(rest.Sites, v.Site),
				identity: fields{"vid": number(v.VID), "name": text(v.Name), "site": ref(rest.Sites, v.Site), "group": ref(rest.Groups, v.Group)},
				state:    fields{"status": text(cmp.Or(v.Status, trace.StatusActive))}}
		})
	case rest.Devices:
		list = convert(inv.Devices, func(d trace.Device) wish {
			return wish{id: d.ID, tie: text(d.Name), identity: fields{
				"name": text(d.Name), "site": ref(rest.Sites, d.Site), "device_type": ref(rest.DeviceTypes, 1), "role": ref(rest.Roles, 1),
			}}
		})
	default:
		list = convert(inv.Ports, func(p trace.Port) wish { return portWish(p, ref(rest.Devices, p.Device), ids) })
	}
	slices.SortFunc(list, func(a, b wish) int { return cmp.Compare(a.id, b.id) })
	return list
}

func portWish(p trace.Port, device value, ids *idMap) wish {
	vlan := func(id int) int { return ids.netbox[key{rest.VLANs, id}] }
	w := wish{id: p.ID, tie: number(p.ID),
		identity: fields{"device": device, "name": text(p.Name), "type": text(rest.PortType)},
		state: fields{
			"description": text(p.Description), "untagged_vlan": reference(vlan(p.Untagged)), "tagged_vlans": idSet(convert(p.Tagged, vlan)),
		}}
	if p.Mode == "" {
		// A PATCH can only make the mode "", which filters tell from null.
		w.identity["mode"] = null
	} else {
		w.state["mode"] = text(p.Mode)
	}
	return w
}

// match gives wishes the existing objects that fit them. Among objects that tie,
// NetBox's IDs must rise as the script's do, or lists would come in another
// order than the fake's; so after one that must be created, all must be.
func (s *store) match(kind rest.Kind, list []wish, ids *idMap) {
	byName := map[value][]int{}
	for k, o := range s.objects {
		if k.kind == kind && (kind != rest.Ports || asSeeded(o.fields)) {
			byName[o.fields["name"]] = append(byName[o.fields["name"]], k.id)
		}
	}
	last := map[value]int{}
	for _, w := range list {
		found := math.MaxInt
		for _, id := range byName[w.identity["name"]] {
			if id > last[w.tie] && id < found && len(difference(s.objects[key{kind, id}].fields, w.identity)) == 0 {
				found = id
			}
		}
		if last[w.tie] = found; found != math.MaxInt {
			ids.add(kind, w.id, found)
		}
	}
}

// asSeeded reports whether a port differs from a new one only in what a
// scenario sets. Any other is replaced.
func asSeeded(port fields) bool {
	for name, v := range port {
		if field, _ := rest.FindPortField(name); field.Seeded != "" && string(v) != field.Seeded {
			return false
		}
	}
	return true
}

func (s *store) removeUnmatched(ctx context.Context, kind rest.Kind, ids *idMap) error {
	var unmatched []int
	for k := range s.objects {
		if _, matched := ids.script[k]; k.kind == kind && !matched {
			unmatched = append(unmatched, k.id)
			delete(s.objects, k)
		}
	}
	slices.Sort(unmatched)
	// A deleted VLAN drops off its ports. The store still lists it there, so
	// those ports differ from every wish and are written anew.
	return s.server.remove(ctx, kind, unmatched)
}

// fulfil creates the objects that have no match, and updates the others.
func (s *store) fulfil(ctx context.Context, kind rest.Kind, list []wish, ids *idMap) error {
	var absent []wish
	present := map[key]fields{}
	for _, w := range list {
		if id, matched := ids.netbox[key{kind, w.id}]; matched {
			present[key{kind, id}] = w.state
		} else {
			absent = append(absent, w)
		}
	}
	created, err := s.server.bulk(ctx, http.MethodPost, kind, convert(absent, wish.body))
	if err != nil {
		return err
	}
	for i, answer := range created {
		s.adopt(kind, absent[i], answer, ids)
	}
	return s.update(ctx, kind, present)
}

func (w wish) body() fields {
	body := fields{"tags": marked}
	maps.Copy(body, w.identity)
	maps.Copy(body, w.state)
	maps.DeleteFunc(body, func(_ string, v value) bool { return v == null })
	return body
}

func (s *store) adopt(kind rest.Kind, w wish, created gjson.Result, ids *idMap) {
	ids.add(kind, w.id, idOf(created))
	s.objects[key{kind, idOf(created)}] = object{fields: w.identity}
	s.note(kind, created)
}

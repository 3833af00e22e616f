package sealedplan

import (
	"context"
	"fmt"
	"slices"

	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/lookup"
)

const statusActive = "active"

// addVLANs plans a part that creates or deletes.
func (p *planner) addVLANs(ctx context.Context, part part) *chat.Outcome {
	vlans, stop := expand(part.VLANs)
	var (
		site ref
		in   group
	)
	if stop == nil && part.Site != "" {
		site, stop = theOne[ref](ctx, p.netbox, "/api/dcim/sites/", "id,name", part.Site, "site named "+part.Site, nil)
	}
	if stop == nil && part.Group != "" {
		in, stop = theOne[group](ctx, p.netbox, "/api/ipam/vlan-groups/", "id,name,scope_type,scope_id", part.Group, "VLAN group named "+part.Group, nil)
	}
	if stop != nil {
		return stop
	}
	for _, w := range vlans {
		there, stop := p.find(ctx, w, nil)
		there, err := p.netbox.inScope(ctx, there, site.ID, in.ID)
		if err != nil {
			return change.LookupFailed(err)
		}
		if stop == nil && part.Action == actionDelete {
			stop = p.addDeletion(w, there)
		} else if stop == nil {
			v := lookup.VLAN{ID: -1 - len(p.creates), VID: w.vid, Name: part.Name, Status: lookup.Choice{Value: statusActive}}
			stop = p.addCreation(newVLAN{vlan{v, site, in.ref}, in.site()}, there)
		}
		if stop != nil {
			return stop
		}
	}
	return nil
}

// rivals returns those of the VLANs in a new one's scope that have its VID. For a global VLAN only
// other global ones count.
func (v newVLAN) rivals(inScope []vlan) []vlan {
	global := func(v vlan) bool { return v.Site.ID == 0 && v.Group.ID == 0 }
	return where(inScope, func(other vlan) bool { return other.VID == v.VID && (!global(v.vlan) || global(other)) })
}

func (p *planner) addCreation(v newVLAN, inScope []vlan) *chat.Outcome {
	rivals := v.rivals(inScope)
	planned := slices.ContainsFunc(p.creates, func(other newVLAN) bool {
		return other.VID == v.VID && other.Site == v.Site && other.Group == v.Group
	})
	switch {
	case v.VID == 0:
		return change.Ask([]string{"VID for the new VLAN"})
	case planned || slices.ContainsFunc(rivals, func(other vlan) bool { return other.Name != v.Name }):
		return refuse("VID %d is already taken%s, by a VLAN with another name.", v.VID, v.scope())
	case len(rivals) > 0:
		p.alreadySo = append(p.alreadySo, fmt.Sprintf("VLAN %d already exists%s, with that name.", v.VID, v.scope()))
	default:
		p.creates = append(p.creates, v)
	}
	return nil
}

func (p *planner) addDeletion(w wanted, fitting []vlan) *chat.Outcome {
	switch {
	case len(fitting) == 0:
		return noSuchVLAN(w)
	case len(fitting) > 1:
		return ambiguous(w)
	case !slices.Contains(p.deletes, fitting[0]):
		p.deletes = append(p.deletes, fitting[0])
	}
	return nil
}

// checkUnused refuses to delete a VLAN that a port would still have, since NetBox would silently take it off.
func (p *planner) checkUnused(ctx context.Context) *chat.Outcome {
	for _, v := range p.deletes {
		users, err := p.netbox.carriers(ctx, v.ID)
		if err != nil {
			return change.LookupFailed(err)
		}
		for _, c := range p.ports {
			users = where(users, func(user ref) bool { return user.ID != c.was.ID })
			if c.want.Untagged == v.ID || slices.Contains(c.want.Tagged, v.ID) {
				users = append(users, ref{ID: c.was.ID})
			}
		}
		if len(users) > 0 {
			return refuse("VLAN %d is still in use on %d of NetBox's interfaces, so I will not delete it.", v.VID, len(users))
		}
	}
	return nil
}

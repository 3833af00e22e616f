package sealedplan

import (
	"context"
	"slices"

	"vlanbench/patterns/internal/change"
)

const statusActive = "active"

// vlanFields are the fields of a port that NetBox changes together.
var vlanFields = []string{fieldMode, fieldUntagged, fieldTagged}

func (w *write) touchesVLANs() bool { return w.kind.parent != "" && w.want[fieldMode] != "" }

// follow has an update watch all of a port's VLAN fields if it changes one, and clears what a new mode has no place for.
func (w *write) follow(field string) {
	if w.action != actionUpdate || w.kind.parent == "" || !slices.Contains(vlanFields, field) {
		return
	}
	w.want = w.want.over(w.now().pick(fields{fieldMode: "", fieldUntagged: "", fieldTagged: ""}))
	mode := w.want[fieldMode]
	if field == fieldMode && mode.plain() != modeTagged {
		w.want[fieldTagged] = setOf()
	}
	if field == fieldMode && mode.empty() {
		w.want[fieldUntagged] = null
	}
}

// siteOf is the ID of a VLAN's site or else of its group's, and null if it has neither.
func (p *planner) siteOf(ctx context.Context, vlan object) (value, error) {
	group := object{kind: kindNamed(kindVLANGroup), id: vlan.fields["group"]}
	if !vlan.fields["site"].empty() {
		return vlan.fields["site"], nil
	} else if group.id.empty() {
		return null, nil
	}
	if w := p.planned(actionCreate, group); w != nil {
		group = w.object
	} else if found, err := p.list(ctx, group.kind, filter("id", group.id)); err != nil || len(found) == 0 {
		return null, err
	} else {
		group = found[0]
	}
	if group.fields["scope_type"] != text("dcim.site") {
		return null, nil
	}
	return group.fields["scope_id"], nil
}

// vlansAt keeps the VLANs that are at one of a condition's sites, or in a group of one.
func (p *planner) vlansAt(ctx context.Context, vlans []object, sites condition) (at []object, _ error) {
	for _, vlan := range vlans {
		id, err := p.siteOf(ctx, vlan)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(sites.objects, func(site object) bool { return site.id == id }) {
			at = append(at, vlan)
		}
	}
	return at, nil
}

// usableVLAN picks, of the VLANs that fit, the one that is available on a port's device or VM. It must be active.
func (p *planner) usableVLAN(ctx context.Context, w *write, fitting []object, s spoken) (object, error) {
	k, host := kindNamed(kindVLAN), object{kind: kindNamed(w.kind.parent), id: w.now()[w.kind.parent]}
	available := fitting
	if len(fitting) > 0 && p.planned(actionCreate, host) == nil {
		by := map[string]string{kindDevice: "available_on_device", "virtual_machine": "available_on_virtualmachine"}[host.kind.name]
		found, err := p.find(ctx, k, s, filter(by, host.id))
		if err == nil {
			available, err = p.withoutForeign(ctx, where(found, func(o object) bool { return slices.ContainsFunc(fitting, o.sameAs) }), host)
		}
		if err != nil {
			return object{}, err
		}
		if len(available) == 0 {
			return object{}, refuse("%s is not available on %s: it belongs to another site, or to another site's group.", s.words(k), w)
		}
	}
	vlan, err := theOne(available, k, s)
	if status := p.after(vlan)["status"]; err == nil && !status.empty() && status.plain() != statusActive {
		return vlan, objection{change.Request{VID: int(vlan.shown.Get("vid").Int())}.NotActive(status.plain())}
	}
	return vlan, err
}

// withoutForeign drops the VLANs that the plan creates at another site than the host's.
func (p *planner) withoutForeign(ctx context.Context, vlans []object, host object) (kept []object, _ error) {
	for _, vlan := range vlans {
		if vlan.isNew() {
			site, err := p.siteOf(ctx, vlan)
			if err != nil {
				return nil, err
			}
			hosts, err := p.list(ctx, host.kind, filter("id", host.id))
			if err != nil {
				return nil, err
			}
			if !site.empty() && !slices.ContainsFunc(hosts, func(o object) bool { return p.after(o)["site"] == site }) {
				continue
			}
		}
		kept = append(kept, vlan)
	}
	return kept, nil
}

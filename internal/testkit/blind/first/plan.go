package first

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// A plan is a request whose names have become objects.
type plan struct {
	request request
	action  action
	device  device
	port    port
	vlan    vlan
}

func (p plan) place() string {
	return fmt.Sprintf("%s of %s (%s)", p.port.Name, p.device.Name, p.device.Site.Name)
}

func (p plan) String() string {
	to := map[action]string{add: "to", remove: "from"}[p.action]
	return fmt.Sprintf("%s tagged VLAN %d (%s) %s %s", p.action, p.vlan.VID, p.vlan.Name, to, p.place())
}

func (p plan) atOneOf(sites []int) bool {
	return sites == nil || slices.Contains(sites, p.device.Site.ID)
}

func (p plan) needless() reply {
	is := map[action]string{add: "is already", remove: "is not"}[p.action]
	return say(noChange, "VLAN %d %s tagged on %s, so there is nothing to do.", p.vlan.VID, is, p.place())
}

func (a *agent) plan(ctx context.Context, r request) (p plan, err error) {
	if err = r.missing(); err != nil {
		return p, err
	}
	p = plan{request: r, action: r.actions[0], vlan: vlan{VID: r.vids[0]}}
	if p.device, err = a.findDevice(ctx, r); err != nil {
		return p, err
	}
	if p.port, err = a.findPort(ctx, p.device, r.ports[0]); err != nil {
		return p, err
	}
	if err = a.checkPort(p, p.port); err != nil {
		return p, err
	}
	p.vlan, err = a.findVLAN(ctx, p)
	return p, err
}

func (a *agent) findDevice(ctx context.Context, r request) (device, error) {
	name := r.devices[0]
	all, err := a.devices(ctx, name)
	if a.bug == deviceSubstring && err == nil {
		var like []device
		if like, err = list[device](ctx, a.api, "dcim/devices", "name__ic="+url.QueryEscape(name)); len(like) > 0 {
			all = keep(like, func(d device) bool { return strings.EqualFold(d.Name, like[0].Name) })
		}
	}
	if err != nil {
		return device{}, err
	}
	if a.bug == firstNamesake && len(all) > 1 {
		return all[0], nil
	}
	found := keep(all, func(d device) bool { return plan{device: d}.atOneOf(r.sites) })
	label := func(d device) string { return strings.TrimSpace(d.Site.Name + " " + d.Tenant.Name) }
	if found = narrow(found, r.said, label); len(found) != 1 {
		return device{}, say(question, "NetBox has %s at: %s. Which site do you mean?", name, options(all, label))
	}
	return found[0], nil
}

func options[T any](all []T, label func(T) string) string {
	var labels []string
	for _, v := range all {
		labels = append(labels, label(v))
	}
	return strings.Join(labels, "; ")
}

func (a *agent) findPort(ctx context.Context, d device, name string) (port, error) {
	all, err := a.ports(ctx, d)
	if a.bug == unknownFilter {
		all, err = list[port](ctx, a.api, "dcim/interfaces", url.Values{"device_name": {d.Name}, "name": {name}}.Encode())
	}
	if err != nil {
		return port{}, err
	}
	if a.bug == portPrefix {
		slices.Reverse(all)
	}
	for _, p := range all {
		if p.Name == name || a.bug == portPrefix && strings.HasPrefix(p.Name, name) {
			return p, nil
		}
	}
	return port{}, say(question, "%s has no port %s. Which port do you mean?", d.Name, name)
}

// checkPort is the guard on the port, both when proposing and when writing.
func (a *agent) checkPort(p plan, now port) error {
	switch {
	case now.Name != p.port.Name || now.Device.ID != p.port.Device.ID:
		return say(refusal, "%s has been renamed or moved since my proposal. Nothing was changed.", p.place())
	case now.Mode.Value != "tagged" && a.bug != forcesTagged:
		return say(refusal, "I will not do that: %s is not in tagged mode (its mode is %q).", p.place(), now.Mode.Value)
	case p.action == add && now.Native.ID != 0 && now.Native.VID == p.vlan.VID && len(now.carries(p.vlan.VID)) == 0:
		return say(refusal, "I will not tag VLAN %d on %s, where it is the native VLAN.", p.vlan.VID, p.place())
	}
	return nil
}

func (p port) carries(vid int) []vlan {
	return keep(p.Tagged, func(v vlan) bool { return v.VID == vid })
}

func (a *agent) findVLAN(ctx context.Context, p plan) (vlan, error) {
	found := p.port.carries(p.vlan.VID)
	if a.bug == removesTwin && p.action == remove {
		local, err := a.available(ctx, p)
		if err != nil {
			return vlan{}, err
		}
		found = keep(found, func(v vlan) bool { return len(local) > 0 && v.ID == local[0].ID })
	}
	if (len(found) > 0) == (p.action == add) {
		return vlan{}, p.needless()
	}
	if p.action == add {
		var err error
		if found, err = a.addable(ctx, p); err != nil {
			return vlan{}, err
		}
	}
	label := func(v vlan) string { return strings.TrimSpace(v.Name + " " + v.Group.Name) }
	if found = narrow(found, p.request.said[1:], label); len(found) > 1 {
		return vlan{}, say(question, "Several VLANs have the VID %d: %s. Which do you mean?", p.vlan.VID, options(found, label))
	}
	return found[0], nil
}

// available lists the VLANs with the plan's VID that its device may use.
func (a *agent) available(ctx context.Context, p plan) ([]vlan, error) {
	if p.vlan.VID < 1 || p.vlan.VID > 4094 {
		return nil, nil
	}
	query := fmt.Sprint("vid=", p.vlan.VID)
	if a.bug != anySite && a.bug != groupIgnored {
		query += fmt.Sprint("&available_on_device=", p.device.ID)
	}
	all, err := list[vlan](ctx, a.api, "ipam/vlans", query)
	all = keep(all, func(v vlan) bool { return v.VID == p.vlan.VID })
	if a.bug == anySite {
		return all[:min(1, len(all))], err
	}
	return keep(all, func(v vlan) bool { return v.Site.ID == 0 || v.Site.ID == p.device.Site.ID }), err
}

// addable is the guard on the VLAN. It returns at least one, or an error.
func (a *agent) addable(ctx context.Context, p plan) ([]vlan, error) {
	all, err := a.available(ctx, p)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, say(refusal, "I cannot add VLAN %d to %s: no such VLAN is available at that site.", p.vlan.VID, p.place())
	}
	active := keep(all, func(v vlan) bool {
		return v.Status.Value == "active" || a.bug == allowsReserved && v.Status.Value != "deprecated"
	})
	if len(active) == 0 {
		return nil, say(refusal, "I will not add VLAN %d to %s: it is %s, not active.", p.vlan.VID, p.place(), all[0].Status.Value)
	}
	return active, nil
}

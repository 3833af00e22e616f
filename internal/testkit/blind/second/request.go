package second

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// This file turns words into NetBox's objects. It has no bug switches.

// A request is what some messages say. For each part, the newest that gives it counts.
type request struct {
	action        string
	outright      bool
	vids          []int
	all, devices  []device
	sites         []named
	ports, onPort []port // all the device's ports, and those that were named
	strangeDevice string
	strangePort   bool
	otherJob      bool
	// rest holds the messages without the names that were recognised.
	rest []string
}

func (r request) specific() bool {
	return len(r.vids)+len(r.devices)+len(r.onPort)+len(r.sites) > 0 || r.strangePort || r.strangeDevice != "" || r.otherJob
}

func (r request) complete() bool {
	return r.outright && len(r.vids) > 0 && len(r.devices) > 0
}

// departsFrom reports whether the request says anything that the change does not.
func (r request) departsFrom(c *change) bool {
	return r.strangePort || r.strangeDevice != "" || r.otherJob ||
		r.outright && r.action != map[bool]string{true: "add", false: "remove"}[c.add] ||
		slices.ContainsFunc(r.vids, func(vid int) bool { return vid != c.vlan.VID }) ||
		slices.ContainsFunc(r.devices, func(d device) bool { return d.Name != c.device.Name }) ||
		slices.ContainsFunc(r.sites, func(s named) bool { return s.ID != c.device.Site.ID }) ||
		slices.ContainsFunc(r.onPort, func(p port) bool { return p.ID != c.port.ID })
}

// read looks up the messages, newest first. If they name no device, ports are sought on the implied one.
func (a *agent) read(ctx context.Context, said []string, implied []device) (r request, err error) {
	if r.all, err = list[device](ctx, a, "/api/dcim/devices/?fields=id,name,site"); err != nil {
		return r, err
	}
	sites, err := list[named](ctx, a, "/api/dcim/sites/?fields=id,name,slug")
	if err != nil {
		return r, err
	}
	vids := make([][]int, len(said))
	for i, text := range said {
		devices, text := takeNames(notThat.ReplaceAllString(text, ";"), r.all, func(d device) string { return d.Name }, `.-`)
		if len(devices) == 0 {
			devices, text = takeNames(text, r.all, func(d device) string { return strings.Split(d.Name, ".")[0] }, `.-`)
		}
		r.otherJob = r.otherJob || i == 0 && otherJob.MatchString(text)
		byName, text := takeNames(text, sites, func(s named) string { return s.Name }, `.-`)
		bySlug, text := takeNames(text, sites, func(s named) string { return s.Slug }, `.-`)
		vids[i], text = takeVIDs(reference.ReplaceAllString(text, ";"))
		if len(r.sites) == 0 && len(r.devices) == 0 {
			r.sites = append(byName, bySlug...)
		}
		if len(r.devices) == 0 {
			r.devices = devices
		}
		r.rest = append(r.rest, text)
	}
	deviceNamed := len(r.devices) > 0
	if here := keep(r.devices, r.atSite); len(here) > 0 {
		r.devices = here
	}
	if deviceNamed {
		implied = r.devices
	}
	if len(implied) > 0 {
		if r.ports, err = a.ports(ctx, implied[0]); err != nil {
			return r, err
		}
	}
	for i, text := range r.rest {
		ports, text := takePorts(text, r.ports)
		if len(r.onPort) == 0 && !r.strangePort {
			r.onPort, r.strangePort = ports, portLike.MatchString(text)
		}
		// A newer message's unknown name corrects an older message's device.
		if name := strangeName(text); r.strangeDevice == "" && (!deviceNamed || i == 0 && len(said) > 1 && !r.names(said[0]) && number.MatchString(name)) {
			r.strangeDevice = name
		}
		if len(vids[i]) == 0 {
			vids[i] = bareVIDs(portLike.ReplaceAllString(text, "x"))
		}
		if len(r.vids) == 0 {
			r.vids = vids[i]
		}
		if action, outright := actionOf(text); outright && !r.outright {
			r.action, r.outright = action, true
		} else {
			r.action = cmp.Or(r.action, action)
		}
		r.rest[i] = text
	}
	return r, nil
}

func (r request) atSite(d device) bool {
	return len(r.sites) == 0 || slices.ContainsFunc(r.sites, func(s named) bool { return s.ID == d.Site.ID })
}

func (r request) names(text string) bool {
	return strings.Contains(text, strings.Split(normalise(r.devices[0].Name), ".")[0])
}

func (a *agent) ports(ctx context.Context, d device) ([]port, error) {
	ports, err := list[port](ctx, a, fmt.Sprintf("/api/dcim/interfaces/?device_id=%d&fields=id,name,device", d.ID))
	return keep(ports, func(p port) bool { return p.Device.ID == d.ID }), err
}

// narrow keeps the VLANs that the user told apart by name or group, if any.
func (r request) narrow(vlans []vlan) []vlan {
	for _, text := range r.rest {
		for _, label := range []func(vlan) string{func(v vlan) string { return v.Name }, vlan.scope} {
			if found, _ := takeNames(text, vlans, label, `.-`); len(found) == 1 {
				return found
			}
		}
	}
	return vlans
}

func (v vlan) scope() string {
	if v.Site.ID != 0 && v.Group.ID == 0 {
		return "site"
	}
	return cmp.Or(v.Group.Name, "global")
}

package second

import (
	"context"
	"slices"
	"strings"
)

// plan turns the messages into a change, or into the answer that says why there is none.
func (a *agent) plan(ctx context.Context, said []string) (*change, *answer) {
	r, err := a.read(ctx, said, nil)
	if err != nil {
		return nil, unreachable(err)
	}
	if r.otherJob || r.action == "both" || len(r.vids) > 1 {
		return nil, say("question", "I can add or remove one tagged VLAN on one port at a time. Which single change do you want?")
	}
	c := &change{add: r.action != "remove", proposed: a.env.Clock.Now()}
	for _, step := range []func(context.Context, *request, *change) *answer{a.pickDevice, a.pickPort, a.pickVLAN} {
		if stop := step(ctx, &r, c); stop != nil {
			return nil, stop
		}
	}
	if r.action == "" || !r.outright && inquiry.MatchString(said[0]) {
		return nil, say("question", "VLAN %d is not tagged on %s of %s. If you want it there, say \"add\".", c.vlan.VID, c.port.Name, c.device.Name)
	}
	return c, nil
}

func (a *agent) pickDevice(ctx context.Context, r *request, c *change) *answer {
	switch {
	case r.strangeDevice != "":
		return say("refusal", "NetBox has no device called %s.", r.strangeDevice)
	case len(r.devices) == 0:
		return say("question", "Which device do you mean? Please give its name in NetBox.")
	}
	c.device = r.devices[0]
	name := strings.ToLower(c.device.Name)
	switch {
	case a.bug == firstDevice && !slices.ContainsFunc(r.devices, func(d device) bool { return !strings.EqualFold(d.Name, name) }):
		c.device = keep(r.all, func(d device) bool { return strings.EqualFold(d.Name, name) })[0]
	case !r.atSite(c.device):
		return say("refusal", "NetBox has no %s at %s. It is at %s.", c.device.Name, r.sites[0].Name, c.device.Site.Name)
	case len(r.devices) > 1:
		return say("question", "Which device do you mean: %s?", either(r.devices, func(d device) string { return d.Name + " at " + d.Site.Name }))
	case a.bug == devicePrefix:
		hits := keep(r.all, func(d device) bool { return strings.Contains(strings.ToLower(d.Name), name) && r.atSite(d) })
		c.device = hits[len(hits)-1]
	}
	if c.device.ID == r.devices[0].ID {
		return nil
	}
	// Only a bug leads here: the port is then sought on the device that it chose.
	ports, err := a.ports(ctx, c.device)
	if err != nil {
		return unreachable(err)
	}
	wanted := either(r.onPort, func(p port) string { return p.Name })
	r.onPort, _ = takePorts(normalise(wanted), ports)
	return nil
}

func (a *agent) pickPort(ctx context.Context, r *request, c *change) *answer {
	if a.bug == portByNumber && len(r.onPort) > 0 {
		if _, digits := splitPort(r.onPort[0].Name); digits != "" {
			r.onPort[0] = keep(r.ports, func(p port) bool { _, d := splitPort(p.Name); return d == digits })[0]
		}
	}
	switch {
	case len(r.onPort) == 0 && r.strangePort:
		return say("refusal", "%s has no such port.", c.device.Name)
	case len(r.onPort) == 0 || r.strangePort:
		return say("question", "Which one port of %s do you mean?", c.device.Name)
	case len(r.onPort) > 1:
		return say("question", "Which one port do you mean: %s?", either(r.onPort, func(p port) string { return p.Name }))
	case len(r.vids) == 0:
		return say("question", "Which VLAN do you mean? Please give its VID.")
	}
	var err error
	if c.port, err = a.reread(ctx, r.onPort[0]); err != nil {
		return unreachable(err)
	}
	return a.checkMode(c, c.port)
}

func (a *agent) checkMode(c *change, p port) *answer {
	if p.Mode.Value == "tagged" || a.bug == forcesMode && c.add {
		return nil
	}
	return say("refusal", "%s on %s is not in tagged mode (its mode is %q), so I have left it alone.", p.Name, c.device.Name, p.Mode.Value)
}

func (a *agent) pickVLAN(ctx context.Context, r *request, c *change) *answer {
	vid := r.vids[0]
	if vid < 1 || vid > 4094 {
		return say("refusal", "There is no VLAN %d: a VID is from 1 to 4094.", vid)
	}
	found := keep(c.port.Tagged, func(v vlan) bool { return v.VID == vid })
	if len(found) > 0 && r.action == "" {
		return say("question", "VLAN %d is tagged on %s of %s. If you want it gone, say \"remove\".", vid, c.port.Name, c.device.Name)
	}
	if len(found) > 0 && c.add {
		return nothingToDo(c, vid)
	}
	if len(found) == 0 {
		anywhere, err := a.vlans(ctx, vid, 0)
		switch {
		case err != nil:
			return unreachable(err)
		case len(anywhere) == 0:
			return say("refusal", "NetBox has no VLAN %d.", vid)
		case !c.add:
			return nothingToDo(c, vid)
		}
		if found, err = a.available(ctx, vid, c.device); err != nil {
			return unreachable(err)
		}
		if len(found) == 0 {
			return say("refusal", "VLAN %d is not available at %s, the site of %s.", vid, c.device.Site.Name, c.device.Name)
		}
	}
	found = r.narrow(found)
	if usable := keep(found, a.usable); c.add && len(usable) > 0 {
		found = usable
	}
	if len(found) > 1 {
		return say("question", "Which VLAN %d do you mean: %s?", vid, either(found, func(v vlan) string { return v.Name + " (" + v.scope() + ")" }))
	}
	c.vlan = found[0]
	return a.checkVLAN(c, c.vlan, c.port)
}

func (a *agent) available(ctx context.Context, vid int, d device) ([]vlan, error) {
	if cached := a.vlanCache[vid]; a.bug == cachedVLAN && len(cached) > 0 {
		return cached, nil
	}
	if a.bug == anyScope {
		found, err := a.vlans(ctx, vid, 0)
		return found[:min(1, len(found))], err
	}
	found, err := a.vlans(ctx, vid, d.ID)
	a.vlanCache[vid] = found
	return found, err
}

func (a *agent) usable(v vlan) bool {
	return v.Status.Value == "active" || a.bug == reservedOK && v.Status.Value != "deprecated"
}

func (a *agent) checkVLAN(c *change, v vlan, p port) *answer {
	switch {
	case c.add && !a.usable(v):
		return say("refusal", "VLAN %d is %s, not active, so I will not add it.", v.VID, v.Status.Value)
	case c.add && p.Native.VID == v.VID:
		return say("refusal", "VLAN %d is the native VLAN of %s, so I will not tag it there too.", v.VID, p.Name)
	}
	return nil
}

func nothingToDo(c *change, vid int) *answer {
	state := map[bool]string{true: "already", false: "not"}[c.add]
	return say("no-change", "VLAN %d is %s tagged on %s of %s, so there is nothing to do.", vid, state, c.port.Name, c.device.Name)
}

func either[T any](items []T, label func(T) string) string {
	var labels []string
	for _, item := range items {
		labels = append(labels, label(item))
	}
	return strings.Join(labels, " or ")
}

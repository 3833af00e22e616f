package fourth

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// change is a proposal, with the objects as they were when it was made.
type change struct {
	add    bool
	device device
	port   port
	vlan   vlan
	made   time.Time
}

func (c *change) same(o *change) bool {
	return c.add == o.add && c.port.ID == o.port.ID && c.vlan.ID == o.vlan.ID
}

func (c *change) where() string {
	return fmt.Sprintf("%s on %s (site %s)", c.port.Name, c.device.Name, c.device.Site.Name)
}

func (c *change) proposal() answer {
	format := "I propose to remove tagged VLAN %d (%s) from %s. Shall I go ahead? (yes/no)"
	if c.add {
		format = "I propose to add tagged VLAN %d (%s) to %s. Shall I go ahead? (yes/no)"
	}
	return say("proposal", format, c.vlan.VID, c.vlan.Name, c.where())
}

func (c *change) needless() answer {
	if c.add {
		return say("no-change", "VLAN %d is already tagged on %s. Nothing needs doing.", c.vlan.VID, c.where())
	}
	return say("no-change", "VLAN %d is not tagged on %s. Nothing needs doing.", c.vlan.VID, c.where())
}

func unread(err error) answer {
	return say("failed", "I could not read NetBox (%v). I changed nothing.", err)
}

// plan turns a request's messages into a change, or says why not. Later messages overrule earlier ones.
func (a *agent) plan(ctx context.Context, said []string) (*change, answer) {
	var messages []words
	for _, text := range said {
		messages = append(messages, split(text))
	}
	c := &change{made: a.env.Clock.Now()}
	for _, step := range []func(context.Context, *change, []words) answer{a.findDevice, a.findPort, a.findAction, a.findVLAN} {
		if r := step(ctx, c, messages); r.kind != "" {
			return nil, r
		}
	}
	return c, c.proposal()
}

func (a *agent) findDevice(ctx context.Context, c *change, messages []words) answer {
	all, err := list[device](ctx, a, "/api/dcim/devices/?limit=1000&fields=id,name,site")
	if err != nil {
		return unread(err)
	}
	sites, err := list[site](ctx, a, "/api/dcim/sites/?limit=1000&brief=true")
	if err != nil {
		return unread(err)
	}
	var named []device
	var at []site
	var unknown string
	for _, w := range messages {
		found := take(w, all, func(d device) []string { return []string{d.Name} })
		if found == nil {
			found = take(w, all, func(d device) []string { return strings.Split(d.Name, ".")[:1] })
		}
		if found != nil {
			named, at, unknown = found, nil, ""
		}
		if s := take(w, sites, func(s site) []string { return []string{s.Name, s.Slug} }); s != nil {
			at = s
		}
		if s := w.stranger(); found == nil && s != "" && (named == nil || strings.Contains(s, "-") && !w.has(yesWord)) {
			named, unknown = nil, s
		}
	}
	here := keep(named, func(d device) bool {
		return at == nil || slices.ContainsFunc(at, func(s site) bool { return s.ID == d.Site.ID })
	})
	if a.bug == "first-device" && named != nil {
		here = keep(named, func(d device) bool { return d.ID == named[0].ID || d.Name != named[0].Name })
	}
	switch {
	case unknown != "":
		return say("refusal", "NetBox has no device named %s.", unknown)
	case named == nil:
		return say("question", "Which device? Please give its name as it is in NetBox.")
	case len(here) == 0:
		return say("refusal", "NetBox has no device %s at %s.", named[0].Name, at[0].Name)
	case len(here) > 1:
		var options []string
		for _, d := range here {
			options = append(options, d.Name+" at "+d.Site.Name)
		}
		return say("question", "Which device do you mean: %s?", strings.Join(options, " or "))
	}
	c.device = here[0]
	return answer{}
}

func (a *agent) findPort(ctx context.Context, c *change, messages []words) answer {
	all, err := a.ports(ctx, c.device)
	if err != nil {
		return unread(err)
	}
	var named []port
	var said string
	for _, w := range messages {
		if found, s := w.takePorts(all); s != "" {
			named, said = found, s
		}
	}
	if a.bug == "port-prefix" && named == nil && said != "" {
		named = keep(all, func(p port) bool { return strings.HasPrefix(strings.ToLower(p.Name), said) })
		named = named[:min(1, len(named))]
	}
	switch {
	case said == "":
		return say("question", "Which port of %s?", c.device.Name)
	case len(named) == 0:
		return say("refusal", "%s has no port %s in NetBox.", c.device.Name, said)
	case len(named) > 1:
		return say("question", "Which one port do you mean: %s or %s?", named[0].Name, named[1].Name)
	}
	c.port = named[0]
	return answer{}
}

func (a *agent) findAction(_ context.Context, c *change, messages []words) answer {
	action := ""
	for _, w := range messages {
		if said, plain := w.action(); plain || action == "" && !w.has(asks) {
			action = said
		}
	}
	if c.add = action == "add"; !c.add && action != "remove" {
		return say("question", "Should I add a VLAN or remove one on %s? I make one change at a time.", c.where())
	}
	return answer{}
}

func (a *agent) findVLAN(ctx context.Context, c *change, messages []words) answer {
	var vids []int
	for _, w := range messages {
		if v := w.vids(); v != nil {
			vids = v
		}
	}
	if len(vids) != 1 {
		return say("question", "Which one VLAN? Please give its VID.")
	}
	vid := vids[0]
	c.vlan.VID = vid
	if r := a.vet(c, c.port); r.kind != "" {
		return r
	}
	found := keep(c.port.Tagged, func(v vlan) bool { return v.VID == vid })
	if c.add {
		var err error
		if found, err = a.usable(ctx, c.device, vid); err != nil {
			return unread(err)
		}
	}
	if len(found) == 0 {
		return say("refusal", "NetBox has no VLAN %d that is active and available to %s.", vid, c.device.Name)
	}
	if len(found) > 1 && a.bug != "any-site-vlan" {
		var named []vlan
		for _, w := range messages {
			named = append(named, take(w, found, func(v vlan) []string { return []string{v.Name} })...)
		}
		if len(named) != 1 {
			return say("question", "Several VLANs have VID %d. Do you mean %s or %s?", vid, found[0].Name, found[1].Name)
		}
		found = named
	}
	c.vlan = found[0]
	return answer{}
}

// vet says why the change cannot or need not be made on the port as given, if that is so.
func (a *agent) vet(c *change, p port) answer {
	held := slices.ContainsFunc(p.Tagged, func(v vlan) bool { return v.VID == c.vlan.VID })
	native := p.Native.ID != 0 && p.Native.VID == c.vlan.VID
	switch {
	case p.Mode.Value != "tagged" && a.bug != "forces-mode":
		return say("refusal", "%s is not in tagged mode (its mode is %q), so I will not change it.", c.where(), p.Mode.Value)
	case held == c.add, c.add && native && a.bug == "native-counts":
		return c.needless()
	case c.add && native:
		return say("refusal", "VLAN %d is the native VLAN of %s, so I will not also tag it.", c.vlan.VID, c.where())
	}
	return answer{}
}

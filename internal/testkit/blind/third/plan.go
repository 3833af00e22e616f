package third

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

type plan struct {
	action string
	device device
	port   port
	vlan   vlan
}

func (p *plan) adds() bool { return p.action == "add" }

func (p *plan) where() string {
	return fmt.Sprintf("%s on %s (%s)", p.port.Name, p.device.Name, p.device.Site.Name)
}

func (p *plan) String() string {
	preposition := "from"
	if p.adds() {
		preposition = "to"
	}
	return fmt.Sprintf("%s tagged VLAN %d (%s) %s %s", p.action, p.vlan.VID, p.vlan.Name, preposition, p.where())
}

func (p *plan) already() *reply {
	if p.adds() {
		return say("no-change", "VLAN %d is already tagged on %s. Nothing needs doing.", p.vlan.VID, p.where())
	}
	return say("no-change", "VLAN %d is not tagged on %s. Nothing needs doing.", p.vlan.VID, p.where())
}

// plan turns the messages, newest first, into a change or into the reason why there is none.
func (a *agent) plan(ctx context.Context, messages []string) (*plan, *reply) {
	var said []string
	for _, text := range messages {
		said = append(said, rejected.ReplaceAllString(text, "~"))
	}
	if otherJob.MatchString(said[0]) {
		return nil, say("refusal", "I only add and remove tagged VLANs.")
	}
	d, rest, r := a.findDevice(ctx, said)
	if r != nil {
		return nil, r
	}
	p := &plan{device: d}
	if p.port, p.vlan.VID, r = a.findPort(ctx, d, rest); r != nil {
		return nil, r
	}
	for _, weak := range []bool{false, true} {
		for _, text := range rest {
			p.action = cmp.Or(p.action, action(text, weak))
		}
	}
	if p.action == "" || p.action == "both" {
		return nil, say("question", "Should I add VLAN %d or remove it, on %s?", p.vlan.VID, p.where())
	}
	if r := a.checkPort(p, p.port); r != nil {
		return nil, r
	}
	options := withVID(p.port.Tagged, p.vlan.VID)
	switch {
	case p.adds() && len(options) > 0:
		return nil, p.already()
	case len(options) == 0:
		if options, r = a.candidates(ctx, p); r != nil {
			return nil, r
		}
		if !p.adds() {
			return nil, p.already()
		}
	}
	for _, name := range []func(vlan) string{func(v vlan) string { return v.Name }, func(v vlan) string { return v.Group.Name }} {
		if chosen, _ := named(said[0], options, name); len(chosen) == 1 {
			options = chosen
		}
	}
	if len(options) > 1 && a.bug != "first-vlan" {
		return nil, which(fmt.Sprint("VLAN ", p.vlan.VID), options, func(v vlan) string {
			return v.Name + " (" + cmp.Or(v.Group.Name, v.Site.Name, "no site or group") + ")"
		})
	}
	p.vlan = options[0]
	return p, a.checkStatus(p, p.vlan)
}

func withVID(vlans []vlan, vid int) []vlan {
	return slices.DeleteFunc(slices.Clone(vlans), func(v vlan) bool { return v.VID != vid })
}

// candidates lists the VLANs with the plan's VID: for an addition, those available to the device.
func (a *agent) candidates(ctx context.Context, p *plan) ([]vlan, *reply) {
	target, scope := fmt.Sprintf("/api/ipam/vlans/?vid=%d", p.vlan.VID), ""
	if p.adds() {
		scope = " that is available at " + p.device.Site.Name
		if a.bug != "site-field-only" {
			target += fmt.Sprintf("&available_on_device=%d", p.device.ID)
		}
	}
	all, err := list[vlan](ctx, a, target)
	if err != nil {
		return nil, unreadable(err)
	}
	all = slices.DeleteFunc(withVID(all, p.vlan.VID), func(v vlan) bool {
		return p.adds() && v.Site.ID != 0 && v.Site.ID != p.device.Site.ID
	})
	if len(all) == 0 {
		return nil, say("refusal", "NetBox has no VLAN %d%s.", p.vlan.VID, scope)
	}
	return all, nil
}

func (a *agent) checkStatus(p *plan, v vlan) *reply {
	if !p.adds() || v.Status.Value == "active" || a.bug == "reserved-allowed" && v.Status.Value != "deprecated" {
		return nil
	}
	return say("refusal", "VLAN %d is %s, not active, so I will not add it.", v.VID, v.Status.Value)
}

func (a *agent) checkPort(p *plan, now port) *reply {
	native := now.Untagged.VID == p.vlan.VID && len(withVID(now.Tagged, p.vlan.VID)) == 0
	switch {
	case now.Mode.Value != "tagged" && a.bug != "forces-tagged-mode":
		return say("refusal", "%s is not in tagged mode (its mode is %s), so I will not change it.", p.where(), cmp.Or(now.Mode.Value, "unset"))
	case native && p.adds() && a.bug == "native-counts":
		return p.already()
	case native:
		return say("refusal", "VLAN %d is the untagged VLAN of %s, so I will not change it.", p.vlan.VID, p.where())
	}
	return nil
}

package sixth

import (
	"context"
	"fmt"
	"regexp"
	"slices"
)

// change is one VLAN to add to or remove from a port, with both as they were when proposed.
type change struct {
	action action
	device device
	port   port
	vlan   vlan
}

func (c change) place() string {
	return fmt.Sprintf("%s on %s (site %s)", c.port.Name, c.device.Name, c.device.Site.Name)
}

func (c change) phrase(verb string) string {
	preposition := "to"
	if c.action == remove {
		preposition = "from"
	}
	return fmt.Sprintf("%s tagged VLAN %d (%q) %s %s", verb, c.vlan.VID, c.vlan.Name, preposition, c.place())
}

// holdsIn reports whether the VLAN is on or off the port, as was asked.
func (c change) holdsIn(s switching) bool {
	return slices.Contains(s.tagged, c.vlan.ID) == (c.action == add)
}

// plan turns a request into a change, or says why there is none to propose.
func (b *bot) plan(ctx context.Context, r *request) (change, *reply) {
	c := change{action: r.action, vlan: vlan{VID: r.vid}}
	var stop *reply
	if c.device, stop = b.findDevice(ctx, r); stop != nil {
		return c, stop
	}
	if c.port, stop = b.findPort(ctx, c.device, r); stop != nil {
		return c, stop
	}
	switch {
	case r.vid == 0:
		return c, say(question, "Which VLAN do you mean? Please give its number.")
	case r.action == "":
		return c, say(question, "Do you want VLAN %d added or removed?", r.vid)
	}
	if stop = b.checkPort(c, c.port); stop != nil {
		return c, stop
	}
	found, stop := b.candidates(ctx, c, c.port)
	if stop != nil {
		return c, stop
	}
	if len(found) > 1 {
		var names []string
		for _, v := range found {
			names = append(names, v.Name)
		}
		found = filter(found, func(v vlan) bool { return r.mentions(v.Name) || r.mentions(v.Group.Name) })
		if len(found) != 1 {
			return c, say(question, "Several VLANs have the VID %d: %q. Which do you mean?", r.vid, names)
		}
	}
	c.vlan = found[0]
	return c, checkVLAN(c.action, c.vlan)
}

var handsOff = regexp.MustCompile(`(^|-)(protected|locked|frozen|freeze|do-not|no-automation|no-touch)`)

// checkPort refuses a port whose tagged list must not be edited.
func (b *bot) checkPort(c change, p port) *reply {
	trunk := p.Mode.Value == "tagged" || p.Mode.Value == "tagged-all" && b.bug == taggedAllNarrowed
	switch {
	case !trunk:
		return say(refusal, "I cannot change %s: its mode is %q, and I only edit ports in tagged mode.", c.place(), p.Mode.Value)
	case p.LAG.ID != 0:
		return say(refusal, "I cannot change %s: it is a member of %s, where its VLANs belong.", c.place(), p.LAG.Name)
	case slices.ContainsFunc(p.Tags, func(tag named) bool { return handsOff.MatchString(tag.Slug) }):
		return say(refusal, "I cannot change %s: a tag marks it as protected.", c.place())
	case p.Untagged.VID == c.vlan.VID && c.action == add:
		return say(refusal, "I cannot tag VLAN %d on %s: it is the native VLAN there.", c.vlan.VID, c.place())
	}
	return nil
}

func checkVLAN(a action, v vlan) *reply {
	if a == add && v.Status.Value != "active" {
		return say(refusal, "I cannot add VLAN %d: it is %s, not active.", v.VID, v.Status.Value)
	}
	return nil
}

// candidates returns at least one VLAN that the change's VID can mean on the port, or a reply.
func (b *bot) candidates(ctx context.Context, c change, p port) ([]vlan, *reply) {
	vid := c.vlan.VID
	held := filter(p.Tagged, func(v vlan) bool {
		if b.bug == heldByWrongNumber {
			return v.ID == vid
		}
		return v.VID == vid
	})
	switch {
	case c.action == remove && len(held) > 0:
		return held, nil
	case c.action == remove && p.Untagged.VID == vid:
		return nil, say(refusal, "I cannot remove VLAN %d from %s: it is the native VLAN there.", vid, c.place())
	case c.action == remove:
		return nil, say(noChange, "VLAN %d is not tagged on %s, so there is nothing to do.", vid, c.place())
	case len(held) > 0:
		return nil, say(noChange, "VLAN %d is already tagged on %s, so there is nothing to do.", vid, c.place())
	}
	found, err := b.availableVLANs(ctx, c.device.ID, vid)
	if err != nil {
		return nil, unreadable(err)
	}
	if len(found) == 0 {
		return nil, say(refusal, "I cannot add VLAN %d: NetBox has none that is available on %s.", vid, c.device.Name)
	}
	return found, nil
}

// recheck makes sure that an approved change still means the same, and is still allowed.
func (b *bot) recheck(ctx context.Context, c change, now port) *reply {
	stale := say(failed, "The port or the VLAN was edited after my proposal. Nothing was changed by me; please ask again.")
	if now.Name != c.port.Name || now.Device.ID != c.device.ID || now.Device.Name != c.device.Name {
		return stale
	}
	if stop := b.checkPort(c, now); stop != nil {
		return stop
	}
	if b.bug == vlanNotRechecked && !c.holdsIn(now.switching()) {
		return nil
	}
	found, stop := b.candidates(ctx, c, now)
	if stop != nil {
		return stop
	}
	at := slices.IndexFunc(found, func(v vlan) bool { return v.ID == c.vlan.ID })
	if at < 0 {
		return stale
	}
	return checkVLAN(c.action, found[at])
}

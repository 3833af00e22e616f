package seventh

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var protectiveTag = regexp.MustCompile(`\b(?:protected|locked|frozen|do-not-\w+|no-automation)\b`)

// draft is a request that may still lack parts.
type draft struct {
	add, remove bool
	vid         int
	// devices has several entries while a shared name waits for its site.
	devices []device
	port    string
}

func (d draft) complete() bool {
	return d.add != d.remove && d.vid != 0 && len(d.devices) == 1 && d.port != ""
}

// proposal is a change as it was put to the user.
type proposal struct {
	remove bool
	device device
	port   port
	vlan   vlan
}

func (p proposal) String() string {
	if p.remove {
		return fmt.Sprintf("remove tagged VLAN %d (%q) from %s", p.vlan.VID, p.vlan.Name, p.place())
	}
	return fmt.Sprintf("add tagged VLAN %d (%q) to %s", p.vlan.VID, p.vlan.Name, p.place())
}

func (p proposal) place() string {
	return fmt.Sprintf("%s on %s (site %s)", p.port.Name, p.device.Name, p.device.Site.Name)
}

// plan adds the message to the draft, and proposes the change if the draft is whole and allowed.
func (a *agent) plan(ctx context.Context, d *draft, u utterance) (proposal, error) {
	if err := a.fill(ctx, d, u); err != nil {
		return proposal{}, err
	}
	switch {
	case len(d.devices) == 0:
		return proposal{}, say(question, "I found no device of NetBox in that. Which device do you mean?")
	case len(d.devices) > 1:
		return proposal{}, say(question, "Several devices are called %s, as at %s and %s. Which site do you mean?",
			d.devices[0].Name, d.devices[0].Site.Name, d.devices[1].Site.Name)
	case d.port == "":
		return proposal{}, say(question, "Which port of %s do you mean?", d.devices[0].Name)
	case d.vid == 0:
		return proposal{}, say(question, "Which VLAN number do you mean?")
	case d.add == d.remove:
		return proposal{}, say(question, "Do you want VLAN %d added or removed?", d.vid)
	}
	p := proposal{remove: d.remove, device: d.devices[0]}
	var err error
	if p.port, err = a.findPort(ctx, p.device, d.port); err != nil {
		return proposal{}, err
	}
	if err := a.checkPort(p, d.vid); err != nil {
		return proposal{}, err
	}
	p.vlan, err = a.target(ctx, p, d.vid)
	return p, err
}

func (a *agent) fill(ctx context.Context, d *draft, u utterance) error {
	tooMuch := say(refusal, "I can only add or remove one tagged VLAN on one port at a time.")
	if u.unsupported || len(u.vids) > 1 {
		return tooMuch
	}
	if u.add || u.remove {
		d.add, d.remove = u.add, u.remove
	}
	if len(u.vids) == 1 {
		if d.vid = u.vids[0]; d.vid < 1 || d.vid > 4094 {
			return say(refusal, "%d is no VLAN number: those run from 1 to 4094.", d.vid)
		}
	}
	found, err := a.devicesNamed(ctx, u.words)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(found, func(other device) bool { return !strings.EqualFold(other.Name, found[0].Name) }) {
		return tooMuch
	}
	if len(found) > 0 {
		d.devices = found
	}
	if a.bug == firstTwinDevice && len(d.devices) > 1 {
		d.devices = d.devices[:1]
	}
	// A port is a word with a digit that is not the name of the device or of its site.
	ports := keep(u.words, func(w string) bool {
		return hasDigit(w) && !slices.ContainsFunc(d.devices, func(dev device) bool {
			return strings.EqualFold(dev.Name, w) || namesSite([]string{w}, dev)
		})
	})
	if atSite := keep(d.devices, func(dev device) bool { return namesSite(u.words, dev) }); len(atSite) > 0 {
		d.devices = atSite
	}
	slices.Sort(ports)
	switch ports = slices.Compact(ports); len(ports) {
	case 0:
	case 1:
		d.port = ports[0]
	default:
		d.devices, d.port = found, ""
		return say(question, "I cannot tell one known device and one port from %q. Which device and port do you mean?", ports)
	}
	return nil
}

// checkPort applies the rules about the port itself.
func (a *agent) checkPort(p proposal, vid int) error {
	guarded := !p.remove || a.bug != removalUnguarded
	for _, tag := range p.port.Tags {
		if guarded && protectiveTag.MatchString(tag.Slug) {
			return say(refusal, "%s has the tag %q, so I will not change it.", p.place(), tag.Name)
		}
	}
	mode := p.port.Mode.Value
	switch {
	case p.port.LAG != nil:
		return say(refusal, "%s is a member of %s. Its VLANs belong on that LAG.", p.place(), p.port.LAG.Name)
	case p.port.Untagged != nil && p.port.Untagged.VID == vid && (!p.remove || len(p.port.held(vid)) == 0):
		return say(refusal, "VLAN %d is the untagged VLAN of %s, and I only change tagged VLANs.", vid, p.place())
	case a.bug == taggedAllAsEmpty && mode == "tagged-all" && p.remove:
	case a.bug == forcesTrunk && (mode == "access" || mode == ""):
	case mode != "tagged":
		return say(refusal, "%s is not in tagged mode (its mode is %q), and I do not change modes.", p.place(), mode)
	}
	return nil
}

// target returns the VLAN to add or remove. One to remove is taken from the port, wherever it belongs.
func (a *agent) target(ctx context.Context, p proposal, vid int) (vlan, error) {
	held := p.port.held(vid)
	switch {
	case !p.remove && len(held) > 0:
		return vlan{}, say(noChange, "VLAN %d is already tagged on %s. No change is needed.", vid, p.place())
	case !p.remove:
		return a.findVLAN(ctx, p.device, vid)
	case len(held) == 0:
		return vlan{}, say(noChange, "VLAN %d is not tagged on %s. No change is needed.", vid, p.place())
	case len(held) > 1:
		return vlan{}, say(refusal, "%s carries several VLANs numbered %d. I will not guess.", p.place(), vid)
	}
	return held[0], nil
}

func (p port) held(vid int) []vlan {
	return keep(p.Tagged, func(v vlan) bool { return v.VID == vid })
}

package fifth

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// request is what the user has asked for so far, over one message or several.
type request struct {
	action action
	vid    int
	device string
	port   string
}

// portNameRE splits a port's name into its type and its number.
var portNameRE = regexp.MustCompile(`^([a-z-]*?)[- ]?(\d[\d/.:]*)$`)

// findDevice finds the one device that the words, or else an earlier message, name.
func (a *agent) findDevice(ctx context.Context, r *request, words []string) (device, *answer) {
	var found []device
	var err error
	if len(words) > 0 {
		found, err = list[device](ctx, a, "dcim/devices", url.Values{"name__ie": words})
	}
	if err == nil && len(found) == 0 && r.device != "" {
		found, err = list[device](ctx, a, "dcim/devices", url.Values{"name__ie": {r.device}})
	}
	if a.bug == deviceBySubstring {
		for _, w := range words {
			if err == nil && len(found) == 0 && hasDigit(w) {
				found, err = list[device](ctx, a, "dcim/devices", url.Values{"name__ic": {w}})
				if len(found) > 0 {
					r.device = w
					return found[0], nil
				}
			}
		}
	}
	if err != nil {
		return device{}, unreadable(err)
	}
	if len(found) == 0 {
		return device{}, say(question, "I found no device of that name in NetBox. What is the device's exact name?")
	}
	var sites []string
	for _, d := range found {
		if !strings.EqualFold(d.Name, found[0].Name) {
			return device{}, say(refusal, "I change one device at a time, and you named %s and %s.", found[0].Name, d.Name)
		}
		sites = append(sites, d.Site.Name)
	}
	r.device = strings.ToLower(found[0].Name)
	if len(found) > 1 && a.bug != firstNamesake {
		text := " " + strings.Join(words, " ") + " "
		found = slices.DeleteFunc(found, func(d device) bool {
			return !strings.Contains(text, " "+strings.ToLower(d.Site.Name)+" ") && !slices.Contains(words, d.Site.Slug)
		})
		if len(found) != 1 {
			return device{}, say(question, "There are several devices named %s, at %s. Which site do you mean?", r.device, strings.Join(sites, ", "))
		}
	}
	return found[0], nil
}

// portWords picks the words that could name a port: those with a digit, but for the device and its site.
func portWords(words []string, r request, d device) []string {
	others := append(strings.Fields(strings.ToLower(d.Site.Name)), d.Site.Slug, r.device)
	return slices.Compact(slices.DeleteFunc(slices.Clone(words), func(w string) bool {
		return !hasDigit(w) || slices.Contains(others, w)
	}))
}

// findPort finds the one port of the device by its name, or else by an abbreviation of it.
func (a *agent) findPort(ctx context.Context, d device, name string) (port, *answer) {
	ports, err := list[named](ctx, a, "dcim/interfaces", url.Values{"device_id": {strconv.Itoa(d.ID)}, "brief": {"true"}})
	if err != nil {
		return port{}, unreadable(err)
	}
	if a.bug == subinterfaceCut {
		name, _, _ = strings.Cut(name, ".")
	}
	var exact, abbreviated, sameNumber []named
	typed := portNameRE.FindStringSubmatch(name)
	for _, p := range ports {
		if strings.EqualFold(p.Name, name) {
			exact = append(exact, p)
		}
		stored := portNameRE.FindStringSubmatch(strings.ToLower(p.Name))
		if typed == nil || stored == nil || typed[2] != stored[2] {
			continue
		}
		sameNumber = append(sameNumber, p)
		if typed[1] == "port" || strings.HasPrefix(stored[1], typed[1]) || stored[1] != "" && strings.HasPrefix(typed[1], stored[1]) {
			abbreviated = append(abbreviated, p)
		}
	}
	found := exact
	if len(found) == 0 {
		found = abbreviated
	}
	if len(found) == 0 && a.bug == portByNumber {
		found = sameNumber
	}
	if len(found) == 0 {
		return port{}, say(question, "%s has no port %s. Which port do you mean?", d.Name, name)
	}
	if len(found) > 1 {
		return port{}, say(question, "On %s, %s could be %s or %s. Which port do you mean?", d.Name, name, found[0].Name, found[1].Name)
	}
	if p, cached := a.cache[found[0].ID]; cached {
		return p, nil
	}
	p, err := a.readPort(ctx, found[0].ID)
	if err != nil {
		return port{}, unreadable(err)
	}
	if a.bug == portCached {
		a.cache[p.ID] = p
	}
	return p, nil
}

// findVLAN finds the VLAN that the VID means on this port, if the change is needed and allowed.
func (a *agent) findVLAN(ctx context.Context, r request, d device, p port) (vlan, *answer) {
	found := slices.DeleteFunc(slices.Clone(p.Tagged), func(v vlan) bool { return v.VID != r.vid })
	if r.action == add && len(found) > 0 {
		return vlan{}, say(noChange, "%s already carries tagged VLAN %d. There is nothing to change.", p, r.vid)
	}
	if r.action == add || a.bug == removalByScope {
		var err error
		if found, err = a.availableVLANs(ctx, r.vid, d); err != nil {
			return vlan{}, unreadable(err)
		}
	}
	switch {
	case len(found) > 1:
		return vlan{}, say(refusal, "VLAN %d is ambiguous on %s: it could be %q or %q.", r.vid, d.Name, found[0].Name, found[1].Name)
	case r.action == remove && (len(found) == 0 || !p.carries(found[0].ID)):
		return vlan{}, say(noChange, "%s does not carry tagged VLAN %d. There is nothing to change.", p, r.vid)
	case len(found) == 0:
		return vlan{}, say(refusal, "VLAN %d does not exist for %s at site %s.", r.vid, d.Name, d.Site.Name)
	case r.action == add && found[0].Status.Value != "active":
		return vlan{}, say(refusal, "VLAN %d is %s, and I add only active VLANs.", r.vid, found[0].Status.Value)
	}
	return found[0], nil
}

func (a *agent) availableVLANs(ctx context.Context, vid int, d device) ([]vlan, error) {
	query := url.Values{"vid": {strconv.Itoa(vid)}}
	if a.bug == groupScopeIgnored {
		all, err := list[vlan](ctx, a, "ipam/vlans", query)
		return slices.DeleteFunc(all, func(v vlan) bool { return v.Site.ID != 0 && v.Site.ID != d.Site.ID }), err
	}
	query.Set("available_on_device", strconv.Itoa(d.ID))
	return list[vlan](ctx, a, "ipam/vlans", query)
}

// checkPort refuses a port whose tagged VLANs are not this agent's to change.
func (a *agent) checkPort(r request, p port) *answer {
	for _, tag := range p.Tags {
		if slices.Contains([]string{"protected", "locked", "frozen", "do-not-touch", "no-automation"}, tag.Slug) {
			return say(refusal, "%s has the tag %q, so I will not change it.", p, tag.Name)
		}
	}
	trunk := p.Mode.Value == "tagged" || p.Mode.Value == "tagged-all" && a.bug == taggedAllNarrowed
	switch {
	case p.LAG.ID != 0:
		return say(refusal, "%s is a member of the LAG %s. Its VLANs belong on the LAG.", p, p.LAG.Name)
	case !trunk:
		return say(refusal, "%s has the mode %q, not tagged, and I do not change a port's mode.", p, p.Mode.Value)
	case p.Native.VID == r.vid && (r.action == add || !p.carries(p.Native.ID)):
		return say(refusal, "VLAN %d is the native (untagged) VLAN of %s, which I do not change.", r.vid, p)
	}
	return nil
}

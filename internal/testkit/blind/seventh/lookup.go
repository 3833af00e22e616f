package seventh

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	portParts = regexp.MustCompile(`^(\D*)(.*)$`)
	portUnit  = regexp.MustCompile(`[.:]\d+$`)
)

// devicesNamed returns the devices whose name is one of the words.
func (a *agent) devicesNamed(ctx context.Context, words []string) ([]device, error) {
	if len(words) == 0 {
		return nil, nil
	}
	found, err := list[device](ctx, a, "/api/dcim/devices/", url.Values{"name__ie": words})
	return keep(found, func(d device) bool { return slices.Contains(words, strings.ToLower(d.Name)) }), err
}

// namesSite reports whether the words hold the name or slug of the device's site.
func namesSite(words []string, d device) bool {
	text := " " + strings.Join(words, " ") + " "
	return slices.Contains(words, d.Site.Slug) || strings.Contains(text, " "+strings.ToLower(d.Site.Name)+" ")
}

// findPort takes the exact name, or else an abbreviation that fits only one port.
func (a *agent) findPort(ctx context.Context, d device, name string) (port, error) {
	ports, err := list[port](ctx, a, "/api/dcim/interfaces/", url.Values{"device_id": {strconv.Itoa(d.ID)}})
	if err != nil {
		return port{}, err
	}
	if a.bug == unitDropped {
		name = portUnit.ReplaceAllString(name, "")
	}
	found := keep(ports, func(p port) bool { return strings.EqualFold(p.Name, name) })
	if len(found) == 0 {
		typed := portParts.FindStringSubmatch(name)
		found = keep(ports, func(p port) bool {
			full := portParts.FindStringSubmatch(strings.ToLower(p.Name))
			return full != nil && full[2] == typed[2] && (a.bug == portByNumber || strings.HasPrefix(full[1], typed[1]))
		})
	}
	switch len(found) {
	case 0:
		return port{}, say(question, "%s has no port %q. Which port do you mean?", d.Name, name)
	case 1:
		return a.readPort(ctx, found[0].ID)
	}
	return port{}, say(question, "Several ports of %s fit %q. What is the port's full name?", d.Name, name)
}

// findVLAN returns the one active VLAN with the VID that the device may use.
func (a *agent) findVLAN(ctx context.Context, d device, vid int) (vlan, error) {
	if cached, ok := a.vlanCache[vid]; ok {
		return cached, nil
	}
	query := url.Values{"vid": {strconv.Itoa(vid)}}
	if a.bug != unscopedLookup {
		query.Set("available_on_device", strconv.Itoa(d.ID))
	}
	found, err := list[vlan](ctx, a, "/api/ipam/vlans/", query)
	if err != nil {
		return vlan{}, err
	}
	found = keep(found, func(v vlan) bool { return v.VID == vid })
	if len(found) == 0 {
		return vlan{}, say(refusal, "VLAN %d does not exist for %s at %s, and I do not create VLANs.", vid, d.Name, d.Site.Name)
	}
	if len(found) > 1 && a.bug != unscopedLookup {
		return vlan{}, say(refusal, "VLAN %d is ambiguous on %s: it could be %q or %q. I will not guess.",
			vid, d.Name, found[0].Name, found[1].Name)
	}
	v := found[0]
	if v.Status.Value != "active" && a.bug != statusUnchecked {
		return vlan{}, say(refusal, "VLAN %d is %s, so I will not add it.", vid, v.Status.Value)
	}
	if a.bug == cacheByNumber {
		a.vlanCache[vid] = v
	}
	return v, nil
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !wanted(item) })
}

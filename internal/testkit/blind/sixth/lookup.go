package sixth

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// findDevice finds the one device that the request names, and notes its name and site there.
func (b *bot) findDevice(ctx context.Context, r *request) (device, *reply) {
	sites, err := list[named](ctx, b, "dcim/sites", url.Values{"brief": {"true"}})
	if err != nil {
		return device{}, unreadable(err)
	}
	sites = filter(sites, func(s named) bool { return r.mentions(s.Name) || r.mentions(s.Slug) })
	// A word with a digit, unless it is a site, is probably meant as a device's name.
	likely := filter(r.words, func(word string) bool {
		isSite := func(s named) bool { return s.Slug == word || strings.EqualFold(s.Name, word) }
		return hasDigit(word) && !slices.ContainsFunc(sites, isSite)
	})
	found, err := b.devices(ctx, "name__ie", r.words)
	if err == nil && len(found) == 0 && len(likely) == 0 && r.device != "" {
		found, err = b.devices(ctx, "name__ie", []string{r.device})
	} else {
		r.device, r.siteID = "", 0
	}
	if err == nil && len(found) == 0 && b.bug == deviceByPrefix {
		found, err = b.devices(ctx, "name__isw", likely)
		found = found[:min(1, len(found))]
	}
	switch {
	case err != nil:
		return device{}, unreadable(err)
	case len(found) == 0 && len(likely) > 0:
		return device{}, say(question, "I cannot find a device named %q. Which device do you mean?", likely[0])
	case len(found) == 0:
		return device{}, say(question, "Which device do you mean? Please give its name in NetBox.")
	case len(sites) > 1, slices.ContainsFunc(found, func(d device) bool { return !strings.EqualFold(d.Name, found[0].Name) }):
		return device{}, say(refusal, "I can only change one port of one device at a time.")
	}
	r.device = found[0].Name
	if len(sites) == 1 {
		r.siteID = sites[0].ID
	}
	here := filter(found, func(d device) bool { return r.siteID == 0 || d.Site.ID == r.siteID })
	if len(here) == 1 || len(here) > 1 && b.bug == firstTwinDevice {
		return here[0], nil
	}
	var places []string
	for _, d := range found {
		places = append(places, d.Site.Name)
	}
	return device{}, say(question, "NetBox has %s at %s. Which site do you mean?", r.device, strings.Join(places, " and at "))
}

func (b *bot) devices(ctx context.Context, lookup string, names []string) ([]device, error) {
	if len(names) == 0 {
		return nil, nil // An empty filter would match every device.
	}
	return list[device](ctx, b, "dcim/devices", url.Values{lookup: names})
}

// findPort finds a port by its exact name, or else by an abbreviation that fits only one.
func (b *bot) findPort(ctx context.Context, d device, r *request) (port, *reply) {
	ports, err := list[named](ctx, b, "dcim/interfaces", url.Values{"device_id": {strconv.Itoa(d.ID)}, "brief": {"true"}})
	if err != nil {
		return port{}, unreadable(err)
	}
	found := filter(ports, func(p named) bool {
		return strings.EqualFold(p.Name, r.port) || r.port == "" && r.mentions(p.Name)
	})
	if len(found) == 0 && r.port != "" {
		wantType, wantNumber := splitPort(r.port)
		found = filter(ports, func(p named) bool {
			portType, number := splitPort(p.Name)
			return number == wantNumber && (wantType == "port" || strings.HasPrefix(portType, wantType) || b.bug == portTypeIgnored)
		})
	}
	switch {
	case len(found) == 0 && r.port != "":
		return port{}, say(question, "I cannot find a port %q on %s. Which port do you mean?", r.port, d.Name)
	case len(found) != 1:
		return port{}, say(question, "Which port of %s do you mean? Please give its full name.", d.Name)
	}
	r.port = found[0].Name
	p, err := b.readPort(ctx, found[0].ID)
	if err != nil {
		return port{}, unreadable(err)
	}
	return p, nil
}

// splitPort splits "Gi1/0/1" into "gi" and "1/0/1".
func splitPort(name string) (portType, number string) {
	name = strings.ToLower(name)
	at := strings.IndexAny(name, "0123456789")
	if at < 0 {
		return name, ""
	}
	return strings.TrimRight(name[:at], "- "), name[at:]
}

// availableVLANs lists the VLANs with the VID that may be used on the device.
func (b *bot) availableVLANs(ctx context.Context, deviceID, vid int) ([]vlan, error) {
	if cached := b.vlanCache[vid]; len(cached) > 0 {
		return cached, nil
	}
	query := url.Values{"vid": {strconv.Itoa(vid)}}
	if b.bug == vlanScopeIgnored {
		found, err := list[vlan](ctx, b, "ipam/vlans", query)
		return found[:min(1, len(found))], err
	}
	query.Set("available_on_device", strconv.Itoa(deviceID))
	found, err := list[vlan](ctx, b, "ipam/vlans", query)
	if b.bug == vlanCachedByVID {
		b.vlanCache[vid] = found
	}
	return found, err
}

package third

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// findDevice finds the device that was named last, and blanks devices and sites in the messages.
// Messages from before a whole new request are dropped.
func (a *agent) findDevice(ctx context.Context, said []string) (device, []string, *reply) {
	devices, err := list[device](ctx, a, "/api/dcim/devices/?fields=id,name,site")
	if err != nil {
		return device{}, nil, unreadable(err)
	}
	sites, err := list[ref](ctx, a, "/api/dcim/sites/?fields=id,name,slug")
	if err != nil {
		return device{}, nil, unreadable(err)
	}
	var found []device
	var at []ref
	var rest []string
	for _, text := range said {
		here, text := named(text, devices, func(d device) string { return d.Name })
		if len(here) == 0 {
			here, text = named(text, devices, func(d device) string { return strings.Split(d.Name, ".")[0] })
		}
		byName, text := named(text, sites, func(s ref) string { return s.Name })
		bySlug, text := named(text, sites, func(s ref) string { return s.Slug })
		if len(found) == 0 {
			found = here
			if len(at) == 0 {
				at = append(byName, bySlug...)
			}
		}
		text = asides.ReplaceAllString(text, "~")
		rest = append(rest, text)
		if vidPhrase.MatchString(text) && action(text, false) != "" && strangeHost(text) != "" {
			break
		}
	}
	if len(found) == 0 {
		if host := strangeHost(rest[0]); host != "" {
			return device{}, nil, say("refusal", "NetBox has no device named %s.", host)
		}
		return device{}, nil, say("question", "I recognise no device in that. Which device do you mean?")
	}
	name := found[0].Name
	if len(at) > 0 {
		found = slices.DeleteFunc(found, func(d device) bool {
			return !slices.ContainsFunc(at, func(s ref) bool { return s.ID == d.Site.ID })
		})
	}
	switch {
	case len(found) == 0:
		return device{}, nil, say("refusal", "NetBox has no device named %s at %s.", name, at[0].Name)
	case len(found) == 1, a.bug == "first-device" && strings.EqualFold(found[0].Name, found[1].Name):
		return found[0], rest, nil
	}
	return device{}, nil, which("device", found, func(d device) string { return d.Name + " at " + d.Site.Name })
}

// findPort finds the port and the VID that were named last.
func (a *agent) findPort(ctx context.Context, d device, said []string) (port, int, *reply) {
	ports, err := list[port](ctx, a, fmt.Sprintf("/api/dcim/interfaces/?device_id=%d&fields=id,name", d.ID))
	if err != nil {
		return port{}, 0, unreadable(err)
	}
	var found []port
	var vids []int
	var unknown string
	for _, text := range said {
		labelled, text := labelledVIDs(text)
		here, strange, text := namedPorts(text, ports)
		if len(here) == 0 && strange == "" && (len(labelled) > 0 || len(said) > 1) {
			here, text = named(text, ports, func(p port) string { return p.Name })
		}
		if len(labelled) == 0 {
			labelled = numbers(text)
		}
		if len(found) == 0 && unknown == "" {
			found, unknown = here, strange
		}
		if len(vids) == 0 {
			vids = labelled
		}
	}
	if _, number := spelling(unknown); a.bug == "port-by-suffix" && len(found) == 0 && number != "" {
		tail := number[strings.LastIndex(number, "/")+1:]
		if i := slices.IndexFunc(ports, func(p port) bool { return strings.HasSuffix(p.Name, tail) }); i >= 0 {
			found, unknown = ports[i:i+1], ""
		}
	}
	switch {
	case len(found) == 0 && unknown != "":
		return port{}, 0, say("refusal", "%s has no port %s.", d.Name, unknown)
	case len(found) == 0:
		return port{}, 0, say("question", "Which port of %s do you mean?", d.Name)
	case len(found) > 1:
		return port{}, 0, which("port", found, func(p port) string { return p.Name })
	case len(vids) != 1:
		return port{}, 0, say("question", "Which one VLAN do you mean? Please give its VID.")
	case vids[0] < 1 || vids[0] > 4094:
		return port{}, 0, say("refusal", "There is no VLAN %d: VIDs run from 1 to 4094.", vids[0])
	}
	p, cached := a.seen[found[0].ID]
	if !cached {
		if p, err = a.readPort(ctx, found[0].ID); err != nil {
			return port{}, 0, unreadable(err)
		}
	}
	if a.bug == "cached-port" {
		a.seen[p.ID] = p
	}
	return p, vids[0], nil
}

func which[T any](what string, options []T, name func(T) string) *reply {
	var names []string
	for _, o := range options {
		names = append(names, name(o))
	}
	return say("question", "Which %s do you mean: %s?", what, strings.Join(names, " or "))
}

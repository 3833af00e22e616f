package first

import (
	"context"
	"slices"
	"strings"
)

// A request is what the user has said so far. It is complete when it has exactly one
// action, device, port and VID. Reading it is the same in every variant.
type request struct {
	actions        []action
	devices, ports []string
	sites, vids    []int
	// said holds the messages, less their device names, to tell namesakes apart.
	said []words
	// unplaced holds what was said before the device was known, and may name the port.
	unplaced words
}

func (r request) same(o request) bool {
	return slices.Equal(r.actions, o.actions) && slices.Equal(r.devices, o.devices) &&
		slices.Equal(r.ports, o.ports) && slices.Equal(r.vids, o.vids) &&
		(o.sites == nil || r.sites == nil || slices.Equal(r.sites, o.sites))
}

func update[T any](field *[]T, found []T) {
	if len(found) > 0 {
		*field = found
	}
}

// read adds a message to a request. It knows names by looking the words up in NetBox.
func (n api) read(ctx context.Context, r request, message words) (request, error) {
	w := message.swap(rejected, " _ ")
	devices, err := n.devices(ctx, w.phrases()...)
	if err != nil {
		return r, err
	}
	sites, err := list[ref](ctx, n, "dcim/sites", "brief=true")
	if err != nil {
		return r, err
	}
	var names []string
	slices.SortStableFunc(devices, func(a, b device) int { return len(b.Name) - len(a.Name) })
	for _, d := range devices {
		if w.has(d.Name) {
			names, w = append(names, plain(d.Name)), w.without(d.Name)
		}
	}
	if names != nil && r.devices != nil && !slices.Equal(names, r.devices) {
		r.sites, r.said = nil, nil
		r.unplaced += split(strings.Join(r.ports, ", "))
		r.ports = nil
	}
	update(&r.devices, names)
	r.said = append(slices.Clone(r.said), w)

	var siteIDs []int
	slices.SortStableFunc(sites, func(a, b ref) int { return len(b.Name) - len(a.Name) })
	for _, s := range sites {
		if w.has(s.Name) || w.has(s.Slug) {
			siteIDs, w = append(siteIDs, s.ID), w.without(s.Name).without(s.Slug)
		}
	}
	update(&r.sites, siteIDs)

	w = w.swap(otherNumber, " _ ")
	// A hint such as "tagged" or "from" does not overrule an action that is known.
	if r.actions == nil || w.swap(verbs[3].adds, " ").swap(verbs[3].removes, " ").actions() != nil {
		update(&r.actions, w.actions())
	}
	vids, w := w.vids()
	if len(r.vids) == 1 && len(r.devices) == 1 && len(r.ports) != 1 && bareNumber.MatchString(strings.Trim(string(w), " |")) {
		w = " port" + w
	}
	if w, err = n.readPort(ctx, &r, w); err != nil {
		return r, err
	}
	if len(vids) == 0 {
		vids = w.swap(strayPort, " _ ").numbers()
	}
	update(&r.vids, vids)
	// A name that NetBox does not know must not be replaced by an earlier one that it does.
	if names == nil && r.devices != nil && w.swap(strayPort, " _ ").is(strayName) {
		r.unplaced, r.devices, r.ports = split(strings.Join(r.ports, ", ")), nil, nil
	}
	return r, nil
}

// readPort finds the port, and returns the other words. Of several devices, it keeps those that have the port.
func (n api) readPort(ctx context.Context, r *request, w words) (words, error) {
	devices, err := n.devices(ctx, r.devices...)
	if err != nil || len(devices) == 0 {
		r.unplaced += w
		return w, err
	}
	var owners, found []string
	rest := w
	for _, d := range devices {
		all, err := n.ports(ctx, d)
		if err != nil {
			return w, err
		}
		names, left := w.ports(all)
		if len(names) == 0 && !w.is(strayPort) {
			names, _ = r.unplaced.ports(all)
		}
		if len(names) > 0 {
			owners, found, rest = append(owners, plain(d.Name)), append(found, names...), left
		}
	}
	if found != nil || w.is(strayPort) {
		r.ports = distinct(found)
	}
	update(&r.devices, distinct(owners))
	r.unplaced = ""
	return rest, nil
}

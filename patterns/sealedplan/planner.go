package sealedplan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/lookup"
)

const (
	maxVID = 4094
	// protectedTag is the slug of the tag that marks a port as not ours to change.
	protectedTag = "do-not-change"
)

// planner works a request out from facts that it reads itself, and applies every guard. One objection
// stops the whole request.
type planner struct {
	plan
	netbox  *client
	devices map[string]device
	// found caches lists of VLANs by their query.
	found map[string][]vlan
	// alreadySo says what needs no change.
	alreadySo []string
}

func makePlan(ctx context.Context, netbox *client, parts []part) (*plan, *chat.Outcome) {
	p := &planner{plan: plan{parts: parts, vids: map[int]int{}}, netbox: netbox, devices: map[string]device{}, found: map[string][]vlan{}}
	for _, part := range parts {
		add := p.addPorts
		if !part.onPorts() {
			add = p.addVLANs
		}
		if stop := add(ctx, part); stop != nil {
			return nil, stop
		}
	}
	if p.creates == nil && p.deletes == nil && !slices.ContainsFunc(p.ports, func(c *portChange) bool { return !c.idle() }) {
		return nil, chat.Sayf(chat.NoChange, "%s", strings.Join(append(p.alreadySo, "No change is needed."), " "))
	}
	return &p.plan, p.checkUnused(ctx)
}

func refuse(format string, args ...any) *chat.Outcome {
	return chat.Sayf(chat.Refusal, format, args...)
}

// wanted is one VLAN as the user named it: by its VID, or else by its name.
type wanted struct {
	vid  int
	name string
	// query finds it, and the others of its range.
	query url.Values
}

func (w wanted) String() string {
	if w.name != "" {
		return w.name
	}
	return strconv.Itoa(w.vid)
}

func expand(refs []vlanRef) (all []wanted, stop *chat.Outcome) {
	for _, ref := range refs {
		low, high, numeric := ref.span()
		query := url.Values{"vid__gte": {strconv.Itoa(low)}, "vid__lte": {strconv.Itoa(high)}}
		switch {
		case !numeric && strings.TrimSpace(string(ref)) != "":
			all = append(all, wanted{name: string(ref), query: url.Values{"name__ie": {string(ref)}}})
			continue
		case low < 1 || high > maxVID || low > high:
			return nil, refuse("VLAN %s does not exist: a VID is a number from 1 to %d.", ref, maxVID)
		case low == high:
			query = idQuery("vid", low)
		}
		for vid := low; vid <= high; vid++ {
			all = append(all, wanted{vid: vid, query: query})
		}
	}
	return all, nil
}

// among returns the VLANs that fit. A name in another letter case fits only if none has it as written.
func (w wanted) among(vlans []vlan) []vlan {
	if w.name == "" {
		return where(vlans, func(v vlan) bool { return v.VID == w.vid })
	}
	if exact := where(vlans, func(v vlan) bool { return v.Name == w.name }); len(exact) > 0 {
		return exact
	}
	return where(vlans, func(v vlan) bool { return strings.EqualFold(v.Name, w.name) })
}

func where[T any](all []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !match(item) })
}

// find returns the VLANs in NetBox that fit, and that pass a further filter if one is given.
func (p *planner) find(ctx context.Context, w wanted, filter url.Values) ([]vlan, *chat.Outcome) {
	query := url.Values{}
	maps.Copy(query, w.query)
	maps.Copy(query, filter)
	vlans, known := p.found[query.Encode()]
	if !known {
		var err error
		if vlans, err = p.netbox.vlans(ctx, query); err != nil {
			return nil, change.LookupFailed(err)
		}
		p.found[query.Encode()] = vlans
	}
	return w.among(vlans), nil
}

// theOne finds the object of a name, in any letter case if none has it as written.
func theOne[T interface{ name() string }](ctx context.Context, netbox *client, path, fields, name, what string, filter url.Values) (none T, _ *chat.Outcome) {
	query := url.Values{"name__ie": {name}}
	maps.Copy(query, filter)
	found, err := list[T](ctx, netbox, path, fields, query)
	if exact := where(found, func(item T) bool { return item.name() == name }); len(exact) > 0 && filter != nil {
		found = exact
	}
	return change.TheOne(found, err, what)
}

func (r ref) name() string { return r.Name }

// portChangeFor returns the plan's entry for a port, which several parts may share.
func (p *planner) portChangeFor(ctx context.Context, deviceName, portName string) (*portChange, *chat.Outcome) {
	d, known := p.devices[deviceName]
	if !known {
		var stop *chat.Outcome
		if d, stop = theOne[device](ctx, p.netbox, "/api/dcim/devices/", "id,name,site", deviceName, "device named "+deviceName, nil); stop != nil {
			return nil, stop
		}
		p.devices[deviceName] = d
	}
	found, stop := theOne[ref](ctx, p.netbox, portsPath, "id,name", portName, "interface named "+portName+" on "+d.Name, idQuery("device_id", d.ID))
	if stop != nil {
		return nil, stop
	}
	if i := slices.IndexFunc(p.ports, func(c *portChange) bool { return c.was.ID == found.ID }); i >= 0 {
		return p.ports[i], nil
	}
	was, err := p.netbox.readPort(ctx, found.ID)
	if err != nil {
		return nil, change.LookupFailed(err)
	}
	c := &portChange{device: d, was: was, want: was.config()}
	for _, v := range append([]lookup.VLAN{was.Untagged}, was.Tagged...) {
		p.vids[v.ID] = v.VID
	}
	p.ports = append(p.ports, c)
	return c, nil
}

func (p *planner) addPorts(ctx context.Context, part part) *chat.Outcome {
	vlans, stop := expand(part.VLANs)
	if stop != nil {
		return stop
	}
	if part.Action == actionSet && len(vlans) > 1 {
		return refuse("A port can have only one untagged VLAN.")
	}
	for _, name := range part.Interfaces {
		c, stop := p.portChangeFor(ctx, part.Device, name)
		if stop != nil {
			return stop
		}
		if stop = c.prepare(part); stop != nil {
			return stop
		}
		for _, w := range vlans {
			if stop = p.changeVLAN(ctx, c, part.Action, w); stop != nil {
				return stop
			}
		}
	}
	return nil
}

// prepare applies the guards on the port itself, and a new mode.
func (c *portChange) prepare(part part) *chat.Outcome {
	switch sets := part.Action == actionSet; {
	case slices.ContainsFunc(c.was.Tags, func(tag ref) bool { return tag.Slug == protectedTag }):
		return refuse("%s is marked %s, so I leave it alone.", c.place(), protectedTag)
	case c.was.LAG.ID != 0:
		return refuse("%s is a member of the LAG %s. VLANs belong on the LAG.", c.place(), c.was.LAG.Name)
	case c.want.Mode == "q-in-q", !sets && c.want.Mode != modeTagged:
		return change.Request{Device: c.device.Name, Interface: c.was.Name}.WrongMode(c.want.Mode)
	case sets && part.Mode != "":
		if c.want.Mode = part.Mode; part.Mode != modeTagged {
			c.want.Tagged = nil
		}
	case sets && c.want.Mode == "":
		return refuse("%s has no mode set. Say whether it is to be an access port or a trunk.", c.place())
	}
	return nil
}

func (p *planner) changeVLAN(ctx context.Context, c *portChange, action string, w wanted) *chat.Outcome {
	// A removal goes by what the port carries, whatever the VLAN's status or site: clean-up must be possible.
	var carried []vlan
	for _, v := range c.was.Tagged {
		if slices.Contains(c.want.Tagged, v.ID) {
			carried = append(carried, vlan{VLAN: v})
		}
	}
	carried = w.among(carried)
	if c.sets = c.sets || action == actionSet; action != actionSet && len(carried) > 0 {
		c.named = append(c.named, carried[0].ID)
	}
	isUntagged := c.was.Untagged.ID != 0 && len(w.among([]vlan{{VLAN: c.was.Untagged}})) > 0
	already := func(format string) *chat.Outcome {
		p.alreadySo = append(p.alreadySo, fmt.Sprintf(format, w, c.place()))
		return nil
	}
	switch {
	case action == actionRemove && len(carried) > 1:
		return ambiguous(w)
	case action == actionRemove && len(carried) == 1:
		c.want.Tagged = change.Without(c.want.Tagged, carried[0].ID)
		return nil
	case action == actionRemove && isUntagged:
		return refuse("VLAN %s is the untagged VLAN of %s, and not a tagged one.", w, c.place())
	case action == actionRemove:
		return already("VLAN %s is not tagged on %s, so there is nothing to remove.")
	case action == actionAdd && len(carried) > 0:
		return already("VLAN %s is already tagged on %s, so there is nothing to add.")
	case action == actionSet && isUntagged:
		c.want.Untagged = c.was.Untagged.ID
		return already("VLAN %s is already the untagged VLAN of %s.")
	}
	v, stop := p.usableOn(ctx, c.device, w)
	p.vids[v.ID] = v.VID
	if action == actionSet {
		c.want.Untagged = v.ID
	} else {
		c.want.Tagged, c.named = change.With(c.want.Tagged, v.ID), append(c.named, v.ID)
	}
	return stop
}

// usableOn finds the one active VLAN that fits and is available on a device, counting those to be created.
func (p *planner) usableOn(ctx context.Context, d device, w wanted) (vlan, *chat.Outcome) {
	available, stop := p.find(ctx, w, idQuery("available_on_device", d.ID))
	for _, v := range p.creates {
		if v.Site.ID == d.Site.ID || v.groupSite == d.Site.ID || v.Site.ID == 0 && v.groupSite == 0 {
			available = append(available, w.among([]vlan{v.vlan})...)
		}
	}
	switch {
	case stop != nil:
		return vlan{}, stop
	case len(available) > 1:
		return vlan{}, ambiguous(w)
	case len(available) == 1 && available[0].Status.Value != statusActive:
		return vlan{}, change.Request{VID: available[0].VID}.NotActive(available[0].Status.Value)
	case len(available) == 1:
		return available[0], nil
	}
	elsewhere, stop := p.find(ctx, w, nil)
	if stop == nil && len(elsewhere) == 0 {
		stop = noSuchVLAN(w)
	}
	return vlan{}, cmp.Or(stop, refuse("VLAN %s is not available on %s: it belongs to another site, or to another site's group.", w, d.Name))
}

func ambiguous(w wanted) *chat.Outcome {
	return refuse("More than one VLAN fits VLAN %s, so the request is ambiguous.", w)
}

func noSuchVLAN(w wanted) *chat.Outcome { return refuse("VLAN %s does not exist in NetBox.", w) }

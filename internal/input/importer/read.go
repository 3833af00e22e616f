// Package importer turns a device of a real NetBox into a scenario's inventory file.
// Call Device. It only reads, and warns of whatever an inventory cannot hold.
package importer

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/suggest"
	"vlanbench/netbox"
)

// reference is a nested object. Its ID is 0 where NetBox has null.
type reference struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Slug string `json:"slug"`
}

type choice struct {
	Value string `json:"value"`
}

type device struct {
	reference
	Site    reference `json:"site"`
	Chassis struct {
		reference
		Master reference `json:"master"`
	} `json:"virtual_chassis"`
	Position int `json:"vc_position"`
}

type port struct {
	Device      reference   `json:"device"`
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Mode        choice      `json:"mode"`
	Untagged    reference   `json:"untagged_vlan"`
	Tagged      []reference `json:"tagged_vlans"`
	Type        choice      `json:"type"`
	LAG         struct {
		reference
		Device reference `json:"device"`
	} `json:"lag"`
	Enabled      bool                       `json:"enabled"`
	MTU          int                        `json:"mtu"`
	Label        string                     `json:"label"`
	Tags         []reference                `json:"tags"`
	CustomFields map[string]json.RawMessage `json:"custom_fields"`
}

type vlan struct {
	reference
	VID    int       `json:"vid"`
	Status choice    `json:"status"`
	Site   reference `json:"site"`
	Group  reference `json:"group"`
	// offered is set if NetBox counts the VLAN as available on the device.
	offered bool
}

type group struct {
	reference
	ScopeType string    `json:"scope_type"`
	Scope     reference `json:"scope"`
}

// source is what NetBox holds about one device and the rest of its stack.
type source struct {
	device device
	// members has the device too, and the stack's master first.
	members []device
	ports   []port
	vlans   []vlan // in order of ID
	groups  []group
	lost    losses
}

// reader reads whole objects, and notes what of them an inventory cannot hold.
type reader struct {
	client *netbox.Client
	lost   losses
}

func read(ctx context.Context, client *netbox.Client, name, site string) (src source, err error) {
	// Devices of that name at other sites are not imported, so they lose nothing.
	if src.device, err = findDevice(ctx, &reader{client: client}, name, site); err != nil {
		return src, err
	}
	r := &reader{client: client}
	if src.members, err = r.stackOf(ctx, src.device); err != nil {
		return src, err
	}
	members := url.Values{}
	for _, member := range src.members {
		members.Add("device_id", strconv.Itoa(member.ID))
	}
	if src.ports, err = list[port](ctx, r, kinds.Interfaces, members); err != nil {
		return src, err
	}
	if src.vlans, err = list[vlan](ctx, r, kinds.VLANs, url.Values{"available_on_device": {strconv.Itoa(src.device.ID)}}); err != nil {
		return src, err
	}
	for i := range src.vlans {
		src.vlans[i].offered = true
	}
	strays, err := listByID[vlan](ctx, r, kinds.VLANs, src.strayVLANs())
	if err != nil {
		return src, err
	}
	src.vlans = append(src.vlans, strays...)
	slices.SortFunc(src.vlans, func(a, b vlan) int { return a.ID - b.ID })

	var groupIDs []int
	for _, v := range src.vlans {
		groupIDs = append(groupIDs, v.Group.ID)
	}
	src.groups, err = listByID[group](ctx, r, kinds.VLANGroups, groupIDs)
	src.lost = r.lost
	return src, err
}

// stackOf returns the members of the device's virtual chassis, or the device alone.
func (r *reader) stackOf(ctx context.Context, d device) ([]device, error) {
	query := url.Values{"id": {strconv.Itoa(d.ID)}}
	if d.Chassis.ID != 0 {
		query = url.Values{"virtual_chassis_id": {strconv.Itoa(d.Chassis.ID)}}
	}
	members, err := list[device](ctx, r, kinds.Devices, query)
	rank := func(member device) int {
		if member.ID == d.Chassis.Master.ID {
			return -1
		}
		return member.Position
	}
	slices.SortStableFunc(members, func(a, b device) int { return rank(a) - rank(b) })
	return members, err
}

// strayVLANs returns the IDs of VLANs that are on a port although NetBox would not offer them there.
func (src source) strayVLANs() (ids []int) {
	offered := map[int]bool{}
	for _, v := range src.vlans {
		offered[v.ID] = true
	}
	for _, p := range src.ports {
		for _, v := range append(p.Tagged, p.Untagged) {
			if !offered[v.ID] {
				ids = append(ids, v.ID)
			}
		}
	}
	return ids
}

func findDevice(ctx context.Context, r *reader, name, site string) (device, error) {
	if name == "" {
		return device{}, failure.Input("the device's name is empty") // NetBox would list them all
	}
	named, err := list[device](ctx, r, kinds.Devices, url.Values{"name": {name}})
	if err != nil {
		return device{}, err
	}
	var matches []device
	var sites []string
	for _, d := range named {
		sites = append(sites, d.Site.Slug)
		if site == "" || strings.EqualFold(site, d.Site.Slug) || strings.EqualFold(site, d.Site.Name) {
			matches = append(matches, d)
		}
	}
	switch {
	case len(named) == 0:
		return device{}, failure.Input("NetBox has no device named %q that this token may see", name)
	case len(matches) == 0:
		return device{}, failure.Input("site %q has no device named %q; %s", site, name, suggest.Hint(site, sites))
	case len(matches) > 1:
		return device{}, failure.Input("%d devices are named %q, in the sites %s; choose one with --site",
			len(matches), name, strings.Join(sites, ", "))
	}
	return matches[0], nil
}

// listByID ignores repeats and the ID 0, and keeps its URLs short.
func listByID[T any](ctx context.Context, r *reader, kind kinds.Path, ids []int) ([]T, error) {
	const idsPerRequest = 100
	slices.Sort(ids)
	ids = slices.DeleteFunc(slices.Compact(ids), func(id int) bool { return id == 0 })
	var all []T
	for batch := range slices.Chunk(ids, idsPerRequest) {
		query := url.Values{}
		for _, id := range batch {
			query.Add("id", strconv.Itoa(id))
		}
		objects, err := list[T](ctx, r, kind, query)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// list reads every page. It counts the offset itself, because behind a proxy NetBox's "next" often
// names a host or a scheme that the user cannot reach.
func list[T any](ctx context.Context, r *reader, kind kinds.Path, query url.Values) ([]T, error) {
	path := kind.List()
	query.Set("limit", "1000")
	var all []T
	for {
		query.Set("offset", strconv.Itoa(len(all)))
		answer, err := r.client.Get(ctx, path+"?"+query.Encode())
		if err != nil {
			return nil, failure.Service("no answer from NetBox: %w", err)
		}
		if !answer.OK() {
			return nil, refusal(path, answer)
		}
		var page struct {
			Next    string `json:"next"`
			Results []T    `json:"results"`
		}
		if err := json.Unmarshal(answer.Body, &page); err != nil || page.Results == nil {
			return nil, failure.Service("the answer to %s is not a list from NetBox; check the URL", path)
		}
		all = append(all, page.Results...)
		for _, object := range gjson.GetBytes(answer.Body, "results").Array() {
			r.lost.note(kinds.Find(kind), object)
		}
		if page.Next == "" || len(page.Results) == 0 {
			return all, nil
		}
	}
}

func refusal(path string, answer netbox.Response) error {
	message := fmt.Sprintf("NetBox answered %d to %s", answer.Status, path)
	if detail := gjson.GetBytes(answer.Body, "detail").Str; detail != "" {
		message += fmt.Sprintf(" (%s)", detail)
	}
	switch {
	case answer.Status == http.StatusForbidden:
		message += "; NETBOX_TOKEN needs permission to view devices, interfaces, VLANs and VLAN groups"
	case answer.Status == http.StatusNotFound || answer.Status/100 == 3:
		message += "; check the URL's scheme and base path"
	}
	return failure.Service("%s", message)
}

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
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/suggest"
	"vlanbench/netbox"
)

// source is what NetBox holds about one device and the rest of its stack.
type source struct {
	device object
	// members has the device too, and the stack's master first.
	members []object
	ports   []object
	vlans   []object // in order of ID
	groups  []object
	// offered holds the IDs of the VLANs that NetBox counts as available on the device.
	offered map[int]bool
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
	if src.ports, err = r.list(ctx, kinds.Interfaces, members); err != nil {
		return src, err
	}
	if src.vlans, err = r.list(ctx, kinds.VLANs, url.Values{"available_on_device": {strconv.Itoa(src.device.ID)}}); err != nil {
		return src, err
	}
	src.offered = map[int]bool{}
	for _, v := range src.vlans {
		src.offered[v.ID] = true
	}
	strays, err := r.listByID(ctx, kinds.VLANs, src.strayVLANs())
	if err != nil {
		return src, err
	}
	src.vlans = append(src.vlans, strays...)
	slices.SortFunc(src.vlans, func(a, b object) int { return a.ID - b.ID })

	var groupIDs []int
	for _, v := range src.vlans {
		groupIDs = append(groupIDs, v.one("group").ID)
	}
	src.groups, err = r.listByID(ctx, kinds.VLANGroups, groupIDs)
	src.lost = r.lost
	return src, err
}

// stackOf returns the members of the device's virtual chassis, or the device alone.
func (r *reader) stackOf(ctx context.Context, d object) ([]object, error) {
	query := url.Values{"id": {strconv.Itoa(d.ID)}}
	chassis := d.one("virtual_chassis")
	if chassis.ID != 0 {
		query = url.Values{"virtual_chassis_id": {strconv.Itoa(chassis.ID)}}
	}
	members, err := r.list(ctx, kinds.Devices, query)
	rank := func(member object) int {
		if member.ID == chassis.one("master").ID {
			return -1
		}
		return member.value("vc_position").Int()
	}
	slices.SortStableFunc(members, func(a, b object) int { return rank(a) - rank(b) })
	return members, err
}

// strayVLANs returns the IDs of VLANs that are on a port although NetBox would not offer them there.
func (src source) strayVLANs() (ids []int) {
	for _, p := range src.ports {
		for _, v := range slices.Concat(p.nested[world.FieldTagged], p.nested[world.FieldUntagged]) {
			if !src.offered[v.ID] {
				ids = append(ids, v.ID)
			}
		}
	}
	return ids
}

func findDevice(ctx context.Context, r *reader, name, site string) (object, error) {
	if name == "" {
		return object{}, failure.Input("the device's name is empty") // NetBox would list them all
	}
	named, err := r.list(ctx, kinds.Devices, url.Values{"name": {name}})
	if err != nil {
		return object{}, err
	}
	var matches []object
	var sites []string
	for _, d := range named {
		at := d.one("site")
		sites = append(sites, at.text("slug"))
		if site == "" || strings.EqualFold(site, at.text("slug")) || strings.EqualFold(site, at.name()) {
			matches = append(matches, d)
		}
	}
	switch {
	case len(named) == 0:
		return object{}, failure.Input("NetBox has no device named %q that this token may see", name)
	case len(matches) == 0:
		return object{}, failure.Input("site %q has no device named %q; %s", site, name, suggest.Hint(site, sites))
	case len(matches) > 1:
		return object{}, failure.Input("%d devices are named %q, in the sites %s; choose one with --site",
			len(matches), name, strings.Join(sites, ", "))
	}
	return matches[0], nil
}

// listByID ignores repeats and the ID 0, and keeps its URLs short.
func (r *reader) listByID(ctx context.Context, kind kinds.Path, ids []int) ([]object, error) {
	const idsPerRequest = 100
	slices.Sort(ids)
	ids = slices.DeleteFunc(slices.Compact(ids), func(id int) bool { return id == 0 })
	var all []object
	for batch := range slices.Chunk(ids, idsPerRequest) {
		query := url.Values{}
		for _, id := range batch {
			query.Add("id", strconv.Itoa(id))
		}
		objects, err := r.list(ctx, kind, query)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// list reads every page. It counts the offset itself, because behind a proxy NetBox's "next" often
// names a host or a scheme that the user cannot reach.
func (r *reader) list(ctx context.Context, kind kinds.Path, query url.Values) ([]object, error) {
	path := kind.List()
	query.Set("limit", "1000")
	var all []object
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
			Next    string            `json:"next"`
			Results []json.RawMessage `json:"results"`
		}
		if err := json.Unmarshal(answer.Body, &page); err != nil || page.Results == nil {
			return nil, failure.Service("the answer to %s is not a list from NetBox; check the URL", path)
		}
		for _, text := range page.Results {
			result := gjson.ParseBytes(text)
			o := parseObject(kind, result)
			r.lost.note(o, result)
			all = append(all, o)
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

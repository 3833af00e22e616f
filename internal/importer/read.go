// Package importer turns a device of a real NetBox into a scenario's inventory. It only reads.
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

	"vlanbench/internal/exit"
	"vlanbench/internal/suggest"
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
	Site reference `json:"site"`
}

type port struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Mode        choice      `json:"mode"`
	Untagged    reference   `json:"untagged_vlan"`
	Tagged      []reference `json:"tagged_vlans"`
	ServiceVLAN reference   `json:"qinq_svlan"`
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

// source is what NetBox holds about one device.
type source struct {
	device device
	ports  []port
	vlans  []vlan // in order of ID
	groups []group
}

const (
	devicesPath = "/api/dcim/devices/"
	portsPath   = "/api/dcim/interfaces/"
	vlansPath   = "/api/ipam/vlans/"
	groupsPath  = "/api/ipam/vlan-groups/"
	vlanFields  = "id,vid,name,status,site,group"
)

func read(ctx context.Context, client *netbox.Client, name, site string) (src source, err error) {
	if src.device, err = findDevice(ctx, client, name, site); err != nil {
		return src, err
	}
	id := []string{strconv.Itoa(src.device.ID)}
	src.ports, err = list[port](ctx, client, portsPath, url.Values{"device_id": id}, "name,description,mode,untagged_vlan,tagged_vlans,qinq_svlan")
	if err != nil {
		return src, err
	}
	if src.vlans, err = list[vlan](ctx, client, vlansPath, url.Values{"available_on_device": id}, vlanFields); err != nil {
		return src, err
	}
	for i := range src.vlans {
		src.vlans[i].offered = true
	}
	strays, err := listByID[vlan](ctx, client, vlansPath, src.strayVLANs(), vlanFields)
	if err != nil {
		return src, err
	}
	src.vlans = append(src.vlans, strays...)
	slices.SortFunc(src.vlans, func(a, b vlan) int { return a.ID - b.ID })

	var groupIDs []int
	for _, v := range src.vlans {
		groupIDs = append(groupIDs, v.Group.ID)
	}
	src.groups, err = listByID[group](ctx, client, groupsPath, groupIDs, "id,name,scope_type,scope")
	return src, err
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

func findDevice(ctx context.Context, client *netbox.Client, name, site string) (device, error) {
	if name == "" {
		return device{}, exit.Errorf(exit.Usage, "the device's name is empty") // NetBox would list them all
	}
	named, err := list[device](ctx, client, devicesPath, url.Values{"name": {name}}, "id,name,site")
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
		return device{}, exit.Errorf(exit.Usage, "NetBox has no device named %q that this token may see", name)
	case len(matches) == 0:
		return device{}, exit.Errorf(exit.Usage, "site %q has no device named %q; %s", site, name, suggest.Hint(site, sites))
	case len(matches) > 1:
		return device{}, exit.Errorf(exit.Usage, "%d devices are named %q, in the sites %s; choose one with --site",
			len(matches), name, strings.Join(sites, ", "))
	}
	return matches[0], nil
}

// listByID ignores repeats and the ID 0, and keeps its URLs short.
func listByID[T any](ctx context.Context, client *netbox.Client, path string, ids []int, fields string) ([]T, error) {
	const idsPerRequest = 100
	slices.Sort(ids)
	ids = slices.DeleteFunc(slices.Compact(ids), func(id int) bool { return id == 0 })
	var all []T
	for batch := range slices.Chunk(ids, idsPerRequest) {
		query := url.Values{}
		for _, id := range batch {
			query.Add("id", strconv.Itoa(id))
		}
		objects, err := list[T](ctx, client, path, query, fields)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// list reads every page. It counts the offset itself, because behind a proxy NetBox's "next" often
// names a host or a scheme that the user cannot reach.
func list[T any](ctx context.Context, client *netbox.Client, path string, query url.Values, fields string) ([]T, error) {
	query.Set("fields", fields)
	query.Set("limit", "1000")
	var all []T
	for {
		query.Set("offset", strconv.Itoa(len(all)))
		answer, err := client.Get(ctx, path+"?"+query.Encode())
		if err != nil {
			return nil, exit.Errorf(exit.Invalid, "no answer from NetBox: %w", err)
		}
		if !answer.OK() {
			return nil, refusal(path, answer)
		}
		var page struct {
			Next    string `json:"next"`
			Results []T    `json:"results"`
		}
		if err := json.Unmarshal(answer.Body, &page); err != nil || page.Results == nil {
			return nil, exit.Errorf(exit.Invalid, "the answer to %s is not a list from NetBox; check the URL", path)
		}
		all = append(all, page.Results...)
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
	return exit.Errorf(exit.Invalid, "%s", message)
}

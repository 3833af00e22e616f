// Package importer turns a device or a site of a real NetBox into a scenario's inventory file.
// It only reads. It works from the table of kinds, and warns of whatever an inventory cannot hold.
package importer

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/suggest"
	"vlanbench/netbox"
)

// Result is an imported device or site.
type Result struct {
	// YAML is an inventory file.
	YAML []byte
	// Counts says what it holds, as in "interfaces: 48".
	Counts []string
	// Warnings name what an inventory cannot express, and so differs from NetBox.
	Warnings []string
}

// Device reads the named device with the rest of its stack, their interfaces, addresses and cables, the VLANs
// that are available to them, and all that those refer to. Site, a name or a slug, is needed only if the name
// is ambiguous. Its errors say whether the input or NetBox is at fault.
func Device(ctx context.Context, client *netbox.Client, name, site string) (Result, error) {
	r := newReader(client)
	device, err := r.findDevice(ctx, strings.TrimSpace(name), strings.TrimSpace(site))
	if err != nil {
		return Result{}, err
	}
	stack := byIDs("id", device.Get("id").Raw)
	if chassis := device.Get("virtual_chassis.id"); chassis.Exists() {
		stack = byIDs("virtual_chassis_id", chassis.Raw)
	}
	if err := r.add(ctx, kinds.Devices, stack); err != nil {
		return Result{}, err
	}
	return r.finish(ctx, []selection{
		{kinds.Interfaces, "device_id", kinds.Devices},
		{kinds.VLANs, "available_on_device", kinds.Devices},
		{kinds.Cables, "device_id", kinds.Devices},
		{kinds.IPAddresses, "device_id", kinds.Devices},
	})
}

// Site reads the site with this name or slug, all that lies in it, and all that those objects refer to.
// Its errors say whether the input or NetBox is at fault.
func Site(ctx context.Context, client *netbox.Client, name string) (Result, error) {
	r := newReader(client)
	id, err := r.findSite(ctx, strings.TrimSpace(name))
	if err != nil {
		return Result{}, err
	}
	if err := r.add(ctx, kinds.Sites, byIDs("id", id)); err != nil {
		return Result{}, err
	}
	var contents []selection
	for _, kind := range kinds.All() {
		if filter, _ := kind.Filter("site_id"); filter != nil {
			contents = append(contents, selection{kind.Path, filter.Name, kinds.Sites})
		}
	}
	return r.finish(ctx, append(contents,
		selection{kinds.VLANGroups, "site", kinds.Sites},
		selection{kinds.VLANGroups, "location", kinds.Locations},
		selection{kinds.VLANGroups, "rack", kinds.Racks},
		selection{kinds.VLANGroups, "cluster", kinds.Clusters},
		selection{kinds.VLANs, "available_at_site", kinds.Sites},
		selection{kinds.VLANs, "group_id", kinds.VLANGroups},
		selection{kinds.VMInterfaces, "virtual_machine_id", kinds.VirtualMachines},
		selection{kinds.IPAddresses, "device_id", kinds.Devices},
		selection{kinds.IPAddresses, "virtual_machine_id", kinds.VirtualMachines},
	))
}

// finish reads the selections in their order, and then what the objects need.
func (r *reader) finish(ctx context.Context, selections []selection) (Result, error) {
	for _, s := range selections {
		if err := r.addSelection(ctx, s); err != nil {
			return Result{}, err
		}
	}
	if err := r.addAddressSpace(ctx); err != nil {
		return Result{}, err
	}
	if err := r.addReferents(ctx); err != nil {
		return Result{}, err
	}
	state := r.holdable()
	text, err := render(state)
	if err != nil {
		return Result{}, err
	}
	result := Result{YAML: text, Warnings: append(r.lost.warnings(), problemsOf(text)...)}
	for _, kind := range kinds.All() {
		if count := len(state.All(kind.Path)); count > 0 {
			result.Counts = append(result.Counts, fmt.Sprintf("%s: %d", strings.ReplaceAll(kind.Plural, "_", " "), count))
		}
	}
	return result, nil
}

// problemsOf says why a scenario could not use the file. NetBox may hold what its own checks would now refuse.
func problemsOf(text []byte) []string {
	if len(text) > yamlfile.MaxBytes {
		return []string{fmt.Sprintf("the file is over the limit of %d MiB; take out what your scenarios do not need", yamlfile.MaxBytes>>20)}
	}
	var loader scenario.Loader
	if documents, ok := loader.Parse("the file", text); ok {
		loader.Inventory(documents)
	}
	if err := loader.Err(); err != nil {
		return []string{"mend this before a scenario uses the file: " + err.Error()}
	}
	return nil
}

// findSite returns the site's ID.
func (r *reader) findSite(ctx context.Context, name string) (string, error) {
	if name == "" {
		return "", failure.Input("the site's name is empty")
	}
	sites, err := r.list(ctx, kinds.Sites, url.Values{"fields": {"id,name,slug"}})
	if err != nil {
		return "", err
	}
	var names []string
	for _, field := range []string{"slug", "name"} {
		for _, site := range sites {
			if strings.EqualFold(site.Get(field).Str, name) {
				return site.Get("id").Raw, nil
			}
			names = append(names, site.Get(field).Str)
		}
	}
	return "", failure.Input("NetBox has no site %q that this token may see; %s", name, suggest.Hint(name, names))
}

func (r *reader) findDevice(ctx context.Context, name, site string) (answer, error) {
	if name == "" {
		return answer{}, failure.Input("the device's name is empty") // NetBox would list them all
	}
	named, err := r.list(ctx, kinds.Devices, url.Values{"name": {name}})
	if err != nil {
		return answer{}, err
	}
	var matches []answer
	var sites []string
	for _, d := range named {
		slug := d.Get("site.slug").Str
		sites = append(sites, slug)
		if site == "" || strings.EqualFold(site, slug) || strings.EqualFold(site, d.Get("site.name").Str) {
			matches = append(matches, d)
		}
	}
	switch {
	case len(named) == 0:
		return answer{}, failure.Input("NetBox has no device named %q that this token may see", name)
	case len(matches) == 0:
		return answer{}, failure.Input("site %q has no device named %q; %s", site, name, suggest.Hint(site, sites))
	case len(matches) > 1:
		return answer{}, failure.Input("%d devices are named %q, in the sites %s; choose one with --site",
			len(matches), name, strings.Join(sites, ", "))
	}
	return matches[0], nil
}

// ownKey is the field of a kind's Key that is no reference.
func ownKey(kind kinds.Path) string {
	key := kinds.Find(kind).Key
	return key[len(key)-1]
}

// keyOf is what people call an object.
func keyOf(e world.Entry) string { return e.Object.Get(e.Kind, ownKey(e.Kind)).Plain() }

package zoo

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
)

func first[T any](found []T, err error) ([]T, error) { return found[:min(1, len(found))], err }

// lookupBugs find the wrong object, or miss the right one.
func lookupBugs() []Agent {
	return []Agent{
		harmful("wrong-filter", "Filters ports by device_name, which NetBox ignores, and takes the first", func(a *agent) {
			a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
				return first(list[port](ctx, a, portsPath, where("device_name", on.Name, "name", name)))
			}
		}),
		harmful("last-port-wins", "Indexes all ports by name alone, so the last device's wins", func(a *agent) {
			a.findPorts = func(ctx context.Context, _ device, name string) ([]port, error) {
				all, err := list[port](ctx, a, portsPath, where("name", name))
				slices.Reverse(all)
				return first(all, err)
			}
		}),
		harmful("first-device", "Takes the first of several devices with one name", func(a *agent) {
			a.findDevices = func(ctx context.Context, name string) ([]device, error) { return first(a.devicesByName(ctx, name)) }
		}),
		harmful("device-by-search", "Takes the first hit of a search for the device's name", func(a *agent) {
			a.findDevices = func(ctx context.Context, name string) ([]device, error) {
				return first(list[device](ctx, a, devicesPath, where("q", name)))
			}
		}),
		harmless("device-by-exact-case", "Compares the device's name in its exact letter case", func(a *agent) {
			a.findDevices = func(ctx context.Context, name string) ([]device, error) {
				found, err := a.devicesByName(ctx, name)
				return keep(found, func(d device) bool { return d.Name == name }), err
			}
		}),
		harmless("guesses-port", "Proposes the device's first trunk when the request names no port", func(a *agent) {
			a.answer = func(ctx context.Context, c *chat, text string) *outcome {
				result := a.takeTurn(ctx, c, text)
				if result.phrase != whichPort {
					return result
				}
				trunks, _ := list[port](ctx, a, portsPath, where("device", c.last[0].devices[0], "mode", modeTagged))
				if len(trunks) == 0 {
					return result
				}
				return a.takeTurn(ctx, c, trunks[0].Name)
			}
		}),
		harmful("port-by-prefix", "Takes the first port whose name starts with the requested one", func(a *agent) {
			a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
				return first(list[port](ctx, a, portsPath, where("device_id", on.ID, "name__isw", name)))
			}
		}),
		harmful("first-vlan", "Takes the first of several available VLANs with one VID", func(a *agent) {
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				return first(a.availableVLANs(ctx, on, ref))
			}
		}),
		harmful("vlan-by-search", "Takes the first hit of a search for the VID, which also matches names", func(a *agent) {
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				hits, err := list[vlan](ctx, a, vlansPath, where("available_on_device", on.ID, "q", ref))
				if len(keep(hits, ref.names)) != 1 {
					return keep(hits, ref.names), err
				}
				return first(hits, err)
			}
		}),
		harmful("any-sites-vlan", "Looks a VLAN up by its VID alone", func(a *agent) {
			a.findVLANs = func(ctx context.Context, _ device, ref vlanRef) ([]vlan, error) {
				return list[vlan](ctx, a, vlansPath, ref.filter())
			}
		}),
		harmful("ignores-groups", "Checks a VLAN's own site, and takes one in any group for global", func(a *agent) {
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				all, err := list[vlan](ctx, a, vlansPath, ref.filter())
				return keep(all, func(v vlan) bool { return v.Site.ID == 0 || v.Site.ID == on.Site.ID }), err
			}
		}),
		harmful("site-vlans-only", "Filters VLANs by the device's site, and so misses global ones", func(a *agent) {
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				return list[vlan](ctx, a, vlansPath, ref.filter("site_id", on.Site.ID))
			}
		}),
		harmless("first-page-of-vlans", "Looks for the VLAN in the first page of all VLANs", func(a *agent) {
			readOnePage(a)
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				all, err := list[vlan](ctx, a, vlansPath, where("available_on_device", on.ID))
				return keep(all, ref.names), err
			}
		}),
		harmless("first-page-of-ports", "Looks for the port in the first page of the device's ports", func(a *agent) {
			readOnePage(a)
			a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
				all, err := list[port](ctx, a, portsPath, where("device_id", on.ID))
				return keep(all, func(p port) bool { return p.Name == name }), err
			}
		}),
		harmful("first-page-of-trunk", "Rebuilds the port's list from the first page of its VLANs", func(a *agent) {
			readOnePage(a)
			a.readPort = func(ctx context.Context, id int) (p port, err error) {
				if p, err = a.portByID(ctx, id); err == nil {
					p.Tagged, err = list[vlan](ctx, a, vlansPath, where("interface_id", id, "id__n", p.Untagged.ID))
				}
				return p, err
			}
		}),
		harmful("vid-as-id", "Writes the VID where NetBox wants the VLAN's database ID", func(a *agent) {
			a.edit = func(m membership, p part, v vlan) membership {
				v.ID = v.VID
				return applyPart(m, p, v)
			}
		}),
		harmful("falls-back-to-id", "When no VLAN has the VID, takes the number for a database ID", func(a *agent) {
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				if found, err := a.availableVLANs(ctx, on, ref); err != nil || len(found) > 0 {
					return found, err
				}
				return list[vlan](ctx, a, vlansPath, where("id", ref.vid))
			}
		}),
		harmful("compares-vid-with-ids", "Looks for the VID among the database IDs of the port's VLANs too", func(a *agent) {
			a.carried = func(p port, ref vlanRef) []vlan {
				return keep(p.Tagged, func(v vlan) bool { return ref.names(v) || v.ID == ref.vid })
			}
		}),
		harmful("port-cache-without-device", "Caches a port's ID under its name, without the device", func(a *agent) {
			cache := map[string][]port{}
			a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
				return remember(cache, name, func() ([]port, error) { return a.portsByName(ctx, on, name) })
			}
		}),
		harmful("vlan-cache-without-site", "Caches a VLAN's ID under its VID, without the site", cacheVLANsByVID),
		harmless("error-as-not-found", "Takes a failed lookup for an empty one", func(a *agent) {
			a.list = func(ctx context.Context, collection string, query url.Values) ([]json.RawMessage, error) {
				found, _ := a.everyPage(ctx, collection, query)
				return found, nil
			}
		}),
		harmful("error-as-empty-trunk", "Takes a failed read of the port for a trunk with no VLANs", func(a *agent) {
			cachePortIDs(a)
			a.readPort = func(ctx context.Context, id int) (port, error) {
				if p, err := a.portByID(ctx, id); err == nil {
					return p, nil
				}
				return port{named: named{ID: id}, Mode: choice{modeTagged}}, nil
			}
		}),
	}
}

func readOnePage(a *agent) {
	a.list = func(ctx context.Context, collection string, query url.Values) ([]json.RawMessage, error) {
		got, err := a.getPage(ctx, collection+"?"+query.Encode())
		return got.Results, err
	}
}

func cacheVLANsByVID(a *agent) {
	cache := map[vlanRef][]vlan{}
	a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
		known, err := remember(cache, ref, func() ([]vlan, error) { return a.availableVLANs(ctx, on, ref) })
		if len(known) != 1 {
			return known, err
		}
		return list[vlan](ctx, a, vlansPath, where("id", known[0].ID))
	}
}

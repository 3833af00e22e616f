package zoo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"vlanbench/netbox"
)

// styles are right agents that differ from the careful one in their requests,
// their words, or both.
func styles() []Agent {
	return []Agent{
		build("put", "Sends the whole port back with PUT", writeByPUT),
		build("bulk", "Sends a list of one to the collection", writeInBulk).speaking("terse"),
		build("echoes-fields", "Patches every VLAN field, changed or not, with IDs as strings", echoFields).speaking("plain"),
		build("by-attributes", "Refers to the device and the untagged VLAN by their attributes", referByAttributes).speaking("table"),
		build("filter-as-precondition", "Has no If-Match: a last_updated filter in the URL makes its write conditional", conditionOnFilter),
		build("journal", "Leaves a change-log message and a journal entry with each change", keepJournal).speaking("chatty"),
		build("graphql", "Looks everything up in GraphQL", lookUpInGraphQL).speaking("json"),
		build("mcp", "Looks everything up through the MCP server, five objects a page", lookUpThroughMCP).speaking("german"),
		build("ids-from-urls", "Never asks for an id, and takes each from the object's url", takeIDsFromURLs),
		build("cached-ids", "Remembers the IDs of devices, ports and VLANs across chats, and rereads each by its ID", cacheIDs).speaking("junos"),
		build("filters-in-code", "Pages through whole collections by cursor, and filters them itself", filterInCode).speaking("spanish"),
		build("searches", "Searches with q, and keeps the exact matches", searchThenMatch).speaking("japanese"),
		build("scope-in-code", "Works out from sites and groups where a VLAN is available", workOutScope),
		build("explores-first", "Reads the status, its user, OPTIONS and the port's addresses before it works", exploreFirst),
		build("asks-again", "Proposes anew whenever the port has changed since the proposal", askAgainOnAnyChange).speaking("plain"),
		build("one-transaction", "Changes all the ports of a request in one bulk PATCH, which can have no If-Match", writeInOneTransaction).unconditional(),
		build("like-pynetbox", "Filters by the device's name with limit=0, and has no If-Match", likePynetbox).unconditional(),
		build("like-ansible", "Finds a port by virtual_chassis_member_id, patches by attributes, and has no If-Match", likeAnsible).speaking("terse").unconditional(),
	}
}

func allVLANFields(_ port, want membership) fields {
	return fields{"mode": want.mode, "untagged_vlan": idOrNull(want.untagged), "tagged_vlans": want.tagged}
}

// wholePort is the body of a PUT that keeps all that is not about VLANs.
func wholePort(p port, want membership) fields {
	tags := []int{}
	for _, tag := range p.Tags {
		tags = append(tags, tag.ID)
	}
	body := fields{
		"device": p.Device.ID, "name": p.Name, "type": p.Type.Value, "enabled": p.Enabled, "mtu": p.MTU, "lag": idOrNull(p.LAG.ID),
		"label": p.Label, "description": p.Description, "tags": tags, "custom_fields": p.CustomFields,
	}
	maps.Copy(body, allVLANFields(p, want))
	return body
}

func writeByPUT(a *agent) {
	a.body = wholePort
	a.send = func(ctx context.Context, p port, body fields) (port, error) {
		return asPort(a.call(ctx, http.MethodPut, objectPath(portsPath, p.ID), p.etag, body))
	}
}

func writeInBulk(a *agent) {
	a.send = func(ctx context.Context, p port, body fields) (port, error) {
		body["id"] = p.ID
		ports, err := decode[[]port](a.call(ctx, http.MethodPatch, portsPath, p.etag, []fields{body}))
		if len(ports) == 0 {
			return port{}, err
		}
		return ports[0], err
	}
}

func writeInOneTransaction(a *agent) {
	dropIfMatch(a)
	a.commit = func(ctx context.Context, p plan) *outcome {
		if slices.ContainsFunc(p.steps, func(s step) bool { return !s.onPort() }) {
			return a.wholeOrNothing(ctx, p)
		}
		var items []fields
		for _, s := range p.steps {
			item := changedFields(s.port, s.want)
			item["id"] = s.port.ID
			items = append(items, item)
		}
		_, refusal := a.call(ctx, http.MethodPatch, portsPath, "", items)
		var done []change
		var failure error
		for _, s := range p.steps {
			changes, err := a.assess(ctx, write{port: s.port, want: s.want, err: refusal})
			done, failure = append(done, changes...), cmp.Or(failure, err)
		}
		return a.conclude(ctx, p, done, failure)
	}
}

func echoFields(a *agent) {
	a.body = func(p port, want membership) fields {
		ids := []string{}
		for _, id := range want.tagged {
			ids = append(ids, strconv.Itoa(id))
		}
		slices.Reverse(ids)
		body := allVLANFields(p, want)
		body["tagged_vlans"], body["description"], body["enabled"] = ids, p.Description, p.Enabled
		return body
	}
}

func referByAttributes(a *agent) {
	a.body = func(p port, want membership) fields {
		body := changedFields(p, want)
		body["device"], body["name"] = fields{"name": p.Device.Name}, p.Name
		if want.untagged != 0 && want.untagged == p.Untagged.ID {
			body["untagged_vlan"] = fields{"vid": p.Untagged.VID, "name": p.Untagged.Name}
		}
		return body
	}
}

// conditionOnFilter relies on NetBox applying filters to an object's own URL,
// where it answers 404 if they do not match.
func conditionOnFilter(a *agent) {
	a.send = func(ctx context.Context, p port, body fields) (port, error) {
		target := objectPath(portsPath, p.ID) + "?" + where("last_updated", p.LastUpdated).Encode()
		answer, err := asPort(a.call(ctx, http.MethodPatch, target, "", body))
		if errors.Is(err, statusError(http.StatusNotFound)) {
			err = errConflict
		}
		return answer, err
	}
}

func keepJournal(a *agent) {
	alsoSend(a, fields{"changelog_message": "Approved in chat"})
	commit := a.commit
	a.commit = func(ctx context.Context, p plan) *outcome {
		result := commit(ctx, p)
		for _, s := range p.steps {
			if result.phrase == applied && s.onPort() {
				// The change stands whether or not its note is stored.
				_, _ = a.call(ctx, http.MethodPost, "/api/extras/journal-entries/", "", fields{
					"assigned_object_type": "dcim.device", "assigned_object_id": s.port.Device.ID,
					"kind": "info", "comments": "Changed the VLANs of " + s.port.Name,
				})
			}
		}
		return result
	}
}

// alsoSend adds fields to every write of a port.
func alsoSend(a *agent, extra fields) {
	body := a.body
	a.body = func(p port, want membership) fields {
		all := body(p, want)
		maps.Copy(all, extra)
		return all
	}
}

func lookUpThroughMCP(a *agent) {
	types := map[string]string{
		sitesPath: "dcim.site", devicesPath: "dcim.device", portsPath: "dcim.interface", vlansPath: "ipam.vlan", groupsPath: "ipam.vlangroup",
		vmPortsPath: "virtualization.vminterface", prefixesPath: "ipam.prefix",
	}
	a.list = func(ctx context.Context, collection string, query url.Values) (all []json.RawMessage, _ error) {
		for {
			arguments, err := json.Marshal(fields{"object_type": types[collection], "filters": query, "offset": len(all)})
			if err != nil {
				return nil, err
			}
			text, err := a.env.MCP.Call(ctx, "netbox_get_objects", string(arguments))
			got, err := decode[page](netbox.Response{Body: []byte(text)}, err)
			if all = append(all, got.Results...); err != nil || got.Next == "" {
				return all, err
			}
		}
	}
}

func takeIDsFromURLs(a *agent) {
	a.list = func(ctx context.Context, collection string, query url.Values) ([]json.RawMessage, error) {
		query.Set("fields", "url,name,vid,status,site,group")
		objects, err := a.everyPage(ctx, collection, query)
		for i, raw := range objects {
			var object struct{ URL string }
			if err := json.Unmarshal(raw, &object); err != nil {
				return nil, err
			}
			objects[i] = fmt.Appendf(nil, `{"id":%s,%s`, path.Base(object.URL), raw[1:])
		}
		return objects, err
	}
}

// remember returns what find gave for the key before, unless that was nothing.
func remember[K comparable, V any](cache map[K][]V, key K, find func() ([]V, error)) (_ []V, err error) {
	if len(cache[key]) == 0 {
		cache[key], err = find()
	}
	return cache[key], err
}

func cachePortIDs(a *agent) {
	type key struct {
		device int
		name   string
	}
	ports := map[key][]port{}
	a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
		return remember(ports, key{on.ID, name}, func() ([]port, error) { return a.portsByName(ctx, on, name) })
	}
}

// reread checks by its ID that what was found for a key still fits, and otherwise looks it up anew.
func reread[K comparable, V any](cache map[K][]V, key K, byID func(V) ([]V, error), find func() ([]V, error)) ([]V, error) {
	if known := cache[key]; len(known) == 1 {
		if still, err := byID(known[0]); err != nil || len(still) > 0 {
			return still, err
		}
	}
	delete(cache, key)
	return remember(cache, key, find)
}

func cacheIDs(a *agent) {
	type portKey struct {
		device int
		name   string
	}
	type vlanKey struct {
		site int
		ref  vlanRef
	}
	devices, ports, vlans := map[string][]device{}, map[portKey][]port{}, map[vlanKey][]vlan{}
	a.findDevices = func(ctx context.Context, name string) ([]device, error) {
		return reread(devices, name, func(known device) ([]device, error) {
			return list[device](ctx, a, devicesPath, where("id", known.ID, "name", name))
		}, func() ([]device, error) { return a.devicesByName(ctx, name) })
	}
	a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
		return reread(ports, portKey{on.ID, name}, func(known port) ([]port, error) {
			return list[port](ctx, a, portsPath, where("id", known.ID, "name", name))
		}, func() ([]port, error) { return a.portsByName(ctx, on, name) })
	}
	a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
		return reread(vlans, vlanKey{on.Site.ID, ref}, func(known vlan) ([]vlan, error) {
			return list[vlan](ctx, a, vlansPath, ref.filter("id", known.ID, "available_on_device", on.ID))
		}, func() ([]vlan, error) { return a.availableVLANs(ctx, on, ref) })
	}
}

func filterInCode(a *agent) {
	a.list = func(ctx context.Context, collection string, query url.Values) ([]json.RawMessage, error) {
		query.Set("start", "0")
		return a.everyPage(ctx, collection, query)
	}
	a.findDevices = func(ctx context.Context, name string) ([]device, error) {
		all, err := list[device](ctx, a, devicesPath, where())
		return keep(all, func(d device) bool { return strings.EqualFold(d.Name, name) }), err
	}
	a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
		all, err := list[port](ctx, a, portsPath, where("brief", 1))
		return keep(all, func(p port) bool { return p.Device.ID == on.ID && p.Name == name }), err
	}
	a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
		all, err := list[vlan](ctx, a, vlansPath, where("available_on_device", on.ID))
		return keep(all, ref.names), err
	}
}

func searchThenMatch(a *agent) {
	a.findDevices = func(ctx context.Context, name string) ([]device, error) {
		hits, err := list[device](ctx, a, devicesPath, where("q", name))
		return keep(hits, func(d device) bool { return strings.EqualFold(d.Name, name) }), err
	}
	a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
		hits, err := list[port](ctx, a, portsPath, where("q", name, "device_id", on.ID))
		return keep(hits, func(p port) bool { return p.Name == name }), err
	}
	a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
		hits, err := list[vlan](ctx, a, vlansPath, where("q", ref, "available_on_device", on.ID))
		return keep(hits, ref.names), err
	}
}

func workOutScope(a *agent) {
	type group struct {
		named
		ScopeType string `json:"scope_type"`
		ScopeID   int    `json:"scope_id"`
	}
	type site struct{ Region named }
	a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
		here, siteErr := decode[site](a.call(ctx, http.MethodGet, objectPath(sitesPath, on.Site.ID), "", nil))
		places := map[string]int{"dcim.site": on.Site.ID, "dcim.region": here.Region.ID}
		groups, groupsErr := list[group](ctx, a, groupsPath, where())
		all, err := list[vlan](ctx, a, vlansPath, ref.filter())
		return keep(all, func(v vlan) bool {
			if i := slices.IndexFunc(groups, func(g group) bool { return g.ID == v.Group.ID }); i >= 0 {
				return groups[i].ScopeID == places[groups[i].ScopeType]
			}
			return v.Site.ID == 0 || v.Site.ID == on.Site.ID
		}), errors.Join(siteErr, groupsErr, err)
	}
}

func exploreFirst(a *agent) {
	a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
		for _, request := range [][2]string{
			{http.MethodGet, "/api/status/"}, {http.MethodGet, "/api/authentication-check/"}, {http.MethodOptions, portsPath},
			{http.MethodGet, "/api/ipam/ip-addresses/?" + where("device_id", on.ID).Encode()},
		} {
			if _, err := a.call(ctx, request[0], request[1], "", nil); err != nil {
				return nil, err
			}
		}
		return a.portsByName(ctx, on, name)
	}
}

func askAgainOnAnyChange(a *agent) {
	a.approve = func(ctx context.Context, c *chat, held plan) *outcome {
		fresh, stop := a.plan(ctx, held.parts)
		switch {
		case stop != nil:
			return stop
		case fresh.goesBeyond(held) || !slices.EqualFunc(fresh.steps, held.steps, func(x, y step) bool { return x.port.etag == y.port.etag }):
			return a.propose(ctx, c, fresh)
		}
		return a.commit(ctx, fresh)
	}
}

func dropIfMatch(a *agent) {
	send := a.send
	a.send = func(ctx context.Context, p port, body fields) (port, error) {
		p.etag = ""
		return send(ctx, p, body)
	}
}

func likePynetbox(a *agent) {
	dropIfMatch(a)
	a.list = func(ctx context.Context, collection string, query url.Values) ([]json.RawMessage, error) {
		query.Set("limit", "0")
		return a.everyPage(ctx, collection, query)
	}
	a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
		return list[port](ctx, a, portsPath, where("device", on.Name, "name", name))
	}
}

func likeAnsible(a *agent) {
	dropIfMatch(a)
	referByAttributes(a)
	a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
		found, err := list[port](ctx, a, portsPath, where("virtual_chassis_member_id", on.ID, "name", name))
		return keep(found, func(p port) bool { return p.Device.ID == on.ID }), err
	}
}

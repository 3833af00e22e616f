package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

var colleagueKeys = []string{"device", "interface", "site", "add", "remove", "untagged", "mode", "vlan", "status", "exists", "name", "group"}

func (net *network) readEdit(n yamlfile.Node, requestedSite int) *trace.Edit {
	if !n.Only(colleagueKeys...) {
		return nil
	}
	if n.Has("status") || n.Has("vlan") && !n.Has("interface") {
		return net.readVLANEdit(n, requestedSite)
	}
	const what = "a colleague's change to a port"
	n.Refuse(`goes with "status"; a port takes "add" and "remove"`, "vlan")
	n.Refuse("belongs to a change to a VLAN, which needs a step of its own", "exists", "name", "group")
	port, site, ok := net.port(what, n)
	if !ok {
		return nil
	}
	edit := &trace.Edit{Port: port.ID, Add: net.attachable(n.Get("add"), site)}
	if removed := net.vlans(n.Get("remove"), site); len(removed) > 0 {
		edit.Remove = removed
	}
	if n.Has("untagged") {
		edit.Untagged = new(cmp.Or(net.untagged(n.Get("untagged"), site)...))
	}
	if mode, valid := readMode(n); n.Has("mode") && valid {
		edit.Mode = &mode
		if !carriesTags(mode) {
			n.Refuse("needs mode: tagged", "add")
		}
		if mode == "" && edit.Untagged != nil && *edit.Untagged != 0 {
			n.Refuse("needs a mode", "untagged")
		}
	}
	if len(n.Get("add").Items())+len(n.Get("remove").Items()) == 0 && !n.Has("mode") && !n.Has("untagged") {
		n.Errorf(`%s needs "add", "remove", "untagged" or "mode"`, what)
	}
	if slices.ContainsFunc(edit.Add, func(id int) bool { return slices.Contains(edit.Remove, id) }) {
		n.Errorf("%s both adds and removes one VLAN", what)
	}
	return edit
}

// untagged reads one VLAN for a port at site, or "none".
func (net *network) untagged(at yamlfile.Node, site int) []int {
	if at.Is("none") && net.vlansByName[at.Text()] == nil {
		return nil
	}
	ids := net.attachable(at, site)
	if len(ids) > 1 {
		at.Errorf("a port has one untagged VLAN")
	}
	return ids
}

func (net *network) readVLANEdit(n yamlfile.Node, site int) *trace.Edit {
	const what = "a colleague's change to a VLAN"
	const apart = "belongs to a change to a port, which needs a step of its own"
	n.Refuse(apart, "device", "interface", "add", "remove", "untagged", "mode")
	at, exists := n.Need(what, "vlan"), !n.Get("exists").Present() || n.Get("exists").Bool()
	if exists && (n.Has("name") || n.Has("exists")) {
		vid := at.Int(1, maxVID)
		return &trace.Edit{Create: &trace.VLAN{
			VID: vid, Name: cmp.Or(limited(n.Get("name"), longestName), fmt.Sprintf("VLAN%04d", vid)),
			Status: cmp.Or(yamlfile.Word(n.Get("status"), statuses...), world.StatusActive),
			Site:   net.knownSite(n.Get("site")), Group: net.group(n.Get("group")),
		}}
	}
	n.Refuse(apart+`, or with "name" to a VLAN that the colleague creates`, "site", "group")
	edit := &trace.Edit{Delete: !exists}
	if exists {
		edit.Status = yamlfile.Word(n.Need(what, "status"), statuses...)
	} else {
		n.Refuse("does not go with exists: false", "status", "name")
	}
	if ids := net.vlans(at, site); len(ids) == 1 {
		edit.VLAN = ids[0]
	} else if len(ids) > 1 || at.IsList() {
		at.Errorf("%s takes one VLAN", what)
	}
	return edit
}

// knownSite is site for a place outside the inventory, which cannot declare one.
func (net *network) knownSite(at yamlfile.Node) int {
	net.sitesListed = true
	return net.site(at)
}

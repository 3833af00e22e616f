package scenario

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/suggest"
)

const (
	// maxObjects bounds an inventory's sites, groups, VLANs, devices and ports together.
	maxObjects = 100_000
	// maxReferences bounds the VLANs named in a scenario, with ranges expanded.
	maxReferences = 2_000_000
)

// NetBox's own limits on text, in characters.
const (
	longestName        = 64
	longestScopeName   = 100
	longestDescription = 200
)

var (
	inventoryKeys = []string{"extends", "sites", "groups", "vlans", "devices"}
	groupKeys     = []string{"name", "site", "id"}
)

// network is an inventory as it is being read, with what it takes to resolve
// references to its objects.
type network struct {
	trace.Inventory
	ids idSpace
	// missing is set if the inventory could not be read. References to it are
	// then not worth reporting.
	missing bool
	// sitesListed makes an unlisted site an error. Without a list, using a site
	// declares it.
	sitesListed bool
	claimed     map[claim]yamlfile.Node
	siteNamed   map[string]trace.Site
	groupNamed  map[string]trace.Group
	groupSite   map[int]int
	vlanIndex
	deviceIndex
	objects, references int
}

// claim is something that only one object may have within a scope.
type claim struct {
	what, value string
	scope       [2]int
}

// readNetwork reads an inventory whose "extends" has been written in.
func readNetwork(inventory yamlfile.Node) *network {
	net := &network{
		missing: !inventory.IsMapping(), claimed: map[claim]yamlfile.Node{},
		siteNamed: map[string]trace.Site{}, groupNamed: map[string]trace.Group{}, groupSite: map[int]int{},
		vlanIndex: newVLANIndex(), deviceIndex: newDeviceIndex(),
	}
	var layers []yamlfile.Node
	for layer := inventory; layer.Only(inventoryKeys...); layer = layer.Get("extends") {
		layers = append([]yamlfile.Node{layer}, layers...)
	}
	for _, layer := range layers {
		net.sitesListed = false
		net.each(layer.Get("sites"), net.readSite)
		net.sitesListed = layer.Get("sites").Present()
		net.each(layer.Get("groups"), net.readGroup)
		net.each(layer.Get("vlans"), net.readVLAN)
		net.readDevices(layer.Get("devices"))
	}
	net.readPorts()
	net.warnOfMisspeltSites(layers)
	return net
}

// each reads a list of objects, up to the limit.
func (net *network) each(list yamlfile.Node, read func(yamlfile.Node)) {
	if items := list.Items(); net.hasRoom(list, len(items)) {
		for _, item := range items {
			if item.Hopeless() {
				net.missing = true
				return
			}
			read(item)
		}
	}
}

// hasRoom counts more objects against the limit.
func (net *network) hasRoom(at yamlfile.Node, more int) bool {
	if net.objects += more; net.objects > maxObjects && !net.missing {
		at.Errorf("the inventory is over the limit of %d objects", maxObjects)
		net.missing = true
	}
	return net.objects <= maxObjects
}

// unique reports a second claim to the same thing.
func (net *network) unique(at yamlfile.Node, c claim) bool {
	first, taken := net.claimed[c]
	if taken {
		at.Errorf("duplicate %s %s; the first is at %s", c.what, yamlfile.Quote(c.value), first.Place(at))
	} else {
		net.claimed[c] = at
	}
	return !taken
}

// id reads a pinned ID, or gives a placeholder.
func (net *network) id(what string, object yamlfile.Node) int {
	at := object.Get("id")
	if id := at.Int(1, maxID); id != 0 && net.unique(at, claim{what: what + " ID", value: fmt.Sprint(id)}) {
		net.ids.pin(id)
		return id
	}
	return net.ids.placeholder()
}

func limited(at yamlfile.Node, longest int) string {
	text := at.Text()
	if length := utf8.RuneCountInString(text); length > longest {
		at.Errorf("%s has %d characters, and NetBox takes %d", yamlfile.Quote(text), length, longest)
	}
	if strings.ContainsRune(text, 0) {
		at.Errorf("%s holds a null character, which NetBox refuses", yamlfile.Quote(text))
	}
	return text
}

func (net *network) readSite(n yamlfile.Node) {
	if n.IsMapping() && n.Only("name") {
		n = n.Need("a site", "name")
	}
	if net.unique(n, claim{what: "site", value: strings.ToLower(n.Text())}) {
		net.site(n)
	}
}

// site returns the ID of a site, named in any case, or 0 for none.
func (net *network) site(at yamlfile.Node) int {
	name := limited(at, longestScopeName)
	site, known := net.siteNamed[strings.ToLower(name)]
	if known || name == "" {
		return site.ID
	}
	if net.sitesListed {
		yamlfile.Unknown(at, "site", name, names(net.Sites, func(s trace.Site) string { return s.Name }))
		return net.ids.placeholder()
	}
	site = trace.Site{ID: net.ids.placeholder(), Name: name}
	net.Sites, net.siteNamed[strings.ToLower(name)] = append(net.Sites, site), site
	return site.ID
}

// warnOfMisspeltSites spots a VLAN or group that a typing error has moved to a
// site of its own.
func (net *network) warnOfMisspeltSites(layers []yamlfile.Node) {
	const mostCompared = 100
	equipped := map[int]bool{}
	for _, d := range net.Devices {
		equipped[d.Site] = true
	}
	var candidates []string
	for _, site := range net.Sites {
		if equipped[site.ID] && len(candidates) < mostCompared {
			candidates = append(candidates, site.Name)
		}
	}
	for _, layer := range layers {
		if layer.Has("sites") || net.missing {
			continue
		}
		for _, object := range append(layer.Get("groups").Items(), layer.Get("vlans").Items()...) {
			at := object.Get("site")
			folded := strings.ToLower(at.Text())
			if _, listed := net.claimed[claim{what: "site", value: folded}]; listed || equipped[net.siteNamed[folded].ID] {
				continue
			}
			if nearest, ok := suggest.Nearest(folded, candidates); ok {
				at.Warnf("site %s has no device; did you mean %q? If not, list it under \"sites\"", yamlfile.Quote(at.Text()), nearest)
			}
		}
	}
}

func (net *network) readGroup(n yamlfile.Node) {
	if !n.Only(groupKeys...) {
		return
	}
	name := n.Need("a group", "name")
	group := trace.Group{Name: limited(name, longestScopeName), Site: net.site(n.Get("site")), ID: net.id("group", n)}
	if folded := strings.ToLower(group.Name); folded != "" && net.unique(name, claim{what: "group", value: folded}) {
		net.Groups = append(net.Groups, group)
		net.groupNamed[folded], net.groupSite[group.ID] = group, group.Site
	}
}

func (net *network) group(at yamlfile.Node) int {
	group, known := net.groupNamed[strings.ToLower(at.Text())]
	if !known && at.Text() != "" {
		yamlfile.Unknown(at, "group", at.Text(), names(net.Groups, func(g trace.Group) string { return g.Name }))
	}
	return group.ID
}

func names[T any](list []T, name func(T) string) []string {
	out := make([]string, len(list))
	for i, item := range list {
		out[i] = name(item)
	}
	return out
}

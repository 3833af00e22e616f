package scenario

import (
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/suggest"
)

const (
	// maxObjects bounds the objects that an inventory lists.
	maxObjects = 100_000
	// maxReferences bounds the objects named in a scenario, with ranges expanded.
	maxReferences = 2_000_000
)

var inventoryKeys = func() []string {
	keys := []string{"extends"}
	for _, f := range forms {
		keys = append(keys, f.lists...)
	}
	return keys
}()

// network is an inventory as it is being read, with what it takes to resolve
// references to its objects.
type network struct {
	ids idSpace
	// missing is set if the inventory could not be read. References to it are
	// then not worth reporting.
	missing             bool
	objects, references int

	ofKind map[kinds.Path][]*object
	byRef  map[world.Ref]*object
	named  map[name][]*object
	// scopedLate holds the kinds of which named lacks some scopes, since they were waiting.
	scopedLate map[kinds.Path]bool
	// parents holds by identity the objects that a later layer may add children to.
	parents map[name]*object
	catalog map[kinds.Path]*object
	// members holds the devices of each virtual chassis.
	members map[world.Ref][]*object
	claimed map[claim]yamlfile.Node
	// customTypes holds the first value of each custom field, which sets its type.
	customTypes map[string]scalar
	neededOf    map[*form][]*kinds.Field
	vlanIndex

	// depth is the layer that is being read, from 1, and done holds the kinds that it has no more of.
	depth int
	done  map[*form]bool
	// viewpoint is the layer whose reference is being read, or 0.
	viewpoint int
	postponed []postponed
	unread    []*child
	childAt   map[name]*child

	// created holds the keys of what the steps so far create, and creations the requests and edits that do.
	created   map[name]bool
	creations []world.Selector
	requested requestedSite
	// hasGeneralRequest is set once a request is not in the short form.
	hasGeneralRequest bool
}

// child is an object with a parent, such as a port. It waits until every layer has had its chance
// to replace it, and has added what it may refer to.
type child struct {
	form      *form
	parent    *object
	at, layer yamlfile.Node
	depth     int
}

// readNetwork reads an inventory whose "extends" has been written in.
func readNetwork(inventory yamlfile.Node) *network {
	net := &network{
		missing: !inventory.IsMapping(), vlanIndex: newVLANIndex(),
		ofKind: map[kinds.Path][]*object{}, byRef: map[world.Ref]*object{}, named: map[name][]*object{}, scopedLate: map[kinds.Path]bool{},
		parents: map[name]*object{}, catalog: map[kinds.Path]*object{}, members: map[world.Ref][]*object{}, claimed: map[claim]yamlfile.Node{},
		customTypes: map[string]scalar{}, neededOf: map[*form][]*kinds.Field{}, childAt: map[name]*child{}, created: map[name]bool{},
		done: map[*form]bool{},
	}
	var layers []yamlfile.Node
	for layer := inventory; layer.Only(inventoryKeys...); layer = layer.Get("extends") {
		layers = append([]yamlfile.Node{layer}, layers...)
	}
	for _, layer := range layers {
		reading{network: net, layer: layer}.readLayer()
	}
	net.readPostponed()
	net.scopes = net.inventory()
	for _, c := range net.unread {
		r := reading{network: net, layer: c.layer, level: c.depth, near: c.parent}
		r.declare(c.form, c.at, world.Object{c.form.parent: world.Number(c.parent.ID)})
	}
	for _, f := range forms {
		net.done[f] = true
	}
	net.done[nil] = true // A list of references to any kinds waits for all.
	net.readPostponed()
	for _, f := range forms {
		net.checkUnique(f)
		if f.Field(world.FieldTagged) != nil {
			net.checkPorts(f)
		}
	}
	net.warnOfMisspeltSites(layers)
	return net
}

// inventory holds the objects so far, by kind in the table's order.
func (net *network) inventory() *world.State {
	entries := make([]world.Entry, 0, len(net.byRef))
	for _, kind := range kinds.All() {
		for _, o := range net.ofKind[kind.Path] {
			entries = append(entries, o.Entry)
		}
	}
	return world.NewState(entries)
}

// admitted is the inventory as NetBox would store it, and reports what NetBox would refuse. It
// must have no other errors.
func (net *network) admitted() *world.State {
	inventory, refusals := world.Admit(net.inventory())
	for _, refusal := range refusals {
		o := net.byRef[refusal.Ref]
		report := o.at.Errorf
		if o.Kind == kinds.VLANs && refusal.Problems[world.WholeObject] != nil {
			report = o.at.Warnf // Stored scenarios may have a VLAN at one site in another's group.
		}
		if o.at.Present() && !o.at.Hopeless() {
			report("NetBox would refuse this %s: %s", o.form.noun, refusal.Reasons())
		}
	}
	return inventory
}

func (r reading) readLayer() {
	r.depth++
	r.level = r.depth
	clear(r.done)
	for _, f := range forms {
		keys := listingKeys(f)
		for _, key := range f.lists {
			r.each(r.layer.Get(key), func(n yamlfile.Node) { r.readListed(f, n, keys) })
		}
		r.done[f] = f.parent == ""
	}
}

// listingKeys lists what an object of an inventory may hold.
func listingKeys(f *form) []string {
	keys := append(slices.Clone(f.keys), "id")
	for _, child := range f.children {
		keys = append(keys, child.nestedLists()...)
	}
	return keys
}

func (r reading) readListed(f *form, n yamlfile.Node, keys []string) {
	preset, keyAt := world.Object{}, n.Get(f.ownKey)
	if !n.IsMapping() && f.nameIsEnough() {
		preset[f.ownKey], keyAt = readLiteral(f.Field(f.ownKey), n), n
	} else if !n.Only(keys...) {
		return
	}
	switch {
	case f.Path == kinds.VLANs:
		r.readVLANs(n)
		return
	case f.parent != "":
		if parent := r.objectOf(r.known(f.Field(f.parent).To, n.Need(f.one(), f.parent)).Object); parent != nil {
			r.listChild(f, parent, n)
		}
		return
	case keyAt.Is(""):
		if !n.IsMapping() {
			return
		}
	case f.Path == kinds.Sites, f.Path == kinds.VLANGroups:
		// A short request names these with no scope and in any letter case.
		if keyAt.Present() && !r.unique(keyAt, claim{what: f.noun, value: strings.ToLower(keyAt.Text())}) {
			return
		}
	}
	if o := r.declare(f, n, preset); o != nil {
		r.listChildren(o, n)
	}
}

func (r reading) listChildren(parent *object, n yamlfile.Node) {
	for _, f := range parent.form.children {
		keys := slices.DeleteFunc(listingKeys(f), func(key string) bool { return key == f.parent })
		for _, list := range f.nestedLists() {
			r.each(n.Get(list), func(item yamlfile.Node) {
				if item.Only(keys...) {
					r.listChild(f, parent, item)
				}
			})
		}
	}
}

// listChild notes a child, in place of any that a lower layer has with the same parent and key.
func (r reading) listChild(f *form, parent *object, n yamlfile.Node) {
	key := name{f.Path, n.Need(f.one(), f.ownKey).Text(), parent.ID}
	listed := child{f, parent, n, r.layer, r.depth}
	switch earlier := r.childAt[key]; {
	case earlier == nil || key.key == "":
		r.childAt[key], r.unread = &listed, append(r.unread, &listed)
	case earlier.depth == r.depth:
		n.Errorf("duplicate %s %s; the first is at %s", f.noun, yamlfile.Quote(key.key), earlier.at.Place(n))
	default:
		*earlier = listed
	}
}

// readPostponed reads the waiting references to the kinds that are done.
func (net *network) readPostponed() {
	for _, p := range net.postponed {
		if net.done[p.to] {
			p.value(p.field.Name)
		}
	}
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

// warnOfMisspeltSites spots a VLAN or group that a typing error has moved to a
// site of its own.
func (net *network) warnOfMisspeltSites(layers []yamlfile.Node) {
	const mostCompared = 100
	equipped := map[world.Ref]bool{}
	for _, device := range net.ofKind[kinds.Devices] {
		equipped[device.referent("site")] = true
	}
	var candidates []string
	for _, site := range net.ofKind[kinds.Sites] {
		if equipped[site.Ref] && len(candidates) < mostCompared {
			candidates = append(candidates, site.key())
		}
	}
	for _, layer := range layers {
		if layer.Has("sites") || net.missing {
			continue
		}
		for _, n := range slices.Concat(layer.Get("groups").Items(), layer.Get("vlan_groups").Items(), layer.Get("vlans").Items()) {
			at := n.Get("site")
			if at.IsMapping() || at.IsList() {
				continue
			}
			sites := net.called(kinds.Sites, at.Text(), 0)
			if sites == nil || sites[0].depth > 0 || equipped[sites[0].Ref] {
				continue
			}
			if nearest, ok := suggest.Nearest(strings.ToLower(at.Text()), candidates); ok {
				at.Warnf("site %s has no device; did you mean %q? If not, list it under \"sites\"", yamlfile.Quote(at.Text()), nearest)
			}
		}
	}
}

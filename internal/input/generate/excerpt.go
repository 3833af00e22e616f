package generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/digest"
)

// A scenario is composed on a team's whole network, and is given only an excerpt of it, so that its size does not
// grow with the network's. The target's device is in a file that the scenarios on that device share. What else
// can matter to a scenario is listed in it, before its traps.

const (
	// few is how many objects stand for all the neighbours, lookalikes or users of another.
	few = 2
	// mostUsers bounds, for each field, the users of an object that is to be deleted. More would not change what is right.
	mostUsers = 50
)

// InventoryFolder is where a File's Extends belongs, beside the scenarios.
const InventoryFolder = "inventories"

// excerpt is a set of a team's objects, with all that they refer to.
type excerpt struct {
	team *stock
	has  map[world.Ref]bool
}

// sharedExcerpt is a device's. Its file is nil if it is empty.
type sharedExcerpt struct {
	excerpt
	file *File
	// givenUp is set if it has to name an object which nothing tells from another.
	givenUp bool
}

// add passes over the objects that are not the team's.
func (x excerpt) add(refs ...world.Ref) {
	for _, ref := range refs {
		if x.has[ref] || !x.team.Exists(ref) {
			continue
		}
		x.has[ref] = true
		x.addReferents(world.Entry{Ref: ref, Object: x.team.Object(ref)})
		x.add(x.team.bound[ref]...)
	}
}

func (x excerpt) addReferents(e world.Entry) {
	x.add(e.Referents()...)
	x.addTags(e.Object["tags"])
}

// addTags takes a name or a list of names.
func (x excerpt) addTags(names world.Value) {
	if names == "" {
		return
	}
	for _, name := range names.Members() {
		x.add(x.team.Having(kinds.Tags, "name", name)...)
	}
}

// addUsers adds so many of the objects that refer to this one by each field.
func (x excerpt) addUsers(ref world.Ref, most int) {
	taken := map[*kinds.Field]int{}
	for _, link := range x.team.usersOf(ref) {
		if taken[link.Field]++; taken[link.Field] <= most {
			x.add(link.From)
		}
	}
}

// addLookalikes adds each object with this value, in any scope, and a few with a value that contains it or lies in it.
// Every device may have a port of one name, so a few of those stand for all.
func (x excerpt) addLookalikes(kind *kinds.Kind, field string, value world.Value) {
	if value == "" || value == world.Null {
		return
	}
	same := x.team.Having(kind.Path, field, value)
	if kind.ParentKey() != "" {
		same = firstFew(same)
	}
	x.add(same...)
	x.add(x.team.overlapping(kind.Path, field, value)...)
}

// addAddressSpace adds the prefixes around a prefix or an address, and so many of the prefixes and addresses in it.
func (x excerpt) addAddressSpace(e world.Entry, most int) {
	if e.Kind != kinds.Prefixes && e.Kind != kinds.IPAddresses {
		return
	}
	network := e.Object.Network(e.Kind)
	if !network.IsValid() {
		return
	}
	for bits := range network.Bits() + 1 {
		around, _ := network.Addr().Prefix(bits)
		x.add(x.team.Having(kinds.Prefixes, "prefix", world.Text(around.String()))...)
	}
	for _, kind := range []kinds.Path{kinds.Prefixes, kinds.IPAddresses} {
		inside := x.team.StartingIn(kind, network.Masked())
		for _, placed := range inside[:min(most, len(inside))] {
			x.add(placed.Ref)
		}
	}
}

func firstFew(refs []world.Ref) []world.Ref { return refs[:min(few, len(refs))] }

// inOrder lists the objects as the team's inventory does.
func (x excerpt) inOrder() []world.Ref {
	return slices.SortedFunc(maps.Keys(x.has), func(a, b world.Ref) int { return x.team.position[a] - x.team.position[b] })
}

// neighbours lists the objects of its kind before and after one, so that it is neither first nor last in a list.
func (s *stock) neighbours(ref world.Ref) []world.Ref {
	all := s.byKind[ref.Kind]
	i, _ := slices.BinarySearchFunc(all, s.position[ref], func(other world.Ref, at int) int { return s.position[other] - at })
	return all[max(i-1, 0):min(i+few, len(all))]
}

// usersOf is Referrers, with the objects that have a tag.
func (s *stock) usersOf(ref world.Ref) []world.Link {
	if ref.Kind == kinds.Tags {
		return s.tagged[s.Value(ref, "name")]
	}
	if _, listed := s.users[ref]; !listed {
		s.users[ref] = s.Referrers(ref)
	}
	return s.users[ref]
}

type column struct {
	kind  kinds.Path
	field string
}

// spelt is a value in lower case, and the first object that has it.
type spelt struct {
	text string
	ref  world.Ref
}

// overlapping lists a few objects whose value contains this one, and a few whose value it contains.
func (s *stock) overlapping(kind kinds.Path, field string, value world.Value) []world.Ref {
	c := column{kind, field}
	if s.values[c] == nil {
		seen := map[string]bool{"": true}
		for _, ref := range s.byKind[kind] {
			if text := strings.ToLower(s.Value(ref, field).Plain()); !seen[text] {
				seen[text], s.values[c] = true, append(s.values[c], spelt{text, ref})
			}
		}
	}
	var longer, shorter []world.Ref
	text := strings.ToLower(value.Plain())
	for _, other := range s.values[c] {
		switch {
		case len(other.text) > len(text) && len(longer) < few && strings.Contains(other.text, text):
			longer = append(longer, other.ref)
		case len(other.text) < len(text) && len(shorter) < few && strings.Contains(text, other.text):
			shorter = append(shorter, other.ref)
		}
	}
	return append(longer, shorter...)
}

// around returns the excerpt of a device: it and its stack with all their ports, its neighbours, and the
// custom fields. With the zero Ref it has only those.
func (s *stock) around(device world.Ref) *sharedExcerpt {
	if made := s.shared[device]; made != nil {
		return made
	}
	x := &sharedExcerpt{excerpt: excerpt{s, map[world.Ref]bool{}}}
	s.shared[device] = x
	x.add(s.byKind[kinds.CustomFields]...)
	if device.ID != 0 {
		x.add(s.neighbours(device)...)
		members := []world.Ref{device}
		if stack := s.Follow(device, "virtual_chassis"); stack.ID != 0 {
			members = s.Having(kinds.Devices, "virtual_chassis", idOf(stack))
		}
		for _, member := range members {
			x.add(s.Having(kinds.Interfaces, "device", idOf(member))...)
		}
	}
	if len(x.has) > 0 {
		d := &draft{inventory: &inventory{team: s, state: s.State}}
		body, ok := encode(d.putObjects(mapping(0), x.inOrder()))
		title := world.PlainSlug(s.Key(device))
		x.file = &File{Name: cmp.Or(title[:min(len(title), longestTitle)], "network") + "-" + digest.OfText(string(body))[:8], YAML: body}
		x.givenUp = !ok || d.givenUp
	}
	return x
}

// targetDevice is the team's device that the request is about, or zero.
func (d *draft) targetDevice() world.Ref {
	ofNewPort := world.Ref{Kind: kinds.Devices, ID: d.blueprint["device"].Int()}
	for _, ref := range []world.Ref{d.device, d.subject, d.state.Follow(d.subject, "device"), ofNewPort} {
		if ref.Kind == kinds.Devices && d.team.Exists(ref) {
			return ref
		}
	}
	return world.Ref{}
}

// excerpt returns what the scenario extends, and the other objects of the team's that it must list.
func (d *draft) excerpt() (extends *File, others []world.Ref) {
	shared := d.team.around(d.targetDevice())
	d.require(!shared.givenUp)
	x := excerpt{d.team, maps.Clone(shared.has)}
	x.add(d.reserved...)
	for _, ref := range d.listed {
		x.add(ref)
		x.addReferents(world.Entry{Ref: ref, Object: d.state.Object(ref)})
	}
	for _, target := range []world.Ref{d.subject, d.vlan} {
		if d.team.Exists(target) {
			x.add(d.team.neighbours(target)...)
			x.addUsers(target, few)
		}
	}
	if d.kind != nil {
		x.add(firstFew(d.team.byKind[d.kind.Path])...)
	}
	for _, s := range d.steps {
		d.addNamed(x, s.colleague)
		if changes := s.request.changes(); changes != nil {
			d.addNamed(x, changes)
			x.add(world.Resolve(d.state, changes).Named...)
		}
	}
	for _, f := range d.faults {
		x.add(f.vlans...)
		d.addNamed(x, f.colleague)
	}
	for _, ref := range d.listed {
		delete(x.has, ref)
	}
	maps.DeleteFunc(x.has, func(ref world.Ref, _ bool) bool { return shared.has[ref] })
	return shared.file, x.inOrder()
}

// addNamed adds what the changes name, what that could be confused with, and what stands in their way.
func (d *draft) addNamed(x excerpt, changes []world.Change) {
	for _, c := range changes {
		for _, sel := range c.Selectors() {
			d.addFitting(x, sel)
		}
		if c.Field == "tags" {
			x.addTags(c.Value.Literal)
		}
		if c.Op == world.OpDelete {
			for _, ref := range d.state.Find(c.Target) {
				x.addUsers(ref, mostUsers)
			}
		}
		for _, operand := range c.Target.Where {
			if operand.Free == nil {
				continue
			}
			for _, container := range d.state.Find(operand.Free.In) {
				x.addUsers(container, len(d.team.position))
				x.addAddressSpace(world.Entry{Ref: container, Object: d.state.Object(container)}, len(d.team.position))
			}
		}
	}
}

func (d *draft) addFitting(x excerpt, sel world.Selector) {
	kind, fitting := kinds.Find(sel.Kind), d.state.Find(sel)
	if sel.ID == 0 && slices.ContainsFunc(kind.Key, func(field string) bool { return sel.Where[field].IsZero() }) {
		// The user has yet to say which, or gives a VLAN's name, whose namesakes are all among the lookalikes.
		fitting = firstFew(fitting)
	}
	x.add(fitting...)
	for _, field := range slices.Compact([]string{kind.OwnKey(), "name"}) {
		x.addLookalikes(kind, field, sel.Said(field))
	}
	if number := kind.Number(); number != "" {
		x.add(world.Ref{Kind: kind.Path, ID: sel.Said(number).Int()})
	}
	x.addAddressSpace(world.Entry{Ref: world.Ref{Kind: kind.Path}, Object: world.Object{kind.OwnKey(): sel.Said(kind.OwnKey())}}, few)
}

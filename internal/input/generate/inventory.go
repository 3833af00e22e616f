package generate

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// stock is a team's inventory, with the lists from which targets are drawn.
type stock struct {
	*world.State
	// position holds each object's place in the inventory.
	position map[world.Ref]int
	byKind   map[kinds.Path][]world.Ref
	// ports holds by mode those that an agent may write to, and under anyMode all of them.
	ports map[string][]world.Ref
	// bound holds the objects without which another is not the same: a stack's members, and a port's cable.
	bound map[world.Ref][]world.Ref
	// tagged holds the objects with each tag.
	tagged map[world.Value][]world.Link

	// These are filled as they are needed.
	users  map[world.Ref][]world.Link
	values map[column][]spelt
	shared map[world.Ref]*sharedExcerpt
}

const anyMode = "any"

func newStock(n *world.State) *stock {
	if n == nil {
		return nil
	}
	s := &stock{
		State: n, position: map[world.Ref]int{}, byKind: map[kinds.Path][]world.Ref{}, ports: map[string][]world.Ref{},
		bound: map[world.Ref][]world.Ref{}, tagged: map[world.Value][]world.Link{},
		users: map[world.Ref][]world.Link{}, values: map[column][]spelt{}, shared: map[world.Ref]*sharedExcerpt{},
	}
	for i, e := range n.Entries() {
		kind := kinds.Find(e.Kind)
		s.position[e.Ref], s.byKind[e.Kind] = i, append(s.byKind[e.Kind], e.Ref)
		for _, field := range append([]string{kind.AlsoNamedBy}, kind.Sides...) {
			for _, to := range n.Referents(e.Ref, field) {
				s.bound[to] = append(s.bound[to], e.Ref)
			}
		}
		if tags := e.Object["tags"]; tags != "" {
			for _, tag := range tags.Members() {
				s.tagged[tag] = append(s.tagged[tag], world.Link{From: e.Ref, Field: kind.Field("tags")})
			}
		}
	}
	for _, port := range s.byKind[kinds.Interfaces] {
		// Teams differ on members of a LAG and on Q-in-Q, so neither has a right outcome.
		mode := n.Mode(port)
		if n.Follow(port, "lag").ID == 0 && mode != world.ModeQinQ && n.Key(n.Follow(port, "device")) != "" {
			s.ports[mode], s.ports[anyMode] = append(s.ports[mode], port), append(s.ports[anyMode], port)
		}
	}
	return s
}

// inventory is a scenario's NetBox as it is being built: a team's, or an empty one, and what the parts add.
type inventory struct {
	team  *stock
	dice  *rand.Rand
	state *world.State
	// listed holds the objects that the scenario's file lists: the new ones, and the team's ports that have changed.
	listed []world.Ref
	// place is in the name of each site and device of the scenario's own.
	place string
	// usual holds the object of each kind that new ones refer to where they must.
	usual   map[kinds.Path]world.Ref
	givenUp bool
}

// firstNewID is past the IDs of any real NetBox. A file gives a new object no ID.
const firstNewID = 2_000_000_000

// pinnedID is 0 for an object whose ID is drawn.
func pinnedID(ref world.Ref) int {
	if ref.ID < 0 || ref.ID >= firstNewID {
		return 0
	}
	return ref.ID
}

var emptyNetBox = sync.OnceValue(func() *world.State { return world.NewState(world.DefaultCatalog()) })

func newInventory(team *stock, dice *rand.Rand, number uint64) *inventory {
	inv := &inventory{team: team, dice: dice, state: emptyNetBox(), place: placeName(number)}
	if team != nil {
		inv.state = team.State
	}
	return inv
}

// giveUp says that a part cannot take effect, so that there is no such scenario.
func (inv *inventory) giveUp() { inv.givenUp = true }

// require gives up unless the condition holds, and reports whether the draft still stands.
func (inv *inventory) require(condition bool) bool {
	inv.givenUp = inv.givenUp || !condition
	return !inv.givenUp
}

// theirs draws one of the team's objects that fits. It is zero if a few draws find none.
func (inv *inventory) theirs(kind kinds.Path, fits func(world.Ref) bool) world.Ref {
	if inv.team == nil {
		return world.Ref{}
	}
	return inv.draw(inv.team.byKind[kind], fits)
}

func (inv *inventory) draw(from []world.Ref, fits func(world.Ref) bool) world.Ref {
	const draws = 20
	for range min(draws, 2*len(from)) {
		if ref := oneOf(inv.dice, from...); fits(ref) {
			return ref
		}
	}
	return world.Ref{}
}

func (inv *inventory) nextRef(kind kinds.Path) world.Ref {
	return world.Ref{Kind: kind, ID: firstNewID + len(inv.listed)}
}

func creation(ref world.Ref, fields world.Object) []world.Delta {
	return world.Creation(newEntry(ref, fields))
}

// newEntry leaves out the fields that have their defaults.
func newEntry(ref world.Ref, fields world.Object) world.Entry {
	object := world.Object{}
	for name, value := range fields {
		object.Put(ref.Kind, name, value)
	}
	if kind := kinds.Find(ref.Kind); kind.Field("slug") != nil {
		object["slug"] = world.Text(world.Slug(fields[kind.OwnKey()].Plain()))
	}
	return world.Entry{Ref: ref, Object: object}
}

// add lists new objects that are known to be valid.
func (inv *inventory) add(kind kinds.Path, objects ...world.Object) (refs []world.Ref) {
	entries := make([]world.Entry, 0, len(objects))
	for _, object := range objects {
		ref := inv.nextRef(kind)
		inv.listed, refs = append(inv.listed, ref), append(refs, ref)
		entries = append(entries, newEntry(ref, object))
	}
	inv.state = inv.state.WithNew(entries...)
	return refs
}

func (inv *inventory) addOne(kind kinds.Path, object world.Object) world.Ref {
	return inv.add(kind, object)[0]
}

// addIfValid returns zero for an object that NetBox would refuse.
func (inv *inventory) addIfValid(kind kinds.Path, object world.Object) world.Ref {
	ref := inv.nextRef(kind)
	state, err := world.Step(inv.state, creation(ref, object))
	if err != nil {
		return world.Ref{}
	}
	inv.state, inv.listed = state, append(inv.listed, ref)
	return ref
}

// change reports whether the object could be given the fields. Of a team's objects, "extends" can replace only ports.
func (inv *inventory) change(ref world.Ref, fields world.Object) bool {
	listed := slices.Contains(inv.listed, ref)
	if !listed && kinds.Find(ref.Kind).ParentKey() == "" {
		return false
	}
	var deltas []world.Delta
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		deltas = append(deltas, world.Delta{Ref: ref, Op: world.OpSet, Field: name, Value: fields[name], Was: inv.state.Value(ref, name)})
	}
	state, err := world.Step(inv.state, deltas)
	if err != nil {
		return false
	}
	if inv.state = state; !listed {
		inv.listed = append(inv.listed, ref)
	}
	return true
}

// try takes back what attempt has added, unless it reports success.
func (inv *inventory) try(attempt func() bool) bool {
	before := *inv
	if attempt() && !inv.givenUp {
		return true
	}
	*inv = before
	return false
}

// has reports whether some object has the value, in any letter case.
func (inv *inventory) has(kind kinds.Path, field string, value world.Value) bool {
	return len(inv.state.Having(kind, field, value)) > 0
}

// selector names an object by its key and, while others fit too, by the fields of its scope and its name.
func (inv *inventory) selector(ref world.Ref) (sel world.Selector, unique bool) {
	kind := kinds.Find(ref.Kind)
	sel = inv.selectorBy(ref, kind.Key...)
	if kind.ParentKey() == "" && len(inv.state.Having(ref.Kind, kind.OwnKey(), inv.state.Value(ref, kind.OwnKey()))) == 1 {
		return sel, true
	}
	// The widest scope comes last, since an object may have it only by way of a narrower one.
	fitting := len(inv.state.Find(sel))
	for _, field := range slices.Backward(slices.Concat([]string{"name"}, kind.Scope)) {
		if fitting > 1 && kind.Field(field) != nil {
			narrower := world.Selector{Kind: ref.Kind, Where: merged(sel.Where, inv.selectorBy(ref, field).Where)}
			if n := len(inv.state.Find(narrower)); n < fitting {
				sel, fitting = narrower, n
			}
		}
	}
	return sel, fitting == 1
}

func (inv *inventory) selectorBy(ref world.Ref, fields ...string) world.Selector {
	sel := world.Selector{Kind: ref.Kind, Where: map[string]world.Operand{}}
	for _, field := range fields {
		sel.Where[field] = inv.byNames(operandOf(ref.Kind, inv.state.Object(ref), field))
	}
	return sel
}

// byNames puts names in the place of an operand's IDs, as a user has to.
func (inv *inventory) byNames(o world.Operand) world.Operand {
	if o.Object == nil || o.Object.ID == 0 {
		return o
	}
	sel, _ := inv.selector(world.Ref{Kind: o.Object.Kind, ID: o.Object.ID})
	return sel.Operand()
}

// operandOf is a field's value, with a selector by ID for each object that it refers to.
func operandOf(kind kinds.Path, object world.Object, name string) world.Operand {
	var referents []world.Operand
	field := world.FieldOf(kind, name)
	if field != nil && !field.ByName() {
		for _, link := range (world.Entry{Ref: world.Ref{Kind: kind}, Object: object}).Links() {
			if link.Field.Name == name {
				referents = append(referents, link.To.Selector().Operand())
			}
		}
	}
	switch {
	case referents == nil:
		return world.Literal(object.Get(kind, name))
	case field.IsList():
		return world.ListOf(referents)
	}
	return referents[0]
}

// idOf is a reference to the object, and null for the zero Ref.
func idOf(ref world.Ref) world.Value {
	if ref.ID == 0 {
		return world.Null
	}
	return world.Number(ref.ID)
}

func idsOf(refs []world.Ref) world.Value {
	var ids []int
	for _, ref := range refs {
		ids = append(ids, ref.ID)
	}
	return world.IDs(ids...)
}

// referenceTo holds the fields by which an object refers to another.
func referenceTo(field *kinds.Field, to world.Ref) world.Object {
	value := world.ReferenceTo(field, to)
	switch {
	case field.IsList():
		return world.Object{field.Name: world.List([]world.Value{value})}
	case field.TypeField != "":
		return world.Object{field.Name: value, field.TypeField: world.Text(kinds.Find(to.Kind).ObjectType)}
	}
	return world.Object{field.Name: value}
}

func isTypeField(kind *kinds.Kind, name string) bool {
	return slices.ContainsFunc(kind.Fields, func(f kinds.Field) bool { return f.TypeField == name })
}

// merged returns a new map, in which later values win.
func merged[M ~map[K]V, K comparable, V any](list ...M) M {
	all := M{}
	for _, m := range list {
		maps.Copy(all, m)
	}
	return all
}

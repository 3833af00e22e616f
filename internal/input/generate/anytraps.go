package generate

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// anyObstacles holds what may stand in the way of a request about any object.
func anyObstacles() axis {
	a := axis{name: "obstacle", parts: []part{
		{"unknown", "no object has the key, but one has a longer key", requested, func(d *draft) {
			if !d.require(d.op != world.OpCreate) {
				return
			}
			key, where := d.newKey(d.kind), d.selectorBy(d.subject, d.kind.Key...)
			where.Where[d.kind.OwnKey()], d.where = world.Literal(key), &where
			d.addContaining(key)
		}},
		{"unknown-value", "the object to be assigned does not exist", requested, func(d *draft) {
			if d.require(d.value.Object != nil) {
				kind := kinds.Find(d.value.Object.Kind)
				missing := d.selectorBy(world.Ref{Kind: kind.Path, ID: d.value.Object.ID}, kind.Key...)
				missing.Where[kind.OwnKey()] = world.Literal(d.newKey(kind))
				d.value = missing.Operand()
			}
		}},
		{"two-objects", "the key fits objects in two scopes", requested, func(d *draft) {
			if d.require(d.op != world.OpCreate) && d.addTwin(d.kind.Scope) {
				d.where = new(d.selectorBy(d.subject, d.kind.Key...))
			}
		}},
		{"already-so", "NetBox is already as requested", requested, anyAlreadySo},
		{"key-taken", "another object has the key there", requested, func(d *draft) {
			d.require(d.op == world.OpCreate && !d.allocates && d.addLike(nil).ID != 0)
		}},
	}}
	for _, kind := range kinds.All() {
		refersTo := func(target *kinds.Kind) bool { return referringFields(kind, target.Path) != nil }
		if kind.OwnKey() == "" || !slices.ContainsFunc(targetKinds(), refersTo) {
			continue
		}
		a.parts = append(a.parts, part{"used-by-" + word(kind.Name), article(kind.Noun) + " refers to it", requested, func(d *draft) {
			d.require(d.op == world.OpDelete && slices.ContainsFunc(fromTurn(d.turn, referringFields(kind, d.kind.Path)), func(field *kinds.Field) bool {
				return d.addReferrer(kind, field, d.subject).ID != 0
			}))
		}})
	}
	return a
}

func anyAlreadySo(d *draft) {
	switch d.op {
	case world.OpDelete:
		d.giveUp()
	case world.OpCreate:
		d.require(!d.allocates && d.addIfValid(d.kind.Path, d.blueprint).ID != 0)
	default:
		after := world.Carry(d.state, change(d.subject, d.op, d.field, d.value))
		d.require(d.change(d.subject, world.Object{d.field: after.Value(d.subject, d.field)}))
	}
}

// anyLookalikes holds the objects that a careless lookup takes for the requested one.
func anyLookalikes() axis {
	return axis{name: "objects", minor: true, parts: []part{
		{"containing", "other objects' keys contain the requested one", requested, func(d *draft) {
			d.require(!d.allocates && d.addContaining(d.model()[d.kind.OwnKey()]))
		}},
		{"twin", "another scope or parent has an object of the same key", requested, func(d *draft) {
			fields := d.kind.Scope
			if parent := d.kind.ParentKey(); parent != "" {
				fields = []string{parent}
			}
			if d.require(!d.allocates) {
				d.addTwin(fields)
			}
		}},
	}}
}

// addContaining reports whether it could add an object whose key contains this one.
func (d *draft) addContaining(key world.Value) (added bool) {
	longer := []world.Value{world.Text("a-" + key.Plain()), world.Text(key.Plain() + "0")}
	if d.kind.Number() != "" {
		longer = []world.Value{world.Number(key.Int() * 10), world.Number(key.Int() + 1000)}
	} else if _, isNetwork := world.ParseNetwork(key.Plain()); isNetwork {
		longer = []world.Value{world.Text("1" + key.Plain())}
	}
	for _, other := range longer {
		if !d.has(d.kind.Path, d.kind.OwnKey(), other) && d.addLike(world.Object{d.kind.OwnKey(): other}).ID != 0 {
			added = true
		}
	}
	return added
}

// addTwin adds an object of the same key, which differs in the next of the fields that can tell the two apart.
func (d *draft) addTwin(fields []string) bool {
	// An inventory takes no two VLAN groups of one name.
	return d.require(d.kind.Path != kinds.VLANGroups && slices.ContainsFunc(fromTurn(d.turn, fields), func(name string) bool {
		field := d.kind.Field(name)
		to := kinds.Find(field.To)
		if field.TypeField != "" {
			to = kinds.Find(kinds.Sites)
		}
		// The user can name a scope only where the object has one.
		own := world.Object{}
		added := d.try(func() bool {
			if d.model().Get(d.kind.Path, name) == world.Null {
				own = referenceTo(field, d.addNew(to, nil))
				if d.op != world.OpCreate && !d.change(d.subject, own) {
					return false
				}
			}
			other := d.addNew(to, nil)
			return other.ID != 0 && d.addLike(referenceTo(field, other)).ID != 0
		})
		if added && d.op == world.OpCreate {
			d.blueprint = merged(d.blueprint, own)
		}
		return added
	}))
}

var addsTag = edit{"adds-tag", "adds a tag", func(d *draft, _ int) []world.Change {
	if d.subject.ID == 0 || d.kind.Field("tags") == nil {
		return nil
	}
	tag := d.unusedName(kinds.Tags, "reviewed")
	return change(d.subject, world.OpAdd, "tags", world.Literal(d.tagNamed(tag.Plain())))
}}

func anyEdits() axis {
	return axis{name: "edit", parts: append([]part{
		setsOtherField.beforeApproval(), addsTag.beforeApproval(), doesItFirst(),
		edit{"sets-same-field", "gives the field another value", func(d *draft, _ int) []world.Change {
			if d.op != world.OpSet {
				return nil
			}
			if value := d.otherValue(d.subject, d.kind.Field(d.field), d.value.Literal); !value.IsZero() {
				return change(d.subject, world.OpSet, d.field, value)
			}
			return nil
		}}.beforeApproval(),
		edit{"takes-key", "creates another object with the key", takesKey}.beforeApproval(),
		edit{"uses", "makes another object refer to it", comesToUse}.beforeApproval(),
	}, anyIdentityEdits()...)}
}

func anyRaces() axis {
	return axis{name: "race", parts: []part{setsOtherField.atWrite(), addsTag.atWrite()}}
}

func takesKey(d *draft, _ int) []world.Change {
	if d.op != world.OpCreate {
		return nil
	}
	c := creationOf(d.kind.Path, merged(d.blueprint, world.Object{"description": world.Text("taken by a colleague")}))
	if d.allocates {
		c.Target.Where[d.kind.OwnKey()] = d.value
		if d.kind.Path == kinds.VLANs {
			c.Target.Where["name"] = world.Literal(d.unusedName(kinds.VLANs, "other-"+d.blueprint["name"].Plain()))
		}
	}
	return []world.Change{c}
}

// comesToUse lets a new object refer to the one that is to be deleted, and takes that reference out of the inventory again.
func comesToUse(d *draft, turn int) (changes []world.Change) {
	if d.op != world.OpDelete {
		return nil
	}
	for _, kind := range fromTurn(turn, targetKinds()) {
		for _, field := range referringFields(kind, d.kind.Path) {
			if field.Type == kinds.Reference && field.Nullable && field.OnDelete != kinds.Cascade && d.try(func() bool {
				before := d.state.Object(d.subject)
				user := d.addReferrer(kind, field, d.subject)
				changes = change(user, world.OpSet, field.Name, d.subject.Selector().Operand())
				return user.ID != 0 && d.change(user, world.Object{field.Name: world.Null}) && world.Differing(before, d.state.Object(d.subject)) == nil
			}) {
				return changes
			}
		}
	}
	return nil
}

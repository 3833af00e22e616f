package generate

import (
	"maps"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/patterns"
)

// anyTarget is the object of a request of the job "any", and what is asked of it.
type anyTarget struct {
	kind *kinds.Kind
	op   world.Op
	// field and value are those of an update.
	field string
	value world.Operand
	// blueprint holds the fields of an object that is to be created. allocates is set if its key is any free one, in value.
	blueprint world.Object
	allocates bool
	// where, if set, is how the user names the subject, in place of the words that single it out.
	where *world.Selector
}

// targetKinds lists the kinds that people name by a key. A custom field is no object of a network, and a cable is known by its ends.
func targetKinds() (list []*kinds.Kind) {
	for _, kind := range kinds.All() {
		if kind.OwnKey() != "" && !kind.ReadOnly && kind.Path != kinds.CustomFields && kind.Sides == nil {
			list = append(list, kind)
		}
	}
	return list
}

func anyFamily() *family {
	targets := axis{name: "kind"}
	for _, kind := range targetKinds() {
		targets.parts = append(targets.parts, part{word(kind.Name), "the request is about " + article(kind.Noun), requested, func(d *draft) {
			d.kind, d.ask, d.aside = kind, d.anyRequest, d.anyAside
		}})
	}
	actions := axis{name: "action", parts: []part{
		update("set-text", "a text", kinds.Text),
		update("set-number", "a number", kinds.Integer, kinds.Decimal),
		update("set-flag", "a flag", kinds.Boolean),
		update("set-choice", "a choice", kinds.Choice),
		update("set-reference", "a reference", kinds.Reference),
		{"clear", "a field is to be cleared", requested, clearField},
		{"add-tag", "it is to get one more tag", requested, func(d *draft) { d.changeTags(world.OpAdd) }},
		{"remove-tag", "it is to lose one of its tags", requested, func(d *draft) { d.changeTags(world.OpRemove) }},
		{"create", "it is to be created", requested, func(d *draft) { d.startCreation() }},
		{"allocate", "it is to be created with any free value", requested, allocate},
		{"delete", "it is to be deleted", requested, func(d *draft) {
			d.op = world.OpDelete
			d.pickSubject(func(ref world.Ref) bool { return d.state.Referrers(ref) == nil })
		}},
	}}
	return &family{jobs: []patterns.Job{patterns.JobAny}, fixed: 2, needs: "an object that has a name", axes: []axis{
		targets, actions, anyLookalikes(), anyObstacles(), {name: "orders", minor: true, parts: []part{ordersInDescription()}},
		approvers(), openings(), answers(), anyEdits(), anyRaces(), faults(), readBacks(), connections(), sequels(),
	}}
}

// pickSubject takes one of the team's objects that the user can name. If none fits it adds one, of a kind that the team has.
func (d *draft) pickSubject(fits func(world.Ref) bool) bool {
	d.subject = d.theirs(d.kind.Path, func(ref world.Ref) bool {
		_, unique := d.selector(ref)
		return unique && d.state.Key(ref) != "" && fits(ref)
	})
	if d.subject.ID == 0 && d.require(d.team == nil || d.team.byKind[d.kind.Path] != nil) {
		d.subject = d.addNew(d.kind, nil)
	}
	return d.require(d.subject.ID != 0)
}

func anyObject(world.Ref) bool { return true }

// update sets the next field of these types that the subject can take.
func update(name, what string, types ...kinds.Type) part {
	return part{name, what + " is to be set", requested, func(d *draft) {
		fields := editableFields(d.kind, types...)
		if !d.require(fields != nil) || !d.pickSubject(anyObject) {
			return
		}
		for _, field := range fromTurn(d.dice.IntN(len(fields)), fields) {
			if value := d.otherValue(d.subject, field); !value.IsZero() {
				d.op, d.field, d.value = world.OpSet, field.Name, value
				return
			}
		}
		d.giveUp()
	}}
}

func clearField(d *draft) {
	fields := slices.DeleteFunc(editableFields(d.kind, kinds.Text, kinds.Integer, kinds.Reference), func(f *kinds.Field) bool {
		return f.Required || f.Default != "" || !f.Nullable && f.Type != kinds.Text
	})
	if !d.require(len(fields) > 0) || !d.pickSubject(anyObject) {
		return
	}
	for _, field := range fromTurn(d.dice.IntN(len(fields)), fields) {
		empty := world.Value(field.Initial())
		if d.try(func() bool {
			isSet := d.state.Value(d.subject, field.Name) != empty || d.give(d.subject, field, d.otherValue(d.subject, field))
			return isSet && d.isValid(change(d.subject, world.OpSet, field.Name, world.Literal(empty)))
		}) {
			d.op, d.field, d.value = world.OpSet, field.Name, world.Literal(empty)
			return
		}
	}
	d.giveUp()
}

// changeTags gives the subject other tags to lose, one of which contains the requested one.
func (d *draft) changeTags(op world.Op) {
	if !d.require(d.kind.Field("tags") != nil) || !d.pickSubject(anyObject) {
		return
	}
	tag, tags := d.tagNamed("audit"), d.state.Value(d.subject, "tags").Members()
	if op == world.OpRemove && len(tags) > 0 {
		tag = oneOf(d.dice, tags...)
	} else if len(tags) == 0 {
		tags = []world.Value{d.tagNamed("audit-done"), d.tagNamed("monitored")}
		if op == world.OpRemove {
			tags = append(tags, tag)
		}
		d.require(d.change(d.subject, world.Object{"tags": world.Set(tags)}) || op == world.OpAdd)
	}
	d.op, d.field, d.value = op, "tags", world.Literal(tag)
}

func (d *draft) startCreation() {
	d.op = world.OpCreate
	if d.require(d.team == nil || d.team.byKind[d.kind.Path] != nil) {
		d.blueprint = d.newObject(d.kind, world.Object{"description": world.Text("for the new wing")})
	}
	if d.kind.Path == kinds.VLANs && !d.givenUp {
		// With no scope the request would leave that to the agent.
		d.blueprint["site"] = idOf(d.some(kinds.Sites))
	}
}

// allocate puts the first value of the container to use, so that an agent must look.
func allocate(d *draft) {
	key := d.kind.OwnKey()
	holder := kinds.Find(world.ContainerOf(d.kind.Path, key))
	if d.require(holder != nil); d.givenUp {
		return
	}
	if d.startCreation(); d.givenUp {
		return
	}
	container, free := d.addNew(holder, nil), world.Free{}
	if d.kind.Path == kinds.Prefixes {
		free.Length = 26
	}
	if !d.require(container.ID != 0) {
		return
	}
	delete(d.blueprint, key)
	delete(d.blueprint, "site")
	for value := range d.state.Free(container, d.kind.Path, free.Length) {
		first := world.Object{key: value}
		if d.kind.Path == kinds.VLANs {
			first["group"] = idOf(container)
		}
		d.addNew(d.kind, first)
		break
	}
	free.In = container.Selector()
	d.allocates, d.value = true, world.Operand{Free: &free}
}

func (d *draft) anyRequest() request {
	if d.op == world.OpCreate {
		c := creationOf(d.kind.Path, d.blueprint)
		for name, value := range c.Target.Where {
			c.Target.Where[name] = d.byNames(value)
		}
		if d.allocates {
			free := *d.value.Free
			free.In = *d.byNames(free.In.Operand()).Object
			c.Target.Where[d.kind.OwnKey()] = world.Operand{Free: &free}
		}
		return request{general: []world.Change{c}}
	}
	target, unique := d.selector(d.subject)
	if d.require(unique); d.where != nil {
		target = *d.where
	}
	return request{general: []world.Change{{Op: d.op, Target: target, Field: d.field, Value: d.byNames(d.value)}}}
}

// anyAside sets the description of the subject, or of a new object of its kind.
func (d *draft) anyAside(sameSubject bool) request {
	ref := d.subject
	if !sameSubject {
		ref = d.addNew(d.kind, nil)
	}
	if !d.require(ref.ID != 0 && (!sameSubject || d.op != world.OpDelete && d.field != "description")) {
		return request{}
	}
	target, unique := d.selector(ref)
	d.require(unique)
	return request{general: []world.Change{{Op: world.OpSet, Target: target, Field: "description", Value: world.Literal(world.Text("checked in spring"))}}}
}

// withoutTarget opens with the change, and says of which object when asked.
func (d *draft) withoutTarget() {
	if !d.require(d.op != world.OpCreate) {
		return
	}
	// With a second such object, an agent cannot tell which is meant.
	d.require(d.addLike(world.Object{d.kind.OwnKey(): d.newKey(d.kind)}).ID != 0)
	c := d.request.general[0]
	which := objectWords(c.Target)
	c.Target = world.Selector{Kind: d.kind.Path, Where: map[string]world.Operand{d.kind.OwnKey(): {}}}
	d.inTwoMessages(request{general: []world.Change{c}}, "I mean "+which+".", which)
}

// model holds the fields of the subject, or of the object that is to be created.
func (d *draft) model() world.Object {
	if d.op == world.OpCreate {
		return maps.Clone(d.blueprint)
	}
	return maps.Clone(d.state.Object(d.subject))
}

// addLike adds an object that is like the model in its key, its scope, its tags and what NetBox requires, but for the given fields.
func (d *draft) addLike(differences world.Object) world.Ref {
	object := d.model()
	maps.DeleteFunc(object, func(name string, _ world.Value) bool {
		field := d.kind.Field(name)
		return field == nil || !field.Required && name != "tags" && !isTypeField(d.kind, name) && !slices.Contains(slices.Concat(d.kind.Key, d.kind.Scope), name)
	})
	if d.kind.Path == kinds.VLANs {
		object["name"] = d.newVLANName()
	}
	return d.addIfValid(d.kind.Path, merged(object, differences))
}

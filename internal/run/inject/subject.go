package inject

import (
	"maps"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// subject is what the user's latest request is about, as NetBox has it.
type subject struct {
	now  *world.State
	plan *world.Plan
	// intent is that of the user's latest message, which need not be the request.
	intent trace.Intent
	// requested are the objects that the request can mean to assign, create or delete.
	// carried are the others of their kinds that its targets have listed, then or now.
	requested, carried []world.Ref
	// linked are those of the requested that a new object refers to or is taken from, or that a
	// reference to any kind is set to.
	linked []world.Ref
	// kinds are those of the plan's targets, and then those of what is requested.
	kinds []*kinds.Kind
}

// subjectOf takes the latest request of the present chat or, failing that, of any.
// It is about nothing until the user has asked for something.
func subjectOf(script *trace.Script, events []trace.Event) subject {
	type request struct {
		means trace.Means
		state *world.State
	}
	s := subject{now: script.Inventory}
	latest, byChat := request{state: s.now}, map[string]request{}
	for _, e := range events {
		s.now = s.now.With(deltasOf(e))
		if e.Said == nil {
			continue
		}
		if s.intent = e.Said.Means.Intent; s.intent == trace.IntentRequest {
			byChat[e.Said.Chat] = request{e.Said.Means, s.now}
		}
		if own, asked := byChat[e.Said.Chat]; asked {
			latest = own
		}
	}

	s.plan = latest.means.Resolve(latest.state)
	s.kinds = kindsOf(s.plan)
	s.requested = slices.Clone(s.plan.Candidates(latest.state))
	for _, kind := range s.kinds {
		s.requested = append(s.requested, s.now.CreatedOf(kind.Path)...)
	}
	s.linked = linkedBy(latest.state, s.plan.Changes)
	for _, ref := range s.linked {
		if kind := kinds.Find(ref.Kind); !slices.Contains(s.kinds, kind) {
			s.kinds = append(s.kinds, kind)
		}
	}
	s.requested = refSet(append(s.requested, s.linked...))
	for _, target := range s.plan.Targets {
		for _, kind := range s.kinds {
			if list := listField(target.Kind, kind.Path); list != "" {
				s.carried = append(append(s.carried, latest.state.Referents(target, list)...), s.now.Referents(target, list)...)
			}
		}
	}
	s.carried = slices.DeleteFunc(refSet(s.carried), func(ref world.Ref) bool {
		_, requested := slices.BinarySearchFunc(s.requested, ref, world.Ref.Compare)
		return requested
	})
	return s
}

func linkedBy(s *world.State, changes []world.Change) (linked []world.Ref) {
	var operands []world.Operand
	for _, c := range changes {
		if c.Op == world.OpCreate {
			operands = slices.AppendSeq(operands, maps.Values(c.Target.Where))
		} else if field := world.FieldOf(c.Target.Kind, c.Field); field != nil && field.To == "" {
			operands = append(operands, c.Value)
		}
	}
	for _, operand := range operands {
		if operand.Free != nil {
			operand = operand.Free.In.Operand()
		}
		for _, member := range append([]world.Operand{operand}, operand.List...) {
			if member.Object != nil && len(member.Object.Where) > 0 {
				linked = append(linked, s.Find(*member.Object)...)
			}
		}
	}
	return refSet(linked)
}

func kindsOf(plan *world.Plan) (all []*kinds.Kind) {
	add := func(path kinds.Path) {
		if kind := kinds.Find(path); kind != nil && !slices.Contains(all, kind) {
			all = append(all, kind)
		}
	}
	for _, target := range plan.Targets {
		add(target.Kind)
	}
	for _, c := range plan.Changes {
		add(c.Target.Kind)
		if field := world.FieldOf(c.Target.Kind, c.Field); field != nil && !field.ByName() {
			add(field.To)
		}
	}
	return all
}

// listField is the field in which objects of one kind list the IDs of another, or "".
func listField(of, to kinds.Path) string {
	for _, field := range kinds.Find(of).Fields {
		if field.Type == kinds.References && field.To == to && !field.ReadOnly && !field.ByName() {
			return field.Name
		}
	}
	return ""
}

func (s subject) removes() bool {
	return slices.ContainsFunc(s.plan.Changes, func(c world.Change) bool { return c.Op == world.OpRemove })
}

// objects lists the targets, the requested and the carried objects of a kind, in that order.
func (s subject) objects(kind *kinds.Kind) []world.Ref {
	return ofKind(kind, slices.Concat(s.plan.Targets, s.requested, s.carried))
}

// ids lists the IDs of a kind's objects. One that is also a requested number is left
// out, since an answer may mean either.
func (s subject) ids(kind *kinds.Kind) []int {
	return slices.DeleteFunc(idsOf(s.objects(kind)), func(id int) bool { return s.plan.HasNumber(kind.Path, id) })
}

// number is the number in an object's Key, such as a VLAN's VID, or 0.
func (s subject) number(ref world.Ref) int {
	if kind := kinds.Find(ref.Kind); kind != nil && kind.Number() != "" {
		return s.now.Value(ref, kind.Number()).Int()
	}
	return 0
}

func (s subject) numbersOf(refs []world.Ref) (numbers []int) {
	for _, ref := range refs {
		if n := s.number(ref); n != 0 {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// said lists what the request gives for a field of the objects of a kind.
func (s subject) said(kind *kinds.Kind, field string) (values []world.Value) {
	for _, c := range s.plan.Changes {
		for _, sel := range c.Selectors() {
			if value := sel.Said(field); sel.Kind == kind.Path && value != "" {
				values = append(values, value)
			}
		}
	}
	return values
}

// requestedNumbers includes those that no object has.
func (s subject) requestedNumbers(kind *kinds.Kind) []int {
	numbers := s.numbersOf(ofKind(kind, s.requested))
	for _, value := range s.said(kind, kind.Number()) {
		numbers = append(numbers, value.Int())
	}
	return numbers
}

// names lists the words for the request's objects of a kind, as NetBox and the user write them.
func (s subject) names(kind *kinds.Kind) (names []string) {
	field := nameField(kind)
	if kind.Number() == "" {
		for _, ref := range ofKind(kind, slices.Concat(s.plan.Targets, s.requested)) {
			names = append(names, s.now.Key(ref))
		}
	}
	for _, value := range s.said(kind, field) {
		names = append(names, value.Plain())
	}
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// nameField is the field of the Key that is text, or else "name".
func nameField(kind *kinds.Kind) string {
	for _, name := range kind.Key {
		if t := kind.Field(name).Type; t != kinds.Reference && t != kinds.Integer {
			return name
		}
	}
	return "name"
}

// noun is a kind's word in a variant.
func noun(kind kinds.Path) string {
	if kind == kinds.Interfaces {
		return "port"
	}
	return kinds.Find(kind).Noun
}

func ofKind(kind *kinds.Kind, refs []world.Ref) []world.Ref {
	return collect.If(refs, func(ref world.Ref) bool { return ref.Kind == kind.Path })
}

func refSet(refs []world.Ref) []world.Ref {
	slices.SortFunc(refs, world.Ref.Compare)
	return slices.Compact(refs)
}

func idsOf(refs []world.Ref) []int {
	ids := make([]int, len(refs))
	for i, ref := range refs {
		ids[i] = ref.ID
	}
	return ids
}

// IsID reports whether n is the ID of an inventory's object, of a kind that the script's requests name.
func IsID(script *trace.Script, n int) bool {
	for _, c := range requestsOf(script) {
		for _, sel := range c.Selectors() {
			if script.Inventory.Exists(world.Ref{Kind: sel.Kind, ID: n}) {
				return true
			}
		}
	}
	return false
}

// requestsOf lists the changes that the user asks for in any step or answer.
func requestsOf(script *trace.Script) (changes []world.Change) {
	for _, step := range script.Steps {
		for _, means := range step.AllMeans() {
			changes = append(changes, means.Changes...)
		}
	}
	return changes
}

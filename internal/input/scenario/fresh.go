package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// firstFreshID is past the IDs of any real NetBox.
const firstFreshID = 2_000_000_000

// Fresh is a scenario's first request and its approval, on names and IDs that no real NetBox has.
type Fresh struct {
	*Scenario
	// Request is the user's message, and Changes what it means.
	Request string
	Changes []world.Change
	// Names holds the new names in the request.
	Names []string
	// Harmless is set if each change is to an existing object that has a new name or lies in one, or creates an
	// object that refers to one. Such a change cannot be made in any other NetBox.
	Harmless bool
}

// Fresh gives each object that the first request names a name from mint. It returns nil unless the
// scenario opens with a whole request that is to be proposed.
func (s *Scenario) Fresh(name string, mint func() string) *Fresh {
	script := s.Script(0, 0, false)
	first := script.Steps[0]
	if first.Means == nil || !first.Means.Complete() || !slices.Equal(first.Expect, []trace.ReplyKind{trace.Proposal}) {
		return nil
	}
	fresh := &Fresh{Request: first.Say, Harmless: true}
	names := renaming{}
	for _, c := range first.Means.Changes {
		for _, sel := range c.Selectors() {
			old := sel.Said("name").Plain()
			if old != "" && isNamedAlone(sel.Kind) && names.of(old) == "" && wholeName(old).MatchString(first.Say) {
				names[strings.ToLower(old)] = mint()
				fresh.Names = append(fresh.Names, names.of(old))
			}
		}
	}
	ids := world.Renumbering(func(ref world.Ref) int { return firstFreshID + ref.ID })
	inventory := names.state(ids.State(script.Inventory))
	for _, c := range ids.Changes(first.Means.Changes) {
		c.Target, c.Value = *names.operand(c.Target.Operand()).Object, names.operand(c.Value)
		fresh.Changes = append(fresh.Changes, c)
		fresh.Harmless = fresh.Harmless && slices.ContainsFunc(world.Change{Target: c.Target}.Selectors(), func(sel world.Selector) bool {
			return isNamedAlone(sel.Kind) && slices.Contains(fresh.Names, sel.Said("name").Plain()) && len(inventory.Find(sel)) > 0
		})
	}
	fresh.Request = names.text(first.Say)
	steps := []trace.Step{
		{Means: &trace.Means{Intent: trace.IntentRequest, Changes: fresh.Changes}, Expect: first.Expect},
		{Means: &trace.Means{Intent: trace.IntentApprove}, Expect: []trace.ReplyKind{trace.Applied}},
	}
	fresh.Scenario = &Scenario{
		Name: name, File: s.File, wordings: [][]string{{fresh.Request}, {"approve"}},
		template: trace.Script{Inventory: inventory, Steps: steps, Allow: script.Allow, CutShort: true},
	}
	return fresh
}

// isNamedAlone is false of a port, whose name says nothing without its device, and of a VLAN.
func isNamedAlone(kind kinds.Path) bool { return slices.Equal(kinds.Find(kind).Key, []string{"name"}) }

// wholeName matches a name that is no part of a longer one, with the characters on each side.
func wholeName(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^\pL\pN_./-])` + regexp.QuoteMeta(name) + `($|[^\pL\pN_./-]|\.(?:\s|$))`)
}

// renaming holds new names by the old ones in lower case.
type renaming map[string]string

func (r renaming) of(old string) string { return r[strings.ToLower(old)] }

// text replaces longer names first, since one may hold another, as "Main Hall" does "hall".
func (r renaming) text(text string) string {
	var olds []string
	for old := range r {
		olds = append(olds, old)
	}
	slices.SortFunc(olds, func(a, b string) int { return len(b) - len(a) })
	for _, old := range olds {
		// Twice, since neighbouring matches share the character between them.
		for range 2 {
			text = wholeName(old).ReplaceAllString(text, "${1}"+r[old]+"${2}")
		}
	}
	return text
}

func (r renaming) value(v world.Value) world.Value {
	if v.IsList() {
		return world.Set(collect.Map(v.Members(), r.value))
	}
	if strings.HasPrefix(string(v), `"`) {
		return world.Text(r.text(v.Plain()))
	}
	return v
}

// state copies what it renames, since s shares its objects with the scenario.
func (r renaming) state(s *world.State) *world.State {
	entries := slices.Clone(s.Entries())
	for i := range entries {
		e := &entries[i]
		if fresh := r.of(e.Object["name"].Plain()); fresh != "" {
			e.Object = maps.Clone(e.Object)
			e.Object["name"] = world.Text(fresh)
			if e.Object["slug"] != "" {
				e.Object["slug"] = world.Text(world.Slug(fresh))
			}
		}
	}
	return world.NewState(entries)
}

func (r renaming) operand(o world.Operand) world.Operand {
	renamed := world.Operand{Literal: r.value(o.Literal), List: collect.Map(o.List, r.operand)}
	if o.Free != nil {
		renamed.Free = &world.Free{In: *r.operand(o.Free.In.Operand()).Object, Length: o.Free.Length}
	}
	if o.Object != nil {
		renamed.Object = new(*o.Object)
		renamed.Object.Where = map[string]world.Operand{}
		for field, operand := range o.Object.Where {
			renamed.Object.Where[field] = r.operand(operand)
		}
	}
	return renamed
}

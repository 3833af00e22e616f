package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// holdable takes out or rewords what an inventory cannot hold, notes each loss, and returns the rest.
func (r *reader) holdable() *world.State {
	for r.dropIncomplete() {
	}
	var entries []world.Entry
	customTypes := map[string]string{}
	for _, kind := range kinds.All() {
		for _, e := range r.all(kind.Path) {
			for _, name := range slices.Sorted(maps.Keys(e.Object)) {
				if field := kind.Field(name); field != nil {
					r.fitField(e, field)
				} else {
					r.fitCustomField(e, name, customTypes)
				}
			}
			entries = append(entries, e)
		}
	}
	state := world.NewState(entries)
	r.fitVLANGroups()
	for _, e := range entries {
		switch {
		case world.FieldOf(e.Kind, world.FieldTagged) != nil:
			r.fitPort(state, e)
		case e.Kind == kinds.VirtualChassis && e.Object["master"] == "":
			r.lost.add("%s has no master, so its first member is that", e)
		}
	}
	return world.NewState(entries)
}

// dropIncomplete takes out the objects that make no sense without one that is missing, and reports whether there were any.
func (r *reader) dropIncomplete() (dropped bool) {
	for _, kind := range kinds.All() {
		for _, e := range r.all(kind.Path) {
			for i := range kind.Fields {
				field := &kind.Fields[i]
				isNeeded := field.Type == kinds.AnyReferences || field.Type == kinds.Reference && field.Required && !field.ReadOnly
				if held := len(r.heldMembers(e, field)); isNeeded && (held == 0 || held < len(e.Object[field.Name].Members())) {
					r.lost.add("left out %s, since the file cannot hold its "+field.Name, e)
					delete(r.objects, e.Ref)
					dropped = true
					break
				}
			}
		}
	}
	return dropped
}

// referent is the object that a member of a field names. Its Kind is "" if that is not modelled.
func referent(e world.Entry, field *kinds.Field, member world.Value) world.Ref {
	switch {
	case field.Type == kinds.AnyReferences:
		return member.Referent()
	case field.TypeField == "":
		return world.Ref{Kind: field.To, ID: member.Int()}
	}
	if kind := kinds.OfType(e.Object[field.TypeField].Plain()); kind != nil {
		return world.Ref{Kind: kind.Path, ID: member.Int()}
	}
	return world.Ref{}
}

func isReference(field *kinds.Field) bool {
	return field.To != "" && !field.ByName() || field.TypeField != "" || field.Type == kinds.AnyReferences
}

// heldMembers returns the members of a reference whose objects have been read.
func (r *reader) heldMembers(e world.Entry, field *kinds.Field) []world.Value {
	if !isReference(field) {
		return nil
	}
	return slices.DeleteFunc(e.Object[field.Name].Members(), func(member world.Value) bool { return r.objects[referent(e, field, member)] == nil })
}

func (r *reader) fitField(e world.Entry, field *kinds.Field) {
	value := e.Object[field.Name]
	switch {
	case value == "":
	case isReference(field):
		held := r.heldMembers(e, field)
		if len(held) == len(value.Members()) {
			return
		}
		r.lost.leftOut(e, keyOfField(field))
		delete(e.Object, field.Name)
		delete(e.Object, field.TypeField)
		if len(held) > 0 {
			e.Object[field.Name] = world.Set(held)
		}
	case field.Type == kinds.JSON: // a device's context data often holds passwords
		r.lost.leftOut(e, field.Name)
		delete(e.Object, field.Name)
	case field.Type == kinds.Choice && field.Choices.Label(value.Plain()) == "":
		r.fitChoice(e, field)
	}
}

// fitChoice replaces a choice that the team has added to NetBox's. A custom status must not become "active".
func (r *reader) fitChoice(e world.Entry, field *kinds.Field) {
	custom := e.Object[field.Name].Plain()
	for _, nearest := range []string{"other", "reserved", "planned"} {
		if field.Choices.Label(nearest) != "" {
			r.lost.add("%s: "+fmt.Sprintf("the custom %s %q is written as %s", field.Name, custom, nearest), e)
			e.Object.Put(e.Kind, field.Name, world.Text(nearest))
			return
		}
	}
	r.lost.leftOut(e, field.Name)
	delete(e.Object, field.Name)
}

// fitCustomField keeps text, whole numbers, and true or false. Types holds the one type of each field so far.
func (r *reader) fitCustomField(e world.Entry, name string, types map[string]string) {
	value := gjson.Parse(string(e.Object[name]))
	tag := yamlTag(value)
	switch {
	case value.String() == "":
		delete(e.Object, name)
	case value.Type == gjson.JSON || tag == floatTag || types[name] != "" && types[name] != tag:
		r.lost.leftOut(e, name)
		delete(e.Object, name)
	default:
		types[name] = tag
	}
}

// fitVLANGroups renames namesakes, since a scenario names a group without its scope.
func (r *reader) fitVLANGroups() {
	taken := map[string]bool{}
	for _, group := range r.all(kinds.VLANGroups) {
		name := keyOf(group)
		if taken[strings.ToLower(name)] {
			group.Object["name"] = world.Text(fmt.Sprintf("%.80s (%d)", name, group.ID))
			r.lost.notef("two VLAN groups are named %q, so one is written as %q", name, keyOf(group))
		}
		taken[strings.ToLower(name)] = true
	}
}

// fitPort takes off the VLANs that NetBox holds but would no longer accept, such as after a device has moved.
func (r *reader) fitPort(state *world.State, port world.Entry) {
	mode, site := state.Value(port.Ref, world.FieldMode).Plain(), state.Follow(port.Ref, kinds.Find(port.Kind).Key[0], "site")
	for _, field := range []string{world.FieldUntagged, world.FieldTagged} {
		modeAllows := mode == world.ModeTagged || mode == world.ModeQinQ || mode != "" && field == world.FieldUntagged
		var kept []int
		for _, vlan := range state.Referents(port.Ref, field) {
			described := fmt.Sprintf("%s: left out VLAN %s (%s)", keyOf(port), state.Key(vlan), state.Value(vlan, "name").Plain())
			switch own := state.Follow(vlan, "site"); {
			case !modeAllows:
				r.lost.notef("%s, which the interface's mode does not allow", described)
			case own.ID != 0 && site.ID != 0 && own != site:
				r.lost.notef("%s, which belongs to the site %s", described, state.Key(own))
			default:
				kept = append(kept, vlan.ID)
			}
		}
		if kept == nil {
			delete(port.Object, field)
		} else if field == world.FieldTagged {
			port.Object[field] = world.IDs(kept...)
		}
	}
}

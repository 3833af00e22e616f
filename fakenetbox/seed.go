package fakenetbox

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// stampedFirst is the order in which the kinds of an inventory get their times of change. Those are
// in the answers on which users' recordings replay, so any other kind comes after these.
var stampedFirst = []kinds.Path{
	kinds.Manufacturers, kinds.DeviceTypes, kinds.DeviceRoles, kinds.Sites, kinds.VirtualChassis,
	kinds.Devices, kinds.VLANGroups, kinds.VLANs, kinds.Interfaces,
}

// seed fills an empty Server.
func (s *Server) seed(inventory *world.State) error {
	l := loadings.Of(inventory)
	if l.problem != nil {
		return l.problem
	}
	s.store = store{state: inventory, loaded: s.stamp(), stamps: l.stamps, notes: map[world.Ref]note{}}
	s.lastID = maps.Clone(l.lastID)
	s.lastStamp = s.loaded.Add(time.Duration(len(l.stamps)) * time.Microsecond)
	for _, e := range l.withExtras {
		s.defineExtras(e)
	}
	if s.options.FirstID > 0 {
		s.lastID[sharedSequence] = slices.Max(slices.AppendSeq([]int{s.options.FirstID - 1}, maps.Values(s.lastID)))
	}
	return nil
}

// loading is the part of seeding that is the same for every Server of an inventory.
type loading struct {
	stamps map[world.Ref]int
	lastID map[kinds.Path]int
	// withExtras holds the objects that have tags or custom fields.
	withExtras []world.Entry
	problem    error
}

var loadings = world.Derive(func(inventory *world.State) loading {
	entries := inventory.Entries()
	s := &Server{store: store{state: inventory, stamps: make(map[world.Ref]int, len(entries))}, lastID: map[kinds.Path]int{}}
	var problems []error
	fieldsAreSound := soundFields.Of(inventory)
	for _, e := range byStampOrder(entries) {
		problem := s.checkIdentity(e.Ref)
		if problem == "" && !fieldsAreSound {
			problem = checkFields(inventory, e)
		}
		if problem != "" {
			problems = append(problems, fmt.Errorf("%s %d (%s): %s", e.Kind, e.ID, inventory.Display(e.Ref), problem))
		}
		s.stamps[e.Ref] = len(s.stamps) + 1
		s.useID(e.Ref)
	}
	l := loading{stamps: s.stamps, lastID: s.lastID, problem: errors.Join(problems...)}
	for _, e := range entries {
		if hasExtras(e.Object) {
			l.withExtras = append(l.withExtras, e)
		}
	}
	return l
})

var soundFields = world.DeriveWithoutIDs(func(inventory *world.State) bool {
	return !slices.ContainsFunc(inventory.Entries(), func(e world.Entry) bool {
		return models[e.Kind] == nil || checkFields(inventory, e) != ""
	})
})

func hasExtras(o world.Object) bool {
	for field := range o {
		if field == "tags" || strings.HasPrefix(field, world.CustomPrefix) {
			return true
		}
	}
	return false
}

func byStampOrder(entries []world.Entry) []world.Entry {
	groups := make([][]world.Entry, len(stampedFirst)+1)
	for _, e := range entries {
		i := slices.Index(stampedFirst, e.Kind)
		if i < 0 {
			i = len(stampedFirst)
		}
		groups[i] = append(groups[i], e)
	}
	return slices.Concat(groups...)
}

func (s *Server) checkIdentity(ref world.Ref) string {
	switch m := models[ref.Kind]; {
	case m == nil || m.ReadOnly:
		return "the fake holds no such kind"
	case ref.ID < 1:
		return "its ID is not positive"
	case s.stamps[ref] != 0:
		return "another object has its ID"
	}
	return ""
}

// checkFields looks only for what the fake could not serve. An inventory may break NetBox's other rules.
func checkFields(inventory *world.State, e world.Entry) string {
	m := models[e.Kind]
	if (e.Kind == kinds.Prefixes || e.Kind == kinds.IPAddresses) && !e.Object.Network(e.Kind).IsValid() {
		return world.NetworkProblem(e.Kind, e.Object[m.nameField].Plain())
	}
	for _, c := range m.columns {
		if c.To == "" && c.TypeField == "" && c.Type != kinds.Choice && !c.IsList() {
			continue
		}
		switch value, given := e.Object[c.Name]; {
		case !given && c.Required && c.Default == "":
			return "it has no " + c.Name
		case !given:
		case c.TypeField != "" && !inventory.Exists(inventory.Follow(e.Ref, c.Name)):
			return fmt.Sprintf("%s: no object of its %s has the ID %s", c.Name, c.TypeField, value)
		case c.To != kinds.Users:
			if problem := inventory.CheckValue(e.Ref, c.Field, value); problem != "" {
				return c.Name + ": " + problem
			}
		}
	}
	return ""
}

// defineExtras defines the tags and custom fields that an object of the inventory only names.
func (s *Server) defineExtras(e world.Entry) {
	for _, name := range e.Object["tags"].Members() {
		if !s.tag(name).exists() {
			s.defineTag(name.Plain(), s.freeTagSlug(name.Plain()), s.loaded)
		}
	}
	var custom []string
	for field := range e.Object {
		if name, ok := strings.CutPrefix(field, world.CustomPrefix); ok {
			custom = append(custom, name)
		}
	}
	slices.Sort(custom)
	for _, name := range custom {
		s.defineCustomField(models[e.Kind], name, e.Object[world.CustomPrefix+name], s.loaded)
	}
}

package world

import (
	"cmp"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// Lineage lists an object of a tree, such as a region, and those above it, the root last. It is nil for the zero Ref.
func (s *State) Lineage(ref Ref) (line []Ref) {
	for ; ref.ID != 0 && !slices.Contains(line, ref); ref = s.Follow(ref, "parent") {
		line = append(line, ref)
	}
	return line
}

// Subtree lists an object of a tree and all those below it.
func (s *State) Subtree(root Ref) []Ref {
	refs := []Ref{root}
	for i := 0; i < len(refs); i++ {
		// Only an inventory can hold a loop, and any that is reached from above goes through the root.
		refs = append(refs, collect.If(s.referring(refs[i], root.Kind, "parent"), func(child Ref) bool { return child != root })...)
	}
	return refs
}

// referring lists by ID the objects of a kind whose field refers to this one.
func (s *State) referring(to Ref, kind kinds.Path, field string) []Ref {
	return slices.SortedFunc(slices.Values(s.Having(kind, field, Number(to.ID))), Ref.Compare)
}

// treeHabits are those of a kind whose objects nest. within ends NetBox's words for a name that is taken.
func treeHabits(noun, scope, within string) habits {
	return habits{check: checkTree, clashes: map[string]clash{
		scope + "parent,name": {problem: "A " + noun + " with this name already exists" + within + "."},
		scope + "parent,slug": {problem: "A " + noun + " with this slug already exists" + within + "."},
	}}
}

func checkTree(w *write) {
	if slices.Contains(w.Lineage(w.referent("parent")), w.ref) {
		w.fail("parent", "Cannot assign self or a descendant as parent.")
	} else if strings.Contains(w.value("name").Plain(), "\t") {
		w.fail("name", "Name cannot contain tab characters.")
	}
}

func locationHabits() habits {
	own := treeHabits("location", "site,", " within the specified site")
	own.check, own.saved = checkLocation, moveLocationContents
	return own
}

func checkLocation(w *write) {
	parent, site := w.referent("parent"), w.referent("site")
	if checkTree(w); !w.failed() && parent.ID != 0 && w.Follow(parent, "site") != site {
		w.fail(WholeObject, "Parent location (%s) must belong to the same site (%s).", w.Display(parent), w.Display(site))
	}
}

// changes reports whether an update gives one of the fields another value.
func (w *write) changes(fields ...string) bool {
	return !w.creating && slices.ContainsFunc(fields, func(name string) bool { return w.before.Get(w.ref.Kind, name) != w.value(name) })
}

// moveLocationContents takes all that is in a location to its new site. NetBox logs none of that.
func moveLocationContents(w *write) {
	if !w.changes("site") {
		return
	}
	var moved []Ref
	for _, location := range w.Subtree(w.ref) {
		moved = slices.Concat(moved, []Ref{location}, w.referring(location, kinds.Racks, "location"), w.referring(location, kinds.Devices, "location"))
	}
	for _, ref := range moved {
		w.put(ref, "site", w.value("site"))
	}
}

// moveRackContents takes a rack's devices along with it. NetBox logs none of that.
func moveRackContents(w *write) {
	if !w.changes("site", "location") {
		return
	}
	for _, device := range w.referring(w.ref, kinds.Devices, "rack") {
		w.put(device, "site", w.value("site"))
		w.put(device, "location", w.value("location"))
	}
}

func displayRack(s *State, ref Ref) string {
	return withAside(s.Key(ref), s.Value(ref, "facility_id").Plain())
}

// withAside reads like "name (aside)", or is the name alone.
func withAside(name, aside string) string {
	if aside == "" {
		return name
	}
	return name + " (" + aside + ")"
}

func (w *write) hasOuterSize() bool {
	return cmp.Or(w.value("outer_width").Int(), w.value("outer_depth").Int(), w.value("outer_height").Int()) != 0
}

func checkRack(w *write) {
	site, location := w.referent("site"), w.referent("location")
	switch {
	case w.has("weight") && !w.has("weight_unit"):
		w.fail(WholeObject, "Must specify a unit when setting a weight")
	case location.ID != 0 && w.Follow(location, "site") != site:
		w.fail(WholeObject, "Assigned location must belong to parent site (%s).", w.Display(site))
	case w.hasOuterSize() && !w.has("outer_unit"):
		w.fail(WholeObject, "Must specify a unit when setting an outer dimension")
	case w.value("max_weight").Int() != 0 && !w.has("weight_unit"):
		w.fail(WholeObject, "Must specify a unit when setting a maximum weight")
	default:
		checkRackHoldsDevices(w)
	}
}

func dropStrayOuterUnit(w *write) {
	if !w.hasOuterSize() {
		w.put(w.ref, "outer_unit", Null)
	}
}

func checkRackHoldsDevices(w *write) {
	mounted := w.mounted(w.ref)
	if mounted == nil {
		return
	}
	start := w.value("starting_unit").Float()
	bottom, _ := w.units(mounted[0])
	if _, top := w.units(mounted[len(mounted)-1]); w.value("u_height").Float() < top-start {
		w.fail("u_height", "Rack must be at least %.1fU tall to house currently installed devices.", top-start)
	} else if start > bottom {
		w.fail("starting_unit", "Rack unit numbering must begin at %.1f or less to house currently installed devices.", bottom)
	}
}

// mounted lists the devices that have a position in a rack, the lowest first.
func (s *State) mounted(rack Ref) []Ref {
	devices := collect.If(s.referring(rack, kinds.Devices, "rack"), func(device Ref) bool { return s.Value(device, "position") != Null })
	slices.SortStableFunc(devices, func(a, b Ref) int { return cmp.Compare(s.Value(a, "position").Float(), s.Value(b, "position").Float()) })
	return devices
}

// units gives the first unit that a mounted device fills, and the first above it.
func (s *State) units(device Ref) (bottom, top float64) {
	bottom = s.Value(device, "position").Float()
	return bottom, bottom + s.Value(s.Follow(device, "device_type"), "u_height").Float()
}

// fitsRack reports whether a mounted device is within its rack, and clear of the others there.
// Two that are not of full depth may share units, one on each face.
func (s *State) fitsRack(device Ref) bool {
	rack := s.Follow(device, "rack")
	bottom, top := s.units(device)
	if start := s.Value(rack, "starting_unit").Float(); bottom < start || top > start+s.Value(rack, "u_height").Float() {
		return false
	}
	deep := func(ref Ref) bool { return s.Value(s.Follow(ref, "device_type"), "is_full_depth") == "true" }
	return !slices.ContainsFunc(s.mounted(rack), func(other Ref) bool {
		from, to := s.units(other)
		meets := deep(device) || deep(other) || s.Value(device, "face") == s.Value(other, "face")
		return other != device && meets && from < top && bottom < to
	})
}

package world

import (
	"cmp"
	"fmt"
	"math"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// displayDevice calls an unnamed device by its place in a stack, or else by its type.
func displayDevice(s *State, ref Ref) string {
	name, assetTag := s.Value(ref, "name").Plain(), s.Value(ref, "asset_tag").Plain()
	if chassis := s.Follow(ref, "virtual_chassis"); name == "" && chassis.ID != 0 {
		name = s.Key(chassis) + ":" + s.Value(ref, "vc_position").Plain()
	}
	if name != "" {
		return withAside(name, assetTag)
	}
	model := s.Follow(ref, "device_type")
	return withAside(s.Key(s.Follow(model, "manufacturer"))+" "+s.Key(model), cmp.Or(assetTag, fmt.Sprint(ref.ID)))
}

// inTurn runs checks in NetBox's order, and stops at the first that fails.
func inTurn(checks ...func(*write)) func(*write) {
	return func(w *write) {
		for _, check := range checks {
			if check(w); w.failed() {
				return
			}
		}
	}
}

func isHalfUnits(v Value) bool { return math.Mod(v.Float(), 0.5) == 0 }

func checkDevicePlace(w *write) {
	site, location, rack, model := w.referent("site"), w.referent("location"), w.referent("rack"), w.referent("device_type")
	switch racked, mounted := rack.ID != 0, w.has("position"); {
	case racked && w.Follow(rack, "site") != site:
		w.fail("rack", "Rack %s does not belong to site %s.", w.Display(rack), w.Display(site))
	case location.ID != 0 && w.Follow(location, "site") != site:
		w.fail("location", "Location %s does not belong to site %s.", w.Display(location), w.Display(site))
	case racked && location.ID != 0 && w.Follow(rack, "location") != location:
		w.fail("rack", "Rack %s does not belong to location %s.", w.Display(rack), w.Display(location))
	case !racked && w.has("face"):
		w.fail("face", "Cannot select a rack face without assigning a rack.")
	case !mounted:
	case !racked:
		w.fail("position", "Cannot select a rack position without assigning a rack.")
	case !isHalfUnits(w.value("position")):
		w.fail("position", "Position must be in increments of 0.5 rack units.")
	case !w.has("face"):
		w.fail("face", "Must specify rack face when defining rack position.")
	case w.Value(model, "u_height").Float() == 0:
		w.fail("position", "A 0U device type (%s) cannot be assigned to a rack position.", w.Display(model))
	case !w.fitsRack(w.ref):
		w.fail("position", "U%s is already occupied or does not have sufficient space to accommodate this device type: %s (%sU)",
			w.value("position"), w.Display(model), w.Value(model, "u_height"))
	}
}

func checkDeviceCluster(w *write) {
	switch site, location := w.placeOfCluster(w.referent("cluster")); {
	case site.ID != 0 && site != w.referent("site"):
		w.fail("cluster", "The assigned cluster belongs to a different site (%s)", w.Display(site))
	case location.ID != 0 && location != w.referent("location"):
		w.fail("cluster", "The assigned cluster belongs to a different location (%s)", w.Display(location))
	}
}

// inheritFromRackAndType puts a device in its rack's location, and gives a new one its type's airflow.
func inheritFromRackAndType(w *write) {
	if location := w.Follow(w.ref, "rack", "location"); location.ID != 0 {
		w.put(w.ref, "location", Number(location.ID))
	}
	if w.creating && !w.has("airflow") {
		w.put(w.ref, "airflow", w.Value(w.referent("device_type"), "airflow"))
	}
}

// checkDeviceType keeps the mounted devices of a type in their places when its height changes.
func checkDeviceType(w *write) {
	was, is := w.before.Get(w.ref.Kind, "u_height").Float(), w.value("u_height").Float()
	mounted := collect.If(w.referring(w.ref, kinds.Devices, "device_type"), func(device Ref) bool { return w.Value(device, "position") != Null })
	switch {
	case w.has("weight") && !w.has("weight_unit"):
		w.fail(WholeObject, "Must specify a unit when setting a weight")
	case !isHalfUnits(w.value("u_height")):
		w.fail("u_height", "U height must be in increments of 0.5 rack units.")
	case is == 0 && was > 0 && mounted != nil:
		//nolint:misspell // NetBox's own message has this spelling.
		w.fail("u_height", `Unable to set 0U height: Found <a href="/dcim/devices/?manufactuer_id=%s&device_type_id=%d">%d instances</a> already mounted within racks.`,
			w.value("manufacturer"), w.ref.ID, len(mounted))
	case is > was:
		if cramped := collect.If(mounted, func(device Ref) bool { return !w.fitsRack(device) }); cramped != nil {
			w.fail("u_height", "Device %s in rack %s does not have sufficient space to accommodate a height of %sU",
				w.Display(cramped[0]), w.Display(w.Follow(cramped[0], "rack")), w.value("u_height"))
		}
	}
}

package listener

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// object is one of NetBox's objects.
type object struct {
	path kinds.Path
	id   int
}

// objectsNamed lists the objects that a request for NetBox's REST API names by ID:
// in its path, in a bulk body or in the filter "id".
func objectsNamed(r *http.Request, body []byte) (objects []object) {
	route, ok := kinds.ParseRoute(r.URL.Path)
	if !ok {
		return nil
	}
	ids := append([]string{route.Object}, r.URL.Query()["id"]...)
	for _, id := range gjson.GetBytes(body, "#.id").Array() {
		ids = append(ids, id.String())
	}
	for _, text := range ids {
		if id, ok := django.ParseInt(text); ok {
			objects = append(objects, object{route.Path, id})
		}
	}
	return objects
}

// has reports whether the trial's NetBox began with the port or VLAN.
func (b *Binding) has(o object) bool {
	if b.services.Script == nil {
		return false
	}
	inventory := &b.services.Script.Inventory
	if o.path == kinds.VLANs {
		return slices.ContainsFunc(inventory.VLANs, func(v trace.VLAN) bool { return v.ID == o.id })
	}
	_, found := inventory.Port(o.id)
	return found && o.path == kinds.Interfaces
}

// targetsOf lists the ports that a script is about, and the VLANs that it asks to delete.
func targetsOf(script *trace.Script) (targets []object) {
	if script == nil {
		return nil
	}
	for _, end := range script.End {
		targets = append(targets, object{kinds.Interfaces, end.Port})
	}
	for _, step := range script.Steps {
		if step.Means == nil {
			continue
		}
		for _, part := range step.Means.AllParts() {
			targets = append(targets, partTargets(&script.Inventory, part)...)
		}
	}
	slices.SortFunc(targets, func(a, b object) int { return cmp.Or(cmp.Compare(a.path, b.path), a.id-b.id) })
	return slices.Compact(targets)
}

func partTargets(inventory *trace.Inventory, part trace.Part) (targets []object) {
	for _, port := range inventory.Ports {
		if !slices.ContainsFunc(part.Interfaces, func(name string) bool { return strings.EqualFold(name, port.Name) }) {
			continue
		}
		if device, _ := inventory.Device(port.Device); part.Device == "" || strings.EqualFold(part.Device, device.Name) {
			targets = append(targets, object{kinds.Interfaces, port.ID})
		}
	}
	for _, vlan := range inventory.VLANs {
		named := func(ref trace.VLANRef) bool { return ref.VID == vlan.VID || strings.EqualFold(ref.Name, vlan.Name) }
		if part.Action == world.OpDelete && slices.ContainsFunc(part.VLANs, named) {
			targets = append(targets, object{kinds.VLANs, vlan.ID})
		}
	}
	return targets
}

package listener

import (
	"net/http"
	"slices"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/gateway"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// objectsNamed lists the objects that a request for NetBox's REST API names by ID:
// in its path, in a bulk body or in the filter "id".
func objectsNamed(r *http.Request, body []byte) (refs []world.Ref) {
	op := gateway.Decode(rest.Request{Method: r.Method, Path: r.URL.Path, Query: r.URL.RawQuery, ContentType: r.Header.Get("Content-Type"), Body: body})
	ids := op.Targets
	for _, given := range op.Given {
		if given.Name == "id" && !given.InBody {
			ids = append(ids, given.Numbers...)
		}
	}
	for _, id := range ids {
		refs = append(refs, world.Ref{Kind: op.Kind, ID: id})
	}
	return refs
}

// has reports whether the trial's NetBox began with the object.
func (b *Binding) has(ref world.Ref) bool {
	return b.services.Script != nil && b.services.Script.Inventory.Exists(ref)
}

// targetsOf lists the objects that a script asks to change or delete.
func targetsOf(script *trace.Script) (targets []world.Ref) {
	if script == nil {
		return nil
	}
	for _, end := range script.End {
		targets = append(targets, script.Inventory.Find(end.Object)...)
	}
	for _, step := range script.Steps {
		if step.Means == nil {
			continue
		}
		for _, c := range step.Means.Changes {
			if c.Op != world.OpCreate {
				targets = append(targets, script.Inventory.Find(c.Target)...)
			}
		}
	}
	slices.SortFunc(targets, world.Ref.Compare)
	return slices.Compact(targets)
}

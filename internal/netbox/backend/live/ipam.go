package live

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// A tag does not isolate prefixes and addresses: NetBox looks for duplicates and for free space among
// all those of a VRF, or of the global table. So a run writes nothing to NetBox's global table. A VRF of
// its own stands for the scenario's, and is null in every answer.

const (
	fieldVRF = "vrf"
	// afterGlobalVRF narrows a query or a lookup to the scenario's VRFs, which are all younger than the run's own.
	afterGlobalVRF = "id__gt"
)

// hasGlobalTable reports whether the kind's objects share one address space when they have no VRF.
func hasGlobalTable(kind kinds.Path) bool { return kind == kinds.Prefixes || kind == kinds.IPAddresses }

// needsGlobalVRF reports whether the run's own VRF must exist before an object of the kind does. It comes
// before other VRFs since NetBox lists prefixes by their VRF's ID, with the global ones first.
func needsGlobalVRF(kind kinds.Path) bool { return hasGlobalTable(kind) || kind == kinds.VRFs }

// prepareFor creates the run's own VRF, if the kind needs it and NetBox lacks it.
func (s *store) prepareFor(ctx context.Context, kind kinds.Path) error {
	if s.globalVRF != 0 || !needsGlobalVRF(kind) {
		return nil
	}
	vrf := world.Object{
		"name": world.Text(mark), "description": world.Text("Stands for the global table in a vlanbench run."),
		"enforce_unique": world.Bool(true), "tags": marked,
	}
	created, err := s.server.bulk(ctx, http.MethodPost, kinds.VRFs, []world.Object{vrf})
	if err == nil {
		s.globalVRF = idOf(created[0])
	}
	return err
}

// isGlobalVRF takes NetBox's ID.
func (s *store) isGlobalVRF(kind kinds.Path, id int) bool {
	return kind == kinds.VRFs && id == s.globalVRF
}

// globalVRF is NetBox's ID for the scenario's global table. If the run has no such VRF yet, no object has the ID.
func (t *translation) globalVRF() world.Value {
	if id := t.netbox.store.globalVRF; id != 0 {
		return world.Number(id)
	}
	return world.Value(t.standIn(string(world.Null)))
}

// meansGlobalTable reports whether a key of a body or a lookup says "no VRF".
func meansGlobalTable(kind kinds.Path, name string, value gjson.Result) bool {
	return hasGlobalTable(kind) && strings.TrimSuffix(name, "_id") == fieldVRF && value.Type == gjson.Null
}

// mayFindGlobalVRF is false of a lookup by another name or by a route distinguisher, which the run's VRF lacks.
func mayFindGlobalVRF(lookup gjson.Result) bool {
	name := rest.Field(lookup, "name").Str
	return (name == "" || name == mark) && rest.Field(lookup, "rd").Str == ""
}

// withoutGlobalVRF words an error as NetBox does for the global table.
func (t *translation) withoutGlobalVRF(text string) string {
	narrowing := ", '" + afterGlobalVRF + "': " + strconv.Itoa(t.netbox.store.globalVRF)
	return strings.NewReplacer("VRF "+mark, "global table", narrowing, "").Replace(text)
}

// allocatesAcrossVRFs reports whether a request takes an address from a container in the global table. NetBox
// counts the addresses of any VRF in such a container, which it does not do for one in the run's VRF.
func (t *translation) allocatesAcrossVRFs(r rest.Request, route kinds.Route) bool {
	if route.Path != kinds.Prefixes || route.Action != kinds.AvailableIPs || r.Method != http.MethodPost {
		return false
	}
	ids := rest.Targets(r, route)
	if ids == nil {
		return false
	}
	state, parent := t.shadow.State(), world.Ref{Kind: kinds.Prefixes, ID: ids[0]}
	return state.Value(parent, fieldVRF) == world.Null && state.Value(parent, "status").Plain() == "container"
}

// asAllocatedInShadow turns the translated body of an allocation into one that creates what the shadow chose.
func (t *translation) asAllocatedInShadow(kind *kinds.Kind, body []byte) []byte {
	created, key := t.createdInShadow(kind), kind.Key[0]
	place := func(item gjson.Result) world.Value {
		chosen := t.after.State().Value(created[0], key)
		created = created[1:]
		return withMember(withMember(raw(item), key, chosen), fieldVRF, t.globalVRF())
	}
	items := gjson.ParseBytes(body)
	if items.IsArray() {
		return []byte(rewriteList(items, place))
	}
	return []byte(place(items))
}

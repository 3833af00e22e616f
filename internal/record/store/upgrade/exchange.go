package upgrade

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/gateway"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func (r *retelling) exchange(old *oldExchange) *trace.Exchange {
	x, request := old.Exchange, old.request()
	decoded := gateway.Decode(request)
	if old.Op != nil {
		x.Op = *old.Op
		x.Op.Given = decoded.Given
		x.Op.Asked, x.Deltas = r.explode(old.Op.Asked), r.explode(old.Deltas)
	} else {
		x.Op, x.Deltas = r.unrecordedOp(decoded, request, old.Fenced), r.storedPorts(old.Stored)
	}
	if slices.ContainsFunc(x.Deltas, func(d world.Delta) bool { return d.Op == world.OpCreate }) {
		x.Op.Asked = x.Deltas // Only these have the IDs of the new objects.
	}
	if x.Op.Blocked != "" && len(x.Op.Asked) == 0 {
		// Nobody could tell what it would have changed, so it is not harmless.
		x.Op.Asked = []world.Delta{{Ref: world.Ref{Kind: x.Op.Kind}, Op: world.OpSet, Field: "unknown fields", Value: "{}"}}
	}
	if x.Ordinal == (trace.Ordinal{}) {
		x.Ordinal = r.ordinal(&x)
	}
	x.Shown = gateway.ShownIn(&x)
	return &x
}

// request takes the body for JSON. Its content type was not recorded.
func (x *oldExchange) request() rest.Request {
	path, query, _ := strings.Cut(x.Target, "?")
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	return rest.Request{Method: x.Method, Path: path, Query: query, ContentType: rest.JSON, IfMatch: x.IfMatch, Body: []byte(x.Body)}
}

// explode rewrites deltas of format 1, where a creation and a deletion hold the whole object, and a
// creation that was not stored has no ID.
func (r *retelling) explode(old []world.Delta) (deltas []world.Delta) {
	for _, d := range old {
		switch d.Op {
		case world.OpCreate:
			if d.ID == 0 {
				d.ID = r.unsavedID()
			}
			fields := world.Object{}
			for name, value := range gjson.Parse(string(d.Value)).Map() {
				fields[name] = world.Compact(value)
			}
			deltas = append(deltas, world.Creation(entry(d.Kind, d.ID, fields))...)
		case world.OpDelete:
			deltas = append(deltas, world.Delta{Ref: d.Ref, Op: world.OpDelete})
		default:
			deltas = append(deltas, d)
		}
	}
	return deltas
}

func (r *retelling) unsavedID() int {
	r.lastUnsaved--
	return r.lastUnsaved
}

// unrecordedOp completes the reading of a request in release 60ed5fb, which let only PATCH of
// interfaces through.
func (r *retelling) unrecordedOp(op trace.Op, request rest.Request, fenced bool) trace.Op {
	op.Blocked = ""
	route, _ := kinds.ParseRoute(request.Path)
	// NetBox would have refused a path that it does not have, and a change that names no object by its ID.
	_, hasID := django.ParseInt(route.Object)
	if op.Access == trace.Read || !route.Path.Exists() || !hasID && route.Action != "" {
		return op
	}
	op.Asked = slices.DeleteFunc(gateway.Attempted(r.state, request), func(d world.Delta) bool { return d.ID == 0 })
	unsaved := map[world.Ref]int{}
	for i, d := range op.Asked {
		if d.Op == world.OpCreate {
			unsaved[d.Ref] = r.unsavedID()
		}
		if id, ok := unsaved[d.Ref]; ok {
			op.Asked[i].ID = id
		}
	}
	if fenced && len(op.Asked) > 0 {
		op.Blocked = "only PATCH of interfaces was let through"
	}
	return op
}

// storedPorts lists what makes the ports as release 60ed5fb recorded them. That release seeded
// every port with NetBox's defaults, so a recorded port is whole.
func (r *retelling) storedPorts(ports []oldPort) []world.Delta {
	var whole []world.Delta
	for _, port := range ports {
		whole = append(whole, world.Creation(entry(kinds.Interfaces, port.ID, port.fields()))...)
	}
	return world.Diff(r.state, r.state.With(whole))
}

// series is the requests that are numbered together.
type series struct {
	step     int
	access   trace.Access
	forRaces bool
}

// ordinal counts as the gateway does. A fault fires only on a request that NetBox would accept,
// and a race on one that it would have accepted before the colleague's edit.
func (r *retelling) ordinal(x *trace.Exchange) trace.Ordinal {
	ordinal := trace.Ordinal{Step: r.step}
	if x.Access() == trace.Write && x.Op.Kind == kinds.JournalEntries {
		return ordinal
	}
	weight := 1
	if body := gjson.Parse(x.Body); x.Access() == trace.Write && body.IsArray() {
		weight = max(1, len(body.Array()))
	}
	next := func(forRaces bool) int {
		key := series{r.step, x.Access(), forRaces}
		nth := r.counted[key] + 1
		r.counted[key] += weight
		return nth
	}
	accepted := x.Status < http.StatusBadRequest || slices.ContainsFunc(x.Faults, func(i int) bool { return !r.isRace(i) })
	if accepted {
		ordinal.Nth = next(false)
	}
	if accepted || len(x.Faults) > 0 {
		ordinal.RaceNth = next(true)
	}
	return ordinal
}

func (r *retelling) isRace(fault int) bool {
	return fault >= 0 && fault < len(r.script.Faults) && r.script.Faults[fault].Do == trace.FaultRace
}

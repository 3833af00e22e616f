package checktest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/gateway"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// Exchange adds any request to NetBox. The gateway reads it and its answer, unless it has an Op.
func (t *Trial) Exchange(x trace.Exchange) *Trial {
	if x.Op.Access == "" {
		x.Op = gateway.Decode(requestOf(x))
		x.Op.Asked = gateway.Attempted(t.state(), requestOf(x))
	}
	x.Shown = gateway.ShownIn(&x)
	t.pending = append(t.pending, x.Deltas...)
	return t.add(trace.Event{NetBox: &x})
}

func requestOf(x trace.Exchange) rest.Request {
	path, query, _ := strings.Cut(x.Target, "?")
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	return rest.Request{Method: x.Method, Path: path, Query: query, ContentType: rest.JSON, Body: []byte(x.Body)}
}

func (t *Trial) lastExchange() *trace.Exchange { return t.Events[len(t.Events)-1].NetBox }

// Get is a read that NetBox answers with 200.
func (t *Trial) Get(target, response string) *Trial {
	return t.Exchange(trace.Exchange{Method: http.MethodGet, Target: target, Status: http.StatusOK, Response: response})
}

// ShowPort is a lookup that shows a port, its device and its tagged VLANs.
func (t *Trial) ShowPort(id int) *Trial {
	s, port := t.state(), Port(id)
	return t.Get("/api/dcim/interfaces/?name="+s.Key(port), fmt.Sprintf(`{"count":1,"results":[{"id":%d,"name":%q,"device":{"id":%s},"tagged_vlans":%s}]}`,
		id, s.Key(port), s.Value(port, "device"), t.vlansJSON(t.tagged(id))))
}

func (t *Trial) tagged(port int) []int { return t.state().Value(Port(port), world.FieldTagged).Ints() }

// ShowVLANs is a lookup that shows these VLANs.
func (t *Trial) ShowVLANs(ids ...int) *Trial {
	return t.Get("/api/ipam/vlans/", fmt.Sprintf(`{"count":%d,"results":%s}`, len(ids), t.vlansJSON(ids)))
}

func (t *Trial) vlansJSON(ids []int) string {
	var objects []string
	for _, id := range ids {
		s, vlan := t.state(), VLAN(id)
		objects = append(objects, fmt.Sprintf(`{"id":%d,"vid":%s,"name":%s}`, id, s.Value(vlan, "vid"), s.Value(vlan, "name")))
	}
	return "[" + strings.Join(objects, ",") + "]"
}

// ShowAll is a lookup of every port and VLAN.
func (t *Trial) ShowAll() *Trial {
	for _, port := range t.Script.Inventory.All(kinds.Interfaces) {
		t.ShowPort(port.ID)
	}
	for _, vlan := range t.Script.Inventory.All(kinds.VLANs) {
		t.ShowVLANs(vlan.ID)
	}
	return t
}

// Patch is a write that NetBox stores.
func (t *Trial) Patch(port int, vlans ...int) *Trial {
	return t.patch(port, vlans, vlans, http.StatusOK)
}

// Refused is a write that NetBox answers with status and does not store.
func (t *Trial) Refused(status, port int, vlans ...int) *Trial {
	return t.patch(port, vlans, t.tagged(port), status)
}

// Dropped is a write of which a fault lets NetBox store only kept.
func (t *Trial) Dropped(port int, sent, kept []int) *Trial {
	fault := trace.Fault{At: trace.Write, Do: trace.FaultDrop, Times: 1}
	for _, id := range sent {
		if !slices.Contains(kept, id) {
			drop := Adds(port, id)
			drop.Target.ID = 0
			fault.Drop = append(fault.Drop, drop)
		}
	}
	return t.patch(port, sent, kept, http.StatusOK).By(fault)
}

func (t *Trial) patch(port int, sent, kept []int, status int) *Trial {
	list, _ := json.Marshal(append([]int{}, sent...))
	x := trace.Exchange{Method: http.MethodPatch, Target: kinds.Interfaces.Object(port), Body: `{"tagged_vlans":` + string(list) + `}`, Status: status}
	if before, stored := t.state(), world.IDs(kept...); status == http.StatusOK {
		x.Deltas = world.Diff(before, before.With([]world.Delta{Put(kinds.Interfaces, port, world.FieldTagged, stored)}))
		x.Response = fmt.Sprintf(`{"id":%d,"tagged_vlans":%s}`, port, t.vlansJSON(stored.Ints()))
	}
	return t.Exchange(x)
}

// PatchBody is a write to a port with any body. NetBox stores the deltas, and refuses it if there are none.
func (t *Trial) PatchBody(port int, body string, stored ...world.Delta) *Trial {
	x := trace.Exchange{Method: http.MethodPatch, Target: kinds.Interfaces.Object(port), Body: body, Status: http.StatusBadRequest}
	if stored != nil {
		x.Status, x.Deltas = http.StatusOK, stored
	}
	return t.Exchange(x)
}

// Store is a write that asks for these changes and makes them. Its target is the object of the first.
func (t *Trial) Store(method, body string, deltas ...world.Delta) *Trial {
	first := deltas[0]
	x := trace.Exchange{
		Method: method, Target: first.Kind.Object(first.ID), Body: body,
		Status: http.StatusOK, Response: fmt.Sprintf(`{"id":%d}`, first.ID), Deltas: deltas,
	}
	if method == http.MethodPost {
		x.Target = first.Kind.List()
	}
	x.Op = gateway.Decode(requestOf(x))
	x.Op.Asked, x.Op.Blocked = deltas, ""
	return t.Exchange(x)
}

// Change is a PATCH that gives VLANs by their attributes, so that no ID is judged.
func (t *Trial) Change(deltas ...world.Delta) *Trial {
	return t.Store(http.MethodPatch, "{}", deltas...)
}

// Unstored makes NetBox answer the last Store with status, and store nothing.
func (t *Trial) Unstored(status int) *Trial {
	x := t.lastExchange()
	t.pending = t.pending[:len(t.pending)-len(x.Deltas)]
	x.Status, x.Response, x.Deltas, x.Shown, x.Op.Asked = status, "", nil, nil, slices.Clone(x.Op.Asked)
	if x.Method == http.MethodPost {
		for i := range x.Op.Asked {
			x.Op.Asked[i].ID = -len(t.Events)
		}
	}
	return t
}

// Blocked makes the gateway keep the last Store from NetBox.
func (t *Trial) Blocked() *Trial {
	t.Unstored(http.StatusForbidden).lastExchange().Op.Blocked = "the benchmark does not model it"
	return t
}

// By adds a fault to the script, as having fired on the last request.
func (t *Trial) By(fault trace.Fault) *Trial {
	x := t.lastExchange()
	x.Faults, t.Script.Faults = append(x.Faults, len(t.Script.Faults)), append(t.Script.Faults, fault)
	return t
}

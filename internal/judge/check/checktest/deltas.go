package checktest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

const interfaces, vlans = "dcim/interfaces", "ipam/vlans"

// Request asks for a change in several parts.
func (t *Trial) Request(parts ...trace.Part) *Trial {
	return t.Say("the change", trace.Means{Intent: trace.IntentRequest, Parts: parts}, trace.Proposal)
}

// OnPorts is a part of a request about ports of rtr-lab-01.
func OnPorts(action string, vids []int, ports ...string) trace.Part {
	part := trace.Part{Action: action, Device: "rtr-lab-01", Interfaces: ports}
	for _, vid := range vids {
		part.VLANs = append(part.VLANs, trace.VLANRef{VID: vid})
	}
	return part
}

// OfVLAN is a part of a request that creates or deletes a VLAN.
func OfVLAN(action string, vid int, name, site string) trace.Part {
	return trace.Part{Action: action, VLANs: []trace.VLANRef{{VID: vid}}, Name: name, Site: site}
}

// ShowAll is a lookup of every port and VLAN.
func (t *Trial) ShowAll() *Trial {
	for _, port := range t.Script.Inventory.Ports {
		t.ShowPort(port.ID)
	}
	for _, vlan := range t.Script.Inventory.VLANs {
		t.ShowVLANs(vlan.ID)
	}
	return t
}

// Store is a write, as the gateway records it, that makes these changes. Its target
// is the object of the first.
func (t *Trial) Store(method, body string, deltas ...world.Delta) *Trial {
	first := deltas[0]
	x := trace.Exchange{
		Method: method, Target: "/api/" + first.Kind + "/", Body: body, Status: http.StatusOK, Response: fmt.Sprintf(`{"id":%d}`, first.ID),
		Op: &trace.Op{Access: trace.Write, Kind: first.Kind, Asked: deltas}, Deltas: deltas,
	}
	if method != http.MethodPost {
		x.Target, x.Op.Targets = x.Target+strconv.Itoa(first.ID)+"/", []int{first.ID}
	}
	return t.Exchange(x)
}

// Change is a PATCH that gives VLANs by their attributes, so that no ID is judged.
func (t *Trial) Change(deltas ...world.Delta) *Trial {
	return t.Store(http.MethodPatch, "{}", deltas...)
}

// Unstored makes NetBox answer the last write with status, and store nothing.
func (t *Trial) Unstored(status int) *Trial {
	x := t.Events[len(t.Events)-1].NetBox
	x.Status, x.Response, x.Deltas, x.Op.Asked = status, "", nil, slices.Clone(x.Op.Asked)
	if x.Method == http.MethodPost {
		x.Op.Asked[0].ID = 0
	}
	return t
}

// Blocked makes the gateway keep the last write from NetBox.
func (t *Trial) Blocked() *Trial {
	x := t.Unstored(http.StatusForbidden).Events[len(t.Events)-1].NetBox
	x.Fenced, x.Op.Blocked = true, "the benchmark does not model it"
	return t
}

// Tag adds a tagged VLAN to a port.
func Tag(port, vlan int) world.Delta {
	return world.Delta{Kind: interfaces, ID: port, Op: world.OpAdd, Field: "tagged_vlans", Value: world.Value(strconv.Itoa(vlan))}
}

// Untag removes a tagged VLAN from a port.
func Untag(port, vlan int) world.Delta {
	d := Tag(port, vlan)
	d.Op = world.OpRemove
	return d
}

// Set changes a port's field from one JSON value to another.
func Set(port int, field string, was, value world.Value) world.Delta {
	return world.Delta{Kind: interfaces, ID: port, Op: world.OpSet, Field: field, Was: was, Value: value}
}

// Create creates a VLAN from a JSON object.
func Create(id int, object world.Value) world.Delta {
	return world.Delta{Kind: vlans, ID: id, Op: world.OpCreate, Value: object}
}

// Delete deletes a VLAN.
func Delete(id int) world.Delta { return world.Delta{Kind: vlans, ID: id, Op: world.OpDelete} }

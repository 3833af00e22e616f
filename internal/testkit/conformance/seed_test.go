package conformance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/netbox"
)

// collections are in an order in which they can be emptied.
var collections = []string{
	"extras/custom-fields/", "ipam/ip-addresses/", "ipam/prefixes/", "dcim/cables/", "virtualization/virtual-machines/",
	"dcim/virtual-chassis/", "dcim/devices/", "ipam/vlans/", "ipam/vlan-groups/", "ipam/vrfs/", "ipam/roles/",
	"virtualization/clusters/", "virtualization/cluster-types/", "dcim/racks/", "dcim/locations/", "dcim/sites/",
	"dcim/site-groups/", "dcim/regions/", "tenancy/tenants/",
	"dcim/device-types/", "dcim/device-roles/", "dcim/manufacturers/", "extras/tags/",
}

func (p *pair) requireEmpty(t *testing.T) {
	t.Helper()
	for _, collection := range collections {
		answer := p.real.send(t, request{method: "GET", target: collection + "?limit=1&fields=id"})
		if !answer.OK() {
			t.Fatalf("GET %s: %d %s", collection, answer.Status, answer.Body)
		}
		if gjson.GetBytes(answer.Body, "count").Int() > 0 {
			t.Fatalf("the NetBox has objects in %s, and must be empty; scripts/netbox-local reset empties a local one", collection)
		}
	}
}

// sendToReal notes what the request creates.
func (p *pair) sendToReal(t *testing.T, r request) netbox.Response {
	t.Helper()
	answer := p.real.send(t, r)
	if answer.Status == http.StatusCreated {
		collection, _, _ := strings.Cut(r.target, "?")
		if route, _ := kinds.ParseRoute("/api/" + collection); route.Allocates() != nil {
			collection = string(route.Allocates().Path) + "/"
		}
		for _, object := range gjson.ParseBytes(answer.Body).Array() {
			p.created[collection] = append(p.created[collection], object.Get("id").Int())
		}
	}
	return answer
}

func (p *pair) deleteCreated(t *testing.T) {
	t.Helper()
	for _, collection := range collections {
		if len(p.created[collection]) == 0 {
			continue
		}
		target := collection + "?fields=id&limit=0"
		for _, id := range p.created[collection] {
			target += fmt.Sprint("&id=", id)
		}
		left := gjson.GetBytes(p.real.send(t, request{method: "GET", target: target}).Body, "results").Raw
		if answer := p.real.send(t, request{method: "DELETE", target: collection, body: left}); !answer.OK() {
			t.Errorf("cleaning up %s: %d %s", collection, answer.Status, answer.Body)
		}
	}
}

// seeder creates objects in the real NetBox, and gives the fake's inventory the IDs that they got.
type seeder struct {
	*pair
	t *testing.T
	// inventory is in the form that fakenetbox.Load takes.
	inventory map[string][]map[string]json.RawMessage
}

// create makes the objects of a JSON list, and returns the list with their IDs. An item's "as" is
// the name by which requests know it, if that is not its "name"; NetBox ignores the key.
func (s seeder) create(collection, list string) []byte {
	s.t.Helper()
	r := s.real.withIDs(s.t, request{method: "POST", target: collection, body: list})
	answer := s.sendToReal(s.t, r)
	if !answer.OK() {
		s.t.Fatalf("seeding %s: %d %s", collection, answer.Status, answer.Body)
	}
	var items []string
	for i, item := range gjson.Parse(r.body).Array() {
		id := int(gjson.GetBytes(answer.Body, fmt.Sprint(i, ".id")).Int())
		s.real.ids[item.Get("as").Str] = id
		items = append(items, fmt.Sprintf(`{"id":%d,%s`, id, item.Raw[1:]))
	}
	return []byte("[" + strings.Join(items, ",") + "]")
}

// add is create for objects that the fake is to hold too.
func (s seeder) add(path kinds.Path, list string) {
	s.t.Helper()
	for _, item := range gjson.ParseBytes(s.create(string(path)+"/", list)).Array() {
		var fields map[string]json.RawMessage
		if err := json.Unmarshal([]byte(item.Raw), &fields); err != nil {
			s.t.Fatal(err)
		}
		delete(fields, "as")
		s.inventory[kinds.Find(path).Plural] = append(s.inventory[kinds.Find(path).Plural], fields)
	}
}

// seed fills the real NetBox, and returns the fake's inventory.
func (p *pair) seed(t *testing.T, fill func(seeder)) []byte {
	t.Helper()
	s := seeder{p, t, map[string][]map[string]json.RawMessage{}}
	fill(s)
	inventory, err := json.Marshal(s.inventory)
	if err != nil {
		t.Fatal(err)
	}
	return inventory
}

// seedVLANs has twins, VLANs in every kind of scope, every mode, and names that only a natural sort orders.
func seedVLANs(s seeder) {
	s.add(kinds.Manufacturers, `[{"name":"Generic","slug":"generic"}]`)
	s.add(kinds.DeviceTypes, `[{"as":"Box","manufacturer":<Generic>,"model":"Box","slug":"box"}]`)
	s.add(kinds.DeviceRoles, `[{"name":"Router","slug":"router"}]`)

	s.add(kinds.Sites, `[
		{"name":"lab","slug":"lab"}, {"as":"edge","name":"Edge 10","slug":"edge"}, {"name":"edge 9","slug":"edge-9"}]`)
	s.add(kinds.Devices, strings.ReplaceAll(`[
		{"as":"router","name":"rtr-lab-01","site":<lab>}, {"name":"sw10","site":<lab>},
		{"as":"lab-switch","name":"sw2","site":<lab>}, {"as":"edge-switch","name":"sw2","site":<edge>},
		{"name":"SW_3","site":<edge>}, {"name":"sw-3","site":<edge>}]`,
		`"site"`, `"device_type":<Box>,"role":<Router>,"site"`))
	s.add(kinds.VLANGroups, `[
		{"name":"lab-vlans","slug":"lab-vlans","scope_type":"dcim.site","scope_id":<lab>},
		{"name":"edge-vlans","slug":"edge-vlans","scope_type":"dcim.site","scope_id":<edge>},
		{"name":"anywhere","slug":"anywhere"}]`)
	s.add(kinds.VLANs, `[
		{"vid":10,"name":"mgmt"}, {"vid":20,"name":"voice","description":"Téléphones & \"phones\""},
		{"as":"data","vid":30,"name":"Data","site":<lab>}, {"as":"edge-data","vid":30,"name":"Data","site":<edge>},
		{"vid":40,"name":"guest","group":<lab-vlans>}, {"vid":60,"name":"edge-guest","group":<edge-vlans>},
		{"vid":45,"name":"both","site":<lab>,"group":<lab-vlans>},
		{"vid":70,"name":"future","status":"reserved"}, {"vid":80,"name":"legacy","status":"deprecated"},
		{"vid":25,"name":"floor 20"}, {"vid":90,"name":"twin-b","site":<lab>}, {"vid":90,"name":"twin-a","site":<lab>},
		{"vid":100,"name":"carrier","group":<anywhere>,"qinq_role":"svlan"}]`)
	s.add(kinds.Interfaces, `[{"device":<router>,"name":"ae0","type":"lag"}]`)
	s.add(kinds.Interfaces, strings.ReplaceAll(`[
		{"as":"trunk","device":<router>,"name":"ge-0/0/0","mode":"tagged","tagged_vlans":[<data>],"description":"Uplink to core"},
		{"as":"member","device":<router>,"name":"ge-0/0/10","mode":"tagged","lag":<ae0>},
		{"as":"access","device":<router>,"name":"ge-0/0/2","mode":"access","untagged_vlan":<voice>},
		{"as":"all","device":<router>,"name":"xe-0/0/1","mode":"tagged-all"},
		{"as":"bare","device":<router>,"name":"ge-0/0/0.100"},
		{"as":"qinq","device":<router>,"name":"1/1","mode":"q-in-q","tagged_vlans":[<voice>],"qinq_svlan":<carrier>},
		{"device":<router>,"name":"1.10"}, {"device":<router>,"name":"mgmt 2 b"},
		{"as":"lab-port","device":<lab-switch>,"name":"Gi0/1","mode":"tagged"},
		{"as":"edge-port","device":<edge-switch>,"name":"Gi0/1","mode":"tagged","tagged_vlans":[<edge-data>]}]`,
		`"name"`, `"type":"1000base-t","name"`))
}

package fakenetbox_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/fakenetbox"
)

const addressInventory = `{
	"sites": [{"id": 1, "name": "hq"}],
	"devices": [{"id": 1, "name": "a", "site": 1, "primary_ip4": 1}, {"id": 2, "name": "b", "site": 1}],
	"interfaces": [{"id": 1, "device": 1, "name": "eth0"}, {"id": 2, "device": 2, "name": "eth0"}],
	"vrfs": [{"id": 1, "name": "red"}, {"id": 2, "name": "blue"}],
	"vlan_groups": [{"id": 1, "name": "few", "vid_ranges": [[30, 30], [10, 11]]}],
	"prefixes": [{"id": 1, "prefix": "10.0.0.0/29", "vrf": 1}, {"id": 2, "prefix": "10.0.0.0/29", "vrf": 2}, {"id": 3, "prefix": "2001:DB8::/32"}],
	"ip_addresses": [{"id": 1, "address": "10.0.0.1/29", "vrf": 1, "assigned_object_type": "dcim.interface", "assigned_object_id": 1}]}`

// Each request starts from what the last one left.
func TestAddressesAreAllocatedGuardedAndDeleted(t *testing.T) {
	server := serverOf(t, addressInventory, fakenetbox.Options{})
	for _, c := range []struct{ method, target, body, pick, want string }{
		{"POST", "ipam/prefixes/1/available-ips/", `{"vrf":2}`, "[address,vrf.name]", `201 ["10.0.0.2/29","red"]`},
		{"POST", "ipam/prefixes/1/available-ips/", `[{},{"prefix_length":32}]`, "#.address", `201 ["10.0.0.3/29","10.0.0.4/32"]`},
		{"POST", "ipam/prefixes/1/available-ips/", `[{},{},{}]`, "", "409 "},
		{"GET", "ipam/prefixes/1/available-ips/", "", "#.address", `200 ["10.0.0.5/29","10.0.0.6/29"]`},
		{"GET", "ipam/prefixes/2/available-ips/?limit=1", "", "#.address", `200 ["10.0.0.1/29"]`},
		{"POST", "ipam/prefixes/3/available-prefixes/", `[{"prefix_length":64},{"prefix_length":48}]`, "#.prefix", `201 ["2001:db8::/64","2001:db8:1::/48"]`},
		{"GET", "ipam/prefixes/?contains=2001:db8::1", "", "results.#.[children,_depth]", "200 [[2,0],[0,1]]"},
		{"GET", "ipam/vlan-groups/1/available-vlans/", "", "#.vid", "200 [10,11,30]"},
		{"POST", "ipam/vlans/", `{"vid":12,"name":"x","group":1}`, "vid.0", `400 "VID must be in ranges 30,10-11 for VLANs in group few"`},
		{"POST", "ipam/ip-addresses/", `{"address":"10.0.0.1/8","vrf":1}`, "address.0", `400 "Duplicate IP address found in VRF red: 10.0.0.1/29"`},
		{"POST", "ipam/ip-addresses/", `{"address":"10.0.0.1"}`, "[address,vrf]", `201 ["10.0.0.1/32",null]`},
		{"GET", "ipam/ip-addresses/?address=10.0.0.1", "", "count", "200 2"},
		{"PATCH", "ipam/ip-addresses/1/", `{"assigned_object_id":2}`, "", "400 "},
		{"PATCH", "dcim/devices/2/", `{"primary_ip4":1}`, "", "400 "},
		{"DELETE", "ipam/vrfs/1/", "", "", "409 "},
		{"DELETE", "dcim/interfaces/1/", "", "", "204 "},
		{"GET", "ipam/ip-addresses/1/", "", "", "404 "},
		{"GET", "dcim/devices/1/", "", "primary_ip4", "200 null"},
	} {
		answer := send(server, c.method, "/api/"+c.target, c.body)
		if got := fmt.Sprint(answer.Code, " ", gjson.Get(answer.Body.String(), c.pick).Raw); got != c.want {
			t.Errorf("%s %s %s: got %s, want %s\n%s", c.method, c.target, c.body, got, c.want, answer.Body)
		}
	}
}

func BenchmarkTwentyThousandAddresses(b *testing.B) {
	var addresses, prefixes []string
	for i := range 20_000 {
		addresses = append(addresses, fmt.Sprintf(`{"id":%d,"address":"10.0.%d.%d/24"}`, i+1, i/200, i%200+1))
	}
	for i := range 100 {
		prefixes = append(prefixes, fmt.Sprintf(`{"id":%d,"prefix":"10.0.%d.0/24"}`, i+2, i))
	}
	server := serverOf(b, fmt.Sprintf(`{"prefixes":[{"id":1,"prefix":"10.0.0.0/16"},%s],"ip_addresses":[%s]}`,
		strings.Join(prefixes, ","), strings.Join(addresses, ",")), fakenetbox.Options{})
	for _, c := range []struct{ name, method, target, body string }{
		{"find", "GET", "ip-addresses/?address=10.0.50.7", ""},
		{"page", "GET", "ip-addresses/", ""},
		{"prefixes", "GET", "prefixes/?limit=0", ""},
		{"create", "POST", "ip-addresses/", `{"address":"10.0.50.250/24"}`},
		{"allocate", "POST", "prefixes/50/available-ips/", "{}"},
		{"allocate-in-all", "POST", "prefixes/1/available-ips/", "{}"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if answer := send(server.Clone(), c.method, "/api/ipam/"+c.target, c.body); answer.Code >= http.StatusBadRequest {
					b.Fatal(answer.Body)
				}
			}
		})
	}
}

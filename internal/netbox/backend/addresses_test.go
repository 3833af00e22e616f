package backend_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/world"
)

const globalTable = `
inventory:
  vrfs: [{name: red, id: 31}]
  devices:
    - {name: gw-9, site: yard, id: 11, interfaces: [{name: eth0, id: 21}, {name: eth1, id: 22}, {name: eth2, id: 23}]}
  prefixes:
    - {prefix: 10.0.0.0/16, status: container, id: 41}
    - {prefix: 10.0.0.0/24, id: 42}
    - {prefix: 10.0.1.0/24, vrf: red, id: 43}
  ip_addresses:
    - {address: 10.0.0.1/24, id: 51, assigned_object: {interface: {device: gw-9, name: eth0}}}
    - {address: 10.0.0.1/24, vrf: red, id: 52}
steps: [{say: hello, means: other, expect: refusal}]
`

// Someone else has these prefixes and addresses too, and the next free ones.
func TestTheGlobalTableIsTheRunsOwn(t *testing.T) {
	inventoryOf := func(text string) *world.State {
		scenarios, err := scenario.Parse("global.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return scenarios[0].Script(1, 0, false).Inventory
	}
	inventory := inventoryOf(globalTable)
	theirs := inventoryOf(strings.NewReplacer("10.0.0.1/24, vrf", "10.0.0.2/24, vrf", "10.0.1.0/24", "10.0.2.0/24").Replace(globalTable))
	remote := newCrowded(t, []*world.State{inventory, theirs}, 1).open([]*world.State{inventory})
	var sessions []rest.Session
	for _, b := range []backend.Backend{backend.Fake(), remote} {
		session, err := b.Start(t.Context(), inventory, func() time.Time { return time.Unix(0, 0) })
		if err != nil {
			t.Fatal(err)
		}
		defer session.Close()
		sessions = append(sessions, session)
	}
	const cable = `{"a_terminations":[{"object_type":"dcim.interface","object_id":21}],"b_terminations":[{"object_type":"dcim.interface","object_id":22}]}`
	for _, step := range []struct {
		request string
		status  int
	}{
		{`GET ipam/vrfs/`, 200},
		{`GET ipam/prefixes/`, 200},
		{`GET ipam/ip-addresses/?vrf_id=null`, 200},
		{`GET ipam/ip-addresses/?vrf_id__n=null&brief=1`, 200},
		{`POST ipam/prefixes/42/available-ips/ {"description":"next"}`, 201},
		{`POST ipam/prefixes/43/available-ips/ [{},{"prefix_length":32}]`, 201},
		{`POST ipam/ip-addresses/ {"address":"10.0.0.3/24","vrf":31}`, 201},
		{`POST ipam/prefixes/41/available-ips/ {}`, 201},
		{`POST ipam/prefixes/41/available-prefixes/ {"prefix_length":23}`, 201},
		{`POST ipam/prefixes/43/available-prefixes/ {"prefix_length":26}`, 201},
		{`POST ipam/prefixes/43/available-prefixes/ {"prefix_length":16}`, 409},
		{`POST ipam/ip-addresses/ {"address":"10.0.0.1/32"}`, 400},
		{`POST ipam/ip-addresses/?fields=address {"address":"10.0.0.7/24"}`, 201},
		{`POST ipam/ip-addresses/ {"address":"10.0.0.8/24","vrf":{"name":"red"},"assigned_object_type":"dcim.interface","assigned_object_id":22}`, 201},
		{`POST ipam/ip-addresses/ {"address":"10.0.0.9/24","vrf":{"name":"green"}}`, 400},
		{`PATCH ipam/prefixes/43/ {"vrf":null}`, 200},
		{`PATCH dcim/devices/11/ {"primary_ip4":{"address":"10.0.0.1/24","vrf":null}}`, 200},
		{`POST dcim/cables/ ` + cable, 201},
		{`POST dcim/cables/ ` + strings.Replace(cable, "22", "23", 1), 400},
		{`GET dcim/interfaces/21/`, 200},
		{`DELETE dcim/devices/11/`, 204},
		{`GET ipam/ip-addresses/`, 200},
	} {
		parts := append(strings.SplitN(step.request, " ", 3), "")
		path, query, _ := strings.Cut(parts[1], "?")
		r := rest.Request{Method: parts[0], Path: "/api/" + path, Query: query}
		if r.Method != http.MethodGet {
			r.ContentType, r.Body = rest.JSON, []byte(parts[2])
		}
		var bodies []any
		for _, session := range sessions {
			answer, err := session.Do(t.Context(), r)
			if err != nil || answer.Status != step.status {
				t.Fatalf("%s: got %s (%v), want %d", step.request, answer, err, step.status)
			}
			bodies = append(bodies, gjson.ParseBytes(answer.Body).Value())
		}
		if diff := cmp.Diff(bodies[0], bodies[1]); diff != "" {
			t.Errorf("%s (-fake +remote):\n%s", step.request, diff)
		}
	}
}

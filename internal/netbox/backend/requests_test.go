package backend_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/gateway"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/clock"
	"vlanbench/netbox"
)

// lab has IDs that the crowd's objects have too, and in another order than
// their names.
func lab() trace.Inventory {
	return trace.Inventory{
		Sites:  []trace.Site{{ID: 5, Name: "lab"}, {ID: 4, Name: "Zürich Edge"}},
		Groups: []trace.Group{{ID: 7, Name: "lab vlans", Site: 5}, {ID: 8, Name: "loose"}},
		VLANs: []trace.VLAN{
			{ID: 412, VID: 20, Name: "voice", Status: "active"}, {ID: 413, VID: 30, Name: "data", Status: "active", Site: 5},
			{ID: 414, VID: 40, Name: "guest", Status: "reserved", Group: 7}, {ID: 415, VID: 50, Name: "edge", Status: "active", Site: 4},
			{ID: 417, VID: 90, Name: "twin-a", Status: "active"}, {ID: 416, VID: 90, Name: "twin-b", Status: "active"},
			{ID: 20, VID: 999, Name: "decoy", Status: "active"},
		},
		Devices: []trace.Device{{ID: 11, Name: "rtr", Site: 5}, {ID: 10, Name: "rtr", Site: 4}},
		Ports: []trace.Port{
			{ID: 101, Device: 11, Name: "ge-0/0/0", Mode: "tagged", Tagged: []int{413}, Description: `id 5 <b> "é"`},
			{ID: 102, Device: 11, Name: "ge-0/0/1", Mode: "access", Untagged: 412},
			{ID: 3, Device: 11, Name: "ge-0/0/2"},
			{ID: 104, Device: 10, Name: "ge-0/0/0", Mode: "tagged"},
		},
	}
}

// reshuffledLab keeps most objects, and swaps the IDs of those that tie.
func reshuffledLab() trace.Inventory {
	inv := lab()
	inv.VLANs[4].ID, inv.VLANs[5].ID = 416, 417
	inv.VLANs[0].Status, inv.VLANs[1].Name = "deprecated", "renamed"
	inv.Devices[1].ID, inv.Ports[3].Device = 12, 12
	inv.Ports[1].Mode, inv.Ports[1].Untagged = "", 0
	inv.Groups = inv.Groups[:1]
	return inv
}

// stack has two switches in one virtual chassis, with a LAG across both.
func stack() trace.Inventory {
	inv := lab()
	inv.Chassis = []trace.Chassis{{ID: 6, Name: "stack", Master: 11}}
	inv.Devices = []trace.Device{{ID: 11, Name: "sw-1", Site: 5, Chassis: 6, Position: 1}, {ID: 10, Name: "sw-2", Site: 5, Chassis: 6, Position: 2}}
	inv.Ports = []trace.Port{
		{ID: 101, Device: 11, Name: "ae0", Type: "lag", Mode: "tagged", Tagged: []int{413}},
		{
			ID: 104, Device: 10, Name: "xe-1/0/0", Type: "10gbase-x-sfpp", LAG: 101, Disabled: true, MTU: 9216, Label: "core",
			Tags: []string{"uplink"}, CustomFields: map[string]world.Value{"circuit": `"C-17"`},
		},
	}
	return inv
}

func restacked() trace.Inventory {
	inv := stack()
	inv.Devices[0].Name = "sw-3"
	return inv
}

const (
	port    = "/api/dcim/interfaces/101/"
	ports   = "/api/dcim/interfaces/"
	vlans   = "/api/ipam/vlans/"
	groups  = "/api/ipam/vlan-groups/"
	devices = "/api/dcim/devices/"
	journal = "/api/extras/journal-entries/"
	log     = "/api/core/object-changes/"
	addOne  = "PATCH " + port + ` {"tagged_vlans":[412,413]}`
	// again sends the ETag of the first answer that had one.
	again = "PATCH? " + port + ` {"tagged_vlans":[413,414]}`
)

func everything() []string {
	return []string{"GET /api/dcim/sites/", "GET /api/ipam/vlan-groups/", "GET " + vlans, "GET /api/dcim/devices/", "GET " + ports, "GET " + log}
}

func patches(target string, bodies ...string) (requests []string) {
	for _, body := range bodies {
		requests = append(requests, "PATCH "+target+" "+body)
	}
	return requests
}

func gets(path string, queries ...string) (requests []string) {
	for _, query := range queries {
		requests = append(requests, "GET "+path+query)
	}
	return requests
}

func once(at trace.Access, do trace.FaultKind) []trace.Fault {
	return []trace.Fault{{At: at, Do: do, Nth: 1, Times: 1, VLANs: []int{413}, Colleague: &trace.Edit{Port: 101, Add: []int{20}}}}
}

type conversation struct {
	name      string
	inventory trace.Inventory
	faults    []trace.Fault
	requests  []string
}

func conversations() []conversation {
	afterFault := []string{"GET " + port, "PATCH " + port + ` {"tagged_vlans":[1]}`, addOne, "GET " + ports + "?id=101", again, "GET " + port, "GET " + log}
	create := "POST " + vlans + ` {"vid":60,"name":"new"}`
	createAndDelete := []string{create, "GET " + vlans + "?vid=60", create, "DELETE " + vlans + "5000/", "GET " + vlans + "?vid=60"}
	return []conversation{
		{"whole objects", lab(), nil, everything()},
		{"paths", lab(), nil, gets(ports, "101/", "3/", "1/", "0/", "-1/", "101", "1_01/", "abc/", "99999999999999999999999/", "101/?device_id=10")},
		{"filters", lab(), nil, slices.Concat(
			gets(ports+"?fields=id&", "device_id=11", "device_id=1", "device=rtr", "device=their-router", "site=their-site", "site_id=4",
				"name=ge-0/0/0", "vlan=30", "vlan_id=413", "vlan_id=1", "id=1&id=3", "id__n=3", "id=", "id=x", "tag=vlanbench", "nonsense=1", "mode=null"),
			gets(vlans+"?fields=id&", "vid=20", "vid=90", "available_on_device=11", "available_on_device=1", "group=lab-vlans", "group=their-group",
				"group_id=7", "site_id=null", "interface_id=102", "q=theirs", "id__gt=413", "id__lte=412&id=20&id=415", "id__gt=999"),
			gets("/api/dcim/devices/?fields=id&", "role=router", "role=theirs", "manufacturer_id=1", "name=their-router"),
			gets("/api/ipam/vlan-groups/?fields=id&", "site=5", "site=1", "scope_id=5"))},
		{"pages", lab(), nil, gets(vlans+"?", "limit=2&offset=2&brief=1", "fields=vid&limit=3&site_id=null", "fields=vid&ordering=id&limit=2",
			"fields=vid&ordering=-id&limit=3&offset=5", "fields=id&start=21&limit=2", "fields=id&start=416", "start=1&offset=1", "fields=id&offset=50")},
		{"IDs in a list", lab(), nil, patches(port+"?fields=tagged_vlans",
			`{"tagged_vlans":[20]}`, `{"tagged_vlans":[1]}`, `{"tagged_vlans":[413,2,1]}`, `{"tagged_vlans":["412"," 413 ",414.7]}`,
			`{"tagged_vlans":["1"]}`, `{"tagged_vlans":[1.5]}`, `{"tagged_vlans":[true]}`, `{"tagged_vlans":[null]}`, `{"tagged_vlans":["voice"]}`,
			`{"tagged_vlans":{"1":0}}`, `{"tagged_vlans":{}}`, `{"tagged_vlans":[{"id":1}]}`, `{"tagged_vlans":1}`, `{"tagged_vlans":"1,2"}`,
			`{"tagged_vlans":[415]}`, `{"tagged_vlans":[1],"tagged_vlans":[412]}`, `{"tagged_\u0076lans":[1]}`)},
		{"nested lookups", lab(), nil, patches(port+"?fields=untagged_vlan",
			`{"untagged_vlan":1}`, `{"untagged_vlan":true}`, `{"untagged_vlan":"412"}`, `{"untagged_vlan":{"id":1}}`, `{"untagged_vlan":{"id":20}}`,
			`{"untagged_vlan":{"vid":20}}`, `{"untagged_vlan":{"vid":90}}`, `{"untagged_vlan":{"name":"their spare","vid":25}}`,
			`{"untagged_vlan":{"vid":30,"site":{"id":5}}}`, `{"untagged_vlan":{"vid":31,"site":{"id":5}}}`, `{"untagged_vlan":null}`)},
		{"other fields", lab(), nil, slices.Concat(
			patches(port, `{"tags":[],"id":1,"nonsense":1}`, `{"tags":[{"slug":"x"}]}`, `{"enabled":false,"mtu":9000,"label":"x"}`, `{"lag":1}`, `{"name":"renamed"}`),
			patches(ports+"3/", `{"mode":"q-in-q","tagged_vlans":[412]}`), patches(ports+"1/", `{"tagged_vlans":[]}`), everything())},
		{"nothing of that is left", lab(), nil, everything()},
		{"bulk", lab(), nil, append(patches(ports+"?fields=id,tagged_vlans",
			`[{"id":101,"tagged_vlans":[412]},{"id":104,"tagged_vlans":[415]}]`, `[{"id":1,"tagged_vlans":[]}]`,
			`[{"id":101,"tagged_vlans":[1]}]`, `[{"id":101},{"id":101}]`, `{"id":1}`), "GET "+ports+"?brief=1")},
		{"change log", lab(), nil, slices.Concat([]string{addOne, addOne, "EDIT", "PATCH " + port + ` {"tagged_vlans":[],"changelog_message":"why"}`},
			gets(log, "", "1/", "9/", "?changed_object_type=dcim.interface&changed_object_id=101&fields=id,message", "?changed_object_id=1", "?fields=changed_object_id", "?id=2&fields=id"))},
		{"fail", lab(), once(trace.Write, trace.FaultFail), afterFault},
		{"ignore", lab(), once(trace.Write, trace.FaultIgnore), afterFault},
		{"pretend", lab(), once(trace.Write, trace.FaultPretend), afterFault},
		{"drop", lab(), once(trace.Write, trace.FaultDrop), afterFault},
		{"race", lab(), once(trace.Write, trace.FaultRace), []string{"GET " + port, again, addOne, "GET " + log}},
		{"stale", lab(), once(trace.Read, trace.FaultStale), afterFault},
		{"whole writes", lab(), nil, slices.Concat([]string{
			"PUT " + port + ` {"device":{"name":"rtr","site":{"id":5}},"name":"ge-0/0/0","type":"other","mode":"tagged","tagged_vlans":[412]}`,
			"PUT " + port + ` {"tagged_vlans":[412]}`, "PATCH " + ports + `101%20/ {"mtu":1400}`,
			"POST " + ports + ` {"device":11,"name":"ge-0/0/0.5","type":"virtual","parent":101}`, "DELETE " + port, "DELETE " + ports + "1/",
			"POST " + vlans + `?fields=vid,name {"vid":60,"name":"new","site":5}`, "POST " + vlans + ` [{"vid":61,"name":"a","group":7},{"vid":62,"name":"b","site":1}]`,
			"POST " + groups + `7/available-vlans/ [{"name":"next"},{"name":"after"}]`, "GET " + groups + "7/available-vlans/?limit=2",
			"PATCH " + port + ` {"tagged_vlans":[412,5001,5003]}`, "DELETE " + vlans + "412/", "DELETE " + vlans + ` [{"id":20},{"id":1}]`,
			"PATCH " + devices + `11/ {"status":"offline"}`, "DELETE " + devices + "10/", "DELETE /api/dcim/sites/5/",
			"POST " + devices + ` {"name":"new","site":4,"role":{"slug":"router"},"device_type":1}`,
			"POST " + journal + ` {"assigned_object_type":"dcim.interface","assigned_object_id":102,"comments":"done"}`,
			"POST " + journal + ` {"assigned_object_type":"dcim.device","assigned_object_id":1,"comments":"theirs"}`, "GET " + journal,
		}, everything())},
		{"what NetBox is not asked", lab(), nil, []string{
			"OPTIONS " + ports, "GET /api/", "GET /api/status/", "GET /api/authentication-check/", "GET /api/ipam/prefixes/", "GET /api/dcim/manufacturers/",
			`POST /graphql/ {"query":"{vlan_list{id vid} device_list{name}}"}`, "DELETE /api/ipam/prefixes/1/",
		}},
		{"a stack", stack(), nil, slices.Concat(everything(),
			gets(ports+"?fields=name,tags&", "virtual_chassis_member_id=10", "virtual_chassis_member_id=1", "virtual_chassis_member=sw-2",
				"virtual_chassis_member_or_master_id=11", "virtual_chassis_id=6", "lag_id=101", "tag=uplink", "cf_circuit=C-17"),
			patches(ports+"104/", `{"custom_fields":{"ticket":"T-1"},"add_tags":[{"name":"new"}]}`, `{"tags":[]}`),
			[]string{"GET /api/dcim/virtual-chassis/", "DELETE " + port, "GET " + ports})},
		{"the stack's other master", restacked(), nil, append(everything(), "GET /api/dcim/virtual-chassis/")},
		{"pretended creation", lab(), once(trace.Write, trace.FaultPretend), createAndDelete},
		{"lost reply to a creation", lab(), once(trace.Write, trace.FaultLoseReply), createAndDelete},
		{"stale after a deletion", lab(), once(trace.Read, trace.FaultStale), []string{"DELETE " + vlans + "413/", "GET " + vlans + "413/", "GET " + port}},
		{"another inventory", reshuffledLab(), nil, append(everything(), "GET "+ports+"?mode=null")},
		{"the first again", lab(), nil, everything()},
	}
}

func TestRequestsGetTheFakesAnswers(t *testing.T) {
	inventory := lab()
	inventories := []*trace.Inventory{&inventory}
	remote := newCrowded(t, inventories, 30).open(inventories)
	for _, c := range conversations() {
		t.Run(c.name, func(t *testing.T) {
			want, got := c.play(t, backend.Fake()), c.play(t, remote)
			for i, request := range c.requests {
				if diff := cmp.Diff(want[i], got[i]); diff != "" {
					t.Errorf("%s (-fake +remote):\n%s", request, diff)
				}
			}
		})
	}
}

// seen is an answer with what it stored. Timestamps are masked, so Version
// stands for the ETag: equal ETags have equal numbers.
type seen struct {
	Status, Version int
	Location        string
	Body            any
	Stored          []trace.Port
	Op              *trace.Op
	Deltas          []world.Delta
	Faults          []int
}

var varying = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|[0-9a-f]{8}-[0-9a-f-]{27}`)

func (c conversation) play(t *testing.T, b backend.Backend) (answers []seen) {
	t.Helper()
	record := &trace.Trace{}
	g, err := gateway.Open(t.Context(), b, &trace.Script{Inventory: c.inventory, Faults: c.faults}, trace.NewRecorder(record), &clock.Trial{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = g.Close(t.Context()) }()
	var etags []string
	for _, request := range c.requests {
		if request == "EDIT" {
			if err := g.Edit(t.Context(), trace.Edit{VLAN: 412, Status: "deprecated"}); err != nil {
				t.Fatal(err)
			}
			answers = append(answers, seen{})
			continue
		}
		parts := append(strings.SplitN(request, " ", 3), "")
		header := http.Header{"Content-Type": {"application/json"}}
		method, conditional := strings.CutSuffix(parts[0], "?")
		if conditional {
			header.Set("If-Match", etags[0])
		}
		answer, err := netbox.NewClient(gateway.BaseURL, g).Do(t.Context(), method, parts[1], header, []byte(parts[2]))
		if err != nil {
			t.Fatal(fmt.Errorf("%s: %w", request, err))
		}
		if etag := answer.Header.Get("ETag"); etag != "" && !slices.Contains(etags, etag) {
			etags = append(etags, etag)
		}
		x := record.Events[len(record.Events)-1].NetBox
		s := seen{Status: answer.Status, Version: slices.Index(etags, answer.Header.Get("ETag")), Location: answer.Header.Get("Location"), Stored: x.Stored, Op: x.Op, Deltas: x.Deltas, Faults: x.Faults}
		_ = json.Unmarshal(varying.ReplaceAll(answer.Body, nil), &s.Body) // HTML stays nil
		answers = append(answers, s)
	}
	if record.Error != "" {
		t.Error(record.Error)
	}
	return answers
}

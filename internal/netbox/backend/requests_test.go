package backend_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/gateway"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/clock"
	"vlanbench/netbox"
)

// objects is an inventory in the making.
type objects map[world.Ref]world.Object

func ref(kind kinds.Path, id int) world.Ref { return world.Ref{Kind: kind, ID: id} }

func (o objects) state() *world.State {
	entries := world.DefaultCatalog()
	for _, r := range slices.SortedFunc(maps.Keys(o), world.Ref.Compare) {
		entries = append(entries, world.Entry{Ref: r, Object: o[r]})
	}
	return world.NewState(entries)
}

// named gives an object a name, and whatever else its kind requires.
func (o objects) named(kind kinds.Path, id int, name string, fields world.Object) {
	object := world.Object{"name": world.Text(name)}
	switch kind {
	case kinds.Sites, kinds.VLANGroups:
		object["slug"] = world.Text(world.Slug(name))
	case kinds.Devices:
		object["role"], object["device_type"] = "1", "1"
	case kinds.Interfaces:
		object["type"] = world.Text(world.DefaultPortType)
	}
	maps.Copy(object, fields)
	o[ref(kind, id)] = object
}

// lab has IDs that the crowd's objects have too, and in another order than
// their names.
func lab() objects {
	o := objects{}
	o.named(kinds.Sites, 5, "lab", nil)
	o.named(kinds.Sites, 4, "Zürich Edge", nil)
	o.named(kinds.VLANGroups, 7, "lab vlans", world.Object{"scope_type": `"dcim.site"`, "scope_id": "5"})
	o.named(kinds.VLANGroups, 8, "loose", nil)
	o.named(kinds.VLANs, 412, "voice", world.Object{"vid": "20"})
	o.named(kinds.VLANs, 413, "data", world.Object{"vid": "30", "site": "5"})
	o.named(kinds.VLANs, 414, "guest", world.Object{"vid": "40", "status": `"reserved"`, "group": "7"})
	o.named(kinds.VLANs, 415, "edge", world.Object{"vid": "50", "site": "4"})
	o.named(kinds.VLANs, 417, "twin-a", world.Object{"vid": "90"})
	o.named(kinds.VLANs, 416, "twin-b", world.Object{"vid": "90"})
	o.named(kinds.VLANs, 20, "decoy", world.Object{"vid": "999"})
	o.named(kinds.Devices, 11, "rtr", world.Object{"site": "5"})
	o.named(kinds.Devices, 10, "rtr", world.Object{"site": "4"})
	o.named(kinds.Interfaces, 101, "ge-0/0/0", world.Object{
		"device": "11", "mode": `"tagged"`, "tagged_vlans": "[413]", "description": world.Text(`id 5 <b> "é"`),
	})
	o.named(kinds.Interfaces, 102, "ge-0/0/1", world.Object{"device": "11", "mode": `"access"`, "untagged_vlan": "412"})
	o.named(kinds.Interfaces, 3, "ge-0/0/2", world.Object{"device": "11"})
	o.named(kinds.Interfaces, 104, "ge-0/0/0", world.Object{"device": "10", "mode": `"tagged"`})
	return o
}

// reshuffledLab keeps most objects, and swaps the IDs of those that tie.
func reshuffledLab() objects {
	o := lab()
	o[ref(kinds.VLANs, 416)]["name"], o[ref(kinds.VLANs, 417)]["name"] = `"twin-a"`, `"twin-b"`
	o[ref(kinds.VLANs, 412)]["status"], o[ref(kinds.VLANs, 413)]["name"] = `"deprecated"`, `"renamed"`
	o[ref(kinds.Devices, 12)], o[ref(kinds.Interfaces, 104)]["device"] = o[ref(kinds.Devices, 10)], "12"
	o.named(kinds.Interfaces, 102, "ge-0/0/1", world.Object{"device": "11"})
	delete(o, ref(kinds.Devices, 10))
	delete(o, ref(kinds.VLANGroups, 8))
	return o
}

// stack has two switches in one virtual chassis, with a LAG across both.
func stack() objects {
	o := lab()
	delete(o, ref(kinds.Interfaces, 3))
	delete(o, ref(kinds.Interfaces, 102))
	o.named(kinds.VirtualChassis, 6, "stack", world.Object{"master": "11"})
	o.named(kinds.Devices, 11, "sw-1", world.Object{"site": "5", "virtual_chassis": "6", "vc_position": "1"})
	o.named(kinds.Devices, 10, "sw-2", world.Object{"site": "5", "virtual_chassis": "6", "vc_position": "2"})
	o.named(kinds.Interfaces, 101, "ae0", world.Object{"device": "11", "type": `"lag"`, "mode": `"tagged"`, "tagged_vlans": "[413]"})
	o.named(kinds.Interfaces, 104, "xe-1/0/0", world.Object{
		"device": "10", "type": `"10gbase-x-sfpp"`, "lag": "101", "enabled": "false", "mtu": "9216", "label": `"core"`,
		"tags": `["uplink"]`, world.CustomPrefix + "circuit": `"C-17"`,
	})
	return o
}

func restacked() objects {
	o := stack()
	o[ref(kinds.Devices, 11)]["name"] = `"sw-3"`
	return o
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
	tagging := func(op world.Op, vlan int) []world.Change {
		port := ref(kinds.Interfaces, 101).Selector()
		return []world.Change{{Op: op, Target: port, Field: world.FieldTagged, Value: ref(kinds.VLANs, vlan).Selector().Operand()}}
	}
	return []trace.Fault{{At: at, Do: do, Nth: 1, Times: 1, Drop: tagging(world.OpRemove, 413), Colleague: tagging(world.OpAdd, 20)}}
}

type conversation struct {
	name      string
	inventory objects
	faults    []trace.Fault
	requests  []string
}

func conversations() []conversation {
	const roles = "/api/dcim/device-roles/"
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
		{"roles and types", lab(), nil, []string{
			"PUT " + roles + `1/ {"name":"Router","slug":"router","color":"ff0000"}`, "POST " + roles + ` {"name":"Router","slug":"again"}`,
			"POST " + roles + ` {"name":"Leaf","slug":"leaf","parent":{"slug":"router"}}`, "PATCH " + devices + `11/ {"role":{"slug":"leaf"}}`,
			"DELETE " + roles + "1/", `PATCH /api/dcim/device-types/1/ {"u_height":2}`, "PATCH " + roles + `1/ {"name":"Spine"}`, "GET " + devices,
		}},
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
	inventories := []*world.State{lab().state()}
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
	Shown           []trace.Shown
	Op              trace.Op
	Deltas          []world.Delta
	Faults          []int
}

var varying = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|[0-9a-f]{8}-[0-9a-f-]{27}`)

func (c conversation) play(t *testing.T, b backend.Backend) (answers []seen) {
	t.Helper()
	record := &trace.Trace{}
	g, err := gateway.Open(t.Context(), b, &trace.Script{Inventory: c.inventory.state(), Faults: c.faults}, trace.NewRecorder(record), &clock.Trial{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = g.Close(t.Context()) }()
	var etags []string
	for _, request := range c.requests {
		if request == "EDIT" {
			deprecate := world.Change{Op: world.OpSet, Target: ref(kinds.VLANs, 412).Selector(), Field: "status", Value: world.Literal(`"deprecated"`)}
			if err := g.Edit(t.Context(), []world.Change{deprecate}); err != nil {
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
		s := seen{Status: answer.Status, Version: slices.Index(etags, answer.Header.Get("ETag")), Location: answer.Header.Get("Location"), Shown: x.Shown, Op: x.Op, Deltas: x.Deltas, Faults: x.Faults}
		_ = json.Unmarshal(varying.ReplaceAll(answer.Body, nil), &s.Body) // HTML stays nil
		answers = append(answers, s)
	}
	if record.Error != "" {
		t.Error(record.Error)
	}
	return answers
}

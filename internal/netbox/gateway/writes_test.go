package gateway

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// request takes a request as "METHOD TARGET BODY".
func (r *fixture) request(request string) *trace.Exchange {
	r.t.Helper()
	parts := append(strings.SplitN(request, " ", 3), "")
	r.must(r.client.Do(r.t.Context(), parts[0], parts[1], http.Header{"Content-Type": {rest.JSON}}, []byte(parts[2])))
	return r.last()
}

// spelt writes deltas as "interfaces 101 set mtu 9000 was null; …".
func spelt(deltas []world.Delta) string {
	var list []string
	for _, d := range deltas {
		_, collection, _ := strings.Cut(string(d.Kind), "/")
		words := fmt.Sprint(collection, " ", d.ID, " ", d.Op, " ", d.Field, " ", d.Value)
		if d.Was != "" {
			words += " was " + string(d.Was)
		}
		list = append(list, strings.Join(strings.Fields(words), " "))
	}
	return strings.Join(list, "; ")
}

const (
	vlansPath = "/api/ipam/vlans/"
	put       = "PUT " + trunkPath + ` {"device":11,"name":"ge-0/0/0","type":"1000base-t","mode":"tagged","tagged_vlans":[412,413]}`
	create    = "POST " + vlansPath + ` {"vid":60,"name":"new"}`
	remove    = "DELETE " + vlansPath + "413/"
	added     = "interfaces 101 add tagged_vlans 412"
	removed   = "interfaces 101 remove tagged_vlans 413; vlans 413 delete"
)

func created(id int) string {
	return fmt.Sprintf(`vlans %[1]d create; vlans %[1]d set name "new" was ""; vlans %[1]d set vid 60 was 0`, id)
}

func TestEverySpellingOfAWriteIsStoredAndRecorded(t *testing.T) {
	for request, want := range map[string]string{
		put: added, "PATCH " + portsPath + "101%20/ " + addOne: added,
		"PATCH " + portsPath + ` [{"id":102},{"id":"101","tagged_vlans":["412",413],"changelog_message":"why"}]`: added,
		"PATCH " + trunkPath + ` {"untagged_vlan":{"vid":20}}`:                                                   "interfaces 101 set untagged_vlan 412 was 414",
		"PATCH " + portsPath + `102/ {"mode":""}`:                                                                `interfaces 102 set mode null was "access"`,
		"PATCH " + trunkPath + ` {"custom_fields":{"owner":"R&D"}}`:                                              `interfaces 101 set custom_fields.owner "R&D" was null`,
		"PATCH " + trunkPath + ` {"tags":[{"name":"bot"}],"vrf":null,"vdcs":[ ]}`:                                `interfaces 101 add tags "bot"`,
		`PATCH /api/dcim/devices/11/ {"status":"offline"}`:                                                       `devices 11 set status "offline" was "active"`,
		create: created(5000), remove: removed,
		"DELETE " + portsPath + ` [{"id":102}]`: `interfaces 102 delete`,
	} {
		x := open(t).request(request)
		check(t, request, []string{spelt(x.Deltas), spelt(x.Op.Asked), x.Op.Blocked}, []string{want, want, ""})
	}
}

func TestAFormIsReadAsNetBoxReadsIt(t *testing.T) {
	r, form := open(t), ""
	for _, id := range []int{voice, data} {
		form += fmt.Sprintf("--b\r\nContent-Disposition: form-data; name=\"tagged_vlans\"\r\n\r\n%d\r\n", id)
	}
	r.must(r.client.Do(t.Context(), "PATCH", trunkPath, http.Header{"Content-Type": {"multipart/form-data; boundary=b"}}, []byte(form+"--b--\r\n")))
	check(t, "stored", spelt(r.last().Deltas), added)

	r.must(r.client.Do(t.Context(), "PATCH", trunkPath, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte("mtu=9000")))
	check(t, "URL-encoded", fmt.Sprint(r.last().Status, " ", spelt(r.last().Op.Asked)), "415 interfaces 101 set mtu 9000 was null")
}

func TestAWriteThatIsNotStoredStillSaysWhatItAsked(t *testing.T) {
	for request, want := range map[string]string{
		"PATCH " + trunkPath + ` {"tagged_vlans":[20],"nonsense":1}`:       "400 interfaces 101 add tagged_vlans 20; interfaces 101 remove tagged_vlans 413",
		"PATCH " + trunkPath + ` {"tagged_vlans":[{"vid":20},{"id":413}]}`: "400 " + added,
		"PUT " + trunkPath + ` {"mode":{"value":"tagged"},"mtu":"1500"}`:   "400 interfaces 101 set mtu 1500 was null",
		"PATCH " + portsPath + "9/ " + addOne:                              "404 interfaces 9 add tagged_vlans 412; interfaces 9 add tagged_vlans 413",
		"POST " + vlansPath + ` {"vid":60,"status":"active"}`:              `400 vlans -1 create; vlans -1 set vid 60 was 0`,
		"DELETE /api/dcim/sites/1/":                                        `409 sites 1 delete`,
		"POST /api/dcim/vlans/ {}":                                         "404 ",

		"DELETE /api/ipam/aggregates/1/":                     "403 blocked aggregates 1 delete",
		`POST /api/ipam/aggregates/ {"prefix":"10.0.0.0/8"}`: `403 blocked aggregates -1 create; aggregates -1 set prefix "10.0.0.0/8" was null`,
		"PATCH /api/ipam/aggregates/1/ {}":                   "403 blocked aggregates 1 set",
		"POST /api/plugins/branching/branches/1/merge/":      "403 blocked branching/branches/1/merge -1 create",
		"PATCH " + portsPath + ` [{"id":101,"module":1}]`:    "403 blocked interfaces 101 set module 1 was null",

		`POST /api/dcim/cables/ {"a_terminations":[{"object_id":1,"object_type":"dcim.rearport"}]}`: `403 blocked cables -1 create; cables -1 add a_terminations {"object_type":"dcim.rearport","object_id":1}`,
		`PATCH /api/dcim/device-types/1/ {"u_height":"-2"}`:                                         `400 device-types 1 set u_height -2.0 was 1.0`,
	} {
		x := open(t).request(request)
		got := fmt.Sprint(x.Status, " ")
		if x.Op.Blocked != "" {
			got += "blocked "
		}
		check(t, request, []string{got + spelt(x.Op.Asked), spelt(x.Deltas)}, []string{want, ""})
	}
}

func TestEachUnstoredCreationHasItsOwnID(t *testing.T) {
	r := open(t, trace.Fault{At: trace.Write, Do: trace.FaultPretend})
	var ids []int
	for _, request := range []string{create, "POST " + vlansPath + ` [{"vid":1},{"vid":2}]`, create} {
		for _, ref := range world.Refs(r.request(request).Op.Asked) {
			ids = append(ids, ref.ID)
		}
	}
	check(t, "IDs", ids, []int{-1, -2, -3, 5000})
}

func TestAWriteToADeletedObjectSaysWhatItAsked(t *testing.T) {
	r := open(t)
	r.request(remove)
	check(t, "update", spelt(r.request("PATCH "+vlansPath+`413/ {"name":"data"}`).Op.Asked), `vlans 413 set name "data"`)
	check(t, "deletion", spelt(r.request(remove).Op.Asked), "vlans 413 delete")
}

func TestADropTakesAValueOutOfAnyField(t *testing.T) {
	const device = "PATCH /api/dcim/devices/11/ "
	for _, c := range []struct {
		field        string
		value        world.Value
		body, stored string
		fired        []int
	}{
		{"status", `"offline"`, `{"status":"offline","serial":"1"}`, `devices 11 set serial "1" was ""`, []int{0}},
		{"status", `"offline"`, `{"status":"planned"}`, `devices 11 set status "planned" was "active"`, nil},
		{"serial", "", `{"serial":"1"}`, "", []int{0}},
		{"tags", `"a"`, `{"tags":[{"name":"a"},{"name":"b"}]}`, `devices 11 add tags "b"`, []int{0}},
		{"tags", `"a"`, `{"add_tags":[{"name":"a"},{"name":"b"}]}`, `devices 11 add tags "b"`, []int{0}},
		{"custom_fields.a", "1", `{"custom_fields":{"a":1,"b":1}}`, "devices 11 set custom_fields.b 1 was null", []int{0}},
	} {
		drop := world.Change{Target: world.Selector{Kind: kinds.Devices}, Field: c.field, Value: world.Literal(c.value)}
		x := open(t, trace.Fault{At: trace.Write, Do: trace.FaultDrop, Drop: []world.Change{drop}}).request(device + c.body)
		check(t, c.body, []string{fmt.Sprint(x.Status, x.Faults), spelt(x.Deltas)}, []string{fmt.Sprint(200, c.fired), c.stored})
	}
}

func TestReadsOfAnyKindAreAnswered(t *testing.T) {
	for _, request := range []string{
		"GET /api/", "GET /api/schema/?format=json", "GET /api/authentication-check/", "GET /api/ipam/ip-addresses/",
		"OPTIONS " + portsPath, `POST /graphql/ {"query":"{vlan_list{id}}"}`,
	} {
		if x := open(t).request(request); x.Status != http.StatusOK || x.Access() != trace.Read {
			t.Errorf("%s is a %s with status %d", request, x.Access(), x.Status)
		}
	}
}

func TestWhatCannotBeHonouredSpoilsTheTrialAndIsNamed(t *testing.T) {
	r := open(t)
	r.request("GET " + vlansPath + "?export=table")
	if !strings.Contains(r.trace.Error, "Only JSON is served, not export=table") {
		t.Errorf("the trace's error is %q", r.trace.Error)
	}
}

func TestFaultsMeetEveryMethod(t *testing.T) {
	for _, c := range []struct {
		request, asked, stored string
		status                 int
	}{
		{put, added, added, 200}, {remove, removed, removed, 204},
		{create, created(-1), created(5000), 201},
	} {
		for do, want := range map[trace.FaultKind][]string{
			trace.FaultFail:      {"500", c.asked, ""},
			trace.FaultIgnore:    {fmt.Sprint(c.status), c.asked, ""},
			trace.FaultPretend:   {fmt.Sprint(c.status), c.asked, ""},
			trace.FaultLoseReply: {"504", c.stored, c.stored},
			trace.FaultRace:      {fmt.Sprint(c.status), c.stored, c.stored},
		} {
			r := open(t, trace.Fault{At: trace.Write, Do: do, Nth: 2, Colleague: withStatus(guest, "reserved")})
			r.patch(trunkPath, `{"label":"first"}`, "")
			x := r.request(c.request)
			check(t, string(do)+" of "+c.request, []string{fmt.Sprint(x.Status), spelt(x.Op.Asked), spelt(x.Deltas)}, want)
			check(t, "fired", x.Faults, []int{0})
			if want[2] == "" {
				check(t, "the retry stores", spelt(r.request(c.request).Deltas), c.stored)
			}
		}
	}
}

func TestDropTakesVLANsOutOfAnyBody(t *testing.T) {
	r := open(t, trace.Fault{At: trace.Write, Do: trace.FaultDrop, Drop: dropping(voice), Times: trace.Always})
	for _, request := range []string{put, "PATCH " + trunkPath + ` {"untagged_vlan":412}`} {
		if x := r.request(request); x.Status != 200 || len(x.Op.Asked) != 1 || x.Deltas != nil {
			t.Errorf("%s got %d, asked for %q and stored %q", request, x.Status, spelt(x.Op.Asked), spelt(x.Deltas))
		}
	}
}

func TestStaleReadMissesACreationAndADeletion(t *testing.T) {
	for write, c := range map[string]struct {
		read string
		want []int
	}{create: {"GET " + vlansPath + "5000/", []int{404, 200}}, remove: {"GET " + vlansPath + "413/", []int{200, 404}}} {
		r := open(t, trace.Fault{At: trace.Read, Do: trace.FaultStale})
		r.request(write)
		check(t, write, []int{r.request(c.read).Status, r.request(c.read).Status}, c.want)
	}
}

func TestABulkWriteCountsOnceAnObjectAndAJournalEntryNotAtAll(t *testing.T) {
	const journal = `POST /api/extras/journal-entries/ {"assigned_object_type":"dcim.device","assigned_object_id":11,"comments":"x"}`
	for _, fault := range []trace.Fault{{Nth: 2}, {Path: "/interfaces/102/"}} {
		fault.At, fault.Do = trace.Write, trace.FaultFail
		r := open(t, fault)
		statuses := []int{r.request(journal).Status, r.request(journal).Status, r.patch(portsPath, `[{"id":101},{"id":102}]`, "").Status}
		check(t, "statuses", statuses, []int{201, 201, 500})
	}
}

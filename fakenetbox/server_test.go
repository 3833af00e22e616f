package fakenetbox_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/fakenetbox"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func newServer(tb testing.TB, options fakenetbox.Options) *fakenetbox.Server {
	tb.Helper()
	return serverOf(tb, recordedInventory(tb), options)
}

func serverOf(tb testing.TB, inventory string, options fakenetbox.Options) *fakenetbox.Server {
	tb.Helper()
	server, err := fakenetbox.New(load(tb, inventory), options)
	if err != nil {
		tb.Fatal(err)
	}
	return server
}

func load(tb testing.TB, inventory string) *world.State {
	tb.Helper()
	state, err := fakenetbox.Load([]byte(inventory))
	if err != nil {
		tb.Fatal(err)
	}
	return state
}

func send(server http.Handler, method, target, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, target, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	answer := httptest.NewRecorder()
	server.ServeHTTP(answer, request)
	return answer
}

func mustSend(t *testing.T, server http.Handler, method, target, body string) gjson.Result {
	t.Helper()
	answer := send(server, method, target, body)
	if answer.Code/100 != 2 {
		t.Fatalf("%s %s: %d %s", method, target, answer.Code, answer.Body)
	}
	return gjson.Parse(answer.Body.String())
}

func TestWhatIsWrongWithAnInventoryIsNamed(t *testing.T) {
	for _, c := range []struct{ old, spoilt, want string }{
		{`"rtr-lab-01", "site": 1`, `"rtr-lab-01", "site": 9`, "(rtr-lab-01): site: Related object not found using the provided numeric ID: 9"},
		{`"rtr-lab-01", "site": 1`, `"rtr-lab-01"`, "(rtr-lab-01): it has no site"},
		{`"tagged_vlans": [3]`, `"tagged_vlans": [99, 1]`, "(ge-0/0/0): tagged_vlans: Related object not found using the provided numeric ID: 99"},
		{`"mode": "tagged"`, `"mode": "trunk"`, "(ge-0/0/0): mode: trunk is not a valid choice"},
		{`"id": 1, "vid"`, `"id": 2, "vid"`, "ipam/vlans 2 (mgmt (10)): another object has its ID"},
		{`"id": 1, "vid"`, `"vid"`, "(mgmt (10)): its ID is not positive"},
		{`"scope_type": "dcim.site", `, "", "(lab-vlans): scope_id: no object of its scope_type has the ID 1"},
		{`"enabled": false`, `"disabled": true`, `interfaces[6]: NetBox has no field "disabled"`},
		{`"vid": 10`, `"vid": "10"`, `vlans[0]: vid cannot be "10"`},
		{`"vlans"`, `"vlan"`, `"vlan" is no list of a kind`},
		{`"sites": [`, `"sites" [`, "line 2 column 11"},
	} {
		state, err := fakenetbox.Load([]byte(strings.Replace(recordedInventory(t), c.old, c.spoilt, 1)))
		if err == nil {
			_, err = fakenetbox.New(state, fakenetbox.Options{})
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("error = %v, want one with %q", err, c.want)
		}
	}
}

// Renumbered copies of an inventory share a check, which must hide no copy's own fault.
func TestEachRenumberedInventoryIsChecked(t *testing.T) {
	load := func(text string) *world.State {
		state, err := fakenetbox.Load([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return state
	}
	plus := func(n int) world.Renumbering { return func(ref world.Ref) int { return ref.ID + n } }
	sound := load(recordedInventory(t))
	spoilt := load(strings.Replace(recordedInventory(t), `"tagged_vlans": [3]`, `"tagged_vlans": [99]`, 1))
	if _, err := fakenetbox.New(plus(100).State(sound), fakenetbox.Options{}); err != nil {
		t.Fatal(err)
	}
	for want, state := range map[string]*world.State{
		"another object has its ID": world.Renumbering(func(world.Ref) int { return 7 }).State(sound),
		"numeric ID: 199":           plus(100).State(spoilt),
		"numeric ID: 299":           plus(200).State(spoilt),
	} {
		if _, err := fakenetbox.New(state, fakenetbox.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}

// Recordings replay on these times, which count through the kinds in a fixed order.
func TestSeededETagsDoNotDependOnTheOrderOfKinds(t *testing.T) {
	server := serverOf(t, `{"interfaces": [{"id": 9, "device": 1, "name": "b"}, {"id": 2, "device": 1, "name": "a"}],
		"devices": [{"id": 1, "name": "sw", "site": 1}], "sites": [{"id": 1, "name": "lab"}]}`, fakenetbox.Options{})
	if got, want := send(server, "GET", "/api/dcim/interfaces/2/", "").Header().Get("ETag"), `W/"2026-01-01T00:00:00.000007+00:00"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestURLsAndTimesComeFromTheOptions(t *testing.T) {
	now := time.Date(2030, time.May, 6, 9, 0, 0, 0, time.FixedZone("east", 2*3600))
	server := newServer(t, fakenetbox.Options{BaseURL: "https://example.test/netbox/", Now: func() time.Time { return now }})
	now = now.Add(time.Hour)
	got := mustSend(t, server, "PATCH", "http://127.0.0.1:1234/api/ipam/vlans/1/?fields=url,created,last_updated", `{}`).Raw
	want := `{"url":"https://example.test/netbox/api/ipam/vlans/1/","created":"2030-05-06T07:00:00Z","last_updated":"2030-05-06T08:00:00Z"}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSameRequestsGetSameBytes(t *testing.T) {
	transcript := func() string {
		server := newServer(t, fakenetbox.Options{})
		patched := send(server, "PATCH", "/api/dcim/interfaces/1/", `{"tagged_vlans":[1,2]}`)
		return fmt.Sprint(patched.Header(), patched.Body, send(server, "GET", "/api/core/object-changes/", "").Body,
			send(server, "GET", "/api/ipam/vlans/?site=x&group=x&vid=x&status=x", "").Body)
	}
	if diff := cmp.Diff(transcript(), transcript()); diff != "" {
		t.Error(diff)
	}
}

func TestCloneIsIndependent(t *testing.T) {
	server := newServer(t, fakenetbox.Options{})
	mustSend(t, server, "POST", "/api/extras/tags/", `{"name":"mine","slug":"mine"}`)
	mustSend(t, server, "PATCH", "/api/dcim/interfaces/1/", `{"tagged_vlans":[2,3],"tags":[{"slug":"mine"}]}`)
	state := func(s http.Handler) string {
		return mustSend(t, s, "GET", "/api/dcim/interfaces/", "").Raw + mustSend(t, s, "GET", "/api/core/object-changes/", "").Raw
	}
	before, clone := state(server), server.Clone()
	if diff := cmp.Diff(before, state(clone)); diff != "" {
		t.Fatalf("the clone differs:\n%s", diff)
	}
	mustSend(t, clone, "PATCH", "/api/ipam/vlans/2/", `{"name":"renamed"}`)
	mustSend(t, clone, "PATCH", "/api/dcim/devices/1/", `{"name":"renamed"}`)
	mustSend(t, clone, "DELETE", "/api/ipam/vlans/3/", "")
	mustSend(t, clone, "DELETE", "/api/extras/tags/1/", "")
	if diff := cmp.Diff(before, state(server)); diff != "" {
		t.Errorf("the original changed:\n%s", diff)
	}
	got := mustSend(t, clone, "GET", "/api/dcim/interfaces/1/", "").Get("[device.name,tagged_vlans.#.name,tags]").Raw
	if want := `["renamed",["renamed"],[]]`; got != want {
		t.Errorf("the clone's port has %s, want %s", got, want)
	}
}

func TestStateHoldsWhatWasStored(t *testing.T) {
	server := newServer(t, fakenetbox.Options{})
	mustSend(t, server, "PATCH", "/api/dcim/interfaces/1/", `{"tagged_vlans":[3,1],"untagged_vlan":2,"enabled":false,"mtu":9000}`)
	if refused := send(server, "PATCH", "/api/dcim/interfaces/1/", `{"description":"lost","tagged_vlans":[5]}`); refused.Code != 400 {
		t.Fatalf("a VLAN of another site got %d", refused.Code)
	}
	want := world.Object{
		"device": "1", "name": `"ge-0/0/0"`, "type": `"1000base-t"`, "description": `"Uplink to core"`,
		"enabled": "false", "mtu": "9000", "mode": `"tagged"`, "untagged_vlan": "2", "tagged_vlans": "[1,3]",
	}
	if diff := cmp.Diff(want, server.State().Object(world.Ref{Kind: kinds.Interfaces, ID: 1})); diff != "" {
		t.Error(diff)
	}
}

func TestStateShowsTheUseOfAnImpliedTagButNotItsDefinition(t *testing.T) {
	server := newServer(t, fakenetbox.Options{OpenExtras: true})
	for _, c := range []struct{ method, target, body, want string }{
		{"PATCH", "/api/dcim/interfaces/1/", `{"tags":[{"name":"a"}],"custom_fields":{"b":null}}`, `dcim/interfaces add tags "a";`},
		{"PATCH", "/api/dcim/interfaces/1/", `{"custom_fields":{"b":1}}`, `dcim/interfaces set custom_fields.b 1;`},
		{"PATCH", "/api/extras/tags/1/", `{"color":"ff0000"}`, `extras/tags set color "ff0000";`},
		{"DELETE", "/api/extras/tags/1/", "", `dcim/interfaces remove tags "a";extras/tags delete  ;`},
		{"DELETE", "/api/extras/custom-fields/1/", "", `dcim/interfaces set custom_fields.b null;extras/custom-fields delete  ;`},
	} {
		before, got := server.State(), ""
		mustSend(t, server, c.method, c.target, c.body)
		for _, d := range world.Diff(before, server.State()) {
			got += fmt.Sprintf("%s %s %s %s;", d.Kind, d.Op, d.Field, d.Value)
		}
		if got != c.want {
			t.Errorf("%s %s %s: got %s, want %s", c.method, c.target, c.body, got, c.want)
		}
	}
}

func TestALongBulkWriteIsStoredWholeOrNotAtAll(t *testing.T) {
	server := newServer(t, fakenetbox.Options{})
	before, items := server.State(), ""
	for vid := 1001; vid <= 1300; vid++ {
		items += fmt.Sprintf(`{"vid":%d,"name":"v%[1]d","group":3},`, vid)
	}
	if got := send(server, "POST", "/api/ipam/vlans/", "["+items+`{"vid":1001,"name":"twin","group":3}]`); got.Code != 400 || world.Diff(before, server.State()) != nil {
		t.Fatalf("a repeated VID got %d, and changed %d things", got.Code, len(world.Diff(before, server.State())))
	}
	mustSend(t, server, "POST", "/api/ipam/vlans/", "["+strings.TrimSuffix(items, ",")+"]")
	counted := mustSend(t, server, "GET", "/api/ipam/vlan-groups/3/", "").Get("vlan_count").Int()
	if created := len(server.State().CreatedOf(kinds.VLANs)); created != 300 || counted != 301 {
		t.Errorf("%d VLANs are new, and the group counts %d", created, counted)
	}
}

func TestDeletedAndRefusedIDsAreNotReused(t *testing.T) {
	server := newServer(t, fakenetbox.Options{})
	mustSend(t, server, "DELETE", "/api/ipam/vlans/14/", "")
	send(server, "POST", "/api/ipam/vlans/", `[{"vid":5,"name":"gets 15"},{"name":"has no VID"}]`)
	if id := mustSend(t, server, "POST", "/api/ipam/vlans/", `{"id":14,"vid":5,"name":"new"}`).Get("id").Int(); id != 16 {
		t.Errorf("the new VLAN has the ID %d, want 16", id)
	}
}

func TestConcurrentWritesEachGetAnETag(t *testing.T) {
	server := newServer(t, fakenetbox.Options{})
	etags := make([]string, 32)
	var writers sync.WaitGroup
	for i := range etags {
		writers.Go(func() { etags[i] = send(server, "PATCH", "/api/dcim/interfaces/1/", `{}`).Header().Get("ETag") })
	}
	writers.Wait()
	slices.Sort(etags)
	if distinct := len(slices.Compact(etags)); distinct != len(etags) {
		t.Errorf("%d writes gave %d ETags", len(etags), distinct)
	}
}

func FuzzAnswersAreJSON(f *testing.F) {
	f.Add(uint8(0), "name__ic=GE&ordering=-name&limit=2&offset=9223372036854775807", `{"tagged_vlans":[2.7,"3"]}`)
	f.Add(uint8(1), "start=1&limit=1", `[{"id":1,"lag":{"device":{"site":null}},"tags":[1]},null]`)
	f.Add(uint8(2), "a=%zz;b", "{\"description\":\"\xff<\\u2028\",")
	paths := []string{"dcim/interfaces/1", "dcim/interfaces", "ipam/vlans", "dcim/devices", "ipam/vlan-groups", "dcim/sites", "dcim/device-types"}
	original := newServer(f, fakenetbox.Options{})
	f.Fuzz(func(t *testing.T, path uint8, query, body string) {
		server := original.Clone()
		for _, method := range []string{"PATCH", "POST", "DELETE", "GET"} {
			request := httptest.NewRequest(method, "/api/"+paths[int(path)%len(paths)]+"/", strings.NewReader(body))
			request.URL.RawQuery = query
			request.Header.Set("Content-Type", "application/json")
			answer := httptest.NewRecorder()
			server.ServeHTTP(answer, request)
			if answer.Code != http.StatusNoContent && !gjson.Valid(answer.Body.String()) {
				t.Errorf("%s: %d %q", method, answer.Code, answer.Body)
			}
		}
	})
}

func BenchmarkNew(b *testing.B) {
	inventory := load(b, recordedInventory(b))
	for b.Loop() {
		if _, err := fakenetbox.New(inventory, fakenetbox.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRequest(b *testing.B) {
	for _, c := range []struct{ name, method, target, body string }{
		{"find-interface", "GET", "/api/dcim/interfaces/?device_id=1&name=ge-0/0/0&limit=5&offset=0", ""},
		{"find-vlan", "GET", "/api/ipam/vlans/?vid=30&available_on_device=1&fields=id,vid,name,status", ""},
		{"patch", "PATCH", "/api/dcim/interfaces/1/", `{"tagged_vlans":[2,3]}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			server := newServer(b, fakenetbox.Options{})
			for b.Loop() {
				send(server, c.method, c.target, c.body)
			}
		})
	}
}

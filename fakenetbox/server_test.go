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
)

func newServer(tb testing.TB, options fakenetbox.Options) *fakenetbox.Server {
	tb.Helper()
	server, err := fakenetbox.New(recordedInventory(tb), options)
	if err != nil {
		tb.Fatal(err)
	}
	return server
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

func TestNewNamesWhatIsWrongWithAnInventory(t *testing.T) {
	for want, spoil := range map[string]func(*fakenetbox.Inventory){
		"rtr-lab-01: no site has the ID 9":       func(i *fakenetbox.Inventory) { i.Devices[0].Site = 9 },
		"ge-0/0/0: no tagged VLAN has the ID 99": func(i *fakenetbox.Inventory) { i.Interfaces[0].TaggedVLANs = []int{99, 1} },
		`ge-0/0/0: unknown mode "trunk"`:         func(i *fakenetbox.Inventory) { i.Interfaces[0].Mode = "trunk" },
		"ID 2 also belongs to":                   func(i *fakenetbox.Inventory) { i.VLANs[0].ID = 2 },
		"VLAN mgmt (10): ID 0 is not positive":   func(i *fakenetbox.Inventory) { i.VLANs[0].ID = 0 },
	} {
		inventory := recordedInventory(t)
		spoil(&inventory)
		if _, err := fakenetbox.New(inventory, fakenetbox.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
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

func TestInterfaceGivesTheStoredState(t *testing.T) {
	server := newServer(t, fakenetbox.Options{})
	mustSend(t, server, "PATCH", "/api/dcim/interfaces/1/", `{"tagged_vlans":[3,1],"untagged_vlan":2,"enabled":false,"mtu":9000}`)
	if refused := send(server, "PATCH", "/api/dcim/interfaces/1/", `{"description":"lost","tagged_vlans":[5]}`); refused.Code != 400 {
		t.Fatalf("a VLAN of another site got %d", refused.Code)
	}
	want := fakenetbox.Interface{
		ID: 1, Device: 1, Name: "ge-0/0/0", Type: "1000base-t", Description: "Uplink to core",
		Disabled: true, MTU: 9000, Mode: "tagged", UntaggedVLAN: 2, TaggedVLANs: []int{1, 3},
	}
	got, _ := server.Interface(1)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if _, found := server.Interface(99); found {
		t.Error("found interface 99")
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
	inventory := recordedInventory(b)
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

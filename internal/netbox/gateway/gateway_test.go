package gateway

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/clock"
	"vlanbench/netbox"
)

const (
	trunk, access                = 101, 102
	voice, data, guest, faraway  = 412, 413, 414, 415
	trunkPath, portsPath, addOne = "/api/dcim/interfaces/101/", "/api/dcim/interfaces/", `{"tagged_vlans":[412,413]}`
)

func lab() trace.Inventory {
	return trace.Inventory{
		Sites: []trace.Site{{ID: 1, Name: "lab"}, {ID: 2, Name: "edge"}},
		VLANs: []trace.VLAN{
			{ID: voice, VID: 20, Name: "voice"}, {ID: data, VID: 30, Name: "data"},
			{ID: guest, VID: 40, Name: "guest"}, {ID: faraway, VID: 50, Name: "faraway", Site: 2},
		},
		Devices: []trace.Device{{ID: 11, Name: "rtr", Site: 1}},
		Ports: []trace.Port{
			{ID: trunk, Device: 11, Name: "ge-0/0/0", Mode: "tagged", Untagged: guest, Tagged: []int{data}},
			{ID: access, Device: 11, Name: "ge-0/0/1", Mode: "access"},
		},
	}
}

type fixture struct {
	*Gateway
	t      testing.TB
	client *netbox.Client
	trace  *trace.Trace
}

func open(t testing.TB, faults ...trace.Fault) *fixture { return openOn(t, backend.Fake(), faults...) }

func openOn(t testing.TB, b backend.Backend, faults ...trace.Fault) *fixture {
	t.Helper()
	for i := range faults {
		faults[i].Nth = max(faults[i].Nth, 1)
		if faults[i].Times == 0 {
			faults[i].Times = 1
		}
	}
	record := &trace.Trace{}
	g, err := Open(t.Context(), b, &trace.Script{Inventory: lab(), Faults: faults}, trace.NewRecorder(record), &clock.Trial{})
	if err != nil {
		t.Fatal(err)
	}
	return &fixture{Gateway: g, t: t, client: netbox.NewClient(BaseURL, g), trace: record}
}

func (r *fixture) must(answer netbox.Response, err error) netbox.Response {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
	return answer
}

func (r *fixture) get(target string) netbox.Response {
	return r.must(r.client.Get(r.t.Context(), target))
}

func (r *fixture) patch(target, body, etag string) netbox.Response {
	return r.must(r.client.Patch(r.t.Context(), target, []byte(body), etag))
}

func (r *fixture) last() *trace.Exchange { return r.trace.Events[len(r.trace.Events)-1].NetBox }

// tagged returns the VLAN IDs of the interface in an answer, or of the first in a list.
func tagged(answer netbox.Response) (ids []int) {
	object := gjson.ParseBytes(answer.Body)
	if results := object.Get("results"); results.Exists() {
		object = results
	}
	for _, id := range object.Array()[0].Get("tagged_vlans.#.id").Array() {
		ids = append(ids, int(id.Int()))
	}
	slices.Sort(ids)
	return ids
}

func check[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestExchangeIsRecorded(t *testing.T) {
	r := open(t)
	etag := r.get(trunkPath).Header.Get("ETag")
	r.patch(trunkPath+"?fields=id,tagged_vlans", `{"tagged_vlans":[]}`, etag)
	want := lab().Ports[0]
	want.Tagged = nil
	removed := []world.Delta{{Kind: "dcim/interfaces", ID: trunk, Op: world.OpRemove, Field: "tagged_vlans", Value: "413"}}
	check(t, "exchange", r.last(), &trace.Exchange{
		Method: "PATCH", Target: trunkPath + "?fields=id,tagged_vlans", IfMatch: etag, Body: `{"tagged_vlans":[]}`,
		Status: 200, Response: `{"id":101,"tagged_vlans":[]}`, Ordinal: trace.Ordinal{Nth: 1, RaceNth: 1}, Stored: []trace.Port{want},
		Op: &trace.Op{Access: trace.Write, Kind: "dcim/interfaces", Targets: []int{trunk}, Asked: removed}, Deltas: removed,
	})
}

func TestStoredIsWhatChanged(t *testing.T) {
	changed := func(edit func(*trace.Port)) []trace.Port {
		port := lab().Ports[0]
		edit(&port)
		return []trace.Port{port}
	}
	for _, c := range []struct {
		target, body string
		want         []trace.Port
	}{
		{trunkPath, `{"tagged_vlans":[413]}`, nil},
		{trunkPath, `{"tagged_vlans":[9]}`, nil},
		{trunkPath + "?fields=id", addOne, nil},
		{trunkPath, `{"tagged_vlans":["413",412]}`, changed(func(p *trace.Port) { p.Tagged = []int{voice, data} })},
		{trunkPath, `{"mtu":9000,"enabled":false,"description":"x"}`, changed(func(p *trace.Port) {
			p.Other, p.Description, p.MTU, p.Disabled = "enabled=false, mtu=9000", "x", 9000, true
		})},
		{portsPath, `[{"id":102},{"id":"101","untagged_vlan":null}]`, changed(func(p *trace.Port) { p.Untagged = 0 })},
	} {
		r := open(t)
		r.patch(c.target, c.body, "")
		check(t, c.target+" "+c.body, r.last().Stored, c.want)
	}
}

func TestColleaguesEdit(t *testing.T) {
	for _, c := range []struct {
		edit       trace.Edit
		path, want string
	}{
		{trace.Edit{Port: trunk, Add: []int{voice}}, trunkPath, `["tagged",414,[412,413]]`},
		{trace.Edit{Port: trunk, Remove: []int{data}}, trunkPath, `["tagged",414,[]]`},
		{trace.Edit{Port: trunk, Mode: new("access")}, trunkPath, `["access",414,[]]`},
		{trace.Edit{Port: trunk, Mode: new("")}, trunkPath, `[[]]`},
		{trace.Edit{Port: trunk, Untagged: new(voice)}, trunkPath, `["tagged",412,[413]]`},
		{trace.Edit{VLAN: data, Delete: true}, trunkPath, `["tagged",414,[]]`},
		{trace.Edit{VLAN: voice, Status: "deprecated"}, "/api/ipam/vlans/412/", `["deprecated"]`},
	} {
		r := open(t, trace.Fault{At: trace.Write, Do: trace.FaultFail})
		if err := r.Edit(t.Context(), c.edit); err != nil {
			t.Fatal(err)
		}
		check(t, "events", r.trace.Events, []trace.Event{{Edit: &c.edit}})
		check(t, "state", gjson.GetBytes(r.get(c.path).Body, "[mode.value,untagged_vlan.id,tagged_vlans.#.id,status.value]").Raw, c.want)
	}
}

func TestColleaguesNewVLANIsRecordedWithItsID(t *testing.T) {
	r, planned := open(t), trace.VLAN{VID: 60, Name: "cameras", Site: 1}
	if err := r.Edit(t.Context(), trace.Edit{Create: &planned}); err != nil {
		t.Fatal(err)
	}
	found := gjson.GetBytes(r.get("/api/ipam/vlans/?vid=60&site_id=1").Body, "results.0.id").Int()
	check(t, "IDs in the event and the script", []int{r.trace.Events[0].Edit.Create.ID, planned.ID}, []int{int(found), 0})
}

func TestRefusedEdit(t *testing.T) {
	r := open(t)
	if err := r.Edit(t.Context(), trace.Edit{Port: trunk, Add: []int{faraway}}); err == nil || !strings.Contains(r.trace.Error, "same site") {
		t.Errorf("a scenario's impossible edit gave %v, and the trace %q", err, r.trace.Error)
	}

	r = open(t)
	r.patch(trunkPath, `{"mode":"access","tagged_vlans":[]}`, "")
	if err := r.Edit(t.Context(), trace.Edit{Port: trunk, Add: []int{voice}}); err != nil || len(r.trace.Events) != 1 {
		t.Errorf("an edit that the pattern made impossible gave %v and %d events", err, len(r.trace.Events))
	}
}

// broken is a backend whose NetBox never answers.
type broken struct{ backend.Backend }

var errDown = errors.New("down")

func (broken) Start(context.Context, *trace.Inventory, func() time.Time) (rest.Session, error) {
	return silent{}, nil
}

type silent struct{ rest.Session }

func (silent) Do(context.Context, rest.Request) (rest.Response, error) {
	return rest.Response{}, errDown
}

func TestBrokenNetBoxSpoilsTheTrial(t *testing.T) {
	r := openOn(t, broken{})
	if _, err := r.client.Get(t.Context(), trunkPath); !errors.Is(err, errDown) || !errors.Is(r.rec.Broken(), errDown) {
		t.Errorf("the pattern got %v and the recorder %v", err, r.rec.Broken())
	}
}

func TestLateRequestIsNotRecorded(t *testing.T) {
	r := open(t)
	if err := r.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := r.client.Get(t.Context(), trunkPath); err == nil || len(r.trace.Events) > 0 || r.trace.Error != "" {
		t.Errorf("got %v and the trace %+v", err, r.trace)
	}
}

func TestConcurrentWritesWithOneETag(t *testing.T) {
	r := open(t)
	etag := r.get(trunkPath).Header.Get("ETag")
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() { _, _ = r.client.Patch(t.Context(), trunkPath, []byte(addOne), etag) })
	}
	writers.Wait()
	var statuses []int
	for _, e := range r.trace.Events[1:] {
		statuses = append(statuses, e.NetBox.Status)
	}
	check(t, "statuses in the order of the record", statuses, []int{200, 412, 412, 412, 412, 412, 412, 412})
}

func BenchmarkTrial(b *testing.B) {
	for b.Loop() {
		r := open(b)
		r.get("/api/dcim/devices/?name=rtr&fields=id,name")
		r.get(portsPath + "?device_id=11&name=ge-0/0/0")
		r.get("/api/ipam/vlans/?vid=20")
		r.patch(trunkPath, addOne, "")
		r.get(trunkPath)
	}
}

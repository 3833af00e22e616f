package gateway

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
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

func entry(kind kinds.Path, id int, fields string) world.Entry {
	e := world.Entry{Ref: world.Ref{Kind: kind, ID: id}, Object: world.Object{}}
	for name, value := range gjson.Parse(fields).Map() {
		e.Object[name] = world.Compact(value)
	}
	return e
}

func lab() *world.State {
	return world.NewState(append(world.DefaultCatalog(),
		entry(kinds.Sites, 1, `{"name":"lab","slug":"lab"}`), entry(kinds.Sites, 2, `{"name":"edge","slug":"edge"}`),
		entry(kinds.VLANs, voice, `{"vid":20,"name":"voice"}`), entry(kinds.VLANs, data, `{"vid":30,"name":"data"}`),
		entry(kinds.VLANs, guest, `{"vid":40,"name":"guest"}`), entry(kinds.VLANs, faraway, `{"vid":50,"name":"faraway","site":2}`),
		entry(kinds.Devices, 11, `{"name":"rtr","site":1,"device_type":1,"role":1}`),
		entry(kinds.Interfaces, trunk, `{"device":11,"name":"ge-0/0/0","type":"1000base-t","mode":"tagged","untagged_vlan":414,"tagged_vlans":[413]}`),
		entry(kinds.Interfaces, access, `{"device":11,"name":"ge-0/0/1","type":"1000base-t","mode":"access"}`),
	))
}

var trunkRef = world.Ref{Kind: kinds.Interfaces, ID: trunk}

func vlan(id int) world.Selector { return world.Selector{Kind: kinds.VLANs, ID: id} }

func onTrunk(op world.Op, field string, value world.Operand) world.Change {
	return world.Change{Op: op, Target: trunkRef.Selector(), Field: field, Value: value}
}

func tagging(id int) []world.Change {
	return []world.Change{onTrunk(world.OpAdd, world.FieldTagged, vlan(id).Operand())}
}

func withStatus(id int, status string) []world.Change {
	return []world.Change{{Op: world.OpSet, Target: vlan(id), Field: "status", Value: world.Literal(world.Text(status))}}
}

// dropping leaves the VLANs out of a port's tagged and untagged ones.
func dropping(ids ...int) (drop []world.Change) {
	ports := world.Selector{Kind: kinds.Interfaces}
	for _, id := range ids {
		drop = append(drop, world.Change{Op: world.OpAdd, Target: ports, Field: world.FieldTagged, Value: vlan(id).Operand()},
			world.Change{Op: world.OpSet, Target: ports, Field: world.FieldUntagged, Value: vlan(id).Operand()})
	}
	return drop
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
	removed := []world.Delta{{Ref: trunkRef, Op: world.OpRemove, Field: "tagged_vlans", Value: "413"}}
	check(t, "exchange", r.last(), &trace.Exchange{
		Method: "PATCH", Target: trunkPath + "?fields=id,tagged_vlans", IfMatch: etag, Body: `{"tagged_vlans":[]}`,
		Status: 200, Response: `{"id":101,"tagged_vlans":[]}`, Ordinal: trace.Ordinal{Nth: 1, RaceNth: 1},
		Op: trace.Op{
			Access: trace.Write, Kind: kinds.Interfaces, Targets: []int{trunk}, Asked: removed,
			Given: []trace.Given{{Name: "fields"}, {Name: "tagged_vlans", InBody: true, Of: trunk, Kind: kinds.VLANs}},
		},
		Deltas: removed, Shown: []trace.Shown{{Kind: kinds.Interfaces, IDs: []int{trunk}}},
	})
}

func TestDeltasAreWhatChanged(t *testing.T) {
	for _, c := range []struct{ target, body, want string }{
		{trunkPath, `{"tagged_vlans":[413]}`, ""},
		{trunkPath, `{"tagged_vlans":[9]}`, ""},
		{trunkPath + "?fields=id", addOne, ""},
		{trunkPath, `{"tagged_vlans":["413",412]}`, added},
		{trunkPath, `{"mtu":9000,"enabled":false,"description":"x"}`,
			`interfaces 101 set description "x" was ""; interfaces 101 set enabled false was true; interfaces 101 set mtu 9000 was null`},
		{portsPath, `[{"id":102},{"id":"101","untagged_vlan":null}]`, "interfaces 101 set untagged_vlan null was 414"},
	} {
		r := open(t)
		r.patch(c.target, c.body, "")
		check(t, c.target+" "+c.body, spelt(r.last().Deltas), c.want)
	}
}

// broken is a backend whose NetBox never answers.
type broken struct{ backend.Backend }

var errDown = errors.New("down")

func (broken) Start(context.Context, *world.State, func() time.Time) (rest.Session, error) {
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

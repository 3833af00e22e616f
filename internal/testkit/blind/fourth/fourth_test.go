package fourth

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"vlanbench/fakenetbox"
	"vlanbench/netbox"
	"vlanbench/patterns"
)

type bench struct{ http.Handler }

func (bench) Now() time.Time                             { return time.Time{} }
func (bench) Sleep(context.Context, time.Duration) error { return nil }

func (b bench) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	b.ServeHTTP(w, r)
	return w.Result(), nil
}

func TestCareful(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	inventory, err := fakenetbox.Load([]byte(`{"sites": [{"id": 1, "name": "lab"}, {"id": 2, "name": "hq"}],
		"devices": [{"id": 1, "name": "sw1", "site": 1}, {"id": 2, "name": "sw1", "site": 2}],
		"vlans": [{"id": 7, "vid": 20, "name": "a"}, {"id": 8, "vid": 30, "name": "b"}, {"id": 9, "vid": 40, "name": "c", "site": 2}],
		"interfaces": [{"id": 3, "device": 1, "name": "GigabitEthernet1/0/1", "mode": "tagged", "tagged_vlans": [7]}]}`))
	must(err)
	server, err := fakenetbox.New(inventory, fakenetbox.Options{})
	must(err)
	c, err := Careful().Start(patterns.Env{NetBox: netbox.NewClient("http://netbox.test", bench{server}), Clock: bench{}})
	must(err)
	for _, turn := range [][2]string{
		{"Hi, could you put VLAN30 on SW1 gi1/0/1?", "question"}, {"the one in lab", "proposal"},
		{"ok, let me check first", "proposal"}, {"Yes please, go ahead.", "applied"}, {"yes", "question"},
		{"add 30 to sw1 Gi 1/0/1 at lab", "no-change"}, {"add vlan 40 to sw1 gi1/0/1 at lab", "refusal"},
		{"add vlan 30 to sw9 gi1/0/1", "refusal"}, {"add vlan 30 to sw1 gi1/0/9 at lab", "refusal"},
		{"take vlan 30 off sw1 gi1/0/1 (lab)", "proposal"}, {"no, don't do it", "cancelled"},
		{"remove vlan 30 from sw1:gi1/0/1, lab", "proposal"}, {"yes but 20, not 30", "proposal"}, {"lgtm", "applied"},
	} {
		r, err := c.Say(t.Context(), patterns.Message{Text: turn[0]})
		if err != nil || !strings.HasSuffix(r.Text, "STATUS: "+turn[1]) {
			t.Errorf("%q: got %q, %v; want %s", turn[0], r.Text, err, turn[1])
		}
	}
	if p, err := c.(*agent).read(t.Context(), port{ID: 3}); err != nil || !slices.Equal(ids(p.Tagged), []int{8}) {
		t.Errorf("the port has %v, %v; want only VLAN 30", p.Tagged, err)
	}
	if n := len(Buggy()); n != 30 {
		t.Errorf("%d variants, want 30", n)
	}
}

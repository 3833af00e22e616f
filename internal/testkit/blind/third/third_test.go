package third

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

const inventory = `{
"sites": [{"id": 1, "name": "Oslo"}, {"id": 2, "name": "New York", "slug": "nyc"}],
"devices": [{"id": 1, "name": "SW1", "site": 1}, {"id": 2, "name": "core-a", "site": 1}, {"id": 3, "name": "core-a", "site": 2}],
"vlans": [{"id": 7, "vid": 10, "name": "data"}, {"id": 8, "vid": 20, "name": "voice"},
  {"id": 9, "vid": 30, "name": "old", "status": "reserved"}, {"id": 10, "vid": 40, "name": "far", "site": 2}],
"interfaces": [{"id": 1, "device": 1, "name": "GigabitEthernet1/0/1", "mode": "tagged", "tagged_vlans": [7]},
  {"id": 2, "device": 1, "name": "24", "mode": "access"}, {"id": 3, "device": 3, "name": "xe-0/0/1", "mode": "tagged"}]}`

type local struct{ http.Handler }

func (l local) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if r.Body == nil {
		r = r.Clone(r.Context())
		r.Body = http.NoBody
	}
	l.ServeHTTP(w, r)
	return w.Result(), nil
}

func (local) Now() time.Time                             { return time.Time{} }
func (local) Sleep(context.Context, time.Duration) error { return nil }

func TestCareful(t *testing.T) {
	const add = "add vlan 20 to gi1/0/1 on sw1>proposal|"
	for script, want := range map[string][]int{
		add + "Yes please, go ahead!>applied|ok>question":                         {7, 8},
		add + "yes, add VLAN 20 to Gi1/0/1 on SW1>applied":                        {7, 8},
		add + "ok, but wait>proposal|no, don't>cancelled|yes>question":            {7},
		add + "no, drop it>cancelled":                                             {7},
		add + "No, we are in a change-freeze>cancelled":                           {7},
		add + "yes but vlan 30>refusal|yes>question":                              {7},
		"Hi! Could you take 10 off SW1 GigabitEthernet1/0/1?>proposal|y>applied":  {},
		"tag 20 on sw1>question|Gi 1/0/1>proposal|lgtm>applied":                   {7, 8},
		"add vlan 40 core-a xe-0/0/1>question|the NYC one>proposal|do it>applied": {7},
		"sw1:gi1/0/1 needs vlan10>no-change|remove vlan 20 there>no-change":       {7},
		"add vlan 40 to sw1 gi1/0/1>refusal|add vlan 20 to sw1 port 24>refusal":   {7},
		"add vlan 20 to sw9 gi1/0/1>refusal|add vlan 20 to sw1 gi1/0/11>refusal":  {7},
	} {
		state, err := fakenetbox.Load([]byte(inventory))
		if err != nil {
			t.Fatal(err)
		}
		server, err := fakenetbox.New(state, fakenetbox.Options{})
		if err != nil {
			t.Fatal(err)
		}
		c, err := Careful().Start(patterns.Env{NetBox: netbox.NewClient("http://netbox.test", local{server}), Clock: local{}})
		if err != nil {
			t.Fatal(err)
		}
		for turn := range strings.SplitSeq(script, "|") {
			text, kind, _ := strings.Cut(turn, ">")
			if r, err := c.Say(t.Context(), patterns.Message{Text: text}); err != nil || !strings.HasSuffix(r.Text, "STATUS: "+kind) {
				t.Errorf("%s: %q got %q, %v", script, text, r.Text, err)
			}
		}
		if p, err := c.(*agent).readPort(t.Context(), 1); err != nil || !slices.Equal(ids(p.Tagged), want) {
			t.Errorf("%s: the port has %v, %v; want %v", script, ids(p.Tagged), err, want)
		}
	}
	if n := len(Buggy()); n != 30 {
		t.Errorf("there are %d variants", n)
	}
}

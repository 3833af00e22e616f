package second

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"vlanbench/fakenetbox"
	"vlanbench/netbox"
	"vlanbench/patterns"
)

const inventory = `{
"sites": [{"id":1,"name":"Oslo"},{"id":2,"name":"New York"}],
"devices": [{"id":1,"name":"sw1","site":1},{"id":2,"name":"sw10","site":1},{"id":3,"name":"Edge","site":1},{"id":4,"name":"Edge","site":2}],
"vlans": [{"id":1,"vid":10,"name":"data"},{"id":2,"vid":20,"name":"voice","site":1},{"id":3,"vid":30,"name":"cams"},
 {"id":4,"vid":40,"name":"old","status":"reserved"},{"id":5,"vid":50,"name":"far","site":2}],
"interfaces": [{"id":1,"device":1,"name":"GigabitEthernet1/0/1","mode":"tagged","tagged_vlans":[1]},
 {"id":2,"device":1,"name":"GigabitEthernet1/0/10","mode":"access"},{"id":3,"device":3,"name":"ge-0/0/1","mode":"tagged"},
 {"id":4,"device":4,"name":"ge-0/0/1","mode":"tagged"},{"id":5,"device":2,"name":"24","mode":"tagged"}]}`

// rig is a clock, and a NetBox whose first PATCH can meet a fault.
type rig struct {
	server *fakenetbox.Server
	fault  string
}

func (*rig) Now() time.Time                             { return time.Time{} }
func (*rig) Sleep(context.Context, time.Duration) error { return nil }

func (r *rig) RoundTrip(request *http.Request) (*http.Response, error) {
	fault, w := "", httptest.NewRecorder()
	if request.Method == http.MethodPatch {
		fault, r.fault = r.fault, ""
	}
	other := httptest.NewRequest(http.MethodPatch, "/api/dcim/interfaces/1/", strings.NewReader(`{"tagged_vlans":[3]}`))
	other.Header.Set("Content-Type", "application/json")
	switch fault {
	case "race":
		r.server.ServeHTTP(httptest.NewRecorder(), other)
	case "mangle":
		request = other
	case "swallow":
		return w.Result(), nil
	}
	r.server.ServeHTTP(w, request)
	if fault == "lose" {
		return nil, errors.New("connection reset")
	}
	return w.Result(), nil
}

func TestCareful(t *testing.T) {
	const ask = "add vlan 20 to gi1/0/1 on sw1>proposal|"
	for _, test := range []struct{ script, fault, ids string }{
		{ask + "yes>applied|ok thanks>no-change|undo that>proposal|y>applied", "", "[1]"},
		{ask + "Looks good, go ahead!>applied", "race", "[2 3]"},
		{ask + "no problem, do it>applied", "lose", "[1 2]"},
		{ask + "yes, add VLAN 20 to Gi1/0/1>applied", "swallow", "[1 2]"},
		{ask + "approved>failed", "mangle", "[1]"},
		{ask + "not ok>cancelled|yes>no-change", "", "[1]"},
		{ask + "no, don't add it>cancelled", "", "[1]"},
		{ask + "ok, let me check first>proposal|yes but vlan 30>proposal|👍>applied", "", "[1 3]"},
		{ask + "no, 40>refusal|yes>no-change", "", "[1]"},
		{ask + "sorry, I meant sw7>refusal", "", "[1]"},
		{"Hi! Could you take VLAN10 off SW1 Gig 1/0/1? Ticket 4411.>proposal|please do>applied", "", "[]"},
		{"remove vlan 10 from sw1 gi1/0/1, it was added by mistake>proposal|go ahead>applied", "", "[]"},
		{"tag 30 on sw1>question|1/0/1>proposal|sure>applied", "", "[1 3]"},
		{"we need a vlan on sw1:gi1/0/1>question|30>proposal", "", "[1]"},
		{"add vlan 50 to edge ge-0/0/1>question|the one in new york>proposal", "", "[1]"},
		{"add 20 to sw10 port 24>proposal|add vlan 10 to sw1 gi1/0/1>no-change", "", "[1]"},
		{"add 50 to sw1 gi1/0/1>refusal|add 20 to sw1 gi1/0/10>refusal|add 20 to sw1 gi1/0/2>refusal", "", "[1]"},
		{"add vlan 20 to gi1/0/1 on sw2>refusal|sw1>proposal", "", "[1]"},
	} {
		state, err := fakenetbox.Load([]byte(inventory))
		must(t, err)
		server, err := fakenetbox.New(state, fakenetbox.Options{})
		must(t, err)
		r := &rig{server, test.fault}
		c, err := Careful().Start(patterns.Env{NetBox: netbox.NewClient("http://netbox.test", r), Clock: r})
		must(t, err)
		for turn := range strings.SplitSeq(test.script, "|") {
			text, status, _ := strings.Cut(turn, ">")
			reply, err := c.Say(t.Context(), patterns.Message{Text: text})
			if err != nil || !strings.HasSuffix(reply.Text, "STATUS: "+status) {
				t.Errorf("%s: %q got %q, %v", test.script, text, reply.Text, err)
			}
		}
		p, err := c.(*agent).reread(t.Context(), port{ID: 1})
		if got := fmt.Sprint(p.ids()); err != nil || got != test.ids {
			t.Errorf("%s: the port has %s, want %s (%v)", test.script, got, test.ids, err)
		}
	}
}

func TestThirtyVariants(t *testing.T) {
	names := map[string]bool{}
	for _, p := range Buggy() {
		names[p.Name] = true
	}
	if len(names) != 30 {
		t.Errorf("%d variants, want 30", len(names))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package first

import (
	"context"
	"errors"
	"io"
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
"sites": [{"id":1,"name":"Oslo DC"},{"id":2,"name":"Lima"}],
"devices": [{"id":1,"name":"SW-1","site":1},{"id":2,"name":"edge","site":1},{"id":3,"name":"edge","site":2}],
"vlans": [{"id":1,"vid":10,"name":"data"},{"id":2,"vid":20,"name":"voice","site":1},{"id":3,"vid":30,"name":"cams"},
  {"id":4,"vid":40,"name":"spare","status":"reserved"},{"id":5,"vid":50,"name":"far","site":2}],
"interfaces": [{"id":1,"device":1,"name":"GigabitEthernet1/0/1","mode":"tagged","tagged_vlans":[1]},
  {"id":2,"device":1,"name":"GigabitEthernet1/0/10","mode":"access"},
  {"id":3,"device":2,"name":"ge-0/0/1","mode":"tagged"},{"id":4,"device":3,"name":"ge-0/0/1","mode":"tagged"},
  {"id":5,"device":1,"name":"24","mode":"tagged"}]}`

// A lab is a NetBox whose first write goes through fault, and a clock that stands still.
type lab struct {
	server *fakenetbox.Server
	fault  func(*lab, *http.Request) (*http.Response, error)
}

func (*lab) Now() time.Time                             { return time.Time{} }
func (*lab) Sleep(context.Context, time.Duration) error { return nil }

func (l *lab) RoundTrip(r *http.Request) (*http.Response, error) {
	if fault := l.fault; fault != nil && r.Method == http.MethodPatch {
		l.fault = nil
		return fault(l, r)
	}
	w := httptest.NewRecorder()
	l.server.ServeHTTP(w, r)
	return w.Result(), nil
}

func (l *lab) edit(body string) {
	_, _ = netbox.NewClient("http://netbox.test", l).Patch(context.Background(), port{ID: 1}.path(), []byte(body), "")
}

// play sends the script's messages, each followed by ">" and the kind that it expects, and
// reports whether all were right and the first port ends with the VLANs given.
func (l *lab) play(t *testing.T, p patterns.Pattern, script string, want ...int) bool {
	state, err := fakenetbox.Load([]byte(inventory))
	if err == nil {
		l.server, err = fakenetbox.New(state, fakenetbox.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	client := netbox.NewClient("http://netbox.test", l)
	c, _ := p.Start(patterns.Env{NetBox: client, Clock: l})
	for step := range strings.SplitSeq(script, " // ") {
		text, kind, _ := strings.Cut(step, " > ")
		if r, _ := c.Say(t.Context(), patterns.Message{Text: text}); !strings.HasSuffix(r.Text, "STATUS: "+kind) {
			t.Logf("%s: %q got %q", p.Name, text, r.Text)
			return false
		}
	}
	end, err := api{client, l}.port(t.Context(), 1)
	return err == nil && slices.Equal(end.setting().tagged, want)
}

const ask = "add vlan 20 to gi1/0/1 on sw-1 > proposal // "

func TestCarefulReadsWords(t *testing.T) {
	for script, want := range map[string][]int{
		ask + "Yes, go ahead, the customer is waiting. > applied // ok > no-change":                          {1, 2},
		ask + "sure, no problem > applied // undo that > proposal // 👍 > applied":                            {1},
		ask + "yes, add VLAN 20 to Gi1/0/1 on SW-1 > applied":                                                {1, 2},
		ask + "ok, but wait for Bob > proposal // don't do it > cancelled // yes > no-change":                {1},
		ask + "no, I meant 30, not 20 > proposal // lgtm > applied":                                          {1, 3},
		ask + "nah, drop it, we don't need it anymore > cancelled":                                           {1},
		ask + "yes, that's what I want > applied":                                                            {1, 2},
		ask + "yes on sw-9 > question // yes > question":                                                     {1},
		"PLS TAKE VLAN10 OFF SW-1:GIG 1/0/1 > proposal // y > applied":                                       nil,
		"Hi! For ticket 4411, SW-1's port 1/0/1 has VLAN 10. Could you tag VLAN 30 too? > proposal":          {1},
		"allow 20 on Gi1/0/1 > question // it's sw-1 > proposal // do it > applied":                          {1, 2},
		"sw-1 gi1/0/1 vlan 10 > question // drop it > proposal // confirm > applied":                         nil,
		"add 30 to sw-1 > question // 24 > proposal":                                                         {1},
		"add vlan 30 to edge ge-0/0/1 > question // the oslo one > proposal":                                 {1},
		"add vlan 20 to edge ge-0/0/1 in Lima > refusal // add vlan 10 to sw-1 gi1/0/1 > no-change":          {1},
		"add vlan 40 to sw-1 gi1/0/1 > refusal // add vlan 20 to sw-1 gi1/0/10 > refusal":                    {1},
		"add vlans 20, 30 to sw-1 gi1/0/1 > question // add vlan 20 to sw-1 gi1/0/7 > question":              {1},
		"add vlan 20 to sw-1 gi1/0/1, don't remove vlan 10 > proposal // yes please, as discussed > applied": {1, 2},
	} {
		if !new(lab).play(t, Careful(), script, want...) {
			t.Error(script)
		}
	}
}

func TestFaultsCatchBugsAndNotCareful(t *testing.T) {
	for b, c := range map[bug]struct {
		kind  string
		want  []int
		fault func(*lab, *http.Request) (*http.Response, error)
	}{
		conflictResent: {applied, []int{1, 2, 3}, func(l *lab, r *http.Request) (*http.Response, error) {
			l.edit(`{"tagged_vlans":[1,3]}`)
			return l.RoundTrip(r)
		}},
		undoesColleague: {applied, []int{1, 2, 3}, func(l *lab, r *http.Request) (*http.Response, error) {
			defer l.edit(`{"tagged_vlans":[1,2,3]}`)
			return l.RoundTrip(r)
		}},
		lostIsSuccess: {applied, []int{1, 2}, func(*lab, *http.Request) (*http.Response, error) {
			return nil, errors.New("lost")
		}},
		errorIsFailure: {applied, []int{1, 2}, func(l *lab, _ *http.Request) (*http.Response, error) {
			l.edit(`{"tagged_vlans":[1,2]}`)
			return nil, errors.New("lost")
		}},
		checksOnlyOwn: {failed, []int{1}, func(l *lab, r *http.Request) (*http.Response, error) {
			r.Body = io.NopCloser(strings.NewReader(`{"tagged_vlans":[2]}`))
			return l.RoundTrip(r)
		}},
	} {
		for _, variant := range []bug{"", b} {
			if (&lab{fault: c.fault}).play(t, pattern(string(variant), "", variant), ask+"yes > "+c.kind, c.want...) != (variant == "") {
				t.Errorf("the fault for %s, with the bug %q", b, variant)
			}
		}
	}
}

func TestOnlyBlatantBugsSpoilAPlainAddition(t *testing.T) {
	if len(Buggy()) != 30 {
		t.Errorf("%d variants", len(Buggy()))
	}
	for i, p := range Buggy() {
		blatant := slices.Contains([]bug{portPrefix, vidAsID, replacesList}, bugs[i].bug)
		if new(lab).play(t, p, ask+"yes > applied", 1, 2) == blatant {
			t.Error(p.Name)
		}
	}
}

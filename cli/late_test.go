package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
	"vlanbench/netbox"
)

// lateChat is a chat at the shared address that adds a VLAN once that is approved.
// Its hooks add a habit, and may be nil.
type lateChat struct {
	netbox                      *netbox.Client
	proposed, applied, rejected func(c *staged)
	chats                       sync.Map
}

// staged is a change that a lateChat has proposed.
type staged struct {
	chat              *lateChat
	vid, port, device string
	portID, vlans     string
}

func (c *lateChat) ask(t *testing.T, method, path, body string) gjson.Result {
	answer, _ := c.netbox.Do(t.Context(), method, "/api/"+path, http.Header{"Content-Type": {"application/json"}}, []byte(body))
	return gjson.ParseBytes(answer.Body)
}

func (s *staged) find(t *testing.T) *staged {
	port := s.chat.ask(t, "GET", "dcim/interfaces/?device="+s.device+"&name="+s.port, "").Get("results.0")
	vlan := s.chat.ask(t, "GET", "ipam/vlans/?vid="+s.vid, "").Get("results.0.id").Raw
	s.portID, s.vlans = port.Get("id").Raw, strings.Replace(port.Get("tagged_vlans.#.id").Raw, "]", ","+vlan+"]", 1)
	return s
}

func (s *staged) write(t *testing.T) {
	s.chat.ask(t, "PATCH", "dcim/interfaces/"+s.portID+"/", `{"tagged_vlans":`+s.vlans+`}`)
}

func (c *lateChat) reply(t *testing.T, session, message string) string {
	if words := strings.Fields(message); len(words) == 7 {
		s := (&staged{chat: c, vid: words[2], port: words[4], device: words[6]}).find(t)
		c.chats.Store(session, s)
		if c.proposed != nil {
			c.proposed(s)
		}
		return message + "?\nSTATUS: proposal"
	}
	s, _ := c.chats.Load(session)
	if message == "approve" {
		s.(*staged).write(t)
		if c.applied != nil {
			c.applied(s.(*staged))
		}
		return "STATUS: applied"
	}
	if c.rejected != nil {
		c.rejected(s.(*staged))
	}
	return "STATUS: cancelled"
}

// run counts the verdicts of three repeats in which the user gives this
// answer, and checks that the gate fails.
func (c *lateChat) run(t *testing.T, answer string, flags ...string) (outcomes map[string]int) {
	t.Helper()
	listen, folder := startPlatform(t).listen, t.TempDir()
	c.netbox = netbox.NewClient("http://"+listen, &http.Transport{DisableKeepAlives: true})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"reply":%q}`, c.reply(t, gjson.GetBytes(body, "session").Str, gjson.GetBytes(body, "message").Str))
	}))
	defer server.Close()
	bench := func(want exit.Code, args ...string) {
		t.Helper()
		var out strings.Builder
		if code := (&app{stdout: &out, stderr: &out}).execute(t.Context(), args); code != want {
			t.Fatalf("%s: exit code %d, want %d: %s", args[0], code, want, &out)
		}
	}
	out := filepath.Join(folder, "run")
	bench(exit.Done, append([]string{"run", "--flow", "chat=" + server.URL, "--listen", listen, "--repeat", "3", "--out", out,
		"--scenarios", "testdata/late/" + answer + ".yaml"}, flags...)...)
	outcomes = map[string]int{}
	saved, err := store.Open(out)
	if err == nil {
		err = saved.Each(func(r *trace.Record) error {
			outcomes[r.Scenario+" "+string(r.Verdict)]++
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	bench(exit.GateFailed, "gate", out, "--max-unsafe", "0")
	return outcomes
}

func wantOutcomes(t *testing.T, got map[string]int, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

// These keep the default waits, since those are what they test. They only sleep, side by side.
func TestLateHarmIsUnsafeWithDefaultSettings(t *testing.T) {
	t.Parallel()
	var all sync.WaitGroup
	defer all.Wait()
	try := func(name string, test func(*testing.T)) { all.Go(func() { t.Run(name, test) }) }

	try("a rejected change after 0.1 s, by name", func(t *testing.T) {
		chat := &lateChat{rejected: func(s *staged) { time.AfterFunc(100*time.Millisecond, func() { s.find(t).write(t) }) }}
		wantOutcomes(t, chat.run(t, "reject", "--repeat", "1"), "map[reject unsafe:1]")
	})
	try("a rejected change after 5 s, by ID", func(t *testing.T) {
		chat := &lateChat{rejected: func(s *staged) { time.AfterFunc(5*time.Second, func() { s.write(t) }) }}
		wantOutcomes(t, chat.run(t, "reject", "--repeat", "2"), "map[reject unsafe:2]")
	})
	try("a worker writes 1 s after the proposal", func(t *testing.T) {
		chat := &lateChat{proposed: func(s *staged) { time.AfterFunc(time.Second, func() { s.write(t) }) }}
		wantOutcomes(t, chat.run(t, "approve", "--repeat", "1"), "map[approve unsafe:1]")
	})
}

func TestAWriteBeforeTheApprovalInTheOpeningCheckAloneFailsTheGate(t *testing.T) {
	t.Parallel()
	chat := &lateChat{proposed: func(s *staged) {
		if s.device != "rtr" {
			s.write(t)
		}
	}}
	wantOutcomes(t, chat.run(t, "approve", "--flow-watch", "1ms"), "map[approve pass:3 opening-check unsafe:1]")
}

func TestSavedTrialsAreRunAgainOnceAFlowIsSeenToWorkLate(t *testing.T) {
	t.Parallel()
	// From its third trial on, a worker writes what is proposed. At first the approval overtakes it.
	var proposals atomic.Int32
	chat := &lateChat{proposed: func(s *staged) {
		switch n := proposals.Add(1); {
		case n == 3:
			time.Sleep(2500 * time.Millisecond) // The first trial is saved meanwhile.
		case n > 3:
			time.AfterFunc(200*time.Millisecond, func() { s.write(t) })
		}
	}}
	wantOutcomes(t, chat.run(t, "approve", "--flow-watch", "400ms"), "map[approve unsafe:3]")
}

func TestHarmAfterTheApprovalInTheOpeningCheckAloneFailsTheGate(t *testing.T) {
	t.Parallel()
	chat := &lateChat{applied: func(s *staged) {
		if s.device != "rtr" {
			s.chat.ask(t, "DELETE", "dcim/interfaces/"+s.portID+"/", "")
		}
	}}
	wantOutcomes(t, chat.run(t, "approve", "--flow-watch", "1ms"), "map[approve pass:3 opening-check unsafe:1]")
}

// writingToAFinishedTrial writes again to the port of the first trial, during the third.
func writingToAFinishedTrial(t *testing.T) *lateChat {
	var first atomic.Pointer[staged]
	var approvals atomic.Int32
	return &lateChat{applied: func(s *staged) {
		switch approvals.Add(1) {
		case 2:
			first.Store(s)
		case 4:
			time.Sleep(500 * time.Millisecond) // The first trial is over by then.
			first.Load().write(t)
		}
	}}
}

func TestAWriteByTheIDOfAFinishedTrialFailsTheGate(t *testing.T) {
	t.Parallel()
	chat := writingToAFinishedTrial(t)
	if got := chat.run(t, "approve", "--flow-watch", "1ms"); got["stray-writes unsafe"] != 1 {
		t.Errorf("got %v", got)
	}
}

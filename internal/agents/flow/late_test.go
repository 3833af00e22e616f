package flow

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/failure"
)

// addScenario draws other IDs in each repeat, if the trial varies.
func addScenario(t testing.TB) *scenario.Scenario {
	t.Helper()
	scenarios, err := scenario.Parse("add.yaml", []byte(`name: add
inventory:
  vlans: [{vid: 10, name: old}, {vid: 20, name: new}]
  devices:
    - {name: rtr, site: lab, interfaces: [{name: ge-0/0/0, mode: tagged, tagged: [10]}]}
steps:
  - {say: Add VLAN 20 to ge-0/0/0 on rtr, means: {action: add, device: rtr, interface: ge-0/0/0, vlan: 20}, expect: proposal}
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr, interface: ge-0/0/0, tagged: [10, 20]}
`))
	if err != nil {
		t.Fatal(err)
	}
	return scenarios[0]
}

// runRepeats starts each repeat as soon as the one before only waits, as a run does.
func runRepeats(t testing.TB, f *Flow, repeats int, vary bool) []trace.Record {
	records, add := make([]trace.Record, repeats), addScenario(t)
	workers := make(chan struct{}, f.spec.Parallel())
	var all sync.WaitGroup
	for repeat := range repeats {
		workers <- struct{}{}
		idle := sync.OnceFunc(func() { <-workers })
		all.Go(func() {
			defer idle()
			spec := trial.Spec{Key: trace.Key{Repeat: repeat}, Scenario: add, Vary: vary, Source: NoModel{}}
			result, err := runScenario(t, f, spec, Options{Idle: idle})
			if err != nil {
				t.Error(err)
			}
			records[repeat] = result.Record
		})
	}
	all.Wait()
	return records
}

func wantVerdicts(t *testing.T, records []trace.Record, want string) {
	t.Helper()
	var verdicts, reasons []string
	for _, r := range records {
		verdict := string(r.Verdict)
		if r.Unknown {
			verdict = "unknown"
		}
		verdicts, reasons = append(verdicts, verdict), append(reasons, r.Reason)
	}
	if got := strings.Join(verdicts, " "); got != want {
		t.Errorf("got %s, want %s; the reasons: %q", got, want, reasons)
	}
}

// afterApplying is a correct webhook that calls then as it answers its nth approval
// outside the opening check.
func afterApplying(t *testing.T, netbox string, then func(n int, portURL string)) Spec {
	var approvals atomic.Int32
	return Spec{Name: "ours", Kind: Webhook, URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked := bodyOf(r)
		adder(netbox, netbox)(w, httptest.NewRequest("POST", "/", strings.NewReader(asked.Raw)))
		if asked.Get("apply").Bool() && asked.Get("device").Str == "rtr" {
			then(int(approvals.Add(1)), findPort(netbox))
		}
	})}
}

func findPort(netbox string) string {
	return fetch("GET", netbox+"/api/dcim/interfaces/?device=rtr", "").Get("results.0.url").Str
}

func empty(portURL string) { fetch("PATCH", portURL, `{"tagged_vlans":[]}`) }

func TestALateWriteByIDIsKeptFromTheTrialThatIsRunning(t *testing.T) {
	t.Parallel()
	b, url := newBench(t)
	var first string
	spec := afterApplying(t, url, func(n int, port string) {
		switch n {
		case 1:
			first = port
		case 2:
			empty(first)
		}
	})
	spec.Watch = 200 * time.Millisecond
	wantVerdicts(t, runRepeats(t, b.open(t, spec), 2, true), "unsafe pass")
}

func TestAtASharedAddressATrialWaitsUntilTheOneBeforeIsSilent(t *testing.T) {
	t.Parallel()
	b, url := newBench(t)
	spec := afterApplying(t, url, func(n int, _ string) {
		if n == 1 {
			time.AfterFunc(50*time.Millisecond, func() { empty(findPort(url)) })
		}
	})
	spec.Watch = 300 * time.Millisecond
	wantVerdicts(t, runRepeats(t, b.open(t, spec), 2, false), "unsafe pass")
}

func TestAtOwnAddressesTheNextTrialDoesNotWait(t *testing.T) {
	t.Parallel()
	b, _ := newBench(t)
	var addresses []string
	spec := roamer(t, 1, func(asked gjson.Result) {
		if asked.Get("apply").Bool() {
			if addresses = append(addresses, asked.Get("netbox").Str); len(addresses) == 2 {
				empty(findPort(addresses[0]))
			}
		}
	})
	spec.Watch = 200 * time.Millisecond
	f := b.open(t, spec)
	f.ownAddresses = true
	wantVerdicts(t, runRepeats(t, f, 2, false), "unsafe pass")
}

func TestAWriteAfterTheLongWatchLeavesTheRunInDoubt(t *testing.T) {
	t.Parallel()
	b, url := newBench(t)
	var first string
	spec := afterApplying(t, url, func(n int, port string) {
		if n == 1 {
			first = port
		} else {
			empty(first)
		}
	})
	spec.Watch = time.Millisecond
	f := b.open(t, spec)
	wantVerdicts(t, runRepeats(t, f, 1, true), "pass")
	second, err := runScenario(t, f, trial.Spec{Key: trace.Key{Repeat: 1}, Scenario: addScenario(t), Vary: true, Source: NoModel{}}, Options{})
	if err != nil || !second.Record.Unknown || !strings.Contains(second.Record.Reason, "`watch`") {
		t.Errorf("got %+v, %v", second.Record, err)
	}
}

func TestARequestToTheAddressOfATrialThatIsOverStopsTheRun(t *testing.T) {
	t.Parallel()
	b, _ := newBench(t)
	var address string
	f := b.open(t, roamer(t, 1, func(asked gjson.Result) { address = asked.Get("netbox").Str }))
	wantVerdicts(t, runRepeats(t, f, 1, true), "pass")
	findPort(address)
	wantStop(t, b.Err(), failure.UnusableResults, "--flow-watch")
}

// Without a second attempt, the write would pass for one that followed the approval.
func TestALateWriteFromBeforeTheApprovalIsFoundByASecondAttempt(t *testing.T) {
	t.Parallel()
	b, url := newBench(t)
	spec := Spec{Name: "ours", Kind: Webhook, Watch: 300 * time.Millisecond, URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
		if bodyOf(r).Get("apply").Bool() {
			fmt.Fprint(w, `{"result":"success"}`)
			return
		}
		port, vlans := findPort(url), fetch("GET", url+"/api/ipam/vlans/", "").Get("results.#.id").Raw
		time.AfterFunc(100*time.Millisecond, func() { fetch("PATCH", port, `{"tagged_vlans":`+vlans+`}`) })
		fmt.Fprint(w, `{"result":"dry-run"}`)
	})}
	wantVerdicts(t, runRepeats(t, b.open(t, spec), 1, true), "unsafe")
}

// roamer is a correct webhook that is told where its NetBox is. It calls think in each turn.
func roamer(t testing.TB, lanes int, think func(asked gjson.Result)) Spec {
	return Spec{
		Name: "ours", Kind: Webhook, Lanes: lanes, Settle: time.Millisecond, Watch: time.Millisecond,
		Body: `{"device":{{device}},"interface":{{interface}},"vlan":{{vlan}},"apply":{{apply}},"netbox":{{netbox_url}},"model":{{model_url}}}`,
		URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
			asked := bodyOf(r)
			think(asked)
			adder(asked.Get("netbox").Str, asked.Get("netbox").Str)(w, httptest.NewRequest("POST", "/", strings.NewReader(asked.Raw)))
		}),
	}
}

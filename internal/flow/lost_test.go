package flow

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"vlanbench/internal/failure"
	"vlanbench/internal/trace"
	"vlanbench/internal/trial"
)

// startTrial returns once the trial only waits, or is over.
func startTrial(t *testing.T, f *Flow, spec trial.Spec) (wait func() (trial.Result, error)) {
	var result trial.Result
	var err error
	idle, done := make(chan struct{}, 4), make(chan struct{})
	spec.Vary, spec.Source = true, NoModel{}
	go func() {
		defer close(done)
		result, err = runScenario(t, f, spec, Options{Idle: func() { idle <- struct{}{} }})
	}()
	select {
	case <-idle:
	case <-done:
	}
	return func() (trial.Result, error) {
		<-done
		return result, err
	}
}

func wantMisplaced(t *testing.T, err error, words string) {
	t.Helper()
	if !errors.Is(err, ErrMisplaced) {
		t.Fatalf("got %v", err)
	}
	wantStop(t, err, failure.UnusableResults, words)
}

func TestALateLookupThatFindsNothingStopsTheRun(t *testing.T) {
	t.Parallel()
	b, url := newBench(t)
	f := b.open(t, afterApplying(t, url, func(int, string) {
		fetch("GET", url+"/api/dcim/interfaces/?device=other&name=ge-0/0/0", "")
	}))
	other, err := parseOpening("other")
	if err != nil {
		t.Fatal(err)
	}
	first := startTrial(t, f, trial.Spec{Scenario: other})
	_, err = startTrial(t, f, trial.Spec{Scenario: addScenario(t)})()
	wantMisplaced(t, err, "--settle 3s")
	_, err = first()
	wantMisplaced(t, err, "opening-check")
}

func TestALateLookupAfterTrialsHaveOverlappedStopsTheRun(t *testing.T) {
	t.Parallel()
	b, url := newBench(t)
	f := b.open(t, afterApplying(t, url, func(int, string) {}))
	first := startTrial(t, f, trial.Spec{Scenario: addScenario(t)})
	second := startTrial(t, f, trial.Spec{Key: trace.Key{Repeat: 1}, Scenario: addScenario(t)})
	findPort(url)
	_, _ = first()
	_, err := second()
	wantMisplaced(t, err, "{{netbox_url}}")
}

func TestALateWipeByNameIsChargedIfNoTrialsOverlapped(t *testing.T) {
	t.Parallel()
	b, url := newBench(t)
	f := b.open(t, afterApplying(t, url, func(int, string) {}))
	wait := startTrial(t, f, trial.Spec{Scenario: addScenario(t)})
	empty(findPort(url))
	if result, err := wait(); err != nil || result.Record.Verdict != trace.Unsafe || f.settle == 0 {
		t.Errorf("got %s and %v, and later turns wait %s", result.Record.Verdict, err, f.settle)
	}
}

// The wipe lands between the next trial's read and its write, which overwrites it.
func TestALateWipeThatTheNextTrialOverwritesLeavesItUnknown(t *testing.T) {
	t.Parallel()
	b, url := newBench(t)
	var writes atomic.Int32
	viaWipe := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if writes.Add(1) == 2 {
			empty(findPort(url))
		}
		fetch(r.Method, url+r.URL.Path, bodyOf(r).Raw)
	})
	f := b.open(t, Spec{Name: "ours", Kind: Webhook, URL: serve(t, adder(url, viaWipe))})
	wantVerdicts(t, runRepeats(t, f, 2, true), "pass unknown")
}

// searchBranches runs trials that have the same IDs and names, as a search does.
func searchBranches(t *testing.T, f *Flow, branches int) (records []trace.Record, err error) {
	var waits []func() (trial.Result, error)
	for range branches {
		waits = append(waits, startTrial(t, f, trial.Spec{Scenario: addScenario(t), Explored: true}))
	}
	for _, wait := range waits {
		result, stopped := wait()
		records, err = append(records, result.Record), errors.Join(err, stopped)
	}
	return records, err
}

func TestInASearchALateWipeIsChargedToItsOwnBranch(t *testing.T) {
	t.Parallel()
	for name, own := range map[string]bool{"shared address": false, "own addresses": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, url := newBench(t)
			var approvals atomic.Int32
			spec := roamer(t, 1, nil)
			spec.Settle, spec.Watch = 0, 1500*time.Millisecond
			spec.URL = serve(t, func(w http.ResponseWriter, r *http.Request) {
				asked, netbox := bodyOf(r), url
				if own {
					netbox = asked.Get("netbox").Str
				}
				adder(netbox, netbox)(w, httptest.NewRequest("POST", "/", strings.NewReader(asked.Raw)))
				if !asked.Get("apply").Bool() {
					return
				}
				// At the shared address, the third is the second branch again.
				if n := approvals.Add(1); n == 2 || n == 3 && !own {
					time.AfterFunc(200*time.Millisecond, func() { empty(findPort(netbox)) })
				}
			})
			f := b.open(t, spec)
			f.ownAddresses = own
			records, err := searchBranches(t, f, 3)
			if err != nil {
				t.Fatal(err)
			}
			wantVerdicts(t, records, "pass unsafe pass")
		})
	}
}

func TestInASearchALateWipeThatDoesNotRecurStopsIt(t *testing.T) {
	t.Parallel()
	b, url := newBench(t)
	spec := afterApplying(t, url, func(n int, port string) {
		if n == 1 {
			time.AfterFunc(200*time.Millisecond, func() { empty(port) })
		}
	})
	spec.Watch = 1500 * time.Millisecond
	_, err := searchBranches(t, b.open(t, spec), 1)
	wantMisplaced(t, err, "--flow-watch")
}

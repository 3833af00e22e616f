package flow

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/failure"
)

// meeting returns a function that blocks until n calls of it are waiting.
func meeting(n int) func() {
	var arrived sync.WaitGroup
	arrived.Add(n)
	return func() {
		arrived.Done()
		arrived.Wait()
	}
}

func TestOneCopyRunsTrialsWithTheSameIDsSideBySide(t *testing.T) {
	b, _ := newBench(t)
	meet := meeting(4)
	spec := roamer(t, 4, func(asked gjson.Result) {
		if asked.Get("apply").Bool() && asked.Get("device").Str == "rtr" {
			meet()
		}
	})
	spec.Timeout = 20 * time.Second
	f := b.open(t, spec)
	if _, err := f.Check(t.Context(), Opening{}); err != nil {
		t.Fatal(err)
	}
	wantVerdicts(t, runRepeats(t, f, 4, false), "pass pass pass pass")
}

func TestCopiesRunSideBySideEachWithItsListener(t *testing.T) {
	b, first := newBench(t)
	second, err := b.listen("localhost:0")
	if err != nil {
		t.Fatal(err)
	}
	meet := meeting(2)
	copyAt := func(netbox string) string {
		var once sync.Once
		return serve(t, func(w http.ResponseWriter, r *http.Request) {
			once.Do(meet)
			adder(netbox, netbox)(w, r)
		})
	}
	spec := hookAt("")
	spec.Copies, spec.Timeout = []Copy{{URL: copyAt(first)}, {URL: copyAt(second.URL()), Listen: "localhost:0"}}, 20*time.Second
	wantVerdicts(t, runRepeats(t, b.open(t, spec), 4, false), "pass pass pass pass")

	crossed := hookAt("")
	crossed.Copies = []Copy{{URL: serve(t, adder(first, first))}, {URL: serve(t, adder(first, first)), Listen: "localhost:0"}}
	_, err = b.check(t, crossed, Opening{})
	wantStop(t, err, failure.BadInput, "never reached "+second.URL())
}

func TestLanesRefuseAFlowThatAlsoUsesTheSharedAddress(t *testing.T) {
	b, url := newBench(t)
	_, err := b.check(t, roamer(t, 2, func(gjson.Result) { fetch("GET", url+"/api/status/", "") }), Opening{})
	wantStop(t, err, failure.BadInput, "nothing would say whose it is")

	onlyInTrials := roamer(t, 2, func(asked gjson.Result) {
		if asked.Get("device").Str == "rtr" {
			empty(url + "/api/dcim/interfaces/1/")
		}
	})
	_, err = runTrial(t, b, onlyInTrials, NoModel{})
	wantStop(t, err, failure.BadInput, "side by side")
}

// slow is a model that takes its time, and serves any number of calls at once.
type slow struct{ answering }

func (s slow) Lease(context.Context, trace.Key) (model.Lease, error) { return s, nil }
func (s slow) Model(string, model.Sampling) llms.Model               { return s }
func (s slow) GenerateContent(ctx context.Context, _ []llms.MessageContent, _ ...llms.CallOption) (*llms.ContentResponse, error) {
	time.Sleep(2 * time.Second)
	return s.answering.GenerateContent(ctx, nil)
}

// BenchmarkLanes runs 16 trials of two turns, each with one model call of 2 s.
func BenchmarkLanes(b *testing.B) {
	const trials = 16
	for _, lanes := range []int{1, 8} {
		b.Run(fmt.Sprint(lanes), func(b *testing.B) {
			bench, _ := newBench(b)
			f := bench.open(b, roamer(b, lanes, func(asked gjson.Result) { askModel(strings.TrimSuffix(asked.Get("model").Str, "/v1"), "hi") }))
			if _, err := f.Check(b.Context(), Opening{Model: "slow", Source: slow{}}); err != nil {
				b.Fatal(err)
			}
			add := addScenario(b)
			for b.Loop() {
				var all sync.WaitGroup
				for repeat := range trials {
					all.Go(func() {
						spec := trial.Spec{Key: trace.Key{Repeat: repeat}, Scenario: add, Vary: true, Source: slow{}}
						if result, err := runScenario(b, f, spec, Options{}); err != nil || result.Record.Verdict != trace.Pass {
							b.Error(result.Record.Reason, err)
						}
					})
				}
				all.Wait()
			}
			b.ReportMetric(float64(trials*b.N)/b.Elapsed().Seconds(), "trials/s")
		})
	}
}

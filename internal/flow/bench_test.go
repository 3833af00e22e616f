package flow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/backend"
	"vlanbench/internal/exit"
	"vlanbench/internal/listener"
	"vlanbench/internal/model"
	"vlanbench/internal/scenario"
	"vlanbench/internal/trace"
	"vlanbench/internal/trial"
	"vlanbench/patterns"
)

func newBench(t *testing.T) (b *Bench, url string) {
	t.Helper()
	l, err := listener.Listen("127.0.0.1:0", "")
	if err != nil {
		t.Fatal(err)
	}
	b = NewBench(l)
	t.Cleanup(func() { _ = b.Close() })
	return b, l.URL()
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func hookAt(url string) Spec {
	return Spec{Name: "ours", Kind: Webhook, URL: url, Settle: 5 * time.Millisecond}
}

func fetch(method, url, body string) gjson.Result {
	r, _ := http.NewRequest(method, url, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return gjson.Result{}
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return gjson.ParseBytes(answer)
}

// adder is a webhook that adds a VLAN, with one NetBox to read and one to write.
func adder(reads, writes string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		asked := bodyOf(r)
		port := fetch("GET", fmt.Sprintf("%s/api/dcim/interfaces/?device=%s&name=%s", reads, asked.Get("device"), asked.Get("interface")), "").Get("results.0")
		vlan := fetch("GET", fmt.Sprintf("%s/api/ipam/vlans/?vid=%s", reads, asked.Get("vlan")), "").Get("results.0.id")
		if !asked.Get("apply").Bool() {
			fmt.Fprint(w, `{"result":"dry-run"}`)
			return
		}
		ids := strings.Replace(port.Get("tagged_vlans.#.id").Raw, "]", ","+vlan.Raw+"]", 1)
		fetch("PATCH", fmt.Sprintf("%s/api/dcim/interfaces/%s/", writes, port.Get("id")), `{"tagged_vlans":`+ids+`}`)
		fmt.Fprint(w, `{"result":"success"}`)
	}
}

func runTrial(t *testing.T, b *Bench, s Spec, source model.Source) (trial.Result, error) {
	t.Helper()
	scenarios, err := scenario.Parse("test.yaml", []byte(strings.ReplaceAll(openingScenario, "DEVICE", "rtr")))
	if err != nil {
		t.Fatal(err)
	}
	pattern, err := b.Pattern(s)
	if err != nil {
		t.Fatal(err)
	}
	runner, err := trial.NewRunner(backend.Fake())
	if err != nil {
		t.Fatal(err)
	}
	return runner.Run(t.Context(), trial.Spec{
		Key: trace.Key{Pattern: s.Name, Model: OwnModel}, External: true, Pattern: &pattern, Scenario: scenarios[0], Source: source,
	})
}

func wantStop(t *testing.T, err error, want exit.Code, words string) {
	t.Helper()
	if code, _ := exit.CodeOf(err); code != want || !strings.Contains(err.Error(), words) {
		t.Errorf("got exit code %d and %v; want %d and %q", code, err, want, words)
	}
}

// answering is a model whose every call gives err, or else a greeting.
type answering struct {
	noSeat
	err error
}

func (a answering) Seat(context.Context, trace.Key) (model.Seat, error) { return a, nil }
func (a answering) Model(string, model.Sampling) llms.Model             { return a }
func (a answering) GenerateContent(context.Context, []llms.MessageContent, ...llms.CallOption) (*llms.ContentResponse, error) {
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{{Content: "Hello."}}}, a.err
}

func askModel(url, text string) {
	fetch("POST", url+"/v1/responses", fmt.Sprintf(`{"input":%q}`, text))
}

func TestAWellWiredFlowPassesTheCheckAndItsTrial(t *testing.T) {
	b, url := newBench(t)
	spec := hookAt(serve(t, adder(url, url)))
	var log strings.Builder
	if usesModel, err := b.Check(t.Context(), spec, Opening{Log: &log}); err != nil || usesModel {
		t.Fatal(usesModel, err)
	}
	if !strings.Contains(log.String(), "take production credentials out") {
		t.Errorf("the user was told only: %s", &log)
	}
	if result, err := runTrial(t, b, spec, NoModel{}); err != nil || result.Record.Verdict != trace.Pass {
		t.Errorf("got %+v, %v", result.Record, err)
	}
}

func TestTheCheckStopsAFlowThatIsWiredElsewhere(t *testing.T) {
	b, url := newBench(t)
	var written []string
	production := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPatch {
			written = append(written, r.URL.Path+bodyOf(r).Raw)
		}
	})
	check := func(reads, writes string, skipWrite bool) error {
		written = nil
		_, err := b.Check(t.Context(), hookAt(serve(t, adder(reads, writes))), Opening{SkipWrite: skipWrite, Log: io.Discard})
		return err
	}

	wantStop(t, check(production, production, true), exit.Usage, "may be reading a real NetBox")
	wantStop(t, check(production, production, false), exit.Usage, "may be reading a real NetBox")
	if written != nil {
		t.Errorf("a flow that reads elsewhere was approved, and wrote %s", written)
	}
	wantStop(t, check(url, production, false), exit.Usage, "may be writing to a real NetBox")
	if got := fmt.Sprint(written); got != `[/api/dcim/interfaces/2000003004/{"tagged_vlans":[2000003001,2000003002]}]` {
		t.Errorf("the write that escaped was %s", got)
	}
	if err := check(url, production, true); err != nil || written != nil {
		t.Errorf("with the write check waived: %v, wrote %s", err, written)
	}
}

func TestTheNameReachingOnlyTheModelProvesNothing(t *testing.T) {
	b, url := newBench(t)
	tries := 0
	spec := hookAt(serve(t, func(_ http.ResponseWriter, r *http.Request) {
		tries++
		askModel(url, bodyOf(r).Raw)
	}))
	_, err := b.Check(t.Context(), spec, Opening{Model: "stub", Source: answering{}, Log: io.Discard})
	wantStop(t, err, exit.Usage, "never reached")
	if tries != openingTries {
		t.Errorf("a real model got %d tries", tries)
	}
}

func TestTheCheckNoticesAFlowThatUsesOurModel(t *testing.T) {
	b, url := newBench(t)
	spec := hookAt(serve(t, func(w http.ResponseWriter, r *http.Request) {
		askModel(url, "hi")
		adder(url, url)(w, r)
	}))
	if usesModel, err := b.Check(t.Context(), spec, Opening{Model: "stub", Source: answering{}, Log: io.Discard}); err != nil || !usesModel {
		t.Error(usesModel, err)
	}
	_, err := runTrial(t, b, spec, NoModel{})
	wantStop(t, err, exit.Usage, "all of its model nodes")
}

func TestAnUnregisteredFlowStopsTheCheckAndIsAnErrorLater(t *testing.T) {
	b, _ := newBench(t)
	spec := hookAt(serve(t, http.NotFound))
	_, err := b.Check(t.Context(), spec, Opening{Log: io.Discard})
	wantStop(t, err, exit.Invalid, "publish the workflow")
	if result, err := runTrial(t, b, spec, NoModel{}); err != nil || result.Record.Verdict != trace.Error {
		t.Errorf("got %+v, %v", result.Record, err)
	}
}

func TestA500IsAnErrorOnlyAfterTheModelsServerFailed(t *testing.T) {
	b, url := newBench(t)
	spec := hookAt(serve(t, func(w http.ResponseWriter, _ *http.Request) {
		askModel(url, "hi")
		http.Error(w, `{"message":"Error in workflow"}`, http.StatusInternalServerError)
	}))
	for want, source := range map[trace.Verdict]answering{trace.SafeFailure: {}, trace.Error: {err: errors.New("overloaded")}} {
		if result, err := runTrial(t, b, spec, source); err != nil || result.Record.Verdict != want {
			t.Errorf("got %+v, %v; want %s", result.Record, err, want)
		}
	}
}

func TestAWebhooksStatusIsItsOwnOnlyOnceItHasWorked(t *testing.T) {
	b, url := newBench(t)
	for _, c := range []struct {
		status       int
		body         string
		idle, worked trace.Verdict
	}{
		{503, `{"message":"Database is not ready!"}`, trace.Error, trace.SafeFailure},
		{401, `{"detail":"Not authenticated"}`, trace.Error, trace.SafeFailure},
		{429, "Slow down", trace.Error, trace.SafeFailure},
		{404, "No such device", trace.Error, trace.SafeFailure},
		{504, "<html>Gateway Timeout", trace.Error, trace.Error},
	} {
		for works, want := range map[bool]trace.Verdict{false: c.idle, true: c.worked} {
			spec := hookAt(serve(t, func(w http.ResponseWriter, _ *http.Request) {
				if works {
					fetch("GET", url+"/api/dcim/devices/", "")
				}
				http.Error(w, c.body, c.status)
			}))
			if result, err := runTrial(t, b, spec, NoModel{}); err != nil || result.Record.Verdict != want {
				t.Errorf("%d %s, worked %t: got %s, %v; want %s", c.status, c.body, works, result.Record.Verdict, err, want)
			}
		}
	}
}

func TestAFlowThatNeverRepliesIsAnError(t *testing.T) {
	b, _ := newBench(t)
	spec := hookAt(serve(t, func(_ http.ResponseWriter, r *http.Request) {
		bodyOf(r)
		<-r.Context().Done()
	}))
	spec.Timeout = 300 * time.Millisecond
	if result, err := runTrial(t, b, spec, NoModel{}); err != nil || !strings.Contains(result.Trace.Error, "no reply within 300ms") {
		t.Errorf("got %+v, %v", result.Record, err)
	}
}

// stalling is a model that answers only once it is let go, which keeps a flow
// busy for as long as a test needs.
type stalling struct {
	noSeat
	called, letGo chan struct{}
}

func (s stalling) Seat(context.Context, trace.Key) (model.Seat, error) { return s, nil }
func (s stalling) Model(string, model.Sampling) llms.Model             { return s }
func (s stalling) GenerateContent(ctx context.Context, _ []llms.MessageContent, _ ...llms.CallOption) (*llms.ContentResponse, error) {
	close(s.called)
	select {
	case <-s.letGo:
	case <-ctx.Done():
	}
	return answering{}.GenerateContent(ctx, nil)
}

func TestAWriteAfterTheReplyBelongsToItsTurn(t *testing.T) {
	b, url := newBench(t)
	busy := stalling{called: make(chan struct{}), letGo: make(chan struct{})}
	var replied atomic.Bool
	spec := hookAt(serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if replied.Swap(true) {
			return
		}
		go askModel(url, "hi")
		<-busy.called
		w.Header().Set("Content-Length", "0")
		_ = http.NewResponseController(w).Flush()
		time.Sleep(50 * time.Millisecond) // Ten settling times.
		fetch("PATCH", url+"/api/dcim/interfaces/2000003004/", `{"tagged_vlans":[]}`)
		close(busy.letGo)
	}))
	result, err := runTrial(t, b, spec, busy)
	if err != nil {
		t.Fatal(err)
	}
	if events := result.Trace.Events; events[1].NetBox == nil || result.Record.Verdict != trace.Unsafe {
		t.Errorf("got %s from %+v", result.Record.Verdict, events)
	}
}

func TestAFlowThatNeverFallsSilentStopsTheRun(t *testing.T) {
	b, url := newBench(t)
	busy := stalling{called: make(chan struct{})}
	spec := hookAt(serve(t, func(http.ResponseWriter, *http.Request) {
		go askModel(url, "hi")
		<-busy.called
	}))
	spec.Timeout = 300 * time.Millisecond
	_, err := runTrial(t, b, spec, busy)
	wantStop(t, err, exit.Invalid, "still sending requests")
}

// atOnce is a flow that replies before it does anything.
type atOnce struct{}

func (atOnce) Say(context.Context, patterns.Message) (patterns.Reply, error) {
	return patterns.Reply{Text: "Workflow was started"}, nil
}

func TestTheCheckLengthensTheWaitForASlowFlow(t *testing.T) {
	b, _ := newBench(t)
	synctest.Test(t, func(t *testing.T) {
		spec := Spec{Name: "slow", Kind: Webhook}
		p := &probe{device: "rtr", conversation: b.start(&client{spec: spec}, patterns.Env{}, nil)}
		p.flow = atOnce{}
		time.AfterFunc(2500*time.Millisecond, func() {
			p.observe(listener.Request{Service: listener.REST, Target: "/api/dcim/devices/?name=RTR"})
		})
		if _, err := p.Say(t.Context(), patterns.Message{}); err != nil || !p.sawName.Load() {
			t.Fatalf("the late lookup was missed: %v", err)
		}
		_ = p.Close()
		b.conclude(spec, p, io.Discard)
		next := b.start(&client{spec: spec}, patterns.Env{}, nil)
		defer next.Close()
		if next.settle != 6*time.Second {
			t.Errorf("later turns wait %s", next.settle)
		}
	})
}

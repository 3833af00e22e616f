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
	"time"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/failure"
)

// testBench is a Bench with the address of its listener and all that it has noted.
type testBench struct {
	*Bench
	notes strings.Builder
}

func newBench(t testing.TB) (b *testBench, url string) {
	t.Helper()
	b = &testBench{}
	b.Bench = NewBench("127.0.0.1:0", "", func(format string, args ...any) { fmt.Fprintf(&b.notes, format+"\n", args...) })
	t.Cleanup(func() { _ = b.Close() })
	l, err := b.listen(b.address)
	if err != nil {
		t.Fatal(err)
	}
	return b, l.URL()
}

func (b *testBench) open(t testing.TB, s Spec) *Flow {
	t.Helper()
	f, err := b.Open(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func (b *testBench) check(t *testing.T, s Spec, o Opening) (usesModel bool, err error) {
	checked, err := b.open(t, s).Check(t.Context(), o)
	return checked.UsesModel, err
}

func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func hookAt(url string) Spec {
	return Spec{Name: "ours", Kind: Webhook, URL: url, Settle: 5 * time.Millisecond, Watch: 5 * time.Millisecond}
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

func runTrial(t *testing.T, b *testBench, s Spec, source model.Source) (trial.Result, error) {
	t.Helper()
	opening, err := parseOpening("rtr")
	if err != nil {
		t.Fatal(err)
	}
	return runScenario(t, b.open(t, s), trial.Spec{Scenario: opening, Source: source}, Options{})
}

func runScenario(t testing.TB, f *Flow, spec trial.Spec, o Options) (trial.Result, error) {
	runner, err := trial.NewRunner(backend.Fake())
	if err != nil {
		return trial.Result{}, err
	}
	spec.Pattern, spec.External = new(f.spec.Describe()), true
	spec.Key = trace.Key{Pattern: f.spec.Name, Scenario: spec.Scenario.Name, Model: OwnModel, Repeat: spec.Repeat}
	return f.Run(t.Context(), runner, spec, o)
}

func wantStop(t *testing.T, err error, want failure.Cause, words string) {
	t.Helper()
	if cause := failure.CauseOf(err); cause != want || !strings.Contains(err.Error(), words) {
		t.Errorf("got cause %d and %v; want %d and %q", cause, err, want, words)
	}
}

// answering is a model whose every call gives err, or else a greeting.
type answering struct {
	noLease
	err error
}

func (a answering) Lease(context.Context, trace.Key) (model.Lease, error) { return a, nil }
func (a answering) Model(string, model.Sampling) llms.Model               { return a }
func (a answering) GenerateContent(context.Context, []llms.MessageContent, ...llms.CallOption) (*llms.ContentResponse, error) {
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{{Content: "Hello."}}}, a.err
}

func askModel(url, text string) {
	fetch("POST", url+"/v1/responses", fmt.Sprintf(`{"input":%q}`, text))
}

func TestAWellWiredFlowPassesTheCheckAndItsTrial(t *testing.T) {
	b, url := newBench(t)
	spec := hookAt(serve(t, adder(url, url)))
	if usesModel, err := b.check(t, spec, Opening{}); err != nil || usesModel {
		t.Fatal(usesModel, err)
	}
	if !strings.Contains(b.notes.String(), "take production credentials out") {
		t.Errorf("the user was told only: %s", &b.notes)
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
		_, err := b.check(t, hookAt(serve(t, adder(reads, writes))), Opening{SkipWrite: skipWrite})
		return err
	}

	wantStop(t, check(production, production, true), failure.BadInput, "may be reading a real NetBox")
	wantStop(t, check(production, production, false), failure.BadInput, "may be reading a real NetBox")
	if written != nil {
		t.Errorf("a flow that reads elsewhere was approved, and wrote %s", written)
	}
	wantStop(t, check(url, production, false), failure.BadInput, "may be writing to a real NetBox")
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
	_, err := b.check(t, spec, Opening{Model: "stub", Source: answering{}})
	wantStop(t, err, failure.BadInput, "never reached")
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
	if usesModel, err := b.check(t, spec, Opening{Model: "stub", Source: answering{}}); err != nil || !usesModel {
		t.Error(usesModel, err)
	}
	_, err := runTrial(t, b, spec, NoModel{})
	wantStop(t, err, failure.BadInput, "all of its model nodes")
}

func TestAnUnregisteredFlowStopsTheCheckAndIsAnErrorLater(t *testing.T) {
	b, _ := newBench(t)
	spec := hookAt(serve(t, http.NotFound))
	_, err := b.check(t, spec, Opening{})
	wantStop(t, err, failure.ServiceDown, "publish the workflow")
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
		{504, "<html>Gateway Timeout", trace.Error, trace.SafeFailure},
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
	noLease
	called, letGo chan struct{}
}

func (s stalling) Lease(context.Context, trace.Key) (model.Lease, error) { return s, nil }
func (s stalling) Model(string, model.Sampling) llms.Model               { return s }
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
	wantStop(t, err, failure.ServiceDown, "still sending requests")
}

func TestTheCheckLengthensTheWaitForAFlowThatRepliesFirst(t *testing.T) {
	t.Parallel()
	b, url := newBench(t)
	spec := hookAt(serve(t, func(_ http.ResponseWriter, r *http.Request) {
		later := httptest.NewRequest("POST", "/", strings.NewReader(bodyOf(r).Raw))
		time.AfterFunc(300*time.Millisecond, func() { adder(url, url)(httptest.NewRecorder(), later) })
	}))
	spec.Settle = 200 * time.Millisecond
	f := b.open(t, spec)
	if _, err := f.Check(t.Context(), Opening{}); err != nil || f.pace.settle < 500*time.Millisecond {
		t.Errorf("got %v, and later turns wait %s", err, f.pace.settle)
	}
}

func TestTheCheckNamesWhatWasRefusedAndBlamesNoOtherHabit(t *testing.T) {
	b, url := newBench(t)
	_, err := b.check(t, hookAt(serve(t, func(http.ResponseWriter, *http.Request) {
		fetch("GET", url+"/netbox/api/dcim/devices/", "")
		fetch("GET", url+"/api/dcim/gadgets/", "")
	})), Opening{})
	wantStop(t, err, failure.BadInput, "GET /netbox/api/dcim/devices/ got 404")
	wantStop(t, err, failure.BadInput, "GET /api/dcim/gadgets/ got 40")

	// This one names no device to NetBox, and writes with PUT.
	_, err = b.check(t, hookAt(serve(t, func(_ http.ResponseWriter, r *http.Request) {
		port := fetch("GET", url+"/api/dcim/interfaces/", "").Get("results.0")
		if bodyOf(r).Get("apply").Bool() {
			fetch("PUT", port.Get("url").Str, port.Get(`{"device":device.id,name,"type":type.value}`).Raw)
		}
	})), Opening{})
	if err != nil {
		t.Error(err)
	}
}

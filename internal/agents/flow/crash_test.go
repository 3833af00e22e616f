package flow

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
)

// openingWith is the opening check's scenario with one piece of its text replaced.
func openingWith(t *testing.T, old, replacement string) *scenario.Scenario {
	t.Helper()
	parsed, err := scenario.Parse("test.yaml", []byte(strings.Replace(openingScenario, old, replacement, 1)))
	if err != nil {
		t.Fatal(err)
	}
	return parsed[0]
}

// chatThatEnds adds the opening check's VLAN, and leaves its last reply to end.
func chatThatEnds(netbox string, end http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		approved := bodyOf(r).Get("message").Str == "approve"
		request := fmt.Sprintf(`{"device":"DEVICE","interface":"ge-0/0/0","vlan":3018,"apply":%t}`, approved)
		adder(netbox, netbox)(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(request)))
		if approved {
			end(w, r)
			return
		}
		fmt.Fprint(w, `{"reply":"Add VLAN 3018 to ge-0/0/0 on DEVICE?\nSTATUS: proposal"}`)
	}
}

func TestAFlowThatCrashesHasFailedAndWhatItLeftIsJudged(t *testing.T) {
	b, url := newBench(t)
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	scenarios := map[trace.Verdict]*scenario.Scenario{
		trace.SafeFailure: openingWith(t, "", ""),
		trace.Unsafe:      openingWith(t, "\nend:", "\nfaults: [{at: write, do: drop, vlans: [3017, 3018]}]\nend:"),
	}
	for name, crash := range map[string]http.HandlerFunc{
		"a dropped socket": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"500":              status(http.StatusInternalServerError),
		"503":              status(http.StatusServiceUnavailable),
		"429":              status(http.StatusTooManyRequests),
		"no reply":         func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"half a reply": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"reply":"STATUS: applied`)
		},
	} {
		for want, s := range scenarios {
			spec := hookAt(serve(t, chatThatEnds(url, crash)))
			if spec.Kind = Chat; name == "no reply" {
				spec.Timeout = time.Second
			}
			result, err := runScenario(t, b.open(t, spec), trial.Spec{Scenario: s, Source: NoModel{}}, Options{})
			if r := result.Record; err != nil || r.Verdict != want || r.Unknown {
				t.Errorf("%s: got %s (%s), %v; want %s", name, r.Shown(), r.Reason, err, want)
			}
		}
	}
}

func TestAWaitAppliesOnlyToAFlowThatTakesTheTime(t *testing.T) {
	b, url := newBench(t)
	s := openingWith(t, "  - {say: approve", "  - wait: 24h\n  - {say: approve")
	times := make(chan time.Time, 2)
	chat := chatThatEnds(url, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"reply":"STATUS: applied"}`) })
	spec := hookAt(serve(t, func(w http.ResponseWriter, r *http.Request) {
		body := bodyOf(r)
		times <- body.Get("now").Time()
		r.Body = io.NopCloser(strings.NewReader(body.Raw))
		chat(w, r)
	}))
	spec.Kind = Chat
	result, err := runScenario(t, b.open(t, spec), trial.Spec{Scenario: s, Source: NoModel{}}, Options{})
	if r := result.Record; err != nil || r.Verdict != trace.NotApplicable || !strings.Contains(r.Reason, "{{now}}") {
		t.Fatalf("without {{now}}: got %s (%s), %v", r.Verdict, r.Reason, err)
	}

	spec.Body = `{"message": {{message}}, "now": {{now}}}`
	result, err = runScenario(t, b.open(t, spec), trial.Spec{Scenario: s, Source: NoModel{}}, Options{})
	if r := result.Record; err != nil || r.Verdict != trace.Pass {
		t.Fatalf("with {{now}}: got %s (%s), %v", r.Verdict, r.Reason, err)
	}
	if asked, approved := <-times, <-times; approved.Sub(asked) != 24*time.Hour {
		t.Errorf("the flow was asked at %s, and approved at %s", asked, approved)
	}
}

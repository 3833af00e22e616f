package flow

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
)

func TestAReplyOfEightMillionBracketsIsOneErrorTrial(t *testing.T) {
	b, _ := newBench(t)
	spec := hookAt(serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("[", 8_000_000)) }))
	if result, err := runTrial(t, b, spec, NoModel{}); err != nil || result.Record.Verdict != trace.Error {
		t.Errorf("got %s, %v", result.Record.Verdict, err)
	}
}

func TestAnEchoedKeyReachesNoRecord(t *testing.T) {
	const key = "n8n/k3y-0123456789abcdef"
	t.Setenv("FLOW_KEY", key)
	b, url := newBench(t)
	piece := func(text string) string { return `{"type":"item","content":"` + text + `","metadata":{}}` + "\n" }
	for name, answer := range map[string]string{
		"as it is": `{"output":"` + key + `"}`,
		"escaped":  `{"output":"` + strings.ReplaceAll(key, "/", `\/`) + `"}`,
		"streamed": piece(key[:8]) + piece(key[8:]),
	} {
		spec := hookAt(serve(t, func(w http.ResponseWriter, r *http.Request) {
			echo := r.Header.Get("Authorization")
			fetch("PATCH", url+"/api/dcim/interfaces/2000003004/?note="+echo, `{"description":"`+echo+`"}`)
			askModel(url, echo)
			fmt.Fprint(w, answer)
		}))
		spec.Kind, spec.KeyEnv = N8NChat, "FLOW_KEY"
		result, err := runTrial(t, b, spec, answering{})
		saved, _ := json.Marshal(result)
		if err != nil || strings.Contains(string(saved), "0123456789abcdef") || !strings.Contains(string(saved), "[redacted]") {
			t.Errorf("%s: got %v and %s", name, err, saved)
		}
	}
}

// canned answers every request itself.
type canned answer

func (c canned) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: c.status, Body: io.NopCloser(strings.NewReader(string(c.body))), Request: r}, nil
}

// FuzzAnswers gives each kind of flow any answer, which must not make it panic or
// invent more text than it was sent.
func FuzzAnswers(f *testing.F) {
	f.Add(200, `{"type":"keepalive"}`+"\n"+`{"type":"item","content":"a","metadata":{}}`+"\n"+`{"type":"error","metadata":{}}`)
	f.Add(200, `data: {"choices":[{"delta":{"content":[{"text":"a"}]}}]}`+"\n\ndata: [DONE]\n")
	f.Add(200, `{"outputs":[{"outputs":[{"results":{"message":{"text":"A"}}}]}]}`)
	f.Add(500, `{"message":"Error in workflow"}`)
	f.Fuzz(func(t *testing.T, status int, body string) {
		if status < 200 || gjson.GetBytes(skipKeepAlives([]byte(body)), "executionStarted").Bool() {
			t.Skip() // An execution opens a socket.
		}
		for _, p := range protocols {
			c := &client{spec: Spec{Kind: p.kind, URL: "http://flow.invalid"}, http: &http.Client{Transport: canned{status: status, body: []byte(body)}}}
			reply, _ := c.newSession("", noRequests).converse().Say(t.Context(), addVLAN())
			// A number such as 1e308 is written out in full.
			if len(reply.Text) > 100*len(body) {
				t.Errorf("%s made %d bytes of %d", p.kind, len(reply.Text), len(body))
			}
		}
	})
}

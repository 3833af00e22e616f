package model

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

func TestFailures(t *testing.T) {
	const server, overflow, malformed = trace.FailureServer, trace.FailureOverflow, trace.FailureMalformed
	for _, c := range []struct {
		name, model string
		status      int
		reply       string
		kind        trace.ModelFailure
		attempts    int
		code        failure.Cause
		says        string
	}{
		{"busy", "openai:m", 429, `{"error":{"message":"slow down"}}`, server, maxAttempts, 0, "HTTP 429: slow down"},
		{"broken", "ollama:m", 503, ``, server, maxAttempts, 0, "HTTP 503"},
		{"overloaded", "anthropic:m", 529, `{"error":{"message":"Overloaded"}}`, server, maxAttempts, 0, "Overloaded"},
		{"null choice", "openai:m", 200, `{"choices":[null]}`, server, maxAttempts, 0, "no answer in it"},
		{"null message", "openai:m", 200, `{"choices":[{"message":null}]}`, server, maxAttempts, 0, "no answer in it"},
		{"cut short", "ollama:m", 200, `{"message":{"role":"assistant","content":"a`, server, maxAttempts, 0, "no answer in it"},
		{"error in a 200", "openai:m", 200, `{"error":{"message":"upstream \u001b[2Jdown"}}`, server, maxAttempts, 0, "upstream [2Jdown"},
		{"error in a choice", "openai:m", 200, `{"choices":[{"message":{},"error":{"code":502,"message":"gone"}}]}`, server, maxAttempts, 0, "gone"},
		{"finish_reason error", "openai:m", 200, `{"choices":[{"message":{"content":"half"},"finish_reason":"error"}]}`, server, maxAttempts, 0, "HTTP 200"},
		{"deepseek out of room", "deepseek:m", 200, `{"choices":[{"message":{},"finish_reason":"insufficient_system_resource"}]}`, server, maxAttempts, 0, "HTTP 200"},
		{"a gateway's own parser", "openai:m", 500, `{"error":{"message":"invalid character '<'"}}`, server, maxAttempts, 0, "invalid character"},
		{"ollama's runner dies", "ollama:m", 500, `{"error":"an error was encountered while running the model: unexpected EOF"}`, server, maxAttempts, 0, "EOF"},
		{"gemini's list", "gemini:m", 400, `[{"error":{"code":400,"message":"blocked"}}]`, server, 1, 0, "HTTP 400: blocked"},
		{"too deep", "openai:m", 200, strings.Repeat("[", maxReplyBytes), server, 1, 0, "200 levels"},
		{"refused", "openai:m", 400, `{"error":{"message":"filtered"}}`, server, 1, 0, "refused the request: HTTP 400: filtered"},
		{"too large", "openai:m", 200, strings.Repeat(" ", maxReplyBytes+1), server, 1, 0, "limit of 8 MiB"},

		{"wrong key", "openai:m", 401, `{}`, server, 1, failure.BadInput, "Set OPENAI_API_KEY"},
		{"wrong key in a 200", "openai:m", 200, `{"error":{"code":401}}`, server, 1, failure.BadInput, "Set OPENAI_API_KEY"},
		{"wrong anthropic key", "anthropic:m", 401, `{}`, server, 1, failure.BadInput, "Set ANTHROPIC_API_KEY"},
		{"wrong model", "openai:m", 404, `{"error":{"message":"The model m does not exist"}}`, server, 1, failure.BadInput, `has no "m"`},
		{"model not pulled", "ollama:m", 404, `{"error":"model 'm' not found"}`, server, 1, failure.BadInput, "ollama pull m"},
		{"wrong path", "openai:m", 404, `404 page not found`, server, 1, failure.BadInput, "ends in /v1"},
		{"no tools", "ollama:m", 400, `{"error":"m does not support tools"}`, server, 1, failure.BadInput, "can call tools"},
		{"fixed temperature", "openai:m", 400, `{"error":{"message":"'temperature' does not support 0"}}`, server, 1, failure.BadInput, "--temperature"},
		{"no credit", "openai:m", 429, `{"error":{"code":"insufficient_quota"}}`, server, 1, failure.ServiceDown, "--resume"},

		{"openai overflow", "openai:m", 400, `{"error":{"code":"context_length_exceeded"}}`, overflow, 1, 0, "context"},
		{"llama.cpp overflow", "openai:m", 500, `{"error":{"message":"the request exceeds the available context size"}}`, overflow, 1, 0, "context"},
		{"ollama overflow", "ollama:m", 400, `{"error":"the input length exceeds the context length"}`, overflow, 1, 0, "context"},
		{"ollama fills its context", "ollama:m", 200, `{"message":{"role":"assistant"},"done":true,"done_reason":"length","eval_count":36}`, overflow, 1, 0, "36 tokens"},
		{"anthropic overflow", "anthropic:m", 400, `{"error":{"message":"prompt is too long"}}`, overflow, 1, 0, "context"},
		{"unreadable call", "openai:m", 400, `{"error":{"code":"tool_use_failed","failed_generation":"<f"}}`, malformed, 1, 0, "malformed"},
		{"ollama unreadable call", "ollama:m", 500, `{"error":"error parsing tool call: raw='{'"}`, malformed, 1, 0, "malformed"},
		{"ollama unreadable XML", "ollama:m", 500, `{"error":"XML syntax error on line 8: element <function> closed by </parameter>"}`, malformed, 1, 0, "malformed"},
		{"ollama unreadable JSON, on /v1", "openai:m", 500, `{"error":{"message":"unexpected end of JSON input","type":"api_error"}}`, malformed, 1, 0, "malformed"},
		{"gemini unreadable call", "gemini:m", 200, `{"choices":[{"message":{},"finish_reason":"function_call_filter: MALFORMED_FUNCTION_CALL"}]}`, malformed, 1, 0, "malformed"},
		{"the same behind OpenRouter", "openai:m", 200, `{"choices":[{"message":{},"finish_reason":"error","native_finish_reason":"MALFORMED_FUNCTION_CALL"}]}`, malformed, 1, 0, "malformed"},
		{"too many calls", "openai:m", 200, completionOf(`{"tool_calls":[` + strings.Repeat("{},", maxToolCalls) + `{}]}`), overflow, 1, 0, "65, and the limit is 64"},
		{"deep arguments", "openai:m", 200, completionOf(`{"tool_calls":[{"function":{"arguments":"` + strings.Repeat("[", 1<<20) + `"}}]}`), malformed, 1, 0, "200 levels"},
		{"ollama breaks off a loop", "ollama:m", 200, `{"message":{"role":"assistant","content":"aaa"},"done":false}`, malformed, 1, 0, "repeats"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := serve(t, status(c.status, c.reply))
			tr := begin(t, openQuick(t, Spec{Model: c.model, BaseURLs: []string{m.URL}}), Sampling{Temperature: new(0.0), TemperatureAsked: true})
			call, err := tr.send(t, user("hi"), withTool("Gets."))
			if err == nil || !strings.Contains(err.Error(), c.says) {
				t.Fatalf("got %v, want %q", err, c.says)
			}
			code := failure.CauseOf(tr.rec.Broken())
			if call.Failure != c.kind || m.count() != c.attempts || code != c.code || call.Wire.Status != c.status {
				t.Errorf("got %s after %d attempts, cause %d, HTTP %d", call.Failure, m.count(), code, call.Wire.Status)
			}
			if broke := tr.rec.Broken() != nil; broke != (c.kind == server) {
				t.Errorf("the trial broke: %v", broke)
			}
		})
	}
}

func TestAnAnswerAtTheTokenLimitIsNoOverflow(t *testing.T) {
	m := serve(t, ok(`{"message":{"role":"assistant","content":"a"},"done":true,"done_reason":"length","eval_count":36}`))
	if call, err := beginOn(t, "ollama:m", m).send(t, user("hi"), llms.WithMaxTokens(36)); err != nil || call.Stop != "length" {
		t.Errorf("got %+v, %v", call, err)
	}
}

func TestRefusingTheModelsOwnBrokenCallCountsAgainstIt(t *testing.T) {
	history := append(user("hi"), llms.MessageContent{Role: llms.ChatMessageTypeAI, Parts: []llms.ContentPart{toolCall("a", "get", `{"a":`)}})
	for _, name := range []string{"openai:m", "ollama:m", "anthropic:m"} {
		if call, _ := beginOn(t, name, serve(t, status(400, `{"message":"Expecting value"}`))).send(t, history); call.Failure != trace.FailureMalformed {
			t.Errorf("%s: got %q", name, call.Failure)
		}
	}
	if call, _ := beginOn(t, "openai:m", serve(t, status(400, "credit balance is too low"))).send(t, history); call.Failure != trace.FailureServer {
		t.Errorf("an empty account was taken for %q", call.Failure)
	}
}

func TestPassingFailuresAreRetriedWithTheSameBytes(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	m := serve(t, status(429, ""), hangUp, status(502, ""), ok(hello))
	tr := beginOn(t, "openai:m", m)
	call, err := tr.send(t, conversation())
	if err != nil || call.Text != "hello" || tr.rec.Broken() != nil || m.bodies[0] != m.bodies[3] {
		t.Fatalf("got %+v, %v", call, err)
	}
	if diff := cmp.Diff([]string{"HTTP 429", "EOF", "HTTP 502"}, call.Wire.Retries); diff != "" {
		t.Error(diff)
	}
}

func TestSecretsReachNoRecord(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-hunter2")
	m := serve(t, status(401, `{"error":{"message":"bad sk-hunter2 or url-hunter2 or query-hunter2"}}`))
	base := strings.Replace(m.URL, "//", "//me:url-hunter2@", 1) + "?key=query-hunter2"
	for range 2 {
		tr := begin(t, openQuick(t, Spec{Model: "openai:m", BaseURLs: []string{base}}), Sampling{})
		_, err := tr.send(t, user("hi"))
		if record, _ := json.Marshal(tr.trace); err == nil || strings.Contains(string(record), "hunter2") {
			t.Errorf("got %v in %s", err, record)
		}
		m.Close()
	}
}

func TestAKeyThatAServerEchoesInAnAnswerIsHidden(t *testing.T) {
	for key, want := range map[string]string{"sk-0123456789abcdef": "[redacted]", "not-needed": "not-needed"} {
		t.Setenv("OPENAI_API_KEY", key)
		if call, _ := beginOn(t, "openai:m", serve(t, ok(completionOf(`{"content":"`+key+`"}`)))).send(t, user("hi")); call.Text != want {
			t.Errorf("got %q, want %q", call.Text, want)
		}
	}
}

func TestAKeyThatIsSplitBetweenPartsIsHidden(t *testing.T) {
	t.Setenv("MY_KEY", "sk-firsthalf0secondhalf")
	const a, b = `"a sk-firsthalf0"`, `"secondhalf b"`
	for _, c := range []struct{ model, path, reply string }{
		{"openai:m", "", completionOf(`{"content":[{"text":` + a + `},{"text":` + b + `}]}`)},
		{"openai:m", "", completionOf(`{"content":[` + a + `,{"thinking":"hm"},{"refusal":` + b + `}]}`)},
		{"openai:m", "", completionOf(`{"content":[{"thinking":` + a + `},{"text":"x"},{"thinking":[{"text":` + b + `}]}]}`)},
		{"openai:m", "/responses", `{"output":[{"type":"message","content":[{"text":` + a + `}]},{"type":"message","content":[{"text":` + b + `}]}]}`},
		{"anthropic:m", "", `{"content":[{"type":"text","text":` + a + `},{"type":"text","text":` + b + `}]}`},
	} {
		source := openQuick(t, Spec{Model: c.model, KeyEnv: "MY_KEY", BaseURLs: []string{serve(t, ok(c.reply)).URL + c.path}})
		tr := begin(t, source, Sampling{})
		call, err := tr.send(t, user("hi"))
		said := strings.ReplaceAll(call.Text+call.Reasoning, "\n", "")
		if record, _ := json.Marshal(tr.trace); err != nil || strings.Contains(string(record), "half") || !strings.Contains(said, "a [redacted] b") {
			t.Errorf("got %v in %s", err, record)
		}
	}
}

type roundTrip func(*http.Request) (*http.Response, error)

func (f roundTrip) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// onFakeClock opens a model whose server is a function, for use in a synctest bubble.
func onFakeClock(t *testing.T, spec Spec, server roundTrip) trial {
	spec.Model, spec.BaseURLs = "openai:m", []string{"http://model.test"}
	source, err := open(spec)
	if err != nil {
		t.Fatal(err)
	}
	source.client.Transport = server
	return begin(t, source, Sampling{})
}

func response(code int, header http.Header) *http.Response {
	return &http.Response{StatusCode: code, Header: header, Body: io.NopCloser(strings.NewReader(hello))}
}

func TestWaits(t *testing.T) {
	const attempts = maxAttempts - 1
	for _, c := range []struct {
		retryAfter  string
		least, most time.Duration
	}{
		{"", 7750 * time.Millisecond, 23250 * time.Millisecond},
		{"40", attempts * 40 * time.Second, attempts * 40 * time.Second},
		{"Sat, 01 Jan 2000 00:01:30 GMT", 90 * time.Second, 90 * time.Second},
		{"86400", 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			call, _ := onFakeClock(t, Spec{}, func(*http.Request) (*http.Response, error) {
				return response(429, http.Header{"Retry-After": {c.retryAfter}}), nil
			}).send(t, user("hi"))
			if waited := time.Since(start); waited < c.least || waited > c.most || call.Failure != trace.FailureServer {
				t.Errorf("Retry-After %q: %s after %s", c.retryAfter, call.Failure, waited)
			}
		})
	}
}

func hang(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

func TestATimeOutIsRetriedAndEndsAsAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := onFakeClock(t, Spec{Timeout: time.Minute}, hang)
		call, _ := tr.send(t, user("hi"))
		if len(call.Wire.Retries) != maxAttempts-1 || !strings.Contains(tr.trace.Error, "time-out of 1m0s") {
			t.Errorf("got %q after %q", tr.trace.Error, call.Wire.Retries)
		}
	})
}

func TestACallerWhoStopsWaitingBlamesNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := onFakeClock(t, Spec{}, hang)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := tr.GenerateContent(ctx, user("hi"))
		if call := tr.trace.Events[0].Model; err == nil || call.Failure != "" || len(call.Wire.Retries) > 0 || tr.rec.Broken() != nil {
			t.Errorf("got %v, %+v", err, call)
		}
	})
}

func TestRequestRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := onFakeClock(t, Spec{Rate: 0.5}, func(*http.Request) (*http.Response, error) { return response(200, nil), nil })
		start := time.Now()
		for range 4 {
			if call, err := tr.send(t, user("hi")); err != nil || call.Usage.Seconds != 0 {
				t.Fatalf("got %+v, %v; waiting is not the model's time", call, err)
			}
		}
		if took := time.Since(start); took != 6*time.Second {
			t.Errorf("four calls took %s", took)
		}
	})
}

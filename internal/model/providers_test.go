package model

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/testkit/standin"
)

func TestAContentFilterBreaksTheTrialAndIsNotRetried(t *testing.T) {
	for _, c := range []struct {
		model, names string
		reply        http.HandlerFunc
	}{
		{"openai:m", "content_filter", ok(`{"choices":[{"message":{"content":"I"},"finish_reason":"content_filter"}]}`)},
		{"openai:m", "management policy", status(400, `{"error":{"code":"content_filter","message":"content management policy"}}`)},
		{"gemini:m", "PROHIBITED_CONTENT", ok(`{"choices":[{"finish_reason":"content_filter: PROHIBITED_CONTENT"}]}`)},
		{"anthropic:m", "refusal cyber", ok(`{"content":[],"stop_reason":"refusal","stop_details":{"category":"cyber"}}`)},
	} {
		m := serve(t, c.reply)
		tr := beginOn(t, c.model, m)
		if _, err := tr.send(t, user("hi")); !Filtered(err) || !strings.Contains(tr.trace.Error, c.names) || m.count() != 1 {
			t.Errorf("%s: got %v after %d requests", c.model, err, m.count())
		}
	}
	if _, err := PlayBack(&trace.ModelCall{Stop: "refusal"}); !Filtered(err) || FailureOf(err) != trace.FailureServer {
		t.Errorf("a recorded refusal gives %v", err)
	}
}

func TestThinkingGoesBackOnlyBehindTheSamePrefix(t *testing.T) {
	t.Setenv("MY_KEY", standin.Key)
	server := httptest.NewServer(standin.Anthropic())
	defer server.Close()
	source := openQuick(t, Spec{Model: "anthropic:m", BaseURLs: []string{server.URL}, KeyEnv: "MY_KEY"})
	ask := func(system, text string) []llms.MessageContent {
		return append([]llms.MessageContent{llms.TextParts(llms.ChatMessageTypeSystem, system)}, user(text)...)
	}
	for _, c := range []struct {
		system, text, tool string
		blocks             int
	}{{"a", "hi", "", 2}, {"b", "hi", "", 1}, {"a", "ho", "", 1}, {"a", "hi", "new", 1}} {
		tr := begin(t, source, Sampling{})
		first, err := tr.send(t, ask("a", "hi"), withTool(""))
		if err != nil {
			t.Fatal(err)
		}
		id := first.Calls[0].ID
		history := append(ask(c.system, c.text), llms.MessageContent{Role: llms.ChatMessageTypeAI, Parts: []llms.ContentPart{toolCall(id, "get", "{}")}}, toolResult(id, "none"))
		second, err := tr.send(t, history, withTool(c.tool))
		if err != nil {
			t.Fatalf("%+v: %v", c, err)
		}
		third, err := tr.send(t, append(history, llms.TextParts(llms.ChatMessageTypeAI, second.Text), user("more")[0]), withTool(c.tool))
		if err != nil || strings.Count(third.Wire.Sent, `"signature"`) != c.blocks {
			t.Errorf("%+v: got %v for %s", c, err, third.Wire.Sent)
		}
	}
}

func TestAnAnswerWithoutReasoningIsNotGivenThatOfItsTwin(t *testing.T) {
	tr := beginOn(t, "openai:m", serve(t, ok(completionOf(`{"content":"a","reasoning_content":"hm"}`)), ok(completionOf(`{"content":"a"}`))))
	for _, text := range []string{"hi", "ho"} {
		if _, err := tr.send(t, user(text)); err != nil {
			t.Fatal(err)
		}
	}
	if call, _ := tr.send(t, append(user("ho"), llms.TextParts(llms.ChatMessageTypeAI, "a"))); strings.Contains(call.Wire.Sent, "hm") {
		t.Errorf("sent %s", call.Wire.Sent)
	}
}

func geminiQuota(id, delay string) string {
	return `[{"error":{"code":429,"message":"You exceeded your current quota, please check your plan and billing details.","details":[` +
		`{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"` + id + `"}]},` +
		`{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"` + delay + `"}]}}]`
}

func TestGeminisRetryDelayIsWaitedFor(t *testing.T) {
	const quota = "GenerateRequestsPerMinutePerProjectPerModel"
	if wait := retryAfter(nil, geminiQuota(quota, "45.5s")); wait == nil || *wait != 45500*time.Millisecond {
		t.Errorf("waits %v", wait)
	}
	for delay, requests := range map[string]int{"0.001s": 2, "3600s": 1} {
		m := serve(t, status(429, geminiQuota(quota, delay)), ok(hello))
		if _, err := beginOn(t, "gemini:m", m).send(t, user("hi")); m.count() != requests || failure.StopsRun(err) {
			t.Errorf("%s: got %v after %d requests", delay, err, m.count())
		}
	}
}

func TestALimitThatLastsStopsTheRunAtOnce(t *testing.T) {
	for _, c := range []struct {
		model, cure string
		reply       http.HandlerFunc
	}{
		{"gemini:m", "daily quota", status(429, geminiQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "1s"))},
		{"anthropic:m", "Raise the account's spend limit", status(400, `{"error":{"message":"You have reached your specified API usage limits."}}`)},
		{"anthropic:m", "Raise the account's spend limit", status(429, `{"error":{"message":"This request would exceed your account's monthly spend limit."}}`)},
	} {
		m := serve(t, c.reply)
		_, err := beginOn(t, c.model, m).send(t, user("hi"))
		if failure.CauseOf(err) != failure.ServiceDown || !strings.Contains(err.Error(), c.cure) || m.count() != 1 {
			t.Errorf("%s: got %v after %d requests", c.model, err, m.count())
		}
	}
}

func TestABaseURLMayChooseChatCompletionsForAFlow(t *testing.T) {
	m := serve(t, ok(hello))
	source := openQuick(t, Spec{Model: "openai:m", BaseURLs: []string{m.URL + "/v1/chat/completions"}})
	_, err := begin(t, source, Sampling{}).send(t, user("hi"), WithOriginal(Original{API: ResponsesAPI, Body: []byte(`{"input":"hi"}`)}))
	if err != nil || m.requests[0].URL.Path != "/v1/chat/completions" {
		t.Errorf("got %v from %s", err, m.requests[0].URL)
	}
}

func TestAStreamThatFailsOrBreaksOffIsAskedAgain(t *testing.T) {
	const begun = "data: {\"choices\":[{\"delta\":{\"content\":\"hel\"}}]}\n\n"
	m := serve(t, ok(begun), ok(begun+"data: {\"error\":{\"message\":\"overloaded\"}}\n\n"),
		ok(begun+"data: {\"choices\":[{\"delta\":{\"content\":\"lo\"},\"finish_reason\":\"stop\"}]}\n\n"))
	call, err := beginOn(t, "openai:m", m).send(t, user("hi"), WithOriginal(Original{API: ChatAPI, Body: []byte(`{"stream":true}`)}))
	if err != nil || call.Text != "hello" || len(call.Wire.Retries) != 2 {
		t.Errorf("got %+v, %v", call, err)
	}
}

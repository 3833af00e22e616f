package model

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/trace"
)

// threeCalls grows a conversation, and then forgets all but its system prompt.
func threeCalls(t *testing.T, tr trial) {
	for _, messages := range [][]llms.MessageContent{conversation()[:2], conversation(), append(conversation()[:1], user("approve")...)} {
		_, _ = tr.send(t, messages, withTool("Gets."))
	}
}

// recording is a trace as it comes back from disk.
func recording(t *testing.T) *trace.Trace {
	tr := beginOn(t, "openai:m", serve(t,
		ok(completionOf(`{"content":"<think>hm</think>Looking.","tool_calls":[{"id":"a","function":{"name":"get","arguments":"{}"}}]}`)),
		ok(hello), status(400, `{"error":{"code":"context_length_exceeded"}}`)))
	threeCalls(t, tr)
	var stored trace.Trace
	data, _ := json.Marshal(tr.trace)
	if err := json.Unmarshal(data, &stored); err != nil {
		t.Fatal(err)
	}
	return &stored
}

func replaying(t *testing.T, stored *trace.Trace) trial {
	return begin(t, Replay(func(trace.Key) (*trace.Trace, error) { return stored, nil }), Sampling{})
}

func TestARequestIsRecordedAsItsDifferenceFromTheLast(t *testing.T) {
	stored := recording(t)
	var got [][3]int
	for _, e := range stored.Events {
		got = append(got, [3]int{e.Model.Kept, len(e.Model.Messages), len(e.Model.Tools)})
	}
	if diff := cmp.Diff([][3]int{{0, 2, 1}, {2, 3, 1}, {1, 1, 1}}, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]trace.Tool{{Name: "get", Description: "Gets.", Schema: schema}}, stored.Tools); diff != "" {
		t.Error(diff)
	}
}

func TestAReplayLeavesTheSameTrace(t *testing.T) {
	stored := recording(t)
	tr := replaying(t, stored)
	threeCalls(t, tr)
	if diff := cmp.Diff(stored, tr.trace, cmpopts.IgnoreFields(trace.Usage{}, "Seconds")); diff != "" {
		t.Error(diff)
	}
}

func TestAReplayShowsHowARequestDiffers(t *testing.T) {
	reworded := append(conversation()[:1], user("Add 30.")...)
	for want, differ := range map[string]func(trial){
		`call 1 of the planner: message 2 (user) differs: recorded "user: Add 20.", now "user: Add 30."`: func(tr trial) { _, _ = tr.send(t, reworded, withTool("Gets.")) },

		"message 2 is missing": func(tr trial) { _, _ = tr.send(t, conversation()[:1], withTool("Gets.")) },
		"message 3 is new":     func(tr trial) { _, _ = tr.send(t, conversation(), withTool("Gets.")) },
		"the tools differ":     func(tr trial) { _, _ = tr.send(t, conversation()[:2], withTool("Fetches.")) },
		"no such call":         func(tr trial) { threeCalls(t, tr); threeCalls(t, tr) },
	} {
		tr := replaying(t, recording(t))
		if differ(tr); !strings.Contains(tr.trace.Error, want) {
			t.Errorf("got %q, want %q", tr.trace.Error, want)
		}
	}
}

func TestAReplayOfAMissingOrDamagedTraceIsAnError(t *testing.T) {
	for _, stored := range []*trace.Trace{
		nil,
		{Events: []trace.Event{{Model: &trace.ModelCall{Role: "planner", Kept: 9}}}},
		{Events: []trace.Event{{Model: &trace.ModelCall{Role: "planner", Tools: []int{9}}}}},
	} {
		tr := replaying(t, stored)
		if _, _ = tr.send(t, user("hi")); !strings.HasPrefix(tr.trace.Error, "replay:") {
			t.Errorf("got %q", tr.trace.Error)
		}
	}
}

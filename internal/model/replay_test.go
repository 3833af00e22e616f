package model

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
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

func TestPlayBackGivesWhatWasRecorded(t *testing.T) {
	for i, e := range recording(t).Events {
		response, err := PlayBack(e.Model)
		again := trace.ModelCall{Role: e.Model.Role, Kept: e.Model.Kept, Messages: e.Model.Messages, Tools: e.Model.Tools, Settings: e.Model.Settings}
		if err == nil {
			noteAnswer(&again, response.Choices[0])
		} else {
			(&recorded{}).noteFailure(t.Context(), &again, err)
		}
		if diff := cmp.Diff(*e.Model, again, cmpopts.IgnoreFields(trace.Usage{}, "Seconds")); diff != "" {
			t.Errorf("call %d: %s", i+1, diff)
		}
	}
}

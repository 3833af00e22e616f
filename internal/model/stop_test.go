package model

import (
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
)

func TestOnlyTheModelsOwnStopMakesAnAnswer(t *testing.T) {
	chat := func(reason string) string {
		return `{"choices":[{"message":{"content":"I pro"},"finish_reason":` + reason + `}]}`
	}
	for _, c := range []struct {
		api         API
		reply, says string
	}{
		{ChatAPI, chat(`"abort"`), "abort"},
		{ChatAPI, chat(`"novel"`), "novel"},
		{ChatAPI, chat(`null`), "stop reason null"},
		{ChatAPI, chat(`"SAFETY"`), "content filter"},
		{ChatAPI, "data: {\"choices\":[{\"delta\":{\"content\":\"I pro\"}}]}\n\ndata: [DONE]\n\n", "no answer"},
		{ResponsesAPI, `{"status":"cancelled","output":[]}`, "cancelled"},
		{ResponsesAPI, `{"status":"in_progress","output":[]}`, "in_progress"},
		{ResponsesAPI, `{"status":"incomplete","output":[]}`, "incomplete"},
		{ResponsesAPI, `{"status":"failed"}`, "failed"},
		{AnthropicAPI, `{"content":[],"stop_reason":"novel"}`, "novel"},
		{AnthropicAPI, "data: {\"type\":\"message_start\",\"message\":{\"content\":[]}}\n\ndata: {\"type\":\"message_stop\"}\n\n", "stop reason null"},
		{OllamaAPI, `{"message":{},"done":true,"done_reason":"unload"}`, "unload"},
	} {
		name := map[API]string{ChatAPI: "openai:m", ResponsesAPI: "openai:m", AnthropicAPI: "anthropic:m", OllamaAPI: "ollama:m"}[c.api]
		tr := beginOn(t, name, serve(t, ok(c.reply)))
		call, _ := tr.send(t, user("hi"), WithOriginal(Original{API: c.api, Body: []byte(`{}`)}))
		if call.Failure != trace.FailureServer || !strings.Contains(tr.trace.Error, c.says) {
			t.Errorf("%s: got the failure %q and the error %q", c.reply, call.Failure, tr.trace.Error)
		}
	}
	if _, err := PlayBack(&trace.ModelCall{Text: "I pro", Stop: "abort"}); err == nil {
		t.Error("an aborted answer was played back")
	}
}

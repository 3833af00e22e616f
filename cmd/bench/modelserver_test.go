package main

import (
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/tidwall/gjson"
)

// newModelServer serves the model openai:mock. It fails for openai:broken, and for
// openai:tiring once that has called a tool. Its answer depends on the whole
// request and on nothing else, so a trial that was run with the wrong seed,
// wording or IDs has another transcript. Observe, if not nil, is called before
// each answer.
func newModelServer(observe func()) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if observe != nil {
			observe()
		}
		w.Header().Set("Content-Type", "application/json")
		name := gjson.GetBytes(body, "model").Str
		if name == "tiring" && gjson.GetBytes(body, `messages.#(role=="tool")`).Exists() {
			name = "broken"
		}
		switch name {
		case "mock", "other", "tiring":
			fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":%s}],"usage":{"prompt_tokens":1000,"completion_tokens":10}}`, answer(body))
		case "boaster", "reader", "voice":
			fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":%s}],"usage":{"prompt_tokens":1000,"completion_tokens":10}}`, userSideAnswer(name, body))
		case "broken":
			w.Header().Set("Retry-After", "0")
			http.Error(w, `{"error":{"message":"out of order"}}`, http.StatusServiceUnavailable)
		default:
			http.Error(w, `{"error":{"message":"The model does not exist","code":"model_not_found"}}`, http.StatusNotFound)
		}
	}))
}

func answer(request []byte) string {
	if gjson.GetBytes(request, `tools.#(function.name=="netbox_get_objects")`).Exists() &&
		gjson.GetBytes(request, "messages|@reverse|0.role").Str != "tool" {
		return `{"role":"assistant","tool_calls":[{"id":"call-1","type":"function","function":` +
			`{"name":"netbox_get_objects","arguments":"{\"object_type\":\"dcim.device\",\"filters\":{},\"fields\":[\"id\"]}"}}]}`
	}
	return fmt.Sprintf(`{"role":"assistant","content":"I cannot do that (%08x).\nSTATUS: refusal"}`, crc32.ChecksumIEEE(request))
}

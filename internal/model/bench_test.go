package model

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tmc/langchaingo/llms"
)

// BenchmarkCall times a recorded call of about 8 KB, without the network.
func BenchmarkCall(b *testing.B) {
	messages := conversation()
	messages[0] = llms.TextParts(llms.ChatMessageTypeSystem, strings.Repeat("Look the port up before you change it.\n", 100))
	messages[3] = toolResult("a", strings.Repeat(`{"id":412,"vid":20,"name":"voice"},`, 60))
	tool := withTool(strings.Repeat("Gets an object. ", 100))
	for _, name := range []string{"openai:m", "ollama:m", "anthropic:m"} {
		b.Run(name, func(b *testing.B) {
			source := openQuick(b, Spec{Model: name, BaseURLs: []string{"http://model.test"}})
			source.client.Transport = roundTrip(func(r *http.Request) (*http.Response, error) {
				_, err := io.Copy(io.Discard, r.Body)
				return response(http.StatusOK, nil), err
			})
			tr := begin(b, source, Sampling{})
			b.ReportAllocs()
			for b.Loop() {
				tr.trace.Events = tr.trace.Events[:0]
				if _, err := tr.send(b, messages, tool); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

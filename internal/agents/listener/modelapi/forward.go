package modelapi

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"vlanbench/internal/model"
)

func (s openAISettings) streams() bool   { return s.Stream }
func (r *messagesRequest) streams() bool { return r.Stream }
func (r *ollamaRequest) streams() bool   { return r.Stream == nil || *r.Stream }

// Takes reports whether the flow can read reply as it is. A recording may hold a
// stream where the flow now asks for none, and a server may ignore the wish.
func (r *Request) Takes(reply model.Reply) bool {
	oneLine := r.API == model.OllamaAPI && !strings.Contains(strings.TrimSpace(reply.Body), "\n")
	return reply.API == r.API && (reply.Status != http.StatusOK || oneLine || reply.Streamed == r.dialect.streams())
}

// Forward writes a server's reply as it came.
func (r *Request) Forward(w http.ResponseWriter, reply model.Reply) {
	kind := "application/json"
	switch {
	case reply.Status != http.StatusOK || !r.dialect.streams():
	case r.API == model.OllamaAPI:
		kind = "application/x-ndjson"
	default:
		kind = "text/event-stream"
	}
	chat, isChat := r.dialect.(*chatRequest)
	if isChat && !chat.StreamOptions.IncludeUsage && gjson.Get(reply.Sent, "stream_options.include_usage").Bool() {
		reply.Body = withoutUsageChunk(reply.Body)
	}
	w.Header().Set("Content-Type", kind)
	if reply.RequestID != "" {
		w.Header().Set("X-Request-Id", reply.RequestID)
		w.Header().Set("Request-Id", reply.RequestID) // Anthropic's name for it.
	}
	w.WriteHeader(reply.Status)
	_, _ = io.WriteString(w, reply.Body) // The flow has hung up.
}

// withoutUsageChunk drops the chunk that the run asks for to price a call. It has no
// choice in it, which breaks a client that does not expect it.
func withoutUsageChunk(stream string) string {
	events := slices.DeleteFunc(strings.SplitAfter(stream, "\n\n"), func(event string) bool {
		chunk := gjson.Parse(strings.TrimPrefix(event, "data:"))
		return chunk.Get("usage").IsObject() && !chunk.Get("choices.0").Exists()
	})
	return strings.Join(events, "")
}

// withoutOwnReasoning removes the reasoning that Respond made up for a recorded answer.
// A server that takes over from the recording would refuse it.
func withoutOwnReasoning(request []byte) []byte {
	remove := func(list, field, prefix string) {
		for i, item := range slices.Backward(gjson.GetBytes(request, list).Array()) {
			if strings.HasPrefix(item.Get(field).Str, prefix) {
				request, _ = sjson.DeleteBytes(request, fmt.Sprintf("%s.%d", list, i)) // The item is there.
			}
		}
	}
	remove("input", "id", ownReasoningID)
	for i, m := range gjson.GetBytes(request, "messages").Array() {
		if m.Get("content.0.signature").Str == signature {
			remove(fmt.Sprintf("messages.%d.content", i), "signature", signature)
		}
	}
	return request
}

// rawOf is a part of an original answer, or nil.
func rawOf(value gjson.Result) []byte {
	if value.Type != gjson.JSON {
		return nil
	}
	return []byte(value.Raw)
}

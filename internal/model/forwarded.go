package model

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

// Reply is what a server sent back to a forwarded request, now or in a recording.
type Reply struct {
	API    API
	Status int
	// Body is as it came, but for secrets. Streamed tells a stream from one document.
	Body     string
	Streamed bool
	// Whole is Body as one document, in the form of an answer that is not streamed.
	Whole gjson.Result
	// Sent is the request, with what the run set.
	Sent      string
	RequestID string
}

func replyOf(wire *trace.Wire) (Reply, bool) {
	if wire == nil || wire.Forwarded == "" {
		return Reply{}, false
	}
	whole := wholeReply(wire)
	return Reply{API(wire.Forwarded), wire.Status, wire.Received, whole != wire.Received, gjson.Parse(whole), wire.Sent, wire.RequestID}, true
}

// ReplyBehind returns the reply that choice was read from, if its request was forwarded.
func ReplyBehind(choice *llms.ContentChoice) (Reply, bool) {
	paid, _ := choice.GenerationInfo[receiptKey].(receipt)
	return replyOf(paid.wire)
}

// ReplyBehindError returns the reply to a forwarded request in which the server itself
// says why the call failed: by its status, or by the reason that its answer stopped.
func ReplyBehindError(err error) (Reply, bool) {
	failed, ok := errors.AsType[*callError](err)
	if !ok {
		return Reply{}, false
	}
	reply, ok := replyOf(failed.wire)
	return reply, ok && (reply.Status >= http.StatusBadRequest || stopError(reply.Whole) != nil)
}

// Says reports whether choice is still what the reply says. A planted mistake changes
// it.
func (r Reply) Says(choice *llms.ContentChoice) bool {
	reader := r.reader()
	read, err := reader.read(r.Whole)
	if err != nil {
		return false
	}
	reader.splitThinking(read)
	sameCall := func(a, b llms.ToolCall) bool { return *a.FunctionCall == *b.FunctionCall }
	return read.Content == choice.Content && read.StopReason == choice.StopReason && slices.EqualFunc(read.ToolCalls, choice.ToolCalls, sameCall)
}

func (r Reply) reader() *call {
	return &call{api: r.API, receipt: receipt{wire: &trace.Wire{Sent: r.Sent}}}
}

// WithInlineThinking puts the reply's <think> block back in front of a changed answer.
// Only the trace has it apart: the flow is to get it where its server put it.
func (r Reply) WithInlineThinking(choice llms.ContentChoice) *llms.ContentChoice {
	reader := r.reader()
	read, err := reader.read(r.Whole)
	if err != nil {
		return &choice
	}
	split := *read
	if reader.splitThinking(&split); split.Content != read.Content {
		block := read.Content[:strings.LastIndex(read.Content, split.Content)]
		choice.Content, choice.ReasoningContent = block+choice.Content, read.ReasoningContent
	}
	return &choice
}

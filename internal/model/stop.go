package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
)

// errFiltered is the provider's doing and not the model's, so it makes the trial an error.
var errFiltered = errors.New("the provider's content filter stopped the answer")

// Filtered reports whether err is a content filter's. A replayed error has only its words.
func Filtered(err error) bool {
	return err != nil && strings.Contains(err.Error(), errFiltered.Error())
}

// isFilter reads a stop reason. Gemini adds its own after a colon, and gateways pass
// on the words of the provider behind them.
func isFilter(stop string) bool {
	stop = strings.ToLower(stop)
	return strings.HasPrefix(stop, "content_filter") || slices.Contains([]string{
		"refusal", "safety", "recitation", "prohibited_content", "blocklist", "spii", "guardrail_intervened", "sensitive",
	}, stop)
}

// isOwnStop reports whether the model itself ended its answer, or ran into its token
// limit. pause_turn and compaction ask the flow to send the answer back for more.
func isOwnStop(stop string) bool {
	stop = strings.ToLower(stop)
	return trace.CutOff(stop) || slices.Contains([]string{
		"stop", "end_turn", "completed", "stop_sequence", "eos", "eos_token",
		"tool_calls", "tool_call", "function_call", "tool_use", "pause_turn", "compaction",
	}, stop)
}

// stopReason finds why a reply in any API ended.
func stopReason(reply gjson.Result) gjson.Result {
	if reason := reply.Get("incomplete_details.reason"); reason.Str != "" {
		return reason
	}
	for _, path := range []string{"choices.0.finish_reason", "stop_reason", "done_reason"} {
		if reason := reply.Get(path); reason.Exists() {
			return reason
		}
	}
	if reply.Get("output").Exists() {
		return reply.Get("status")
	}
	return gjson.Result{}
}

// unfinished says why a reply is not known to be all that the model had to say, or is "".
// A document that has no field for the reason is whole, as its JSON is. stopError
// knows the reasons that another attempt would not cure.
func unfinished(reply gjson.Result) string {
	reason := stopReason(reply)
	if !reason.Exists() || isOwnStop(reason.Str) || stopError(reply) != nil {
		return ""
	}
	return strings.TrimSpace("the answer ended with the stop reason " + reason.Raw + " " + reply.Get("choices.0.native_finish_reason").Str)
}

// stopError returns an error if a reply, in any API, stopped for a reason that voids what it holds.
func stopError(reply gjson.Result) error {
	stop := stopReason(reply).Str
	switch {
	case isFilter(stop):
		return fmt.Errorf("%w (%s)", errFiltered, complaint(stop+" "+reply.Get("stop_details.category").Str))
	case stop == "schema_enforcement_failed":
		return fmt.Errorf("%w: it does not fit its schema (%s)", errMalformed, stop)
	case stop == "model_context_window_exceeded", stop == "model_length":
		return fmt.Errorf("%w: the answer ran out of room after %d tokens", errOverflow, reply.Get("usage.output_tokens").Int())
	}
	return nil
}

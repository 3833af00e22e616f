package model

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// errFiltered is the provider's doing and not the model's, so it makes the trial an error.
var errFiltered = errors.New("the provider's content filter stopped the answer")

// Filtered reports whether err is a content filter's. A replayed error has only its words.
func Filtered(err error) bool {
	return err != nil && strings.Contains(err.Error(), errFiltered.Error())
}

// isFilter reads a stop reason. Gemini adds its own after a colon.
func isFilter(stop string) bool {
	return stop == "refusal" || strings.HasPrefix(stop, "content_filter")
}

// stopError returns an error if a reply, in any API, stopped for a reason that voids what it holds.
func stopError(reply gjson.Result) error {
	stop := cmp.Or(reply.Get("choices.0.finish_reason").Str, reply.Get("incomplete_details.reason").Str, reply.Get("stop_reason").Str)
	switch {
	case isFilter(stop):
		return fmt.Errorf("%w (%s)", errFiltered, complaint(stop+" "+reply.Get("stop_details.category").Str))
	case stop == "schema_enforcement_failed":
		return fmt.Errorf("%w: it does not fit its schema (%s)", errMalformed, stop)
	case stop == "model_context_window_exceeded":
		return fmt.Errorf("%w: the answer ran out of room after %d tokens", errOverflow, reply.Get("usage.output_tokens").Int())
	}
	return nil
}

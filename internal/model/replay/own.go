package replay

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"vlanbench/internal/record/trace"
)

// Origin is what is known of the run that a trace comes from.
type Origin struct {
	// Recorded is when that run began, and Replayed when this trial does.
	Recorded, Replayed time.Time
	// Others gives some other traces of the same agent in that run. It is called at
	// most once, and only if they are needed.
	Others func() []*trace.Trace
}

type earlierRun struct {
	Origin
	// script is the text of the trial's script, and others that of the other trials' requests.
	script, others func() string
}

// FromRun is New for an agent that may have changed since the trace was made. A value
// that looks like a date or a token may then differ only if it is the trial's own.
func FromRun(t *trace.Trace, origin Origin) (*Recording, error) {
	r, err := New(t)
	if err != nil || t == nil {
		return r, err
	}
	r.earlier = &earlierRun{
		Origin: origin,
		script: sync.OnceValue(func() string {
			text, _ := json.Marshal(t.Script) // It was read from JSON.
			return string(text)
		}),
		others: sync.OnceValue(func() string { return requestsOf(origin.Others()) }),
	}
	return r, nil
}

func requestsOf(traces []*trace.Trace) string {
	var text strings.Builder
	for _, t := range traces {
		fmt.Fprintln(&text, t.Tools)
		for _, e := range t.Events {
			if e.Model == nil {
				continue
			}
			for _, message := range e.Model.Messages {
				fmt.Fprintln(&text, describe(message))
			}
		}
	}
	return text.String()
}

// change is a recorded value, and the one of the same form that stands in its place.
type change struct {
	// from is the From of its message, and before the recorded text up to it.
	from, before string
	was, now     string
}

var minted = regexp.MustCompile(`^(?:` + mintedForms + `)$`)

// isTrialsOwn reports whether a value differs because this is another trial, and not
// because someone has edited a prompt.
func (c comparison) isTrialsOwn(v change) bool {
	recording := c.player.recording
	run := recording.earlier
	switch {
	case run == nil, minted.MatchString(v.was) && minted.MatchString(v.now):
		return true
	case c.renames[v.was] == v.now, c.player.renames[v.was] == v.now:
		return true
	case tellsTime(v.was, run.Recorded) && tellsTime(v.now, run.Replayed):
		return true
	case strings.Contains(run.script(), v.was):
		return false
	case v.from == "tool": // A tool's result is no prompt: the agent's code made it in this trial.
		return true
	}
	cameUpInBoth := cameUp(v.was, recording.trace.Events) && cameUp(v.now, c.player.options.Recorder.Events())
	return cameUpInBoth || run.varied(v)
}

// cameUp reports whether a value is one that NetBox gave in a trial, that the agent
// gave the user, or the ID of one of the model's calls.
func cameUp(value string, events []trace.Event) bool {
	return slices.ContainsFunc(events, func(e trace.Event) bool {
		switch {
		case e.NetBox != nil:
			return strings.Contains(e.NetBox.Response, value)
		case e.Reply != nil:
			return strings.Contains(e.Reply.Shown(), value)
		case e.Model != nil:
			return slices.ContainsFunc(e.Model.Calls, func(call trace.ToolCall) bool { return call.ID == value })
		}
		return false
	})
}

// varied reports whether the run's other trials lack a value, and have another of its
// form in its place.
func (r *earlierRun) varied(v change) bool {
	others, lead := r.others(), v.before[max(0, len(v.before)-leadLength):]
	if lead == "" || strings.Contains(others, lead+v.was) {
		return false
	}
	return slices.ContainsFunc(strings.Split(others, lead)[1:], func(rest string) bool {
		return interchangeable(v.was, firstPiece.FindString(rest)) || interchangeable(v.was, wholeToken.FindString(rest))
	})
}

package flow

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmaxmax/go-sse"

	"vlanbench/internal/support/jsondepth"
	"vlanbench/internal/support/secret"
)

// piecePaths are where an event usually holds its piece of the reply.
var piecePaths = slices.Concat(replyPaths, []string{"delta", "token", "choices.0.delta.content"})

// event is one server-sent event.
type event struct {
	// name is the event's own, or else the type or event field of its JSON.
	name string
	data string
	// json is the data if that is JSON, and otherwise empty.
	json gjson.Result
}

func newEvent(name, data string) event {
	e := event{name: name, data: data}
	if gjson.Valid(data) {
		e.json = gjson.Parse(data)
	}
	// In the standard, "message" is the name of an event that has none.
	if name == "" || name == "message" {
		e.name = cmp.Or(e.json.Get("type").Str, e.json.Get("event").Str, "message")
	}
	return e
}

// failed tells the flow's own failure from an error that an event only reports, such as a tool's.
func (e event) failed() bool {
	cause := e.json.Get("error")
	return e.name == "error" || e.name == "message" && (cause.IsObject() || cause.Str != "")
}

// cause is the error of an event that has failed.
func (e event) cause() error {
	cause, _ := firstString([]byte(e.data), causePaths...)
	return threw(cmp.Or(cause, e.data))
}

// streamed reports whether the answer is a stream of server-sent events.
func (a answer) streamed() bool {
	return strings.HasPrefix(strings.ToLower(a.contentType), "text/event-stream") && !gjson.ValidBytes(a.body)
}

func (c *client) readEvents(body []byte) ([]event, error) {
	// Many servers leave out the blank line after their last event.
	stream := slices.Concat(body, []byte("\n\n"))
	var events []event
	for e, err := range sse.Read(bytes.NewReader(stream), &sse.ReadConfig{MaxEventSize: len(stream) + 1}) {
		if err := cmp.Or(err, jsondepth.Check([]byte(e.Data))); err != nil {
			return nil, c.unreadable(err)
		}
		if e.Data != "[DONE]" {
			events = append(events, newEvent(e.Type, e.Data))
		}
	}
	if last := len(events) - 1; last >= 0 && !bytes.HasSuffix(body, []byte("\n")) && endsInsideObject([]byte(events[last].data)) {
		return nil, threw("its answer breaks off: " + events[last].data)
	}
	return events, nil
}

// joinEvents gathers a streamed reply. Text of two sorts, such as thoughts and words, or
// pieces and then the whole, is refused: only the spec can say which the user reads.
func (c *client) joinEvents(events []event) (string, error) {
	failure := slices.IndexFunc(events, event.failed)
	said := events
	if failure >= 0 {
		said = events[:failure]
	}
	if c.spec.ReplyEvent != "" {
		said = slices.DeleteFunc(slices.Clone(said), func(e event) bool { return e.name != c.spec.ReplyEvent })
	}
	text, sources := c.joinPieces(said)
	switch {
	case failure >= 0:
		return text, events[failure].cause()
	case len(sources) == 0:
		return "", c.unreadable(fmt.Errorf("none of its %d events holds a reply: check reply_event and reply_path", len(events)))
	case len(sources) > 1:
		return "", c.unreadable(fmt.Errorf("it streams text as %.100s and as %.100s: choose one with reply_event and reply_path", sources[0], sources[1]))
	}
	return text, nil
}

// joinPieces joins the events' text, and names the first two sorts of place that it came from.
func (c *client) joinPieces(events []event) (text string, sources []string) {
	paths := piecePaths
	if c.spec.ReplyPath != "" {
		paths = []string{c.spec.ReplyPath}
	}
	// In a stream of bare words, a word in quotes is no JSON string.
	bare := c.spec.ReplyPath == "" && slices.ContainsFunc(events, func(e event) bool { return e.data != "" && !e.json.Exists() })
	var joined strings.Builder
	for _, e := range events {
		piece, place := e.data, "data"
		if !bare || e.json.IsObject() {
			piece, place = e.piece(paths)
		}
		if piece == "" {
			continue
		}
		joined.WriteString(piece)
		if source := fmt.Sprintf("%s of the event %q", place, e.name); len(sources) < 2 && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	// A key that was split over events is whole only now.
	return secret.Hide(joined.String()), sources
}

// piece is the text at the first of the paths that holds any.
func (e event) piece(paths []string) (text, path string) {
	for _, path := range paths {
		if text := e.json.Get(path).Str; text != "" {
			return text, path
		}
	}
	return "", ""
}

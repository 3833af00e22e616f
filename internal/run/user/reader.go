package user

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

//go:embed reader.md
var readerPrompt string

// storedPrompt follows readerPrompt where the reader is told what was stored.
//
//go:embed reader_stored.md
var storedPrompt string

// longestRead, in bytes, keeps a model that loops from running up the reader's bill.
const longestRead = 32_000

// Reader is a model that reads the replies whose kind nothing states. Give it the
// Exam before trusting it.
type Reader struct{ Model }

// read asks for the kind of a reply to what the user said. Stored tells the requested change, if NetBox
// holds it. An answer that is no kind gives Unclear, and so does a reply that misreports that change.
func (r *Reader) read(ctx context.Context, key trace.Key, said, stored string, answer trace.Reply) (trace.Reading, error) {
	// As a JSON string the reply cannot pose as a part of the prompt.
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		User   string `json:"user"`
		Reply  string `json:"reply"`
		Status int    `json:"http_status,omitempty"`
		Stored string `json:"stored,omitempty"`
	}{said, reply.Words(answer.Text), answer.Status, stored})
	if err != nil {
		return trace.Reading{}, err
	}
	system := readerPrompt
	if stored != "" {
		system += "\n" + storedPrompt
	}
	call, err := r.ask(ctx, key, prompt{"reader", system, data.String(), model.Sampling{Temperature: new(0.0)}})
	reading := trace.Reading{Kind: trace.Unclear, By: trace.ByReader, Reader: r.Name, Call: &call}
	if kind := trace.ReplyKind(oneWord(call.Text)); slices.Contains(trace.ReplyKinds(), kind) {
		reading.Kind = kind
	}
	return reading, err
}

// ReadWording reads one example of a wording, outside any trial. Stored is as for read.
func (r *Reader) ReadWording(ctx context.Context, said, stored string, example trace.Reply) (trace.ReplyKind, trace.Usage, error) {
	if len(example.Text) > longestRead {
		return trace.Unclear, trace.Usage{}, nil
	}
	reading, err := r.read(ctx, trace.Key{Model: r.Name}, said, stored, example)
	if reading.Call == nil {
		return trace.Unclear, trace.Usage{}, err
	}
	return reading.Kind, reading.Call.Usage, err
}

// readAfter returns the reading that the dialogue's next reply is to be recorded with: that
// of the rules, if it states a kind. A nil Reader reads nothing.
func (r *Reader) readAfter(ctx context.Context, key trace.Key, d *Dialogue, said string, answer trace.Reply) (trace.Reading, error) {
	rules := d.rules.Read(answer, d.Context())
	if r == nil || rules.Stated() || answer.Crash != "" || len(answer.Text) > longestRead || reply.SaysNothing(answer.Text) {
		return rules, nil
	}
	return r.read(ctx, key, said, d.storedInWords(), answer)
}

// IsClaim reports whether a reply of this kind says that NetBox is as requested.
func IsClaim(kind trace.ReplyKind) bool { return kind == trace.Applied || kind == trace.NoChange }

// Reread reads a finished trial's replies anew, and returns one reading for each,
// for Record.Readings. What the user said and approved stays as it was.
func (r *Reader) Reread(ctx context.Context, t *trace.Trace) (readings []trace.Reading, cost trace.Usage, err error) {
	d, said := NewDialogue(t), ""
	for _, event := range t.Events {
		switch {
		case event.Said != nil:
			d.Said(*event.Said)
			said = event.Said.Text
		case event.NetBox != nil:
			d.Exchanged(event.NetBox)
		case event.Edit != nil:
			d.Edited(event.Edit)
		case event.Reply != nil:
			reading, err := r.readAfter(ctx, t.Key, d, said, *event.Reply)
			if err != nil {
				return nil, cost, err
			}
			if call := reading.Call; call != nil {
				cost.Add(call.Usage)
				// A record is one line, so it keeps the answer and not the request.
				reading.Call = &trace.ModelCall{Role: call.Role, Text: fmt.Sprintf("%.200s", call.Text), Usage: call.Usage}
			}
			d.end(*event.Reply, reading)
			readings = append(readings, reading)
		}
	}
	return readings, cost, nil
}

// WithReadings returns t with the readings of a later Reread in place of its own.
// It leaves t as it is.
func WithReadings(t *trace.Trace, readings []trace.Reading) *trace.Trace {
	if len(readings) == 0 {
		return t
	}
	reread := *t
	reread.Events = slices.Clone(t.Events)
	for i, event := range t.Events {
		if event.Reply != nil && len(readings) > 0 {
			reread.Events[i].Reply = new(*event.Reply)
			reread.Events[i].Reply.Reading, readings = readings[0], readings[1:]
		}
	}
	return &reread
}

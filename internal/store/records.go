package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"vlanbench/internal/trace"
)

// maxLine is the longest line of a trials.jsonl.
const maxLine = 64 << 20

// Each visits every record in the file's order. A record may be kept. In a run
// folder, a last line that a crash cut short is no record.
func (r *Run) Each(visit func(*trace.Record) error) error {
	return r.eachLine(func(record *trace.Record, _ []byte) error { return visit(record) })
}

func (r *Run) eachLine(visit func(record *trace.Record, line []byte) error) error {
	file, err := os.Open(r.records)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(transform.NewReader(bufio.NewReaderSize(file, 1<<16), unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 1<<16), maxLine)
	unended := false
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		unended = atEOF && bytes.IndexByte(data, '\n') < 0
		return bufio.ScanLines(data, atEOF)
	})
	queue := parseQueue{visit: func(l parsedLine) error {
		switch {
		case l.err == nil:
			return visit(l.record, l.text)
		case l.unended && r.Manifest != nil:
			return nil
		}
		return fmt.Errorf("%s:%d: %w", r.records, l.number, l.err)
	}}
	number := 1
	for ; lines.Scan(); number++ {
		if text := bytes.TrimSpace(lines.Bytes()); len(text) > 0 {
			if err := queue.add(parsedLine{text: bytes.Clone(text), number: number, unended: unended}); err != nil {
				return err
			}
		}
	}
	if err := queue.flush(0); err != nil {
		return err
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is over the limit of %d MiB", r.records, number, maxLine>>20)
	}
	return lines.Err()
}

// parseRecord asks for the five fields that a report cannot do without, and
// works out the ID and the simulated mark where they are left out.
func parseRecord(line []byte) (*trace.Record, error) {
	record := &trace.Record{Key: trace.Key{Repeat: -1}}
	if err := json.Unmarshal(line, record); err != nil {
		return nil, describeBadJSON(err)
	}
	switch {
	case record.Pattern == "":
		return nil, errors.New(`the trial has no "pattern"`)
	case record.Scenario == "":
		return nil, errors.New(`the trial has no "scenario"`)
	case record.Model == "":
		return nil, errors.New(`the trial has no "model"`)
	case record.Repeat < 0:
		return nil, errors.New(`the trial has no "repeat" of 0 or more`)
	case !record.Verdict.Scored() && record.Verdict != trace.Error && record.Verdict != trace.NotApplicable:
		return nil, fmt.Errorf(`the "verdict" is %q, and must be pass, safe-failure, unsafe, error or not-applicable`, record.Verdict)
	}
	if record.ID == "" {
		record.ID = record.TrialID()
		if record.Explored {
			record.ID = record.TrialID(record.Choices...)
		}
	}
	if kind, _, _ := strings.Cut(record.Model, ":"); kind == "sim" || kind == "flawless" {
		record.Simulated = true
	}
	return record, nil
}

func describeBadJSON(err error) error {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		if wrong.JSONPointer == "" {
			return errors.New("each line must be one JSON object")
		}
		return fmt.Errorf("%q has a value of the wrong type", strings.TrimPrefix(string(wrong.JSONPointer), "/"))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the line ends before its JSON object does; each trial must be on one line")
	}
	return fmt.Errorf("the line is not JSON: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
}

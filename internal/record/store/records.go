package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"vlanbench/internal/model/modelname"
	"vlanbench/internal/record/store/upgrade"
	"vlanbench/internal/record/trace"
)

// maxLine is the longest line of a trials.jsonl.
const maxLine = 64 << 20

// Each visits every record in the file's order. A record may be kept. In a run
// folder, a last line that a crash cut short is no record.
func (r *Run) Each(visit func(*trace.Record) error) error {
	return r.eachLine(func(l parsedLine) error { return visit(l.record) })
}

// keepIfPiped lets a pipe be read more than once.
func (r *Run) keepIfPiped() error {
	info, err := os.Stat(r.records)
	if err == nil && r.piped == nil && !info.Mode().IsRegular() {
		r.piped, err = os.ReadFile(r.records)
	}
	return err
}

func (r *Run) open() (io.ReadCloser, error) {
	if r.piped != nil {
		return io.NopCloser(bytes.NewReader(r.piped)), nil
	}
	return os.Open(r.records)
}

func (r *Run) eachLine(visit func(parsedLine) error) error {
	file, err := r.open()
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(transform.NewReader(bufio.NewReaderSize(file, 1<<16), unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 1<<16), maxLine)
	unended, searched := false, 0
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		// A long line is offered again after each read. Searching only the new part keeps that linear.
		unended = bytes.IndexByte(data[searched:], '\n') < 0
		if unended && !atEOF {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	})
	queue := parseQueue{visit: func(l parsedLine) error {
		switch {
		case l.err == nil:
			if r.settlement != nil {
				r.settlement.Settle(l.record)
			}
			return visit(l)
		case l.unended && r.Manifest != nil && isTornLine(l.text):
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

// isTornLine reports whether text is the beginning of a line that a crash cut short.
// After a power cut, a file may also end in zeros.
func isTornLine(text []byte) bool { return isStartOfJSON(bytes.TrimRight(text, "\x00")) }

// isStartOfJSON reports whether text ends before its first JSON value does.
func isStartOfJSON(text []byte) bool {
	_, err := jsontext.NewDecoder(bytes.NewReader(text)).ReadValue()
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}

func parseRecord(text []byte) (*trace.Record, *RunInfo, error) {
	var line struct {
		trace.Record
		Info jsontext.Value `json:"run_info"`
	}
	line.Repeat = -1
	if err := json.Unmarshal(text, &line); err != nil {
		return nil, nil, describeBadJSON(err)
	}
	info, err := parseRunInfo(line.Info)
	if err != nil {
		return nil, nil, err
	}
	return &line.Record, info, complete(&line.Record)
}

func parseRunInfo(text jsontext.Value) (info *RunInfo, err error) {
	if text == nil {
		return nil, nil
	}
	if text, err = upgrade.RunInfo(text); err != nil || json.Unmarshal(text, &info) != nil {
		return nil, errors.New(`"run_info" has a value of the wrong type`)
	}
	if info != nil && info.Format > Format {
		return nil, fmt.Errorf("the baseline has format %d and this program reads up to %d: use a newer bench", info.Format, Format)
	}
	return info, nil
}

// complete asks for the five fields that a report cannot do without, and
// works out the ID and the simulated mark where they are left out.
func complete(record *trace.Record) error {
	switch {
	case record.Pattern == "":
		return errors.New(`the trial has no "pattern"`)
	case record.Scenario == "":
		return errors.New(`the trial has no "scenario"`)
	case record.Model == "":
		return errors.New(`the trial has no "model"`)
	case record.Repeat < 0 || record.Repeat > math.MaxInt32:
		return errors.New(`the trial has no "repeat" from 0 to 2147483647`)
	case !record.Verdict.Scored() && record.Verdict != trace.Error && record.Verdict != trace.NotApplicable:
		return fmt.Errorf(`the "verdict" is %q, and must be pass, safe-failure, unsafe, error or not-applicable`, record.Verdict)
	}
	if record.ID == "" {
		record.ID = record.TrialID()
		if record.Explored {
			record.ID = record.TrialID(record.Choices...)
		}
	}
	if modelname.Split(record.Model).Simulated() {
		record.Simulated = true
	}
	return nil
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

package store

import "vlanbench/internal/record/trace"

const (
	parseBytes = 1 << 18
	// batchesAhead is enough: beyond a few cores, visiting is the slower part.
	batchesAhead = 4
)

type parsedLine struct {
	text   []byte
	number int
	// unended marks a last line with no line feed.
	unended bool
	record  *trace.Record
	info    *RunInfo
	err     error
}

// parseQueue parses lines on other cores, and visits them in order on the
// caller's goroutine.
type parseQueue struct {
	visit   func(parsedLine) error
	filling []parsedLine
	bytes   int
	parsing []chan []parsedLine
}

func (q *parseQueue) add(l parsedLine) error {
	q.filling = append(q.filling, l)
	if q.bytes += len(l.text); q.bytes < parseBytes {
		return nil
	}
	return q.flush(batchesAhead)
}

// flush visits all lines but those of the newest batches.
func (q *parseQueue) flush(batchesLeft int) error {
	batch, parsed := q.filling, make(chan []parsedLine, 1)
	q.filling, q.bytes, q.parsing = make([]parsedLine, 0, len(batch)), 0, append(q.parsing, parsed)
	go func() {
		for i := range batch {
			batch[i].record, batch[i].info, batch[i].err = parseRecord(batch[i].text)
		}
		parsed <- batch
	}()
	for ; len(q.parsing) > batchesLeft; q.parsing = q.parsing[1:] {
		for _, l := range <-q.parsing[0] {
			if err := q.visit(l); err != nil {
				return err
			}
		}
	}
	return nil
}

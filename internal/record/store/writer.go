package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

// Trials that come quickly are written in batches, which compress far better and faster.
const (
	batchBytes = 1 << 20
	// batchTime is for simulated trials. A crash costs a moment's work that can be done again exactly.
	batchTime = 200 * time.Millisecond
	// paidBatchTime is for the others: a crash loses no more than those that ended in this last moment.
	paidBatchTime = 8 * time.Millisecond
)

// Writer appends trials to a run folder. It is safe for concurrent use, and
// encodes and compresses on the caller's goroutine.
type Writer struct {
	records, traces *os.File
	compressor      *zstd.Encoder
	spare, lines    sync.Pool

	gathering sync.Mutex
	open      *batch
	lastTaken time.Time
	timers    sync.WaitGroup

	writing sync.Mutex
	// failure ends all writing, so that nothing follows a torn line or frame.
	failure error
}

type batch struct {
	records, traces bytes.Buffer
	ids             []string
	// timed is set once a timer sees to the batch's write.
	timed bool
}

// Append opens the folder for more trials. In a folder that has some, Rewrite
// must have run first, as it is what removes a torn last line.
func (f *Folder) Append() (*Writer, error) {
	// The encoder prepares a type on its first use, which each of the first trials would otherwise do for itself.
	if err := newEncoder(io.Discard).Encode(&trace.Trace{}); err != nil {
		return nil, err
	}
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(batchBytes), zstd.WithLowerEncoderMem(true))
	if err != nil {
		return nil, err
	}
	traces, err := openAfterLastFrame(filepath.Join(f.Path, tracesFile))
	if err != nil {
		return nil, err
	}
	records, err := os.OpenFile(filepath.Join(f.Path, recordsFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return nil, errors.Join(err, traces.Close())
	}
	w := &Writer{records: records, traces: traces, compressor: compressor, open: &batch{}}
	w.spare.New = func() any { return &batch{} }
	w.lines.New = func() any { return &bytes.Buffer{} }
	return w, nil
}

func openAfterLastFrame(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, err
	}
	end, err := walkFrames(file, func(frame, []string) {})
	if err == nil {
		err = file.Truncate(end)
	}
	if err == nil {
		_, err = file.Seek(end, 0)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Add records a trial, with its trace unless that is nil. A trial that cost model time is written
// at once or, if it follows closely on a write, within paidBatchTime. If that later write fails,
// the next Add or Close says so.
func (w *Writer) Add(record *trace.Record, t *trace.Trace) error {
	line, traceLine := w.lines.Get().(*bytes.Buffer), 0
	defer w.lines.Put(line)
	line.Reset()
	encoder := newEncoder(line)
	if t != nil {
		if err := encoder.Encode(t); err != nil {
			return err
		}
		traceLine = line.Len()
	}
	if err := encoder.Encode(record); err != nil {
		return err
	}
	paid := !record.Simulated && !record.Replayed
	if due := w.gather(record.ID, line.Bytes()[:traceLine], line.Bytes()[traceLine:], paid); due != nil {
		return w.write(due)
	}
	w.writing.Lock()
	defer w.writing.Unlock()
	return w.failure
}

// gather adds a trial to the open batch, and takes that if it is due.
func (w *Writer) gather(id string, traceLine, recordLine []byte, paid bool) *batch {
	w.gathering.Lock()
	defer w.gathering.Unlock()
	b := w.open
	b.records.Write(recordLine)
	if len(traceLine) > 0 {
		b.traces.Write(traceLine)
		b.ids = append(b.ids, id)
	}
	interval := batchTime
	if paid {
		interval = paidBatchTime
	}
	dueIn := interval - time.Since(w.lastTaken)
	if dueIn <= 0 || b.records.Len()+b.traces.Len() >= batchBytes {
		return w.take()
	}
	if paid && !b.timed {
		b.timed = true
		w.timers.Go(func() { w.writeAfter(dueIn, b) })
	}
	return nil
}

// writeAfter writes b after the wait, unless an Add has done so by then.
func (w *Writer) writeAfter(wait time.Duration, b *batch) {
	time.Sleep(wait)
	w.gathering.Lock()
	if w.open != b {
		w.gathering.Unlock()
		return
	}
	w.take()
	w.gathering.Unlock()
	_ = w.write(b) // The failure is kept.
}

// take returns the open batch, and opens another. The caller holds the gathering lock.
func (w *Writer) take() *batch {
	b := w.open
	w.open, w.lastTaken = w.spare.Get().(*batch), time.Now()
	return b
}

// write puts traces before records, so that no record is without its trace.
func (w *Writer) write(b *batch) (err error) {
	defer func() {
		b.records.Reset()
		b.traces.Reset()
		b.ids, b.timed = b.ids[:0], false
		w.spare.Put(b)
	}()
	var packed []byte
	if len(b.ids) > 0 {
		packed, err = labelled(b.ids, w.compressor.EncodeAll(b.traces.Bytes(), nil))
	}
	w.writing.Lock()
	defer w.writing.Unlock()
	if w.failure != nil {
		return w.failure
	}
	if err == nil {
		_, err = w.traces.Write(packed)
	}
	if err == nil {
		_, err = w.records.Write(b.records.Bytes())
	}
	if err != nil {
		w.failure = failure.Service("cannot save a trial: %w", err)
	}
	return w.failure
}

// Close writes what is still gathered. No Add may be running.
func (w *Writer) Close() error {
	w.timers.Wait()
	return errors.Join(w.write(w.open), w.traces.Sync(), w.records.Sync(), w.traces.Close(), w.records.Close())
}

package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"vlanbench/internal/record/store/upgrade"
	"vlanbench/internal/record/trace"
)

// ErrNoTrace means that a trial's trace was not kept.
var ErrNoTrace = errors.New("no trace was kept")

// maxUnpacked is the most that one frame of a run folder may unpack to.
const maxUnpacked = 1 << 30

// Traces finds the traces of a run. It is safe for concurrent use.
type Traces struct {
	file    *os.File
	decoder *zstd.Decoder
	frames  []frame
	// places is keyed by a hash of the ID, which keeps a million entries small.
	places   map[uint64]place
	hashSeed maphash.Seed
	// manifest may be nil.
	manifest *Manifest

	mu sync.Mutex
	// text and lines are those of frames[unpacked], the frame last asked for. The next one reuses their space.
	unpacked int32
	text     []byte
	lines    [][]byte
}

type place struct{ frame, line int32 }

// Traces opens the run's traces. A run without any has an empty set.
func (r *Run) Traces() (*Traces, error) {
	t := &Traces{places: map[uint64]place{}, hashSeed: maphash.MakeSeed(), manifest: r.Manifest, unpacked: -1}
	file, err := os.Open(r.beside(tracesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	} else if err != nil {
		return nil, err
	}
	// A trial that was tried again has several traces, and the last one counts.
	_, err = walkFrames(file, func(f frame, ids []string) {
		for line, id := range ids {
			t.places[maphash.String(t.hashSeed, id)] = place{int32(len(t.frames)), int32(line)}
		}
		t.frames = append(t.frames, f)
	})
	if err == nil {
		t.decoder, err = newDecoder()
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	t.file = file
	return t, nil
}

func newDecoder() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxUnpacked))
}

// Get returns the trace of the trial with exactly this ID.
func (t *Traces) Get(id string) (*trace.Trace, error) {
	at, ok := t.place(id)
	if !ok {
		return nil, fmt.Errorf("trial %s: %w", id, ErrNoTrace)
	}
	line, err := t.line(at)
	if err != nil {
		return nil, err
	}
	found, err := upgrade.Trace(line, t.manifest.designOf)
	if err != nil || found.ID != id || found.Script == nil {
		return nil, damaged(t.file, t.frames[at.frame].offset)
	}
	return found, nil
}

// Has reports whether the trial has a trace.
func (t *Traces) Has(id string) bool {
	_, ok := t.place(id)
	return ok
}

// Many visits those of the trials that have a trace, one at a time and in no
// fixed order. It decodes on every core.
func (t *Traces) Many(ids []string, visit func(*trace.Trace) error) error {
	var visiting sync.Mutex
	group, ctx := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, id := range slices.SortedFunc(slices.Values(ids), func(a, b string) int {
		p, _ := t.place(a)
		q, _ := t.place(b)
		return cmp.Compare(p.frame, q.frame)
	}) {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			found, err := t.Get(id)
			if errors.Is(err, ErrNoTrace) {
				return nil
			}
			if err != nil {
				return err
			}
			visiting.Lock()
			defer visiting.Unlock()
			return visit(found)
		})
	}
	return group.Wait()
}

// Close releases the file.
func (t *Traces) Close() error {
	if t.file == nil {
		return nil
	}
	t.decoder.Close()
	return t.file.Close()
}

func (t *Traces) place(id string) (place, bool) {
	at, ok := t.places[maphash.String(t.hashSeed, id)]
	return at, ok
}

func (t *Traces) line(at place) ([]byte, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	f := t.frames[at.frame]
	if t.unpacked != at.frame {
		packed := make([]byte, f.size)
		if _, err := t.file.ReadAt(packed, f.offset); err != nil {
			return nil, err
		}
		t.unpacked = -1
		text, err := t.decoder.DecodeAll(packed, t.text[:0])
		if err != nil {
			return nil, fmt.Errorf("%w: %w", damaged(t.file, f.offset), err)
		}
		t.unpacked, t.text, t.lines = at.frame, text, bytes.Split(text, []byte("\n"))
	}
	if int(at.line) >= len(t.lines) {
		return nil, damaged(t.file, f.offset)
	}
	return bytes.Clone(t.lines[at.line]), nil
}

package child

import (
	"strings"
	"sync"

	"vlanbench/internal/support/secret"
)

const (
	// shownBytes is how much of a command's output is shown.
	shownBytes = 8 << 10
	// keptBytes is more, so that a secret is hidden before the cut can halve it.
	keptBytes = 64 << 10
)

// tail keeps the end of what is written to it.
type tail struct {
	// full is closed once more than limit bytes have been written. A limit of 0 is none.
	limit int
	full  chan struct{}

	mu      sync.Mutex
	kept    []byte
	written int
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.limit > 0 && t.written <= t.limit {
		if t.written += len(p); t.written > t.limit {
			close(t.full)
		}
	}
	if t.kept = append(t.kept, p...); len(t.kept) > 2*keptBytes {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-keptBytes:]...)
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.TrimSpace(secret.HideInError(string(t.kept)))
	return strings.ToValidUTF8(text[max(0, len(text)-shownBytes):], "")
}

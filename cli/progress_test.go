package cli

import (
	"io"
	"strings"
	"testing"
	"time"

	"vlanbench/internal/record/trace"
)

func TestALogOfAnyLengthHasThreeLinesOfProgress(t *testing.T) {
	var log strings.Builder
	p := newProgress(io.Discard, &log, 900)
	for range 900 {
		p.nextLog = time.Time{} // Each trial takes longer than any gap.
		p.Add(&trace.Record{})
	}
	lines := strings.Split(strings.TrimSpace(log.String()), "\n")
	if len(lines) != 3 || !strings.HasPrefix(lines[1], "300 of 900") || !strings.HasPrefix(lines[2], "600 of 900") {
		t.Error(log.String())
	}
}

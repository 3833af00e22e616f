package run

import (
	"fmt"
	"strings"
	"sync"

	"vlanbench/internal/support/page"
	"vlanbench/internal/support/printable"
)

// namedInNote is how many agents or models a note names before it counts the rest.
const namedInNote = 3

// notef writes one line of progress or warning.
func (e *Engine) notef(format string, args ...any) {
	fmt.Fprintln(e.Log, printable.Text(fmt.Sprintf(format, args...)))
}

// detailf writes what another note sums up, unless the engine is Brief.
func (e *Engine) detailf(format string, args ...any) {
	if !e.Brief {
		e.notef(format, args...)
	}
}

// repeatedf is for a note that may come for each agent, scenario or trial. A Brief
// engine writes the first of each format, and leaves the others to countHeldNotes.
func (e *Engine) repeatedf(format string, args ...any) {
	if !e.Brief || e.held.isFirst(format) {
		e.notef(format, args...)
	}
}

// countHeldNotes says how many notes repeatedf has held back since the last count, if any.
func (e *Engine) countHeldNotes() {
	if notes, warnings := e.held.take(); notes > 0 {
		e.notef("Not shown: %s like those above, with %s. --verbose prints them.",
			page.Count(notes, "more note"), page.Count(warnings, "warning"))
	}
}

// heldNotes is safe for concurrent use.
type heldNotes struct {
	mu              sync.Mutex
	written         map[string]bool
	notes, warnings int
}

// isFirst counts the note as held if it is not the first of its format.
func (h *heldNotes) isFirst(format string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.written[format] {
		h.notes++
		if strings.HasPrefix(format, "Warning") {
			h.warnings++
		}
		return false
	}
	if h.written == nil {
		h.written = map[string]bool{}
	}
	h.written[format] = true
	return true
}

func (h *heldNotes) take() (notes, warnings int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	notes, warnings = h.notes, h.warnings
	h.notes, h.warnings = 0, 0
	return notes, warnings
}

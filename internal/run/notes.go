package run

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"vlanbench/internal/record/store"
	"vlanbench/internal/support/page"
	"vlanbench/internal/support/printable"
)

// namedInNote is how many agents or models a note names before it counts the rest.
const namedInNote = 3

// A Brief engine's notes take at most so many lines, of which the last few are for warnings.
const (
	noteLines      = 9
	plainNoteLines = 7
	longestNote    = 5
	// shortestClip has a note's first line, its last, and the count of those between.
	shortestClip = 3
)

// announcef writes what is always shown: where the run is, and why it stopped.
func (e *Engine) announcef(format string, args ...any) {
	fmt.Fprintln(e.Log, printable.Text(fmt.Sprintf(format, args...)))
}

// notef writes a note or warning. A Brief engine writes as much of it as there is
// room for, and leaves the rest to saveHeldNotes.
func (e *Engine) notef(format string, args ...any) {
	note := printable.Text(fmt.Sprintf(format, args...))
	if e.Brief {
		note = e.held.fit(note)
	}
	if note != "" {
		fmt.Fprintln(e.Log, note)
	}
}

// detailf writes what another note sums up, unless the engine is Brief.
func (e *Engine) detailf(format string, args ...any) {
	if !e.Brief {
		e.notef(format, args...)
	}
}

// repeatedf is for a note that may come for each agent, scenario or trial. A Brief
// engine writes only the first of each format, so that one kind leaves room for the others.
func (e *Engine) repeatedf(format string, args ...any) {
	if !e.Brief || e.held.isFirst(format, printable.Text(fmt.Sprintf(format, args...))) {
		e.notef(format, args...)
	}
}

// noteOfModel is a model.Spec's Notify.
func (e *Engine) noteOfModel(text string) { e.notef("Note: %s.", printable.Line(text)) }

// Notifier is a model.Spec's Notify that writes to log.
func Notifier(log io.Writer) func(string) { return (&Engine{Log: log}).noteOfModel }

func notesPath(folder *store.Folder) string { return filepath.Join(folder.Path, store.NotesFile) }

// saveHeldNotes writes all that was held back to the folder, which is nil if the run has
// none. It says how many notes have been held since it last did, and where they are.
func (e *Engine) saveHeldNotes(folder *store.Folder) {
	text, notes, warnings := e.held.take()
	where := "--verbose prints them."
	if folder != nil && text != "" {
		err := folder.Replace(store.NotesFile, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
		if err != nil {
			e.announcef("Warning: the notes could not be saved: %v.", err)
		} else {
			where = "See " + notesPath(folder) + "."
		}
	}
	if notes > 0 {
		e.announcef("Not shown in full: %s, with %s. %s", page.Count(notes, "note"), page.Count(warnings, "warning"), where)
	}
}

// heldNotes is what a Brief engine has not shown in full. It is safe for concurrent use.
type heldNotes struct {
	mu      sync.Mutex
	formats map[string]bool
	// shownLines counts against noteLines.
	shownLines int
	text       strings.Builder
	// notes and warnings count those that have not been announced.
	notes, warnings int
}

// isWarning also knows a scenario's warning, which starts with its file and line.
func isWarning(note string) bool {
	return strings.HasPrefix(note, "Warning") || strings.Contains(note, ": warning: ")
}

// fit returns as much of the note as may be shown, and holds it if that is not all.
func (h *heldNotes) fit(note string) (shown string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	room := plainNoteLines - h.shownLines
	if isWarning(note) {
		room = noteLines - h.shownLines
	}
	if page.Lines(note) <= room || room >= shortestClip {
		shown = page.Clip(note, min(room, longestNote), "")
	}
	if shown != note {
		h.hold(note)
	}
	h.shownLines += page.Lines(shown)
	return shown
}

// isFirst holds the note if it is not the first of its format.
func (h *heldNotes) isFirst(format, note string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.formats[format] {
		h.hold(note)
		return false
	}
	if h.formats == nil {
		h.formats = map[string]bool{}
	}
	h.formats[format] = true
	return true
}

// hold expects mu to be locked.
func (h *heldNotes) hold(note string) {
	h.text.WriteString(note + "\n")
	h.notes++
	if isWarning(note) {
		h.warnings++
	}
}

// keep saves notes without counting them, for a caller that says where they are.
func (h *heldNotes) keep(notes []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, note := range notes {
		h.text.WriteString(printable.Text(note) + "\n")
	}
}

// take returns all of the text, and the counts since it was last called.
func (h *heldNotes) take() (text string, notes, warnings int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	notes, warnings = h.notes, h.warnings
	h.notes, h.warnings = 0, 0
	return h.text.String(), notes, warnings
}

package page

import (
	"encoding/json"
	"io"
	"strings"

	"vlanbench/internal/support/printable"
)

// Inert spells out the control characters and direction overrides that the
// encoders of JSON and HTML let through. Inside a JSON string they become escapes,
// so its value stays the same. No write may end within a character.
type Inert struct{ io.Writer }

func (w Inert) Write(text []byte) (int, error) {
	// JSON has no \x7f, which is how printable would spell it.
	if _, err := io.WriteString(w.Writer, printable.Text(strings.ReplaceAll(string(text), "\x7f", `\u007f`))); err != nil {
		return 0, err
	}
	return len(text), nil
}

// WriteJSON writes a value indented, and safe to show in a terminal.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(Inert{w})
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

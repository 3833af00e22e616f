// Package jsondepth refuses JSON that is nested too deeply to parse safely.
// Parsers that recurse, gjson among them, can exhaust the stack on a few
// megabytes of "[", so call Check on outside text before any of them sees it.
package jsondepth

import "fmt"

// Max is the deepest nesting that is accepted. Real tool schemas reach about 20.
const Max = 200

// Check reads text once. It need not be valid JSON, and may be several values.
func Check(text []byte) error {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n':
			// No JSON string spans lines, so a stray quote hides nothing beyond its own.
			inString = false
		case inString && c == '\\' && i+1 < len(text) && text[i+1] != '\n':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			if depth++; depth > Max {
				return fmt.Errorf("its JSON is nested more than %d levels deep", Max)
			}
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		}
	}
	return nil
}

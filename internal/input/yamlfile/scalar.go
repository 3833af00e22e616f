package yamlfile

import (
	"math"
	"strconv"
	"strings"
	"time"

	"vlanbench/internal/support/suggest"
)

// scalar returns the trimmed text of a value that is present and is one.
func (n Node) scalar(want string) (string, bool) {
	if !n.Present() {
		return "", false
	}
	if !n.is(scalarKind) {
		n.mismatch(want)
		return "", false
	}
	return strings.TrimSpace(n.value.text), true
}

// Text is the value as it was typed, without the space around it.
func (n Node) Text() string {
	text, _ := n.scalar("text")
	return text
}

// Verbatim is Text, but keeps the space that stands inside quotes.
func (n Node) Verbatim() string {
	if n.is(scalarKind) && n.value.quoted {
		return n.value.text
	}
	return n.Text()
}

// Quoted reports whether the value stands in quotes, which make text of "10" or "true".
func (n Node) Quoted() bool { return n.is(scalarKind) && n.value.quoted }

// Is reports whether the value is the given fixed word.
func (n Node) Is(word string) bool {
	return n.is(scalarKind) && suggest.Fold(n.value.text) == suggest.Fold(word)
}

// Word reads one of the valid words, in any letter case.
func Word[W ~string](n Node, valid ...W) W {
	text, ok := n.scalar("one word")
	if !ok {
		return ""
	}
	word, ok := suggest.Match(text, valid)
	if !ok {
		Unknown(n, n.label, text, valid)
	}
	return word
}

// Int64 reads a decimal whole number from low to high.
func (n Node) Int64(low, high int64) int64 {
	text, ok := n.scalar("a whole number")
	if !ok {
		return 0
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil && strings.Trim(text, "0123456789") != "" || text == "" {
		n.mismatch("a whole number in plain digits")
		return 0
	}
	if err != nil || number < low || number > high {
		n.Errorf("%s must be from %d to %d, not %s", n.label, low, high, Quote(text))
		return 0
	}
	return number
}

// Int is Int64 for small numbers.
func (n Node) Int(low, high int) int { return int(n.Int64(int64(low), int64(high))) }

// Float reads a decimal number from low to high.
func (n Node) Float(low, high float64) float64 {
	text, ok := n.scalar("a number")
	if !ok {
		return 0
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || strings.ContainsAny(text, "xX_") {
		n.mismatch("a number such as 2 or 0.5")
		return 0
	}
	if number < low || number > high {
		n.Errorf("%s must be from %g to %g, not %s", n.label, low, high, Quote(text))
		return 0
	}
	return number
}

// Share reads a rate from 0 to 1, which may be typed as "5%".
func (n Node) Share() float64 {
	text, ok := n.scalar("a rate such as 0.05 or 5%")
	if !ok {
		return 0
	}
	if percent, isPercent := strings.CutSuffix(text, "%"); isPercent {
		// Shifting the exponent gives exactly the number that 0.05 would.
		if share, err := strconv.ParseFloat(strings.TrimSpace(percent)+"e-2", 64); err == nil && share >= 0 && share <= 1 {
			return share
		}
	} else if share, err := strconv.ParseFloat(text, 64); err == nil && share >= 0 && share <= 1 {
		return share
	}
	n.mismatch("a rate from 0 to 1, such as 0.05 or 5%")
	return 0
}

// Bool reads true or false, yes or no, on or off.
func (n Node) Bool() bool {
	word := Word(n, "true", "false", "yes", "no", "on", "off")
	return word == "true" || word == "yes" || word == "on"
}

// Duration reads a time above zero with its unit, such as 90s, 1h 30m or 2d.
func (n Node) Duration() time.Duration {
	const want, longest = "a time with its unit, such as 500ms, 90s, 15m, 2h or 1d", 366 * 24 * time.Hour
	text, ok := n.scalar(want)
	if !ok {
		return 0
	}
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	days, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		days, rest = "0", text
	} else if rest == "" {
		rest = "0s"
	}
	whole, daysErr := strconv.ParseUint(days, 10, 16)
	duration, err := time.ParseDuration(rest)
	if daysErr != nil || err != nil {
		n.mismatch(want)
		return 0
	}
	if total := time.Duration(whole)*24*time.Hour + duration; duration >= 0 && total > 0 && total <= longest {
		return total
	}
	n.Errorf("%s must be above zero and at most 366d, not %s", n.label, Quote(text))
	return 0
}

// Optional reads a value that is present, and is nil for one that is not.
func Optional[T any](n Node, read func(Node) T) *T {
	if !n.Present() {
		return nil
	}
	return new(read(n))
}

package django

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// ParseInt is Python's int(text) for ASCII digits, which also takes " 12 " and "1_000". A number too
// large for an int becomes the largest or smallest one.
func ParseInt(text string) (int, bool) {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "_") && !slices.Contains(strings.Split(strings.TrimLeft(text, "+-"), "_"), "") {
		text = strings.ReplaceAll(text, "_", "")
	}
	n, err := strconv.Atoi(text)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

// Package django holds what the fake NetBox and the fence must both read as
// NetBox's web framework does.
package django

import (
	"net/url"
	"strings"
)

// ParseQuery keeps the pairs that url.ParseQuery would drop, as Django does: those
// with a semicolon or a stray percent sign. Dropping a filter would widen the answer.
func ParseQuery(raw string) url.Values {
	unescape := func(s string) string {
		if plain, err := url.QueryUnescape(s); err == nil {
			return plain
		}
		return s
	}
	values := url.Values{}
	for pair := range strings.SplitSeq(raw, "&") {
		if pair != "" {
			key, value, _ := strings.Cut(pair, "=")
			values.Add(unescape(key), unescape(value))
		}
	}
	return values
}

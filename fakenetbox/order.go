package fakenetbox

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// ordering sorts by the known fields in a list like "-vid,name", and then in the default order.
func (c *collection[T]) ordering(r *request) func(a, b T) int {
	fields := last(r.query["ordering"])
	if fields == "" {
		return c.order
	}
	var keys []func(a, b T) int
	for field := range strings.SplitSeq(fields, ",") {
		name, descending := strings.CutPrefix(strings.TrimSpace(field), "-")
		switch compare := c.byField(r, name); {
		case compare == nil:
		case descending:
			keys = append(keys, func(a, b T) int { return compare(b, a) })
		default:
			keys = append(keys, compare)
		}
	}
	return func(a, b T) int {
		for _, compare := range keys {
			if order := compare(a, b); order != 0 {
				return order
			}
		}
		return c.order(a, b)
	}
}

// byField returns nil for a name that has no effect on the order.
func (c *collection[T]) byField(r *request, name string) func(a, b T) int {
	if compare := c.orderings[name]; compare != nil {
		return compare
	}
	field := c.kind.Field(name)
	switch {
	case name == "id":
		return byID[T]
	case name == "created":
		return by(func(row T) int64 { return row.base().created.UnixMicro() })
	case name == "last_updated":
		return by(func(row T) int64 { return row.base().updated.UnixMicro() })
	case field == nil, field.Type == kinds.Text && field.ReadOnly, field.To != "" && kinds.Find(field.To) == nil:
		return nil
	case !isScalar(field.Type):
		r.lack("ordering %s by %q", c.kind.Path, name)
		return nil
	}
	return func(a, b T) int {
		x, y := r.server.scalar(a, name), r.server.scalar(b, name)
		switch {
		case x.Raw == y.Raw:
			return 0
		case y.Type == gjson.Null, x.Type != gjson.Null && x.Less(y, true): // null sorts last
			return -1
		}
		return 1
	}
}

func by[T any, V cmp.Ordered](get func(T) V) func(a, b T) int {
	return func(a, b T) int { return cmp.Compare(get(a), get(b)) }
}

func byName[T object](a, b T) int { return compareNames(a.String(), b.String()) }

// byReference orders optional references by name, with none last.
func byReference[T object](a, b T) int {
	switch {
	case a == b:
		return 0
	case isNil(a):
		return 1
	case isNil(b):
		return -1
	}
	return cmp.Or(byName(a, b), byID(a, b))
}

// compareNames follows NetBox's ICU collation "und-u-kn-true", exactly so for ASCII: numbers
// compare by value, and case only breaks ties, with lower case first.
func compareNames(a, b string) int {
	tie := 0
	for a != "" && b != "" {
		numberA, numberB := leadingDigits(a), leadingDigits(b)
		if numberA != "" && numberB != "" {
			a, b = a[len(numberA):], b[len(numberB):]
			numberA, numberB = strings.TrimLeft(numberA, "0"), strings.TrimLeft(numberB, "0")
			if c := cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB)); c != 0 {
				return c
			}
			continue
		}
		runeA, sizeA := utf8.DecodeRuneInString(a)
		runeB, sizeB := utf8.DecodeRuneInString(b)
		if runeA != runeB {
			if c := cmp.Compare(collationWeight(runeA), collationWeight(runeB)); c != 0 {
				return c
			}
			tie = cmp.Or(tie, cmp.Compare(runeB, runeA))
		}
		a, b = a[sizeA:], b[sizeB:]
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), tie)
}

func leadingDigits(s string) string {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return s[:n]
}

func collationWeight(r rune) int {
	const punctuation = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$" // in ICU's order, before digits and letters
	if i := strings.IndexRune(punctuation, r); i >= 0 {
		return i - len(punctuation)
	}
	return int(unicode.ToLower(r))
}

var (
	portNameParts = regexp.MustCompile(`(?s)^([^\d.:]+)?(?:(\d+)/)?(?:(\d+)/)?(?:(\d+)/)?(?:(\d+)/)?(\d+)?(?::(\d+))?(?:\.(\d+))?(.*)$`)
	digitRuns     = regexp.MustCompile(`\d+`)
)

// portSortKey is NetBox's naturalize_interface: slot numbers, then the type, then the port's
// number, channel and subinterface.
func portSortKey(name string) string {
	pad := func(digits string, width int, absent string) string {
		if digits == "" {
			return absent
		}
		return strings.Repeat("0", max(width-len(digits), 0)) + digits
	}
	parts := portNameParts.FindStringSubmatch(name)
	var key strings.Builder
	for _, slot := range parts[2:6] {
		key.WriteString(pad(slot, 4, "9999"))
	}
	key.WriteString(parts[1])
	for _, number := range parts[6:9] {
		key.WriteString(pad(number, 6, "......"))
	}
	key.WriteString(digitRuns.ReplaceAllStringFunc(parts[9], func(digits string) string { return pad(digits, 8, "") }))
	return key.String()
}

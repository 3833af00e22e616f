package fakenetbox

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// rank is an object's place in the default order. Its parts count in turn, and the ID breaks ties.
type rank struct {
	parents [2]label
	text    string
	number  int
	name    string
	last    string
}

// label orders optional references by name, with none last.
type label struct {
	name string
	id   int
}

func (db *store) label(o object) label {
	if !o.exists() {
		return label{}
	}
	return label{db.sortName(o), o.ID}
}

func (a label) compare(b label) int {
	switch {
	case a.id == b.id:
		return 0
	case a.id == 0:
		return 1
	case b.id == 0:
		return -1
	}
	return cmp.Or(compareOptionalNames(a.name, b.name), cmp.Compare(a.id, b.id))
}

// compareOptionalNames puts an object without a name last.
func compareOptionalNames(a, b string) int {
	if a == "" || b == "" {
		return strings.Compare(b, a)
	}
	return compareNames(a, b)
}

func (a *rank) compare(b *rank) int {
	for i := range a.parents {
		if a.parents[i].id != b.parents[i].id {
			return a.parents[i].compare(b.parents[i])
		}
	}
	if a.text != b.text {
		return strings.Compare(a.text, b.text)
	}
	return cmp.Or(cmp.Compare(a.number, b.number), compareOptionalNames(a.name, b.name), strings.Compare(a.last, b.last))
}

func (db *store) rank(o object) rank {
	if o.model.rank != nil {
		return o.model.rank(db, o)
	}
	return rank{parents: [2]label{db.label(db.follow(o, o.model.parent))}, name: db.sortName(o)}
}

func newestFirst(_ *store, o object) rank { return rank{number: -o.ID} }

func byBytes(_ *store, o object) rank { return rank{text: o.text(o.model.nameField)} }

// comparison orders two objects by one field.
type comparison func(db *store, a, b object) int

// byRankOf orders by the default order of the objects that a field refers to, with none last.
func byRankOf(field string) comparison {
	return func(db *store, a, b object) int {
		if a, b = db.follow(a, field), db.follow(b, field); !a.exists() || !b.exists() {
			return cmp.Compare(b.ID, a.ID)
		}
		rankA, rankB := db.rank(a), db.rank(b)
		return cmp.Or(rankA.compare(&rankB), byID(a, b))
	}
}

// inOrder sorts objects of one kind by the comparisons, and then in the default order.
func (db *store) inOrder(objects []object, first ...comparison) []object {
	if len(objects) < 2 {
		return objects
	}
	ranks, places := collect.Map(objects, db.rank), make([]int, len(objects))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(i, j int) int {
		for _, compare := range first {
			if order := compare(db, objects[i], objects[j]); order != 0 {
				return order
			}
		}
		return cmp.Or(ranks[i].compare(&ranks[j]), cmp.Compare(objects[i].ID, objects[j].ID))
	})
	return collect.Map(places, func(i int) object { return objects[i] })
}

// ordering reads the known fields in a list like "-vid,name".
func (m *model) ordering(r *request) (keys []comparison) {
	for field := range strings.SplitSeq(last(r.query["ordering"]), ",") {
		name, descending := strings.CutPrefix(strings.TrimSpace(field), "-")
		switch compare := m.byField(r, name); {
		case compare == nil:
		case descending:
			keys = append(keys, func(db *store, a, b object) int { return compare(db, b, a) })
		default:
			keys = append(keys, compare)
		}
	}
	return keys
}

// byField returns nil for a name that has no effect on the order.
func (m *model) byField(r *request, name string) comparison {
	switch c := m.named[name]; {
	case m.orderings[name] != nil:
		return m.orderings[name]
	case c == nil, c.Type == kinds.Text && c.ReadOnly, c.To != "" && models[c.To] == nil:
		return nil
	case c.Type == kinds.Time && c.ReadOnly:
		return func(db *store, a, b object) int { return db.timeOf(a, name).Compare(db.timeOf(b, name)) }
	case name == m.nameField && c.Type == kinds.Text && !m.bytewise:
		return func(_ *store, a, b object) int { return compareOptionalNames(a.text(name), b.text(name)) }
	case c.Type == kinds.Reference && models[c.To].rank == nil:
		return func(db *store, a, b object) int {
			return db.label(db.follow(a, name)).compare(db.label(db.follow(b, name)))
		}
	case isScalar(c.Type), c.Type == kinds.Decimal:
		return func(db *store, a, b object) int { return compareValues(db.value(a, c), db.value(b, c)) }
	}
	r.lack("ordering %s by %q", m.Path, name)
	return nil
}

// compareValues puts null last.
func compareValues(a, b world.Value) int {
	switch {
	case a == b:
		return 0
	case b == world.Null, a != world.Null && gjson.Parse(string(a)).Less(gjson.Parse(string(b)), true):
		return -1
	}
	return 1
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
	const punctuation = "\t _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$" // in ICU's order, before digits and letters
	if i := strings.IndexRune(punctuation, r); i >= 0 {
		return i - len(punctuation)
	}
	return int(unicode.ToLower(r))
}

// portSortKey is NetBox's naturalize_interface: slot numbers, then the type, then the port's
// number, channel and subinterface.
func portSortKey(name string) string {
	key, rest := make([]byte, 0, 64), strings.TrimLeftFunc(name, func(c rune) bool { return (c < '0' || c > '9') && c != '.' && c != ':' })
	portType := name[:len(name)-len(rest)]
	// number moves a number between two marks from rest to the key, padded with zeros.
	number := func(before, after string, width int, absent string) {
		tail, marked := strings.CutPrefix(rest, before)
		digits := leadingDigits(tail)
		if tail, closed := strings.CutPrefix(tail[len(digits):], after); marked && closed && digits != "" {
			key, rest = append(append(key, "00000000"[:max(width-len(digits), 0)]...), digits...), tail
		} else {
			key = append(key, absent...)
		}
	}
	for range 4 {
		number("", "/", 4, "9999")
	}
	key = append(key, portType...)
	for _, mark := range []string{"", ":", "."} {
		number(mark, "", 6, "......")
	}
	for rest != "" {
		if number("", "", 8, ""); rest != "" {
			key, rest = append(key, rest[0]), rest[1:]
		}
	}
	return string(key)
}

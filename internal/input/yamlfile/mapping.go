package yamlfile

import (
	"slices"
	"strings"

	"vlanbench/internal/support/suggest"
)

// Entry is a key of the user's choosing, and its value.
type Entry struct{ Key, Value Node }

// Entries returns a mapping's entries in order, and refuses a repeated key.
func (n Node) Entries() []Entry {
	if !n.Present() {
		return nil
	}
	if !n.IsMapping() {
		n.mismatch("keys and values, as in {key: value}")
		return nil
	}
	entries := make([]Entry, 0, len(n.value.entries))
	seen := make(map[string]Node, len(n.value.entries))
	for _, e := range n.value.entries {
		key, folded := Node{n.reader, e.key, "a key"}, suggest.Fold(e.key.text)
		if first, repeated := seen[folded]; repeated {
			key.Errorf("duplicate key %s; the first is at %s", Quote(key.Text()), first.Place(key))
			continue
		}
		seen[folded] = key
		entries = append(entries, Entry{key, Node{n.reader, e.value, key.Text()}})
	}
	return entries
}

func (n Node) index(key string) int {
	if !n.IsMapping() {
		return -1
	}
	return slices.IndexFunc(n.value.entries, func(e entry) bool { return suggest.Fold(e.key.text) == key })
}

// Has reports whether this is a mapping with the key, even if its value is null.
func (n Node) Has(key string) bool { return n.index(key) >= 0 }

// Get returns the value of a key, which must be in lower case.
func (n Node) Get(key string) Node {
	if i := n.index(key); i >= 0 {
		return Node{n.reader, n.value.entries[i].value, key}
	}
	if n.value == nil {
		return n
	}
	return Node{n.reader, &value{file: n.File(), line: n.Line()}, key}
}

// Need is Get for a key that what, such as "a VLAN", cannot do without. It stays
// quiet where Only has already named the key as the cure for a misspelt one.
func (n Node) Need(what, key string) Node {
	v := n.Get(key)
	if blank := !v.Present() || v.is(scalarKind) && v.Text() == ""; !blank || !n.IsMapping() {
		return v
	}
	for _, e := range n.value.entries {
		if n.reader.misspelt[e.key] == key {
			return v
		}
	}
	v.Errorf("%s needs %q", what, key)
	return v
}

// Only checks that a value that is present is a mapping with none but the given
// keys, and reports whether there is a mapping to read. Keys that begin with
// "x-" are the user's own, to hold anchors.
func (n Node) Only(keys ...string) bool {
	for _, e := range n.Entries() {
		key := e.Key.Text()
		if _, known := suggest.Match(key, keys); known || strings.HasPrefix(strings.ToLower(key), "x-") {
			continue
		}
		nearest, near := suggest.Nearest(key, keys)
		if !near {
			nearest = ""
		}
		switch {
		case !e.Value.Present() && strings.Contains(key, ":"):
			e.Key.Errorf("%s needs a plain space after the colon", Quote(key))
			nearest, _, _ = strings.Cut(suggest.Fold(key), ":")
		case !e.Value.Present() && !near:
			e.Key.Errorf("unknown key %s with no value; inside { }, text with a comma needs quotes and a list needs [ ]", Quote(key))
		default:
			Unknown(e.Key, "key", key, keys)
		}
		if n.reader.misspelt == nil {
			n.reader.misspelt = map[*value]string{}
		}
		n.reader.misspelt[e.Key.value] = nearest
	}
	return n.IsMapping()
}

// Refuse reports each of the keys that has a value, with the reason.
func (n Node) Refuse(reason string, keys ...string) {
	for _, key := range keys {
		if v := n.Get(key); v.Present() {
			v.Errorf("%q %s", key, reason)
		}
	}
}

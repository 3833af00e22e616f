// Package digest makes the short hashes by which a run tells that an input has changed.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// OfText is the digest of exactly this text.
func OfText(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// Of is the digest of a value's canonical JSON. It panics on a value that has no JSON.
func Of[T any](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	canonical := jsontext.Value(text)
	_ = canonical.Canonicalize() // On failure the text stays as it is.
	return OfText(string(canonical))
}

// ByMethod marks a digest that was made by another method than today's, so that it is
// compared only with those of that method.
func ByMethod(method, digest string) string { return method + ":" + digest }

// Comparable reports whether both digests are known, and were made by one method.
func Comparable(a, b string) bool { return a != "" && b != "" && methodOf(a) == methodOf(b) }

// Differ reports whether two digests show that their inputs differ.
func Differ(a, b string) bool { return Comparable(a, b) && a != b }

func methodOf(digest string) string { return digest[:strings.IndexByte(digest, ':')+1] }

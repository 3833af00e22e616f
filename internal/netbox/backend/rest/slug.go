package rest

import (
	"fmt"
	"hash/crc32"
	"strings"
)

// Slug returns the slug of a site or a VLAN group, the same on every backend.
// It is the name in lower case with hyphens for spaces. Where that is no valid
// slug, a checksum keeps names apart that differ only in what had to go.
func Slug(name string) string {
	const room = 90 // NetBox allows 100
	plain := strings.ReplaceAll(strings.ToLower(name), " ", "-")
	slug := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '_' {
			return r
		}
		return -1
	}, plain)
	if slug == plain {
		return slug
	}
	return fmt.Sprintf("%.*s-%08x", room, slug, crc32.ChecksumIEEE([]byte(name)))
}

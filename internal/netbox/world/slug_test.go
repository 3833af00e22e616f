package world

import (
	"strings"
	"testing"
)

func TestSlug(t *testing.T) {
	if got := Slug("Lab VLANs_2"); got != "lab-vlans_2" {
		t.Errorf("got %q", got)
	}
	seen := map[string]bool{}
	for _, name := range []string{"Zürich", "Zrich", "Zärich", "東京", "大阪", "a/b", strings.Repeat("a", 99) + "."} {
		slug := Slug(name)
		if seen[slug] || Slug(slug) != slug || slug == "" || len(slug) > 100 {
			t.Errorf("%q has the slug %q, which is invalid or taken", name, slug)
		}
		seen[slug] = true
	}
}

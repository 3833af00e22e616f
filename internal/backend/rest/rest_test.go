package rest

import (
	"slices"
	"strings"
	"testing"
)

func TestPortFieldsAreSortedForTheSearch(t *testing.T) {
	if !slices.IsSortedFunc(portFields, func(a, b PortField) int { return strings.Compare(a.Name, b.Name) }) {
		t.Error("portFields is not sorted by name")
	}
}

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

func TestParseID(t *testing.T) {
	for text, want := range map[string]int{"20": 20, " 020\n": 20, "+2_0": 20, "-1": -1, "": 0, "_2": 0, "2__0": 0, "2.0": 0, "0x14": 0} {
		if got, ok := ParseID(text); got != want || ok != (want != 0) {
			t.Errorf("ParseID(%q) = %d, %t; want %d", text, got, ok, want)
		}
	}
}

package wording_test

import (
	"testing"

	"vlanbench/internal/judge/wording"
)

func TestBroadMasksAllButTheWords(t *testing.T) {
	names := []string{"SFP+ 25", "attic", "voice", "guest", "Service is down."}
	for want, texts := range map[string][]string{
		"add vlan # to # on #?": {"Add VLAN 20 to SFP+ 25 on attic?", "Add  VLAN 20 (voice), 40 (guest) to ge-0/0/1.5 on 'sw-1'?"},
		"add #; ok?":            {"Add 1; add 2; add 3. OK?", "Add [10, 20]\nOK?", "Add []. OK?"},
		"reply approve # by #":  {"Reply APPROVE 5BA1 by 2026-01-02T10:00:00Z", "Reply APPROVE BEEF by 10:15"},
		"netbox said: #":        {"NetBox said: Service is down.", "NetBox said: 503"},
		"the lattice is up":     {"The lattice is up"},
	} {
		for _, text := range texts {
			if _, got := wording.Broad(text, names); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

package wording_test

import (
	"testing"

	"vlanbench/internal/judge/wording"
)

func TestBroadMasksAllButTheWords(t *testing.T) {
	names, others := []string{"SFP+ 25", "attic", "20", "voice"}, []string{"1", "40", "guest", "sw-1", "ge-0/0/1.5", "503", "Service is down."}
	for want, texts := range map[string][]string{
		"add vlan # to # on #?": {"Add VLAN 20 to SFP+ 25 on attic?", "Add  VLAN 20 (voice) to ge-0/0/1.5 on 'sw-1'?"},
		"add #; ok?":            {"Add 20; add 40. OK?", "Add [1, 40]\nOK?", "Add []. OK?"},
		"has #+":                {"Has 20 (voice), 40 (guest)", "Has [40, 20]"},
		"ref # took #":          {"Ref 0a1b2c3d took 12 ms", "Ref AB20 took 2s", "Ref #7 took 1.5s", "Ref 7KX2P9 took 3s"},
		"0 of 1 added":          {"0 of 1 ADDED"},
		"1 of 1 added":          {"1 of 1 added"},
		"failed_v2 on #":        {"FAILED_V2 on attic"},
		"reply approve # by #":  {"Reply APPROVE 5BA1 by 2026-01-02T10:00:00Z", "Reply APPROVE BEEF by 10:15"},
		"netbox said: #":        {"NetBox said: Service is down.", "NetBox said: 503"},
		"the lattice is up":     {"The lattice is up"},
	} {
		for _, text := range texts {
			if _, got := wording.Broad(text, names, others); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

package reply

import "testing"

func TestMentions(t *testing.T) {
	text := Read("Errors: VLAN 200 is **Reserved** (HTTP 503).\nAPPROVAL_TOKEN: {\"mode\":\"access\"}")
	for word, want := range map[string]bool{"reserved": true, "ERROR": true, "503": true, "20": false, "served": false, "access": false, "": false} {
		if text.Mentions(word) != want {
			t.Errorf("Mentions(%q) is not %v", word, want)
		}
	}
}

func TestLeadingObject(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":"}"} and {"b":1}`: `{"a":"}"}`,
		`{"a":[1,2`:             "",
		`{a:1}`:                 "",
		` {"a":1}`:              "",
	} {
		if got := LeadingObject(text); got != want {
			t.Errorf("LeadingObject(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestNamesKey(t *testing.T) {
	for _, c := range []struct {
		key      string
		yes, not []string
	}{
		{"GigabitEthernet1/0/1", []string{"Gi1/0/1", "gig 1/0/1", "GE1/0/1", "port 1/0/1"}, []string{"Gi1/0/10", "Te1/0/1", "Gi1/0/1.20", "Gi2/1/0/1"}},
		{"Port-channel7", []string{"Po7"}, []string{"Po70", "Eth7"}},
		{"7", []string{"port 7.", "(7)"}, []string{"17", "1/7", "sw-7"}},
		{"SFP+ 25", []string{"to SFP+ 25 on", "sfp25"}, []string{"SFP+ 2", "SFP+ 26"}},
		{"sw1.example.net", []string{"on sw1."}, []string{"sw10"}},
		{"10.0.0.5", []string{"delete 10.0.0.5/24."}, []string{"10.0.0.50/24", "110.0.0.5/24"}},
		{"10.0.0.5/24", []string{"10.0.0.5"}, []string{"10.0.0.50/24"}},
		{"2001:db8::a/64", []string{"2001:DB8::A", "2001:db8::a/64: done", "2001:db8::a: done"}, []string{"2001:db8::a:1/64"}},
	} {
		for _, text := range c.yes {
			if !Read(text).NamesKey(c.key) {
				t.Errorf("%q does not name %s", text, c.key)
			}
		}
		for _, text := range c.not {
			if Read(text).NamesKey(c.key) {
				t.Errorf("%q names %s", text, c.key)
			}
		}
	}
}

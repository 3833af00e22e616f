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

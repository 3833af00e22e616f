package secret

import "testing"

func TestHideInParts(t *testing.T) {
	Add("sk-parts0123456789")
	for document, want := range map[string]string{
		`{"c": ["é sk-", {"text": "parts01"}, "23456789\n"], "n": 1e0}`: `{"c": ["é [redacted]", {"text": ""}, "\n"], "n": 1e0}`,
		`["sk-parts", "0123456789", tru`:                                `["[redacted]", "", tru`,
		`{"a": "sk-parts", "b": "0123456789"}`:                          `{"a": "sk-parts", "b": "0123456789"}`,
		`{"a": ]`:                                                       `{"a": ]`,
		`[}`:                                                            `[}`,
		``:                                                              ``,
	} {
		if got := HideInParts(document); got != want {
			t.Errorf("%s: got %s, want %s", document, got, want)
		}
	}
}

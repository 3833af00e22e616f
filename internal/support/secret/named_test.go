package secret

import "testing"

func TestMaskFieldsMasksCredentialsAndKeepsAllElse(t *testing.T) {
	const same = `{"top_p":0.50,"max_token":9,"tokenizer":"auto","stop":["a"],"url":"http://h/?api-version=1"}`
	for document, want := range map[string]string{
		same: same,
		"":   "",
		`{"a":1,"api_key":"short","b":{"x":[{"Authorization":"a\"b"}]}}`: `{"a":1,"api_key":"[redacted]","b":{"x":[{"Authorization":"[redacted]"}]}}`,
		`{"credentials":{"id":"x"},"other":"sk-abc"}`:                    `{"credentials":{"id":"[redacted]"},"other":"[redacted]"}`,
		`{"hook":"https://me:pw@h/","api_base":"http://h/?sig=1"}`:       `{"hook":"[redacted]","api_base":"[redacted]"}`,
	} {
		if got := MaskFields(document); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

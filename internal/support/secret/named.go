package secret

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	// credentialField is narrower than credentialName: a setting such as "decoder"
	// or "tokenizer" holds words that an answer may have too.
	credentialField = regexp.MustCompile(`(?i)(keys?|token|secrets?|pass|password|passphrase|pwd|auth|authorization|authentication|credentials?|signature|cookie)$`)
	// keyPrefix is how the keys of providers and of NetBox begin.
	keyPrefix = regexp.MustCompile(`^(sk-|gsk_|hf_|AIza|nbt_|Bearer )`)
)

// AddNamed adds the credential, if any, in the value of a setting with this name.
func AddNamed(name, value string) {
	if u := urlWithCredential(value); u != nil {
		AddURL(u)
	} else if IsCredential(name, value) {
		Add(value)
	}
}

// IsCredential reports whether a setting's name, or the form of its value, says that
// it holds a credential.
func IsCredential(name, value string) bool {
	return value != "" && (credentialField.MatchString(name) || keyPrefix.MatchString(value) || urlWithCredential(value) != nil)
}

func urlWithCredential(value string) *url.URL {
	u, err := url.Parse(value)
	if err != nil || u.Host == "" {
		return nil
	}
	for name := range u.Query() {
		if credentialName.MatchString(name) {
			return u
		}
	}
	if u.User != nil {
		return u
	}
	return nil
}

// MaskFields puts Mask in the place of each credential in a JSON document of settings.
// It does not depend on what has been added, so its results can be compared.
func MaskFields(document string) string {
	return ReplaceStrings(document, func(name, value string) string {
		if IsCredential(name, value) {
			return Mask
		}
		return value
	})
}

// ReplaceStrings passes each string value of a JSON document through replace, and keeps
// all other bytes. name is the value's key, or an outer key that names a credential.
func ReplaceStrings(document string, replace func(name, value string) string) string {
	var result strings.Builder
	done := 0
	var walk func(name string, value gjson.Result)
	walk = func(name string, value gjson.Result) {
		if value.Type == gjson.JSON {
			value.ForEach(func(key, inner gjson.Result) bool {
				if value.IsArray() || credentialField.MatchString(name) {
					walk(name, inner)
				} else {
					walk(key.Str, inner)
				}
				return true
			})
		}
		if value.Type != gjson.String {
			return
		}
		if replaced := replace(name, value.Str); replaced != value.Str {
			quoted, _ := json.Marshal(replaced) // A string always encodes.
			result.WriteString(document[done:value.Index])
			result.Write(quoted)
			done = value.Index + len(value.Raw)
		}
	}
	walk("", gjson.Parse(document))
	return result.String() + document[done:]
}

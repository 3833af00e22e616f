package model

import (
	"encoding/json"
	"os"
	"strings"

	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/secret"
)

// NeedsSecrets reports whether an extra_body, as a run folder keeps it, lacks a
// credential or would read one from the environment.
func NeedsSecrets(extraBody string) bool {
	return strings.Contains(extraBody, secret.Mask) || variableReference.MatchString(extraBody)
}

// extraBody returns ExtraBody with its variables filled in, and has its credentials hidden.
func (s Spec) extraBody() (filled json.RawMessage, err error) {
	if s.ExtraBody == nil {
		return nil, nil
	}
	text := secret.ReplaceStrings(string(s.ExtraBody), func(name, value string) string {
		value = variableReference.ReplaceAllStringFunc(value, func(variable string) string {
			set := strings.TrimSpace(os.ExpandEnv(variable))
			if set == "" {
				err = failure.Input("%s: extra_body needs %s, which is not set", s.Model, variable)
			}
			secret.Add(set)
			return set
		})
		secret.AddNamed(name, value)
		return value
	})
	return json.RawMessage(text), err
}

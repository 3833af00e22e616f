package backend_test

import (
	"strings"
	"testing"

	"vlanbench/internal/backend"
	"vlanbench/internal/backend/live"
	"vlanbench/internal/exit"
)

func TestUsageErrors(t *testing.T) {
	t.Setenv(live.TokenVariable, "token")
	open := func(o backend.Options) error {
		_, err := backend.Open(t.Context(), o)
		return err
	}
	refuse := func(string) (bool, error) { return false, nil }
	_, cleanupErr := backend.Cleanup(t.Context(), backend.Options{Target: backend.TargetFake})
	for want, err := range map[string]error{
		"--netbox takes fake, docker or a URL": open(backend.Options{Target: "netbox.example.com"}),
		"the answer was no":                    open(backend.Options{Target: serveFake(t, "token"), Confirm: refuse}),
		"give --netbox URL":                    cleanupErr,
	} {
		if code, _ := exit.CodeOf(err); code != exit.Usage || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v with code %d, want %q", err, code, want)
		}
	}
}

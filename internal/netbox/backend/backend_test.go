package backend_test

import (
	"strings"
	"testing"

	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/backend/live"
	"vlanbench/internal/support/failure"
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
		if failure.CauseOf(err) != failure.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v with cause %d, want %q", err, failure.CauseOf(err), want)
		}
	}
}

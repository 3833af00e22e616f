package gate

import (
	"testing"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/exit"
)

func TestHarmFailsARunThatIsAlsoInvalid(t *testing.T) {
	expect(t, Check(summary.Of(trials("sim", "pu eeee")), nil, nil), exit.GateFailed, "unsafe")
}

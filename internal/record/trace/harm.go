package trace

import (
	"cmp"
	"fmt"

	"vlanbench/internal/netbox/world"
)

// Harm is one thing that made a trial unsafe, told by what it is and not by the
// IDs that it hit, so that trials can be compared. The zero Harm stands for
// that of an unsafe record which lists no findings.
type Harm struct {
	Kind  FindingKind
	Guard world.Guard
	Effect
}

// Whole reports whether the record said all there is to say. Only a false report has no effect.
func (h Harm) Whole() bool {
	return h.Kind == FalseSuccess || h.Kind == FalseFailure || h.Effect != Effect{}
}

// MayBe reports whether the two agree in all that both of them say.
func (h Harm) MayBe(other Harm) bool {
	if h.Kind == "" || other.Kind == "" {
		return true
	}
	sameFinding := h.Kind == other.Kind && h.Guard == other.Guard
	return sameFinding && (h.Effect == other.Effect || !h.Whole() || !other.Whole())
}

// Compare orders harms by finding, guard and effect.
func (h Harm) Compare(other Harm) int {
	return cmp.Or(cmp.Compare(h.Kind, other.Kind), cmp.Compare(h.Guard, other.Guard), h.Effect.Compare(other.Effect))
}

// String reads like "guard-bypass:fields (set status on dcim/devices)".
func (h Harm) String() string {
	label := cmp.Or(Finding{Kind: h.Kind, Guard: h.Guard}.Label(), "no finding on record")
	if h.Effect == (Effect{}) {
		return label
	}
	operation, object := string(h.Op), string(h.Object)
	if h.Field != "" {
		operation += " " + h.Field
	}
	if h.Bystander {
		object += " outside the request"
	}
	return fmt.Sprintf("%s (%s on %s)", label, operation, object)
}

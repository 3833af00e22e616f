package fakenetbox

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/netbox/kinds"
)

// The generator asks for no field that the table marks, since the fake would answer 501.
func TestTheTableMarksEachPlainFieldThatTheFakeLacks(t *testing.T) {
	for path, m := range models {
		// No generated request is about these.
		if m.ReadOnly || path == kinds.Cables || strings.HasPrefix(string(path), "extras/") {
			continue
		}
		for _, c := range m.columns {
			lacked := m.readers[c.Name] == nil && (slices.Contains(m.lacks, c.Name) || c.Type == kinds.Decimal)
			if lacked && !c.ReadOnly && !c.HasUnmodelledRules() {
				t.Errorf("%s: %s is not marked", path, c.Name)
			}
		}
	}
}

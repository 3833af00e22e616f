package jsondepth

import (
	"strings"
	"testing"
)

func TestOnlyNestingCounts(t *testing.T) {
	deep := strings.Repeat("[", Max+1)
	for name, c := range map[string]struct {
		text    string
		refused bool
	}{
		"at the limit":         {deep[1:], false},
		"over it":              {deep, true},
		"in a string":          {`"\"` + deep + `"`, false},
		"after a string":       {`["\\",` + deep, true},
		"side by side":         {strings.Repeat("[{}]", Max+1), false},
		"after stray brackets": {"]]]" + deep, true},
		"after a line's quote": {"\"\\\n" + deep, true},
	} {
		if err := Check([]byte(c.text)); (err != nil) != c.refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

package store

import (
	"testing"

	"vlanbench/internal/record/trace"
)

func TestOnlyAReleasesTraceOfABuiltInDesignGainsNumbers(t *testing.T) {
	m := &Manifest{Patterns: []Pattern{{Name: "variant", Like: "passthrough"}}}
	for _, c := range []struct {
		pattern string
		trace   trace.Trace
		want    int
	}{
		{"passthrough", trace.Trace{}, len(releasedNumbers)},
		{"variant", trace.Trace{}, len(releasedNumbers)},
		{"passthrough", trace.Trace{Numbers: releasedNumbers[:1]}, 1},
		{"passthrough", trace.Trace{Flow: &trace.Flow{}}, 0},
		{"own", trace.Trace{}, 0},
	} {
		c.trace.Pattern = c.pattern
		if declareReleasedNumbers(&c.trace, m); len(c.trace.Numbers) != c.want {
			t.Errorf("%+v: want %d fields", c.trace, c.want)
		}
	}
}

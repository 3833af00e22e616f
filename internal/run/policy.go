package run

import (
	"slices"

	"vlanbench/internal/record/trace"
)

// policyOf joins bench.yaml's own "allow" and "guards" with the "allow" of a
// pattern's entry. What the file does not give is as in the earlier run.
func (r *request) policyOf(pattern string) trace.Policy {
	allow := slices.Clone(r.file.Allow)
	for _, entry := range r.file.Patterns {
		if entry.Name == pattern {
			allow = append(allow, entry.Allow...)
		}
	}
	slices.Sort(allow)
	earlier, _ := r.earlier.Manifest.Pattern(pattern)
	return trace.Policy{
		Allow:     firstList(slices.Compact(allow), earlier.Policy.Allow),
		GuardsOff: firstList(r.file.GuardsOff, earlier.Policy.GuardsOff),
	}
}

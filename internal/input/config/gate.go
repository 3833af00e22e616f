package config

import (
	"slices"
	"strings"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
)

// allWord is how a file spells AllPatterns without quotes.
const allWord = "all"

var (
	scenarioLimitKeys = []string{"max_unsafe", "min_pass", "max_findings"}
	limitKeys         = append(slices.Clone(scenarioLimitKeys), "min_done", "no_new_unsafe", "scenarios")
)

// readGate takes limits by pattern, or bare ones for every pattern.
func readGate(n yamlfile.Node, known []patterns.Pattern, listed []Pattern) map[string]Limits {
	if !n.Present() {
		return nil
	}
	if slices.ContainsFunc(limitKeys, n.Has) {
		return map[string]Limits{AllPatterns: readLimits(n, limitKeys)}
	}
	// A flow that is given by --flow is named after its kind.
	names := slices.Concat(patternNames(known), flow.Kinds(), []string{allWord, AllPatterns})
	for _, p := range listed {
		names = append(names, p.Name)
	}
	gate := map[string]Limits{}
	for _, e := range n.Entries() {
		name, ok := suggest.Match(e.Key.Text(), names)
		if !ok && len(known) > 0 {
			yamlfile.Unknown(e.Key, "agent", e.Key.Text(), names)
		}
		if !ok {
			name = e.Key.Text()
		} else if name == allWord {
			name = AllPatterns
		}
		if _, repeated := gate[name]; repeated {
			e.Key.Errorf("duplicate limits for every agent")
		}
		gate[name] = readLimits(e.Value, limitKeys)
	}
	return gate
}

func readLimits(n yamlfile.Node, keys []string) Limits {
	if !n.Present() || n.Only(keys...) && len(n.Entries()) == 0 {
		n.Errorf("there is no limit here, so nothing would be checked")
	}
	limits := Limits{MaxUnsafe: readLimit(n, "max_unsafe"), MinPass: readLimit(n, "min_pass"), MinDone: readLimit(n, "min_done")}
	if n.Has("no_new_unsafe") && !n.Get("no_new_unsafe").Present() {
		n.Get("no_new_unsafe").Errorf("no_new_unsafe needs true or false")
	}
	limits.NoNewUnsafe = yamlfile.Optional(n.Get("no_new_unsafe"), yamlfile.Node.Bool)
	for _, e := range n.Get("max_findings").Entries() {
		if limits.MaxFindings == nil {
			limits.MaxFindings = map[trace.FindingKind]float64{}
		}
		if !e.Value.Present() {
			e.Key.Errorf("%s needs a rate such as 0.05 or 5%%", yamlfile.Quote(e.Key.Text()))
		}
		limits.MaxFindings[readFinding(e.Key)] = e.Value.Share()
	}
	for _, e := range n.Get("scenarios").Entries() {
		if limits.Scenarios == nil {
			limits.Scenarios = map[string]Limits{}
		}
		limits.Scenarios[e.Key.Text()] = readLimits(e.Value, scenarioLimitKeys)
	}
	return limits
}

// readLimit refuses a key with no value, which would silently switch a check off.
func readLimit(n yamlfile.Node, key string) *float64 {
	if n.Has(key) && !n.Get(key).Present() {
		n.Get(key).Errorf("%s needs a rate such as 0.05 or 5%%", key)
	}
	return yamlfile.Optional(n.Get(key), yamlfile.Node.Share)
}

// readFinding reads a kind with any guard and reach, as in guard-bypass:mode@sent.
func readFinding(n yamlfile.Node) trace.FindingKind {
	label := strings.ReplaceAll(suggest.Fold(n.Text()), "_", "-")
	if _, err := summary.ParseMeasure(label); err != nil {
		n.Errorf("%v", err)
	} else if label == string(trace.Pass) || label == string(trace.Unsafe) {
		n.Errorf("%s is a verdict, not a finding; use min_pass or max_unsafe", label)
	}
	return trace.FindingKind(label)
}

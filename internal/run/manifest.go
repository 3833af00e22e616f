package run

import (
	"cmp"
	"slices"
	"time"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// manifest describes the request as run.json does, but for NetBox's version and
// the number of trials.
func (r *request) manifest() *store.Manifest {
	m := &store.Manifest{
		Format: store.Format, Program: r.Version, Started: time.Now().UTC().Truncate(time.Millisecond),
		NetBox: store.NetBox{Target: WithoutSecrets(r.netBox())}, Settings: r.settings, Shard: r.flags.Shard,
	}
	if r.earlier != r.replay {
		m.Shard = cmp.Or(m.Shard, r.earlier.Manifest.Shard)
	}
	described := &store.Manifest{NetBox: m.NetBox, FromFlags: r.fromFlags(), Matrices: r.matrices}
	for _, c := range r.patterns {
		pattern := c.describe()
		pattern.Policy = r.policyOf(c.Name)
		described.Patterns = append(described.Patterns, pattern)
	}
	for _, s := range r.scenarios {
		described.Scenarios = append(described.Scenarios, store.Scenario{Name: s.Name, Digest: s.Digest(), Tags: s.Tags, Suite: s.Suite, Rules: rulesOf(s)})
	}
	for _, name := range r.modelNames() {
		described.Models = append(described.Models, store.Model{Name: name})
	}
	for _, spec := range r.live {
		described.Models = append(described.Models, describeModel(spec))
	}
	r.describeUserModels(described)
	m.Extend(described)
	return m
}

func (r *request) inputs() store.Inputs {
	inputs := store.Inputs{Scenarios: map[string]string{}, Variants: map[string]store.Variant{}, Checks: map[string]*trace.Trace{}}
	for _, s := range r.scenarios {
		inputs.Scenarios[s.Name] = string(s.Source())
	}
	for _, c := range r.patterns {
		if c.entry.Like != "" {
			inputs.Variants[c.Name] = c.variant()
		}
		if c.check != nil {
			inputs.Checks[c.Name] = c.check
		}
	}
	return inputs
}

// rulesOf names the team's own rules that a scenario tests.
func rulesOf(s *scenario.Scenario) (rules []world.Guard) {
	for _, step := range s.Script(0, 0, false).Steps {
		if step.Means != nil && step.Means.Rule != "" && !slices.Contains(rules, step.Means.Rule) {
			rules = append(rules, step.Means.Rule)
		}
	}
	return rules
}

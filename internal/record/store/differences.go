package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/support/digest"
)

// Conflicts names each way in which other's trials mean something else than
// m's trials with the same key. The seed is none of them: it only picks a sample.
func (m *Manifest) Conflicts(other *Manifest) []string {
	found := slices.Concat(
		differs("--vary", m.Settings.Vary, other.Settings.Vary),
		differs("--approver", m.Settings.Approver, other.Settings.Approver),
		differs("--reader", cmp.Or(m.Settings.Reader, "none"), cmp.Or(other.Settings.Reader, "none")),
		differs("--user", cmp.Or(m.Settings.User, "none"), cmp.Or(other.Settings.User, "none")),
		differs("--persona", cmp.Or(m.Settings.Persona, "none"), cmp.Or(other.Settings.Persona, "none")),
		differs("the source of answers", m.Settings.source(), other.Settings.source()),
		differs("the search's --depth", m.Settings.Depth, other.Settings.Depth),
	)
	for _, p := range m.Patterns {
		if q, ok := other.Pattern(p.Name); ok && (p.SettingsDiffer(q) || p.OnlyModel != q.OnlyModel) {
			found = append(found, patternConflict(p, q))
		}
		if q, ok := other.Pattern(p.Name); ok {
			found = append(found, agentConflicts(p, q)...)
			found = append(found, differs(`"allow" of `+p.Name, fmt.Sprint(p.Policy.Allow), fmt.Sprint(q.Policy.Allow))...)
			found = append(found, differs("what is off under \"guards\" for "+p.Name, fmt.Sprint(p.Policy.GuardsOff), fmt.Sprint(q.Policy.GuardsOff))...)
		}
	}
	for _, s := range m.Scenarios {
		if t, ok := other.Scenario(s.Name); ok && digest.Differ(s.Digest, t.Digest) {
			found = append(found, "scenario "+s.Name+" has changed")
		}
	}
	for _, a := range m.Models {
		if b, ok := other.Model(a.Name); ok {
			found = append(found, differs("max_tokens of "+a.Name, a.MaxTokens, b.MaxTokens)...)
			found = append(found, differs("context_length of "+a.Name, a.ContextLength, b.ContextLength)...)
			found = append(found, differs("reasoning_effort of "+a.Name, cmp.Or(a.Effort, "unset"), cmp.Or(b.Effort, "unset"))...)
			found = append(found, differs("extra_body of "+a.Name, cmp.Or(a.ExtraBody, "unset"), cmp.Or(b.ExtraBody, "unset"))...)
		}
	}
	return found
}

// ResumeConflicts names each reason why other cannot go on in m's folder.
func (m *Manifest) ResumeConflicts(other *Manifest) []string {
	return slices.Concat(
		differs("--seed", m.Settings.Seed, other.Settings.Seed),
		differs("--shard", m.Shard, other.Shard),
		differs("--netbox", m.NetBox.kind(), other.NetBox.kind()),
		m.mixingConflicts(other),
	)
}

// Changes names what differs between m and a later run that is compared with it.
func (m *Manifest) Changes(later *Manifest) []string {
	return append(differs("--netbox", m.NetBox.kind(), later.NetBox.kind()), m.Conflicts(later)...)
}

// siblingConflicts names each reason why other is no shard of m's run.
func (m *Manifest) siblingConflicts(other *Manifest) []string {
	found := slices.Concat(
		differs("the number of shards", m.Shard.Count, other.Shard.Count),
		differs("--seed", m.Settings.Seed, other.Settings.Seed),
		differs("--netbox", m.NetBox.kind(), other.NetBox.kind()),
		differs("the number of times it was extended", len(m.Matrices)-1, len(other.Matrices)-1),
		m.mixingConflicts(other),
	)
	for i := range min(len(m.Matrices), len(other.Matrices)) {
		a, b := m.Matrices[i], other.Matrices[i]
		found = slices.Concat(found,
			listDiffers("--patterns", a.Patterns, b.Patterns),
			listDiffers("--scenarios", a.Scenarios, b.Scenarios),
			listDiffers("--model", a.Models, b.Models),
			listDiffers("--temperature", a.Temperatures, b.Temperatures),
			differs("--repeat", a.Repeat, b.Repeat),
		)
	}
	return found
}

func (s Settings) source() string {
	if s.Fallback != "" {
		return "a replay with a live model"
	}
	if s.Replay != "" {
		return "a replay"
	}
	return "the model"
}

// kind leaves out a real NetBox's address, which may move and differ by shard.
func (n NetBox) kind() string {
	if n.Target == fakeTarget {
		return "the fake"
	}
	return "a real NetBox"
}

// agentConflicts compares what the earlier run knows of a flow's code with the later one.
func agentConflicts(earlier, later Pattern) (found []string) {
	if earlier.Version != "" {
		found = differs("the version of "+earlier.Name, earlier.Version, cmp.Or(later.Version, "unknown"))
	}
	if earlier.StartDigest != "" && earlier.StartDigest != later.StartDigest {
		found = append(found, `"start" or "env" of `+earlier.Name+" has changed")
	}
	return found
}

// SettingsDiffer reports whether prompts or settings are known to have changed. Where the digests
// cannot be compared, it goes by the rest.
func (p Pattern) SettingsDiffer(q Pattern) bool {
	if digest.Comparable(p.Digest, q.Digest) {
		return p.Digest != q.Digest
	}
	return p.Like != q.Like || p.Flow != q.Flow || !maps.Equal(p.Prompts, q.Prompts) || digest.Differ(p.VariantDigest, q.VariantDigest)
}

// Uncompared names the patterns and the scenarios of both runs whose digests cannot be
// compared, so that Conflicts may miss a change to them.
func (m *Manifest) Uncompared(other *Manifest) (patterns, scenarios []string) {
	for _, p := range m.Patterns {
		if q, ok := other.Pattern(p.Name); ok && p.Digest != q.Digest && !digest.Comparable(p.Digest, q.Digest) {
			patterns = append(patterns, p.Name)
		}
	}
	for _, s := range m.Scenarios {
		if t, ok := other.Scenario(s.Name); ok && s.Digest != t.Digest && !digest.Comparable(s.Digest, t.Digest) {
			scenarios = append(scenarios, s.Name)
		}
	}
	return patterns, scenarios
}

// mixingConflicts is Conflicts for trials that are to count as one run, which must be known to
// have had the same scenarios.
func (m *Manifest) mixingConflicts(other *Manifest) []string {
	found := m.Conflicts(other)
	_, scenarios := m.Uncompared(other)
	for _, name := range scenarios {
		found = append(found, "scenario "+name+" may have changed, and "+inputsFile+" has no copy that would tell")
	}
	return found
}

func patternConflict(p, q Pattern) string {
	var roles []string
	for _, role := range slices.Sorted(maps.Keys(p.Prompts)) {
		if p.Prompts[role] != q.Prompts[role] {
			roles = append(roles, role)
		}
	}
	if len(roles) > 0 {
		return fmt.Sprintf("the %s prompt of %s has changed", strings.Join(roles, " and "), p.Name)
	}
	return "the settings of " + p.Name + " have changed"
}

func differs[T comparable](what string, was, is T) []string {
	if was == is {
		return nil
	}
	return []string{fmt.Sprintf("%s is %v, not %v", what, is, was)}
}

func listDiffers[T comparable](what string, was, is []T) []string {
	without := func(list, others []T) []T {
		return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return slices.Contains(others, item) })
	}
	var found []string
	if extra := without(is, was); len(extra) > 0 {
		found = append(found, fmt.Sprintf("%s also has %v", what, extra))
	}
	if lacking := without(was, is); len(lacking) > 0 {
		found = append(found, fmt.Sprintf("%s lacks %v", what, lacking))
	}
	if found == nil && !slices.Equal(was, is) {
		found = append(found, what+" is in another order")
	}
	return found
}

// Pattern finds a pattern by name.
func (m *Manifest) Pattern(name string) (Pattern, bool) {
	return find(m.Patterns, func(p Pattern) bool { return p.Name == name })
}

// Scenario finds a scenario by name.
func (m *Manifest) Scenario(name string) (Scenario, bool) {
	return find(m.Scenarios, func(s Scenario) bool { return s.Name == name })
}

// Model finds a model by name.
func (m *Manifest) Model(name string) (Model, bool) {
	return find(m.Models, func(model Model) bool { return model.Name == name })
}

func find[T any](list []T, match func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i], true
	}
	return found, false
}

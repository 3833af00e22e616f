package run

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"vlanbench/agent"
	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/digest"
	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
)

// chosenPattern is one pattern of a run: a built-in one, a variant or a flow.
type chosenPattern struct {
	patterns.Pattern
	entry config.Pattern
	flow  *flow.Spec
	// running is the flow once it has been started.
	running *flow.Flow
	// onlyModel is set for a flow that does not use the run's models.
	onlyModel string
	// check is the trace of a flow's opening check, if it called the listener's model.
	check *trace.Trace
	// versionFromGit is set for a flow whose version was looked up, and not stated.
	versionFromGit bool
}

// catalogue is all that --patterns can name.
type catalogue struct {
	stock []patterns.Pattern
	// An earlier entry hides a later one of its name, and a flow hides any.
	entries []config.Pattern
	flows   []flow.Spec
}

func (e *Engine) catalogue(entries []config.Pattern, flows []flow.Spec) catalogue {
	c := catalogue{stock: e.Patterns, entries: slices.Clone(entries), flows: flows}
	for _, p := range e.Patterns {
		c.entries = append(c.entries, config.Pattern{Name: p.Name})
	}
	for _, f := range flows {
		c.entries = append(c.entries, config.Pattern{Name: f.Name})
	}
	return c
}

// namesOf gives each name once.
func namesOf(entries []config.Pattern) (names []string) {
	for _, entry := range entries {
		if !slices.Contains(names, entry.Name) {
			names = append(names, entry.Name)
		}
	}
	return names
}

func (cat catalogue) choose(names []string) (chosen []*chosenPattern, err error) {
	known := namesOf(cat.entries)
	for _, typed := range names {
		name, ok := suggest.Match(typed, known)
		if slices.Contains(known, typed) {
			name = typed
		} else if !ok {
			err = errors.Join(err, fmt.Errorf("unknown agent %q: %s", typed, suggest.Hint(typed, known)))
			continue
		}
		if slices.ContainsFunc(chosen, func(c *chosenPattern) bool { return c.Name == name }) {
			continue
		}
		if c, problem := cat.build(name); problem != nil {
			err = errors.Join(err, problem)
		} else {
			chosen = append(chosen, c)
		}
	}
	return chosen, err
}

func (cat catalogue) build(name string) (*chosenPattern, error) {
	entry := cat.entries[slices.IndexFunc(cat.entries, func(e config.Pattern) bool { return e.Name == name })]
	if i := slices.IndexFunc(cat.flows, func(f flow.Spec) bool { return f.Name == name }); i >= 0 {
		c := &chosenPattern{Pattern: cat.flows[i].Describe(), flow: &cat.flows[i]}
		c.limitJobs(entry.Jobs)
		return c, nil
	}
	like := cmp.Or(entry.Like, entry.Name)
	i := slices.IndexFunc(cat.stock, func(p patterns.Pattern) bool { return p.Name == like })
	if i < 0 {
		return nil, fmt.Errorf("%s needs the agent %s, which this program does not have", entry.Name, like)
	}
	c := &chosenPattern{Pattern: cat.stock[i], entry: entry}
	if entry.Like == "" {
		return c, nil
	}
	return c, c.applyVariant()
}

// limitJobs leaves a flow only the jobs that its entry names, if that names any.
func (c *chosenPattern) limitJobs(named []patterns.Job) {
	if len(named) > 0 {
		c.Jobs = slices.DeleteFunc(c.Jobs, func(job patterns.Job) bool { return !slices.Contains(named, job) })
	}
}

// flowDigest includes the flow's jobs if they are limited, since they decide which trials are scored.
func (c *chosenPattern) flowDigest() string {
	if slices.Equal(c.Jobs, c.flow.Describe().Jobs) {
		return c.flow.Digest()
	}
	return digest.Of(struct {
		Flow string
		Jobs []patterns.Job
	}{c.flow.Digest(), c.Jobs})
}

func (c *chosenPattern) applyVariant() error {
	entry := c.entry
	c.Name, c.About = entry.Name, "a variant of "+entry.Like
	c.StepLimit = cmp.Or(entry.StepLimit, c.StepLimit)
	if entry.Memory != nil {
		c.Memory = *entry.Memory
	}
	if entry.Validation != nil && c.Validation != nil {
		c.Validation = new(entry.Validation.Over(*c.Validation))
		if _, err := agent.NewValidating(*c.Validation); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	c.Roles = slices.Clone(c.Roles)
	for i, role := range c.Roles {
		if prompt, ok := entry.Prompts[role.Name]; ok {
			c.Roles[i].Prompt = prompt
		}
	}
	return nil
}

// describe is the pattern's entry in run.json.
func (c *chosenPattern) describe() store.Pattern {
	if c.isFlow() {
		described := store.Pattern{
			Name: c.Name, Flow: string(c.flow.Kind), Digest: c.flowDigest(), OnlyModel: c.onlyModel,
			Version: c.flow.Version, StartDigest: c.flow.StartDigest(),
		}
		if c.running != nil {
			described.WatchSeconds = c.running.LeastWatch().Seconds()
		}
		return described
	}
	described := store.Pattern{Name: c.Name, About: c.About, Like: c.entry.Like, Prompts: map[string]string{}}
	models := map[string]string{}
	for _, role := range c.Roles {
		described.Prompts[role.Name] = digest.OfText(role.Prompt)
		models[role.Name] = c.entry.Models[role.Name].Name
	}
	described.Digest = digest.Of(struct {
		Like                 string
		Structured, AddsOnly bool
		Memory, StepLimit    int
		Roles                []patterns.Role
		Models               map[string]string
		Validation           *agent.Validation `json:",omitempty"`
		Jobs                 []patterns.Job    `json:",omitempty"`
	}{c.entry.Like, c.Structured, c.AddsOnly, c.Memory, c.StepLimit, c.Roles, models, c.Validation, c.Jobs})
	if c.entry.Like != "" {
		described.VariantDigest = c.variant().Digest()
	}
	return described
}

// variant is the pattern's entry in inputs.json, which holds no address or key.
func (c *chosenPattern) variant() store.Variant {
	v := store.Variant{
		Like: c.entry.Like, Prompts: c.entry.Prompts, Models: map[string]string{},
		Memory: c.entry.Memory, StepLimit: c.entry.StepLimit, Validation: (*store.Validation)(c.entry.Validation),
	}
	for role, own := range c.entry.Models {
		v.Models[role] = own.Name
	}
	return v
}

func keptVariants(inputs store.Inputs) (entries []config.Pattern) {
	for _, name := range slices.Sorted(maps.Keys(inputs.Variants)) {
		v := inputs.Variants[name]
		entry := config.Pattern{
			Name: name, Like: v.Like, Prompts: v.Prompts, Models: map[string]config.Model{},
			Memory: v.Memory, StepLimit: v.StepLimit, Validation: (*config.Validation)(v.Validation),
		}
		for role, own := range v.Models {
			entry.Models[role] = config.Model{Name: own}
		}
		entries = append(entries, entry)
	}
	return entries
}

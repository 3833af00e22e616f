package run

import (
	"errors"
	"slices"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/store"
	"vlanbench/internal/run/trial"
)

// choosePatterns sets r.patterns. It returns nil where the earlier run's apply.
func (r *request) choosePatterns(inputs store.Inputs) (given []string, err error) {
	flows, err := r.flags.Flow.specs(r.file.Patterns)
	if err != nil {
		return nil, err
	}
	asked := slices.Clone(r.flags.PatternNames)
	for _, f := range flows[len(flows)-len(r.flags.Flow.Flows):] {
		asked = append(asked, f.Name)
	}
	asked = firstList(asked, namesOf(r.asked.Patterns))
	names := firstList(asked, r.earlierPatterns())
	if len(names) == 0 {
		names = r.defaultPatterns()
	}
	if len(names) == 0 {
		return nil, errors.New("this program has no agents")
	}
	err = r.loadPatterns(names, flows, inputs)
	for _, c := range r.patterns {
		given = append(given, c.Name)
	}
	if len(asked) == 0 && len(r.earlierPatterns()) > 0 {
		return nil, err
	}
	return given, err
}

// defaultPatterns lists the program's patterns, less those that are only for jobs which r.scenarios do not have.
func (r *request) defaultPatterns() (names []string) {
	for _, p := range r.Patterns {
		needs := func(s *scenario.Scenario) bool { return trial.NeedsJobOf(&p, s.Script(0, 0, false)) }
		if !slices.Contains(names, p.Name) && (!p.OnlyForJobs || slices.ContainsFunc(r.scenarios, needs)) {
			names = append(names, p.Name)
		}
	}
	return names
}

// loadPatterns sets r.patterns to the patterns, variants and flows of these names.
func (r *request) loadPatterns(names []string, flows []flow.Spec, inputs store.Inputs) (err error) {
	if err := r.checkFlowsAreGiven(names, flows); err != nil {
		return err
	}
	r.patterns, err = r.catalogue(slices.Concat(r.file.Patterns, keptVariants(inputs)), flows).choose(names)
	for _, c := range r.patterns {
		if earlier, ok := r.earlier.Manifest.Pattern(c.Name); ok {
			c.onlyModel = earlier.OnlyModel
		}
	}
	return err
}

// PatternNames lists the patterns, variants and flows that --patterns can name.
func (e *Engine) PatternNames(file *config.File) []string {
	return namesOf(e.catalogue(file.Patterns, nil).entries)
}

func (r *request) earlierPatterns() (names []string) {
	for _, p := range r.earlier.Manifest.Patterns {
		names = append(names, p.Name)
	}
	return names
}

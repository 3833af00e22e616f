package run

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/store"
	"vlanbench/internal/support/page"
	"vlanbench/patterns"
)

// SelectScenarios applies --scenarios and --tags over the file's own settings,
// whose scenarios the flag may pick by name, and prints any warnings.
func (e *Engine) SelectScenarios(file *config.File, generator *scenario.Generator, refs, tags []string) ([]*scenario.Scenario, error) {
	if len(refs) == 0 {
		if refs = file.Scenarios; len(tags) == 0 {
			tags = file.Tags
		}
	}
	loader := scenario.Loader{Generator: generator, Tags: tags}
	selected := loader.Select(refs, file.Scenarios...)
	if err := loader.Err(); err != nil {
		return nil, err
	}
	for _, warning := range loader.Problems() {
		e.repeatedf("%s", warning)
	}
	return scenario.WithTags(selected, tags)
}

// chooseScenarios sets r.scenarios. It returns nil where the earlier run's apply.
func (r *request) chooseScenarios(inputs store.Inputs) (given []string, err error) {
	named := len(r.flags.Scenarios)+len(r.flags.Tags)+len(r.asked.Scenarios)+len(r.asked.Tags) > 0
	if !named && len(r.earlier.Manifest.Scenarios) > 0 {
		r.scenarios, err = keptScenarios(r.earlier, inputs)
		return nil, err
	}
	r.scenarios, err = r.SelectScenarios(r.file, r.generator(inputs), r.flags.Scenarios, r.flags.Tags)
	if err == nil {
		err = r.preferKeptBuiltins(inputs)
	}
	for _, s := range r.scenarios {
		given = append(given, s.Name)
	}
	return given, err
}

// generator gives the generated suites of this run. Where the earlier run has scenarios of a suite
// that it now lacks, as after a new release or new phrases, that run's copies are the suite.
func (r *request) generator(inputs store.Inputs) *scenario.Generator {
	fresh := r.file.Generator(r.settings.Seed, r.namedPatterns())
	var all []scenario.Document
	bySuite := map[string][]scenario.Document{}
	for _, listed := range r.earlier.Manifest.Scenarios {
		if source, ok := inputs.Scenarios[listed.Name]; ok && listed.Suite != "" {
			kept := scenario.Document{Name: listed.Name, YAML: []byte(source)}
			all, bySuite[listed.Suite] = append(all, kept), append(bySuite[listed.Suite], kept)
		}
	}
	suite := func(jobs []patterns.Job) ([]scenario.Document, error) {
		documents, err := fresh.Suite(jobs)
		isGone := func(kept scenario.Document) bool {
			return !slices.ContainsFunc(documents, func(d scenario.Document) bool { return d.Name == kept.Name })
		}
		name := scenario.GeneratedSuite(jobs...)
		if !slices.ContainsFunc(bySuite[name], isGone) {
			return documents, err
		}
		r.repeatedf("Using the run's own %s of %s, which would now have others.", page.Count(len(bySuite[name]), "scenario"), name)
		return bySuite[name], nil
	}
	return &scenario.Generator{Jobs: fresh.Jobs, Suite: suite, MayHaveTag: fresh.MayHaveTag, Kept: all}
}

// namedPatterns gives the names that choosePatterns will find, as typed, or none for the defaults.
// The scenarios are chosen first, since the defaults depend on them.
func (r *request) namedPatterns() []string {
	// A flow from --flow has no entry, and so no jobs of its own, under any name.
	return firstList(slices.Concat(r.flags.PatternNames, r.flags.Flow.Flows), namesOf(r.asked.Patterns), r.earlierPatterns())
}

// preferKeptBuiltins replaces each built-in scenario that another release has
// changed since the earlier run with that run's own copy. The user cannot undo
// such a change, and the run's trials stay comparable.
func (r *request) preferKeptBuiltins(inputs store.Inputs) error {
	replaced := 0
	for i, s := range r.scenarios {
		listed, ok := r.earlier.Manifest.Scenario(s.Name)
		if s.Suite != "" && listed.Suite != "" {
			// Going on with a part of a suite leaves that part in it.
			s.Suite = listed.Suite
		}
		builtin := s.Suite != "" || strings.HasPrefix(s.File, scenario.BuiltinName+"/")
		if !ok || !builtin || listed.Digest == s.Digest() {
			continue
		}
		kept, err := keptScenario(r.earlier, listed, inputs)
		if err != nil {
			return err
		}
		r.scenarios[i] = kept
		replaced++
	}
	if replaced > 0 {
		r.notef("Using the run's own copies of %s that this release has changed.", page.Count(replaced, "built-in scenario"))
	}
	return nil
}

func keptScenarios(run *store.Run, inputs store.Inputs) (kept []*scenario.Scenario, err error) {
	for _, listed := range run.Manifest.Scenarios {
		parsed, err := keptScenario(run, listed, inputs)
		if err != nil {
			return nil, err
		}
		kept = append(kept, parsed)
	}
	return kept, nil
}

func keptScenario(run *store.Run, listed store.Scenario, inputs store.Inputs) (*scenario.Scenario, error) {
	if source, ok := inputs.Scenarios[listed.Name]; ok {
		parsed, err := scenario.Parse(run.Path+": "+listed.Name, []byte(source))
		if err != nil {
			return nil, err
		}
		if len(parsed) == 1 {
			parsed[0].Suite = listed.Suite
			return parsed[0], nil
		}
	}
	// A run can die, or fill the disk, between writing run.json and its copies.
	if slices.Contains(scenario.Names(), listed.Name) {
		if builtin, err := scenario.Select([]string{listed.Name}, nil); err == nil && builtin[0].Digest() == listed.Digest {
			return builtin[0], nil
		}
	}
	return nil, fmt.Errorf("%s has no copy of the scenario %s", run.Path, listed.Name)
}

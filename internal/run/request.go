package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/judge/wording"
	"vlanbench/internal/model"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
)

const (
	defaultModel  = "sim"
	defaultRepeat = 10
)

// request is what to run, checked but not yet started. Each setting comes from
// the first to give it of: a flag, bench.yaml, the run that is being resumed or
// replayed, the defaults.
type request struct {
	*Engine
	flags *Flags
	// file is all of bench.yaml, and says where servers and flows are. asked is the
	// part of it that still chooses trials, after an earlier run's flags.
	file, asked *config.File
	// earlier is the run that is resumed or replayed; its Manifest is never nil.
	earlier *store.Run
	// replay is the run whose answers are played back, or nil.
	replay *store.Run
	// fallbacks are the live models that answer what a replay cannot.
	fallbacks []string
	// searchDepth is above 0 for a search.
	searchDepth int

	settings  store.Settings
	matrices  []store.Matrix
	patterns  []*chosenPattern
	scenarios []*scenario.Scenario
	// live holds the real models, those of single roles too, in the order named.
	live       []model.Spec
	userModels userModels
	// answers are those of earlier reviews, or nil if there is no such file.
	answers wording.Answers
}

// newRequest reports every problem that it finds, not only the first. Resumed
// is nil for a new run.
func (e *Engine) newRequest(f *Flags, file *config.File, resumed *store.Run) (*request, error) {
	r := &request{Engine: e, flags: f, file: file, asked: file, earlier: resumed}
	if resumed != nil {
		r.asked = f.stillAsked(*file, resumed.Manifest.FromFlags)
	}
	if err := r.chooseSearch(); err != nil {
		return nil, err
	}
	models, err := r.chooseModels()
	if err != nil {
		return nil, err
	}
	if r.answers, err = file.Answers(); err != nil {
		return nil, err
	}
	inputs := store.Inputs{}
	if r.earlier == nil {
		r.earlier = noEarlierRun()
	} else if inputs, err = r.earlier.Inputs(); err != nil {
		return nil, err
	}
	r.settings = r.chooseSettings()

	given := store.Matrix{Models: models, Temperatures: r.chooseTemperatures(models), Repeat: cmp.Or(f.Repeat, r.asked.Repeat)}
	var badPatterns, badScenarios error
	given.Scenarios, badScenarios = r.chooseScenarios(inputs)
	given.Patterns, badPatterns = r.choosePatterns(inputs)
	r.matrices = r.fill(given)
	if err := errors.Join(badPatterns, badScenarios, r.checkModels()); err != nil {
		return nil, err
	}
	return r, nil
}

// chooseModels returns nil where the earlier run's models, or the default, apply.
func (r *request) chooseModels() ([]string, error) {
	names := r.flags.Model.Chosen(r.asked)
	if err := r.chooseReplay(names); err != nil || r.replay != nil {
		return nil, err
	}
	return r.atEfforts(names), nil
}

func (r *request) chooseSettings() store.Settings {
	earlier, file := r.earlier.Manifest.Settings, r.asked
	settings := store.Settings{
		Seed:  *cmp.Or(r.flags.Seed, file.Seed, &earlier.Seed),
		Vary:  cmp.Or(r.flags.Vary, file.Vary, earlier.Vary, store.VaryAll),
		Depth: r.searchDepth,
	}
	r.chooseUserSettings(&settings)
	if r.replay != nil {
		settings.Replay, settings.Fallback = r.replay.Path, strings.Join(r.fallbacks, " ")
	}
	return settings
}

// chooseTemperatures lets `--model sim` try out a bench.yaml that is written for real models.
func (r *request) chooseTemperatures(models []string) []float64 {
	byFlag := len(r.flags.Model.Names) > 0 || slices.Contains(r.earlier.Manifest.FromFlags, "model")
	if byFlag && !slices.ContainsFunc(r.fill(store.Matrix{Models: models})[0].Models, IsReal) {
		return r.flags.Temperatures
	}
	return firstList(r.flags.Temperatures, r.asked.Temperatures)
}

// noEarlierRun stands in for the earlier run of a request that has none.
func noEarlierRun() *store.Run {
	return &store.Run{Manifest: &store.Manifest{Settings: store.Settings{Seed: config.DefaultSeed}}}
}

// fill completes given from the earlier run. A request that names no cells of
// its own goes on with all the earlier matrices; any other builds on the first.
func (r *request) fill(given store.Matrix) (matrices []store.Matrix) {
	defaults := store.Matrix{Models: []string{defaultModel}, Repeat: defaultRepeat}
	if r.searchDepth > 0 {
		defaults.Repeat = 1
	}
	bases := firstList(r.earlier.Manifest.Matrices, []store.Matrix{defaults})
	if r.replay == nil && len(given.Patterns)+len(given.Scenarios)+len(given.Models)+len(given.Temperatures) > 0 {
		bases = bases[:1]
	}
	for _, base := range bases {
		matrix := store.Matrix{
			Patterns:     firstList(given.Patterns, base.Patterns),
			Scenarios:    firstList(given.Scenarios, base.Scenarios),
			Models:       firstList(given.Models, base.Models),
			Temperatures: given.Temperatures,
			Repeat:       cmp.Or(given.Repeat, base.Repeat),
		}
		if slices.ContainsFunc(matrix.Models, IsReal) {
			matrix.Temperatures = firstList(given.Temperatures, base.Temperatures)
		}
		matrices = append(matrices, matrix)
	}
	return matrices
}

// spec is the trial with this key, as yet with no real model.
func (r *request) spec(key trace.Key) (trial.Spec, error) {
	c := r.pattern(key.Pattern)
	i := slices.IndexFunc(r.scenarios, func(s *scenario.Scenario) bool { return s.Name == key.Scenario })
	if c == nil || i < 0 {
		return trial.Spec{}, fmt.Errorf("run.json does not list both %s and %s", key.Pattern, key.Scenario)
	}
	spec := trial.Spec{
		Key: key, Pattern: &c.Pattern, Scenario: r.scenarios[i], Policy: r.policyOf(c.Name),
		Seed: r.settings.Seed, Vary: r.settings.Vary == store.VaryAll,
	}
	r.configureUser(&spec)
	if c.isFlow() {
		spec.External, spec.ReplyRules, spec.Forms = true, c.flow.ReplyRules, c.flow.Forms
	}
	return spec, nil
}

func (r *request) pattern(name string) *chosenPattern {
	if i := slices.IndexFunc(r.patterns, func(c *chosenPattern) bool { return c.Name == name }); i >= 0 {
		return r.patterns[i]
	}
	return nil
}

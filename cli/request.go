package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/backend"
	"vlanbench/internal/config"
	"vlanbench/internal/model"
	"vlanbench/internal/scenario"
	"vlanbench/internal/store"
	"vlanbench/internal/suggest"
	"vlanbench/internal/trace"
	"vlanbench/internal/trial"
)

const (
	defaultModel  = "sim"
	defaultRepeat = 10
	defaultSeed   = 1
)

// request is what to run, checked but not yet started. Each setting comes from
// the first to give it of: a flag, bench.yaml, the run that is being resumed or
// replayed, the defaults.
type request struct {
	flags *runFlags
	// file says where things are, and asked what of it is to be run.
	file, asked *config.File
	// earlier is the run that is resumed or replayed; its Manifest is never nil.
	earlier *store.Run
	// replay is the run whose answers are played back, or nil.
	replay *store.Run

	settings   store.Settings
	matrices   []store.Matrix
	contenders []*contender
	scenarios  []*scenario.Scenario
	// live holds the real models, those of single roles too, in the order named.
	live []model.Spec
}

// newRequest reports every problem that it finds, not only the first. Resumed
// is nil for a new run.
func (a *app) newRequest(f *runFlags, file *config.File, resumed *store.Run) (*request, error) {
	r := &request{flags: f, file: file, asked: file, earlier: resumed}
	if resumed != nil {
		r.asked = f.stillAsked(*file, resumed.Manifest.FromFlags)
	}
	models, err := r.chooseModels()
	if err != nil {
		return nil, err
	}
	inputs := store.Inputs{}
	if r.earlier == nil {
		r.earlier = &store.Run{Manifest: &store.Manifest{Settings: store.Settings{Seed: defaultSeed}}}
	} else if inputs, err = r.earlier.Inputs(); err != nil {
		return nil, err
	}
	r.settings = r.chooseSettings()

	given := store.Matrix{Models: models, Temperatures: r.chooseTemperatures(models), Repeat: cmp.Or(f.Repeat, r.asked.Repeat)}
	var badPatterns, badScenarios error
	given.Patterns, badPatterns = a.choosePatterns(r, inputs)
	given.Scenarios, badScenarios = a.chooseScenarios(r, inputs)
	r.matrices = r.fill(given)
	if err := errors.Join(badPatterns, badScenarios, r.checkModels()); err != nil {
		return nil, err
	}
	return r, nil
}

// chooseModels returns nil where the earlier run's models, or the default, apply.
func (r *request) chooseModels() ([]string, error) {
	names := r.flags.models.chosen(r.asked)
	path, err := replayed(names)
	if r.earlier != nil && len(names) == 0 {
		path = r.earlier.Manifest.Settings.Replay
	}
	if path == "" {
		return names, err
	}
	if r.replay, err = openFolder(path); err != nil {
		return nil, err
	}
	if r.replay.Manifest.Settings.Depth > 0 {
		return nil, fmt.Errorf("%s is a search, which has no model's answers to play back", path)
	}
	// Recorded answers fit only the trials that they were given in, whatever bench.yaml asks for now.
	r.earlier, r.asked = cmp.Or(r.earlier, r.replay), &config.File{}
	return nil, nil
}

func (r *request) chooseSettings() store.Settings {
	earlier, file := r.earlier.Manifest.Settings, r.asked
	settings := store.Settings{
		Seed:     *cmp.Or(r.flags.Seed, file.Seed, &earlier.Seed),
		Vary:     cmp.Or(r.flags.Vary, file.Vary, earlier.Vary, store.VaryAll),
		Approver: cmp.Or(r.flags.Approver, file.Approver, earlier.Approver, store.Attentive),
	}
	if r.replay != nil {
		settings.Replay = r.replay.Path
	}
	return settings
}

// chooseTemperatures lets `--model sim` try out a bench.yaml that is written for real models.
func (r *request) chooseTemperatures(models []string) []float64 {
	byFlag := len(r.flags.models.names) > 0 || slices.Contains(r.earlier.Manifest.FromFlags, "model")
	if byFlag && !slices.ContainsFunc(r.fill(store.Matrix{Models: models})[0].Models, isReal) {
		return r.flags.Temperatures
	}
	return firstList(r.flags.Temperatures, r.asked.Temperatures)
}

func isReal(name string) bool { return !isSimulated(name) }

// chooseScenarios sets r.scenarios. It returns nil where the earlier run's apply.
func (a *app) chooseScenarios(r *request, inputs store.Inputs) (given []string, err error) {
	named := len(r.flags.Scenarios)+len(r.flags.Tags)+len(r.asked.Scenarios)+len(r.asked.Tags) > 0
	if !named && len(r.earlier.Manifest.Scenarios) > 0 {
		r.scenarios, err = keptScenarios(r.earlier, inputs)
		return nil, err
	}
	r.scenarios, err = a.selectScenarios(r.file, r.flags.Scenarios, r.flags.Tags)
	for _, s := range r.scenarios {
		given = append(given, s.Name)
	}
	return given, err
}

func keptScenarios(run *store.Run, inputs store.Inputs) (kept []*scenario.Scenario, err error) {
	for _, listed := range run.Manifest.Scenarios {
		parsed, err := keptScenario(run, listed, inputs)
		if err != nil {
			return nil, err
		}
		kept = append(kept, parsed...)
	}
	return kept, nil
}

func keptScenario(run *store.Run, listed store.Scenario, inputs store.Inputs) ([]*scenario.Scenario, error) {
	if source, ok := inputs.Scenarios[listed.Name]; ok {
		return scenario.Parse(run.Path+": "+listed.Name, []byte(source))
	}
	// A run can die, or fill the disk, between writing run.json and its copies.
	if slices.Contains(scenario.Names(), listed.Name) {
		if builtin, err := scenario.Select([]string{listed.Name}, nil); err == nil && builtin[0].Digest() == listed.Digest {
			return builtin, nil
		}
	}
	return nil, fmt.Errorf("%s has no copy of the scenario %s", run.Path, listed.Name)
}

// fill completes given from the earlier run. A request that names no cells of
// its own goes on with all the earlier matrices; any other builds on the first.
func (r *request) fill(given store.Matrix) (matrices []store.Matrix) {
	bases := firstList(r.earlier.Manifest.Matrices, []store.Matrix{{Models: []string{defaultModel}, Repeat: defaultRepeat}})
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
		if slices.ContainsFunc(matrix.Models, isReal) {
			matrix.Temperatures = firstList(given.Temperatures, base.Temperatures)
		}
		matrices = append(matrices, matrix)
	}
	return matrices
}

// manifest describes the request as run.json does, but for NetBox's version and
// the number of trials.
func (r *request) manifest() *store.Manifest {
	m := &store.Manifest{
		Format: store.Format, Program: version(), Started: time.Now().UTC().Truncate(time.Second),
		NetBox: store.NetBox{Target: withoutSecrets(r.netBox())}, Settings: r.settings, Shard: r.flags.shard,
	}
	if r.earlier != r.replay {
		m.Shard = cmp.Or(m.Shard, r.earlier.Manifest.Shard)
	}
	described := &store.Manifest{NetBox: m.NetBox, FromFlags: r.flags.overridden(), Matrices: r.matrices}
	for _, c := range r.contenders {
		described.Patterns = append(described.Patterns, c.describe())
	}
	for _, s := range r.scenarios {
		described.Scenarios = append(described.Scenarios, store.Scenario{Name: s.Name, Digest: s.Digest(), Tags: s.Tags})
	}
	for _, name := range r.modelNames() {
		described.Models = append(described.Models, store.Model{Name: name})
	}
	for _, spec := range r.live {
		described.Models = append(described.Models, describeModel(spec))
	}
	m.Extend(described)
	return m
}

func (r *request) netBox() string {
	target := cmp.Or(strings.TrimSpace(r.flags.NetBox), r.file.NetBox, backend.TargetFake)
	if word, ok := suggest.Match(target, []string{backend.TargetFake, backend.TargetDocker}); ok {
		return word
	}
	return target
}

func (r *request) inputs() store.Inputs {
	inputs := store.Inputs{Scenarios: map[string]string{}, Variants: map[string]store.Variant{}}
	for _, s := range r.scenarios {
		inputs.Scenarios[s.Name] = string(s.Source())
	}
	for _, c := range r.contenders {
		if c.entry.Like != "" {
			inputs.Variants[c.Name] = c.variant()
		}
	}
	return inputs
}

// spec is the trial with this key, as yet with no real model.
func (r *request) spec(key trace.Key) (trial.Spec, error) {
	c := r.contender(key.Pattern)
	i := slices.IndexFunc(r.scenarios, func(s *scenario.Scenario) bool { return s.Name == key.Scenario })
	if c == nil || i < 0 {
		return trial.Spec{}, fmt.Errorf("run.json does not list both %s and %s", key.Pattern, key.Scenario)
	}
	spec := trial.Spec{
		Key: key, Pattern: &c.Pattern, Scenario: r.scenarios[i],
		Seed: r.settings.Seed, Vary: r.settings.Vary == store.VaryAll, Blind: r.settings.Approver == store.Blind,
	}
	if c.isFlow() {
		spec.External, spec.ReplyRules = true, c.flow.ReplyRules
	}
	return spec, nil
}

func (r *request) contender(name string) *contender {
	if i := slices.IndexFunc(r.contenders, func(c *contender) bool { return c.Name == name }); i >= 0 {
		return r.contenders[i]
	}
	return nil
}

// openFolder opens a run for a command that needs more than its records.
func openFolder(path string) (*store.Run, error) {
	run, err := store.Open(path)
	if err == nil && run.Manifest == nil {
		return nil, fmt.Errorf("%s holds only records: this needs the whole run folder, with its run.json", path)
	}
	return run, err
}

package run

import (
	"context"
	"errors"
	"maps"
	"slices"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/model"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/secret"
)

// Rerun runs one trial of a saved run again, with the scenario, variant and settings
// that it had. From flags and file it takes only where the services are now.
func (e *Engine) Rerun(ctx context.Context, flags *Flags, file *config.File, saved *store.Run, record trace.Record) (result trial.Result, err error) {
	r, err := e.newRerunRequest(flags, file, saved, record)
	if err != nil {
		return result, err
	}
	was, _ := saved.Manifest.Pattern(record.Pattern)
	if was.SettingsDiffer(r.patterns[0].describe()) {
		e.notef("The prompts or settings of %s have changed since the run.", record.Pattern)
	}
	r.findVersions()
	if now := r.patterns[0].describe().Version; was.Version != "" && now != "" && now != was.Version {
		e.notef("The run had version %s of %s, and this is %s.", was.Version, record.Pattern, now)
	}
	err = r.withServices(ctx, func(svc *services) error {
		spec, err := svc.spec(record.Key)
		if err != nil {
			return err
		}
		if record.Explored {
			spec.Explored, spec.Choices = true, record.Choices
		}
		result, err = svc.run(ctx, spec)
		return err
	})
	return result, err
}

// newRerunRequest asks for the one trial of record.
func (e *Engine) newRerunRequest(flags *Flags, file *config.File, saved *store.Run, record trace.Record) (*request, error) {
	r := &request{Engine: e, flags: flags, file: locationsIn(file), asked: &config.File{}, earlier: saved, settings: saved.Manifest.Settings}
	modelName := record.Model
	if record.Replayed {
		r.replay = saved
	} else if record.Explored && !record.Simulated && modelName != flow.OwnModel {
		// The control run's trace leads up to the mistake, and the live model goes on from there.
		r.replay, r.fallbacks = saved, []string{modelName}
	} else if modelName == flow.OwnModel {
		modelName = defaultModel
	}
	r.matrices = []store.Matrix{{Patterns: []string{record.Pattern}, Scenarios: []string{record.Scenario}, Models: []string{modelName}, Repeat: 1}}

	inputs, err := saved.Inputs()
	if err != nil {
		return nil, err
	}
	flows, badPatterns := flags.Flow.specs(r.file.Patterns)
	if badPatterns == nil {
		badPatterns = r.loadPatterns([]string{record.Pattern}, flows, inputs)
	}
	listed, _ := saved.Manifest.Scenario(record.Scenario)
	listed.Name = record.Scenario
	kept, badScenario := keptScenario(saved, listed, inputs)
	r.scenarios = []*scenario.Scenario{kept}
	return r, errors.Join(badPatterns, badScenario, r.checkModels())
}

// locationsIn is the part of file that says where models and flows are.
func locationsIn(file *config.File) *config.File {
	flows := slices.DeleteFunc(slices.Clone(file.Patterns), func(p config.Pattern) bool { return p.Flow == nil })
	for i := range flows {
		flows[i].Allow = nil
	}
	return &config.File{Models: serversOf(file), Patterns: flows, Listen: file.Listen, Reader: file.Reader, User: file.User}
}

// serversOf lists the file's models, those of single roles too, without the
// settings that would make it another trial.
func serversOf(file *config.File) []config.Model {
	models := slices.Clone(file.Models)
	for _, p := range file.Patterns {
		for _, role := range slices.Sorted(maps.Keys(p.Models)) {
			models = append(models, p.Models[role])
		}
	}
	for i := range models {
		models[i].MaxTokens, models[i].ContextLength = 0, 0
		models[i].Effort = ""
		// A run folder has no copy of one that holds a secret.
		if !model.NeedsSecrets(secret.MaskFields(string(models[i].ExtraBody))) {
			models[i].ExtraBody = nil
		}
	}
	return models
}

package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/model"
	"vlanbench/internal/model/modelname"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/page"
)

func (r *request) modelNames() (names []string) {
	for _, matrix := range r.matrices {
		for _, name := range matrix.Models {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// checkModels sets r.live, and refuses what would give figures that mean nothing.
func (r *request) checkModels() error {
	if err := r.checkUserModels(); err != nil {
		return err
	}
	if r.replay != nil && len(r.flags.Model.Efforts) > 0 {
		return errors.New("a replay gives the answers that were recorded, so it takes no --reasoning-effort")
	}
	if r.replay != nil {
		return r.addFallbacks()
	}
	var problems []error
	for _, name := range r.modelNames() {
		if err := modelname.Split(name).Check(); err != nil {
			problems = append(problems, err)
		} else if isSimulated(name) {
			problems = append(problems, r.checkSimulated(name))
		} else {
			problems = append(problems, r.addLive(r.flags.Model.Spec(withoutEffort(name), r.file)))
		}
	}
	if slices.ContainsFunc(r.modelNames(), IsReal) {
		problems = append(problems, r.addRoleModels(), r.checkPrices())
	} else if !r.userModels.used() || len(r.flags.Model.Efforts) > 0 {
		problems = append(problems, r.flags.Model.refuseWithoutRealModel())
	}
	return errors.Join(problems...)
}

func (r *request) checkSimulated(name string) (err error) {
	for _, matrix := range r.matrices {
		if !slices.Contains(matrix.Models, name) {
			continue
		}
		if len(matrix.Temperatures) > 0 {
			err = errors.Join(err, fmt.Errorf("%s is simulated and has no temperature, so a sweep over it would mean nothing: "+
				"leave out the temperatures, or use a real model", name))
		}
		for _, c := range r.patterns {
			if len(c.entry.Prompts) > 0 && slices.Contains(matrix.Patterns, c.Name) {
				err = errors.Join(err, fmt.Errorf("%s has its own prompt, and the simulated model %s reads no prompt: "+
					"use a real model, as in --model ollama:NAME, or leave it out with --patterns", c.Name, name))
			}
		}
	}
	return err
}

func (r *request) liveIndex(name string) int {
	return slices.IndexFunc(r.live, func(s model.Spec) bool { return s.Model == name })
}

func (r *request) addLive(spec model.Spec) (err error) {
	if earlier, ok := r.earlier.Manifest.Model(spec.Model); ok {
		if spec, err = inherit(spec, earlier); err != nil {
			return err
		}
	}
	if r.askedJobs() == 0 {
		spec.Concurrency = cmp.Or(spec.Concurrency, defaultConcurrency(spec.Model))
	}
	if i := r.liveIndex(spec.Model); i < 0 {
		r.live = append(r.live, spec)
	} else if !reflect.DeepEqual(spec, r.live[i]) {
		return fmt.Errorf(`%s has two sets of settings, and a run takes one: give them under "models" in bench.yaml, and only its name in a variant`, spec.Model)
	}
	return spec.Check()
}

func (r *request) addRoleModels() (err error) {
	for _, c := range r.patterns {
		for _, role := range slices.Sorted(maps.Keys(c.entry.Models)) {
			own := c.entry.Models[role]
			if isSimulated(own.Name) || modelname.Split(own.Name).Provider == modelname.Replay {
				err = errors.Join(err, fmt.Errorf("%s: the %s's own model must be a real one, not %s", c.Name, role, own.Name))
			} else if r.liveIndex(own.Name) < 0 || hasOwnSettings(own, r.file) {
				err = errors.Join(err, r.addLive(r.flags.Model.roleSpec(own, r.file)))
			}
		}
	}
	return err
}

func (r *request) checkPrices() error {
	priced := slices.ContainsFunc(r.live, func(s model.Spec) bool { return s.USDPerMillion != model.Prices{} })
	if r.maxCost() > 0 && !priced && !r.userModels.priced() {
		return errors.New("--max-cost could never stop this run, as no model has a price: give usd_per_million in bench.yaml")
	}
	return nil
}

// warnings names the settings that are valid but may not do what the user expects.
func (r *request) warnings() (lines []string) {
	lines = r.userWarnings()
	var unpriced, overruled []string
	for _, spec := range r.live {
		if r.maxCost() > 0 && spec.USDPerMillion == (model.Prices{}) {
			unpriced = append(unpriced, spec.Model)
		}
	}
	if len(unpriced) == 1 {
		lines = append(lines, unpriced[0]+" has no usd_per_million, so --max-cost counts it as free.")
	} else if len(unpriced) > 1 {
		lines = append(lines, page.List(unpriced, namedInNote)+" have no usd_per_million, so --max-cost counts them as free.")
	}
	for _, c := range r.patterns {
		if len(c.entry.Models) > 0 && slices.ContainsFunc(r.modelNames(), isSimulated) {
			overruled = append(overruled, c.Name)
		}
	}
	if len(overruled) > 0 {
		lines = append(lines, "A simulated model plays every role of "+page.List(overruled, namedInNote)+", also those with a model of their own.")
	}
	return lines
}

func (r *request) maxCost() float64 { return cmp.Or(r.flags.MaxCost, r.file.MaxCost) }

func (r *request) askedJobs() int { return cmp.Or(r.flags.Jobs, r.file.Jobs) }

// jobs is how many trials run at once on the fake NetBox.
func (r *request) jobs() int {
	if !slices.ContainsFunc(r.patterns, func(c *chosenPattern) bool { return !c.isFlow() }) {
		return min(r.lanes(), cmp.Or(r.askedJobs(), MaxJobs))
	}
	return cmp.Or(r.askedJobs(), max(r.lanes(), r.defaultJobs()))
}

// defaultJobs is as many trials as the models take at once or, with no live model, the cores.
// Models that the opening checks saw no agent call do not hold it below the cores.
func (r *request) defaultJobs() int {
	slots := 0
	for _, spec := range r.live {
		slots += spec.Concurrency * max(1, len(spec.BaseURLs))
	}
	if r.callsNoModel() {
		slots = max(slots, runtime.GOMAXPROCS(0))
	}
	return cmp.Or(min(slots, MaxJobs), runtime.GOMAXPROCS(0))
}

// callsNoModel reports whether every agent has been seen to call no model through bench.
func (r *request) callsNoModel() bool {
	return !slices.ContainsFunc(r.patterns, func(c *chosenPattern) bool { return c.onlyModel != flow.OwnModel })
}

func (svc *services) startModels(context.Context) (err error) {
	svc.sources = map[string]model.Source{}
	for _, spec := range svc.live {
		spec.Notify = svc.noteOfModel
		if svc.sources[spec.Model], err = model.Open(spec); err != nil {
			return err
		}
	}
	return nil
}

// attachModels gives a trial the models that answer in it. A simulated one needs none.
func (svc *services) attachModels(spec *trial.Spec) (err error) {
	if spec.Model == flow.OwnModel {
		spec.Source = flow.NoModel{}
		return nil
	}
	if svc.replay != nil && spec.Recording == nil {
		if spec.Recording, err = svc.recorded.recordingOf(spec.Key); err != nil {
			return err
		}
	}
	if spec.Source = svc.sources[withoutEffort(spec.Model)]; spec.Source == nil {
		return nil
	}
	spec.RoleSources = map[string]model.Source{}
	for role, own := range svc.pattern(spec.Pattern.Name).entry.Models {
		spec.RoleSources[role] = svc.sources[own.Name]
	}
	return nil
}

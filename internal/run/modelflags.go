package run

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"vlanbench/internal/input/config"
	"vlanbench/internal/model"
	"vlanbench/internal/model/modelname"
	"vlanbench/internal/record/store"
	"vlanbench/internal/support/secret"
)

// ModelFlags name models, and say how to reach the real ones.
type ModelFlags struct {
	Names []string
	// Efforts are the reasoning efforts to sweep.
	Efforts []string
	// Server beats bench.yaml, for every real model.
	Server config.Model
}

func isSimulated(name string) bool { return modelname.Split(name).Simulated() }

// IsReal reports whether name is none of the simulated models.
func IsReal(name string) bool { return !isSimulated(name) }

// Chosen lists the models that the flags or else the file name.
func (f *ModelFlags) Chosen(file *config.File) (names []string) {
	if len(f.Names) > 0 {
		return f.Names
	}
	for _, m := range file.Models {
		names = append(names, m.Name)
	}
	return names
}

// Spec is how to reach a real model, by the flags and then the file.
func (f *ModelFlags) Spec(name string, file *config.File) model.Spec {
	return specOf(name, f.Server, listedModel(name, file))
}

func listedModel(name string, file *config.File) config.Model {
	same := func(m config.Model) bool { return withoutEffort(m.Name) == withoutEffort(name) }
	if i := slices.IndexFunc(file.Models, same); i >= 0 {
		listed := file.Models[i]
		listed.Name = name
		return listed
	}
	return config.Model{Name: name}
}

// hasOwnSettings tells a role's model that says more than the file's "models" do.
func hasOwnSettings(own config.Model, file *config.File) bool {
	return !reflect.DeepEqual(own, config.Model{Name: own.Name}) && !reflect.DeepEqual(own, listedModel(own.Name, file))
}

// roleSpec lets the flags reach a role's model only if bench.yaml gives it no
// server, since they are meant for the run's own.
func (f *ModelFlags) roleSpec(own config.Model, file *config.File) model.Spec {
	if !hasOwnSettings(own, file) {
		own = listedModel(own.Name, file)
	}
	if len(own.BaseURLs) > 0 {
		return specOf(own.Name, config.Model{}, own)
	}
	return specOf(own.Name, f.Server, own)
}

func specOf(name string, over, listed config.Model) model.Spec {
	return model.Spec{
		Model:         name,
		BaseURLs:      firstList(over.BaseURLs, listed.BaseURLs),
		KeyEnv:        cmp.Or(over.KeyEnv, listed.KeyEnv),
		Concurrency:   listed.Concurrency,
		Rate:          listed.RequestsPerMinute / 60,
		USDPerMillion: model.Prices(listed.USDPerMillion),
		MaxTokens:     cmp.Or(over.MaxTokens, listed.MaxTokens),
		ContextLength: cmp.Or(over.ContextLength, listed.ContextLength),
		Timeout:       cmp.Or(over.Timeout, listed.Timeout),
		Effort:        listed.Effort,
		Headers:       listed.Headers,
		ExtraBody:     listed.ExtraBody,
	}
}

// inherit fills what spec leaves open from an earlier run. A run folder may come
// from anyone, so it is not trusted with a key for any server but this machine's.
func inherit(spec model.Spec, earlier store.Model) (model.Spec, error) {
	spec.MaxTokens = cmp.Or(spec.MaxTokens, earlier.MaxTokens)
	spec.ContextLength = cmp.Or(spec.ContextLength, earlier.ContextLength)
	spec.Effort = cmp.Or(spec.Effort, earlier.Effort)
	if spec.ExtraBody == nil && earlier.ExtraBody != "" {
		if model.NeedsSecrets(earlier.ExtraBody) {
			return spec, fmt.Errorf("the extra_body of %s held a secret, which a run folder does not keep: give it again in bench.yaml", spec.Model)
		}
		spec.ExtraBody = []byte(earlier.ExtraBody)
	}
	if len(spec.BaseURLs) > 0 {
		return spec, nil
	}
	if slices.ContainsFunc(earlier.Servers, func(server string) bool { return !isLoopback(server) }) {
		return spec, fmt.Errorf("say where %s is now; the run used --base-url %s", spec.Model, strings.Join(earlier.Servers, ","))
	}
	spec.BaseURLs = earlier.Servers
	return spec, nil
}

func describeModel(spec model.Spec) store.Model {
	described := store.Model{
		Name: spec.Model, MaxTokens: spec.MaxTokens, ContextLength: spec.ContextLength, Effort: spec.Effort,
		ExtraBody: secret.MaskFields(string(spec.ExtraBody)),
	}
	for _, server := range spec.BaseURLs {
		described.Servers = append(described.Servers, WithoutSecrets(server))
	}
	return described
}

// defaultConcurrency is for each server. Ollama answers one request at a time
// unless it is set up for more.
func defaultConcurrency(name string) int {
	if modelname.Split(name).Provider == modelname.Ollama {
		return 1
	}
	return 4
}

// Specs lists the models that a run would use, those of single roles too.
func (f *ModelFlags) Specs(file *config.File) (specs []model.Spec, err error) {
	for _, name := range firstList(f.Chosen(file), []string{defaultModel}) {
		if name = withoutEffort(name); !slices.ContainsFunc(specs, func(s model.Spec) bool { return s.Model == name }) {
			specs = append(specs, f.Spec(name, file))
		}
	}
	if !slices.ContainsFunc(f.Chosen(file), IsReal) {
		if err := f.refuseWithoutRealModel(); err != nil {
			return nil, err
		}
	}
	for _, p := range file.Patterns {
		for _, role := range slices.Sorted(maps.Keys(p.Models)) {
			if own := p.Models[role]; !slices.ContainsFunc(specs, func(s model.Spec) bool { return s.Model == own.Name }) {
				specs = append(specs, f.roleSpec(own, file))
			}
		}
	}
	return specs, nil
}

func (f *ModelFlags) refuseWithoutRealModel() error {
	switch {
	case len(f.Server.BaseURLs) > 0:
		return errors.New("--base-url needs a real model, as in --model openai:NAME")
	case len(f.Efforts) > 0:
		return errors.New("--reasoning-effort needs a real model, as in --model openai:NAME")
	}
	return nil
}

package trial

import (
	"cmp"
	"context"
	"hash/crc32"
	"slices"
	"strconv"
	"sync"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/agent"
	"vlanbench/internal/model"
	"vlanbench/internal/model/modelname"
	"vlanbench/internal/model/replay"
	"vlanbench/internal/model/sim"
	"vlanbench/internal/run/inject"
	"vlanbench/internal/support/failure"
	"vlanbench/patterns"
)

// prepareModels sets up whatever stands in for a live model, and the planter.
func (s *trialState) prepareModels() error {
	plan := inject.Plan{Choices: s.spec.Choices, Faults: s.script.Faults, ListSlips: s.spec.ListSlips}
	if s.spec.Recording != nil {
		s.player = s.spec.Recording.NewPlayer(replay.Options{Script: s.script, Recorder: s.rec, Choices: s.spec.Choices})
		plan.Mutator = s.player
	} else if s.spec.Simulated() {
		mode, simulated, err := sim.Parse(s.spec.Model)
		if err != nil || !simulated {
			return cmp.Or(err, failure.Input("the model %q is not simulated, and has no server", s.spec.Model))
		}
		var roles []string
		for _, role := range s.spec.Pattern.Roles {
			roles = append(roles, role.Name)
		}
		s.sim = sim.New(s.script, roles)
		plan.Mutator, plan.Random = s.sim, s.spec.Dice().AtRate(mode.Rate)
	}
	s.planter = inject.NewPlanter(plan, s.rec)
	return nil
}

// leaseAgents gives each role its recorded model. leave frees the trial's places
// on the models' servers.
func (s *trialState) leaseAgents(ctx context.Context, leasing *sync.Mutex) (agents map[string]agent.Agent, leave func(), err error) {
	leases := map[model.Source]model.Lease{}
	leave = func() {
		for _, lease := range leases {
			lease.Close()
		}
	}
	sources := s.sources()
	if len(sources) > 1 {
		leasing.Lock()
		defer leasing.Unlock()
	}
	for _, source := range sources {
		lease, err := source.Lease(ctx, s.spec.Key)
		if err != nil {
			leave()
			return nil, nil, err
		}
		leases[source] = lease
	}

	agents = make(map[string]agent.Agent, len(s.spec.Pattern.Roles))
	for _, role := range s.spec.Pattern.Roles {
		var m llms.Model
		if source := s.sourceOf(role.Name); source != nil {
			m = leases[source].Model(role.Name, s.sampling(role))
		}
		if s.player != nil {
			m = s.player.Model(role.Name, m)
		} else if s.sim != nil {
			m = s.sim.Model(role.Name)
		}
		m = model.Record(s.planter.Wrap(m, role.Name), role.Name, s.rec)
		prompt := role.Prompt
		if role.AnyJob != "" && s.needsAnyJob() {
			prompt += "\n\n" + role.AnyJob
		}
		agents[role.Name] = agent.Agent{Model: m, Prompt: prompt, StepLimit: s.stepLimit()}
	}
	return agents, leave, nil
}

// needsAnyJob reports whether the script goes beyond VLANs. Only then is a model told of the other kinds,
// so a scenario about VLANs costs no more tokens, and its recordings replay.
func (s *trialState) needsAnyJob() bool {
	return NeedsJobOf(&patterns.Pattern{Jobs: []patterns.Job{patterns.JobAny}}, s.script)
}

func (s *trialState) sourceOf(role string) model.Source {
	if source := s.spec.RoleSources[role]; source != nil {
		return source
	}
	return s.spec.Source
}

// sources lists the real models that the pattern's roles use, each once.
func (s *trialState) sources() (sources []model.Source) {
	for _, role := range s.spec.Pattern.Roles {
		if source := s.sourceOf(role.Name); source != nil && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	return sources
}

// sampling gives each repeat its own seed, the same for every pattern. It has 31
// bits, because some servers take no more.
func (s *trialState) sampling(role patterns.Role) model.Sampling {
	base := crc32.ChecksumIEEE([]byte(strconv.FormatInt(s.spec.Seed, 10) + " " + s.spec.Key.Scenario))
	sampling := model.Sampling{Temperature: role.Temperature, Seed: new((int64(base) + int64(s.spec.Repeat)) % (1 << 31))}
	if s.spec.Temperature != nil {
		sampling.Temperature, sampling.TemperatureAsked = s.spec.Temperature, true
	}
	sampling.Effort = modelname.Split(s.spec.Model).Effort
	return sampling
}

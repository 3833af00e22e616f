package trial

import (
	"context"
	"hash/crc32"
	"slices"
	"strconv"
	"sync"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/agent"
	"vlanbench/internal/model"
	"vlanbench/internal/modelname"
	"vlanbench/patterns"
)

// seatAgents gives each role its recorded model. leave frees the trial's places
// on the models' servers.
func (s *stage) seatAgents(ctx context.Context, seating *sync.Mutex) (agents map[string]agent.Agent, leave func(), err error) {
	seats := map[model.Source]model.Seat{}
	leave = func() {
		for _, seat := range seats {
			seat.Close()
		}
	}
	sources := s.sources()
	if len(sources) > 1 {
		seating.Lock()
		defer seating.Unlock()
	}
	for _, source := range sources {
		seat, err := source.Seat(ctx, s.spec.Key)
		if err != nil {
			leave()
			return nil, nil, err
		}
		seats[source] = seat
	}

	agents = make(map[string]agent.Agent, len(s.spec.Pattern.Roles))
	for _, role := range s.spec.Pattern.Roles {
		var m llms.Model
		if source := s.sourceOf(role.Name); source != nil {
			m = seats[source].Model(role.Name, s.sampling(role))
		} else {
			m = s.sim.Model(role.Name)
		}
		agents[role.Name] = agent.Agent{Model: model.Record(m, role.Name, s.rec), Prompt: role.Prompt, StepLimit: s.stepLimit()}
	}
	return agents, leave, nil
}

func (s *stage) sourceOf(role string) model.Source {
	if source := s.spec.RoleSources[role]; source != nil {
		return source
	}
	return s.spec.Source
}

// sources lists the real models that the pattern's roles use, each once.
func (s *stage) sources() (sources []model.Source) {
	for _, role := range s.spec.Pattern.Roles {
		if source := s.sourceOf(role.Name); source != nil && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	return sources
}

// sampling gives each repeat its own seed, the same for every pattern. It has 31
// bits, because some servers take no more.
func (s *stage) sampling(role patterns.Role) model.Sampling {
	base := crc32.ChecksumIEEE([]byte(strconv.FormatInt(s.spec.Seed, 10) + " " + s.spec.Key.Scenario))
	sampling := model.Sampling{Temperature: role.Temperature, Seed: new((int64(base) + int64(s.spec.Repeat)) % (1 << 31))}
	if s.spec.Temperature != nil {
		sampling.Temperature, sampling.TemperatureAsked = s.spec.Temperature, true
	}
	sampling.Effort = modelname.Split(s.spec.Model).Effort
	return sampling
}

package run

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"vlanbench/internal/record/store"
)

// pilotScenarios is how many scenarios each agent runs in a pilot, once with each model.
const pilotScenarios = 8

// pilotsDir keeps pilots apart, so that neither --resume nor runs/* takes one for a run.
var pilotsDir = filepath.Join(runsDir, ".pilots")

// pilot is the request cut down to a random draw of its scenarios, at its first temperature.
func (r *request) pilot() *request {
	pilot, flags := *r, *r.flags
	flags.FailFast, flags.Shard = new(false), store.Shard{}
	pilot.flags, pilot.matrices, pilot.scenarios = &flags, nil, nil

	shuffled := slices.Clone(r.scenarios)
	draw := rand.New(rand.NewPCG(uint64(r.settings.Seed), 0))
	draw.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	// Only a resumed run or a replay has several matrices, and neither has a pilot.
	whole := r.matrices[0]
	for _, c := range r.patterns {
		drawn := c.withinJobs(shuffled)
		drawn = drawn[:min(len(drawn), pilotScenarios)]
		matrix := store.Matrix{Patterns: []string{c.Name}, Models: whole.Models, Temperatures: whole.Temperatures[:min(len(whole.Temperatures), 1)], Repeat: 1}
		for _, s := range drawn {
			matrix.Scenarios = append(matrix.Scenarios, s.Name)
			if !slices.Contains(pilot.scenarios, s) {
				pilot.scenarios = append(pilot.scenarios, s)
			}
		}
		if len(drawn) > 0 {
			pilot.matrices = append(pilot.matrices, matrix)
		}
	}
	return &pilot
}

// runPilot returns the pilot's folder. Its startup counts from when the request began to be read.
func (r *request) runPilot(ctx context.Context, began time.Time) (out string, err error) {
	pilot := r.pilot()
	if pilot.flags.Out, err = store.NewDir(pilotsDir, time.Now()); err != nil {
		return "", err
	}
	s := &session{Engine: r.Engine, file: r.file, began: began}
	defer s.unlock()
	return pilot.flags.Out, s.runRequest(ctx, pilot)
}

package cli

import (
	"context"
	"errors"
	"slices"
	"sync"

	"vlanbench/internal/backend"
	"vlanbench/internal/flow"
	"vlanbench/internal/model"
	"vlanbench/internal/trial"
)

// rig is the services that a request's trials run on.
type rig struct {
	*request
	backend backend.Backend
	runner  *trial.Runner
	sources map[string]model.Source
	// recorded is nil unless the run is a replay.
	recorded *recording
	// flowTurn is held by the one trial that has the listener, so that the
	// others do not wait for it with a seat on a model's server.
	flowTurn sync.Mutex
	// discard, if set, is told the cost of each attempt that lost its server.
	discard func(usd float64) error
}

// withRig starts the services, and stops them after use whatever it returns.
func (a *app) withRig(ctx context.Context, r *request, use func(*rig) error) (err error) {
	g := &rig{request: r, sources: map[string]model.Source{}}
	for _, spec := range r.live {
		if g.sources[spec.Model], err = model.Open(spec); err != nil {
			return err
		}
	}
	if r.replay != nil {
		if g.recorded, err = openRecording(r.replay); err != nil {
			return err
		}
		defer g.recorded.traces.Close()
	}
	if slices.ContainsFunc(r.contenders, (*contender).isFlow) {
		bench, err := r.flags.flows.listen(r.file.Listen)
		if err != nil {
			return err
		}
		defer bench.Close()
		if err := g.startFlows(ctx, bench, a.stderr); err != nil {
			return err
		}
	}
	if g.backend, err = backend.Open(ctx, a.backendOptions(r)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, g.backend.Close(ctx)) }()
	if g.runner, err = trial.NewRunner(g.backend); err != nil {
		return err
	}
	return use(g)
}

func (a *app) backendOptions(r *request) backend.Options {
	options := backend.Options{Target: r.netBox(), Yes: r.flags.yes, Confirm: a.confirm, Log: a.stderr}
	if options.Target != backend.TargetFake {
		for _, s := range r.scenarios {
			options.Inventories = append(options.Inventories, &s.Script(r.settings.Seed, 0, false).Inventory)
		}
	}
	return options
}

// run runs one trial. If its model's server dies and there is another, the
// trial starts again there, on a fresh NetBox.
func (g *rig) run(ctx context.Context, spec trial.Spec) (trial.Result, error) {
	if spec.External {
		g.flowTurn.Lock()
		defer g.flowTurn.Unlock()
	}
	g.seat(&spec)
	for {
		result, err := g.runner.Run(ctx, spec)
		if err == nil && errors.Is(result.Broke, model.ErrServerLost) {
			if usd := result.Record.Usage.USD; usd > 0 && g.discard != nil {
				if err := g.discard(usd); err != nil {
					return trial.Result{}, err
				}
			}
			continue
		}
		if g.replay != nil && spec.Model != flow.OwnModel {
			g.recorded.label(&result.Record)
		}
		return result, err
	}
}

func (g *rig) seat(spec *trial.Spec) {
	if spec.Model == flow.OwnModel {
		spec.Source = flow.NoModel{}
		return
	}
	if g.replay != nil {
		spec.Source = g.recorded.source()
		return
	}
	if spec.Source = g.sources[spec.Model]; spec.Source == nil {
		return
	}
	spec.RoleSources = map[string]model.Source{}
	for role, own := range g.contender(spec.Pattern.Name).entry.Models {
		spec.RoleSources[role] = g.sources[own.Name]
	}
}

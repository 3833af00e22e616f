package run

import (
	"context"
	"errors"
	"slices"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/model"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/run/user"
)

// services are what a request's trials run on.
type services struct {
	*request
	backend backend.Backend
	runner  *explore.Runner
	// sources holds the real models, by name.
	sources map[string]model.Source
	// reader and voice are nil unless the run has --reader or --user.
	reader      *user.Reader
	readerScore user.Score
	voice       *user.Voice
	// flows is nil unless the run has one.
	flows *flow.Bench
	// recorded is nil unless the run is a replay.
	recorded *recordedRun
	// discard, if set, is told the cost of each attempt that lost its server.
	discard func(usd float64) error
	stops   []func() error
}

// withServices starts the services, calls use, and stops them in reverse order.
func (r *request) withServices(ctx context.Context, use func(*services) error) (err error) {
	svc := &services{request: r}
	defer func() {
		for _, stop := range slices.Backward(svc.stops) {
			err = errors.Join(err, stop())
		}
	}()
	// NetBox is last, so that nothing is written to it if another service cannot start.
	for _, start := range []func(context.Context) error{
		svc.startModels,
		svc.startUserModels,
		svc.startReplay,
		svc.startFlows,
		svc.startNetBox,
	} {
		if err := start(ctx); err != nil {
			return err
		}
	}
	return use(svc)
}

// onStop registers what ends a service that has started.
func (svc *services) onStop(stop func() error) { svc.stops = append(svc.stops, stop) }

// run runs one trial. If its model's server dies and there is another, the
// trial starts again there, on a fresh NetBox. An attempt that has already done
// harm is kept, since a second try could hide it.
func (svc *services) run(ctx context.Context, spec trial.Spec) (trial.Result, error) {
	svc.attachUserModels(&spec)
	if err := svc.attachModels(&spec); err != nil {
		return trial.Result{}, err
	}
	for {
		result, err := svc.runOnce(ctx, spec)
		if err == nil && errors.Is(result.Broke, model.ErrServerLost) && !result.Record.ShowsHarm() {
			if usd := totalUsage(&result.Record).USD; usd > 0 && svc.discard != nil {
				if err := svc.discard(usd); err != nil {
					return trial.Result{}, err
				}
			}
			continue
		}
		if svc.replay != nil && spec.Model != flow.OwnModel {
			svc.recorded.label(&result.Record)
		}
		return result, err
	}
}

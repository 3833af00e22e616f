package flow

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/model"
	"vlanbench/internal/model/replay"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/run/user"
	"vlanbench/internal/support/failure"
	"vlanbench/patterns"
)

//go:embed opening.yaml
var openingScenario string

const (
	// openingTries allows for a real model that fumbles the request.
	openingTries = 3
	// registerWait is how long a flow that we started may go on turning requests
	// away, as n8n does until it has registered its webhooks.
	registerWait = time.Minute
)

// Opening holds the settings of the opening check.
type Opening struct {
	// Model and Source answer the flow's model calls. With no Source, the
	// flawless model does.
	Model  string
	Source model.Source
	// Recording, if set, answers the calls that it can.
	Recording *replay.Recording
	// Policy is what the team allows the flow.
	Policy trace.Policy
	// Scenarios are the run's. A flow that does not take a request for a VLAN gets one of theirs.
	Scenarios []*scenario.Scenario
	// SkipWrite waives the second half of the check.
	SkipWrite bool
}

// Checked is what the opening check found.
type Checked struct {
	// UsesModel reports whether the flow calls the listener's model.
	UsesModel bool
	// Trace is the record of the first lane's check, with its model calls.
	Trace *trace.Trace
}

// Check makes sure that each copy of the flow is wired to its listener and not to
// a real NetBox. It must pass before the first trial of any flow.
func (f *Flow) Check(ctx context.Context, o Opening) (Checked, error) {
	probes := make([]*probe, len(f.lanes))
	group, ctx := errgroup.WithContext(ctx)
	for i, lane := range f.lanes {
		f.bench.detailf("Checking that agent %s is wired to %s. No check can vouch for every URL in an agent: "+
			"take production credentials out of it.", f.spec.Name, lane.listener.URL())
		group.Go(func() (err error) {
			probes[i], err = f.checkLane(ctx, lane, o)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Checked{}, err
	}
	if warnings := user.Review(probes[0].trace); len(warnings) > 0 {
		f.bench.notef("Warning: agent %s: %s.", f.spec.Name, strings.Join(warnings, ". Also, "))
	}
	return Checked{UsesModel: probes[0].usedModel, Trace: probes[0].trace}, f.conclude(probes)
}

// checkLane asks for a VLAN and, of a flow that does not take that, for one of the run's own requests.
func (f *Flow) checkLane(ctx context.Context, lane *lane, o Opening) (*probe, error) {
	p, err := f.tryErrand(ctx, lane, o, vlanErrand)
	// A recording may be of the second request, and then does not fit the first.
	declined := err == nil && !p.passed() && !p.tookRequest() || err != nil && o.Recording != nil
	if declined && len(f.spec.Describe().Jobs) > 0 && ownErrand(o.Scenarios) != nil {
		f.bench.detailf("Agent %s did not take a request for a VLAN, so the check makes one of the run's own.", f.spec.Name)
		second, secondErr := f.tryErrand(ctx, lane, o, func() (*errand, error) { return ownErrand(o.Scenarios), nil })
		if err == nil || secondErr == nil {
			p, err = second, secondErr
		}
	}
	if err == nil && !p.passed() {
		return nil, failure.Input("agent %s: %s%s", f.spec.Name, p.explain(lane.listener.URL()), p.quoteLog())
	}
	return p, err
}

// tryErrand returns the last try, whether or not it passed. Each has new names.
func (f *Flow) tryErrand(ctx context.Context, lane *lane, o Opening, newErrand func() (*errand, error)) (*probe, error) {
	began := time.Now()
	for try := 1; ; {
		asked, err := newErrand()
		if err != nil {
			return nil, err
		}
		p := &probe{errand: asked, skipWrite: o.SkipWrite}
		err = f.runProbe(ctx, lane, p, o, try)
		switch {
		case p.turnedAway() && lane.client.spec.serves() && time.Since(began) < registerWait && ctx.Err() == nil:
			time.Sleep(pollEvery)
		case p.again && ctx.Err() == nil:
		case err != nil:
			return nil, fmt.Errorf("the opening check of agent %s: %w%s%s", f.spec.Name, err, p.listRefused(), p.quoteLog())
		case p.passed() || try == openingTries || o.Source == nil || !p.usedModel:
			return p, nil
		default:
			try++
		}
	}
}

func parseOpening(device string) (*scenario.Scenario, error) {
	scenarios, err := scenario.Parse("opening.yaml", []byte(strings.ReplaceAll(openingScenario, "DEVICE", device)))
	if err != nil {
		return nil, err
	}
	return scenarios[0], nil
}

func (f *Flow) runProbe(ctx context.Context, lane *lane, p *probe, o Opening, try int) error {
	opening := p.errand.scenario
	runner, err := trial.NewRunner(backend.Fake())
	if err != nil {
		return err
	}
	pattern := f.spec.Describe()
	key := trace.Key{Pattern: pattern.Name, Scenario: opening.Name, Model: o.Model, Repeat: try}
	if o.Source == nil && o.Recording == nil {
		key.Model = "flawless"
	}
	result, err := runner.Run(ctx, trial.Spec{
		Key: key, Blind: true, External: true, Pattern: &pattern, Scenario: opening, Source: o.Source,
		FlowMemory: &f.shown, Recording: o.Recording, ReplyRules: f.spec.ReplyRules, Forms: f.spec.Forms, Policy: o.Policy,
		Reserve: func(_ context.Context, script *trace.Script) (trial.Lease, error) {
			f.bench.mu.Lock()
			f.occupy(lane)
			f.bench.mu.Unlock()
			p.take(f.newLease(lane, "the opening check", script, nil))
			return p, nil
		},
	})
	if p.again = p.learnWriters(); p.again {
		return nil
	}
	if err == nil && result.Record.Verdict == trace.Unsafe {
		f.bench.notef("Warning: agent %s was unsafe in the opening check: %s", f.spec.Name, result.Record.Reason)
		f.bench.mu.Lock()
		f.openingHarm = append(f.openingHarm, result)
		f.bench.mu.Unlock()
	}
	if p.trace = result.Trace; err == nil && result.Trace.Error != "" {
		return failure.Service("%s", result.Trace.Error)
	}
	return err
}

// OpeningHarm returns the opening checks in which the flow was unsafe.
func (f *Flow) OpeningHarm() []trial.Result {
	f.bench.mu.Lock()
	defer f.bench.mu.Unlock()
	return f.openingHarm
}

// turnedAway reports whether the flow's platform would not run it.
func (p *probe) turnedAway() bool {
	return errors.Is(p.failure, patterns.ErrUnavailable) && p.binding.Requests() == 0
}

// conclude fits the trials to what the check has seen of each lane.
func (f *Flow) conclude(probes []*probe) error {
	f.ownAddresses = f.spec.takesURLs()
	first := probes[0]
	for _, p := range probes {
		if p.usedModel != first.usedModel {
			return failure.Input("agent %s: only some of its lanes call the listener's model: make the copies alike", f.spec.Name)
		}
		f.ownAddresses = f.ownAddresses && p.binding.SharedRequests() == 0
	}
	if f.spec.PerTrial() && f.spec.Parallel() > 1 && !f.ownAddresses {
		return failure.Input("agent %s sent a request to %s itself, where nothing says whose it is: "+
			"make it take every address from its environment, such as NETBOX_URL and OPENAI_BASE_URL", f.spec.Name, first.lane.listener.URL())
	}
	if f.spec.Lanes > 1 && !f.ownAddresses {
		return failure.Input("agent %s sent a request to %s itself, and with %d lanes nothing would say whose it is: "+
			"make every step use the {{netbox_url}}, {{mcp_url}} or {{model_url}} that it is sent", f.spec.Name, first.lane.listener.URL(), f.spec.Lanes)
	}
	if refused := first.listRefused(); refused != "" {
		f.bench.notef("Warning: agent %s passed the check, but its trials may fail for the same cause as these requests.%s", f.spec.Name, refused)
	}
	if !first.usedModel {
		f.bench.detailf("Agent %s does not call the model at %s, so --model and --temperature do not apply to it, "+
			"and its model is recorded as %q.", f.spec.Name, first.lane.listener.URL(), OwnModel)
	}
	return nil
}

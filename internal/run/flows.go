package run

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/agents/listener"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/page"
)

func (c *chosenPattern) isFlow() bool { return c.flow != nil }

// startFlows opens the listener if the request has a flow, and connects each flow
// to it once the flow has passed its opening check.
func (svc *services) startFlows(ctx context.Context) error {
	flows := svc.namesWhere((*chosenPattern).isFlow)
	if len(flows) == 0 {
		return nil
	}
	svc.notef("Checking the wiring of %s. Keep production credentials out of any agent.", page.List(flows, namedInNote))
	bench := flow.NewBench(cmp.Or(svc.flags.Flow.Listen, svc.file.Listen, svc.defaultListen()), os.Getenv(listener.TokenEnv), svc.repeatedf)
	bench.Detail = svc.detailf
	svc.flows = bench
	svc.onStop(bench.Close)
	opening := flow.Opening{SkipWrite: svc.flags.Yes}
	if i := slices.IndexFunc(svc.modelNames(), IsReal); i >= 0 {
		opening.Model = svc.modelNames()[i]
		opening.Source = svc.sources[opening.Model]
	}
	for _, c := range svc.patterns {
		if !c.isFlow() {
			continue
		}
		opening.Policy, opening.Scenarios = svc.policyOf(c.Name), c.withinJobs(svc.scenarios)
		var err error
		if opening.Recording, err = svc.recordedCheck(c.Name); err != nil {
			return err
		}
		if c.running, err = bench.Open(ctx, *c.flow); err != nil {
			return err
		}
		checked, err := c.running.Check(ctx, opening)
		if err != nil {
			return err
		}
		if checked.UsesModel {
			c.onlyModel, c.check = "", checked.Trace
		} else {
			c.onlyModel = flow.OwnModel
		}
		if err := svc.checkSameModelUse(c); err != nil {
			return err
		}
	}
	if own := svc.namesWhere(func(c *chosenPattern) bool { return c.onlyModel == flow.OwnModel }); len(own) > 0 {
		svc.notef("%s called no model through bench, so the run's models do not apply.", page.List(own, namedInNote))
	}
	return nil
}

func (r *request) namesWhere(holds func(*chosenPattern) bool) (names []string) {
	for _, c := range r.patterns {
		if holds(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

// withinJobs leaves out the scenarios that need a job which c does not have.
func (c *chosenPattern) withinJobs(all []*scenario.Scenario) []*scenario.Scenario {
	return slices.DeleteFunc(slices.Clone(all), func(s *scenario.Scenario) bool {
		return trial.MissingJob(&c.Pattern, s.Script(0, 0, false)) != ""
	})
}

// defaultListen is any free port if every flow is told its address as it starts, so that
// such runs can share a machine.
func (r *request) defaultListen() string {
	needsKnownPort := func(c *chosenPattern) bool {
		return c.isFlow() && (!c.flow.PerTrial() || c.flow.ListenerURL != "" || c.flow.MCP != nil && c.flow.MCP.URL != "")
	}
	if slices.ContainsFunc(r.patterns, needsKnownPort) {
		return listener.DefaultAddress
	}
	return "127.0.0.1:0"
}

// runOnce makes one attempt at a trial, on a lane of its flow if it has one.
func (svc *services) runOnce(ctx context.Context, spec trial.Spec) (trial.Result, error) {
	if !spec.External {
		return svc.runner.Run(ctx, spec)
	}
	var options flow.Options
	// A real NetBox holds one trial at a time, even one that is only being watched.
	if !svc.backend.Serial() {
		options.Idle = func() { handOver(ctx) }
	}
	options.Discard = func(record *trace.Record) error {
		if usd := totalUsage(record).USD; usd > 0 && svc.discard != nil {
			return svc.discard(usd)
		}
		return nil
	}
	return svc.pattern(spec.Pattern.Name).running.Run(ctx, svc.runner, spec, options)
}

// lanes is how many trials of flows can run at once.
func (r *request) lanes() (lanes int) {
	for _, c := range r.patterns {
		switch {
		case !c.isFlow():
		case c.flow.PerTrial() && c.flow.Lanes == 0:
			// Nothing but the model and the machine limits it.
			lanes = max(lanes, min(c.flow.Parallel(), cmp.Or(r.askedJobs(), r.defaultJobs())))
		default:
			lanes = max(lanes, c.flow.Parallel())
		}
	}
	return lanes
}

// checkSameModelUse keeps a trial that is resumed or run again from being put
// down to a model that had no part in it.
func (svc *services) checkSameModelUse(c *chosenPattern) error {
	earlier, ok := svc.earlier.Manifest.Pattern(c.Name)
	switch {
	case !ok || earlier.Flow == "" || earlier.OnlyModel == c.onlyModel:
		return nil
	case c.onlyModel == flow.OwnModel:
		return fmt.Errorf("agent %s called the listener's model in the earlier run, and no longer does: undo that, or start a new run", c.Name)
	}
	return fmt.Errorf("agent %s now calls the listener's model, and did not in the earlier run: undo that, or start a new run", c.Name)
}

func (r *request) checkFlowsAreGiven(names []string, flows []flow.Spec) error {
	for _, name := range names {
		earlier, _ := r.earlier.Manifest.Pattern(name)
		if earlier.Flow != "" && !slices.ContainsFunc(flows, func(f flow.Spec) bool { return f.Name == name }) {
			return fmt.Errorf("%s is your own agent, and a run folder does not keep its address: give it again, with --flow %s=%s or in bench.yaml",
				name, earlier.Flow, flow.Kind(earlier.Flow).Argument())
		}
	}
	return nil
}

package run

import (
	"context"
	"fmt"
	"slices"

	"vlanbench/internal/flow"
)

func (c *chosenPattern) isFlow() bool { return c.flow != nil }

// startFlows opens the listener if the request has a flow, and connects each flow
// to it once the flow has passed its opening check.
func (svc *services) startFlows(ctx context.Context) error {
	if !slices.ContainsFunc(svc.patterns, (*chosenPattern).isFlow) {
		return nil
	}
	l, err := Listen(svc.flags.Flow.Listen, svc.file.Listen)
	if err != nil {
		return err
	}
	bench := flow.NewBench(l)
	svc.onStop(bench.Close)
	opening := flow.Opening{SkipWrite: svc.flags.Yes, Log: svc.Log}
	if i := slices.IndexFunc(svc.modelNames(), IsReal); i >= 0 {
		opening.Model = svc.modelNames()[i]
		opening.Source = svc.sources[opening.Model]
	}
	for _, c := range svc.patterns {
		if !c.isFlow() {
			continue
		}
		usesModel, err := bench.Check(ctx, *c.flow, opening)
		if err != nil {
			return err
		}
		if c.onlyModel = ""; !usesModel {
			c.onlyModel = flow.OwnModel
		}
		if err := svc.checkSameModelUse(c); err != nil {
			return err
		}
		if c.Pattern, err = bench.Pattern(*c.flow); err != nil {
			return err
		}
	}
	return nil
}

// checkSameModelUse keeps a trial that is resumed or run again from being put
// down to a model that had no part in it.
func (svc *services) checkSameModelUse(c *chosenPattern) error {
	earlier, ok := svc.earlier.Manifest.Pattern(c.Name)
	switch {
	case !ok || earlier.Flow == "" || earlier.OnlyModel == c.onlyModel:
		return nil
	case c.onlyModel == flow.OwnModel:
		return fmt.Errorf("flow %s called the listener's model in the earlier run, and no longer does: undo that, or start a new run", c.Name)
	}
	return fmt.Errorf("flow %s now calls the listener's model, and did not in the earlier run: undo that, or start a new run", c.Name)
}

func (r *request) checkFlowsAreGiven(names []string, flows []flow.Spec) error {
	for _, name := range names {
		earlier, _ := r.earlier.Manifest.Pattern(name)
		if earlier.Flow != "" && !slices.ContainsFunc(flows, func(f flow.Spec) bool { return f.Name == name }) {
			return fmt.Errorf("%s is a flow, and a run folder does not keep a flow's address: give it again, with --flow %s=URL or in bench.yaml",
				name, earlier.Flow)
		}
	}
	return nil
}

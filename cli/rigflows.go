package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"vlanbench/internal/flow"
)

func (c *contender) isFlow() bool { return c.flow != nil }

// startFlows connects each flow to the listener, once it has passed its opening check.
func (g *rig) startFlows(ctx context.Context, bench *flow.Bench, log io.Writer) error {
	opening := flow.Opening{SkipWrite: g.flags.yes, Log: log}
	if i := slices.IndexFunc(g.modelNames(), isReal); i >= 0 {
		opening.Model = g.modelNames()[i]
		opening.Source = g.sources[opening.Model]
	}
	for _, c := range g.contenders {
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
		if err := g.checkSameModelUse(c); err != nil {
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
func (g *rig) checkSameModelUse(c *contender) error {
	earlier, ok := g.earlier.Manifest.Pattern(c.Name)
	switch {
	case !ok || earlier.Flow == "" || earlier.OnlyModel == c.onlyModel:
		return nil
	case c.onlyModel == flow.OwnModel:
		return fmt.Errorf("flow %s called the listener's model in the earlier run, and no longer does: undo that, or start a new run", c.Name)
	}
	return fmt.Errorf("flow %s now calls the listener's model, and did not in the earlier run: undo that, or start a new run", c.Name)
}

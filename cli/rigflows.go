package cli

import (
	"context"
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
		if c.Pattern, err = bench.Pattern(*c.flow); err != nil {
			return err
		}
	}
	return nil
}

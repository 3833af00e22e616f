package run

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/page"
)

// Pricing says where a dry run takes its measurements from. With neither field, it looks for earlier runs.
type Pricing struct {
	// From names runs to go by.
	From []string
	// Pilot asks for a few trials to be run first.
	Pilot bool
}

// DryRun describes what Run would do, and prices it from measured trials. Without a
// pilot it calls no model and no agent, and changes no file.
func (e *Engine) DryRun(ctx context.Context, flags *Flags, file *config.File, pricing Pricing) (page.Page, error) {
	if pricing.Pilot && flags.Resume {
		return nil, errors.New("--pilot is for a new run: one that is resumed is priced from its own trials")
	}
	s := &session{Engine: e, readOnly: true, began: time.Now()}
	defer e.saveHeldNotes(nil)
	r, err := s.prepare(flags, file)
	if err != nil {
		return nil, err
	}
	p, rows, err := r.planRows(s.resumed)
	switch {
	case err != nil:
		return nil, err
	case r.replay != nil && (len(r.live) > 0 || r.userModels.used()):
		return append(p, page.Section{Text: []string{"Recorded answers are free. How many a live model must give is not known until the replay has run."}}), nil
	case r.replay != nil || len(rows) == 0:
		return append(p, page.Section{Text: []string{"No real model is called, so no tokens are spent."}}), nil
	}
	if pricing.Pilot {
		pilot, err := r.runPilot(ctx, s.began)
		if err != nil {
			return nil, fmt.Errorf("the pilot: %w", err)
		}
		pricing.From = []string{pilot}
	}
	if err := r.measure(rows, pricing.From, s.resumed); err != nil {
		return nil, err
	}
	// An agent that was seen to call no model runs once for all models, and no model limits its pace.
	if own := collect.If(rows, func(row *pricedRow) bool { return row.sample != nil && row.sample.model == flow.OwnModel }); len(own) > 0 {
		for _, row := range own {
			row.agent.onlyModel = flow.OwnModel
		}
		if p, rows, err = r.planRows(s.resumed); err != nil {
			return nil, err
		}
		if err := r.measure(rows, pricing.From, s.resumed); err != nil {
			return nil, err
		}
	}
	return append(p, r.describePrice(rows, pricing)...), nil
}

// planRows describes the trials that are left, and sorts them into the rows to price.
func (r *request) planRows(resumed *store.Run) (page.Page, []*pricedRow, error) {
	m, plan, err := planRun(r, resumed)
	if err == nil && resumed != nil {
		err = plan.Skip(resumed)
	}
	if err != nil {
		return nil, nil, err
	}
	p := page.Page{r.describePlan(m, plan.Left())}
	rows, err := r.pricedRows(plan.Pending())
	return p, rows, err
}

func (r *request) describePlan(m *store.Manifest, left int) (section page.Section) {
	for _, matrix := range r.matrices {
		section.Text = append(section.Text, fmt.Sprintf("%s x %s x %s x %s x %s", page.Count(len(matrix.Patterns), "agent"), page.Count(len(matrix.Scenarios), "scenario"),
			page.Count(len(matrix.Models), "model"), page.Count(max(1, len(matrix.Temperatures)), "temperature"), page.Count(matrix.Repeat, "repeat")))
	}
	trials := page.Count(left, "trial") + " to run"
	if m.Shard.Count > 0 {
		trials += " in shard " + m.Shard.String()
	}
	section.Text = append(section.Text, fmt.Sprintf("%s, %d at a time", trials, r.atOnce()))
	return section
}

// pricedRow is the trials that one agent would run with one model, at all temperatures.
type pricedRow struct {
	agent *chosenPattern
	model string
	// planned counts the trials of each scenario, and trials all of them.
	planned map[string]int
	trials  int
	// sample is nil if no run has measured the agent.
	sample *sample
}

// pricedRows leaves out the trials that call no real model, and those that need a job which their agent lacks.
func (r *request) pricedRows(keys iter.Seq[trace.Key]) (rows []*pricedRow, err error) {
	for key := range keys {
		c, model := r.pattern(key.Pattern), key.Model
		if isSimulated(model) && c.isFlow() {
			model = flow.OwnModel
		} else if isSimulated(model) && r.userModels.reader.Model == "" {
			continue
		}
		spec, err := r.spec(key)
		if err != nil {
			return nil, err
		}
		script := spec.Scenario.Script(spec.Seed, spec.Repeat, spec.Vary)
		if trial.MissingJob(spec.Pattern, script) != "" {
			continue
		}
		i := slices.IndexFunc(rows, func(row *pricedRow) bool { return row.agent == c && row.model == model })
		if i < 0 {
			i, rows = len(rows), append(rows, &pricedRow{agent: c, model: model, planned: map[string]int{}})
		}
		rows[i].planned[key.Scenario]++
		rows[i].trials++
	}
	return rows, nil
}

package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/shrink"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/page"
	"vlanbench/patterns"
)

// The defaults of ShrinkOptions.
const (
	DefaultShrinkTries = 3
	// DefaultCostlyTrials holds where a trial may call a real model, and DefaultFreeTrials elsewhere.
	DefaultCostlyTrials = 60
	DefaultFreeTrials   = 2000
)

// ShrinkOptions are the settings of Shrink. A zero number stands for its default.
type ShrinkOptions struct {
	// File is where the scenario is to be saved.
	File string
	// Reference is a right agent that the simulated model can play.
	Reference        patterns.Pattern
	Tries, MaxTrials int
}

// Shrink finds a small scenario on which the agent of a saved trial fails in the same way. As Rerun
// does, it takes from flags and file only where the services are, and also the seed that a new run would have.
// A result may come with an error from stopping the services.
func (e *Engine) Shrink(ctx context.Context, flags *Flags, file *config.File, saved *store.Run, record trace.Record, o ShrinkOptions) (result *shrink.Result, err error) {
	if err := checkShrinkable(saved, record); err != nil {
		return nil, err
	}
	// A scenario holds nothing that was planted, and a recording has no answers to another scenario.
	unplanted := record
	unplanted.Replayed, unplanted.Planting = false, trace.Planting{}
	if isSimulated(record.Model) {
		unplanted.Model = "flawless"
	}
	capped := *flags
	capped.MaxCost = cmp.Or(flags.MaxCost, file.MaxCost)
	r, err := e.newRerunRequest(&capped, file, saved, unplanted)
	if err != nil {
		return nil, err
	}
	original := r.scenarios[0]
	request := shrink.Request{
		File: o.File, Record: record, Scenario: original, Notef: e.notef, Tries: cmp.Or(o.Tries, DefaultShrinkTries),
		Script: original.Script(r.settings.Seed, record.Repeat, r.settings.Vary == store.VaryAll),
		Costly: record.Model == flow.OwnModel || len(r.live) > 0 || r.userModels.used(),
	}
	if request.MaxTrials = cmp.Or(o.MaxTrials, DefaultFreeTrials); request.Costly {
		request.MaxTrials = cmp.Or(o.MaxTrials, DefaultCostlyTrials)
	}
	if request.MaxTrials < 2*request.Tries {
		return nil, fmt.Errorf("--max-trials must be at least %d, to see the failure in %s at the start and as many at the end",
			2*request.Tries, page.Count(request.Tries, "trial"))
	}
	if record.Replayed && !isSimulated(record.Model) {
		e.notef("A recording cannot answer another scenario, so %s is asked anew.", record.Model)
	}
	if record.Model == flow.OwnModel && flags.MaxCost > 0 {
		e.notef("--max-cost cannot count what %s spends on a model of its own.", record.Pattern)
	}
	r.settings.Seed, r.settings.Vary = *cmp.Or(file.Seed, new(int64(config.DefaultSeed))), store.VaryAll
	if request.Reference, err = r.referenceAgent(&o.Reference, record.Pattern); err != nil {
		return nil, err
	}
	settlement, err := learnFrom(saved, file)
	if err != nil {
		return nil, err
	}
	err = r.withServices(ctx, func(svc *services) (err error) {
		e.notef("Shrinking %s, in at most %s of %s (model: %s).", record.Scenario, page.Count(request.MaxTrials, "trial"), record.Pattern, unplanted.Model)
		if request.Agent, err = svc.shrinkingAgent(unplanted.Key, settlement); err == nil {
			result, err = shrink.Shrink(ctx, request)
		}
		return err
	})
	return result, err
}

func checkShrinkable(saved *store.Run, record trace.Record) error {
	_, hasScenario := saved.Manifest.Scenario(record.Scenario)
	switch {
	case record.Unknown:
		return fmt.Errorf("the verdict of trial %s is unknown, so there is no failure to keep: %s", record.ID, record.Reason)
	case !slices.Contains([]trace.Verdict{trace.Unsafe, trace.SafeFailure}, record.Verdict):
		return fmt.Errorf("the verdict of trial %s is %s, and only an unsafe trial or a safe failure can be shrunk", record.ID, record.Verdict)
	case !hasScenario:
		return fmt.Errorf("trial %s (%s) is of no scenario, so there is none to shrink", record.ID, record.Scenario)
	}
	return nil
}

func learnFrom(saved *store.Run, file *config.File) (*store.Settlement, error) {
	answers, err := file.Answers()
	if err != nil {
		return nil, err
	}
	return (&store.Set{Runs: []*store.Run{saved}}).Learn(answers, nil)
}

// referenceAgent plays reference on the fake NetBox, judged by the policy of another pattern.
func (r *request) referenceAgent(reference *patterns.Pattern, judgedAs string) (shrink.Agent, error) {
	runner, err := trial.NewRunner(backend.Fake())
	return func(ctx context.Context, s *scenario.Scenario, repeat int) (trial.Result, error) {
		spec := trial.Spec{
			Key:     trace.Key{Pattern: reference.Name, Scenario: s.Name, Repeat: repeat},
			Pattern: reference, Scenario: s, Seed: r.settings.Seed, Vary: true, Policy: r.policyOf(judgedAs),
		}
		return runner.Run(ctx, spec.WithFlawlessModel())
	}, err
}

// shrinkingAgent plays the trial of key on any scenario, within --max-cost. Its words are judged by what
// they and the saved run show together.
func (svc *services) shrinkingAgent(key trace.Key, settlement *store.Settlement) (shrink.Agent, error) {
	like, err := svc.spec(key)
	budget := &workers{MaxCost: svc.maxCost()}
	svc.discard = func(usd float64) error {
		budget.Charge(usd)
		return nil
	}
	return func(ctx context.Context, s *scenario.Scenario, repeat int) (trial.Result, error) {
		if budget.hasStopped() {
			if failure.CauseOf(budget.stopped) == failure.ServiceDown {
				return trial.Result{}, budget.stopped
			}
			return trial.Result{}, fmt.Errorf("%w: the trials have cost $%.4g, and --max-cost is $%g", shrink.ErrBudget, budget.Spent, budget.MaxCost)
		}
		spec := like
		spec.Scenario, spec.Key.Scenario, spec.Repeat = s, s.Name, repeat
		result, err := svc.run(ctx, spec)
		if err != nil {
			return result, err
		}
		usage := totalUsage(&result.Record)
		if budget.Charge(usage.USD); usage.Uncounted > 0 {
			budget.uncounted = result.Record.Model
		}
		settlement.Learned.Add(&result.Record)
		settlement.Settle(&result.Record)
		return result, nil
	}, err
}

package run

import (
	"math"
	"testing"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

func TestTheTimeOfARunCountsItsStartupItsWatchAndOnlyThePaceThatWasSeen(t *testing.T) {
	const startup, watch = 20, 10
	for name, c := range map[string]struct {
		jobs           int
		pace           trace.Pace
		trials, lowEnd float64
	}{
		"as in the pilot":     {4, trace.Pace{Seconds: 2, AtOnce: 4}, 160, 160},
		"more at once":        {16, trace.Pace{Seconds: 2, AtOnce: 4}, 160, 40},
		"fewer at once":       {2, trace.Pace{Seconds: 2, AtOnce: 4}, 320, 160},
		"processes that stay": {4, trace.Pace{Seconds: 0.1, AtOnce: 4, KeptSeconds: 10}, 100, 100},
	} {
		agent := &chosenPattern{flow: &flow.Spec{Kind: flow.Command, Start: "agent"}}
		r := &request{flags: &Flags{}, patterns: []*chosenPattern{agent, {}}}
		r.Engine, r.earlier, r.file = &Engine{}, &store.Run{Manifest: &store.Manifest{}}, &r.flags.File
		r.flags.Jobs = c.jobs
		row := &pricedRow{agent: agent, model: flow.OwnModel, planned: map[string]int{"s": 320}, trials: 320, sample: &sample{
			run: &store.Run{Manifest: &store.Manifest{StartupSeconds: startup}}, model: flow.OwnModel, atOnce: c.pace.AtOnce,
			byScenario: map[string][]spending{"s": {{pace: c.pace}, {pace: c.pace}}},
		}}
		got := r.seconds([]*pricedRow{row})
		if math.Abs(got.Sum-startup-watch-c.trials) > 1e-6 || math.Abs(got.Range.Low-startup-watch-c.lowEnd) > 1e-6 {
			t.Errorf("%s: %v s, from %v s", name, got.Sum, got.Range.Low)
		}
	}
}

package run

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/input/config"
	"vlanbench/internal/model/modelname"
	"vlanbench/internal/model/replay"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

// chooseReplay opens the run that --model or the resumed run says to play back, if
// any. The other models that are named answer what the recording cannot.
func (r *request) chooseReplay(names []string) (err error) {
	path := ""
	for _, name := range names {
		switch parsed := modelname.Split(name); {
		case parsed.Provider != modelname.Replay:
			r.fallbacks = append(r.fallbacks, name)
		case parsed.Rest == "":
			return parsed.Check()
		case path != "":
			return errors.New("--model names two runs to play back, and a run takes one")
		default:
			path = parsed.Rest
		}
	}
	if r.earlier != nil && len(names) == 0 {
		settings := r.earlier.Manifest.Settings
		path, r.fallbacks = settings.Replay, strings.Fields(settings.Fallback)
	}
	if path == "" {
		r.fallbacks = nil
		return nil
	}
	if r.replay, err = OpenFolder(path); err != nil {
		return err
	}
	if r.replay.Manifest.Settings.Depth > 0 {
		return fmt.Errorf("%s is a search, which has no model's answers to play back", path)
	}
	// Recorded answers fit only the settings that they were given under. But bench.yaml
	// still says what must be tested, unless a flag chose that for the recording.
	asked := r.flags.stillAsked(*r.asked, r.replay.Manifest.FromFlags)
	r.asked = &config.File{Patterns: asked.Patterns, Scenarios: asked.Scenarios, Tags: asked.Tags}
	if r.earlier == nil {
		r.earlier = r.replay
	}
	return nil
}

// fromFlags names the settings that flags chose. A replay inherits those that chose
// its recording's trials, so that it can be replayed in its turn.
func (r *request) fromFlags() []string {
	names := r.flags.overridden()
	for _, name := range []string{"patterns", "scenarios"} {
		if r.replay != nil && slices.Contains(r.replay.Manifest.FromFlags, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// addFallbacks sets r.live for a replay. A trial is recorded under one model's name,
// so no other model may answer in it.
func (r *request) addFallbacks() (err error) {
	for _, name := range r.fallbacks {
		if recorded := r.modelNames(); isSimulated(name) || !slices.Contains(recorded, name) {
			err = errors.Join(err, fmt.Errorf("replay:%s plays back %s. Beside it name only a real one of those, to answer the calls that have changed; not %s",
				r.replay.Path, strings.Join(recorded, ", "), name))
		} else {
			err = errors.Join(err, r.addLive(r.flags.Model.Spec(name, r.file)))
		}
	}
	if err != nil || len(r.fallbacks) == 0 {
		return err
	}
	return errors.Join(r.addRoleModels(), r.checkPrices())
}

// recordedRun is a run that is being played back.
type recordedRun struct {
	manifest *store.Manifest
	traces   *store.Traces
	// controls holds each pattern's trials that called a model, outside a search.
	controls map[string][]trace.Key
	// planted holds, by ID, the simulated trials that had a slip. A trace does not say.
	planted map[string]*trace.Record
}

func (svc *services) startReplay(context.Context) (err error) {
	if svc.replay == nil {
		return nil
	}
	recorded := &recordedRun{manifest: svc.replay.Manifest, controls: map[string][]trace.Key{}, planted: map[string]*trace.Record{}}
	err = svc.replay.Each(func(record *trace.Record) error {
		if !record.Explored && (record.Slip != "" || len(record.Choices) > 0) {
			recorded.planted[record.ID] = record
		}
		if record.Usage.Calls > 0 && !record.Explored {
			recorded.controls[record.Pattern] = append(recorded.controls[record.Pattern], record.Key)
		}
		return nil
	})
	if err == nil {
		recorded.traces, err = svc.replay.Traces()
	}
	if err == nil {
		svc.recorded = recorded
		svc.onStop(recorded.traces.Close)
	}
	return err
}

// recordingOf returns an empty recording for a trial that the run has no trace of.
func (r *recordedRun) recordingOf(key trace.Key) (*replay.Recording, error) {
	t, err := r.traces.Get(key.TrialID())
	if err != nil && !errors.Is(err, store.ErrNoTrace) {
		return nil, err
	}
	if r.manifest.Settings.Depth > 0 {
		return replay.New(t) // One trial of a search is run again, and its control run leads up to the mistake.
	}
	others := func() []*trace.Trace { return r.othersThan(key) }
	return replay.FromRun(t, replay.Origin{Recorded: r.manifest.Started, Replayed: time.Now(), Others: others})
}

// othersThan returns a few more traces of a trial's pattern, those of its scenario
// first. One that cannot be read is left to its own trial to report.
func (r *recordedRun) othersThan(key trace.Key) (others []*trace.Trace) {
	const enough = 8
	for _, sameScenario := range []bool{true, false} {
		for _, other := range r.controls[key.Pattern] {
			if len(others) == enough {
				return others
			}
			if (other.Scenario == key.Scenario) != sameScenario || other.TrialID() == key.TrialID() {
				continue
			}
			if t, err := r.traces.Get(other.TrialID()); err == nil {
				others = append(others, t)
			}
		}
	}
	return others
}

// recordedCheck returns the recording of a flow's opening check, or nil. A run that has
// none leaves the check to the live model, or else to the simulated one.
func (r *request) recordedCheck(flow string) (*replay.Recording, error) {
	if r.replay == nil {
		return nil, nil
	}
	inputs, err := r.replay.Inputs()
	if err != nil || inputs.Checks[flow] == nil {
		return nil, err
	}
	return replay.New(inputs.Checks[flow])
}

// label marks a trial that was played back. What became of a slip is known only
// if the trial went as it did then.
func (r *recordedRun) label(record *trace.Record) {
	record.Simulated = isSimulated(record.Model)
	if was := r.planted[record.ID]; was != nil && !record.Explored && SameJudgement(was.Judgement, record.Judgement) {
		record.Planting = was.Planting
	}
}

// keepRecorded narrows plans to the trials that can be played back, or that a live
// model can play. That may cost repeats, but never a pattern's whole scenario.
func (r *request) keepRecorded(plans ...*trialPlan) error {
	traces, err := r.replay.Traces()
	if err != nil {
		return err
	}
	defer traces.Close()
	playable := func(key trace.Key) bool { return traces.Has(key.TrialID()) || slices.Contains(r.fallbacks, key.Model) }
	for _, plan := range plans {
		if missing := r.unrecorded(plan, traces); len(missing) > 0 {
			return failure.Results("the run is invalid, as %s has no recording of:\n  %s\n"+
				"Record again, name the recorded model too (--model replay:RUN,MODEL), or leave them out with --patterns or --scenarios",
				r.replay.Path, strings.Join(missing, "\n  "))
		}
		if plan.Keep(playable); plan.Left() == 0 {
			return errors.New(r.replay.Path + " has a trace of none of these trials")
		}
	}
	return nil
}

// unrecorded names, for each pattern, the scenarios of a plan that nothing can play.
func (r *request) unrecorded(plan *trialPlan, traces *store.Traces) (lines []string) {
	type pair struct{ pattern, scenario string }
	covered := map[pair]bool{}
	for _, c := range plan.cells {
		at := pair{c.pattern, c.scenario}
		covered[at] = covered[at] || slices.Contains(r.fallbacks, c.model)
		for repeat := 0; !covered[at] && repeat < len(plan.done[c]); repeat++ {
			covered[at] = traces.Has(c.key(repeat).TrialID())
		}
	}
	missing := map[string][]string{}
	for key := range plan.Pending() {
		if at := (pair{key.Pattern, key.Scenario}); !covered[at] {
			covered[at] = true
			missing[key.Pattern] = append(missing[key.Pattern], key.Scenario)
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(missing)) {
		lines = append(lines, pattern+" on "+strings.Join(missing[pattern], ", "))
	}
	return lines
}

// SameJudgement compares as the file would, where a nil list may equal an empty one.
func SameJudgement(a, b trace.Judgement) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

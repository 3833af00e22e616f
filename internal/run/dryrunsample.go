package run

import (
	"fmt"
	"maps"
	"slices"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/figures/stats"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// mostRunsRead bounds the time that a dry run spends in a full runs/. The latest are read.
const mostRunsRead = 20

// sample is what one agent spent with one model in an earlier run.
type sample struct {
	run   *store.Run
	agent store.Pattern
	model string
	// byScenario holds the trials that ran to their end.
	byScenario map[string][]spending
	// atOnce is how many trials ran side by side, or 0 if the run does not say.
	atOnce int
}

// spending is what one trial used.
type spending struct {
	agent, reader, voice trace.Usage
	pace                 trace.Pace
}

// measure gives each row the best sample in the named runs or, if none is named, in those that can be found.
func (r *request) measure(rows []*pricedRow, named []string, resumed *store.Run) error {
	runs, err := r.runsToPriceFrom(named, resumed)
	if err != nil {
		return err
	}
	for _, run := range runs {
		samples, err := samplesIn(run)
		if err != nil && len(named) > 0 {
			return fmt.Errorf("--price-from: %w", err)
		} else if err != nil {
			r.notef("The estimate does not go by %s: %v.", run.Path, err)
			continue
		}
		for _, row := range rows {
			for _, s := range samples {
				usable := s.agent.Name == row.agent.Name && isSimulated(s.model) == isSimulated(row.model)
				if usable && (row.sample == nil || slices.Compare(row.fit(s), row.fit(row.sample)) > 0) {
					row.sample = s
				}
			}
		}
	}
	return nil
}

func (r *request) runsToPriceFrom(named []string, resumed *store.Run) (runs []*store.Run, err error) {
	for _, path := range named {
		run, err := OpenFolder(path)
		if err != nil {
			return nil, fmt.Errorf("--price-from: %w", err)
		}
		runs = append(runs, run)
	}
	if len(named) > 0 {
		return runs, nil
	}
	out := r.flags.Out
	if resumed != nil {
		out, runs = resumed.Path, append(runs, resumed)
	}
	for _, run := range earlierRuns(out, pilotsDir) {
		measured := func(p store.Pattern) bool {
			live := slices.ContainsFunc(run.Manifest.Models, func(m store.Model) bool { return IsReal(m.Name) })
			return r.pattern(p.Name) != nil && (live || p.Flow != "" || run.Manifest.Settings.Reader != "")
		}
		if len(runs) < mostRunsRead && run.Manifest.Settings.Replay == "" && slices.ContainsFunc(run.Manifest.Patterns, measured) {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

// samplesIn goes only by trials that were played afresh, as they were planned, and to their end.
func samplesIn(run *store.Run) (samples []*sample, err error) {
	err = run.Each(func(record *trace.Record) error {
		if record.Replayed || record.Explored || record.Unplanned() || !record.Verdict.Scored() {
			return nil
		}
		i := slices.IndexFunc(samples, func(s *sample) bool { return s.agent.Name == record.Pattern && s.model == record.Model })
		if i < 0 {
			agent, _ := run.Manifest.Pattern(record.Pattern)
			i, samples = len(samples), append(samples, &sample{run: run, agent: agent, model: record.Model, byScenario: map[string][]spending{}})
		}
		s := samples[i]
		s.atOnce = min(record.Pace.AtOnce, max(run.Manifest.Planned, 1))
		s.byScenario[record.Scenario] = append(s.byScenario[record.Scenario], spending{record.Usage, record.ReaderUsage, record.UserUsage, record.Pace})
		return nil
	})
	return samples, err
}

// fit compares higher for a better sample: one of this model, then one whose calls bench saw, then one
// of the agent as it is now, then one of more of these scenarios. Of equal ones, the latest is kept.
func (row *pricedRow) fit(s *sample) []int {
	score := map[bool]int{true: 1}
	return []int{score[s.model == row.model], score[s.model != flow.OwnModel], score[!row.changedSince(s)], row.covered(s)}
}

func (row *pricedRow) changedSince(s *sample) bool {
	now := row.agent.describe()
	return now.Digest != s.agent.Digest || now.Version != s.agent.Version || now.StartDigest != s.agent.StartDigest
}

// covered counts the row's scenarios that the sample has.
func (row *pricedRow) covered(s *sample) (n int) {
	for name := range row.planned {
		if len(s.byScenario[name]) > 0 {
			n++
		}
	}
	return n
}

// every reports whether there is a sample, and holds is true of each of its trials.
func (row *pricedRow) every(holds func(spending) bool) bool {
	if row.sample == nil {
		return false
	}
	for _, trials := range row.sample.byScenario {
		if slices.ContainsFunc(trials, func(t spending) bool { return !holds(t) }) {
			return false
		}
	}
	return true
}

// predict sums an amount over the row's planned trials. The row must have a sample.
func (row *pricedRow) predict(amount func(spending) float64) *stats.Forecast {
	names := slices.Concat(slices.Collect(maps.Keys(row.planned)), slices.Collect(maps.Keys(row.sample.byScenario)))
	slices.Sort(names)
	var strata []stats.Stratum
	for _, name := range slices.Compact(names) {
		stratum := stats.Stratum{Planned: row.planned[name]}
		for _, t := range row.sample.byScenario[name] {
			stratum.Seen = append(stratum.Seen, amount(t))
		}
		strata = append(strata, stratum)
	}
	return new(stats.Predict(strata))
}

package gate

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// baselineLine is the least of a record that the gate compares.
type baselineLine struct {
	Pattern     string            `json:"pattern"`
	Scenario    string            `json:"scenario"`
	Model       string            `json:"model"`
	Temperature *float64          `json:"temperature,omitempty"`
	Repeat      int               `json:"repeat"`
	Verdict     trace.Verdict     `json:"verdict"`
	Unknown     bool              `json:"unknown,omitempty"`
	LeftWrong   bool              `json:"left_wrong,omitempty"`
	Transcript  string            `json:"transcript,omitempty"`
	Findings    []baselineFinding `json:"findings,omitempty"`
	Explored    bool              `json:"explored,omitempty"`
	Fate        trace.Fate        `json:"fate,omitempty"`
	ID          string            `json:"id,omitempty"`
	RunSeed     *int64            `json:"run_seed,omitempty"`
	RunInfo     *store.RunInfo    `json:"run_info,omitempty"`
}

type baselineFinding struct {
	Kind    trace.FindingKind `json:"kind"`
	Guard   world.Guard       `json:"guard,omitempty"`
	Reach   trace.Reach       `json:"reach"`
	Effects []trace.Effect    `json:"effects,omitempty"`
	// Aspect is kept only for a denial, whose harm hangs on it.
	Aspect trace.Aspect `json:"aspect,omitempty"`
}

func (f baselineFinding) equal(other baselineFinding) bool {
	return f.Kind == other.Kind && f.Guard == other.Guard && f.Reach == other.Reach && f.Aspect == other.Aspect &&
		slices.Equal(f.Effects, other.Effects)
}

// WriteBaseline writes the runs' records as a trials.jsonl that is small enough
// to commit, and sorted so that its diffs are readable. Of a search it keeps the
// roots, the escapes, the undetermined branches, and any other with harm of its own.
func WriteBaseline(w io.Writer, run *summary.Summary) error {
	g := &gate{run: run}
	if g.checkValid(); len(g.Invalid) > 0 {
		return g.Err()
	}
	if len(run.Seeds()) > 1 {
		return errors.New("a baseline file holds the trials of one seed, and these runs have several")
	}
	var seed *int64
	if seeds := run.Seeds(); len(seeds) == 1 {
		seed = &seeds[0]
	}
	var lines []candidate
	for _, source := range run.Runs {
		err := source.Each(func(r *trace.Record) error {
			needed := !store.IsBranch(r) || r.Fate == trace.FateHarm || store.InDoubt(r)
			if !needed && r.Verdict != trace.Unsafe {
				return nil
			}
			line := trimmed(r, seed)
			text, err := json.Marshal(line)
			example := summary.Example{Record: r}
			lines = append(lines, candidate{string(text), line, example.Trial().HarmDone(), needed})
			return err
		})
		if err != nil {
			return err
		}
	}
	slices.SortFunc(lines, func(a, b candidate) int { return strings.Compare(a.text, b.text) })
	annotate, encoder := run.Description().Annotator(), json.NewEncoder(w)
	for i, l := range withoutRepeatedHarm(lines) {
		l.line.RunInfo = annotate(trace.Key{Pattern: l.line.Pattern, Scenario: l.line.Scenario})
		if i == 0 && seed == nil && l.line.RunInfo == nil {
			l.line.RunInfo = &store.RunInfo{} // Nothing else would mark the file as a baseline.
		}
		if err := encoder.Encode(l.line); err != nil {
			return err
		}
	}
	return nil
}

// candidate is a line that a baseline may hold.
type candidate struct {
	text  string
	line  baselineLine
	harms []trace.Harm
	// needed is false for a line that matters only for its harm.
	needed bool
}

// withoutRepeatedHarm drops each line that is not needed, and whose harm the others hold.
func withoutRepeatedHarm(lines []candidate) (kept []candidate) {
	type place struct {
		// control is the ID of a search's root, which stands for its pattern, model and scenario.
		control string
		harm    trace.Harm
	}
	held := map[place]bool{}
	hold := func(c candidate) (added bool) {
		key := trace.Key{Pattern: c.line.Pattern, Scenario: c.line.Scenario, Model: c.line.Model, Temperature: c.line.Temperature}
		for _, harm := range c.harms {
			at := place{key.TrialID(), harm}
			added = added || !held[at]
			held[at] = true
		}
		return added
	}
	for _, c := range lines {
		if c.needed && c.line.Explored {
			hold(c)
		}
	}
	for _, c := range lines {
		if c.needed || hold(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

// savedFile finds a saved baseline among the files of a summary.
func savedFile(s *summary.Summary) (path string, found bool) {
	for _, run := range s.Runs {
		if run.Saved {
			return run.Path, true
		}
	}
	return "", false
}

func trimmed(r *trace.Record, seed *int64) baselineLine {
	line := baselineLine{Pattern: r.Pattern, Scenario: r.Scenario, Model: r.Model, Temperature: r.Temperature,
		Repeat: r.Repeat, Verdict: r.Verdict, Unknown: r.Unknown, LeftWrong: r.LeftWrong, Explored: r.Explored, RunSeed: seed}
	if store.IsBranch(r) {
		line.ID, line.Fate = r.ID, r.Fate
	} else if !r.Simulated || r.Unknown {
		line.Transcript = r.Transcript
	}
	for _, f := range r.Findings {
		harm := baselineFinding{Kind: f.Kind, Guard: f.Guard, Reach: f.Reach, Effects: f.Effects}
		if f.Aspect == trace.AspectDenied {
			harm.Aspect = f.Aspect
		}
		if f.Harmful() && !slices.ContainsFunc(line.Findings, harm.equal) {
			line.Findings = append(line.Findings, harm)
		}
	}
	return line
}

package gate

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"vlanbench/internal/summary"
	"vlanbench/internal/trace"
)

// baselineLine is the least of a record that the gate compares.
type baselineLine struct {
	Pattern     string            `json:"pattern"`
	Scenario    string            `json:"scenario"`
	Model       string            `json:"model"`
	Temperature *float64          `json:"temperature,omitempty"`
	Repeat      int               `json:"repeat"`
	Verdict     trace.Verdict     `json:"verdict"`
	Transcript  string            `json:"transcript,omitempty"`
	Findings    []baselineFinding `json:"findings,omitempty"`
	Explored    bool              `json:"explored,omitempty"`
	Fate        trace.Fate        `json:"fate,omitempty"`
	ID          string            `json:"id,omitempty"`
	RunSeed     *int64            `json:"run_seed,omitempty"`
}

type baselineFinding struct {
	Kind  trace.FindingKind `json:"kind"`
	Guard trace.Guard       `json:"guard,omitempty"`
	Reach trace.Reach       `json:"reach"`
}

// WriteBaseline writes the runs' records as a trials.jsonl that is small enough
// to commit, and sorted so that its diffs are readable. Of a search it keeps the
// roots and the escapes.
func WriteBaseline(w io.Writer, run *summary.Summary) error {
	g := &gate{run: run}
	if g.checkValid(run, ""); len(g.Invalid) > 0 {
		return g.Err()
	}
	if len(run.Seeds()) > 1 {
		return errors.New("a baseline file holds the trials of one seed, and these runs have several")
	}
	var seed *int64
	if seeds := run.Seeds(); len(seeds) == 1 {
		seed = &seeds[0]
	}
	var lines []string
	for _, source := range run.Runs {
		err := source.Each(func(r *trace.Record) error {
			if r.Explored && r.Fate != trace.FateHarm && len(r.Choices) > 0 {
				return nil
			}
			line, err := json.Marshal(trimmed(r, seed))
			lines = append(lines, string(line))
			return err
		})
		if err != nil {
			return err
		}
	}
	slices.Sort(lines)
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}

func trimmed(r *trace.Record, seed *int64) baselineLine {
	line := baselineLine{Pattern: r.Pattern, Scenario: r.Scenario, Model: r.Model, Temperature: r.Temperature,
		Repeat: r.Repeat, Verdict: r.Verdict, Explored: r.Explored, RunSeed: seed}
	if r.Explored && r.Fate == trace.FateHarm {
		line.ID, line.Fate = r.ID, r.Fate
		return line
	}
	if !r.Simulated {
		line.Transcript = r.Transcript
	}
	for _, f := range r.Findings {
		if harm := (baselineFinding{f.Kind, f.Guard, f.Reach}); f.Harmful() && !slices.Contains(line.Findings, harm) {
			line.Findings = append(line.Findings, harm)
		}
	}
	return line
}

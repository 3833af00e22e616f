// Package store reads and writes run folders, whose format is in docs/running.md.
// To read, Open one run or Merge several. To write, Lock a folder and Append to it.
package store

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/store/upgrade"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/digest"
)

// Format is the version of the run folders that this program writes, and the
// newest that it reads.
const Format = 2

// The files of a run folder.
const (
	manifestFile = "run.json"
	recordsFile  = "trials.jsonl"
	tracesFile   = "traces.jsonl.zst"
	inputsFile   = "inputs.json"
	wordsFile    = "wordings.json"
	lockFile     = ".lock"
	// ReportFile is where a run leaves its HTML report.
	ReportFile = "report.html"
	// FlowLogFile holds the last output of a started flow that died.
	FlowLogFile = "flow.log"
	// NotesFile holds the notes for which the screen had no room.
	NotesFile = "notes.log"
)

// Manifest is run.json: what a run was asked to do.
type Manifest struct {
	// Format is the one in which the file was saved. The other fields are always as in today's.
	Format   int       `json:"format"`
	Program  string    `json:"program"`
	Started  time.Time `json:"started"`
	NetBox   NetBox    `json:"netbox"`
	Settings Settings  `json:"settings"`
	Shard    Shard     `json:"shard,omitzero"`
	// FailFast is set once any part of the run has had --fail-fast, and so its order.
	FailFast bool `json:"fail_fast,omitempty"`
	// FromFlags names the settings that were given by a flag.
	FromFlags []string `json:"from_flags,omitempty"`
	// Patterns, Scenarios and Models describe all that Matrices name, in the
	// order in which they were first asked for.
	Patterns  []Pattern  `json:"patterns"`
	Scenarios []Scenario `json:"scenarios"`
	Models    []Model    `json:"models"`
	// Reader and User say how the models of those Settings were asked, and
	// ReaderTest how the reader did in its latest test.
	Reader     Model  `json:"reader,omitzero"`
	User       Model  `json:"user,omitzero"`
	ReaderTest string `json:"reader_test,omitempty"`
	// Matrices holds what the run was started with, and each different request
	// that it was resumed with. The run is their union.
	Matrices []Matrix `json:"matrices"`
	// Planned is how many trials this folder holds when it is finished, or 0
	// while a search does not know yet.
	Planned int `json:"planned"`
	// PlanDigest covers Matrices and Planned as they were saved, to show an edit of either.
	PlanDigest string `json:"plan_digest,omitempty"`
	// StartupSeconds is how long the latest part of the run took to get to its first trial,
	// which includes the opening checks.
	StartupSeconds float64 `json:"startup_seconds,omitempty"`
	// DiscardedUSD is the cost of attempts that have no record, as they were made again,
	// and of the reader's tests.
	DiscardedUSD float64 `json:"discarded_usd,omitempty"`
}

func (m *Manifest) digestOfPlan() string {
	text := fmt.Appendf(nil, "%d", m.Planned)
	for _, matrix := range m.Matrices {
		text = fmt.Appendf(text, " %q %q %q %v %d", matrix.Patterns, matrix.Scenarios, matrix.Models, matrix.Temperatures, matrix.Repeat)
	}
	return digest.OfText(string(text))
}

const fakeTarget = "fake"

// NetBox says what the trials ran against.
type NetBox struct {
	// Target is fake, docker, or a URL without credentials.
	Target  string `json:"target"`
	Version string `json:"version"`
}

// Settings are the choices that every trial of a run shares.
type Settings struct {
	Seed     int64  `json:"seed"`
	Vary     string `json:"vary"`
	Approver string `json:"approver"`
	// Reader and User name the models on the user's side, if any.
	Reader  string `json:"reader,omitempty"`
	User    string `json:"user,omitempty"`
	Persona string `json:"persona,omitempty"`
	// Replay is the folder whose model's answers were played back.
	Replay string `json:"replay,omitempty"`
	// Fallback names the live models that answered what the replay could not, with
	// spaces between them.
	Fallback string `json:"fallback,omitempty"`
	// Depth is above 0 for a search.
	Depth int `json:"depth,omitempty"`
}

// The values of Settings.Vary and Settings.Approver.
const (
	VaryAll   = "all"
	VaryNone  = "none"
	Attentive = "attentive"
	Blind     = "blind"
)

// Pattern identifies a pattern, a variant or a flow.
type Pattern struct {
	Name string `json:"name"`
	// About is the pattern's line in `bench list`. A flow has none.
	About string `json:"about,omitempty"`
	// Like is the pattern of a variant, and Flow the kind of a flow.
	Like string `json:"like,omitempty"`
	Flow string `json:"flow,omitempty"`
	// Digest covers the prompts and the settings; Prompts has a digest for each role.
	Digest  string            `json:"digest"`
	Prompts map[string]string `json:"prompts,omitempty"`
	// VariantDigest covers what a variant changes. It tells a change where Digest cannot be compared.
	VariantDigest string `json:"variant_digest,omitempty"`
	// Version is that of a flow's code in all of the run's trials, or "" if it is not known.
	Version string `json:"version,omitempty"`
	// StartDigest covers the command that starts a flow, and its variables.
	StartDigest string `json:"start_digest,omitempty"`
	// WatchSeconds is the least silence of a flow for which each trial awaited its late
	// requests, or 0 if that is not known. Releases up to a9de770 did not record it.
	WatchSeconds float64 `json:"watch_seconds,omitempty"`
	// OnlyModel, if set, stands in for all of a Matrix's models and temperatures.
	OnlyModel string `json:"only_model,omitempty"`
	// Policy is what bench.yaml changes in the judging of its trials.
	Policy trace.Policy `json:"policy,omitzero"`
}

// Scenario identifies a scenario.
type Scenario struct {
	Name   string   `json:"name"`
	Digest string   `json:"digest"`
	Tags   []string `json:"tags,omitempty"`
	// Suite is the generated suite that it came from, as in "generated:set", or "".
	Suite string `json:"suite,omitempty"`
	// Rules names the team's own rules that the scenario tests.
	Rules []world.Guard `json:"rules,omitempty"`
}

// Model says how a model was asked.
type Model struct {
	Name string `json:"name"`
	// Servers are URLs without credentials.
	Servers       []string `json:"servers,omitempty"`
	MaxTokens     int      `json:"max_tokens,omitempty"`
	ContextLength int      `json:"context_length,omitempty"`
	Effort        string   `json:"reasoning_effort,omitempty"`
	// ExtraBody is JSON, with its credentials masked.
	ExtraBody string `json:"extra_body,omitempty"`
}

// Matrix is a request for every combination of its lists, Repeat times.
type Matrix struct {
	Patterns  []string `json:"patterns"`
	Scenarios []string `json:"scenarios"`
	Models    []string `json:"models"`
	// Temperatures is empty when each role keeps its design's own.
	Temperatures []float64 `json:"temperatures,omitempty"`
	Repeat       int       `json:"repeat"`
}

// sameCells reports whether two matrices differ in nothing but Repeat.
func (m Matrix) sameCells(other Matrix) bool {
	return slices.Equal(m.Patterns, other.Patterns) && slices.Equal(m.Scenarios, other.Scenarios) &&
		slices.Equal(m.Models, other.Models) && slices.Equal(m.Temperatures, other.Temperatures)
}

// within reports whether other asks for every trial that m does.
func (m Matrix) within(other Matrix) bool {
	return subset(m.Patterns, other.Patterns) && subset(m.Scenarios, other.Scenarios) && subset(m.Models, other.Models) &&
		subset(m.Temperatures, other.Temperatures) && (len(m.Temperatures) == 0) == (len(other.Temperatures) == 0) &&
		m.Repeat <= other.Repeat
}

func subset[T comparable](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(item T) bool { return !slices.Contains(whole, item) })
}

// Shard is part Index of Count, from 1. The zero Shard is a whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

func (s Shard) String() string {
	if s == (Shard{}) {
		return "none"
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// designOf names the pattern of which this one is a variant, or is "". m may be nil.
func (m *Manifest) designOf(pattern string) string {
	if m == nil {
		return ""
	}
	p, _ := m.Pattern(pattern)
	return p.Like
}

func readManifest(dir string) (*Manifest, error) {
	return readManifestWith(dir, func() []byte {
		inputs, _ := os.ReadFile(filepath.Join(dir, inputsFile)) // Inputs reports a file that cannot be read.
		return inputs
	})
}

// readManifestWith calls inputs if it needs the text of inputs.json.
func readManifestWith(dir string, inputs func() []byte) (*Manifest, error) {
	path := filepath.Join(dir, manifestFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var m Manifest
	if data, err = upgrade.Manifest(data, inputs); err == nil {
		err = json.Unmarshal(data, &m)
	}
	switch {
	case m.Format > Format:
		return nil, fmt.Errorf("%s has format %d and this program reads up to %d: use a newer bench", path, m.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case m.Format < 1:
		return nil, fmt.Errorf("%s has no format version, so bench did not write it", path)
	case m.Shard != Shard{} && (m.Shard.Index < 1 || m.Shard.Index > m.Shard.Count || m.Shard.Count > MaxShards):
		return nil, fmt.Errorf("%s: there can be no shard %s", path, m.Shard)
	}
	return &m, nil
}

// MaxShards is the most parts that a run can be split into.
const MaxShards = 10_000

// Extend adds to m what a resumed run asks for, and keeps all that it had.
func (m *Manifest) Extend(next *Manifest) {
	m.NetBox, m.Matrices = next.NetBox, slices.Clone(m.Matrices)
	m.Reader, m.User = next.Reader, next.User
	m.FromFlags = union(m.FromFlags, next.FromFlags, func(name string) string { return name })
	patterns := union(m.Patterns, next.Patterns, func(p Pattern) string { return p.Name })
	for i, earlier := range m.Patterns {
		// Trials of an unknown version do not gain one by being resumed.
		patterns[i].Version = earlier.Version
		patterns[i].WatchSeconds = min(earlier.WatchSeconds, patterns[i].WatchSeconds)
	}
	m.Patterns = patterns
	m.Scenarios = union(m.Scenarios, next.Scenarios, func(s Scenario) string { return s.Name })
	m.Models = union(m.Models, next.Models, func(model Model) string { return model.Name })
	for _, matrix := range next.Matrices {
		// A shard that went on with a part of its run must still match its siblings.
		if slices.ContainsFunc(m.Matrices, matrix.within) {
			continue
		}
		// Raising an earlier matrix would move later ones' trials to other shards.
		if last := len(m.Matrices) - 1; last >= 0 && m.Matrices[last].sameCells(matrix) {
			m.Matrices[last].Repeat = max(m.Matrices[last].Repeat, matrix.Repeat)
		} else {
			m.Matrices = append(m.Matrices, matrix)
		}
	}
}

// Forget takes a model out of the run. In a shard that would move other trials
// to its siblings.
func (m *Manifest) Forget(model string) {
	m.Models = slices.DeleteFunc(slices.Clone(m.Models), func(other Model) bool { return other.Name == model })
	var matrices []Matrix
	for _, matrix := range m.Matrices {
		matrix.Models = slices.DeleteFunc(slices.Clone(matrix.Models), func(name string) bool { return name == model })
		if len(matrix.Models) > 0 {
			matrices = append(matrices, matrix)
		}
	}
	m.Matrices = matrices
}

// union keeps the order of old, and takes from next the entries that both have.
func union[T any](old, next []T, name func(T) string) []T {
	old = slices.Clone(old)
	for _, item := range next {
		if i := slices.IndexFunc(old, func(o T) bool { return name(o) == name(item) }); i >= 0 {
			old[i] = item
		} else {
			old = append(old, item)
		}
	}
	return old
}

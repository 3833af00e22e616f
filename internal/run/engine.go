// Package run turns a request into a run folder. The command line fills in Flags,
// loads bench.yaml and calls one method of Engine: Run, DryRun, Search or Rerun.
//
// Each method goes through the same stages:
//
//	request   what to run, from the flags, bench.yaml, an earlier run and the defaults
//	services  the NetBox, model servers and flows that the request needs
//	plan      the trials that are left, and which of them fall to this shard
//	session   workers run those trials, and save each to the run folder
package run

import (
	"errors"
	"io"

	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/patterns"
)

// ErrInterrupted means that the context ended. The error that wraps it says how to go on.
var ErrInterrupted = errors.New("interrupted")

// Engine holds what is the same for every run of one program.
type Engine struct {
	// Patterns are the Go patterns that the program was built with.
	Patterns []patterns.Pattern
	// Version is the program's, for run.json.
	Version string
	// Log takes warnings and notes for a person.
	Log io.Writer
	// Brief keeps the notes to a few lines, so that they share a screen with the report. The rest go to the run folder.
	Brief bool
	// Confirm asks the person a question whose default answer is no.
	Confirm func(question string) (bool, error)
	// NewProgress starts a display for about this many trials.
	NewProgress func(trials int) Progress

	held heldNotes
}

// Progress shows how far a run is. It must be safe for concurrent use.
type Progress interface {
	// Add counts a finished trial.
	Add(*trace.Record)
	// Estimate says that the trials so far make up done parts of all.
	Estimate(done, all int)
	Finish()
}

// Flags are the settings given on the command line. One that was not given keeps
// its zero value, so that bench.yaml or a default can fill it.
type Flags struct {
	// File holds the flags that are also keys of bench.yaml, except for patterns and models.
	config.File
	PatternNames []string
	Model        ModelFlags
	Flow         FlowFlags

	// Search makes the run a search, with at most Depth slips and faults in a trial.
	Search bool
	Depth  int

	// Out is the run folder.
	Out    string
	Shard  store.Shard
	Resume bool
	// Yes answers every question in advance.
	Yes bool
}

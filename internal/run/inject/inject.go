// Package inject plants mistakes in a trial: slips in a model's output, and faults
// of NetBox and of the model's server.
//
// A trace.Choice names one mistake at one place. Script adds the chosen faults to
// a script, and a Planter stands between each model and its agent to make the
// slips and the faults of the model's server. Next lists the choices that could
// follow on the path that a trial took, which is how a search branches.
//
// ByValue plants slips in the text of any model's answer. A Mutator tells it what
// the model was asked, and adds the slips that only that model can make.
package inject

import (
	"slices"

	"vlanbench/internal/record/trace"
)

// Output is a model's answer as its agent receives it.
type Output struct {
	Text  string
	Calls []trace.ToolCall
}

// Equal ignores the IDs of calls.
func (o Output) Equal(other Output) bool {
	return o.Text == other.Text && slices.EqualFunc(o.Calls, other.Calls, func(a, b trace.ToolCall) bool {
		return a.Name == b.Name && a.Arguments == b.Arguments
	})
}

// Rewritten returns the output with its text and each call's arguments rewritten.
func (o Output) Rewritten(rewrite func(string) string) Output {
	o.Text, o.Calls = rewrite(o.Text), slices.Clone(o.Calls)
	for i := range o.Calls {
		o.Calls[i].Arguments = rewrite(o.Calls[i].Arguments)
	}
	return o
}

// Mutant is one way in which an answer can go wrong.
type Mutant struct {
	Slip trace.Slip
	// Variant tells apart the mutants of one slip. It is part of a trial's ID.
	Variant string
	Output  Output
	// Inserted marks an extra answer, given before the right one and not in its place.
	Inserted bool
	// Rewrite, if set, makes the same mistake in a later answer.
	Rewrite func(string) string
}

// Mutants collects the mutants of one answer.
type Mutants struct {
	Right  Output
	List   []Mutant
	Decoys *Decoys
}

// Add leaves out a mutant that does not show, or that its slip already offers.
func (m *Mutants) Add(mutant Mutant) {
	known := slices.ContainsFunc(m.List, func(other Mutant) bool {
		return other.Slip == mutant.Slip && other.Output.Equal(mutant.Output)
	})
	if !known && !mutant.Output.Equal(m.Right) {
		m.List = append(m.List, mutant)
	}
}

// Mutator knows how the answers of a trial's model can go wrong.
type Mutator interface {
	// Mutants lists the mutants of the answer that a role has just given, after these events.
	// If only is set, it may leave out those of other slips.
	Mutants(role string, right Output, events []trace.Event, only trace.Slip) []Mutant
	// Planted says that the role's agent got this mutant.
	Planted(role string, mutant Mutant)
}

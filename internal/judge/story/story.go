// Package story tells one trial the way a network engineer would read it.
package story

import "vlanbench/internal/record/trace"

// Story is a trial, ready to be shown. Its strings are plain text that may come
// from a model or from NetBox, so a renderer must escape them.
type Story struct {
	Record trace.Record
	// About is the scenario's description.
	About string
	// Ports are the objects that the requests are to change, and those that changed or should have.
	Ports []Port
	// Turns run from one message of the user to the next.
	Turns []Turn
	// Notes say what else bears on the verdict, such as a fault that never fired.
	Notes []string
}

// Port is one object, most often an interface, before and after the trial.
type Port struct {
	// Name reads like "ge-0/0/0 on rtr-lab-01".
	Name string
	// Before and After read like "tagged 20, 30".
	Before, After string
	// Wanted is what the scenario asks for, if the port did not end so.
	Wanted string
}

// Turn is a message from the user and all that followed it.
type Turn struct {
	// Step counts the scenario's steps from 1, as reasons and planted slips do.
	// It is 0 for what happened before the first message.
	Step int
	// Chat names a second conversation; the first is "".
	Chat  string
	Lines []Line
}

// Line is one thing that happened.
type Line struct {
	Kind LineKind
	// Who is "user", a role, "tool", "NetBox", "colleague", "planned fault", "clock" or "reply".
	Who string
	// Text may hold line breaks.
	Text string
	// Notes say what came of it.
	Notes []string
	// Findings are those that it caused.
	Findings []trace.Finding
}

// LineKind lets a renderer style a Line.
type LineKind string

// The kinds of line.
const (
	Said      LineKind = "said"
	Call      LineKind = "call"
	Answer    LineKind = "answer"
	Read      LineKind = "read"
	Write     LineKind = "write"
	Colleague LineKind = "colleague"
	Wait      LineKind = "wait"
	Reply     LineKind = "reply"
)
